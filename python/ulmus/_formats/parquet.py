"""Parquet, through pyarrow."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from .. import _core
from .._extras import require
from .tables import Batch, Output, OutputColumn, cell_text

pa = require("pyarrow", "files")
pc = require("pyarrow.compute", "files")
pq = require("pyarrow.parquet", "files")


def _leaves(names: Iterable[str], columns: Iterable[Any]) -> Iterator[tuple[str, Any]]:
    for name, column in zip(names, columns, strict=True):
        if pa.types.is_struct(column.type):
            yield from _leaves((f"{name}.{field.name}" for field in column.type), column.flatten())
        else:
            yield name, column


def _vector_lengths(tables: Iterable[Any]) -> dict[str, int]:
    """A vector is a list of numbers that is equally long in every row that has one."""
    lengths = defaultdict(set)
    for table in tables:
        for name, column in _leaves(table.column_names, table.columns):
            item = getattr(column.type, "value_type", pa.null())
            is_number = pa.types.is_floating(item) or pa.types.is_integer(item)
            if is_number and pa.types.is_nested(column.type):
                lengths[name].update(pc.list_value_length(column).drop_null().unique().to_pylist())
    return {name: found.pop() for name, found in lengths.items() if len(found) == 1}


def _typed_column(name: str, column: Any, decimal: str) -> Any:
    """Values of a type that the core lacks go as texts, as a frame's do."""
    kind = column.type
    if pa.types.is_float16(kind):
        column = column.cast(pa.float64())
    elif pa.types.is_timestamp(kind) or pa.types.is_date(kind) or pa.types.is_time(kind):
        column = column.cast(pa.large_string())
    if not isinstance(kind, pa.BaseExtensionType) and (typed := _core.arrow_column(name, column)):
        return typed
    texts = [cell_text(value, decimal) for value in column.to_pylist()]
    return _core.arrow_column(name, pa.chunked_array([texts], pa.large_string()))


class Columns:
    """A Parquet file. Where it is read in batches, only an output with its types reads it whole."""

    def __init__(self, file: Any) -> None:
        self.file = file

    @cached_property
    def table(self) -> Any:
        return self.file.read()

    @cached_property
    def fields(self) -> list[tuple[str, Any]]:
        return self.flattened(self.table, _vector_lengths([self.table]))

    def flattened(self, table: Any, lengths: dict[str, int]) -> list[tuple[str, Any]]:
        # pandas stores its index last, where it would be taken for the target.
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        named = zip(table.column_names, table.columns, strict=True)
        fields: list[tuple[str, Any]] = []
        self.notes = []
        for name, column in sorted(named, key=lambda pair: pair[0] not in index):
            # A separator at the end of a CSV's rows becomes a column without a name or a type.
            if name.startswith("__index_level_") or (not name and column.type == pa.null()):
                continue
            n_before = len(fields)
            for path, leaf in _leaves([name], [column]):
                if path in lengths:
                    fields += [
                        (f"{path}[{k}]", pc.list_element(leaf, k)) for k in range(lengths[path])
                    ]
                elif "binary" not in str(leaf.type):
                    fields.append((path, leaf))
            if len(fields) == n_before:
                self.notes.append(f"Left out column {name!r}: it holds bytes.")
        return fields

    def column(self, field: int, lines: list[int]) -> Any:
        return self.fields[field][1].take(pa.array([line - 1 for line in lines], pa.int64()))

    def values(self, field: int, lines: list[int]) -> list[Any]:
        return self.column(field, lines).to_pylist()


def read(data: bytes, decimal: str) -> Batch:
    source = Columns(pq.ParquetFile(pa.BufferReader(data)))
    columns = [_typed_column(*field, decimal) for field in source.fields]
    return Batch(source, columns, notes=source.notes)


def batches(path: bytes, batch_bytes: int, decimal: str) -> Iterator[Batch]:
    file = pq.ParquetFile(pa.OSFile(path), buffer_size=1 << 16, pre_buffer=False)
    source, n_left = Columns(file), file.metadata.num_rows
    if not n_left:
        yield Batch(source, [])
    nested = [field.name for field in file.schema_arrow if pa.types.is_nested(field.type)]
    lengths = _vector_lengths(file.iter_batches(1024, columns=nested))
    unpacked = sum(file.metadata.row_group(k).total_byte_size for k in range(file.num_row_groups))
    row_bytes = unpacked // n_left + 8 * (len(file.schema) + sum(lengths.values()))
    for batch in file.iter_batches(max(batch_bytes // row_bytes, 100)):
        n_left -= len(batch)
        fields = source.flattened(pa.table(batch), lengths)
        columns = [_typed_column(*field, decimal) for field in fields]
        yield Batch(source, columns, continues=n_left > 0, notes=source.notes)


def _array(output: Output, column: OutputColumn) -> Any:
    source = output.source
    if isinstance(source, Columns) and column.field is not None:
        return source.column(column.field, output.lines)
    values = output.values(column)
    is_empty = all(value is None for value in values)
    try:
        array = pa.array(values, pa.string() if is_empty else None)
    except (pa.ArrowException, OverflowError):
        return pa.array([cell_text(value) or None for value in values], pa.string())
    if column.holds_classes and isinstance(source, Columns) and output.target is not None:
        # A class that came from another file may not fit the target's type.
        with contextlib.suppress(pa.ArrowException):
            return array.cast(source.fields[output.target][1].type)
    return array


def write(output: Output) -> bytes:
    if isinstance(output.source, Columns) and not output.is_sheet:
        table = output.source.table
        table = table.drop_columns([n for n in table.column_names if n.startswith("ulmus_")])
        rows = {line - 1: k for k, line in enumerate(output.lines)}
        places = pa.array([rows.get(row) for row in range(len(table))], pa.int64())
        for column in output.columns:
            if column.is_result:
                table = table.append_column(column.name, _array(output, column).take(places))
    else:
        arrays = [_array(output, column) for column in output.columns]
        table = pa.table(arrays, names=[column.name for column in output.columns])
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink)
    return sink.getvalue().to_pybytes()
