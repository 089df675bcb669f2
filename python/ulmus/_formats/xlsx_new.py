"""A new workbook, through openpyxl."""

import datetime
import io
import math
from decimal import Decimal
from typing import Any

from .._extras import RefusalError, require
from .tables import Output, cell_text, is_float
from .xlsx_package import MAX_COLUMNS, MAX_ROWS, column_letters, escaped

MAX_CHARACTERS = 32_767
MAX_WIDTH = 70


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
    is_time = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
    is_coarse = getattr(value, "microsecond", 0) % 1000 == getattr(value, "nanosecond", 0) == 0
    return is_time and is_coarse and getattr(value, "tzinfo", None) is None


def _cell(worksheet: Any, value: Any) -> Any:
    cell = require("openpyxl.cell", "files").WriteOnlyCell(worksheet)
    if isinstance(value, float | Decimal) and _fits_a_cell_type(value):
        cell.value = repr(float(value))  # openpyxl would round it to 16 digits.
        cell.data_type = "n"
    elif _fits_a_cell_type(value):
        cell.value = value
    elif text := escaped(cell_text(value)):
        if len(text) > MAX_CHARACTERS:
            raise RefusalError(
                f"a cell holds only {MAX_CHARACTERS:,} characters, and the text that starts "
                f"{text[:30]!r} has more; name a .csv file"
            )
        cell.value = text
        cell.data_type = "s"  # Never a formula, or an error such as #N/A.
    return cell


def _offer(book: Any, worksheet: Any, choices: list[str], cells: str) -> None:
    """A drop-down of the classes, beside which a new one may still be typed."""
    listed = book.create_sheet("classes")
    listed.sheet_state = "hidden"
    for name in choices:
        listed.append([_cell(listed, name)])
    validation = require("openpyxl.worksheet.datavalidation", "files").DataValidation(
        type="list", formula1=f"classes!$A$1:$A${len(choices)}", allow_blank=True, sqref=cells
    )
    worksheet.data_validations.append(validation)


def new_workbook(output: Output, name: str) -> bytes:
    styles = require("openpyxl.styles", "files")
    columns = [[column.name, *output.values(column)] for column in output.columns]
    if len(columns[0]) > MAX_ROWS or len(columns) > MAX_COLUMNS:
        raise RefusalError(
            f"a worksheet holds only {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns; "
            "name a .csv file"
        )
    book = require("openpyxl", "files").Workbook(write_only=True)
    worksheet = book.create_sheet(name)
    worksheet.freeze_panes = "A2"
    for number, values in enumerate(columns, 1):
        shown = values[:200] + ((output.choices or []) if number == len(columns) else [])
        width = max(len(cell_text(value)) for value in shown) + 3
        worksheet.column_dimensions[column_letters(number)].width = min(max(width, 14), MAX_WIDTH)
    if output.choices:
        last = column_letters(len(columns))
        _offer(book, worksheet, output.choices, f"{last}2:{last}{max(len(columns[0]), 2)}")
    bold, wrapped = (
        styles.Font("Calibri", 11, bold=True),
        styles.Alignment(wrap_text=True, vertical="top"),
    )
    # All cells are made first: an error would leave openpyxl's stream half written.
    rows = [[_cell(worksheet, value) for value in row] for row in zip(*columns, strict=True)]
    for cell in rows[0]:
        cell.font = bold
    for row in rows[1:] if output.is_sheet else []:
        for cell in row:
            cell.alignment = wrapped
        row[-1].number_format = "@"  # So that an answer such as 1-2 does not become a date.
    for row in rows:
        worksheet.append(row)
    result = io.BytesIO()
    book.save(result)
    return result.getvalue()
