"""What a Dask worker does with one partition. All of it can be pickled, and run again."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._calling import Remark, call
from ._collections import take_rows
from ._labels import class_labels, value_labels
from ._samples import checked, is_frame, read_samples
from ._tags import tag_labels

MAX_REMARKS = 100


class Survey(NamedTuple):
    """The core's schema of some partitions, with what only Python holds."""

    schema: _core.PartSchema
    classes: np.ndarray  # In the type that `y` has.
    remarks: list[Remark]


def merge_surveys(*surveys: Survey) -> Survey:
    schema = _core.PartSchema()
    for part in surveys:
        schema.merge(part.schema)
    found = [part.classes for part in surveys if len(part.classes)]
    remarks = dict.fromkeys(remark for part in surveys for remark in part.remarks)
    return Survey(
        schema, np.unique(np.concatenate(found or [np.empty(0)])), list(remarks)[:MAX_REMARKS]
    )


def merge_replies(*replies: _core.Reply) -> _core.Reply:
    total = _core.Reply()
    for part in replies:
        total.merge(part)
    return total


def survey_first(x: Any, keywords: dict[str, Any]) -> Survey | None:
    """Which columns are numbers, categories and ids; None if the partition is empty."""
    if x.shape[0] == 0:
        return None
    samples, remarks = read_samples(checked(x), keywords, continues=True)
    return Survey(_core.PartSchema.of_first(samples), np.empty(0), remarks)


class Reader(NamedTuple):
    """Reads every partition alike."""

    task: str
    partly: bool  # Whether rows may lack a label.
    keywords: dict[str, Any]
    classes: np.ndarray | None = None  # Or tags. By default, each partition's are found anew.

    def labels(self, y: Any) -> tuple[_core.Labels, np.ndarray, list[Remark]]:
        if self.task == "classify":
            return class_labels(y, None, None, partly=self.partly, classes=self.classes)
        if self.task == "multilabel":
            return tag_labels(y, None, partly=self.partly, names=self.classes)[0], np.empty(0), []
        return value_labels(y, None, partly=self.partly), np.empty(0), []

    def samples(self, x: Any, schema: _core.PartSchema) -> tuple[_core.Samples, list[Remark]]:
        return read_samples(checked(x), self.keywords, schema.columns if is_frame(x) else None)


def survey(reader: Reader, x: Any, y: Any, first: Survey | None) -> Survey:
    """Of the labels, and of a frame's cells too if the `first` partition's columns are given."""
    if x.shape[0] != np.shape(y)[0]:
        raise ValueError("X and y must have the same number of rows in each partition")
    if x.shape[0] == 0:
        return merge_surveys()
    labels, classes, remarks = reader.labels(y)
    schema = _core.PartSchema.of_labels(labels)
    if first and is_frame(x):
        samples, on_cells = reader.samples(x, first.schema)
        schema.merge(_core.PartSchema.of_samples(samples))
        remarks += [(f"in a partition: {r[0]}", r[1]) for r in on_cells if r not in first.remarks]
    return Survey(schema, classes, remarks)


def reply(
    reader: Reader, x: Any, y: Any, number: int, whole: _core.PartSchema, request: _core.Request
) -> _core.Reply:
    samples, labels = reader.samples(x, whole)[0], reader.labels(y)[0]
    return call(
        lambda run: _core.reply_of(run, request, whole, number, samples, labels),
        reader.keywords,
        long=False,
    )


def draw(
    reader: Reader, x: Any, y: Any, rule: tuple[_core.PartSchema, int, dict[str, str]], start: int
) -> tuple[np.ndarray, Any, Any]:
    """The positions, cells and labels of the sample's rows. The partition's first is `start`."""
    rows = np.array(_core.sampled_rows(*rule, start, reader.labels(y)[0]), np.intp)
    return rows, take_rows(x, rows), take_rows(y, rows)


def results(
    reader: Reader,
    x: Any,
    y: Any,
    number: int,
    estimator: Any,
    drawn: tuple[np.ndarray, np.ndarray],
) -> np.ndarray:
    """A partition's probabilities or values. `drawn` has its sampled rows, and their results."""
    rows, fitted = drawn
    if len(rows) == x.shape[0]:
        return fitted
    try:
        every = estimator._apply(partial(_core.part_results, reader.labels(y)[0]), x)
    except ValueError as error:
        raise ValueError(f"in partition {number}, counting from 0: {error}") from error
    if reader.task == "classify":
        every = estimator._in_class_order(every)
    every = every.reshape(-1, *fitted.shape[1:])
    every[rows] = fitted
    return every
