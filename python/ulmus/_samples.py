"""Arrays, sparse matrices and frames as the core's samples."""

from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import scipy.sparse
from sklearn.utils import check_array

from . import _core
from ._labels import is_missing, name_of


def is_frame(x: Any) -> bool:
    """Whether it is a pandas or Polars frame."""
    return hasattr(x, "columns") and (hasattr(x, "iloc") or hasattr(x, "get_columns"))


def csr_arrays(matrix: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return (
        np.ascontiguousarray(matrix.data),
        np.ascontiguousarray(matrix.indices, np.int32),
        np.ascontiguousarray(matrix.indptr, np.int64),
        matrix.shape[1],
    )


def _read_column(name: str, series: Any) -> tuple[np.ndarray, _core.Column]:
    values = series.to_numpy()
    is_category = str(series.dtype).lower().startswith("categor")
    if values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported, as in column {name!r}")
    if values.dtype.kind in "biuf" and not is_category:
        return values, _core.Column(name, _core.ColumnKind.number, [])
    present = ~is_missing(values)
    numbers = np.full(len(values), np.nan)
    if not is_category and all(isinstance(v, Real | Decimal | np.bool_) for v in values[present]):
        numbers[present] = values[present].astype(float)
        return numbers, _core.Column(name, _core.ColumnKind.number, [])
    texts = np.array([name_of(value).strip() for value in values[present]], dtype=object)
    categories, numbers[present] = np.unique(texts, return_inverse=True)
    return numbers, _core.Column(name, _core.ColumnKind.category, list(categories))


def read_frame(frame: Any) -> tuple[np.ndarray, list[_core.Column]]:
    named = all(isinstance(name, str) for name in frame.columns)
    values = np.empty(frame.shape)
    columns = []
    for j, name in enumerate(frame.columns):
        series = frame.iloc[:, j] if hasattr(frame, "iloc") else frame.get_column(name)
        values[:, j], column = _read_column(name if named else "", series)
        if named and name.startswith("ulmus_"):
            column = _core.Column(name, _core.ColumnKind.ignored, [])
        columns.append(column)
    return values, columns


def read_samples(x: Any, *, screen: bool = False) -> tuple[_core.Samples, Any, list[str]]:
    """The samples, `x` as checked, and notes on the ids and free text that `screen` left out."""
    if is_frame(x):
        values, columns = read_frame(x)
        notes: list[str] = []
        if screen:
            columns, notes = _core.Samples(values, columns).screened()
        return _core.Samples(values, columns), x, notes
    # The core finds infinite values itself, and names their place.
    x = check_array(
        x, accept_sparse="csr", dtype=[np.float64, np.float32], order="C", ensure_all_finite=False
    )
    if scipy.sparse.issparse(x):
        return _core.Samples(*csr_arrays(x)), x, []
    return _core.Samples(x, []), x, []
