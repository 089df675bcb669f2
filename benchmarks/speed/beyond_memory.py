"""Streaming, and Dask. Each runs once."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..report import markdown_table
from . import files
from .processes import Measure, command, contender
from .races import COLUMNS, label

MILLION = 1_000_000
LABELS = 1000
LIMIT = ("--max-memory", "1GB")


def _label_customers(n_rows: int, *flags: str) -> Measure:
    """It is scored on the first million rows, less the labelled ones."""
    (rows, classes), output = files.customers(n_rows, LABELS), files.FOLDER / "output.csv"
    measure = command("label", rows, "-o", output, *flags)
    found = pd.read_csv(output, usecols=["ulmus_predicted"], nrows=MILLION)["ulmus_predicted"]
    measure.accuracy = 100 * np.mean(((found == "yes") == np.load(classes)[:MILLION])[LABELS:])
    return measure


def run(folder: Path) -> str:
    text, model = files.table(10 * MILLION, 20), files.FOLDER / "model.ulmus"
    size = f"{text.stat().st_size / 1e9:.1f} GB"
    fit = ("--method", "elm", "--n-hidden", 500, "--C", 1, "-o", model)
    mnist, classes = files.images(folder, "MNIST")
    results = {
        "`label`, a million customers, in memory": _label_customers(MILLION),
        "The same, `--max-memory 1GB`": _label_customers(MILLION, *LIMIT),
        "Ten million of them, the same limit": _label_customers(10 * MILLION, *LIMIT),
        f"`train`, 10 million x 20 ({size} of CSV), 500 neurons, the same limit": command(
            "train", text, *fit, *LIMIT
        ),
        "`predict`, the same file and limit": command(
            "predict", model, text, "-o", "/dev/null", *LIMIT
        ),
        "`label`, MNIST 70k, one process": label(mnist, classes),
    }
    for count in (2, 16):
        results[f"The same on Dask, two workers, {count} partitions"] = contender(
            "ulmus_dask", mnist, files.few_labels(classes), classes, count
        )
    return markdown_table(["Work", *COLUMNS], [[name, *m.cells()] for name, m in results.items()])
