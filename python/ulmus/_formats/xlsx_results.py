"""Puts results beside the table, in a copy of its workbook."""

import copy
import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import count
from typing import Any

from .._extras import RefusalError, say
from .tables import Output
from .worksheet import Worksheet
from .xlsx_edit import add_child, around, edited_rows
from .xlsx_package import (
    MAX_COLUMNS,
    WORKBOOK,
    Package,
    bounds,
    column_letters,
    column_number,
    escaped,
    serialized,
)


def _put(row: Any, column: int, value: Any, style: str | None = None) -> None:
    cells = list(row.iterchildren("{*}c"))
    place = len(cells)
    if cells and column_number(cells[-1].get("r")) >= column:
        place = bisect_left(cells, column, key=lambda cell: column_number(cell.get("r")))
        if column_number(cells[place].get("r")) == column:
            style = style or cells[place].get("s")
            row.remove(cells[place])
    if value is None:
        return
    cell = add_child(row, "c", r=f"{column_letters(column)}{row.get('r')}")
    row.insert(place, cell)
    if style:
        cell.set("s", style)
    if isinstance(value, str):
        cell.set("t", "inlineStr")  # Never a formula.
        add_child(add_child(cell, "is"), "t").text = escaped(value)
    else:
        cell.set("t", "b" if isinstance(value, bool) else "n")
        add_child(cell, "v").text = repr(value + 0)


def _free_columns(source: Worksheet, n: int) -> tuple[range, bool]:
    """The first `n` after the table that are empty and unmerged in its rows, and whether no other
    cells come between."""
    lines = range(source.top, source.top + len(source.rows))
    merged = [b for b in source.merged if b.top < lines.stop and b.bottom > lines.start]
    taken = source.used_columns.union(*(range(b.left, b.right) for b in merged))
    first = next(k for k in count(source.right) if taken.isdisjoint(range(k, k + n)))
    if first + n > MAX_COLUMNS:
        raise RefusalError(f"a worksheet holds only {MAX_COLUMNS:,} columns; name a .csv file")
    of_notes = source.used_columns.difference(source.columns)
    return range(first + 1, first + n + 1), of_notes.isdisjoint(range(source.right, first))


def _show(worksheet: Any, widths: dict[int, int]) -> None:
    """Gives each of these columns an entry of its own, which is not hidden."""
    columns = worksheet.find("{*}cols")
    if columns is None:
        worksheet.find("{*}sheetData").addprevious(columns := add_child(worksheet, "cols"))
    first, last = min(widths), max(widths)
    for entry in list(columns):
        low, high = int(entry.get("min")), int(entry.get("max"))
        columns.remove(entry)
        for start, end in ((low, min(high, first - 1)), (max(low, last + 1), high)):
            if start <= end:
                columns.append(copy.copy(entry))
                columns[-1].attrib.update({"min": str(start), "max": str(end)})
    for number, width in widths.items():
        add_child(columns, "col", min=number, max=number, width=width, customWidth=1)
    columns[:] = sorted(columns, key=lambda entry: int(entry.get("min")))


def _widen_ranges(
    package: Package, source: Worksheet, worksheet: Any, header_line: int, added: dict[str, int]
) -> dict[str, list[bytes]]:
    """A sort in a table or a filter moves only its columns, and would part ours from their rows."""
    first, last = min(added.values()), max(added.values())

    def widened(reference: str) -> str:
        top, _, _, right = bounds(reference)
        if top != header_line or not source.right <= right < last:
            return reference
        return re.sub(r"[A-Z]+(?=\$?\d+$)", column_letters(last), reference)

    changed = {}
    for part, table in package.tables(source.name).items():
        if bounds(table.get("ref"))[3] != first - 1 or widened(table.get("ref")) == table.get(
            "ref"
        ):
            continue
        for element in (table, *table.findall("{*}autoFilter")):
            element.set("ref", widened(element.get("ref")))
        columns = table.find("{*}tableColumns")
        for title in added:
            number = max(int(column.get("id")) for column in columns) + 1
            add_child(columns, "tableColumn", id=number, name=escaped(title))
        columns.set("count", str(len(columns)))
        changed[part] = [serialized(table)]
    for element in worksheet.findall("{*}autoFilter"):
        element.set("ref", widened(element.get("ref")))
    # A filter's range is also a hidden name of the workbook.
    workbook = package.parse(WORKBOOK)
    position = str(list(package.worksheet_parts).index(source.name))
    for name in workbook.iter("{*}definedName"):
        is_filter = (
            name.get("name") == "_xlnm._FilterDatabase" and name.get("localSheetId") == position
        )
        if is_filter and (
            found := re.fullmatch(r"(.*!)(\$[A-Z]+\$\d+:\$[A-Z]+\$\d+)", name.text or "")
        ):
            name.text = found[1] + widened(found[2])
            changed[WORKBOOK] = [serialized(workbook)]
    return changed


def with_results(package: Package, source: Worksheet, output: Output) -> bytes:
    """The columns of an earlier run are used again, and emptied if they are not needed."""
    results = output.added()
    header = source.columns_by_name(output.header_line)
    earlier = {title: header[title] for title in output.replaced if title in header}
    titles = [title for title in results if title not in earlier]
    free, is_adjacent = _free_columns(source, len(titles))
    added = dict(zip(titles, free, strict=True))
    places = {line: k for k, line in enumerate(output.lines)}
    answers = output.typed_answers() if output.answers else {}

    def edit(row: Any, line: int) -> None:
        if line == output.header_line:
            style = [cell.get("s") for cell in row.iterchildren("{*}c") if len(cell)][-1]
            for title, column in added.items():
                _put(row, column, title, style)
        if output.target is not None and line in answers:
            _put(row, source.columns[output.target] + 1, answers[line])
        for title, column in (earlier | added).items() if line in places else []:
            _put(row, column, results[title][places[line]] if title in results else None)

    worksheet, rows = edited_rows(package, source.name, edit)
    changed: dict[str, Iterable[bytes]] = {}
    if added:
        for dimension in worksheet.findall("{*}dimension"):
            _, bottom, _, right = bounds(dimension.get("ref"))
            dimension.set(
                "ref", f"A1:{column_letters(max(right, free[-1]))}{max(bottom, output.lines[-1])}"
            )
        longest = {t: max(len(str(value)) for value in [t, *results[t]]) for t in added}
        _show(worksheet, {column: min(longest[title] + 3, 40) for title, column in added.items()})
        if is_adjacent:
            changed |= _widen_ranges(package, source, worksheet, output.header_line, added)
        else:
            say(
                f"warning: notes stand beside the table, so the results start in column "
                f"{column_letters(free[0])}, and a sort of the table would not move them"
            )
    changed[package.worksheet_parts[source.name]] = around(worksheet, rows)
    return package.with_parts(changed)
