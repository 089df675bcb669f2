"""How many flipped labels `review` ranks first, beside cleanlab."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_predict

from ..report import frame_markdown
from .content_peers import embeddings
from .suites import Record, Source, fit, records, sources, take

FLIPPED = 0.05


def _numbers(source: Source, x: Any) -> np.ndarray:
    if source.suite == "Texts":
        return embeddings(x.iloc[:, 0].tolist())
    return pd.get_dummies(x).to_numpy(float) if isinstance(x, pd.DataFrame) else x


def _cleanlab(x: np.ndarray, labels: np.ndarray) -> np.ndarray:
    from cleanlab.rank import get_label_quality_scores

    codes = np.unique(labels, return_inverse=True)[1]
    forest = RandomForestClassifier(random_state=0)
    probabilities = cross_val_predict(forest, x, codes, cv=5, method="predict_proba")
    return np.argsort(get_label_quality_scores(codes, probabilities), kind="stable")


def _found(source: Source, count: int, seed: int, with_peers: bool) -> Record:
    """A `count` of 0 labels every row."""
    x, y = source.rows()
    random = source.random(count, seed)
    labeled = random.permutation(len(y))[: source.label_count(y, count) if count else None]
    flipped = random.permutation(labeled)[: round(FLIPPED * len(labeled))]
    noisy = y.copy()
    noisy[flipped] = (y[flipped] + random.integers(1, y.max() + 1, len(flipped))) % (y.max() + 1)
    orders = {"Ulmus": fit(x, noisy, labeled).review().rows}
    if with_peers:
        orders["cleanlab"] = labeled[_cleanlab(take(_numbers(source, x), labeled), noisy[labeled])]
    found = {name: np.isin(rows[: len(flipped)], flipped).mean() for name, rows in orders.items()}
    return found | {"Labels": "few labels" if count else "all labelled"}


def run(folder: Path, with_peers: bool) -> str:
    runs = [
        (source, count, seed, with_peers)
        for count, draws in ((0, 1), (200, 3))
        for source in sources(folder)
        for seed in range(1 if source.suite == "Texts" else draws)
    ]
    results = records(_found, runs)
    results["Data, labels"] = results["Suite"] + ", " + results["Labels"]
    sets = results.groupby(["Data, labels", "Data"], sort=False).mean(numeric_only=True)
    means = 100 * sets.groupby(level=0, sort=False).mean()
    if not with_peers:
        return frame_markdown(means)
    lead = (sets["Ulmus"] - sets["cleanlab"]).round(9)
    counts = pd.DataFrame({"Sets won": lead > 0, "Tied": lead == 0, "Lost": lead < 0})
    return frame_markdown(means.join(counts.groupby(level=0).sum()), [1, 1, 0, 0, 0])
