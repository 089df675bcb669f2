"""Workbooks: choosing a sheet and reading its values, through python-calamine."""

import io
from itertools import takewhile
from typing import Any

from .._extras import RefusalError, require, say
from .tables import Output, Source, comma_separated, is_fraction
from .xlsx_package import Package

MAX_CELLS = 100_000_000


class Worksheet(Source):
    has_names = False

    def __init__(self, package: Package | None, sheet: Any, decimal: str) -> None:
        super().__init__()
        self.package, self.name, self.decimal = package, sheet.name, decimal
        self.top, self.left = sheet.start  # From 0.
        self.rows: list[list[Any]] = sheet.to_python()
        for line in package.totals_lines(self.name) if package else []:
            if self.top < line <= self.top + len(self.rows):
                self.rows[line - 1 - self.top] = [""] * sheet.width
                self.notes.append(f"Left out line {line}: it is a table's row of totals.")
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
            # A cell that is merged down a column is each row's.
            rows = self.rows[top - self.top : bottom - self.top + 1] if top >= self.top else []
            for row in rows if 0 <= left - self.left < sheet.width else []:
                row[left - self.left] = rows[0][left - self.left]

    def records(self) -> bytes:
        # A title may stand in any column, so lone cells above the table move to the first.
        filled = ([value for value in row if value != ""] for row in self.rows)
        titles = list(takewhile(lambda values: len(values) < 2, filled))
        titles = titles if len(titles) < len(self.rows) else []
        return b"\n" * self.top + comma_separated(titles + self.rows[len(titles) :], self.decimal)

    def has_fractions(self) -> bool:
        return any(is_fraction(value) for row in self.rows for value in row)

    def values(self, field: int, lines: list[int]) -> list[Any]:
        cells = [self.rows[line - 1 - self.top][field] for line in lines]
        # A sheet has only one type of number.
        whole = all(v.is_integer() and abs(v) < 2**53 for v in cells if isinstance(v, float))
        return [None if v == "" else int(v) if whole and isinstance(v, float) else v for v in cells]


def _load(book: Any, package: Package | None, name: str) -> Any:
    """The reader makes room for every cell of the rectangle that the values span."""
    if package and (size := package.extent(name))[0] * size[1] > MAX_CELLS:
        raise RefusalError(
            f"the sheet {name!r} spans {size[0]} rows and {size[1]} columns, and the limit is "
            f"{MAX_CELLS:,} cells; clear any stray cell far from the table"
        )
    return book.get_sheet_by_name(name)


def _candidates(book: Any, part: str) -> list[str]:
    calamine = require("python_calamine", "files")
    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    if not part:
        return [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
    if named := [s.name for s in sheets if s.name.casefold().strip() == part.casefold().strip()]:
        return named[:1]
    names = ", ".join(repr(s.name) for s in sheets)
    raise RefusalError(f"there is no sheet {part!r}; there are {names}")


def read(data: bytes, part: str, decimal: str) -> Worksheet:
    calamine = require("python_calamine", "files")
    package = Package.open(data)
    try:
        book = calamine.load_workbook(io.BytesIO(data))
    except calamine.CalamineError as error:
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise RefusalError("the workbook has a password; save a copy without one") from error
        raise
    sheets = [s for s in (_load(book, package, n) for n in _candidates(book, part)) if s.height]
    if not sheets:
        raise RefusalError("the sheet is empty" if part else "every visible sheet is empty")
    sheet = Worksheet(package, max(sheets, key=lambda s: s.height * s.width), decimal)
    if others := [repr(s.name) for s in sheets if s.name != sheet.name]:
        sheet.warnings.append(
            f"the largest sheet, {sheet.name!r}, is read, and not {', '.join(others)}; "
            "FILE.xlsx:SHEET names one"
        )
    if package and (cell := package.formula_without_value(sheet.name)):
        sheet.warnings.append(
            f"formulas such as that in {cell} were saved without their values, and are read as "
            "empty; save the workbook from a spreadsheet program"
        )
    return sheet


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
            "warning: only the table's values are kept, without formats, formulas or other sheets; "
            "to keep those, save the workbook as .xlsx first"
        )
    return xlsx_new.new_workbook(output)
