"""What an .ods file's XML shows as it streams by, before any room is made for its cells."""

import zipfile
from collections import defaultdict
from dataclasses import dataclass, field

from .._extras import require
from .table_block import Block
from .xlsx_package import PARSING

CONTENT = "content.xml"
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class OdsOutline:
    span: Block | None = None  # Around the cells that have a value.
    merged: list[Block] = field(default_factory=list)  # calamine does not give these.
    n_rows: int = 0


def ods_outlines(archive: zipfile.ZipFile) -> dict[str, OdsOutline]:
    """By the worksheets' names."""
    etree = require("lxml.etree", "files")
    outlines: dict[str, OdsOutline] = defaultdict(OdsOutline)
    with archive.open(CONTENT) as content:
        for _, row in etree.iterparse(content, tag=f"{TABLE}table-row", **PARSING):
            outline = outlines[next(row.iterancestors(f"{TABLE}table")).get(f"{TABLE}name")]
            top, left, used = outline.n_rows, 0, []
            outline.n_rows += int(row.get(f"{TABLE}number-rows-repeated", 1))
            for cell in row:
                if (height := int(cell.get(f"{TABLE}number-rows-spanned", 1))) > 1:
                    outline.merged.append(Block(top, top + height, left, left + 1))
                right = left + int(cell.get(f"{TABLE}number-columns-repeated", 1))
                if cell.get(VALUE_TYPE):
                    used += [left, right]
                left = right
            if used:
                outline.span = Block(top, outline.n_rows, used[0], used[-1]).around(outline.span)
            row.clear()
    return outlines
