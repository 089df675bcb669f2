"""A file's table on its way to the core, and the core's results on their way to a file."""

import datetime
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple, Protocol

from .._extras import RefusalError

MIN_BUDGET = 100e6  # About what Python and its libraries take by themselves.


def is_own(name: Any) -> bool:
    """Whether it names one of Ulmus's columns."""
    return isinstance(name, str) and name.startswith("ulmus_")


def cell_text(value: Any, decimal: str = ".") -> str:
    """A value as a delimited file would spell it."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        return str(value).removesuffix(".0").replace(".", decimal)
    if isinstance(value, Decimal):
        return str(value).replace(".", decimal)
    if isinstance(value, datetime.timedelta):
        return cell_text(value.total_seconds(), decimal) + " s"
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=_in_list)
    return str(value)


def _in_list(value: Any) -> Any:
    return float(value) if isinstance(value, Decimal) and is_float(value) else str(value)


def is_float(number: Decimal) -> bool:
    """Whether a float has all of its digits."""
    return Decimal(repr(float(number))) == number


def require_memory(needed: float, max_bytes: float, advice: str) -> None:
    """As the core refuses work past its budget."""
    if needed > max(max_bytes, MIN_BUDGET):
        raise RefusalError(
            f"reading it would need over {needed / 1e6:.0f} MB of memory, and the limit is "
            f"{max_bytes / 1e6:g} MB; {advice}"
        )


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
    warnings: Sequence[str] = ()
    has_last_column: bool = True


@dataclass
class OutputColumn:
    name: str
    texts: list[bytes]
    numbers: list[float]
    field: int | None  # Set if it is a column of the source.
    holds_classes: bool

    @property
    def is_result(self) -> bool:
        return is_own(self.name) and self.name != "ulmus_row"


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
    replaced: list[str]
    answers: list[str]
    earlier: Source | None
    kept_rows: list[list[str]]

    @property
    def is_sheet(self) -> bool:
        return self.choices is not None

    def extends(self, can_replace: Callable[[int], bool]) -> bool:
        """Whether the source is written again as it stands, given which columns it can replace."""
        has_answers = self.target is not None and any(self.answers)
        return not self.is_sheet and (not has_answers or can_replace(self.target or 0))

    def values(self, column: OutputColumn) -> list[Any]:
        values = self._of_rows(column)
        if column.field is not None and column.field == self.target and self.answers:
            answers = self.typed_answers()
            values = [answers.get(line, v) for line, v in zip(self.lines, values, strict=True)]
        place = [each is column for each in self.columns].index(True) if self.kept_rows else 0
        return values + [row[place] or None for row in self.kept_rows]

    def added(self) -> dict[str, list[Any]]:
        """The columns that the source lacks."""
        return {column.name: self.values(column) for column in self.columns if column.field is None}

    def typed_answers(self) -> dict[int, Any]:
        """For the target column, by line."""
        answers = zip(self.lines, self._classes(self.answers), strict=False)
        return {line: answer for line, answer in answers if answer is not None}

    def _classes(self, texts: list[str]) -> list[Any]:
        return [t or None for t in texts] if self._has_text_labels() else _typed_classes(texts)

    def _of_rows(self, column: OutputColumn) -> list[Any]:
        if self.source and column.field is not None:
            return self.source.values(column.field, self.lines)
        if column.numbers:
            are_whole = not column.is_result and all(
                x != x or (x.is_integer() and abs(x) < 2**53) for x in column.numbers
            )
            return [None if x != x else int(x) if are_whole else x for x in column.numbers]
        texts = [text.decode(errors="replace") for text in column.texts]
        return self._classes(texts) if column.holds_classes else [text or None for text in texts]

    def _has_text_labels(self) -> bool:
        if self.source is None or self.target is None:
            return False
        labels = [v for v in self.source.values(self.target, self.lines) if cell_text(v)]
        return bool(labels) and all(isinstance(label, str) for label in labels)
