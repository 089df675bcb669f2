"""Accuracy as a session's questions are answered, beside random labels and margin sampling."""

import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler, normalize

import ulmus

from .. import data
from ..report import frame_markdown
from .content_peers import embeddings
from .mixed import read_table
from .scores import percent
from .suites import take

DRAWS = 3
COUNTS = (25, 50, 100, 200)
MAX_ROWS = 10_000
CONTENTS, TABLES = "Images and texts", "Tables"


@dataclass
class Case:
    suite: str
    name: str
    x: Any
    y: np.ndarray
    features: np.ndarray  # These are for logistic regression.
    C: float = 100  # Rows of length 1 need a weak penalty.


def _cases(folder: Path, photos: Path) -> Iterator[Case]:
    for name in ("Digits", "COIL-20", "USPS", "MNIST", "Fashion-MNIST"):
        images = data.load(folder, name)
        x, y = images.x[:MAX_ROWS], images.y[:MAX_ROWS]
        yield Case(CONTENTS, name, x, y, normalize(PCA(50, random_state=0).fit_transform(x)))
    truth = pd.read_csv(photos / "truth.csv")
    frames = {"photos": truth.assign(file=[str(photos / name) for name in truth["file"]])} | {
        name: pd.read_csv(folder / f"texts/{name}.csv.gz", dtype=str, nrows=MAX_ROWS)
        for name in ("news", "stackoverflow")
    }
    for name, frame in frames.items():
        features = embeddings(list(frame.iloc[:, 0]), is_text=name != "photos")
        y = pd.factorize(frame.iloc[:, 1], sort=True)[0]
        yield Case(CONTENTS, name, frame.iloc[:, :1], y, features)
    for path in sorted(folder.glob("tables/*")):
        x, y = read_table(path)
        numbers = pd.get_dummies(
            x.loc[:, x.dtypes.map(lambda t: t.kind != "O") | (x.nunique() < 60)]
        )
        features = StandardScaler().fit_transform(numbers.fillna(numbers.median()).astype(float))
        yield Case(TABLES, path.name.split(".")[0], x, y, features, C=1)


def _accuracy(session: ulmus.Session, y: np.ndarray) -> float:
    return percent(session.classes[session.probabilities.argmax(axis=1)], y)


def _sessions(x: Any, y: np.ndarray, keywords: dict[str, Any]) -> Iterator[tuple[str, int, float]]:
    # Full fits are timed so that each score finds the last one as out of date as a session allows.
    refits = {count - max(2, count // 10) for count in COUNTS}
    session = ulmus.Session(x, **keywords)
    given = np.full(len(y), -1)
    for count in range(1, COUNTS[-1] + 1):
        row = session.suggest()[0]
        given[row] = y[row]
        session.answer(row, y[row])
        if count in refits:
            _accuracy(session, y)
        if count in COUNTS:
            yield "Session", count, _accuracy(session, y)
        if count in COUNTS and len(session.classes) > 1:
            cold = ulmus.SemiSupervisedELMClassifier(**keywords).fit(x, given)
            yield "A cold fit to its labels", count, percent(cold.transduction_, y)

    session = ulmus.Session(x, **keywords)
    for row in range(COUNTS[-1]):  # The rows are shuffled.
        session.answer(row, y[row])
        if row + 1 in COUNTS:
            yield "Random labels", row + 1, _accuracy(session, y)


def _margins(x: np.ndarray, y: np.ndarray, c: float) -> Iterator[tuple[str, int, float]]:
    """From ten random rows, or as many as it takes to find two classes."""
    rows = list(range(max(10, int(np.argmax(y != y[0])) + 1)))
    while len(rows) <= COUNTS[-1]:
        model = LogisticRegression(C=c, max_iter=500).fit(x[rows], y[rows])
        probabilities = model.predict_proba(x)
        if len(rows) in COUNTS:
            predicted = model.classes_[probabilities.argmax(axis=1)]
            predicted[rows] = y[rows]
            yield "Margin sampling, logistic", len(rows), percent(predicted, y)
        margins = np.diff(np.sort(probabilities)[:, -2:])[:, 0]
        margins[rows] = np.inf
        rows.append(int(margins.argmin()))


def _curves(case: Case, draw: int, with_peers: bool) -> list[tuple[Any, ...]]:
    rows = np.random.default_rng(draw).permutation(len(case.y))
    keywords = {"random_state": draw, "n_jobs": 1}
    with warnings.catch_warnings(action="ignore"):
        points = list(_sessions(take(case.x, rows), case.y[rows], keywords))
        if with_peers:
            points += _margins(case.features[rows], case.y[rows], case.C)
    return [(case.suite, case.name, *point) for point in points]


def run(folder: Path, with_peers: bool) -> str:
    with tempfile.TemporaryDirectory() as photos, zipfile.ZipFile(folder / "photos.zip") as zipped:
        zipped.extractall(photos)
        cases = list(_cases(folder, Path(photos)))
        curves = Parallel(-1)(
            delayed(_curves)(c, draw, with_peers) for c in cases for draw in range(DRAWS)
        )
    frame = pd.DataFrame(sum(curves, []), columns=["Suite", "Data", "Method", "Labels", "Accuracy"])
    frames = []
    for suite, points in frame.groupby("Suite", sort=False):
        means = points.pivot_table("Accuracy", "Method", "Labels", sort=False)
        frames.append(means.rename(columns="{} labels".format).rename_axis(suite))
    sets = frame[frame["Suite"] == CONTENTS].pivot_table(
        "Accuracy", "Data", ["Method", "Labels"], sort=False
    )
    shown = [(method, 100) for method in frame["Method"].unique() if method != "Random labels"]
    sets = sets[[*shown, ("Random labels", 200)]]
    frames.append(sets.set_axis([f"{method}, {count}" for method, count in sets.columns], axis=1))
    return "\n\n".join(map(frame_markdown, frames))
