"""JSON: an array of objects, or one on each line. Python's parser takes mixed types."""

import json
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from types import NoneType
from typing import Any

import numpy as np

from .. import _core
from .._extras import RefusalError
from .exports import Record, as_rows
from .tables import Batch, Output, cell_text, is_own

NUMBERS = {int, float, Decimal}


def _flattened(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A nested object's values, and a list's numbers, each get a column."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif isinstance(value, list) and value and {*map(type, value)} <= NUMBERS:
            yield from ((f"{prefix}{key}[{k}]", item) for k, item in enumerate(value))
        else:
            yield prefix + key, value


def _ordered(shapes: list[list[str]]) -> tuple[list[str], bool]:
    """All keys, in an order that every object keeps to, and whether only one can be the last."""
    sorter: TopologicalSorter[str] = TopologicalSorter()
    followed = set()
    for keys in shapes:
        for key in keys:
            sorter.add(key)
        for before, key in pairwise(keys):
            sorter.add(key, before)
        followed.update([key for key in keys if not is_own(key)][:-1])
    try:
        names = list(sorter.static_order())
    except CycleError:
        names = list(dict.fromkeys(key for keys in shapes for key in keys))
        return names, len(names) == len(shapes[0])
    return names, sum(n not in followed and not is_own(n) for n in names) == 1


def _typed_column(name: str, values: list[Any], decimal: str) -> _core.TypedColumn:
    """Numbers, if all are and a double keeps the whole ones, and else texts."""
    types = set(map(type, values))
    if types <= NUMBERS | {NoneType} and all(abs(v) < 2**53 for v in values if type(v) is int):
        column = _core.TypedColumn(_encodable(name), np.array(values, float))
        if Decimal in types:
            column.spell([cell_text(value) for value in values])
        return column
    texts = [_encodable(cell_text(value, decimal)) for value in values]
    return _core.TypedColumn(_encodable(name), _core.CellType.text, texts)


def _encodable(text: str) -> str:
    """JSON may hold half a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()


class Objects:
    """A file's objects, with None for each blank line."""

    def __init__(self, objects: list[Record | None]) -> None:
        self.objects = objects
        rows, self.warnings, has_one_label = as_rows([record or {} for record in objects])
        self.rows = [dict(_flattened(row)) for row in rows]
        shapes = dict.fromkeys(tuple(row) for row in self.rows if row)
        names = {name for keys in shapes for name in keys}
        if len(names) * len(self.rows) > max(100 * sum(map(len, self.rows)), 10**6):
            raise RefusalError("its objects share too few keys to be a table")
        # A null or an empty list in place of an object or a list is no further column.
        nested = names & {name.rpartition(mark)[0] for name in names for mark in ".["}
        gaps = {name for name in nested if all(row.get(name) in (None, []) for row in self.rows)}
        self.names, has_last_key = _ordered(
            [[name for name in keys if name not in gaps] for keys in shapes]
        )
        self.has_last_column = has_last_key and has_one_label

    def values(self, field: int, lines: list[int]) -> list[Any]:
        return [self.rows[line - 1].get(self.names[field]) for line in lines]

    def is_key(self, field: int) -> bool:
        """Whether the column is one of the objects' own keys."""
        return any(self.names[field] in record for record in self.objects if record)


def _fraction(digits: str) -> float | Decimal:
    """A Decimal keeps the digits that a float would spell otherwise."""
    number = float(digits)
    return number if repr(number) == digits else Decimal(digits)


_decode = json.JSONDecoder(parse_float=_fraction).decode


def _line_object(line: str, number: int) -> Record | None:
    try:
        record = _decode(line) if line.strip() else None
    except json.JSONDecodeError as error:
        raise RefusalError(
            f"line {number} is no whole JSON object ({error.msg}); put one on each line, or all "
            "in one array"
        ) from error
    if line.strip() and not isinstance(record, dict):
        raise RefusalError(f"line {number} is no JSON object; put one on each line")
    return record


def _array_objects(text: str) -> list[Record | None]:
    try:
        items = _decode(text)
    except json.JSONDecodeError as error:
        raise RefusalError(
            f"line {error.lineno} breaks the JSON array ({error.msg}); it needs an object for "
            "each row"
        ) from error
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict):
            raise RefusalError(f"item {number} of the array is no JSON object; each row needs one")
    return items


def read(data: bytes, decimal: str) -> Batch:
    data = data.removeprefix(b"\xef\xbb\xbf")
    is_array = re.match(rb"\s*\[\s*[]{]", data) is not None
    source = Objects(
        _array_objects(data.decode())
        if is_array
        else [_line_object(text.decode(), k) for k, text in enumerate(data.splitlines(), 1)]
    )
    # A line's object without a value is a blank line.
    lines = [
        k for k, row in enumerate(source.rows, 1) if is_array or any(map(cell_text, row.values()))
    ]
    columns = [
        _typed_column(name, source.values(j, lines), decimal) for j, name in enumerate(source.names)
    ]
    return Batch(
        source,
        columns,
        () if is_array else lines,
        warnings=source.warnings,
        has_last_column=source.has_last_column,
    )


_quoted = json.JSONEncoder(ensure_ascii=False).encode


def _spelt(value: Any) -> str:
    """Unlike json.dumps, it keeps a Decimal's digits, and writes no number that JSON lacks."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_quoted(k)}: {_spelt(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_spelt, value)) + "]"
    if value is None or value != value:
        return "null"
    if isinstance(value, float) and math.isinf(value):
        return '"Infinity"' if value > 0 else '"-Infinity"'
    if isinstance(value, str | bool):
        return _quoted(value)
    if isinstance(value, int | float | Decimal):
        return str(value)
    return _quoted(value.isoformat() if hasattr(value, "isoformat") else str(value))


def _with_results(source: Objects, output: Output) -> list[Record | None]:
    objects = [
        record and {key: v for key, v in record.items() if key not in output.replaced}
        for record in source.objects
    ]
    columns = output.added()
    if output.target is not None and output.answers:
        name = source.names[output.target]
        are_lists = any(isinstance(record.get(name), list) for record in objects if record)
        for line, answer in output.typed_answers().items():
            objects[line - 1] = (objects[line - 1] or {}) | {
                name: [answer] if are_lists else answer
            }
    for name, values in columns.items():
        for line, value in zip(output.lines, values, strict=True):
            objects[line - 1] = (objects[line - 1] or {}) | {name: value}
    return objects


def write(output: Output) -> bytes:
    source = output.source
    objects: list[Record | None]
    if isinstance(source, Objects) and output.extends(source.is_key):
        objects = _with_results(source, output)
    else:
        names = [column.name for column in output.columns]
        rows = zip(*map(output.values, output.columns), strict=True)
        objects = [dict(zip(names, row, strict=True)) for row in rows]
    lines = [_spelt(record) for record in objects if record is not None]
    text = "[\n" + ",\n".join(lines) + "\n]" if output.extension == ".json" else "\n".join(lines)
    return (text + "\n").encode(errors="backslashreplace")
