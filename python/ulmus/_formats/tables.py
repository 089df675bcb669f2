"""A file's table on its way to the core, and the core's results on their way to a file."""

import datetime
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple, Protocol


def cell_text(value: Any, decimal: str = ".") -> str:
    """A value as a delimited file would spell it."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float | Decimal):
        return str(value).removesuffix(".0").replace(".", decimal)
    if isinstance(value, datetime.timedelta):
        return cell_text(value.total_seconds(), decimal) + " s"
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


class Source(Protocol):
    """A table that has been read. Its lines count from 1, as the core's messages give them."""

    def values(self, field: int, lines: list[int]) -> list[Any]:
        """In the file's types, with None for an empty cell."""


class Batch(NamedTuple):
    """See TypedBatch in src/io/host.hpp."""

    source: Source
    columns: Sequence[Any]
    lines: Sequence[int] = ()
    continues: bool = False
    notes: Sequence[str] = ()


@dataclass
class OutputColumn:
    name: str
    texts: list[bytes]
    numbers: list[float]
    field: int | None  # Set if it is a column of the source.
    holds_classes: bool

    @property
    def is_result(self) -> bool:
        return self.name.startswith("ulmus_") and self.name != "ulmus_row"


def _typed_classes(texts: list[str]) -> list[Any]:
    """Numbers or truth values, if all are."""
    names = set(texts) - {""}
    if all(name.lower() in ("true", "false") for name in names):
        return [text.lower() == "true" if text else None for text in texts]
    if all(re.fullmatch(r"-?(0|[1-9]\d{0,17})(\.\d*[1-9])?", name, re.A) for name in names):
        return [json.loads(text) if text else None for text in texts]
    return [text or None for text in texts]


@dataclass
class Output:
    """See OutputTable in src/io/output_columns.hpp."""

    extension: str
    columns: list[OutputColumn]
    source: Source | None
    header_line: int
    lines: list[int]
    target: int | None
    choices: list[str] | None

    @property
    def is_sheet(self) -> bool:
        return self.choices is not None

    def values(self, column: OutputColumn) -> list[Any]:
        if self.source and column.field is not None:
            return self.source.values(column.field, self.lines)
        if column.numbers:
            are_whole = not column.is_result and all(
                x != x or (x.is_integer() and abs(x) < 2**53) for x in column.numbers
            )
            return [None if x != x else int(x) if are_whole else x for x in column.numbers]
        texts = [text.decode(errors="replace") for text in column.texts]
        if column.holds_classes and not self._has_text_labels():
            return _typed_classes(texts)
        return [text or None for text in texts]

    def results(self) -> dict[str, list[Any]]:
        return {column.name: self.values(column) for column in self.columns if column.is_result}

    def _has_text_labels(self) -> bool:
        if self.source is None or self.target is None:
            return False
        labels = [v for v in self.source.values(self.target, self.lines) if cell_text(v)]
        return bool(labels) and all(isinstance(label, str) for label in labels)
