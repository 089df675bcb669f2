"""Parquet, through pyarrow."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from .. import _core
from .._extras import require
from .parquet_parts import Part, parts_at, repeated_bytes, stated_bytes
from .tables import Batch, Output, OutputColumn, cell_text, is_float, require_memory

pa = require("pyarrow", "files")
pc = require("pyarrow.compute", "files")
pq = require("pyarrow.parquet", "files")


def _is_tensor(kind: Any) -> bool:
    return isinstance(kind, pa.FixedShapeTensorType)


def _leaves(names: Iterable[str], columns: Iterable[Any]) -> Iterator[tuple[str, Any]]:
    for name, column in zip(names, columns, strict=True):
        if pa.types.is_struct(column.type):
            yield from _leaves((f"{name}.{field.name}" for field in column.type), column.flatten())
        elif _is_tensor(column.type):
            yield name, column.cast(column.type.storage_type)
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
    filled = {name: found - {0} for name, found in lengths.items()}
    return {name: found.pop() for name, found in filled.items() if len(found) == 1}


def _elements(name: str, vectors: Any, length: int) -> list[tuple[str, Any]]:
    """An empty list is a missing vector."""
    if pc.min(sizes := pc.list_value_length(vectors)).as_py() == 0:
        vectors = pc.if_else(pc.equal(sizes, 0), None, vectors)
    return [(f"{name}[{k}]", pc.list_element(vectors, k)) for k in range(length)]


def _joined(tables: list[Any]) -> Any:
    """A column that some parts lack is empty in those."""
    return tables[0] if len(tables) == 1 else pa.concat_tables(tables, promote_options="permissive")


def _typed_column(name: str, column: Any, decimal: str, are_categories: bool) -> Any:
    """Values of a type that the core lacks go as texts, as a frame's do."""
    kind = column.type
    if are_categories and (pa.types.is_integer(kind) or pa.types.is_floating(kind)):
        column = column.cast(pa.string()).dictionary_encode()
    elif pa.types.is_float16(kind):
        column = column.cast(pa.float64())
    elif pa.types.is_timestamp(kind) or pa.types.is_date(kind) or pa.types.is_time(kind):
        column = column.cast(pa.large_string())
    if not isinstance(kind, pa.BaseExtensionType) and (typed := _core.arrow_column(name, column)):
        return typed
    texts = [cell_text(value, decimal) for value in column.to_pylist()]
    return _core.arrow_column(name, pa.chunked_array([texts], pa.large_string()))


class Columns:
    """A Parquet table, or a batch of one. `lengths` are those of its vectors."""

    def __init__(self, table: Any, lengths: dict[str, int], first_line: int = 1) -> None:
        self.table, self.first_line = table, first_line
        self.fields = self._flattened(table, lengths)

    def _flattened(self, table: Any, lengths: dict[str, int]) -> list[tuple[str, Any]]:
        # pandas stores its index last, where it would be taken for the target.
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        named = zip(table.column_names, table.columns, strict=True)
        fields: list[tuple[str, Any]] = []
        self.notes = []
        for name, column in sorted(named, key=lambda pair: pair[0] not in index):
            # A separator at the end of a CSV's rows becomes a column without a name or a type.
            is_nameless_index = name.startswith(("__index_level_", "__null_dask_index__"))
            if is_nameless_index or (not name and column.type == pa.null()):
                continue
            n_before = len(fields)
            for path, leaf in _leaves([name], [column]):
                if path in lengths:
                    fields += _elements(path, leaf, lengths[path])
                elif "binary" not in str(leaf.type):
                    fields.append((path, leaf))
            if len(fields) == n_before:
                self.notes.append(f"Left out column {name!r}: it holds bytes.")
        return fields

    def column(self, field: int, lines: list[int]) -> Any:
        return self.fields[field][1].take(pc.subtract(pa.array(lines, pa.int64()), self.first_line))

    def values(self, field: int, lines: list[int]) -> list[Any]:
        return self.column(field, lines).to_pylist()


def _batch(source: Columns, decimal: str, continues: bool = False) -> Batch:
    """Parquet has dictionaries only of texts, so pandas declares other categories by itself."""
    declared = (source.table.schema.pandas_metadata or {}).get("columns", [])
    categories = {c.get("field_name") for c in declared if c.get("pandas_type") == "categorical"}
    columns = [
        _typed_column(name, column, decimal, name in categories) for name, column in source.fields
    ]
    return Batch(source, columns, continues=continues, notes=source.notes)


