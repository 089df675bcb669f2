"""What a Dask worker does with one partition. All of it can be pickled, and run again."""

import heapq
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import scipy.sparse

from . import _core
from ._calling import Remark, call
from ._labels import class_labels, known_labels, usual_labels, value_labels, wrapped_marker
from ._samples import checked, is_frame, read_samples
from ._values import cell_type

SHARED_PER_CLASS = 1000
# A smaller graph is less accurate, so partitions are joined up to this many rows, or cells.
GRAPH_ROWS = 1 << 15
GRAPH_CELLS = 1 << 25
MAX_REMARKS = 100
NO_PROBABILITIES = np.empty((0, 0))


@dataclass(frozen=True)
class Schema:
    """The columns and classes of some partitions."""

    names: list[str]
    kinds: list[_core.ColumnKind]
    spellings: list[tuple[bool, str]]  # Whether the day is first, and the unit.
    categories: list[set[str]]
    remarks: list[Remark]
    classes: np.ndarray | None = None
    class_sizes: Counter[Any] = field(default_factory=Counter)
    label_cells: _core.CellType = _core.CellType.category
    n_unlabeled: int = 0

    def columns(self) -> list[_core.Column]:
        categories = map(sorted, self.categories)
        columns = [_core.Column(*c) for c in zip(self.names, self.kinds, categories, strict=True)]
        for column, spelling in zip(columns, self.spellings, strict=True):
            column.day_first, column.unit = spelling
        return columns

    def __add__(self, other: Self) -> Self:
        found = [c for c in (self.classes, other.classes) if c is not None and len(c)]
        return replace(
            self,
            categories=[a | b for a, b in zip(self.categories, other.categories, strict=True)],
            classes=np.unique(np.concatenate(found)) if found else self.classes,
            remarks=list(dict.fromkeys(self.remarks + other.remarks))[:MAX_REMARKS],
            class_sizes=self.class_sizes + other.class_sizes,
            n_unlabeled=self.n_unlabeled + other.n_unlabeled,
        )

    def with_usual_classes(self, partly: bool) -> Self:
        """Partitions may each spell a class in their own way; this keeps one."""
        if self.classes is None:
            return self
        classes, n_unlabeled = self.classes, self.n_unlabeled
        if partly and (marker := wrapped_marker(classes)):
            classes, n_unlabeled = classes[:-1], n_unlabeled + self.class_sizes[marker]
        sizes = [self.class_sizes[name] for name in classes]
        usual, remarks = usual_labels(list(classes), sizes, self.label_cells, False)
        return replace(
            self,
            classes=classes[np.unique(usual)],
            n_unlabeled=n_unlabeled,
            remarks=list(dict.fromkeys(self.remarks + remarks)),
        )


def first_schema(x: Any, keywords: dict[str, Any]) -> Schema | None:
    """Which columns are numbers, categories and ids; None if the partition is empty."""
    if x.shape[0] == 0:
        return None
    samples, remarks = read_samples(checked(x), keywords, continues=True)
    columns = samples.columns
    names, kinds = [c.name for c in columns], [c.kind for c in columns]
    spellings = [(c.day_first, c.unit) for c in columns]
    return Schema(names, kinds, spellings, [set() for _ in columns], remarks)


def _samples(x: Any, schema: Schema, keywords: dict[str, Any]) -> _core.Samples:
    return read_samples(checked(x), keywords, schema.columns() if is_frame(x) else None)[0]


def own_schema(
    x: Any, y: Any, first: Schema, classifies: bool, partly: bool, keywords: dict[str, Any]
) -> Schema:
    if x.shape[0] != len(y):
        raise ValueError("X and y must have the same number of rows in each partition")
    first = replace(first, label_cells=cell_type(y))
    if len(y) == 0:
        return first
    if is_frame(x):
        samples, remarks = read_samples(checked(x), keywords, first.columns())
        own = [(f"in a partition: {r[0]}", r[1]) for r in remarks if r not in first.remarks]
        categories = [set(column.categories) for column in samples.columns]
        first = replace(first, categories=categories, remarks=first.remarks + own)
    if not classifies:
        return first
    known = known_labels(y, partly=partly)
    classes = np.sort(class_labels(y, None, None, partly=partly)[1])
    sizes = np.unique(known.labels, return_counts=True)[1]
    return replace(
        first,
        remarks=first.remarks + known.remarks,
        classes=classes,
        class_sizes=Counter(dict(zip(classes, sizes.tolist(), strict=True))),
        n_unlabeled=int((~known.rows).sum()),
    )


