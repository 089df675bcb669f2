"""Clusters against the true classes, beside k-means on the same embeddings or columns."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import scale

import ulmus

from .. import data
from ..report import frame_markdown
from .content_peers import embeddings
from .contents import photo_sets, text_sets
from .suites import Source

SEEDS = 3
# A set's name, its rows and classes, and what gives k-means its features.
Case = tuple[str, Any, np.ndarray, Callable[[], np.ndarray]]


def _texts(folder: Path, suite: str) -> Iterator[Case]:
    for name, (x, y, _) in text_sets(folder, suite).items():
        yield name, x, y, partial(embeddings, list(x.iloc[:, 0]))


def _arrays(folder: Path, names: list[str]) -> Iterator[Case]:
    for name in names:
        x, y = Source(folder, "Eleven sets", name).rows()
        yield name, x, y, partial(scale if name in data.TABULAR else np.asarray, x.astype(float))


def _topics_and_images(folder: Path) -> Iterator[Case]:
    yield from _texts(folder, "texts")
    for name, x, y, _ in photo_sets(folder):
        yield name, x, y, partial(embeddings, list(x["file"]), is_text=False)
    yield from _arrays(folder, ["USPS", "COIL-20"])


def _others(folder: Path) -> Iterator[Case]:
    yield from _texts(folder, "languages")
    yield from _texts(folder, "opinions")
    yield from _arrays(folder, [name for name in data.FILES if name not in ("USPS", "COIL-20")])


def _measure(case: Case, with_peers: bool) -> dict[str, float]:
    _, x, y, features = case
    count = len(set(y))

    def fit(kind: Any, rows: Any, **keywords: Any) -> list[np.ndarray]:
        return [kind(random_state=seed, **keywords).fit_predict(rows) for seed in range(SEEDS)]

    def score(runs: list[np.ndarray]) -> float:
        return 100 * float(np.mean([normalized_mutual_info_score(y, run) for run in runs]))

    chosen = fit(ulmus.UnsupervisedELM, x)
    peer = score(fit(KMeans, features(), n_clusters=count, n_init=10)) if with_peers else np.nan
    return {
        "Classes": count,
        "Ulmus": score(fit(ulmus.UnsupervisedELM, x, n_clusters=count)),
        "k-means": peer,
        "Ulmus's own number": float(np.median([run.max() + 1 for run in chosen])),
        "Ulmus, at that number": score(chosen),
    }


def run(folder: Path, with_peers: bool) -> str:
    sections = []
    for title, cases in {"Topics and images": _topics_and_images, "Other sets": _others}.items():
        frame = pd.DataFrame({case[0]: _measure(case, with_peers) for case in cases(folder)}).T
        frame.loc["Mean"] = frame.drop(columns=["Classes", "Ulmus's own number"]).mean()
        sections.append(frame_markdown(frame.rename_axis(title), [0, 1, 1, 0, 1]))
    return "\n\n".join(sections)
