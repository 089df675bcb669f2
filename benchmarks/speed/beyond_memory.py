"""Streaming, and Dask. Each runs once."""

from pathlib import Path

from ..report import markdown_table
from . import files
from .processes import COMMAND, contender, process
from .races import COLUMNS, label


def run(folder: Path) -> str:
    text, model = files.table(10_000_000, 20), files.FOLDER / "model.ulmus"
    size, limit = f"{text.stat().st_size / 1e9:.1f} GB", ("--max-memory", "1GB", "--quiet")
    fit = ("--method", "elm", "--n-hidden", 500, "--C", 1, "-o", model)
    mnist, classes = files.images(folder, "MNIST")
    results = {
        f"`train`, 10 million x 20 ({size} of CSV), 500 neurons, `--max-memory 1GB`": process(
            COMMAND, "train", text, *fit, *limit
        )[0],
        "`predict`, the same file and limit": process(
            COMMAND, "predict", model, text, "-o", "/dev/null", *limit
        )[0],
        "`label`, MNIST 70k, one process": label(mnist, classes),
    }
    for count in (2, 16):
        results[f"The same on Dask, two workers, {count} partitions"] = contender(
            "ulmus_dask", mnist, files.few_labels(classes), classes, count
        )
    return markdown_table(["Work", *COLUMNS], [[name, *m.cells()] for name, m in results.items()])
