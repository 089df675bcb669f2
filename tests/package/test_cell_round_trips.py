"""A user's cells come back as they were, between any two formats."""

import csv
import datetime
import json
from decimal import Decimal
from itertools import product
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

FORMATS = ["csv", "json", "jsonl", "parquet", "xlsx"]
PIECES = [
    "a",
    "É",
    "中",
    "😀",
    '"',
    "'",
    ",",
    ";",
    "\n",
    "\t",
    "\\",
    "<&>",
    "_x0041_",
    "=1",
    "NA",
    " ",
]


def random_columns(seed, n=24):
    random = np.random.default_rng(seed)

    def digits(count):
        return "".join(map(str, random.integers(1, 10, count)))

    makers = {
        "text": lambda: "t" + "".join(random.choice(PIECES, 4)),
        "code": lambda: str(random.choice(["007", "2.10", "2.1", "+1", "12E3", "1-2"])),
        "version": lambda: str(random.choice(["2.10", "2.1", "3"])),
        "whole": lambda: int(digits(random.integers(1, 19))),
        "float": lambda: float(random.normal() * 10.0 ** random.integers(-20, 14)),
        "decimal": lambda: Decimal(f"{digits(random.integers(1, 20))}.{digits(3)}"),
        "day": lambda: datetime.date(random.integers(1700, 2300), random.integers(1, 13), 28),
        "truth": lambda: bool(random.integers(2)),
    }
    columns = {
        n_: [make() if random.random() < 0.9 else None for _ in range(n)]
        for n_, make in makers.items()
    }
    return columns | {"x": [k % 2 + k / 99 for k in range(n)], "kind": ["a", "b", None] * (n // 3)}


def write(path, columns):
    rows = list(zip(*columns.values(), strict=True))
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows([columns, *rows])
    elif path.suffix == ".parquet":
        pq.write_table(pa.table(columns), path)
    elif path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
            sheet = book.add_worksheet()
            for line, row in enumerate([list(columns), *rows]):
                # What a worksheet cannot hold, people keep as text.
                fits = [type(v) in (str, bool) or v is None or len(str(v)) < 9 for v in row]
                sheet.write_row(
                    line, 0, [v if fit else str(v) for v, fit in zip(row, fits, strict=True)]
                )
    else:

        def spelt(value):
            return str(value) if isinstance(value, Decimal) else json.dumps(value, default=str)

        pairs = [
            [f'"{name}": {spelt(v)}' for name, v in zip(columns, row, strict=True)] for row in rows
        ]
        lines = ["{" + ", ".join(row) + "}" for row in pairs]
        path.write_text(f"[{', '.join(lines)}]" if path.suffix == ".json" else "\n".join(lines))


def read(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    if path.suffix == ".csv":
        with path.open(newline="") as file:
            return list(csv.DictReader(file))
    if path.suffix == ".xlsx":
        header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
        return [dict(zip(header, row, strict=True)) for row in rows]
    text = path.read_text()
    array = text if path.suffix == ".json" else f"[{','.join(text.splitlines())}]"
    return json.loads(array, parse_float=Decimal)


def is_same(cell, value):
    if value is None:
        return cell in (None, "")
    if type(value) in (int, float, Decimal):
        return Decimal(str(cell)) == Decimal(str(value))
    return str(cell) == str(value)


@pytest.mark.parametrize(("source", "output"), list(product(FORMATS, FORMATS)))
def test_cells_come_back_as_they_were(run, source, output):
    columns = random_columns(seed=5 * FORMATS.index(source) + FORMATS.index(output))
    write(Path(f"in.{source}"), columns)
    ignored = ",".join(list(columns)[:-2])
    run("label", f"in.{source}", "--ignore", ignored, "--method=elm", "-o", f"out.{output}")
    rows = read(Path(f"out.{output}"))
    changed = [
        (name, value, row[name])
        for name, values in columns.items()
        for value, row in zip(values, rows, strict=True)
        if not is_same(row[name], value)
    ]
    assert not changed
