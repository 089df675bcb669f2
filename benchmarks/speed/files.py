"""The inputs, each made once in build/bench/."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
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


def few_labels(classes: Path, per_class: int = 5) -> Path:
    """NaN for the other rows."""

    def make() -> np.ndarray:
        given = keep_labels(np.load(classes), Variant(per_class), np.random.default_rng(0))
        return np.where(given < 0, np.nan, given)

    return array(f"{classes.stem}-{per_class}-each", make)


def _curved_surfaces(classes: np.ndarray, n_columns: int, seed: int) -> np.ndarray:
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
        f"surfaces-{n_rows}x{n_columns}", lambda: _curved_surfaces(np.load(classes), n_columns, 1)
    )
    return x, classes


def clusters(n_classes: int) -> tuple[Path, Path]:
    """10,000 rows of 32 columns, in equally large Gaussian classes that overlap a little."""
    random, y = np.random.default_rng(0), np.arange(10_000) % n_classes
    x = random.standard_normal((n_classes, 32))[y] + 0.7 * random.standard_normal((len(y), 32))
    return array(f"clusters-{n_classes}", lambda: x), array(f"in-turn-{n_classes}", lambda: y)


def blobs() -> tuple[Path, Path]:
    """200,000 points of the plane, in two Gaussians six deviations apart."""
    y = np.arange(200_000) % 2
    x = np.random.default_rng(0).standard_normal((len(y), 2)) + 6 / np.sqrt(2) * y[:, None]
    return array("blobs", lambda: x), array("blobs-classes", lambda: y)


def enlarged(path: Path, n_rows: int) -> pd.DataFrame:
    """Rows drawn from a table, with noise on its measurements."""
    random = np.random.default_rng(0)
    rows = pd.read_csv(path).sample(n_rows, replace=True, random_state=0)
    for name in rows.select_dtypes(float):
        rows[name] *= random.normal(1, 0.05, n_rows)
    return rows.reset_index(drop=True)


def mixed(folder: Path, n_rows: int) -> Path:
    return _made(
        f"churn-{n_rows}.parquet",
        lambda path: enlarged(folder / "tables/churn.csv.gz", n_rows).to_parquet(path),
    )


def _customers(n_rows: int, n_numbers: int, seed: int) -> pd.DataFrame:
    """Independent rows: amounts, counts and measurements, five columns of categories, and a class.

    The class is a noisy function of ten of the columns, with steps and interactions.
    """
    random = np.random.default_rng(seed)
    z = random.standard_normal((n_numbers, n_rows))
    z[1:] = 0.8 * z[1:] + 0.6 * z[:-1]
    forms = (lambda x: np.exp(3 + x), lambda x: np.floor(np.exp(1 + x / 2)), lambda x: 50 + 10 * x)
    columns = {f"x{j}": forms[j % 3](x).round(2) for j, x in enumerate(z)}
    codes = [random.integers(0, n_levels, n_rows) for n_levels in (2, 3, 5, 12, 50)]
    for j, code in enumerate(codes):
        columns[f"c{j}"] = pd.Categorical.from_codes(code, [f"v{k}" for k in range(50)])
    logit = 2 * z[0] * z[2] + 3 * np.tanh(z[3] - z[5]) + 3 * (z[6] > 1) - 1
    logit += (4 * codes[0] - 2) * z[8] + codes[2] - 2 + np.sin(codes[4])
    columns["leaves"] = np.where(logit > random.logistic(size=n_rows), "yes", "no")
    return pd.DataFrame(columns)


def customers(n_rows: int, n_labels: int, n_numbers: int = 15) -> tuple[Path, Path]:
    """A CSV of such rows, of which the first have their class, and all rows' classes.

    A shorter file has the first rows of a longer one.
    """
    stem, size = f"customers-{n_rows}x{n_numbers}", 10_000

    def parts() -> Iterator[pd.DataFrame]:
        for first in range(0, n_rows, size):
            yield _customers(size, n_numbers, first)[: n_rows - first]

    def make(path: Path) -> None:
        with path.open("wb") as file:
            for k, part in enumerate(parts()):
                part["leaves"] = part["leaves"].mask(k * size + part.index >= n_labels)
                options = pyarrow.csv.WriteOptions(include_header=k == 0, quoting_style="none")
                pyarrow.csv.write_csv(pa.table(part), file, options)

    truth = array(
        f"{stem}-classes", lambda: np.concatenate([part["leaves"] == "yes" for part in parts()])
    )
    return _made(f"{stem}-{n_labels}.csv", make), truth


def answered_categories(n_rows: int) -> tuple[Path, Path]:
    """Distinct rows in six columns of ten categories, and a sheet that answers half of them.

    The rows have been sorted anew since the sheet was made.
    """
    random = np.random.default_rng(0)
    codes = random.choice(10**6, n_rows, replace=False)
    rows = pd.DataFrame({f"c{j}": codes // 10**j % 10 for j in range(6)}).map("v{}".format)
    sheet = rows.assign(ulmus_row=rows.index + 1, kind=np.where(codes % 2, "yes", "no"))[::2]
    rows = rows.assign(kind="").sort_values(list(rows))
    return (
        _made(f"categories-{n_rows}.csv", partial(rows.to_csv, index=False)),
        _made(f"categories-{n_rows}-sheet.csv", partial(sheet.to_csv, index=False)),
    )


def texts(folder: Path, name: str, n_rows: int, n_labels: int) -> Path:
    """A CSV of a sample of the texts, of which the first have their class."""

    def make(path: Path) -> None:
        rows = pd.read_csv(folder / f"texts/{name}.csv.gz").sample(n_rows, random_state=0)
        rows.iloc[n_labels:, -1] = None
        rows.to_csv(path, index=False)

    return _made(f"{name}-{n_rows}-{n_labels}.csv", make)


def long_numbers(n_rows: int, n_columns: int) -> Path:
    """A CSV of numbers such as -1.2345678901234567e-08, and a class."""

    def make(path: Path) -> None:
        random = np.random.default_rng(0)
        x = random.standard_normal((n_rows, n_columns)) * 10.0 ** random.integers(-9, 9, n_columns)
        header = ",".join([*(f"x{j}" for j in range(n_columns)), "class"])
        rows = np.c_[x, random.integers(0, 10, n_rows)]
        np.savetxt(path, rows, ["%.16e"] * n_columns + ["%d"], ",", header=header, comments="")

    return _made(f"long-{n_rows}x{n_columns}.csv", make)


def table(n_rows: int, n_columns: int) -> Path:
    """The synthetic rows with six decimals, and their class in the last column."""

    def make(path: Path) -> None:
        with path.open("wb") as file:
            for seed, first in enumerate(range(0, n_rows, 500_000)):
                classes = np.random.default_rng(seed).integers(0, 10, min(500_000, n_rows - first))
                x = _curved_surfaces(classes, n_columns, seed + 1).astype(float).round(6)
                columns = {f"x{j}": x[:, j] for j in range(n_columns)} | {"class": classes}
                options = pyarrow.csv.WriteOptions(include_header=first == 0)
                pyarrow.csv.write_csv(pa.table(columns), file, options)

    return _made(f"table-{n_rows}x{n_columns}.csv", make)
