"""The estimators on Dask arrays and frames.

Each takes the parameters of its namesake in `ulmus`. Workers run the C++ core on their partitions,
and only sums or a sample of the rows are gathered. `n_jobs` is the threads of one task, by default
1; a fit to a sample has every core of the caller. Predictions for a Dask collection are lazy.
"""

import copy
from typing import Any, NoReturn, Self

import dask
import dask.array as da
import numpy as np
from dask.delayed import Delayed, delayed
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from . import _core, _gathering, _partitions, _semi_supervised, _supervised
from ._base import Classifier, Estimator
from ._calling import call
from ._collections import (
    has_fixed_order,
    joined,
    opaque,
    paired,
    parts_of,
    reduced,
    sizes_of,
    warn_of_order,
)
from ._labels import known_labels
from ._tags import is_indicator

__all__ = [
    "ELMClassifier",
    "ELMRegressor",
    "PretrainedELMClassifier",
    "PretrainedELMRegressor",
    "SemiSupervisedELMClassifier",
    "SemiSupervisedELMRegressor",
]
CONTENT_KEYWORDS = ("text", "image", "encoder", "classes")
MAX_TABLE_COLUMNS = 500


class _OnPartitions(Estimator):
    n_jobs: int | None
    _takes_unlabeled = False

    def fit(self, X: Any, y: Any = None, sample_weight: None = None, graph: None = None) -> Self:
        """Fit to all partitions.

        Parameters
        ----------
        X : Dask array or frame of shape (n_samples, n_features)
            The first partition decides which columns are numbers, categories and ids.
        y : Dask array or series
            Partitioned as `X` is.
        sample_weight, graph : None
            Not supported on partitions.
        """
        gathers = self._fits_a_sample(X)
        if y is None and not (gathers and vars(self).get("classes") is not None):
            raise ValueError("fit requires y to be passed, but the target y is None")
        if sample_weight is not None or graph is not None:
            raise ValueError("on Dask, fit takes no sample_weight or graph")
        if not isinstance(getattr(self, "class_weight", None), str | None):
            raise ValueError('on Dask, class_weight must be "none", "balanced" or "golden"')
        if self._names_contents() and not gathers:
            raise ValueError(
                "on Dask, text, image, encoder and classes need a semi-supervised estimator with "
                'method="auto"'
            )
        if isinstance(self, Classifier) and is_indicator(y):
            raise ValueError(
                "on Dask, y must have one class for each row; tags need rows in memory"
            )
        for stale in ("_model", "_tags"):
            self.__dict__.pop(stale, None)
        settings = self._settings()
        if y is None:
            pairs = [(x, delayed(_gathering.no_labels)(x)) for x in parts_of(X)]
        else:
            pairs = paired(X, y)
        # Inferred labels are kept from one computation to the next, so their rows must be too.
        if self._takes_unlabeled and not has_fixed_order(pairs[0][0]):
            warn_of_order("transduction_")
            pairs = list(dask.persist(*pairs))
        if gathers:
            try:
                self._fit_sample(pairs, int(settings["seed"]))
            except BaseException:
                for name in ("_model", "transduction_", "label_distributions_"):
                    self.__dict__.pop(name, None)  # They would be the sample's.
                raise
            return self
        schema, pairs = self._whole_schema(pairs)
        probabilities = self._infer(pairs, schema, settings)
        shared = opaque(schema), self._task_keywords()

        def ask(request: _core.Request) -> _core.Reply:
            asked = opaque(request)
            replies = [
                delayed(_partitions.reply)(
                    asked, k, *pair, probabilities and probabilities[k], *shared
                )
                for k, pair in enumerate(pairs)
            ]
            return reduced(_partitions.merge_replies, replies).compute()

        kind = _partitions.kind_of(
            schema, getattr(y, "name", "") if hasattr(y, "divisions") else ""
        )
        columns, inferred = schema.columns(), probabilities is not None
        model, summary = call(
            lambda run: _core.fit_in_parts(run, ask, columns, kind, settings, inferred),
            vars(self),
        )
        self._finish(model, summary, schema.remarks)
        self._name_features(schema.names)
        if schema.classes is not None:
            self.classes_ = schema.classes
        return self

    def _new_samples(self, X: Any) -> _core.Samples:
        if dask.is_dask_collection(X):
            raise ValueError("this method takes rows in memory; call it on each partition")
        return super()._new_samples(X)

    def _training_arguments(self, method: str) -> NoReturn:
        advice = "; pass X" if method in ("accepted", "explain") else ""
        raise NotFittedError(f"{method}() needs the training rows, which stay on Dask{advice}")

    def _names_contents(self) -> bool:
        return any(vars(self).get(name) is not None for name in CONTENT_KEYWORDS)

    def _fits_a_sample(self, X: Any) -> bool:
        return False

    def _fit_sample(self, pairs: list[Any], seed: int) -> None:
        """Fits the labelled rows and some others here, and leaves the rest to that model."""
        classifies = isinstance(self, Classifier)
        masks = [delayed(_gathering.labeled_mask)(*pair, classifies) for pair in pairs]
        counts = np.array(dask.compute(*map(delayed(_gathering.counts), masks)))
        filled = np.flatnonzero(counts.sum(axis=1))
        if not counts[:, 1].any() and vars(self).get("classes") is None:
            raise ValueError("no row has a label" if len(filled) else "there are no rows")
        drawn = dask.compute(
            *(
                delayed(_gathering.draw)(*pairs[k], masks[k], counts.sum(0), classifies, [seed, k])
                for k in filled
            )
        )
        _, xs, ys = zip(*drawn, strict=True)
        x, ids = _partitions.stacked(list(xs)), []
        if x.shape[0] < counts.sum():
            first = pairs[filled[0]][0]
            ids = delayed(_gathering.counters)(first, self._task_keywords()).compute()
        fitted = self._fit_locally(x.drop(columns=ids) if ids else x, _partitions.stacked(list(ys)))
        notes = [f"The fit took {x.shape[0]} of the {counts.sum()} rows."]
        notes += [f"Left out column {name!r}, which counts or names the rows." for name in ids]
        self.summary_ = "\n".join([*notes, self.summary_])
        for name in ("_training", "contradicted_"):
            self.__dict__.pop(name, None)
        model = opaque(self._for_tasks())
        own = np.split(fitted, np.cumsum([len(part.rows) for part in drawn])[:-1])
        parts = (
            delayed(_gathering.results)(model, k, *pairs[k], opaque(part.rows), opaque(results))
            for k, part, results in zip(filled, drawn, own, strict=True)
        )
        self._keep_results(list(dask.persist(*parts)), counts.sum(axis=1)[filled].tolist())

    def _fit_locally(self, x: Any, y: Any) -> np.ndarray:
        """Returns the rows' probabilities or values."""
        raise NotImplementedError

    def _keep_results(self, parts: list[Delayed], sizes: list[int]) -> None:
        """Those of each partition that has rows."""
        raise NotImplementedError

    def _task_keywords(self) -> dict[str, Any]:
        return {"n_jobs": self.n_jobs or 1, "max_memory": vars(self)["max_memory"]}

    def _whole_schema(self, pairs: list[Any]) -> tuple[_partitions.Schema, list[Any]]:
        """The schema, and the partitions that have rows."""
        keywords = self._task_keywords()
        found = (delayed(_partitions.first_schema)(x, keywords).compute() for x, _ in pairs)
        first = next(filter(None, found), None)
        if first is None:
            raise ValueError("there are no rows")
        rules = opaque(first), isinstance(self, Classifier), self._takes_unlabeled, keywords
        schemas = [delayed(_partitions.own_schema)(*pair, *rules) for pair in pairs]
        total = reduced(lambda *some: sum(some[1:], some[0]), schemas)
        schema, self._n_rows = dask.compute(total, [delayed(len)(y) for _, y in pairs])
        filled = [pair for pair, size in zip(pairs, self._n_rows, strict=True) if size]
        return schema.with_usual_classes(self._takes_unlabeled), filled

    def _infer(self, pairs: list[Any], schema: _partitions.Schema, settings: dict[str, str]) -> Any:
        """Each partition's class probabilities, if they are to stand for its labels."""
        return None

    def _for_tasks(self) -> Self:
        local = copy.copy(self)
        local.n_jobs = self.n_jobs or 1
        for lazy in ("transduction_", "label_distributions_"):
            local.__dict__.pop(lazy, None)
        return local

    def _applied(self, method: str, parts: list[Delayed], like: np.ndarray) -> list[Delayed]:
        def apply(estimator: Estimator, x: Any) -> np.ndarray:
            return getattr(estimator, method)(x) if x.shape[0] else like[:0]

        shared = opaque(self._for_tasks())
        return [delayed(apply)(shared, x) for x in parts]

    def _lazily(self, method: str, X: Any, like: np.ndarray) -> da.Array:
        parts = parts_of(X)
        if not has_fixed_order(parts[0]):
            warn_of_order("the predictions")
        return joined(self._applied(method, parts, like), sizes_of(X), like)

    def score(self: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy, or R². Only the labels and the predictions are gathered."""
        if not dask.is_dask_collection(X):
            return self._score(y, self.predict(X), sample_weight)
        check_is_fitted(self)
        xs, ys = zip(*paired(X, y), strict=True)
        # In one computation, where the rows have one order.
        labels, predicted = dask.compute(ys, self._applied("predict", xs, np.empty(0)))
        predicted = np.concatenate([part for part in predicted if len(part)])
        return self._score(_partitions.stacked(labels), predicted, sample_weight)


class _Classifier(_OnPartitions, Classifier):
    def predict_proba(self, X: Any) -> Any:
        """Estimate each class's probability; lazily, if `X` is a Dask collection."""
        if not dask.is_dask_collection(X):
            return super().predict_proba(X)
        check_is_fitted(self)
        return self._lazily("predict_proba", X, np.empty((0, len(self.classes_))))

    def predict(self, X: Any) -> Any:
        """Return each row's most probable class; lazily, if `X` is a Dask collection."""
        if not dask.is_dask_collection(X):
            return super().predict(X)
        check_is_fitted(self)
        return self._lazily("predict", X, self.classes_)


class _Regressor(_OnPartitions, _supervised.Regressor):
    def predict(self, X: Any) -> Any:
        """Return each row's value or values; lazily, if `X` is a Dask collection."""
        if not dask.is_dask_collection(X):
            return super().predict(X)
        check_is_fitted(self)
        n_outputs = self._model.n_outputs
        return self._lazily("predict", X, np.empty((0, n_outputs) if n_outputs > 1 else 0))


class ELMClassifier(_Classifier, _supervised.ELMClassifier):
    """`ulmus.ELMClassifier`, fitted on partitions."""


class ELMRegressor(_Regressor, _supervised.ELMRegressor):
    """`ulmus.ELMRegressor`, fitted on partitions."""


class PretrainedELMClassifier(_Classifier, _supervised.PretrainedELMClassifier):
    """`ulmus.PretrainedELMClassifier`, fitted on partitions."""


class PretrainedELMRegressor(_Regressor, _supervised.PretrainedELMRegressor):
    """`ulmus.PretrainedELMRegressor`, fitted on partitions."""


class SemiSupervisedELMClassifier(_Classifier, _semi_supervised.SemiSupervisedELMClassifier):
    """`ulmus.SemiSupervisedELMClassifier` with `method="auto"`, fitted on partitions.

    A frame with categories, dates or text is fitted on its labelled rows and a sample of the
    others. Of plain numbers, each partition gets a graph of its own, with the labelled rows of the
    others added, so it should be a fair sample of the rows; `estimate_` is then None.
    `transduction_` and `label_distributions_` are Dask arrays. There is no `suggest`, `review`,
    `report` or `contradicted_`.
    """

    _takes_unlabeled = True
    label_distributions_: Any
    transduction_: Any

    def _fits_a_sample(self, X: Any) -> bool:
        types = getattr(X, "dtypes", getattr(X, "dtype", ()))
        kinds = [own.kind for own in ([types] if hasattr(types, "kind") else types)]
        is_mixed = len(kinds) <= MAX_TABLE_COLUMNS and not set(kinds) <= set("biuf")
        return self.method == "auto" and (is_mixed or self._names_contents())

    def _fit_locally(self, x: Any, y: Any) -> np.ndarray:
        if self.classes is None and len(np.unique(known_labels(y).labels)) < 2:
            raise ValueError("only one class has a label")
        _semi_supervised.SemiSupervisedELMClassifier.fit(self, x, y)
        return self.label_distributions_

    def _keep_results(self, parts: list[Delayed], sizes: list[int]) -> None:
        classes = self.classes_
        self.label_distributions_ = joined(parts, sizes, np.empty((0, len(classes))))
        winners = [delayed(classes.take)(part.argmax(axis=1)) for part in parts]
        self.transduction_ = joined(winners, sizes, classes)

    def _infer(self, pairs: list[Any], schema: _partitions.Schema, settings: dict[str, str]) -> Any:
        if self.method != "auto" or not schema.n_unlabeled or schema.classes is None:
            raise ValueError(
                'on Dask, this needs method="auto" and unlabelled rows; see ELMClassifier'
            )
        whole = opaque(schema)
        pairs = [(x, delayed(_partitions.as_classes)(y, whole)) for x, y in pairs]
        own = [delayed(_partitions.labeled_rows)(pair) for pair in pairs]
        shared = (
            reduced(_partitions.labeled_rows, own),
            whole,
            settings,
            self._task_keywords(),
        )
        sizes = [size for size in self._n_rows if size]
        inferred: dict[int, Delayed] = {}
        for group in _partitions.graph_groups(sizes, len(schema.names)):
            together = delayed(_partitions.infer_classes)([pairs[k] for k in group], *shared)
            inferred |= {k: together[place] for place, k in enumerate(group)}
        parts = dask.persist(*(inferred[k] for k in range(len(pairs))))
        self.classes_ = schema.classes
        self._keep_results(list(parts), sizes)
        return parts


class SemiSupervisedELMRegressor(_Regressor, _semi_supervised.SemiSupervisedELMRegressor):
    """`ulmus.SemiSupervisedELMRegressor`, fitted on the labelled rows and a sample of the others.

    `transduction_` is a Dask array. There is no `suggest`, `review` or `report`.
    """

    _takes_unlabeled = True
    transduction_: Any

    def _fits_a_sample(self, X: Any) -> bool:
        return True

    def _fit_locally(self, x: Any, y: Any) -> np.ndarray:
        return _semi_supervised.SemiSupervisedELMRegressor.fit(self, x, y).transduction_

    def _keep_results(self, parts: list[Delayed], sizes: list[int]) -> None:
        self.transduction_ = joined(parts, sizes, self.transduction_[:0])
