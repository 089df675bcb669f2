"""Workbooks: choosing a worksheet and loading it, through python-calamine."""

import io
import re
import zipfile
from typing import Any

from .._extras import RefusalError, require, say
from .table_block import Block
from .tables import MIN_BUDGET, Output, require_memory
from .worksheet import Worksheet
from .xlsx_package import PARSING, Package, checked_archive
from .xlsx_scan import Outline, count_values

MAX_CELLS = 100_000_000
# What reading and writing take for a value, for an empty cell among the values, and for a byte of
# the parts that are read whole.
BYTES_PER_VALUE, BYTES_PER_CELL, BYTES_PER_BYTE = 200, 100, 6
ADVICE = "save the worksheet as CSV, or raise --max-memory"
SHEET_NAME = "to label"


def _open(data: bytes) -> Any:
    calamine = require("python_calamine", "files")
    try:
        return calamine.load_workbook(io.BytesIO(data))
    except calamine.CalamineError as error:
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise RefusalError("the workbook has a password; save a copy without one") from error
        raise


def _visible(book: Any) -> list[Any]:
    visible = require("python_calamine", "files").SheetVisibleEnum.Visible
    return [sheet for sheet in book.sheets_metadata if sheet.visible == visible]


def _candidates(book: Any, part: str) -> list[str]:
    kind = require("python_calamine", "files").SheetTypeEnum.WorkSheet
    if not part:
        names = [sheet.name for sheet in _visible(book) if sheet.typ == kind]
        return [SHEET_NAME] if SHEET_NAME in names else names
    names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == kind]
    if named := [name for name in names if name.casefold().strip() == part.casefold().strip()]:
        return named[:1]
    raise RefusalError(f"there is no worksheet {part!r}; there are {', '.join(map(repr, names))}")


def _load(book: Any, package: Package | None, name: str, spare_bytes: float) -> tuple[Any, bool]:
    """The worksheet, and whether stray cells far from the others were left out."""
    if not package:
        return book.get_sheet_by_name(name), False
    outline = Outline(package, name)
    n_rows, n_columns = len(outline.rows), len(outline.columns)
    if n_rows * n_columns > min(MAX_CELLS, spare_bytes / BYTES_PER_CELL):
        raise RefusalError(
            f"the worksheet {name!r} spans {n_rows} rows and {n_columns} columns, and the limit is "
            f"{min(MAX_CELLS, spare_bytes / BYTES_PER_CELL):,.0f} cells; clear any stray cell far "
            "from the table"
        )
    book = _open(outline.without_strays()) if outline.has_strays else book
    return book.get_sheet_by_name(name), outline.has_strays


def _merged_in_ods(archive: zipfile.ZipFile, name: str) -> list[Block]:
    """calamine does not give these."""
    content = archive.read("content.xml")
    if not re.search(rb'rows-spanned="(?!1")', content):
        return []
    etree = require("lxml.etree", "files")
    table = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
    merged, top = [], 0
    for _, row in etree.iterparse(io.BytesIO(content), tag=f"{table}table-row", **PARSING):
        if next(row.iterancestors(f"{table}table")).get(f"{table}name") == name:
            left = 0
            for cell in row:
                if (height := int(cell.get(f"{table}number-rows-spanned", 1))) > 1:
                    merged.append(Block(top, top + height, left, left + 1))
                left += int(cell.get(f"{table}number-columns-repeated", 1))
            top += int(row.get(f"{table}number-rows-repeated", 1))
        row.clear()
    return merged


def _merged(archive: zipfile.ZipFile | None, worksheet: Any) -> list[Block]:
    if archive and "content.xml" in archive.namelist():
        return _merged_in_ods(archive, worksheet.name)
    ranges = worksheet.merged_cell_ranges or []
    return [Block(top, bottom + 1, left, right + 1) for (top, left), (bottom, right) in ranges]


def read(data: bytes, part: str, decimal: str, max_bytes: float) -> Worksheet:
    archive = checked_archive(data)
    package = Package.of(archive)
    # Only an .xlsx file's worksheets are streamed.
    whole = [
        entry.file_size
        for entry in (archive.infolist() if archive else [])
        if re.search(r"sharedstrings|^content.xml|worksheets/.*bin$", entry.filename, re.I)
    ]
    require_memory(taken := BYTES_PER_BYTE * sum(whole), max_bytes, ADVICE)
    book = _open(data)
    sizes = {}
    for name in _candidates(book, part):
        if package:
            sizes[name] = count_values(package, name, max(max_bytes, MIN_BUDGET) / BYTES_PER_VALUE)
            require_memory(taken + BYTES_PER_VALUE * sizes[name], max_bytes, ADVICE)
        else:
            sizes[name] = (sheet := book.get_sheet_by_name(name)).height * sheet.width
    # Reading checks each part against the size that it claims.
    if archive and (damaged := archive.testzip()):
        raise RefusalError(f"it is damaged, in its part {damaged}")
    name = max(sizes, key=sizes.__getitem__, default="")
    loaded, has_strays = (
        _load(book, package, name, max(max_bytes - taken, MIN_BUDGET)) if sizes else (None, False)
    )
    if not loaded or not any(value != "" for row in loaded.iter_rows() for value in row):
        raise RefusalError("the worksheet is empty" if part else "every visible worksheet is empty")
    worksheet = Worksheet(package, loaded, _merged(archive, loaded), decimal)
    worksheet.has_other_parts = len(_visible(book)) > 1
    if has_strays:
        worksheet.has_notes = True
        worksheet.notes.append("Left out a few stray cells, far from the table.")
    if others := [repr(other) for other, size in sizes.items() if size and other != name]:
        worksheet.warnings.append(
            f"the largest worksheet, {name!r}, is read, and not {', '.join(others)}; "
            "FILE.xlsx:WORKSHEET names one"
        )
    return worksheet


def write(output: Output) -> bytes:
    from . import xlsx_edit, xlsx_new

    source, earlier = output.source, output.earlier
    package = source.package if isinstance(source, Worksheet) and not output.is_sheet else None
    has_macros = package is not None and package.has_macros
    if has_macros != (output.extension == ".xlsm"):
        raise RefusalError(
            "the workbook has macros; name the output .xlsm"
            if has_macros
            else "only a workbook with macros can be written as .xlsm; name the output .xlsx"
        )
    if isinstance(source, Worksheet) and package:
        return xlsx_edit.with_results(package, source, output)
    if isinstance(source, Worksheet) and not output.is_sheet:
        say(
            "warning: only the table's values are kept, without formats, formulas or other "
            "worksheets; to keep those, save the workbook as .xlsx first"
        )
    if isinstance(earlier, Worksheet) and earlier.package and earlier.has_other_parts:
        return xlsx_edit.with_sheet(
            earlier.package, earlier, xlsx_new.new_workbook(output, SHEET_NAME), output
        )
    return xlsx_new.new_workbook(output, SHEET_NAME if output.is_sheet else "labelled")
