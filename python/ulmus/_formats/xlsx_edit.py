"""Changes one worksheet in a copy of a workbook.

It edits that worksheet's XML. A library that loads and saves the whole workbook would drop the
formulas' values, charts and whatever else it does not know.
"""

import secrets
from collections.abc import Callable
from typing import Any

from .._extras import require
from .xlsx_package import PARSING, Package, column_letters, column_number, serialized

etree = require("lxml.etree", "files")


def add_child(parent: Any, name: str, /, **attributes: Any) -> Any:
    """A last child, in its parent's namespace."""
    tag = parent.tag[: parent.tag.rfind("}") + 1] + name
    parent.append(parent.makeelement(tag, {key: str(v) for key, v in attributes.items()}))
    return parent[-1]


def _number(row: Any, line: int) -> None:
    """Gives a row and its cells their references, which may be implied."""
    row.set("r", str(line))
    row.attrib.pop("spans", None)
    before = "@"
    for cell in row.iterchildren("{*}c"):
        if cell.get("r") is None:
            cell.set("r", f"{column_letters(column_number(before) + 1)}{line}")
        before = cell.get("r")


def edited_rows(
    package: Package, name: str, edit: Callable[[Any, int], None]
) -> tuple[Any, list[bytes]]:
    """The worksheet without its rows, and the XML of each after `edit`. A tree of them all would
    take fifteen times as much."""
    rows, line = [], 0
    with package.open_part(package.worksheet_parts[name]) as part:
        parser = etree.iterparse(part, tag="{*}row", **PARSING)
        for _, row in parser:
            if etree.QName(parent := row.getparent()).localname != "sheetData":
                continue
            _number(row, line := int(row.get("r", line + 1)))
            edit(row, line)
            xml = etree.tostring(row, encoding="unicode", with_tail=False)
            for prefix, address in parent.nsmap.items():
                xml = xml.replace(f' xmlns{":" + prefix if prefix else ""}="{address}"', "", 1)
            rows.append(xml.encode())
            row.clear()
            del parent[: parent.index(row)]
    parser.root.find("{*}sheetData").clear()
    return parser.root, rows


def around(worksheet: Any, rows: list[bytes]) -> list[bytes]:
    """The XML of a worksheet without rows, and of those."""
    worksheet.find("{*}sheetData").text = mark = secrets.token_hex()
    before, after = serialized(worksheet).split(mark.encode())
    return [before, *rows, after]
