"""Each command's time and memory on ten times the rows, with ten times the labels."""

from functools import partial
from pathlib import Path

import pandas as pd

from ..page import serving
from ..report import markdown_table
from . import files
from .processes import Measure, command, race
from .timing import seconds_of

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
    "serve",
    "cluster DATA --target leaves",
    "graph DATA",
)


def _serving(rows: Path) -> Measure:
    """From the start to the first question."""
    x = pd.read_csv(rows).iloc[:, :-1]

    def start() -> None:
        with serving(x):
            pass

    return Measure(seconds_of(start), float("nan"))


def _measure(line: str, n_rows: int) -> Measure:
    rows, _ = files.customers(n_rows, n_rows // ROWS_PER_LABEL)
    if line == "serve":
        return _serving(rows)
    model = files.FOLDER / f"model-{n_rows}.ulmus"
    words = {"DATA": rows, "MODEL": model, "PAGE": model.with_suffix(".html")}
    return command(*(words.get(word, word) for word in line.split()))


def run(_folder: Path) -> str:
    lines = []
    for line in LINES:
        small, large = race({f"{n}": partial(_measure, line, n) for n in SIZES}, 1).values()
        ratios = Measure(large.seconds / small.seconds, large.megabytes / small.megabytes)
        seconds, megabytes, _ = zip(small.cells(), large.cells(), strict=True)
        growth = "" if line == "serve" else f"{ratios.megabytes:.1f}"
        lines.append([f"`{line}`", *seconds, f"{ratios.seconds:.1f}", *megabytes, growth])
    sizes = [f"{n:,} rows" for n in SIZES]
    header = [*(f"Seconds, {size}" for size in sizes), "Ratio", *(f"MB, {s}" for s in sizes)]
    return markdown_table(["Command", *header, "Ratio"], lines)
