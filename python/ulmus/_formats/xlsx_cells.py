"""The XML of a new worksheet's rows. It is written as text, a column at a time, as a library that
makes an object of each cell takes ten times as long."""

import datetime
import html
import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

from .._extras import RefusalError
from .tables import Output, cell_text, is_float
from .xlsx_package import MAX_COLUMNS, MAX_ROWS, column_letters, escaped

MAX_CHARACTERS = 32_767
ROWS_PER_PIECE = 4096
DAY = datetime.timedelta(days=1)
DAY_ZERO = datetime.datetime(1899, 12, 30)
# A datetime is a date too, so it comes first.
TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd h:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "h:mm:ss",
    datetime.timedelta: "[hh]:mm:ss",
}
# Equal values of these types are spelt alike.
PLAIN_TYPES = {str, int, float, bool, type(None)}

# From a column's position, whether the cell is its header, and any format that its value needs, to
# the position of a style in the workbook.
StyleOf = Callable[[int, bool, str], int]


def _fits_a_cell_type(value: Any) -> bool:
    """A worksheet shows 15 digits. It has no infinity, time zone or part of a millisecond, and
    programs differ on its dates before March 1900."""
    if isinstance(value, int):
        return abs(value) < 10**15
    if isinstance(value, Decimal):
        return is_float(value) and abs(value) < 10**15
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, datetime.date) and (value.year, value.month) < (1900, 3):
        return False
    is_time = isinstance(value, tuple(TIME_FORMATS))
    is_coarse = getattr(value, "microsecond", 0) % 1000 == getattr(value, "nanosecond", 0) == 0
    return is_time and is_coarse and getattr(value, "tzinfo", None) is None


def _days(value: Any) -> float:
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(DAY_ZERO, value)
    elif not isinstance(value, datetime.datetime | datetime.timedelta):
        value = datetime.datetime.combine(value, datetime.time())
    return (value if isinstance(value, datetime.timedelta) else value - DAY_ZERO) / DAY


def _text_ending(text: str) -> str:
    """An inline text is never a formula, or an error such as #N/A."""
    if len(text) > MAX_CHARACTERS:
        raise RefusalError(
            f"a cell holds only {MAX_CHARACTERS:,} characters, and the text that starts "
            f"{text[:30]!r} has more; name a .csv file"
        )
    spaces = ' xml:space="preserve"' if text != text.strip() else ""
    return f' t="inlineStr"><is><t{spaces}>{html.escape(text, quote=False)}</t></is></c>'


def _ending(value: Any) -> str:
    """All of a cell that follows its reference and its style."""
    if not _fits_a_cell_type(value):
        return _text_ending(text) if (text := escaped(cell_text(value))) else "/>"
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v></c>'
    if isinstance(value, int):
        return f"><v>{value}</v></c>"
    return f"><v>{float(value) if isinstance(value, float | Decimal) else _days(value)!r}</v></c>"


# Values recur in a column, and a sheet is written again after each answer.
_plain_ending = lru_cache(1 << 17, typed=True)(_ending)


def _format_of(value: Any) -> str:
    formats = (code for kind, code in TIME_FORMATS.items() if isinstance(value, kind))
    return next(formats, "") if _fits_a_cell_type(value) else ""


def _style(number: int) -> str:
    return f' s="{number}"' if number else ""


def _column(values: Sequence[Any], k: int, style_of: StyleOf) -> tuple[str, Iterator[str]]:
    """The style that all its cells have, if they do, and the rest of each."""
    if PLAIN_TYPES.issuperset(map(type, values)):
        return _style(style_of(k, False, "")), map(_plain_ending, values)
    return "", (_style(style_of(k, False, _format_of(v))) + _ending(v) for v in values)


def _rows(styled: Sequence[tuple[str, Iterator[str]]], lines: range) -> bytes:
    cells = (
        f'<c r="{column_letters(k)}{{0}}"{style}{{{k}}}' for k, (style, _) in enumerate(styled, 1)
    )
    row = f'<row r="{{0}}">{"".join(cells)}</row>'
    return "".join(map(row.format, map(str, lines), *(rests for _, rests in styled))).encode()


def column_values(output: Output) -> list[list[Any]]:
    """Each starts with its name."""
    columns = [[column.name, *output.values(column)] for column in output.columns]
    if len(columns[0]) > MAX_ROWS or len(columns) > MAX_COLUMNS:
        raise RefusalError(
            f"a worksheet holds only {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns; "
            "name a .csv file"
        )
    return columns


def rows_xml(columns: Sequence[Sequence[Any]], style_of: StyleOf) -> Iterator[bytes]:
    """In pieces. The first row is the header."""
    names = [(_style(style_of(k, True, "")), iter([_ending(c[0])])) for k, c in enumerate(columns)]
    yield _rows(names, range(1, 2))
    for first in range(1, len(columns[0]), ROWS_PER_PIECE):
        end = min(first + ROWS_PER_PIECE, len(columns[0]))
        styled = [_column(values[first:end], k, style_of) for k, values in enumerate(columns)]
        yield _rows(styled, range(first + 1, end + 1))
