"""Work that could grow faster than its size, beside a peer or a lighter form of the same work."""

import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from ..page import serving
from ..report import ROOT
from . import files
from .processes import PIP_COMMAND, Measure, command, contender, core, race
from .races import Results, first_over_next
from .timing import seconds_of

TEST_ROWS = 20_000
EARLIER_ANSWERS = 3000
TIMED_ANSWERS = 30
OUTPUT = files.FOLDER / "output.csv"
pip_command = partial(command, executable=PIP_COMMAND)


def _fits(rows: Path, n_labels: int, n_turns: int) -> Results:
    tools = ("Ulmus", "CatBoost")
    return race({t: partial(contender, "many_labels", t, rows, n_labels) for t in tools}, n_turns)


def _explaining(n_columns: int) -> Measure:
    rows, _ = files.customers(2000, 200, n_columns - 5)
    return command("label", rows, "--explain", "-o", OUTPUT)


def _answering(ending: str) -> Measure:
    """The median request that records an answer, in a sheet that has many already."""
    path, classes = files.customers(10_000, 0)
    x, truth = pd.read_csv(path).iloc[:, :-1], np.load(classes).astype(int)
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(x, "--answers", f"{folder}/answers.{ending}") as page,
    ):
        for label in (0, 1):
            page.send(np.flatnonzero(truth[:EARLIER_ANSWERS] == label).tolist(), label)
        page.wait_for_fit()
        times = [seconds_of(partial(page.answer, truth)) for _ in range(TIMED_ANSWERS)]
    return Measure(statistics.median(times), np.nan)


def _races(folder: Path) -> Iterator[tuple[str, Results]]:
    yield "A fit to churn's 5,000 rows", _fits(folder / "tables/churn.csv.gz", 5000, 3)
    for count, n_turns in ((5000, 3), (50_000, 1)):
        rows, _ = files.customers(count + TEST_ROWS, count + TEST_ROWS)
        yield f"A fit to {count:,} customers", _fits(rows, count, n_turns)

    rows, _ = files.customers(5000, 5000)
    runners = {
        "`review`": partial(command, "review", rows, "-o", "/dev/null"),
        "`train`": partial(command, "train", rows, "-o", "/dev/null"),
    }
    yield "5,000 labelled customers", race(runners)
    runners = {f"{count} columns": partial(_explaining, count) for count in (200, 20)}
    yield "`label --explain`, 2,000 customers", race(runners)

    inputs = {
        "3,000 texts from the cache": files.texts(folder, "news", 3000, 100),
        "The demo": ROOT / "examples/digits.csv",
    }
    runners = {name: partial(pip_command, "label", at, "-o", OUTPUT) for name, at in inputs.items()}
    race(runners, 1)  # This fills the cache.
    yield "`label`", race(runners, 7)

    rows, _ = files.customers(100_000, 200)
    runners = {
        f"To {ending}": partial(pip_command, "label", rows, "-o", OUTPUT.with_suffix(ending))
        for ending in (".xlsx", ".csv")
    }
    yield "`label`, a CSV of 100,000 customers", race(runners)

    def matching(n_rows: int) -> Measure:
        return core("read", *files.answered_categories(n_rows))[0]

    runners = {f"{count:,} rows": partial(matching, count) for count in (100_000, 10_000)}
    yield "Matching a sheet to sorted categories", race(runners, 5)
    runners = {f"A sheet in .{ending}": partial(_answering, ending) for ending in ("xlsx", "csv")}
    yield f"An answer on the page, after {EARLIER_ANSWERS:,}", race(runners)


def run(folder: Path) -> str:
    return first_over_next(_races(folder))