def read(data: bytes, path: bytes, decimal: str, max_bytes: float) -> Batch:
    parts = parts_at(path) if path else (Part(data),)
    advice = "raise --max-memory"
    require_memory(stated := sum(map(stated_bytes, parts)), max_bytes, advice)
    require_memory(stated + repeated_bytes(parts), max_bytes, advice)
    table = _joined([part.with_keys(part.open().read()) for part in parts])
    return _batch(Columns(table, _vector_lengths([table])), decimal)


def memory_needed(path: bytes) -> float:
    parts = parts_at(path)
    return sum(map(stated_bytes, parts)) + repeated_bytes(parts)


def _tables(
    parts: tuple[Part, ...], n_rows: int, columns: list[str] | None = None
) -> Iterator[Any]:
    for part in parts:
        file = part.open(buffer_size=1 << 16, pre_buffer=False)
        for batch in file.iter_batches(n_rows, columns=columns):
            yield part.with_keys(pa.table(batch))


def batches(path: bytes, batch_bytes: int, max_rows: int, decimal: str) -> Iterator[Batch]:
    parts = parts_at(path)
    n_all = sum(part.open().metadata.num_rows for part in parts)
    if not n_all:
        yield Batch(Columns(pa.table({}), {}), [])
    empty = _joined([part.with_keys(part.open().schema_arrow.empty_table()) for part in parts])
    nested = [
        field.name for field in empty.schema if field.type.num_fields or _is_tensor(field.type)
    ]
    lengths = _vector_lengths(_tables(parts, 1024, nested) if nested else [])
    # A batch of text swells to eight times its bytes.
    n_rows = max(min(int(8 * batch_bytes * n_all / memory_needed(path)), max_rows), 100)
    n_read = 0
    for table in _tables(parts, n_rows):
        source = Columns(_joined([empty, table]) if len(parts) > 1 else table, lengths, n_read + 1)
        n_read += len(table)
        yield _batch(source, decimal, continues=n_read < n_all)


def _of_one_type(values: list[Any]) -> list[Any]:
    """JSON's numbers as floats, if those have all their digits, and else as decimals."""
    if all(is_float(value) for value in values if isinstance(value, Decimal)):
        return [float(value) if isinstance(value, Decimal) else value for value in values]
    return [Decimal(str(value)) if type(value) in (int, float) else value for value in values]


def _array(output: Output, column: OutputColumn) -> Any:
    source = output.source
    takes_answers = (
        bool(output.answers) and column.field is not None and column.field == output.target
    )
    if (
        isinstance(source, Columns)
        and column.field is not None
        and not (takes_answers or output.kept_rows)
    ):
        return source.column(column.field, output.lines)
    values = output.values(column)
    if Decimal in map(type, values):
        values = _of_one_type(values)
    is_empty = all(value is None for value in values)
    try:
        array = pa.array(values, pa.string() if is_empty else None)
    except (pa.ArrowException, OverflowError, TypeError):
        return pa.array([cell_text(value) or None for value in values], pa.string())
    if (
        (column.holds_classes or takes_answers)
        and isinstance(source, Columns)
        and output.target is not None
    ):
        # A class that came from another file may not fit the target's type.
        with contextlib.suppress(pa.ArrowException):
            return array.cast(source.fields[output.target][1].type)
    return array


def write(output: Output) -> bytes:
    source = output.source
    if isinstance(source, Columns) and output.extends(
        lambda field: source.fields[field][0] in source.table.column_names
    ):
        table = source.table
        table = table.drop_columns([name for name in table.column_names if name in output.replaced])
        rows = {line - source.first_line: k for k, line in enumerate(output.lines)}
        places = pa.array([rows.get(row) for row in range(len(table))], pa.int64())
        for column in output.columns:
            if column.field is None:
                table = table.append_column(column.name, _array(output, column).take(places))
            elif column.field == output.target and any(output.answers):
                place = table.column_names.index(name := source.fields[column.field][0])
                table = table.set_column(place, name, _array(output, column).take(places))
    else:
        arrays = [_array(output, column) for column in output.columns]
        table = pa.table(arrays, names=[column.name for column in output.columns])
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink)
    return sink.getvalue().to_pybytes()
