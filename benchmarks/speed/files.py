"""The inputs, each made once in build/bench/."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from .. import data
from ..accuracy.draws import Variant, keep_labels
from ..report import ROOT

FOLDER = ROOT / "build/bench"
TRAINING_ROWS = 60_000


def _made(name: str, make: Callable[[Path], object]) -> Path:
    path = FOLDER / name
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_stem("unfinished")
        make(unfinished)
        unfinished.rename(path)
    return path


def array(name: str, make: Callable[[], np.ndarray]) -> Path:
    return _made(f"{name}.npy", lambda path: np.save(path, make()))


def images(folder: Path, name: str, rows: slice = slice(None)) -> tuple[Path, Path]:
    """Pixels from 0 to 1, and their classes."""
    stem = f"{name}-{rows.start}-{rows.stop}"
    return (
        array(stem, lambda: data.load(folder, name).x[rows] / 255),
        array(f"{stem}-classes", lambda: data.load(folder, name).y[rows]),
    )


def few_labels(classes: Path) -> Path:
    """Five of each class, and NaN for the rest."""

    def make() -> np.ndarray:
        given = keep_labels(np.load(classes), Variant(5), np.random.default_rng(0))
        return np.where(given < 0, np.nan, given)

    return array(f"{classes.stem}-few", make)


def _curved_sheets(classes: np.ndarray, n_columns: int, seed: int) -> np.ndarray:
    """Each class is a curved surface of eight dimensions, with noise in all the others."""
    shapes, random = np.random.default_rng(0), np.random.default_rng(seed)
    x = 0.3 * random.standard_normal((len(classes), n_columns), np.float32)
    for label in range(10):
        slopes, offsets = shapes.normal(0, 0.5, (8, n_columns)), shapes.normal(0, 0.7, n_columns)
        place = random.standard_normal(((classes == label).sum(), 8))
        x[classes == label] += np.tanh(place @ slopes + offsets)
    return x


def synthetic(n_rows: int, n_columns: int) -> tuple[Path, Path]:
    classes = array(f"classes-{n_rows}", lambda: np.random.default_rng(0).integers(0, 10, n_rows))
    x = array(
        f"sheets-{n_rows}x{n_columns}", lambda: _curved_sheets(np.load(classes), n_columns, 1)
    )
    return x, classes


def table(n_rows: int, n_columns: int) -> Path:
    """Those rows with six decimals, and their class in the last column."""

    def make(path: Path) -> None:
        with path.open("wb") as file:
            for seed, first in enumerate(range(0, n_rows, 500_000)):
                classes = np.random.default_rng(seed).integers(0, 10, min(500_000, n_rows - first))
                x = _curved_sheets(classes, n_columns, seed + 1).astype(float).round(6)
                columns = {f"x{j}": x[:, j] for j in range(n_columns)} | {"class": classes}
                options = pyarrow.csv.WriteOptions(include_header=first == 0)
                pyarrow.csv.write_csv(pa.table(columns), file, options)

    return _made(f"table-{n_rows}x{n_columns}.csv", make)
