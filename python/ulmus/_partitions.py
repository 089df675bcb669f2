"""What a Dask worker does with one partition. All of it can be pickled, and run again."""

import heapq
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import scipy.sparse

from . import _core
from ._calling import call
from ._labels import as_vector, class_labels, is_unlabeled, known_labels, value_labels
from ._samples import is_frame, read_frame, read_samples

SHARED_PER_CLASS = 1000
# A smaller graph is less accurate, so partitions are joined up to this many rows, or cells.
GRAPH_ROWS = 1 << 15
GRAPH_CELLS = 1 << 25
NO_CERTAINTY = np.empty((0, 0))


@dataclass(frozen=True)
class Schema:
    """The columns and classes of some partitions."""

    names: list[str]
    kinds: list[_core.ColumnKind]
    categories: list[set[str]]
    notes: list[str]
    classes: np.ndarray | None = None
    n_unlabeled: int = 0

    def columns(self) -> list[_core.Column]:
        categories = map(sorted, self.categories)
        return [_core.Column(*c) for c in zip(self.names, self.kinds, categories, strict=True)]

    def __add__(self, other: Self) -> Self:
        found = [c for c in (self.classes, other.classes) if c is not None and len(c)]
        return replace(
            self,
            categories=[a | b for a, b in zip(self.categories, other.categories, strict=True)],
            classes=np.unique(np.concatenate(found)) if found else self.classes,
            n_unlabeled=self.n_unlabeled + other.n_unlabeled,
        )


def first_schema(x: Any) -> Schema | None:
    """Which columns are numbers, categories and ids; None if the partition is empty."""
    if x.shape[0] == 0:
        return None
    samples, _, notes = read_samples(x, screen=True)
    columns = samples.columns
    names, kinds = [c.name for c in columns], [c.kind for c in columns]
    return Schema(names, kinds, [set() for _ in columns], notes)


def _samples(x: Any, schema: Schema) -> _core.Samples:
    if not is_frame(x):
        return read_samples(x)[0]
    values, columns = read_frame(x)
    for j, kind in enumerate(schema.kinds):
        if kind == _core.ColumnKind.ignored:
            columns[j] = _core.Column(schema.names[j], kind, [])
    return _core.Samples(values, columns)


def own_schema(x: Any, y: Any, first: Schema, classifies: bool, partly: bool) -> Schema:
    if x.shape[0] != len(y):
        raise ValueError("X and y must have the same number of rows in each partition")
    if len(y) == 0:
        return first
    if is_frame(x):
        first = replace(first, categories=[set(c.categories) for c in _samples(x, first).columns])
    if not classifies:
        return first
    n_unlabeled = int(is_unlabeled(as_vector(y)).sum()) if partly else 0
    classes = class_labels(y, None, None, partly=partly)[1]
    return replace(first, classes=classes, n_unlabeled=n_unlabeled)


def kind_of(schema: Schema, name: Any) -> _core.Labels:
    """The labels' classes, type and name, without rows."""
    kind = _core.Labels() if schema.classes is None else _labels(schema.classes[:0], schema)
    kind.name = name if isinstance(name, str) else ""
    return kind


def _labels(y: Any, schema: Schema, partly: bool = False) -> _core.Labels:
    if schema.classes is None:
        return value_labels(y, None)
    return class_labels(y, None, None, partly=partly, classes=schema.classes)[0]


def answer(
    question: _core.Question,
    number: int,
    x: Any,
    y: Any,
    probabilities: np.ndarray | None,
    schema: Schema,
    keywords: dict[str, Any],
) -> _core.Answer:
    """`probabilities`, if there are any, stand for the labels."""
    if probabilities is not None and schema.classes is not None:
        y = schema.classes[probabilities.argmax(axis=1)]
    samples, labels = _samples(x, schema), _labels(y, schema)
    certainty = NO_CERTAINTY if probabilities is None else probabilities
    columns = schema.columns()
    return call(
        lambda run: _core.answer(run, question, columns, number, samples, labels, certainty),
        keywords,
        long=False,
    )


def add_answers(*answers: _core.Answer) -> _core.Answer:
    total = _core.Answer()
    for part in answers:
        total.add(part)
    return total


def _rows(x: Any, rows: np.ndarray) -> Any:
    return x.iloc[rows] if is_frame(x) else x[rows]


def _stacked(parts: list[Any]) -> Any:
    if scipy.sparse.issparse(parts[0]):
        return scipy.sparse.vstack(parts, format="csr")
    if not is_frame(parts[0]):
        return np.concatenate(parts)
    import pandas as pd  # Dask's frames need it, and its arrays do not.

    return pd.concat(parts)


def labeled_rows(*parts: tuple[Any, Any]) -> tuple[Any, np.ndarray]:
    """The labelled rows of these (x, y), as far as SHARED_PER_CLASS of each class."""
    y = np.concatenate([as_vector(part[1]).astype(object) for part in parts])
    labeled = np.flatnonzero(~is_unlabeled(y))
    classes = known_labels(y[labeled])
    kept = [labeled[classes == name][:SHARED_PER_CLASS] for name in np.unique(classes)]
    rows = np.sort(np.concatenate([labeled[:0], *kept]))
    return _rows(_stacked([part[0] for part in parts]), rows), y[rows]


def graph_groups(sizes: list[int], n_columns: int) -> list[list[int]]:
    """The partitions of each graph, dealt out in turn so that sorted rows are mixed."""
    wanted = min(GRAPH_ROWS, GRAPH_CELLS // n_columns)
    count = max(2, sum(min(size, wanted) for size in sizes) // wanted)
    groups: list[list[int]] = [[] for _ in range(min(count, len(sizes)))]
    loads = [(0, place) for place in range(len(groups))]
    for k, size in enumerate(sizes):
        load, smallest = loads[0]
        groups[smallest].append(k)
        heapq.heapreplace(loads, (load + size, smallest))
    return groups


def infer_classes(
    parts: list[tuple[Any, Any]],
    shared: tuple[Any, np.ndarray],
    schema: Schema,
    settings: dict[str, str],
    keywords: dict[str, Any],
) -> list[np.ndarray]:
    """Each partition's class probabilities, from one graph over them and the shared rows."""
    samples = _samples(_stacked([x for x, _ in (*parts, shared)]), schema)
    y = np.concatenate([as_vector(y).astype(object) for _, y in parts] + [shared[1]])
    labels = _labels(y, schema, True)
    result = call(
        lambda run: _core.label(run, samples, labels, settings, None), keywords, long=False
    )
    ends = np.cumsum([x.shape[0] for x, _ in parts])
    return [part.copy() for part in np.split(result[2], ends)[:-1]]
