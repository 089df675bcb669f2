"""Whether confidence matches accuracy."""

from pathlib import Path

import numpy as np
import pandas as pd

from .. import data
from ..report import frame_markdown
from .draws import Draw, Variant, draws
from .scores import fit_auto

Prediction = tuple[np.ndarray, np.ndarray]  # Probabilities, and the true classes.


def calibration_error(probabilities: np.ndarray, truth: np.ndarray) -> float:
    """The gap between confidence and accuracy, averaged over the rows in 15 bins of confidence."""
    confidence = probabilities.max(axis=1)
    right = probabilities.argmax(axis=1) == truth
    bins = np.minimum(15 * confidence, 14).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(truth))


def _predictions(case: Draw) -> dict[str, Prediction]:
    few, full = fit_auto(case.x, case.given), fit_auto(case.x, case.truth)
    hidden = case.given < 0
    return {
        "5 per class, training rows": (few.label_distributions_[hidden], case.truth[hidden]),
        "5 per class, unseen rows": (few.predict_proba(case.unseen_x), case.unseen_truth),
        "All, unseen rows": (full.predict_proba(case.unseen_x), case.unseen_truth),
    }


def run(folder: Path) -> str:
    records = []
    for name in data.FILES:
        results = [_predictions(case) for case in draws(data.load(folder, name), Variant(5))]
        for kind in results[0]:
            parts = [result[kind] for result in results]
            each = np.mean([calibration_error(*part) for part in parts])
            pooled = calibration_error(*map(np.concatenate, zip(*parts, strict=True)))
            records.append({"Labels": kind, "Each draw": each, "Draws pooled": pooled})
    return frame_markdown(pd.DataFrame(records).groupby("Labels", sort=False).mean(), digits=3)
