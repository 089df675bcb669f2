"""Arrays, sparse matrices and frames as the core's samples. The core has the rules for columns."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np
import scipy.sparse
from sklearn.utils import check_array

from . import _core
from ._calling import Remark, call, remarks_of
from ._values import cell_type, column_values, is_column, is_null, name_of, plain_texts

CONTENT_KINDS = {_core.ColumnKind.text, _core.ColumnKind.image}


def is_frame(x: Any) -> bool:
    """Whether it is a pandas or Polars frame, or an Arrow table."""
    return hasattr(x, "columns") and any(
        hasattr(x, name) for name in ("iloc", "get_columns", "column_names")
    )


def _named_columns(x: Any) -> list[tuple[Any, Any]]:
    if hasattr(x, "iloc"):
        return list(x.items())
    if hasattr(x, "get_columns"):
        return list(zip(x.columns, x.get_columns(), strict=True))
    return list(zip(x.column_names, x.columns, strict=True))


def rows_with_columns(frame: Any, rows: np.ndarray, added: Mapping[str, list[Any]]) -> Any:
    """Some of a frame's rows, and further columns, in a frame of the same library."""
    if hasattr(frame, "iloc"):
        return frame.iloc[rows].assign(**added)
    if hasattr(frame, "get_columns"):
        return frame[rows].with_columns(type(frame)(added, strict=False).get_columns())
    taken = frame.take(rows)
    for name, values in added.items():
        taken = taken.append_column(name, [values])
    return taken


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


def _frame_column(name: str, series: Any, fitted: _core.Column | None) -> _core.TypedColumn:
    is_date = fitted is not None and fitted.kind == _core.ColumnKind.date
    # pandas would need pyarrow to offer Arrow's interface.
    offers_arrow = hasattr(series, "__arrow_c_stream__") and not hasattr(series, "iloc")
    if offers_arrow and not is_date and (column := _core.arrow_column(name, series)):
        return column
    values, cells = column_values(series), cell_type(series)
    # A model of format 1 took durations for numbers, in their own unit.
    if values.dtype.kind == "m" and (fitted is None or fitted.kind != _core.ColumnKind.number):
        seconds = values / np.timedelta64(1, "s")
        return _core.TypedColumn(name, cells, [f"{s:.9f} s" if s == s else None for s in seconds])
    if values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported, as in column {name!r}")
    # Smaller numbers than seconds since 1970 spell dates as in a file: 20240304, or days.
    if is_date and values.dtype.kind in "iuf" and not (abs(values) >= 1e8).any():
        return _core.TypedColumn(name, cells, [name_of(v) if v == v else None for v in values])
    if values.dtype.kind in "biuf" and cells == _core.CellType.text:
        return _core.TypedColumn(name, values.astype(float, copy=False))
    if (texts := plain_texts(values)) is not None:
        return _core.TypedColumn(name, cells, texts)
    if values.dtype == object and not {np.ndarray, list}.isdisjoint(map(type, values)):
        lists = [v.tolist() if isinstance(v, np.ndarray) else v for v in values]
        return _core.TypedColumn(name, cells, [str(v) if type(v) is list else None for v in lists])
    nulls = is_null(values)
    # Objects may be numbers too, and NumPy counts durations among them.
    numeric = (isinstance(value, Real | Decimal | np.bool_) for value in values[~nulls])
    if cells == _core.CellType.text and all(numeric):
        numbers = np.full(len(values), np.nan)
        numbers[~nulls] = values[~nulls].astype(float)
        return _core.TypedColumn(name, numbers)
    texts = [None if null else name_of(value) for value, null in zip(values, nulls, strict=True)]
    return _core.TypedColumn(name, cells, texts)


def _plain_numbers(x: Any) -> np.ndarray | None:
    """A pandas frame of numbers that float64 holds exactly, in one piece."""
    if not hasattr(x, "iloc") or not all(
        isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in set(x.dtypes)
    ):
        return None
    values = x.to_numpy(float)
    return None if (values >= 2**53).any() or (values <= -(2**53)).any() else values


def _frame_columns(
    x: Any, fitted: list[_core.Column], has_dates: bool
) -> tuple[list[Any], list[_core.TypedColumn]]:
    """With their names. For a few rows, taking a frame apart is most of a prediction's time."""
    if not has_dates and (values := _plain_numbers(x)) is not None:
        names = x.columns.tolist()
        return names, list(map(_core.TypedColumn, map(str, names), values.T))
    by_name = {column.name or j: column for j, column in enumerate(fitted)}
    named = _named_columns(x)
    return [name for name, _ in named], [
        _frame_column(str(name), column, by_name.get(str(name), by_name.get(j)))
        for j, (name, column) in enumerate(named)
    ]


class _Cells:
    """Python's values, with what a frame's column has."""

    dtype = "object"

    def __init__(self, values: Any) -> None:
        self.values = np.fromiter(values, object, len(values))

    def to_numpy(self) -> np.ndarray:
        return self.values


