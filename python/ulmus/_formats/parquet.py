"""Parquet, through pyarrow."""

import contextlib
from collections.abc import Iterator
from typing import Any

from .._extras import require
from .tables import Output, OutputColumn, Source, cell_text

pa = require("pyarrow", "files")
pc = require("pyarrow.compute", "files")
pcsv = require("pyarrow.csv", "files")
pq = require("pyarrow.parquet", "files")


def _is_vector(column: Any) -> bool:
    """A list of numbers, equally long in every row that has one, as an embedding is."""
    item = getattr(column.type, "value_type", None)
    return (
        pa.types.is_nested(column.type)
        and item is not None
        and (pa.types.is_floating(item) or pa.types.is_integer(item))
        and pc.count_distinct(pc.list_value_length(column)).as_py() == 1
    )


def _flattened(name: str, column: Any) -> Iterator[tuple[str, Any]]:
    if pa.types.is_struct(column.type):
        for field, own in zip(column.type, column.flatten(), strict=True):
            yield from _flattened(f"{name}.{field.name}", own)
    elif _is_vector(column):
        for k in range(pc.max(pc.list_value_length(column)).as_py()):
            yield f"{name}[{k}]", pc.list_element(column, k)
    elif "binary" not in str(column.type):
        yield name, column


def _as_cells(column: Any, decimal: str) -> Any:
    """In a type that pyarrow spells as the core reads it."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _as_cells(column.cast(kind.value_type), decimal)
    if pa.types.is_floating(kind) and decimal == ".":
        return column
    if pa.types.is_integer(kind) or pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return column
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind) or pa.types.is_time(kind):
        return column
    return pa.array([cell_text(value, decimal) for value in column.to_pylist()], pa.large_string())


class Columns(Source):
    def __init__(self, table: Any, decimal: str) -> None:
        super().__init__()
        self.table, self.decimal = table, decimal
        # pandas stores its index last, where it would be taken for the target.
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        named = zip(table.column_names, table.columns, strict=True)
        self.fields: list[tuple[str, Any]] = []
        for name, column in sorted(named, key=lambda pair: pair[0] not in index):
            if name.startswith("__index_level_"):
                continue
            if not (own := list(_flattened(name, column))):
                self.notes.append(f"Left out column {name!r}: it holds bytes.")
            self.fields += own
        self.categorical = [
            j for j, (_, column) in enumerate(self.fields) if pa.types.is_dictionary(column.type)
        ]

    def records(self) -> bytes:
        cells = [_as_cells(column, self.decimal) for _, column in self.fields]
        sink = pa.BufferOutputStream()
        pcsv.write_csv(pa.table(cells, names=[name for name, _ in self.fields]), sink)
        return sink.getvalue().to_pybytes()

    def has_fractions(self) -> bool:
        kinds = [column.type for _, column in self.fields]
        return any(pa.types.is_floating(kind) or pa.types.is_decimal(kind) for kind in kinds)

    def column(self, field: int, lines: list[int]) -> Any:
        return self.fields[field][1].take(pa.array([line - 1 for line in lines], pa.int64()))

    def values(self, field: int, lines: list[int]) -> list[Any]:
        return self.column(field, lines).to_pylist()


def read(data: bytes, _part: str, decimal: str) -> Columns:
    return Columns(pq.ParquetFile(pa.BufferReader(data)).read(), decimal)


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
