"""Adds columns to a copy of a workbook.

It edits the one worksheet's XML. A library that loads and saves the whole workbook would drop the
formulas' values, charts and whatever else it does not know.
"""

from bisect import bisect_left
from typing import Any

from .._extras import RefusalError
from .tables import Output
from .xlsx_package import MAX_COLUMNS, Package, column_letters, column_number, escaped


def _add(parent: Any, name: str, /, **attributes: Any) -> Any:
    """A last child, in its parent's namespace."""
    tag = parent.tag[: parent.tag.rfind("}") + 1] + name
    parent.append(parent.makeelement(tag, {key: str(v) for key, v in attributes.items()}))
    return parent[-1]


def _numbered_rows(worksheet: Any) -> tuple[dict[int, Any], int]:
    """Gives each row and cell its reference, which may be implied. Also the last filled column."""
    rows, line, last = {}, 0, 0
    for row in worksheet.find("{*}sheetData").iterchildren("{*}row"):
        line = int(row.get("r", line + 1))
        rows[line] = row
        row.set("r", str(line))
        row.attrib.pop("spans", None)
        before = "@"
        for cell in row.iterchildren("{*}c"):
            if cell.get("r") is None:
                cell.set("r", f"{column_letters(column_number(before) + 1)}{line}")
            before = cell.get("r")
        filled = next((c for c in row.iterchildren("{*}c", reversed=True) if len(c)), None)
        last = max(last, 0 if filled is None else column_number(filled.get("r")))
    return rows, last


def _put(row: Any, column: int, value: Any, style: str | None = None) -> None:
    cells = list(row.iterchildren("{*}c"))
    place = len(cells)
    if cells and column_number(cells[-1].get("r")) >= column:
        place = bisect_left(cells, column, key=lambda cell: column_number(cell.get("r")))
        if column_number(cells[place].get("r")) == column:
            row.remove(cells[place])
    if value is None:
        return
    cell = _add(row, "c", r=f"{column_letters(column)}{row.get('r')}")
    row.insert(place, cell)
    if style:
        cell.set("s", style)
    if isinstance(value, str):
        cell.set("t", "inlineStr")  # Never a formula.
        _add(_add(cell, "is"), "t").text = escaped(value)
    else:
        cell.set("t", "b" if isinstance(value, bool) else "n")
        _add(cell, "v").text = repr(value + 0)


def _extend(element: Any, header_line: int, first: int, last: int) -> bool:
    """Widens a range that has this header and ends just before `first`."""
    start, _, end = ("" if element is None else element.get("ref", "")).partition(":")
    letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    if start.lstrip(letters) != str(header_line) or column_number(end) != first - 1:
        return False
    element.set("ref", f"{start}:{column_letters(last)}{end.lstrip(letters)}")
    return True


def _extend_tables(
    package: Package, worksheet: str, header_line: int, added: dict[str, int]
) -> dict[str, Any]:
    """A sort in a table moves only its own columns, and would part ours from their rows."""
    span = header_line, min(added.values()), max(added.values())
    changed = {}
    for name, table in package.tables(worksheet).items():
        if not _extend(table, *span):
            continue
        _extend(table.find("{*}autoFilter"), *span)
        columns = table.find("{*}tableColumns")
        for title in added:
            number = max(int(column.get("id")) for column in columns) + 1
            _add(columns, "tableColumn", id=number, name=escaped(title))
        columns.set("count", str(len(columns)))
        changed[name] = table
    return changed


def _widen(worksheet: Any, widths: dict[int, int]) -> None:
    columns = worksheet.find("{*}cols")
    if columns is None:
        worksheet.find("{*}sheetData").addprevious(columns := _add(worksheet, "cols"))
    last = max((int(column.get("max")) for column in columns), default=0)
    for number, width in widths.items():
        if number > last:
            _add(columns, "col", min=number, max=number, width=width, customWidth=1)


def with_results(package: Package, name: str, header: dict[Any, int], output: Output) -> bytes:
    """`header` has the column of each name. Those of an earlier run are used again."""
    part = package.worksheet_parts[name]
    worksheet = package.parse(part)
    rows, last = _numbered_rows(worksheet)
    results = output.results()
    earlier = {title: k for title, k in header.items() if str(title).startswith("ulmus_")}
    added = {title: k for k, title in enumerate((t for t in results if t not in earlier), last + 1)}
    if last + len(added) > MAX_COLUMNS:
        raise RefusalError(f"a worksheet holds only {MAX_COLUMNS:,} columns; name a .csv file")
    if output.header_line:
        top = rows[output.header_line]
        style = [cell.get("s") for cell in top.iterchildren("{*}c") if len(cell)][-1]
        for title, column in added.items():
            _put(top, column, title, style)
    for title, column in (earlier | added).items():
        values = results.get(title, [None] * len(output.lines))
        for line, value in zip(output.lines, values, strict=True):
            if line in rows:
                _put(rows[line], column, value)

    changed = {part: worksheet}
    if added:
        end = last + len(added)
        if (dimension := worksheet.find("{*}dimension")) is not None:
            dimension.set("ref", f"A1:{column_letters(end)}{max(rows)}")
        longest = {t: max(len(str(value)) for value in [t, *results[t]]) for t in added}
        _widen(worksheet, {column: min(longest[title] + 3, 40) for title, column in added.items()})
        _extend(worksheet.find("{*}autoFilter"), output.header_line, last + 1, end)
        changed |= _extend_tables(package, name, output.header_line, added)
    return package.with_parts(changed)
