"""The zip archive of XML parts that an .xlsx file is (ECMA-376)."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterable, Mapping
from typing import IO, Any, Self

from .._extras import RefusalError, require

MAX_UNPACKED_BYTES = 1 << 30
MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384
WORKBOOK = "xl/workbook.xml"
PARSING = {"resolve_entities": False, "huge_tree": True}


def column_number(reference: str) -> int:
    """27 for AA5."""
    number = 0
    for letter in reference.replace("$", "").rstrip("0123456789").upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def column_letters(number: int) -> str:
    return column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def escaped(text: str) -> str:
    """A workbook spells a control character as _x0007_, so it also escapes text like that."""
    special = r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"
    return re.sub(special, lambda found: f"_x{ord(found[0]):04X}_", text)


def bounds(reference: str) -> tuple[int, int, int, int]:
    """The first and last row and the first and last column of A1:C5, or of one cell."""
    cells = re.findall(r"([A-Z]+)\$?(\d+)", reference)
    (left, top), (right, bottom) = cells[0], cells[-1]
    return int(top), int(bottom), column_number(left), column_number(right)


def serialized(root: Any) -> bytes:
    return require("lxml.etree", "files").tostring(root, encoding="UTF-8", standalone=True)


def packed(parts: Mapping[str, Iterable[bytes]], *, is_saved_often: bool) -> bytes:
    """An archive of parts that come in pieces. Compression would be most of a frequent save's time,
    and beyond the quickest it gains little."""
    result = io.BytesIO()
    method = zipfile.ZIP_STORED if is_saved_often else zipfile.ZIP_DEFLATED
    with zipfile.ZipFile(result, "w", method, compresslevel=1) as archive:
        for name, pieces in parts.items():
            with archive.open(name, "w") as written:
                written.writelines(pieces)
    return result.getvalue()


def checked_archive(data: bytes) -> zipfile.ZipFile | None:
    """None for a workbook that is no zip archive. Refuses any that unpacks to too much."""
    if not data.startswith(b"PK"):
        return None
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise RefusalError("it unpacks to more than 1 GiB; save the worksheet as CSV")
    return archive


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.parts = {part.filename.lower(): part for part in archive.infolist()}  # Case is free.
        with self.open_part("[content_types].xml") as types:
            self.has_macros = b"macroEnabled.main" in types.read()
        self.workbook = self.parse(WORKBOOK)
        targets = self.related(WORKBOOK)
        self.worksheet_parts = {
            worksheet.get("name"): targets.get(value, "")
            for worksheet in self.workbook.iter("{*}sheet")
            for key, value in worksheet.items()
            if key.endswith("}id")
        }

    @classmethod
    def of(cls, archive: zipfile.ZipFile | None) -> Self | None:
        """None for a workbook of another format."""
        return cls(archive) if archive and WORKBOOK in map(str.lower, archive.namelist()) else None

    def open_part(self, part: str) -> IO[bytes]:
        return self.archive.open(self.parts[part])

    def parse(self, part: str) -> Any:
        etree = require("lxml.etree", "files")
        with self.open_part(part) as xml:
            return etree.parse(xml, etree.XMLParser(**PARSING)).getroot()

    def related(self, part: str, kind: str = "") -> dict[str, str]:
        """The parts that this one refers to, by their ids: all, or those of one kind."""
        folder, name = posixpath.split(part)
        if (links := f"{folder}/_rels/{name}.rels") not in self.parts:
            return {}
        return {
            link.get("Id"): posixpath.normpath(posixpath.join("/", folder, link.get("Target")))[
                1:
            ].lower()
            for link in self.parse(links).iter("{*}Relationship")
            if link.get("Type", "").endswith(kind)
        }

    def tables(self, worksheet: str) -> dict[str, Any]:
        parts = self.related(self.worksheet_parts[worksheet], "/table").values()
        return {part: self.parse(part) for part in parts}

    def calculates_on_load(self) -> bool:
        return any(
            c.get("fullCalcOnLoad") in ("1", "true") for c in self.workbook.iter("{*}calcPr")
        )

    def with_parts(
        self, changed: Mapping[str, Iterable[bytes]], *, is_saved_often: bool = False
    ) -> bytes:
        """The same archive, but for these parts."""
        parts = {
            part.filename: changed[name] if name in changed else map(self.archive.read, [part])
            for name, part in self.parts.items()
        }
        return packed(parts, is_saved_often=is_saved_often)
