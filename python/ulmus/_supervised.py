"""The plain, the pre-trained and the kernel ELM."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import Tags

from . import _core
from ._base import Classifier, Estimator, Predictor
from ._calling import Remark, remarks_of, report
from ._keywords import EnsembleKeywords, KernelKeywords, PretrainingKeywords, keywords
from ._labels import known_labels, value_labels, values_of
from ._provenance import Provenance
from ._tags import indicators_of, is_indicator


class _Supervised(Estimator):
    def _fit(self, X: Any, labels: _core.Labels, on_labels: Sequence[Remark] = ()) -> None:
        samples, remarks = self._training_samples(X)
        model, summary = self._run(_core.fit, samples, labels, self._settings())
        self._finish(model, summary, [*remarks, *on_labels])

    def _add_batch(self, X: Any, labels: _core.Labels, on_labels: Sequence[Remark] = ()) -> None:
        remarks: list[Remark] = []
        if hasattr(self, "_model"):
            samples = self._new_samples(X)
        if not hasattr(self, "_state"):
            if hasattr(self, "_model"):
                warnings.warn(
                    "partial_fit continues only partial_fit; it starts anew", stacklevel=3
                )
            samples, remarks = self._training_samples(X)
        state = getattr(self, "_state", _core.PartialState())
        self._state, summary = self._run(
            _core.partial_fit, samples, labels, self._settings(), state
        )
        self._finish(self._state.model, summary, [*remarks, *on_labels])


class _SupervisedClassifier(Classifier, _Supervised):
    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None, order: Any = None
    ) -> Self:
        """Fit the network.

        Parameters
        ----------
        X : array, sparse matrix or frame of shape (n_samples, n_features)
            Missing values are filled in, and a frame is read as the command reads a table.
        y : array-like of shape (n_samples,) or (n_samples, n_tags)
            Classes, or 0 and 1 for each tag.
        sample_weight : array-like of shape (n_samples,), optional
            How many times each row counts.
        groups, order : array-like of shape (n_samples,), optional
            See `SemiSupervisedELMClassifier.fit`.
        """
        labels, classes, remarks = self._read_labels(y, sample_weight)
        self._fit(X, Provenance(groups, order).given_to(labels), remarks)
        self._keep_classes(classes)
        return self

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy, which with tags is the share of rows that have all of them right."""
        return self._score(y, self.predict(X), sample_weight)

    def _score(self, y: Any, predicted: np.ndarray, sample_weight: Any) -> float:
        if self._tags is not None:
            return accuracy_score(
                indicators_of(y, self._tags, partly=False), predicted, sample_weight=sample_weight
            )
        known = known_labels(y, partly=False, classes=self.classes_)
        truth = known.labels if known.rows.all() else y
        return accuracy_score(truth, predicted, sample_weight=sample_weight)


