"""An answer and the next question, beside a cold fit to the same labels."""

import statistics
import time
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import ulmus

from .. import data
from ..page import serving
from ..report import markdown_table
from .files import enlarged
from .timing import seconds_of

ANSWERS = 100
SEARCHES = 20
LARGE = 100_000


def _cases(folder: Path) -> Iterator[tuple[str, Any, np.ndarray]]:
    usps = data.load(folder, "USPS")
    yield "USPS, 9,298 rows", usps.x, usps.y
    texts = pd.read_csv(folder / "texts/banking77.csv.gz", nrows=10_000)
    yield "10,000 banking texts", texts.iloc[:, :1], pd.factorize(texts.iloc[:, 1])[0]
    digits, clothes = data.load(folder, "MNIST"), data.load(folder, "Fashion-MNIST")
    yield (
        "100,000 images of MNIST and Fashion-MNIST",
        np.concatenate([digits.x, clothes.x])[:LARGE],
        np.concatenate([digits.y, clothes.y + 10])[:LARGE],
    )
    rows = enlarged(folder / "tables/churn.csv.gz", LARGE)
    yield (
        "100,000 rows drawn from churn, with noise",
        rows.iloc[:, :-1],
        pd.factorize(rows.iloc[:, -1])[0],
    )


def _searches(x: Any) -> list[dict[str, Any]]:
    """Texts are searched for words that no cache has, and other data for rows like one."""
    if not isinstance(x, pd.DataFrame) or x.shape[1] > 1:
        return [{"like": row} for row in range(SEARCHES)]
    return [{"query": f"{text[:20]} {time.time()}"} for text in x.iloc[:SEARCHES, 0]]


def _row(name: str, x: Any, y: np.ndarray) -> list[str]:
    session = ulmus.Session(x)
    rows = list(session.suggest())

    def step() -> None:
        session.answer(rows[-1], y[rows[-1]])
        rows.extend(session.suggest())

    in_session = statistics.mean(seconds_of(step) for _ in range(ANSWERS))
    session.cancel()
    given = np.full(len(y), -1)
    given[rows[:-1]] = y[rows[:-1]]
    cold = seconds_of(lambda: ulmus.SemiSupervisedELMClassifier().fit(x, given))
    with serving(x) as page:
        on_page = statistics.mean(seconds_of(lambda: page.answer(y)) for _ in range(ANSWERS))
        page.act(action="prepare")
        searching = statistics.mean(seconds_of(partial(page.search, **w)) for w in _searches(x))
        found = [page.likeliest(y[0])]

        def screen() -> None:
            page.send(found[-1:], y[found[-1]], sought=f"{y[0]}")
            found.append(page.likeliest(y[0]))

        finding = statistics.mean(seconds_of(screen) for _ in range(ANSWERS))
    means = (in_session, on_page, searching, finding)
    times = (f"{1000 * seconds:.0f} ms ({seconds / cold:.3f})" for seconds in means)
    return [name, f"{cold:.1f} s", *times]


def run(folder: Path) -> str:
    with warnings.catch_warnings(action="ignore"):
        rows = [_row(*case) for case in _cases(folder)]
    return markdown_table(
        ["Data", "A cold fit", "`Session`", "The page", "A search", "Finding"], rows
    )
