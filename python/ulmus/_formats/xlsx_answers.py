"""Renews a sheet of answers in a workbook to which a person has added other worksheets."""

import io
import zipfile
from typing import Any

from .._extras import require
from .tables import Output
from .worksheet import Worksheet
from .xlsx_edit import around, edited_rows
from .xlsx_package import Package, column_number


def with_sheet(package: Package, earlier: Worksheet, new: bytes, output: Output) -> bytes:
    """The rows of a `new` workbook in place of the `earlier` sheet's, in its columns' styles."""
    styles = {}

    def note_styles(row: Any, line: int) -> None:
        for cell in row.iterchildren("{*}c"):
            if len(cell) and cell.get("s"):
                styles[line == earlier.top + 1, column_number(cell.get("r"))] = cell.get("s")

    worksheet, _ = edited_rows(package, earlier.name, note_styles)
    places = earlier.columns_by_name(earlier.top + 1)

    def restyle(row: Any, line: int) -> None:
        for cell in row.iterchildren("{*}c"):
            cell.attrib.pop("s", None)
            name = output.columns[column_number(cell.get("r")) - 1].name
            if style := styles.get((line == 1, places.get(name, 0))):
                cell.set("s", style)

    fresh = Package(zipfile.ZipFile(io.BytesIO(new)))
    _, rows = edited_rows(fresh, next(iter(fresh.worksheet_parts)), restyle)
    require("lxml.etree", "files").strip_elements(worksheet, "{*}dimension")
    return package.with_parts({package.worksheet_parts[earlier.name]: around(worksheet, rows)})
