"""Workbooks: choosing a worksheet and reading its values, through python-calamine."""

import io
from itertools import takewhile
from typing import Any

from .._extras import RefusalError, require, say
from .tables import Output, cell_text
from .xlsx_package import Package

MAX_CELLS = 100_000_000


class Worksheet:
    """See Worksheet in src/io/host.hpp."""

    def __init__(self, package: Package | None, worksheet: Any, decimal: str) -> None:
        self.package, self.name = package, worksheet.name
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.top, self.left = worksheet.start  # From 0.
        self.rows: list[list[Any]] = worksheet.to_python()
        for line in package.totals_lines(self.name) if package else []:
            if self.top < line <= self.top + len(self.rows):
                self.rows[line - 1 - self.top] = [""] * worksheet.width
                self.notes.append(f"Left out line {line}: it is a table's row of totals.")
        for (top, left), (bottom, _) in worksheet.merged_cell_ranges or []:
            # A cell that is merged down a column is each row's.
            rows = self.rows[top - self.top : bottom - self.top + 1] if top >= self.top else []
            for row in rows if 0 <= left - self.left < worksheet.width else []:
                row[left - self.left] = rows[0][left - self.left]
        numbers = (value for row in self.rows for value in row if isinstance(value, float))
        self.decimal = None if all(map(float.is_integer, numbers)) else decimal

    def cells(self) -> list[list[str]]:
        # A title may stand in any column, so lone cells above the table move to the first.
        filled = ([value for value in row if value != ""] for row in self.rows)
        titles = list(takewhile(lambda values: len(values) < 2, filled))
        titles = titles if len(titles) < len(self.rows) else []
        rows: list[list[Any]] = [[]] * self.top + titles + self.rows[len(titles) :]
        return [[cell_text(value, self.decimal or ".") for value in row] for row in rows]

    def values(self, field: int, lines: list[int]) -> list[Any]:
        cells = [self.rows[line - 1 - self.top][field] for line in lines]
        # A worksheet has only one type of number.
        whole = all(v.is_integer() and abs(v) < 2**53 for v in cells if isinstance(v, float))
        return [None if v == "" else int(v) if whole and isinstance(v, float) else v for v in cells]


def _load(book: Any, package: Package | None, name: str) -> Any:
    """The reader makes room for every cell of the rectangle that the values span."""
    if package and (size := package.extent(name))[0] * size[1] > MAX_CELLS:
        raise RefusalError(
            f"the worksheet {name!r} spans {size[0]} rows and {size[1]} columns, and the limit is "
            f"{MAX_CELLS:,} cells; clear any stray cell far from the table"
        )
    return book.get_sheet_by_name(name)


def _candidates(book: Any, part: str) -> list[str]:
    calamine = require("python_calamine", "files")
    worksheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    if not part:
        return [s.name for s in worksheets if s.visible == calamine.SheetVisibleEnum.Visible]
    wanted = part.casefold().strip()
    if named := [s.name for s in worksheets if s.name.casefold().strip() == wanted]:
        return named[:1]
    names = ", ".join(repr(s.name) for s in worksheets)
    raise RefusalError(f"there is no worksheet {part!r}; there are {names}")


def read(data: bytes, part: str, decimal: str) -> Worksheet:
    calamine = require("python_calamine", "files")
    package = Package.open(data)
    try:
        book = calamine.load_workbook(io.BytesIO(data))
    except calamine.CalamineError as error:
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise RefusalError("the workbook has a password; save a copy without one") from error
        raise
    worksheets = [s for s in (_load(book, package, n) for n in _candidates(book, part)) if s.height]
    if not worksheets:
        raise RefusalError("the worksheet is empty" if part else "every visible worksheet is empty")
    worksheet = Worksheet(package, max(worksheets, key=lambda s: s.height * s.width), decimal)
    if others := [repr(s.name) for s in worksheets if s.name != worksheet.name]:
        worksheet.warnings.append(
            f"the largest worksheet, {worksheet.name!r}, is read, and not {', '.join(others)}; "
            "FILE.xlsx:WORKSHEET names one"
        )
    if package and (cell := package.formula_without_value(worksheet.name)):
        worksheet.warnings.append(
            f"formulas such as that in {cell} were saved without their values, and are read as "
            "empty; save the workbook from a spreadsheet program"
        )
    return worksheet


def write(output: Output) -> bytes:
    from . import xlsx_edit, xlsx_new

    source = output.source
    package = source.package if isinstance(source, Worksheet) and not output.is_sheet else None
    has_macros = package is not None and package.has_macros
    if has_macros != (output.extension == ".xlsm"):
        raise RefusalError(
            "the workbook has macros; name the output .xlsm"
            if has_macros
            else "only a workbook with macros can be written as .xlsm; name the output .xlsx"
        )
    if isinstance(source, Worksheet) and package:
        header = source.rows[output.header_line - 1 - source.top] if output.header_line else []
        names = {name: source.left + k + 1 for k, name in enumerate(header)}
        return xlsx_edit.with_results(package, source.name, names, output)
    if isinstance(source, Worksheet) and not output.is_sheet:
        say(
            "warning: only the table's values are kept, without formats, formulas or other "
            "worksheets; to keep those, save the workbook as .xlsx first"
        )
    return xlsx_new.new_workbook(output)