class Regressor(RegressorMixin, _Supervised, Predictor):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None, order: Any = None
    ) -> Self:
        """Fit the network.

        Parameters
        ----------
        X : array, sparse matrix or frame of shape (n_samples, n_features)
            Missing values are filled in, and a frame is read as the command reads a table.
        y : array-like of shape (n_samples,) or (n_samples, n_outputs)
            Values.
        sample_weight : array-like of shape (n_samples,), optional
            How many times each row counts.
        groups, order : array-like of shape (n_samples,), optional
            See `SemiSupervisedELMClassifier.fit`.
        """
        self._fit(X, Provenance(groups, order).given_to(value_labels(y, sample_weight)))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's value, or its values if there are several outputs."""
        values = self._predict(_core.Model.predict_values, X)
        return values[:, 0] if values.shape[1] == 1 else values

    def predict_interval(self, X: Any, interval: float = 0.9) -> np.ndarray:
        """Bound each row's value, by conformal prediction from the held-out labels.

        Parameters
        ----------
        X : array, sparse matrix or frame of shape (n_samples, n_features)
        interval : float, default=0.9
            The share of the true values that should lie within their bounds.

        Returns
        -------
        ndarray of shape (n_samples, 2) or (n_samples, n_outputs, 2)
            The lower and the upper bound. Those of `outliers` are infinite.
        """
        samples = self._new_samples(X)
        values = self._results(_core.Model.predict_values, samples)
        *ends, summary = _core.intervals(self._model, values, interval, self._covers(samples))
        report(remarks_of(summary))
        bounds = np.stack(ends, axis=-1)
        return bounds[:, 0] if values.shape[1] == 1 else bounds

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return R², with the values read as `fit` reads them."""
        return self._score(y, self.predict(X), sample_weight)

    def _score(self, y: Any, predicted: np.ndarray, sample_weight: Any) -> float:
        return r2_score(values_of(y), predicted, sample_weight=sample_weight)


@keywords
class ELMClassifier(_SupervisedClassifier, EnsembleKeywords):
    """The extreme learning machine: random hidden weights, and output weights by ridge regression.

    Parameters
    ----------
    n_hidden : int, default=1000
        Hidden neurons.
    activation : {"sigmoid", "tanh", "relu", "sine", "rbf", "normalized-rbf"}, default="sigmoid"
        The neurons' function.
    C : float or list of float, optional
        Inverse of the ridge penalty. By default, or from a list, leave-one-out error chooses it.
    scale : str, default="auto"
        Or "none", "center", "standard", "minmax", "pixel", "pixel-signed" or "unit-norm".
    n_components : int, optional
        Principal components to project the features on.
    class_weight : {"none", "balanced", "golden"} or dict, default="none"
        W-ELM's schemes, or each class's weight.
    ensemble : {"none", "voting", "validated"}, default="none"
        V-ELM or EN-ELM.
    n_members : int, optional
        Networks that an ensemble draws.
    precision : {"auto", "float64"}, default="auto"
        "auto" uses float32 where that is faster and checked to be safe.
    text, image : str, int or list of them, optional
        Columns of a frame to read as free text, or as the paths of images, by name or by position
        from 0. Most are recognised without this.
    encoder : str or path-like, optional
        A pretrained model for those: a name on the model hub, a folder, or "none". By default
        one is chosen for the texts' language, or for photos.
    random_state : int, RandomState or None, default=0
        Seed of every random draw.
    n_jobs : int, optional
        Threads; by default, one for each core, within any limit of threadpoolctl or a container.
    max_memory : int, optional
        Bytes of working memory.
    verbose : bool, default=False
        Show progress and the summary on standard error, with the method's steps.

    Attributes
    ----------
    classes_ : ndarray
        Or the tags: the columns of `y` if it is a frame, and else their positions.
    thresholds_ : ndarray of shape (n_tags,)
        With tags, the least probability at which each is predicted.
    C_ : float
    n_hidden_ : int
    estimate_ : Estimate or None
        The expected accuracy, micro F1 or error, with its interval, from labels that were held out.
        It is None where they are no fair test.
    shares_ : dict
        For each class or tag: its `share` of the rows, a 95% `interval`, and its expected `recall`.
    outlier_share_ : float
        The share of the rows that are unlike the labelled ones.
    summary_ : str
        What the fit found, in a few lines.
    """

    _fixed = {"method": "elm"}

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Add a batch of rows.

        The first batch fixes the scaling, hidden layer, `C` and calibration, so make it a fair
        sample. Given those, any split into batches gives the model of one fit.

        Parameters
        ----------
        X, y, sample_weight
            As in `fit`.
        classes : array-like
            Every class that any batch has. Needed with the first batch, unless `y` has a column
            for each tag, which these then name.
        """
        if is_indicator(y):
            return self._add_tags(X, y, classes, sample_weight)
        if classes is None and not hasattr(self, "_model"):
            raise ValueError("classes must be passed on the first call to partial_fit")
        known = self.classes_ if classes is None else np.unique(classes)
        labels, _, remarks = self._read_labels(y, sample_weight, classes=known)
        self._add_batch(X, labels, remarks)
        self.classes_ = known
        return self

    def _add_tags(self, X: Any, y: Any, names: Any, sample_weight: Any) -> Self:
        if hasattr(self, "_state") and names is None:
            names = self._tags
        labels, tags = self._read_tags(y, sample_weight, names)
        self._add_batch(X, labels)
        self.classes_ = tags
        return self


@keywords
class ELMRegressor(Regressor, EnsembleKeywords):
    """The extreme learning machine for one or more quantities; see `ELMClassifier`."""

    _fixed = {"method": "elm", "task": "regress"}

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Add a batch of rows; see `ELMClassifier.partial_fit`."""
        self._add_batch(X, value_labels(y, sample_weight))
        return self


@keywords
class PretrainedELMClassifier(_SupervisedClassifier, EnsembleKeywords, PretrainingKeywords):
    """An ELM whose hidden weights come from an ELM autoencoder (Zhang, Wu, Cai and Jiang 2017).

    Parameters
    ----------
    rescale_hidden : bool, optional
        Give each neuron's input a standard deviation of 2, so that wide layers keep improving.
        False is the paper's form. By default, leave-one-out error chooses.
    layers : list of int, optional
        Widths of autoencoder layers to stack under the hidden one (Kasun and others 2013).

    See Also
    --------
    ELMClassifier : The other parameters, and the attributes.
    """

    _fixed = {"method": "pelm"}


@keywords
class PretrainedELMRegressor(Regressor, EnsembleKeywords, PretrainingKeywords):
    """The pre-trained ELM for one or more quantities; see `PretrainedELMClassifier`."""

    _fixed = {"method": "pelm", "task": "regress"}


@keywords
class KernelELMClassifier(_SupervisedClassifier, KernelKeywords):
    """The kernel ELM (Huang, Zhou, Ding and Zhang 2012), on a Gaussian kernel.

    Parameters
    ----------
    n_hidden : int, default=4000
        Up to this many rows, the fit is exact. Beyond, a sample of this many are the centres.
    kernel_width : float, optional
        In exp(-d² / (2 width²)), in scaled units. By default, leave-one-out error chooses it.

    See Also
    --------
    ELMClassifier : The other parameters, and the attributes.
    """

    _fixed = {"method": "kelm"}


@keywords
class KernelELMRegressor(Regressor, KernelKeywords):
    """The kernel ELM for one or more quantities; see `KernelELMClassifier`."""

    _fixed = {"method": "kelm", "task": "regress"}
