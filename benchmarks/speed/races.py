"""Ulmus against its peers, and against itself on less work."""

import json
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np

from ..report import markdown_table
from . import files
from .files import TRAINING_ROWS
from .processes import COMMAND, Measure, command, contender, core, process, race

COLUMNS = ["Seconds", "Peak MB", "Accuracy"]
Results = dict[str, Measure]


def label(rows: Path, classes: Path, per_class: int = 5, executable: Path = COMMAND) -> Measure:
    """Times the whole `label` command, and scores the rows whose labels it was not given."""
    labels, output = files.few_labels(classes, per_class), files.FOLDER / "labelled.npy"
    measure = command("label", rows, "--labels", labels, "-o", output, executable=executable)
    hidden = np.isnan(np.load(labels))
    measure.accuracy = 100 * np.mean((np.load(output) == np.load(classes))[hidden])
    return measure


def first_over_next(races: Iterable[tuple[str, Results]]) -> str:
    """A table of each work's results."""
    lines = []
    for work, results in races:
        (tool, first), *others = results.items()
        ratio = f"{first.seconds / others[0][1].seconds:.3g}" if others else ""
        lines += [[work, tool, *first.cells(), ratio]]
        lines += [["", name, *measure.cells(), ""] for name, measure in others]
    return markdown_table(["Work", "Tool", *COLUMNS, "Time over the next line"], lines)


def against_first(work: str, results: Results) -> list[list[str]]:
    first = next(iter(results.values()))
    return [
        [
            work if measure is first else "",
            name,
            *measure.cells(),
            f"{measure.seconds / first.seconds:.2f}",
        ]
        for name, measure in results.items()
    ]


def run_peers(folder: Path) -> str:
    digits, _ = files.images(folder, "MNIST", slice(10_000))
    fashion = [
        *files.images(folder, "Fashion-MNIST", slice(TRAINING_ROWS)),
        *files.images(folder, "Fashion-MNIST", slice(TRAINING_ROWS, None)),
    ]
    model, text = files.FOLDER / "model.ulmus", files.table(1_060_000, 50)
    graphs = race(
        {
            "Ulmus": partial(contender, "ulmus_l1", digits),
            "SPAMS": partial(contender, "spams_l1", digits),
            "local": partial(contender, "ulmus_l1", digits, 30),
        }
    )
    results = {
        "Global L1-graph, MNIST 10k": {name: graphs[name] for name in ("Ulmus", "SPAMS")},
        "Local L1-graph, 30 candidates": {
            "Ulmus": graphs["local"],
            "SPAMS, global": graphs["SPAMS"],
        },
        "ELM, 4,000 neurons, Fashion-MNIST": race(
            {
                "Ulmus": partial(contender, "ulmus_elm", "ELMClassifier", model, *fashion),
                "hpelm": partial(contender, "hpelm_elm", model, *fashion),
                "scikit-elm": partial(contender, "skelm_elm", *fashion),
                "Ulmus, P-ELM": partial(
                    contender, "ulmus_elm", "PretrainedELMClassifier", model, *fashion
                ),
            }
        ),
        f"Reading a {text.stat().st_size / 1e6:.0f} MB CSV": race(
            {
                "Ulmus": lambda: core("read", text)[0],
                "pandas": partial(contender, "pandas_csv", text),
                "pyarrow": partial(contender, "pyarrow_csv", text),
            }
        ),
    }
    lines = [line for item in results.items() for line in against_first(*item)]
    return markdown_table(["Work", "Tool", *COLUMNS, "Time ratio"], lines)


def _cross_validate(*arguments: object) -> Measure:
    measure, output = process(COMMAND, "evaluate", *arguments, "--json")
    measure.accuracy = 100 * json.loads(output)["accuracy"]
    return measure


def run_scaling(folder: Path) -> str:
    rows, classes = files.images(folder, "MNIST", slice(TRAINING_ROWS))
    elm = [
        rows,
        "--labels",
        classes,
        *["--method", "elm", "--scale", "none", "--n-hidden", "1000", "--quiet"],
    ]
    results = {
        "ELM, 1,000 neurons, MNIST 60k": race(
            {
                "One fit": lambda: process(COMMAND, "train", *elm, "--C=1", "-o", "/dev/null")[0],
                "10 folds x 6 values of C": partial(
                    _cross_validate, *elm, "--C=0.001,0.01,0.1,1,10,100"
                ),
            }
        ),
        "`label`, wide rows": race(
            {
                "MNIST 70k": partial(label, *files.images(folder, "MNIST")),
                "500,000 x 768 (1,536 MB)": partial(label, *files.synthetic(500_000, 768)),
            },
        ),
    }
    lines = [line for item in results.items() for line in against_first(*item)]
    return markdown_table(["Work", "Size", *COLUMNS, "Time ratio"], lines)
