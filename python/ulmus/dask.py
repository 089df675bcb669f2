"""The estimators on Dask arrays and frames.

Each takes the parameters of its namesake in `ulmus`. Workers run the C++ core on their partitions,
and only sums or a sample of the rows are gathered. `n_jobs` is the threads of one task, by default
1; a fit to a sample has every core of the caller. Predictions for a Dask collection are lazy.
"""

import copy
from collections.abc import Callable
from typing import Any, NoReturn, Self

import dask
import numpy as np
from dask.delayed import Delayed, delayed
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from . import _core, _partitions, _semi_supervised, _supervised
from ._base import Classifier, Estimator
from ._calling import Remark, call, remarks_of
from ._collections import (
    has_fixed_order,
    joined,
    opaque,
    paired,
    parts_of,
    reduced,
    sizes_of,
    stacked,
    warn_of_order,
)
from ._labels import wrapped_marker
from ._partitions import Reader, Survey
from ._tags import is_indicator, tags_of
from ._values import cell_type, name_of

__all__ = [
    "ELMClassifier",
    "ELMRegressor",
    "PretrainedELMClassifier",
    "PretrainedELMRegressor",
    "SemiSupervisedELMClassifier",
    "SemiSupervisedELMRegressor",
]
Pairs = list[tuple[Delayed, Delayed]]


def _survey_first(pairs: Pairs, keywords: dict[str, Any]) -> Survey:
    found = (delayed(_partitions.survey_first)(x, opaque(keywords)).compute() for x, _ in pairs)
    if (first := next(filter(None, found), None)) is None:
        raise ValueError("there are no rows")
    return first


def _survey_all(
    reader: Reader, pairs: Pairs, first: Survey | None
) -> tuple[Survey, dict[int, int]]:
    """With the number of rows of each partition that has any."""
    shared, columns = opaque(reader), opaque(first)
    surveys = [delayed(_partitions.survey)(shared, *pair, columns) for pair in pairs]
    sizes = [delayed(lambda part: part.schema.n_rows)(part) for part in surveys]
    whole, sizes = dask.compute(reduced(_partitions.merge_surveys, surveys), sizes)
    return whole, {k: size for k, size in enumerate(sizes) if size}


