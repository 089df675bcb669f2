"""Mixed tables: which rows keep their label, and how the answers are scored."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import r2_score, roc_auc_score

from .draws import MAX_ROWS
from .scores import percent

MIN_PROBABILITY = 0.001


@dataclass
class TableDraw:
    x: Any  # A frame or an array.
    truth: np.ndarray  # Values, or classes counted from 0.
    labeled: np.ndarray  # True for each row that keeps its label.

    @property
    def classifies(self) -> bool:
        return self.truth.dtype.kind == "i"

    @property
    def given(self) -> np.ndarray:
        return np.where(self.labeled, self.truth, -1 if self.classifies else np.nan)


def files(folder: Path) -> list[Path]:
    return [path for kind in ("tables", "regression") for path in sorted(folder.glob(f"{kind}/*"))]


@cache
def read_table(path: Path) -> tuple[pd.DataFrame, np.ndarray]:
    frame = pd.read_csv(path, keep_default_na=False, na_values=[""], nrows=MAX_ROWS)
    x, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    if path.parent.name == "regression":
        return x, y.to_numpy(float)
    return x, pd.factorize(y, sort=True)[0]


def draw_table(path: Path, labels: float, seed: int) -> TableDraw:
    """`labels` is a count or a share. Each class gets one, and the rest are drawn at random."""
    x, y = read_table(path)
    draw = TableDraw(x, y, np.zeros(len(y), bool))
    order = np.random.default_rng(seed).permutation(len(y))
    if draw.classifies:
        draw.labeled[order[np.unique(y[order], return_index=True)[1]]] = True
    count = round(labels * len(y) if labels < 1 else labels)
    draw.labeled[order[~draw.labeled[order]][: count - draw.labeled.sum()]] = True
    return draw


def measures(draw: TableDraw, outputs: np.ndarray) -> dict[str, float]:
    """Scores the probabilities or values that `outputs` gives the rows without a label."""
    truth, outputs = draw.truth[~draw.labeled], outputs[~draw.labeled]
    if not draw.classifies:
        return {"R²": 100 * r2_score(truth, outputs)}
    of_truth = outputs[np.arange(len(truth)), truth]
    areas = [roc_auc_score(truth == k, outputs[:, k]) for k in np.unique(truth)]
    return {
        "Accuracy": percent(outputs.argmax(axis=1), truth),
        "AUC": 100 * float(np.mean(areas)),
        "Log loss": -float(np.log(np.maximum(of_truth, MIN_PROBABILITY)).mean()),
    }
