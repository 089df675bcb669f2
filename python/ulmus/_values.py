"""Python's values as a table's cells."""

from types import NoneType
from typing import Any

import numpy as np

from . import _core


def name_of(value: Any) -> str:
    """A value as a data file spells it; 1.0 is 1."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def is_null(values: np.ndarray) -> np.ndarray:
    """None, NaN, and pandas's NA and NaT."""
    if values.dtype != object:
        return values != values
    return np.array([v is None or type(v).__name__ == "NAType" or v != v for v in values], bool)


def plain_texts(values: np.ndarray) -> list[str | None] | None:
    """The quick way for a column of strings, with None or NaN in its gaps; None for any other."""
    if values.dtype != object:
        return None
    cells = values.tolist()
    types = set(map(type, cells))
    if str not in types or not types <= {str, float, NoneType}:
        return None
    return (
        [c if type(c) is str or c is None else None if c != c else name_of(c) for c in cells]
        if float in types
        else cells
    )


def is_column(values: Any) -> bool:
    """Whether it is a column of pandas, Polars or Arrow."""
    return hasattr(values, "to_numpy") and (hasattr(values, "dtype") or hasattr(values, "type"))


def _type_name(column: Any) -> str:
    kind = column.dtype if hasattr(column, "dtype") else column.type
    return "" if isinstance(kind, np.dtype) else str(kind).lower()  # NumPy's say nothing, slowly.


def cell_type(values: Any) -> _core.CellType:
    """A frame's column is text to be understood, unless its type declares categories.

    The values of an array or a list are taken as they stand too.
    """
    if is_column(values) and not _type_name(values).startswith(("categor", "enum", "dictionary")):
        return _core.CellType.text
    return _core.CellType.category


def column_values(column: Any) -> np.ndarray:
    """As objects where NumPy's own types would round long integers, or shift a time to UTC."""
    if (
        hasattr(column, "iloc")
        and _type_name(column) == "category"
        and column.dtype.categories.dtype.kind == "O"
    ):
        # Rows then share their category's object, where pandas may make one for each.
        return np.append(column.dtype.categories.to_numpy(object), np.nan)[column.array.codes]
    values = column.to_numpy() if hasattr(column, "dtype") else np.asarray(column)
    kind, name = values.dtype.kind, _type_name(column)
    if (kind == "f" and (abs(values) >= np.float64(2**53)).any()) or (
        kind == "M" and ("tz=" in name or "time_zone='" in name)
    ):
        cells = column.to_list() if hasattr(column, "dtype") else column.to_pylist()
        return np.array(cells, dtype=object)
    return values
