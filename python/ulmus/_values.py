"""Python's values as a table's cells."""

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


def cell_type(values: Any) -> _core.CellType:
    """A frame's column is text to be understood, unless its type declares categories.

    The values of an array or a list are taken as they stand too.
    """
    is_column = hasattr(values, "to_numpy") and hasattr(values, "dtype")
    if is_column and not str(values.dtype).lower().startswith(("categor", "enum")):
        return _core.CellType.text
    return _core.CellType.category
