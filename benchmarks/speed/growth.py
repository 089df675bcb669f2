"""Each command's time and memory on ten times the rows, with ten times the labels."""

import time
from functools import partial
from pathlib import Path

import pandas as pd

from ..page import serving
from ..report import markdown_table
from . import files
from .processes import COMMAND, PIP_COMMAND, Measure, command, race

SIZES = (20_000, 200_000)
ROWS_PER_LABEL = 100
LINES = (
    "label DATA",
    "label DATA --explain",
    "label DATA --report PAGE",
    "train DATA -o MODEL",
    "predict MODEL DATA",
    "evaluate DATA",
    "review DATA",
    "suggest DATA",
    "suggest DATA --find yes",
    "serve DATA",
    "cluster DATA --target leaves",
    "graph DATA",
)
# More labels make a larger model, so the commands that mostly apply it also run without more.
APPLYING = ("label DATA --explain", "predict MODEL DATA")


def _serving(rows: Path) -> Measure:
    """From writing the data to the first question."""
    x = pd.read_csv(rows, low_memory=False).iloc[:, :-1]
    start = time.perf_counter()
    with serving(x) as page:
        seconds = time.perf_counter() - start
        status = Path(f"/proc/{page.process_id}/status").read_text()
    return Measure(seconds, int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6)


def _measure(line: str, n_rows: int, labels_grow: bool) -> Measure:
    n_labels = (n_rows if labels_grow else SIZES[0]) // ROWS_PER_LABEL
    rows, _ = files.customers(n_rows, n_labels)
    if line == "serve DATA":
        return _serving(rows)
    model = files.FOLDER / f"model-{n_labels}.ulmus"
    words = {"DATA": rows, "MODEL": model, "PAGE": model.with_suffix(".html")}
    executable = PIP_COMMAND if "PAGE" in line else COMMAND
    return command(*(words.get(word, word) for word in line.split()), executable=executable)


def _cells(line: str, labels_grow: bool) -> list[str]:
    small, large = race(
        {f"{n}": partial(_measure, line, n, labels_grow) for n in SIZES}, 1
    ).values()
    seconds, megabytes, _ = zip(small.cells(), large.cells(), strict=True)
    return [
        f"`{line}`" + ("" if labels_grow else ", with the same labels"),
        *seconds,
        f"{large.seconds / small.seconds:.1f}",
        *megabytes,
        f"{large.megabytes / small.megabytes:.1f}",
    ]


def run(_folder: Path) -> str:
    lines = [_cells(line, True) for line in LINES] + [_cells(line, False) for line in APPLYING]
    sizes = [f"{n:,} rows" for n in SIZES]
    header = [*(f"Seconds, {size}" for size in sizes), "Ratio", *(f"MB, {s}" for s in sizes)]
    return markdown_table(["Command", *header, "Ratio"], lines)
