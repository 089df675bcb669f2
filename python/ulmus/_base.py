"""What all estimators share."""

from collections.abc import Callable
from os import PathLike
from typing import Any, TypeVar, TypeVarTuple

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _core
from ._calling import Remark, call, remarks_of, report, settings_of
from ._keywords import ClassKeywords, CommonKeywords
from ._labels import class_labels, spell_numbers
from ._samples import Records, checked, is_frame, read_samples
from ._tags import is_indicator, tag_labels
from ._trust import Estimate, Explanation, Share, explanation_of
from ._values import name_of

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Estimator(BaseEstimator, CommonKeywords):
    _fixed: dict[str, str] = {}  # The core's options that the class itself decides.
    _model: _core.Model
    _keyword_types: dict[str, Any]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model file, which `ulmus.load` and the `ulmus` command read.

        Parameters
        ----------
        path : str or path-like
            Replaced whole, or left as it was. Only its owner may read it, as a model reveals some
            training rows, and an array does not say who may see those.
        """
        check_is_fitted(self)
        _core.write_private(path, self._model.__getstate__())

    def _settings(self) -> dict[str, str]:
        """From the keywords of Ulmus's class. A subclass may add others, or fix some of these."""
        return settings_of({key: getattr(self, key) for key in self._keyword_types}) | self._fixed

    def _run(self, work: Callable[[_core.Run, *Arguments], T], *arguments: *Arguments) -> T:
        return call(lambda run: work(run, *arguments), vars(self))

    def _training_samples(self, X: Any) -> tuple[_core.Samples, list[Remark]]:
        X = checked(X)
        result = read_samples(X, vars(self))
        for stale in ("_model", "_state"):
            self.__dict__.pop(stale, None)
        validate_data(self, X, skip_check_array=True)
        if hasattr(X, "column_names"):  # Not every scikit-learn finds Arrow's.
            self.feature_names_in_ = np.array(X.column_names, dtype=object)
        return result

    def _new_samples(self, X: Any) -> _core.Samples:
        check_is_fitted(self)
        X = checked(X)
        if isinstance(X, Records):
            X.check_keys(self._model.columns)
        # The core matches named columns itself, in any order.
        if not (is_frame(X) and hasattr(self, "feature_names_in_")):
            validate_data(self, X, skip_check_array=True, reset=False)
        samples, remarks = read_samples(X, vars(self), self._model.columns if is_frame(X) else None)
        report(remarks)
        return samples

    def _adopt(self, model: _core.Model) -> None:
        self._model = model
        self.C_ = model.c
        self.n_hidden_ = model.n_hidden
        estimate = _core.estimate(model)
        self.estimate_ = Estimate(*estimate) if estimate else None
        self.outlier_share_ = _core.overview(model).outlier_share

    def _name_features(self, names: list[str]) -> None:
        self.n_features_in_ = len(names)
        self.__dict__.pop("feature_names_in_", None)
        if names[0]:
            self.feature_names_in_ = np.array(names, dtype=object)

    def _finish(self, model: _core.Model, summary: _core.Summary, remarks: list[Remark]) -> None:
        self._adopt(model)
        self.summary_ = report(remarks + remarks_of(summary, self.verbose), self.verbose)

    def _apply(self, method: Callable[..., np.ndarray], X: Any) -> np.ndarray:
        samples = self._new_samples(X)
        return call(lambda run: method(self._model, samples, run), vars(self), long=False)


class Predictor(Estimator):
    """An estimator that is fitted to labels."""

    def _predict(self, method: Callable[..., np.ndarray], X: Any) -> np.ndarray:
        return self._results(method, self._new_samples(X))

    def _results(self, method: Callable[..., np.ndarray], samples: _core.Samples) -> np.ndarray:
        results, drift = call(
            lambda run: (
                method(self._model, samples, run),
                _core.check_drift(self._model, samples, run),
            ),
            vars(self),
            long=False,
        )
        report(remarks_of(drift))
        return results

    def outliers(self, X: Any) -> np.ndarray:
        """Tell which rows are unlike the labelled ones. They are never accepted, nor bounded.

        Parameters
        ----------
        X : array, sparse matrix or frame of shape (n_samples, n_features)

        Returns
        -------
        ndarray of bool, of shape (n_samples,)
        """
        return self._covers(self._new_samples(X)).outliers().astype(bool)

    def _covers(self, samples: _core.Samples) -> _core.Covers:
        return self._run(_core.covers, self._model, samples)

    def explain(self, X: Any) -> Explanation:
        """Find the columns or words that count most for each row's prediction.

        Parameters
        ----------
        X : array, sparse matrix or frame of shape (n_samples, n_features)

        Returns
        -------
        Explanation
            With each row's `reasons`, the same as `texts`, and each column's `importance`.
        """
        return self._explain(self._new_samples(X), np.empty((0, 0)), None)

    def _explain(
        self, samples: _core.Samples, probabilities: np.ndarray, like: list[list[int]] | None
    ) -> Explanation:
        parts = self._run(_core.explain, self._model, samples, probabilities)
        return explanation_of([column.name for column in self._model.columns], parts, like)


