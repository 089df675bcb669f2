import warnings
from typing import Any, Self

import numpy as np
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._base import Classifier
from ._calling import Remark
from ._keywords import KernelKeywords, PretrainingKeywords, keywords
from ._labels import (
    as_vector,
    in_the_commands_order,
    known_labels,
    value_labels,
    values_of,
)
from ._provenance import Provenance
from ._supervised import Regressor
from ._tags import indicators_of
from ._training_rows import KeepsTrainingRows


@keywords
class SemiSupervisedELMClassifier(
    Classifier, KeepsTrainingRows, PretrainingKeywords, KernelKeywords
):
    """Learns from a few labelled rows and many unlabelled ones, over a graph that joins them.

    Parameters
    ----------
    method : {"auto", "selm"}, default="auto"
        "selm" is the method of Zhao, Liu, Liu and Feng (2018).
    class_prior : "uniform" or dict, optional
        The classes' sizes among all rows, if you know them, as counts or shares.
    classes : list, optional
        The only classes allowed. Beside free text their names count as labels too, so `y` needs
        none. With tags, these name the columns of `y`, or order a frame's.
    graph : {"fused", "l1", "knn", "lle"}, optional
        How rows are joined: "fused" for "auto", and "l1" for "selm".
    n_neighbors, kernel_width
        See `knn_graph`.
    l1_alpha, l1_noise, l1_positive, l1_candidates, graph_weights
        See `l1_graph`.
    formulation : {"paper", "objective", "propagate"}, default="paper"
        How "selm" uses the graph.
    smoothness : float or list of float, default=0.1
        Weight of the graph against the labels in "selm". Inner validation chooses from a list.
    pretrain : bool, default=False
        Pre-train the hidden layer of "selm" on all rows.
    rescale_hidden, layers
        With `pretrain`, as in `PretrainedELMClassifier`.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,) or (n_samples, n_tags)
        Each training row's class, or 0 and 1 for each tag. Given labels are kept.
    label_distributions_ : ndarray of shape (n_samples, n_classes)
        Each training row's class probabilities.
    contradicted_ : ndarray of int
        The positions of labels that are more likely wrong than right; `review` ranks them all.

    See Also
    --------
    ELMClassifier : The other parameters and attributes.
    """

    method: str = "auto"
    class_prior: str | dict[Any, float] | None = None
    classes: Any = None
    graph: str | None = None
    n_neighbors: int | None = None
    l1_alpha: float = 0.05
    l1_noise: bool = False
    l1_positive: bool = False
    l1_candidates: int | None = None
    graph_weights: str = "symmetric"
    formulation: str = "paper"
    smoothness: float | list[float] = 0.1
    pretrain: bool = False

    def fit(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        graph: Any = None,
        *,
        groups: Any = None,
        order: Any = None,
        asked: Any = None,
    ) -> Self:
        """Label the unlabelled rows, and fit a model for new ones.

        Until two classes have a label, it warns and fits nothing, and only `suggest` works.

        Parameters
        ----------
        X : array, sparse matrix or frame of shape (n_samples, n_features)
            Missing values are filled in, and a frame is read as the command reads a table.
        y : array-like of shape (n_samples,) or (n_samples, n_tags)
            Classes, with -1, None or NaN where a row has none. With `classes`, it may be left out.
            Or 0 and 1 for each tag, with those marks throughout a row that has no label.
        sample_weight : array-like of shape (n_samples,), optional
            How much each row's label counts.
        graph : sparse matrix of shape (n_samples, n_samples), optional
            Weights to use in place of the graph that the parameters describe.
        groups : array-like of shape (n_samples,), optional
            Rows that share a value are held out together. By default they are sought in `X`.
        order : array-like of shape (n_samples,), optional
            Numbers or dates. Held-out rows come after the rows that predict them.
        asked : array-like of shape (n_samples,), optional
            How each label was asked for, as in a sheet's `ulmus_asked`. Rows that `suggest` drew at
            random from the same `X` are remembered.
        """
        if y is None and self._declared() is not None:
            y = np.full(len(X), -1)
        labels, classes, on_labels = self._class_labels(y, sample_weight)
        if not len(classes) and as_vector(y).dtype.kind == "f" and np.isnan(as_vector(y)).all():
            raise ValueError("Input y contains NaN only; to start from no labels, fill it with -1")
        samples, remarks = self._training_samples(X)
        self._keep_training(
            (X, y, sample_weight, graph), Provenance(groups, order, asked)
        ).given_to(labels)
        if self._is_too_early(y, classes):
            for stale in (
                "classes_",
                "transduction_",
                "label_distributions_",
                "contradicted_",
                "estimate_",
                "outlier_share_",
            ):
                self.__dict__.pop(stale, None)
            cause = "only one class has a label" if len(classes) == 1 else "no row has a label"
            warnings.warn(f"{cause}, so nothing is fitted; only suggest() works", stacklevel=2)
            return self
        model, summary, probabilities, contradicted = self._label(samples, labels, graph)
        self.contradicted_ = np.array(contradicted, dtype=np.intp)
        self._finish(model, summary, remarks + on_labels)
        self._keep_classes(classes)
        self.label_distributions_ = self._in_class_order(probabilities)
        self.transduction_ = self._chosen(self.label_distributions_)
        return self

    def _is_too_early(self, y: Any, classes: np.ndarray) -> bool:
        if self._tags is not None:
            return self.classes is None and np.isnan(indicators_of(y, None, partly=True)).all()
        return len(classes) < 2 and not known_labels(y).rows.all()

    def _labels_of(self, y: Any, sample_weight: Any) -> _core.Labels:
        return self._class_labels(y, sample_weight)[0]

    def _known_rows(self, y: Any) -> np.ndarray:
        if self._tags is None:
            return known_labels(y).rows
        return ~np.isnan(indicators_of(y, self._tags, partly=True)[:, 0])

    def _model_order(self) -> np.ndarray:
        """For each of the model's classes, its position in `classes_`."""
        return np.argsort(self._in_class_order(np.arange(len(self.classes_))[None])[0])

    def _training_results(self) -> np.ndarray:
        return np.ascontiguousarray(self.label_distributions_[:, self._model_order()])

    def _answers(self, results: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """A label that nothing can test stands."""
        if self._tags is not None:
            return (results >= self.thresholds_).astype(self.transduction_.dtype)
        best = self.classes_[self._in_class_order(results).argmax(axis=1)]
        return np.where(np.isnan(results[:, 0]), self.transduction_[rows], best)

    def accepted(self, X: Any = None, accept: float = 0.95, *, per_tag: bool = False) -> np.ndarray:
        """Tell which results can be taken unseen. With too few labels none can, and it warns.

        Parameters
        ----------
        X : array, sparse matrix or frame of shape (n_samples, n_features), optional
            By default the rows of `fit`, of which those with a label are accepted.
        accept : float, default=0.95
            In each predicted class, the accepted rows should be right at this rate. With tags, that
            share of them should have all their tags right.
        per_tag : bool, default=False
            Answer for each tag. A row that is not accepted should be wholly right at the same rate,
            once a person has checked those of its tags that are False here.

        Returns
        -------
        ndarray of bool, of shape (n_samples,), or (n_samples, n_tags) with `per_tag`
        """
        if X is not None:
            return super().accepted(X, accept, per_tag=per_tag)
        check_is_fitted(self)
        covers = self._covers(self._inputs("accepted")[0])
        accepted = self._accepted(self._training_results(), accept, covers, per_tag)
        accepted[self._has_label()] = True
        return accepted

    def _declared(self) -> np.ndarray | None:
        classes = self.classes
        if classes is not None and (np.ndim(classes) != 1 or len(set(classes)) < 2):
            raise ValueError("classes must be a list of two classes or more")
        return None if classes is None else in_the_commands_order(np.unique(classes))

    def _class_labels(self, y: Any, weights: Any) -> tuple[_core.Labels, np.ndarray, list[Remark]]:
        return self._read_labels(y, weights, partly=True, classes=self._declared())

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy on the rows that have a label."""
        return self._score(y, self.predict(X), sample_weight)

    def _score(self, y: Any, predicted: np.ndarray, sample_weight: Any) -> float:
        if self._tags is None:
            labeled, known, _ = known_labels(y, classes=self.classes_)
        else:
            values = indicators_of(y, self._tags, partly=True)
            labeled = ~np.isnan(values[:, 0])
            known = values[labeled]
        if not labeled.any():
            raise ValueError("no row has a label to score against; use LabeledKFold")
        weights = None if sample_weight is None else np.asarray(sample_weight)[labeled]
        return accuracy_score(known, predicted[labeled], sample_weight=weights)


@keywords
class SemiSupervisedELMRegressor(Regressor, KeepsTrainingRows):
    """Fills in one or more quantities from a few labelled rows, by a kernel ELM and trees.

    All rows, labelled or not, give the columns their ranks and scales.

    Parameters
    ----------
    scale, n_components, text, image, encoder, random_state, n_jobs, max_memory, verbose
        See `ELMClassifier`.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,) or (n_samples, n_outputs)
        Each training row's value. Given ones are kept.
    estimate_, outlier_share_, summary_
        See `ELMClassifier`.
    """

    _fixed = {"task": "regress"}

    def _labels_of(self, y: Any, sample_weight: Any) -> _core.Labels:
        return value_labels(y, sample_weight, partly=True)

    def _known_rows(self, y: Any) -> np.ndarray:
        return ~np.isnan(values_of(y, partly=True)).any(axis=1)

    def _answers(self, results: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return results[:, 0] if results.shape[1] == 1 else results

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        groups: Any = None,
        order: Any = None,
        asked: Any = None,
    ) -> Self:
        """Fill in the missing values, and fit a model for new rows.

        Parameters
        ----------
        X : array, sparse matrix or frame of shape (n_samples, n_features)
            A frame is read as the command reads a table.
        y : array-like of shape (n_samples,) or (n_samples, n_outputs)
            Values, with NaN or None where a row has none.
        sample_weight : array-like of shape (n_samples,), optional
            How much each row's label counts.
        groups, order, asked : array-like of shape (n_samples,), optional
            See `SemiSupervisedELMClassifier.fit`.
        """
        labels = self._labels_of(y, sample_weight)
        samples, remarks = self._training_samples(X)
        self._keep_training((X, y, sample_weight, None), Provenance(groups, order, asked)).given_to(
            labels
        )
        model, summary, values, _ = self._label(samples, labels, None)
        self._finish(model, summary, remarks)
        self.transduction_ = values[:, 0] if values.shape[1] == 1 else values
        return self

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return R² on the rows that have a label."""
        return self._score(y, self.predict(X), sample_weight)

    def _score(self, y: Any, predicted: np.ndarray, sample_weight: Any) -> float:
        values = values_of(y, partly=True)
        labeled = ~np.isnan(values).any(axis=1)
        if not labeled.any():
            raise ValueError("no row has a label to score against")
        weights = None if sample_weight is None else np.asarray(sample_weight)[labeled]
        return r2_score(values[labeled], predicted[labeled], sample_weight=weights)
