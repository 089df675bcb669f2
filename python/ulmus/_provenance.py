"""What `fit` is told of how the labels came about."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._values import is_null


class Provenance(NamedTuple):
    groups: Any = None
    order: Any = None
    asked: Any = None
    # The rows that `suggest` drew at random, and their weights.
    drawn: Mapping[int, float] = {}

    def given_to(self, labels: _core.Labels) -> _core.Labels:
        if self.groups is None and self.order is None and self.asked is None and not self.drawn:
            return labels
        n_rows = labels.n_rows
        ways, weights = np.full(n_rows, "given", object), np.ones(n_rows)
        ways[list(self.drawn)], weights[list(self.drawn)] = "random", list(self.drawn.values())
        if self.asked is not None:
            asked = _column("asked", self.asked, n_rows).astype(object)
            ways = np.where(is_null(asked) | (asked == ""), ways, asked)
        entities = np.full(n_rows, -1) if self.groups is None else _entities(self.groups, n_rows)
        times = None if self.order is None else _times(self.order, n_rows)
        labels.set_provenance(list(map(str, ways)), weights, entities.astype(np.int64), times)
        return labels


def _column(name: str, values: Any, n_rows: int) -> np.ndarray:
    array = np.asarray(values)
    if array.shape != (n_rows,):
        raise ValueError(f"{name} must have one value for each of the {n_rows} rows")
    return array


def _entities(groups: Any, n_rows: int) -> np.ndarray:
    """A row without a group is one by itself."""
    cells = _column("groups", groups, n_rows).astype(object)
    codes: dict[Any, int] = {}
    return np.where(is_null(cells), -1, [codes.setdefault(cell, len(codes)) for cell in cells])


def _times(order: Any, n_rows: int) -> np.ndarray:
    cells = _column("order", order, n_rows)
    if cells.dtype.kind not in "iuf":
        try:
            cells = cells.astype("datetime64[us]")
        except (TypeError, ValueError):
            raise ValueError("order must hold numbers or dates") from None
        return np.where(np.isnat(cells), np.nan, cells.astype(np.int64))
    return cells.astype(float)
