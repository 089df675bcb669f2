"""The files that make up a Parquet table, and the memory that they unpack to."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from .._extras import RefusalError, require

pa = require("pyarrow", "files")
pc = require("pyarrow.compute", "files")
pq = require("pyarrow.parquet", "files")

# What a fit and an output take for each, beside a text's own bytes.
BYTES_PER_VALUE, BYTES_PER_ROW = 40, 400

Keys = tuple[tuple[str, str | None], ...]  # The columns that folders' names hold, as in year=2024.


class Part(NamedTuple):
    contents: bytes | Path
    keys: Keys = ()
    version: tuple[int, int] = (0, 0)  # A file's size and time, so that a changed one differs.

    def open(self, **options: Any) -> Any:
        contents = self.contents
        is_path = isinstance(contents, Path)
        stream = pa.OSFile(os.fsencode(contents)) if is_path else pa.BufferReader(contents)
        # Spark's timestamps reach the year 9999, and nanoseconds only 2262.
        return pq.ParquetFile(stream, coerce_int96_timestamp_unit="us", **options)

    def with_keys(self, table: Any) -> Any:
        """They go first, as the last column is the target."""
        for key, value in reversed(self.keys):
            if key not in table.column_names:
                table = table.add_column(
                    0, key, pa.repeat(pa.scalar(value, pa.string()), len(table))
                )
        return table


def _file_part(file: Path, folders: tuple[str, ...] = ()) -> Part:
    pairs = [unquote(folder).partition("=") for folder in folders if "=" in folder]
    keys = {key: None if v == "__HIVE_DEFAULT_PARTITION__" else v for key, _, v in pairs}
    status = file.stat()
    return Part(file, tuple(keys.items()), (status.st_size, status.st_mtime_ns))


def parts_at(path: bytes) -> tuple[Part, ...]:
    """A file, or a folder's files but the hidden ones, with part.2 before part.10."""
    root = Path(os.fsdecode(path))
    if not root.is_dir():
        return (_file_part(root),)
    files = [
        file.relative_to(root)
        for file in root.rglob("*.[pP][aA][rR][qQ][uU][eE][tT]")
        if file.is_file()
    ]
    files.sort(key=lambda file: re.sub(r"\d+", lambda number: number[0].zfill(20), str(file)))
    parts = tuple(
        _file_part(root / file, file.parent.parts)
        for file in files
        if not any(name.startswith((".", "_")) and "=" not in name for name in file.parts)
    )
    if not parts:
        raise RefusalError("all of the folder's Parquet files are hidden")
    return parts


def _chunks(file: Any) -> Iterator[Any]:
    for k in range(file.num_row_groups):
        group = file.metadata.row_group(k)
        yield from map(group.column, range(group.num_columns))


def stated_bytes(part: Part) -> float:
    """By the file's footer alone."""
    file = part.open()
    of_chunks = (BYTES_PER_VALUE * c.num_values + c.total_uncompressed_size for c in _chunks(file))
    return sum(of_chunks) + BYTES_PER_ROW * file.metadata.num_rows


def _repeated_bytes(part: Part) -> float:
    file = part.open()
    coded = {c.path_in_schema for c in _chunks(file) if c.has_dictionary_page}
    texts = (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())
    names = [
        field.name for field in file.schema_arrow if field.name in coded and field.type in texts
    ]
    total = 0
    for batch in part.open(read_dictionary=names).iter_batches(columns=names) if names else []:
        for column in batch.columns:
            total += pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
    return 3 * total  # An output holds them twice more.


@lru_cache(maxsize=1)
def repeated_bytes(parts: tuple[Part, ...]) -> float:
    """Of the texts that a file holds once, in a dictionary, for any number of rows. It takes a pass
    over the table, and a command asks before each of its own."""
    return sum(map(_repeated_bytes, parts))
