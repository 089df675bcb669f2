"""What the core asks of Python; see src/io/host.hpp. Each library is imported when it is needed.

A ValueError here becomes the core's message.
"""

import os
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

from ._extras import failing_as
from ._extras import installing as installing
from ._formats.tables import Batch, Output, OutputColumn, Source

DAMAGED = "it is damaged, or not of this format"


def default_encoder(is_text: bool, cells: list[bytes]) -> tuple[str, str] | None:
    from . import _encoders

    return _encoders.default_encoder(is_text, cells)


def open_encoder(is_text: bool, name: bytes, fingerprint: str) -> Any:
    from . import _encoders

    return _encoders.open_encoder(is_text, os.fsdecode(name), fingerprint)


def read_worksheet(data: bytes, part: bytes, decimal: str, max_bytes: float) -> Source:
    from ._formats import workbook

    with failing_as(DAMAGED):
        return workbook.read(data, os.fsdecode(part), decimal, max_bytes)


def read_json(data: bytes, decimal: str) -> Batch:
    from ._formats import json_rows

    with failing_as(DAMAGED):
        return json_rows.read(data, decimal)


def read_parquet(data: bytes, path: bytes, decimal: str, max_bytes: float) -> Batch:
    from ._formats import parquet

    with failing_as(DAMAGED):
        return parquet.read(data, path, decimal, max_bytes)


def parquet_bytes(path: bytes) -> float:
    from ._formats import parquet

    with failing_as(DAMAGED):
        return parquet.memory_needed(path)


def parquet_batches(path: bytes, batch_bytes: int, max_rows: int, decimal: str) -> Iterator[Batch]:
    from ._formats import parquet

    with failing_as(DAMAGED):
        yield from parquet.batches(path, batch_bytes, max_rows, decimal)


def write_table(extension: str, columns: list[tuple[Any, ...]], *rest: Any) -> bytes:
    modules = {".xlsx": "workbook", ".xlsm": "workbook", ".parquet": "parquet"}
    output = Output(extension, [OutputColumn(*column) for column in columns], *rest)
    with failing_as("cannot write it"):
        module = import_module(f"._formats.{modules.get(extension, 'json_rows')}", __package__)
        return module.write(output)


def open_parquet_joiner(folder: bytes) -> Any:
    from ._formats.parquet_joiner import Joiner

    return Joiner(os.fsdecode(folder))


def open_documents() -> Callable[[str, bytes, str, int], bytes]:
    from ._formats import documents

    return documents.extract_text


def open_report() -> Callable[[str], str]:
    from . import _report

    return _report.open_report()


def open_page(port: int, proxy: bytes) -> Callable[[Any], None]:
    from . import _page

    return _page.open_page(port, os.fsdecode(proxy))


def mat_names(path: bytes) -> tuple[list[str], bool]:
    from ._formats import mat

    return mat.names(os.fsdecode(path))


def mat_array(path: bytes, name: str) -> tuple[Any, ...]:
    from ._formats import mat

    return mat.array(os.fsdecode(path), name)
