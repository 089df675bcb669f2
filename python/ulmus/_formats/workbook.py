"""Workbooks: choosing a worksheet and loading it, through python-calamine."""

import io
import re
import zipfile
from pathlib import PurePosixPath
from typing import Any

from .._extras import RefusalError, require, say
from .ods_scan import CONTENT, OdsOutline, ods_outlines
from .table_block import Block
from .tables import MIN_BUDGET, Output, require_memory
from .worksheet import Worksheet
from .xlsb_scan import xlsb_span
from .xlsx_package import Package, checked_archive
from .xlsx_scan import Outline, count_values

MAX_CELLS = 100_000_000
# What reading and writing take for a value, for an empty cell among the values, and for a byte of
# the parts that are read whole.
BYTES_PER_VALUE, BYTES_PER_CELL, BYTES_PER_BYTE = 200, 100, 6
# Only .xlsx can be read without its strays. Another file with more cells for each byte has some.
MAX_CELLS_PER_BYTE = 10
XLSB_WORKSHEET = r"worksheets/[^/]*bin$"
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


def _require_room(name: str, n_rows: int, n_columns: int, max_cells: float) -> None:
    """calamine makes room for the whole rectangle that a worksheet's cells span."""
    if n_rows * n_columns > max_cells:
        raise RefusalError(
            f"the worksheet {name!r} spans {n_rows} rows and {n_columns} columns, and the limit is "
            f"{max_cells:,.0f} cells; clear any stray cell far from the table"
        )


def _parts(archive: zipfile.ZipFile | None, pattern: str) -> list[zipfile.ZipInfo]:
    entries = archive.infolist() if archive else []
    return [entry for entry in entries if re.search(pattern, entry.filename, re.I)]


def _scan_unopened(archive: zipfile.ZipFile, max_cells: float) -> dict[str, OdsOutline]:
    """Checks the spans of an .ods or .xlsb file, for which calamine would make room at once."""
    outlines = ods_outlines(archive) if CONTENT in archive.namelist() else {}
    spans = {name: outline.span for name, outline in outlines.items()}
    for part in _parts(archive, XLSB_WORKSHEET):
        spans[PurePosixPath(part.filename).stem] = xlsb_span(archive.read(part))
    for name, span in spans.items():
        if span:
            _require_room(name, span.bottom - span.top, span.right - span.left, max_cells)
    return outlines


def _merged(loaded: Any) -> list[Block]:
    ranges = loaded.merged_cell_ranges or []
    return [Block(top, bottom + 1, left, right + 1) for (top, left), (bottom, right) in ranges]


def _count(package: Package, name: str, taken: float, max_bytes: float) -> int:
    """The worksheet's values, if they fit beside the bytes that are `taken`."""
    count = count_values(package, name, max(max_bytes, MIN_BUDGET) / BYTES_PER_VALUE)
    require_memory(taken + BYTES_PER_VALUE * count, max_bytes, ADVICE)
    return count


def _load_xlsx(book: Any, outline: Outline, max_cells: float) -> Any:
    _require_room(outline.worksheet, len(outline.rows), len(outline.columns), max_cells)
    book = _open(outline.without_strays()) if outline.has_strays else book
    return book.get_sheet_by_name(outline.worksheet, load_merged_cells=True)


def _load_largest(
    book: Any, names: list[str], max_cells: float, is_ods: bool
) -> tuple[Any, dict[str, int]]:
    """With each one's size, which other formats than .xlsx show only once it is loaded."""
    largest, sizes = None, {}
    for name in names:
        loaded = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        _require_room(name, loaded.height, loaded.width, max_cells)
        sizes[name] = loaded.height * loaded.width
        if largest is None or sizes[name] > sizes[largest.name]:
            largest = loaded
    return largest, sizes


def read(data: bytes, part: str, decimal: str, max_bytes: float) -> Worksheet:
    archive = checked_archive(data)
    package = Package.of(archive)
    # Only an .xlsx file's worksheets are streamed.
    whole = sum(p.file_size for p in _parts(archive, f"sharedstrings|^{CONTENT}|{XLSB_WORKSHEET}"))
    require_memory(taken := BYTES_PER_BYTE * whole, max_bytes, ADVICE)
    max_cells = min(MAX_CELLS, max(max_bytes - taken, MIN_BUDGET) / BYTES_PER_CELL)
    if not package:
        of_size = MAX_CELLS_PER_BYTE * max(whole, len(data))
        max_cells = min(max_cells, max(of_size, MIN_BUDGET / BYTES_PER_CELL))
    in_ods = _scan_unopened(archive, max_cells) if archive and not package else {}
    book = _open(data)
    names = _candidates(book, part)
    sizes = {name: _count(package, name, taken, max_bytes) for name in names} if package else {}
    # Reading checks each part against the size that it claims.
    if archive and (damaged := archive.testzip()):
        raise RefusalError(f"it is damaged, in its part {damaged}")
    outline = Outline(package, max(sizes, key=sizes.__getitem__)) if package and sizes else None
    if outline:
        loaded = _load_xlsx(book, outline, max_cells)
    else:
        loaded, sizes = _load_largest(book, names, max_cells, is_ods=bool(in_ods))
    if not loaded or not any(value != "" for row in loaded.iter_rows() for value in row):
        raise RefusalError("the worksheet is empty" if part else "every visible worksheet is empty")
    name = loaded.name
    merged = in_ods[name].merged if name in in_ods else _merged(loaded)
    worksheet = Worksheet(outline, loaded, merged, decimal)
    worksheet.has_other_parts = len(_visible(book)) > 1
    if outline and outline.has_strays:
        worksheet.has_notes = True
        worksheet.notes.append("Left out a few stray cells, far from the table.")
    if others := [repr(other) for other, size in sizes.items() if size and other != name]:
        worksheet.warnings.append(
            f"the largest worksheet, {name!r}, is read, and not {', '.join(others)}; "
            "FILE.xlsx:WORKSHEET names one"
        )
    return worksheet


def write(output: Output) -> bytes:
    from . import xlsx_answers, xlsx_new, xlsx_results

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
        return xlsx_results.with_results(package, source, output)
    if isinstance(source, Worksheet) and not output.is_sheet:
        say(
            "warning: only the table's values are kept, without formats, formulas or other "
            "worksheets; to keep those, save the workbook as .xlsx first"
        )
    if isinstance(earlier, Worksheet) and earlier.package and earlier.has_other_parts:
        return xlsx_answers.with_sheet(earlier.package, earlier, output)
    return xlsx_new.new_workbook(output, SHEET_NAME if output.is_sheet else "labelled")
