"""Dask arrays and frames as lists of delayed partitions, and back."""

import warnings
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import dask
import dask.array as da
import numpy as np
import scipy.sparse
from dask.delayed import Delayed, delayed
from dask.utils import key_split


def take_rows(data: Any, rows: np.ndarray) -> Any:
    if isinstance(data, list | tuple):
        return [data[row] for row in rows]
    return data.iloc[rows] if hasattr(data, "iloc") else data[rows]


def stacked(parts: Sequence[Any]) -> Any:
    if scipy.sparse.issparse(parts[0]):
        return scipy.sparse.vstack(parts, format="csr")
    if isinstance(parts[0], list):
        return [row for part in parts for row in part]
    if not hasattr(parts[0], "iloc"):
        return np.concatenate(parts)
    # Unlike pandas's, it keeps categories that differ. Arrays work without pandas, which it needs.
    from dask.dataframe.dispatch import concat

    return concat(list(parts))


def parts_of(data: Any) -> list[Delayed]:
    if not dask.is_dask_collection(data):
        raise ValueError(f"expected a Dask array or frame, not {type(data).__name__}")
    if isinstance(data, da.Array):
        return list(data.rechunk(dict.fromkeys(range(1, data.ndim), -1)).to_delayed().ravel())
    # Optimising would join partitions, differently for each choice of columns.
    return data.to_delayed(optimize_graph=False)


def sizes_of(X: Any) -> Sequence[float]:
    return X.chunks[0] if isinstance(X, da.Array) else [np.nan] * X.npartitions


def paired(X: Any, y: Any) -> list[tuple[Delayed, Delayed]]:
    """Without `y`, no row has a label."""
    xs, sizes = parts_of(X), sizes_of(X)
    if y is None:
        return [(x, delayed(np.full)(x.shape[0], -1)) for x in xs]
    if np.isnan(sum(sizes)) and not dask.is_dask_collection(y):
        raise ValueError(
            "the sizes of X's partitions are unknown, so y must be partitioned as X is"
        )
    if np.isnan(sum(sizes)) or hasattr(y, "divisions"):
        ys = parts_of(y)
    elif np.shape(y)[0] != sum(sizes):
        raise ValueError(f"X has {sum(sizes)} rows, but y has {np.shape(y)[0]}")
    elif isinstance(y, da.Array):
        ys = parts_of(y.rechunk({0: sizes}))
    else:
        rows = getattr(y, "iloc", y)
        ys = [opaque(rows[start:end]) for start, end in pairwise(np.cumsum([0, *sizes]))]
    if len(xs) != len(ys):
        raise ValueError(f"X has {len(xs)} partitions, but y has {len(ys)}")
    if _shuffles(xs[0]) != _shuffles(ys[0]):
        raise ValueError(
            "after a merge or a shuffle, Dask orders the rows of X and of y anew for each, so they "
            "cannot be paired; call persist() on the frame before you take X and y from it"
        )
    return list(zip(xs, ys, strict=True))


def _shuffles(part: Delayed) -> set[Any]:
    """Without a cluster, Dask shuffles on disk, and each such task orders the rows anew."""
    return {key for key in part.__dask_graph__() if "diskshuffle" in key_split(key)}


def has_fixed_order(part: Delayed) -> bool:
    return not _shuffles(part)


def warn_of_order(results: str) -> None:
    warnings.warn(
        f"after a merge or a shuffle, X's rows change order each time that Dask computes them, so "
        f"{results} will be out of step with X; call persist() on the frame first",
        stacklevel=4,
    )


def reduced(combine: Callable[..., Any], values: list[Delayed]) -> Delayed:
    """In a fixed tree, so that the result does not depend on which worker finishes first."""
    while len(values) > 1:
        values = [delayed(combine)(*values[k : k + 4]) for k in range(0, len(values), 4)]
    return values[0]


def joined(parts: list[Delayed], sizes: Sequence[float], like: np.ndarray) -> da.Array:
    shapes = [(size, *like.shape[1:]) for size in sizes]
    return da.concatenate(
        [da.from_delayed(*pair, dtype=like.dtype) for pair in zip(parts, shapes, strict=True)]
    )


def opaque(value: Any) -> Delayed:
    """Keeps Dask from searching `value` for tasks, and from copying it into each of them."""
    return delayed(value, traverse=False)