def kind_of(schema: Schema, name: Any) -> _core.Labels:
    """The labels' classes, type and name, without rows."""
    kind = _core.Labels() if schema.classes is None else _labels(schema.classes[:0], schema)
    kind.name = name if isinstance(name, str) else ""
    return kind


def _labels(y: Any, schema: Schema, partly: bool = False) -> _core.Labels:
    if schema.classes is None:
        return value_labels(y, None)
    return class_labels(y, None, None, partly=partly, classes=schema.classes)[0]


def reply(
    request: _core.Request,
    number: int,
    x: Any,
    y: Any,
    probabilities: np.ndarray | None,
    schema: Schema,
    keywords: dict[str, Any],
) -> _core.Reply:
    """`probabilities`, if there are any, stand for the labels."""
    if probabilities is not None and schema.classes is not None:
        y = schema.classes[probabilities.argmax(axis=1)]
    samples, labels = _samples(x, schema, keywords), _labels(y, schema)
    soft = NO_PROBABILITIES if probabilities is None else probabilities
    columns, classifies = schema.columns(), schema.classes is not None
    return call(
        lambda run: _core.reply_of(
            run, request, columns, number, samples, labels, classifies, soft
        ),
        keywords,
        long=False,
    )


def merge_replies(*replies: _core.Reply) -> _core.Reply:
    total = _core.Reply()
    for part in replies:
        total.merge(part)
    return total


def take_rows(x: Any, rows: np.ndarray | slice) -> Any:
    return x.iloc[rows] if hasattr(x, "iloc") else x[rows]


def stacked(parts: list[Any]) -> Any:
    if scipy.sparse.issparse(parts[0]):
        return scipy.sparse.vstack(parts, format="csr")
    if not hasattr(parts[0], "iloc"):
        return np.concatenate(parts)
    import pandas as pd  # Dask's frames need it, and its arrays do not.

    return pd.concat(parts)


def as_classes(y: Any, schema: Schema) -> np.ndarray:
    """Each row's class among the schema's, or None."""
    known = known_labels(y, classes=schema.classes)
    classes = np.full(len(known.rows), None)
    classes[known.rows] = known.labels
    return classes


def labeled_rows(*parts: tuple[Any, np.ndarray]) -> tuple[Any, np.ndarray]:
    """The labelled rows of these (x, classes), as far as SHARED_PER_CLASS of each class."""
    y = np.concatenate([part[1] for part in parts])
    known = known_labels(y)
    labeled = np.flatnonzero(known.rows)
    kept = [labeled[known.labels == name][:SHARED_PER_CLASS] for name in np.unique(known.labels)]
    rows = np.sort(np.concatenate([labeled[:0], *kept]))
    return take_rows(stacked([part[0] for part in parts]), rows), y[rows]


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
    parts: list[tuple[Any, np.ndarray]],
    shared: tuple[Any, np.ndarray],
    schema: Schema,
    settings: dict[str, str],
    keywords: dict[str, Any],
) -> list[np.ndarray]:
    """Each partition's class probabilities, from one graph over them and the shared rows."""
    samples = _samples(stacked([x for x, _ in (*parts, shared)]), schema, keywords)
    y = np.concatenate([y for _, y in (*parts, shared)])
    labels = _labels(y, schema, True)
    result = call(
        lambda run: _core.label(run, samples, labels, settings, None), keywords, long=False
    )
    ends = np.cumsum([x.shape[0] for x, _ in parts])
    return [part.copy() for part in np.split(result[2], ends)[:-1]]
