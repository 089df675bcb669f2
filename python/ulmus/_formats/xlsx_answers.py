"""Renews a sheet of answers in a workbook to which a person has added other worksheets."""

from functools import lru_cache
from typing import Any

from .._extras import require
from .tables import Output
from .worksheet import Worksheet
from .xlsx_cells import column_values, rows_xml
from .xlsx_edit import around, edited_rows
from .xlsx_package import Package, column_number


@lru_cache(maxsize=1)
def _emptied(package: Package, earlier: Worksheet) -> tuple[Any, dict[tuple[bool, int], int]]:
    """The worksheet without its rows, and the styles of each column's header and other cells."""
    styles = {}

    def note_styles(row: Any, line: int) -> None:
        for cell in row.iterchildren("{*}c"):
            if len(cell) and cell.get("s"):
                styles[line == earlier.top + 1, column_number(cell.get("r"))] = int(cell.get("s"))

    worksheet, _ = edited_rows(package, earlier.name, note_styles)
    require("lxml.etree", "files").strip_elements(worksheet, "{*}dimension")
    return worksheet, styles


def with_sheet(package: Package, earlier: Worksheet, output: Output) -> bytes:
    """The new rows in place of the `earlier` sheet's, in its columns' styles."""
    worksheet, styles = _emptied(package, earlier)
    places = earlier.columns_by_name(earlier.top + 1)

    def style_of(k: int, is_header: bool, _format: str) -> int:
        return styles.get((is_header, places.get(output.columns[k].name, 0)), 0)

    rows = around(worksheet, list(rows_xml(column_values(output), style_of)))
    return package.with_parts({package.worksheet_parts[earlier.name]: rows}, is_saved_often=True)
