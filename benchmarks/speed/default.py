"""The default method as people run it, beside another tool or setting where there is one."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from ..report import ROOT, markdown_table
from . import files
from .processes import COMMAND, PIP_COMMAND, Measure, contender, core, process, race
from .races import Results, first_over_next, label
from .timing import seconds_of

SHORT_TURNS = 15


@contextmanager
def _busy_cores() -> Iterator[None]:
    loops = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in os.sched_getaffinity(0)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def _short(*line: object) -> Callable[[], Measure]:
    """A command that is too quick and small to need warm memory."""
    run = partial(subprocess.run, list(map(str, line)), stdout=subprocess.DEVNULL, check=True)
    return lambda: Measure(seconds_of(run), np.nan)


def _demo(*flags: str) -> Callable[[], Measure]:
    digits = ROOT / "examples/digits.csv"
    return _short(COMMAND, "label", digits, "-o", files.FOLDER / "digits.csv", "--quiet", *flags)


def _races(folder: Path) -> Iterator[tuple[str, Results]]:
    with _busy_cores():
        runners = {"Ulmus": _demo(), "`--threads 1`": _demo("--threads=1")}
        busy = race(runners, SHORT_TURNS)
    yield "`label` on the demo, every core busy", busy
    yield "The same, idle", race({"Ulmus": _demo()}, SHORT_TURNS)
    runners = {
        "`ulmus --version`": _short(PIP_COMMAND, "--version"),
        "`import numpy`": _short(sys.executable, "-c", "import numpy"),
    }
    yield "Starting the pip command", race(runners, SHORT_TURNS)

    mnist, classes = files.images(folder, "MNIST")
    spreading = contender("label_spreading", mnist, files.few_labels(classes), classes)
    medians = race({"Ulmus": partial(label, mnist, classes)})
    yield "`label`, MNIST 70k", medians | {"LabelSpreading, once": spreading}
    runners = {
        f"{n:,} classes, {2 * n:,} labels": partial(label, *files.clusters(n), 2)
        for n in (1000, 10)
    }
    yield "`label`, 10,000 x 32", race(runners)
    million = files.synthetic(1_000_000, 50)
    yield "1,000,000 x 50, once", {"Ulmus": label(*million)}

    mixed = files.mixed(folder, 1_000_000)
    yield (
        "1,000,000 mixed rows, 1,000 labels",
        race({n: partial(contender, f"{n.lower()}_table", mixed) for n in ("Ulmus", "CatBoost")}),
    )
    text = files.long_numbers(400_000, 50)
    runners = {
        "Ulmus": lambda: core("read", text)[0],
        "pyarrow": partial(contender, "pyarrow_csv", text),
    }
    yield f"Reading {text.stat().st_size / 1e6:.0f} MB of 17-digit numbers", race(runners, 5)
    for name in ("churn", "spambase"):
        path = folder / f"tables/{name}.csv.gz"
        yield (
            f"1,000 calls of `predict`, each on a row of {name}",
            race({n: partial(contender, "one_row", n, path) for n in ("Ulmus", "LightGBM")}),
        )


def _unreached(rows: Path, classes: Path, *flags: str) -> str:
    labels, output = files.few_labels(classes, 10), files.FOLDER / "labelled.npy"
    _, printed = process(
        COMMAND, "label", rows, "--labels", labels, "-o", output, *flags, errors=True
    )
    accuracy = 100 * np.mean(np.load(output) == np.load(classes))
    return (
        f"{'some' if 'no label reaches' in printed else 'none'} unreached and {accuracy:.2f}% right"
    )


def run(folder: Path) -> str:
    return (
        f"{first_over_next(_races(folder))}\n\n"
        "200,000 points of the plane, in two Gaussians six deviations apart with 20 labels, leave "
        f"{_unreached(*files.blobs())}.\nWith `--scale center`, which puts them all in one long "
        f"graph, they leave {_unreached(*files.blobs(), '--scale=center')}."
    )


def run_profile(folder: Path) -> str:
    mnist, classes = files.images(folder, "MNIST")
    turns = [core("profile", mnist, files.few_labels(classes))[1] for _ in range(3)]
    stages = {
        "features": "Scaling and principal components",
        "neighbors": "Approximate neighbours",
        "codes": "Codes, and the rest of the graph",
        "learners": "Learners and stacking",
        "mbo": "MBO",
        "networks": "Distillation",
    }
    seconds, bare = (
        {key: np.median([turn[key + suffix] for turn in turns]) for key in stages}
        for suffix in ("", "_bare")
    )
    lines = [
        [
            name,
            f"{seconds[key]:.2f}",
            f"{seconds[key] / sum(seconds.values()):.0%}",
            f"{bare[key]:.3f}",
            f"{seconds[key] / bare[key]:.1f}",
        ]
        for key, name in stages.items()
    ]
    return markdown_table(["Stage", "Seconds", "Share", "Bare seconds", "Ratio"], lines)
