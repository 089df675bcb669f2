"""JSON Lines: an object on each line. Python's parser takes mixed types, unlike pyarrow's."""

import json
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from types import NoneType
from typing import Any

import numpy as np

from .. import _core
from .._extras import RefusalError
from .tables import Batch, Output, cell_text

Record = dict[str, Any]


def _flattened(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A nested object's values, and a list's numbers, each get a column."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif isinstance(value, list) and {*map(type, value)} in ({int}, {float}, {int, float}):
            yield from ((f"{prefix}{key}[{k}]", item) for k, item in enumerate(value))
        else:
            yield prefix + key, value


def _merged(rows: list[Record]) -> list[str]:
    """All keys. One that earlier rows lack goes after the key that it follows in its row."""
    after: dict[str | None, str | None] = {None: None}
    for row in rows:
        for before, name in pairwise([None, *row]) if row.keys() - after.keys() else []:
            if name not in after:
                after[name], after[before] = after[before], name
    names, name = [], after[None]
    while name is not None:
        names.append(name)
        name = after[name]
    return names


def _typed_column(name: str, values: list[Any], decimal: str) -> _core.TypedColumn:
    """Numbers, if all are and a double keeps their digits, and else texts."""
    are_numbers = set(map(type, values)) <= {int, float, NoneType}
    if are_numbers and all(abs(value) < 2**53 for value in values if type(value) is int):
        return _core.TypedColumn(_encodable(name), np.array(values, float))
    texts = [_encodable(cell_text(value, decimal)) for value in values]
    return _core.TypedColumn(_encodable(name), _core.CellType.text, texts)


def _encodable(text: str) -> str:
    """JSON may hold half a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()


class Lines:
    def __init__(self, objects: list[Record | None]) -> None:
        self.objects = objects
        self.rows = [dict(_flattened(record or {})) for record in objects]
        names = _merged(self.rows)
        # A null or an empty list in place of an object or a list is no further column.
        nested = {name.rpartition(mark)[0] for name in names for mark in ".["}
        self.names = [
            name
            for name in names
            if name not in nested or any(row.get(name) not in (None, []) for row in self.rows)
        ]
        if len(self.names) * len(self.rows) > max(100 * sum(map(len, self.rows)), 10**6):
            raise RefusalError("its objects share too few keys to be a table")

    def values(self, field: int, lines: list[int]) -> list[Any]:
        return [self.rows[line - 1].get(self.names[field]) for line in lines]


def _parsed(line: str, number: int) -> Record | None:
    try:
        record = json.loads(line) if line.strip() else None
    except json.JSONDecodeError as error:
        raise RefusalError(
            f"line {number} is no whole JSON object ({error.msg}); put one on each line"
        ) from error
    if line.strip() and not isinstance(record, dict):
        raise RefusalError(f"line {number} is no JSON object; put one on each line")
    return record


def read(data: bytes, decimal: str) -> Batch:
    texts = data.removeprefix(b"\xef\xbb\xbf").splitlines()
    source = Lines([_parsed(text.decode(), k) for k, text in enumerate(texts, 1)])
    # An object without a value is a blank line.
    lines = [k for k, row in enumerate(source.rows, 1) if any(map(cell_text, row.values()))]
    columns = [
        _typed_column(name, source.values(j, lines), decimal) for j, name in enumerate(source.names)
    ]
    return Batch(source, columns, lines)


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return float(value)
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def write(output: Output) -> bytes:
    objects: list[Record | None]
    if isinstance(output.source, Lines) and not output.is_sheet:
        objects = [
            record and {key: v for key, v in record.items() if not key.startswith("ulmus_")}
            for record in output.source.objects
        ]
        for name, values in output.results().items():
            for line, value in zip(output.lines, values, strict=True):
                objects[line - 1] = (objects[line - 1] or {}) | {name: value}
    else:
        names = [column.name for column in output.columns]
        rows = zip(*map(output.values, output.columns), strict=True)
        objects = [
            {
                name: value if value == value else None
                for name, value in zip(names, row, strict=True)
            }
            for row in rows
        ]
    lines = (
        json.dumps(record, ensure_ascii=False, default=_plain) + "\n"
        for record in objects
        if record is not None
    )
    return "".join(lines).encode(errors="backslashreplace")