class Classifier(ClassifierMixin, Predictor, ClassKeywords):
    classes_: np.ndarray
    _tags: np.ndarray | None = None  # Set if the last `y` was an indicator matrix.

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def _settings(self) -> dict[str, str]:
        """The core knows the named schemes; `class_labels` applies a dict."""
        is_named = isinstance(self.class_weight, str)
        settings = super()._settings() | ({} if is_named else {"class_weight": "none"})
        return settings if self._tags is None else settings | {"task": "multilabel"}

    def _read_labels(
        self, y: Any, weights: Any, *, partly: bool = False, classes: Any = None
    ) -> tuple[_core.Labels, np.ndarray, list[Remark]]:
        """The labels, their classes or tags, and remarks on them."""
        self._tags = None
        if not is_indicator(y):
            return class_labels(y, weights, self.class_weight, partly=partly, classes=classes)
        return *self._read_tags(y, weights, vars(self).get("classes"), partly=partly), []

    def _read_tags(
        self, y: Any, weights: Any, names: Any, *, partly: bool = False
    ) -> tuple[_core.Labels, np.ndarray]:
        if isinstance(self.class_weight, dict):
            _core.require_support("multilabel", "class_weight")
        labels, self._tags = tag_labels(y, weights, partly=partly, names=names)
        return labels, self._tags

    @property
    def thresholds_(self) -> np.ndarray:
        """For each tag, the least probability at which `predict` gives it."""
        if self._tags is None or not hasattr(self, "_model"):
            raise AttributeError("only an estimator that was fitted to tags has thresholds_")
        return np.array(self._model.thresholds)

    @property
    def shares_(self) -> dict[Any, Share]:
        """Each class's or tag's share of the rows of `fit`."""
        check_is_fitted(self)
        return self._shares(_core.overview(self._model))

    def shares(self, X: Any) -> dict[Any, Share]:
        """Estimate each class's or tag's share of some new rows.

        Parameters
        ----------
        X : array, sparse matrix or frame of shape (n_samples, n_features)

        Returns
        -------
        dict
            For each of `classes_`, its `share`, a 95% `interval`, and its expected `recall`.
        """
        return self._shares(self._run(_core.overview_of_rows, self._model, self._new_samples(X)))

    def _shares(self, overview: _core.Overview) -> dict[Any, Share]:
        known = {c.name: Share(c.share, c.interval, c.recall) for c in overview.classes}
        named = ((value, name_of(value)) for value in self.classes_.tolist())
        return {value: known[name] for value, name in named if name in known}

    def predict_proba(self, X: Any) -> np.ndarray:
        """Estimate each class's probability.

        Parameters
        ----------
        X : array, sparse matrix or frame of shape (n_samples, n_features)
            A frame's columns are matched by name.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            In the order of `classes_`; each row sums to 1, unless they are tags.
        """
        return self._in_class_order(self._predict(_core.Model.predict_proba, X))

    def _in_class_order(self, probabilities: np.ndarray) -> np.ndarray:
        """Reorders the model's classes to scikit-learn's, which sorts "10" before "2"."""
        if self._tags is not None or not spell_numbers(self.classes_):
            return probabilities
        return probabilities[:, [self._model.classes.index(name) for name in self.classes_]]

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's most probable class, or 0 and 1 for each tag; see `predict_proba`."""
        return self._chosen(self.predict_proba(X))

    def _chosen(self, probabilities: np.ndarray) -> np.ndarray:
        if self._tags is not None:
            return (probabilities >= self.thresholds_).astype(np.int64)
        return self.classes_[probabilities.argmax(axis=1)]

    def accepted(self, X: Any, accept: float = 0.95, *, per_tag: bool = False) -> np.ndarray:
        """Tell which predictions can be taken unseen. With too few labels none can, and it warns.

        Parameters
        ----------
        X : array, sparse matrix or frame of shape (n_samples, n_features)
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
        samples = self._new_samples(X)
        probabilities = self._results(_core.Model.predict_proba, samples)
        return self._accepted(probabilities, accept, self._covers(samples), per_tag)

    def _accepted(
        self, probabilities: np.ndarray, rate: float, covers: _core.Covers, per_tag: bool
    ) -> np.ndarray:
        if per_tag and self._tags is None:
            raise ValueError("per_tag needs an estimator that was fitted to tags")
        rows, to_check, summary = _core.accept(self._model, probabilities, rate, covers)
        report(remarks_of(summary))
        if not per_tag:
            return rows.astype(bool)
        cells = np.ones(probabilities.shape, bool)
        for row, tags in enumerate(to_check):
            cells[row, tags] = False
        return cells

    def _keep_classes(self, classes: np.ndarray) -> None:
        """The model lacks the classes whose rows all had weight 0."""
        kept = np.isin([name_of(value) for value in classes], self._model.classes)
        self.classes_ = np.sort(classes[kept]) if self._tags is None else classes
