"""One Parquet file from those of its batches, with only one of them in memory at a time."""

import io
import tempfile
from collections.abc import Iterator
from typing import Any

from .._extras import failing_as, require

pa = require("pyarrow", "files")
pq = require("pyarrow.parquet", "files")


def _wider(first: Any, second: Any) -> Any:
    """A type that holds the values of both. Only text holds both numbers and words."""
    schemas = [pa.schema([("", kind)]) for kind in (first, second)]
    try:
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except pa.ArrowException:
        return pa.string()


class Joiner:
    """A column's type is known only after its last batch, so batches wait in a nameless file."""

    def __init__(self, folder: str) -> None:
        with failing_as("cannot write it"):
            self._waiting = tempfile.TemporaryFile(dir=folder or None)  # noqa: SIM115
        self._sizes: list[int] = []
        self._first_schema: Any = None
        self._types: dict[int, Any] = {}  # Of the columns that have had a value.
        self._pieces = self._joined()

    def add(self, file: bytes) -> None:
        with failing_as("cannot write it"):
            table = pq.ParquetFile(pa.BufferReader(file)).read()
            self._first_schema = self._first_schema or table.schema
            for k, column in enumerate(table.columns):
                if column.null_count < len(column):
                    known = self._types.setdefault(k, column.type)
                    self._types[k] = known if known == column.type else _wider(known, column.type)
            self._sizes.append(self._waiting.write(file))

    def _joined(self) -> Iterator[bytes]:
        first = self._first_schema
        fields = [field.with_type(self._types.get(k, field.type)) for k, field in enumerate(first)]
        schema, sink = pa.schema(fields, first.metadata), _Sink()
        self._waiting.seek(0)
        with self._waiting, pq.ParquetWriter(sink, schema) as writer:
            for size in self._sizes:
                table = pq.ParquetFile(pa.BufferReader(self._waiting.read(size))).read()
                writer.write_table(table.cast(schema))
                yield sink.taken()
        yield sink.taken()

    def next_piece(self) -> bytes:
        with failing_as("cannot write it"):
            return next(filter(None, self._pieces), b"")


class _Sink(io.BytesIO):
    def taken(self) -> bytes:
        """What was written since the last call."""
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written
