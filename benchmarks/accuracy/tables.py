"""Mixed tables and regression, beside supervised tools."""

import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import ulmus

from ..report import frame_markdown
from .mixed import TableDraw, draw_table, files, measures
from .scores import percent

LABELS = {"50": 50, "200": 200, "80%": 0.8}
DRAWS = {"50": 10, "200": 5, "80%": 3}
DIGITS = {"Accuracy": 2, "AUC": 2, "Log loss": 3, "R²": 2, "Seconds": 2}
Record = dict[str, object]
Peer = Callable[[TableDraw], np.ndarray]


def _ulmus(draw: TableDraw) -> tuple[np.ndarray, Record]:
    """All rows' outputs, and how far the saved model agrees with them."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        if not draw.classifies:
            regressor = ulmus.SemiSupervisedELMRegressor(n_jobs=1).fit(draw.x, draw.given)
            return regressor.transduction_, {}
        model = ulmus.SemiSupervisedELMClassifier(n_jobs=1).fit(draw.x, draw.given)
    agreement = percent(model.predict(draw.x)[~draw.labeled], model.transduction_[~draw.labeled])
    return model.label_distributions_, {"Agreement": agreement}


def _scores(path: Path, labels: str, seed: int, method: str, peer: Peer | None) -> Record:
    """Measures the `peer`, or Ulmus if there is none."""
    draw = draw_table(path, LABELS[labels], seed)
    start = time.perf_counter()
    outputs, more = (peer(draw), {}) if peer else _ulmus(draw)
    names = {"Data": path.name.split(".")[0], "Labels": labels, "Method": method}
    return names | more | {"Seconds": time.perf_counter() - start} | measures(draw, outputs)


def _summary(results: pd.DataFrame) -> str:
    means = results.groupby("Method", sort=False)[list(DIGITS)].mean()
    return frame_markdown(means, list(DIGITS.values()))


def _by_table(results: pd.DataFrame) -> str:
    shown = results[results["Method"].isin(["Ulmus", "Random forest", "CatBoost"])]
    shown = shown[shown["Labels"] != "80%"].assign(
        score=shown["Accuracy"].fillna(shown["R²"]), column=shown["Method"] + ", " + shown["Labels"]
    )
    return frame_markdown(shown.pivot_table("score", "Data", "column", sort=False))


def run(folder: Path, with_peers: bool) -> str:
    methods: dict[str, Peer | None] = {"Ulmus": None}
    if with_peers:
        from .table_peers import PEERS

        methods |= PEERS
    jobs = (
        delayed(_scores)(path, labels, seed, method, peer)
        for labels in LABELS
        for path in files(folder)
        for seed in range(DRAWS[labels])
        for method, peer in methods.items()
    )
    results = pd.DataFrame(Parallel(-1)(jobs))
    parts = [
        f"With {labels} labelled:\n\n{_summary(runs)}"
        for labels, runs in results.groupby("Labels", sort=False)
    ]
    agreement = results.groupby(["Data", "Labels"])["Agreement"].mean()
    return "\n\n".join(
        [
            *parts,
            f"Each table's accuracy or R²:\n\n{_by_table(results)}",
            f"`predict` gives {agreement.mean():.1f}% of the unlabelled rows the class that `label`"
            f" gave them, and {agreement.min():.1f}% on the table where they agree least.",
        ]
    )