class _OnPartitions(Estimator):
    n_jobs: int | None
    _fit_partitions: Callable[[Reader, Pairs, Any], None]

    def fit(
        self,
        X: Any,
        y: Any = None,
        sample_weight: None = None,
        graph: None = None,
        *,
        groups: None = None,
        order: None = None,
        asked: None = None,
    ) -> Self:
        """Fit to all partitions.

        Parameters
        ----------
        X : Dask array or frame of shape (n_samples, n_features)
        y : Dask array, series or frame
            Partitioned as `X` is. With `classes`, it may be left out.
        sample_weight, graph, groups, order, asked : None
            Not supported on partitions.
        """
        if y is None and vars(self).get("classes") is None:
            raise ValueError("fit requires y to be passed, but the target y is None")
        if any(value is not None for value in (sample_weight, graph, groups, order, asked)):
            raise ValueError(
                "on Dask, fit takes no sample_weight or graph, and no groups, order or asked"
            )
        task = "classify" if isinstance(self, Classifier) else "regress"
        reader = Reader(
            "multilabel" if task == "classify" and is_indicator(y) else task,
            isinstance(self, _FromSample),
            {"n_jobs": self.n_jobs or 1, "max_memory": vars(self)["max_memory"]},
        )
        self._forget("_model", "_tags")
        self._fit_partitions(reader, paired(X, y), y)
        return self

    def _forget(self, *names: str) -> None:
        for name in names:
            self.__dict__.pop(name, None)

    def _new_samples(self, X: Any) -> _core.Samples:
        if dask.is_dask_collection(X):
            raise ValueError("this method takes rows in memory; call it on each partition")
        return super()._new_samples(X)

    def _training_arguments(self, method: str) -> NoReturn:
        advice = "; pass X" if method in ("accepted", "explain", "outliers") else ""
        raise NotFittedError(f"{method}() needs the training rows, which stay on Dask{advice}")

    def _for_tasks(self) -> Self:
        local = copy.copy(self)
        local.n_jobs = self.n_jobs or 1
        local._forget("transduction_", "label_distributions_", "_training", "_whole", "_positions")
        return local

    def _applied(self, method: str, parts: list[Delayed], like: np.ndarray) -> list[Delayed]:
        def apply(estimator: Estimator, x: Any) -> np.ndarray:
            return getattr(estimator, method)(x) if x.shape[0] else like[:0]

        shared = opaque(self._for_tasks())
        return [delayed(apply)(shared, x) for x in parts]

    def _lazily(self, method: str, X: Any) -> Any:
        if not dask.is_dask_collection(X):
            return getattr(super(), method)(X)
        check_is_fitted(self)
        parts, like = parts_of(X), np.empty((0, self._model.n_outputs))
        if not isinstance(self, Classifier):
            like = like[:, 0] if like.shape[1] == 1 else like
        elif method == "predict":
            like = self._chosen(like)
        if not has_fixed_order(parts[0]):
            warn_of_order("the predictions")
        return joined(self._applied(method, parts, like), sizes_of(X), like)

    def predict(self, X: Any) -> Any:
        """Return each row's class, tags or values; lazily, if `X` is a Dask collection."""
        return self._lazily("predict", X)

    def score(self: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy, or R². Only the labels and the predictions are gathered."""
        if not dask.is_dask_collection(X):
            return self._score(y, self.predict(X), sample_weight)
        check_is_fitted(self)
        xs, ys = zip(*paired(X, y), strict=True)
        # In one computation, where the rows have one order.
        labels, predicted = dask.compute(ys, self._applied("predict", xs, np.empty(0)))
        predicted = np.concatenate([part for part in predicted if len(part)])
        return self._score(stacked(labels), predicted, sample_weight)


class _FromSums(_OnPartitions):
    """The first partition decides which columns are numbers, categories and ids."""

    def _fit_partitions(self, reader: Reader, pairs: Pairs, y: Any) -> None:
        if not isinstance(getattr(self, "class_weight", None), str | None):
            raise ValueError('on Dask, class_weight must be "none", "balanced" or "golden"')
        kind = _core.Labels()
        if isinstance(self, Classifier) and reader.task == "multilabel":
            # One row gives the labels their tags, and is then dropped.
            kind, tags = self._read_tags(np.zeros((1, y.shape[1])), None, tags_of(y))
            kind.set_values(np.empty((0, len(tags))))
        settings = self._settings()
        contents = {name: getattr(self, name) for name in ("text", "image")}
        first = _survey_first(pairs, reader.keywords | contents)
        parts, sizes = _survey_all(reader, pairs, first)
        schema, classes, remarks = _partitions.merge_surveys(first, parts)
        names, on_schema = schema.finish(delayed(cell_type)(pairs[0][1]).compute())
        if reader.task == "classify":
            places = {name_of(value): k for k, value in enumerate(classes)}
            reader = reader._replace(classes=classes[[places[name] for name in names]])
            kind, classes, _ = reader.labels(classes[:0])
        name = getattr(y, "name", "") if hasattr(y, "divisions") else ""  # An array's is a key.
        kind.name = name if isinstance(name, str) else ""
        shared, whole = opaque(reader), opaque(schema)

        def ask(request: _core.Request) -> _core.Reply:
            asked = opaque(request)
            replies = [
                delayed(_partitions.reply)(shared, *pairs[k], number, whole, asked)
                for number, k in enumerate(sizes)
            ]
            return reduced(_partitions.merge_replies, replies).compute()

        model, summary = call(
            lambda run: _core.fit_in_parts(run, ask, schema, kind, settings), vars(self)
        )
        self._finish(model, summary, list(dict.fromkeys(remarks + remarks_of(on_schema))))
        self._name_features([column.name for column in schema.columns])
        if isinstance(self, Classifier):
            self._keep_classes(classes if self._tags is None else self._tags)


class _FromSample(_OnPartitions):
    """Samples, fits in memory and applies, as the core's `outofcore/sample.hpp` describes."""

    # These two last while the sample is fitted.
    _whole: _core.PartSchema
    _positions: np.ndarray
    transduction_: Any

    def _fit_partitions(self, reader: Reader, pairs: Pairs, y: Any) -> None:
        # Results are kept from one computation to the next, so their rows must be too.
        if not has_fixed_order(pairs[0][0]):
            warn_of_order("transduction_")
            pairs = list(dask.persist(*pairs))
        try:
            self._sample_fit_apply(reader, pairs)
        except BaseException:  # The results would be those of the sample alone.
            self._forget("_model", "transduction_", "label_distributions_", "contradicted_")
            raise
        finally:
            self._forget("_whole", "_positions", "_training")

    def _sample_fit_apply(self, reader: Reader, pairs: Pairs) -> None:
        first = _survey_first(pairs, reader.keywords)
        parts, sizes = _survey_all(reader, pairs, None)
        if wrapped_marker(parts.classes):  # Beside a lone class, a partition took it for another.
            reader = reader._replace(classes=parts.classes[:-1])
            parts, sizes = _survey_all(reader, pairs, None)
        self._whole = _partitions.merge_surveys(first, parts).schema
        capacity = call(lambda run: _core.sample_capacity(run, self._whole), vars(self), long=False)
        rule = opaque((self._whole, capacity, self._settings()))
        starts, shared = np.cumsum([0, *sizes.values()])[:-1].tolist(), opaque(reader)
        draws = (
            delayed(_partitions.draw)(shared, *pairs[k], rule, start)
            for k, start in zip(sizes, starts, strict=True)
        )
        rows, xs, ys = zip(*dask.compute(*draws), strict=True)

        self._positions = np.concatenate(list(map(np.add, starts, rows)))
        fitted, classes = self._fit_sample(stacked(xs), stacked(ys))

        shared, estimator = opaque(reader._replace(classes=classes)), opaque(self._for_tasks())
        drawn = zip(rows, np.split(fitted, np.cumsum(list(map(len, rows)))[:-1]), strict=True)
        results = (
            delayed(_partitions.results)(shared, *pairs[k], k, estimator, opaque(part))
            for k, part in zip(sizes, drawn, strict=True)
        )
        self._keep_results(list(dask.persist(*results)), list(sizes.values()))

    def _training_samples(self, X: Any) -> tuple[_core.Samples, list[Remark]]:
        samples, remarks = super()._training_samples(X)
        return samples, remarks + remarks_of(_core.screen_sample(samples, self._whole))

    def _label(self: Any, samples: _core.Samples, labels: _core.Labels, graph: Any) -> Any:
        _core.set_sampling(labels, self._whole, self._positions.tolist())
        in_memory: Any = super(_OnPartitions, self)
        return in_memory._label(samples, labels, graph)

    def _fit_sample(self: Any, x: Any, y: Any) -> tuple[np.ndarray, Any]:
        """The results for the sample, and the model's classes or tags."""
        in_memory: Any = super(_OnPartitions, self)
        return in_memory.fit(x, y).transduction_, None

    def _keep_results(self, parts: list[Delayed], sizes: list[int]) -> None:
        """Keeps the results of the partitions that have rows, in place of the sample's."""
        self.transduction_ = joined(parts, sizes, self.transduction_)


class _Classifier(_OnPartitions, Classifier):
    def predict_proba(self, X: Any) -> Any:
        """Estimate each class's probability; lazily, if `X` is a Dask collection."""
        return self._lazily("predict_proba", X)


class ELMClassifier(_FromSums, _Classifier, _supervised.ELMClassifier):
    """`ulmus.ELMClassifier`, fitted on partitions."""


class ELMRegressor(_FromSums, _supervised.ELMRegressor):
    """`ulmus.ELMRegressor`, fitted on partitions."""


class PretrainedELMClassifier(_FromSums, _Classifier, _supervised.PretrainedELMClassifier):
    """`ulmus.PretrainedELMClassifier`, fitted on partitions."""


class PretrainedELMRegressor(_FromSums, _supervised.PretrainedELMRegressor):
    """`ulmus.PretrainedELMRegressor`, fitted on partitions."""


class SemiSupervisedELMClassifier(
    _FromSample, _Classifier, _semi_supervised.SemiSupervisedELMClassifier
):
    """`ulmus.SemiSupervisedELMClassifier`, fitted on the labelled rows and a sample of the others.

    `transduction_` and `label_distributions_` are Dask arrays. There is no `suggest`, `review` or
    `report`.
    """

    label_distributions_: Any

    def _sample_fit_apply(self, reader: Reader, pairs: Pairs) -> None:
        declared = self._declared() if reader.task == "classify" else self.classes
        super()._sample_fit_apply(reader._replace(classes=declared), pairs)

    def _is_too_early(self, y: Any, classes: np.ndarray) -> bool:
        return False  # Without suggest(), too few labels are an error.

    def _fit_sample(self, x: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        super()._fit_sample(x, y)
        self.contradicted_ = self._positions[self.contradicted_]
        return self.label_distributions_, self.classes_[self._model_order()]

    def _keep_results(self, parts: list[Delayed], sizes: list[int]) -> None:
        estimator = opaque(self._for_tasks())
        chosen = [delayed(Classifier._chosen)(estimator, part) for part in parts]
        self.label_distributions_ = joined(parts, sizes, self.label_distributions_)
        super()._keep_results(chosen, sizes)


class SemiSupervisedELMRegressor(_FromSample, _semi_supervised.SemiSupervisedELMRegressor):
    """`ulmus.SemiSupervisedELMRegressor`, fitted on the labelled rows and a sample of the others.

    `transduction_` is a Dask array. There is no `suggest`, `review` or `report`.
    """
