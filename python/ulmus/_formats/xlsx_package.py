"""The zip archive of XML parts that an .xlsx file is (ECMA-376)."""

import io
import posixpath
import re
import zipfile
from typing import Any, Self

from .._extras import RefusalError, require

MAX_UNPACKED_BYTES = 1 << 30
MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384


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


class Package:
    def __init__(self, archive: zipfile.ZipFile, workbook: str) -> None:
        self.archive = archive
        self.has_macros = b"macroEnabled.main" in archive.read("[Content_Types].xml")
        targets = self.related(workbook)
        self.worksheet_parts = {
            worksheet.get("name"): targets.get(value, "")
            for worksheet in self.parse(workbook).iter("{*}sheet")
            for key, value in worksheet.items()
            if key.endswith("}id")
        }

    @classmethod
    def open(cls, data: bytes) -> Self | None:
        """None for a workbook of another format. Refuses any that unpacks to too much."""
        if not data.startswith(b"PK"):
            return None
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise RefusalError("it unpacks to more than 1 GiB; save the worksheet as CSV")
        # Reading checks each part against the size that it claims.
        if damaged := archive.testzip():
            raise RefusalError(f"it is damaged, in its part {damaged}")
        workbook = "xl/workbook.xml"
        return cls(archive, workbook) if workbook in archive.namelist() else None

    def parse(self, part: str) -> Any:
        etree = require("lxml.etree", "files")
        parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
        return etree.fromstring(self.archive.read(part), parser)

    def related(self, part: str) -> dict[str, str]:
        """The parts that this one refers to, by their ids."""
        folder, name = posixpath.split(part)
        if (links := f"{folder}/_rels/{name}.rels") not in self.archive.namelist():
            return {}
        return {
            link.get("Id"): posixpath.normpath(posixpath.join(folder, link.get("Target"))).lstrip(
                "/"
            )
            for link in self.parse(links).iter("{*}Relationship")
        }

    def tables(self, worksheet: str) -> dict[str, Any]:
        parts = self.related(self.worksheet_parts[worksheet]).values()
        return {part: self.parse(part) for part in parts if "/tables/" in part}

    def totals_lines(self, worksheet: str) -> list[int]:
        """The rows that the worksheet's tables declare to be totals."""
        totalled = [t for t in self.tables(worksheet).values() if t.get("totalsRowCount") == "1"]
        return [int(re.findall(r"\d+", table.get("ref"))[-1]) for table in totalled]

    def extent(self, worksheet: str) -> tuple[int, int]:
        """The last row and column with a value. The declared `dimension` is often wrong."""
        rows, columns = 0, {b""}
        xml = self.archive.read(self.worksheet_parts[worksheet])
        for found in re.finditer(rb'[<:]c\s[^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>', xml):
            columns.add(found[1])
            rows = max(rows, int(found[2]))
        return rows, max(column_number(letters.decode()) for letters in columns)

    def formula_without_value(self, worksheet: str) -> str | None:
        """A cell of that kind, which only programs that do not calculate leave."""
        xml = self.archive.read(self.worksheet_parts[worksheet])
        for found in re.finditer(rb"</f>(?:<v\s*/>|<v></v>)?</c>", xml):
            cell = xml[xml.rfind(b"<c ", 0, found.start()) : found.start()]
            # A formula whose value is an empty text says so.
            if b't="str"' not in cell and (name := re.search(rb'\br="(\w+)"', cell)):
                return name[1].decode()
        return None

    def with_parts(self, changed: dict[str, Any]) -> bytes:
        """The same archive, but for these parts."""
        etree = require("lxml.etree", "files")
        result = io.BytesIO()
        with zipfile.ZipFile(result, "w") as copy:
            for part in self.archive.infolist():
                root = changed.get(part.filename)
                data = (
                    self.archive.read(part)
                    if root is None
                    else etree.tostring(root, encoding="UTF-8", standalone=True)
                )
                entry = zipfile.ZipInfo(part.filename, part.date_time)
                copy.writestr(entry, data, zipfile.ZIP_DEFLATED)
        return result.getvalue()