class _PlainFrame:
    def __init__(self, columns: Mapping[Any, Any], n_rows: int) -> None:
        self.columns = list(columns)
        self.shape = (n_rows, len(columns))
        self._cells = [_Cells(values) for values in columns.values()]

    def __len__(self) -> int:
        return self.shape[0]

    def get_columns(self) -> list[_Cells]:
        return self._cells


class _Texts(_PlainFrame):
    """A sequence of texts or paths, as a frame of one column without a name."""

    def __init__(self, values: Any) -> None:
        texts = values.to_pylist() if hasattr(values, "to_pylist") else values
        super().__init__({0: np.array(texts, object)}, len(texts))


def _whole(value: Any) -> Any:
    """JSON may hold half of a character, which no UTF-8 can."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


class Records(_PlainFrame):
    """Dicts, as a frame with a row for each. A key that only some have is `partial`."""

    def __init__(self, records: Sequence[Any]) -> None:
        if not all(isinstance(record, Mapping) for record in records):
            raise ValueError("X mixes dicts with other rows")
        self.column_names = list(dict.fromkeys(key for record in records for key in record))
        if not all(isinstance(name, str) for name in self.column_names):
            raise ValueError("a dict's keys must be the names of columns")
        self.partial = {name for name in self.column_names if any(name not in r for r in records)}
        cells = {name: [_whole(r.get(name)) for r in records] for name in self.column_names}
        super().__init__(cells, len(records))

    def check_keys(self, fitted: list[_core.Column]) -> None:
        """A misspelt key is not to pass for a missing cell."""
        if len(fitted) > 1 and not fitted[0].name:
            raise ValueError("this model's columns have no names for a dict's keys; give an array")
        for column in fitted:
            if column.name in self.partial and column.kind != _core.ColumnKind.ignored:
                raise ValueError(f"some rows lack the key {column.name!r}; give None for a gap")


def _holds_texts(x: Any) -> bool:
    is_flat = isinstance(x, list | tuple) or getattr(x, "ndim", 0) == 1 or is_column(x)
    if not is_flat or getattr(getattr(x, "dtype", None), "kind", "O") not in "OUT":
        return False
    values = (value.as_py() if hasattr(value, "as_py") else value for value in x)
    return any(value is None or isinstance(value, str | PathLike) for value in values)


def _read_options(keywords: Mapping[str, Any]) -> _core.ReadOptions:
    options = _core.ReadOptions()
    options.encoder = str(keywords.get("encoder") or "")
    for name in ("text", "image"):
        given = keywords.get(name)
        columns = [] if given is None else [given] if np.ndim(given) == 0 else list(given)
        setattr(options, name, [c if isinstance(c, str) else str(c + 1) for c in columns])
    classes = keywords.get("classes") if keywords.get("_tags") is None else keywords["_tags"]
    options.classes = [] if classes is None else [name_of(name) for name in classes]
    return options


def checked(x: Any) -> Any:
    """A frame as it is, texts or dicts as one, and anything else as an array or a sparse matrix."""
    if isinstance(x, str | PathLike):
        raise ValueError("X is one text or path; give a list of them")
    if is_frame(x):
        return x
    if isinstance(x, Mapping) and not scipy.sparse.issparse(x):  # A DOK matrix is a dict too.
        if all(isinstance(value, list | tuple | np.ndarray) for value in x.values()):
            raise ValueError("a dict is one row; give a list of dicts, or make a frame of columns")
        return Records([x])
    if isinstance(x, list | tuple) and not x:
        raise ValueError("X has no rows")
    if isinstance(x, list | tuple) and isinstance(x[0], Mapping):
        return Records(x)
    if _holds_texts(x):
        return _Texts(x)
    # The core finds infinite values itself, and names their place.
    return check_array(
        x, accept_sparse="csr", dtype=[np.float64, np.float32], order="C", ensure_all_finite=False
    )


def typed_columns(x: Any) -> list[_core.TypedColumn]:
    """The columns of `x`, once `checked`, if it is a frame."""
    return _frame_columns(x, [], False)[1] if is_frame(x) else []


def read_samples(
    x: Any,
    keywords: Mapping[str, Any],
    fitted: list[_core.Column] | None = None,
    *,
    continues: bool = False,
) -> tuple[_core.Samples, list[Remark]]:
    """`x`, once `checked`, as samples: for a fit, or else with the columns that were `fitted`.

    It `continues` if it is the first of several partitions.
    """
    if scipy.sparse.issparse(x):
        return _core.Samples(*csr_arrays(x)), []
    if not is_frame(x):
        return _core.Samples(x, []), []
    kinds = {column.kind for column in fitted or []}
    names, columns = _frame_columns(x, fitted or [], _core.ColumnKind.date in kinds)
    has_header = all(isinstance(name, str) for name in names)
    options = _read_options(keywords if fitted is None else {"encoder": keywords.get("encoder")})
    if isinstance(x, _Texts) and options.classes and not options.image:
        options.text = ["1"]
    features, summary = call(
        lambda run: _core.read_frame(run, len(x), columns, has_header, continues, options, fitted),
        keywords,
        long=fitted is None or bool(kinds & CONTENT_KINDS),  # An encoder may take minutes.
    )
    return features.samples(), remarks_of(summary)
