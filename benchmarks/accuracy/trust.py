"""Whether the estimate, the accepted rows and the prediction intervals hold what they claim."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..report import frame_markdown
from .suites import Record, Source, fit, records, sources, take

COUNTS = (50, 200)
RATES = (0.9, 0.95)
# The draws for each set and count of labels. The texts take longer, and so get half as many.
DRAWS = {"Random": 8, "Shuffled": 2}


def _classes(source: Source, how: str, count: int, seed: int) -> Record:
    x, y = source.rows()
    random = source.random(count, seed)
    new, seen = np.split(random.permutation(len(y)), [len(y) // 5])
    new_x, new_y, x, y = take(x, new), y[new], take(x, np.sort(seen)), y[np.sort(seen)]
    if how == "Shuffled":
        y = random.permutation(y)
    labeled = random.permutation(len(y))[: source.label_count(y, count)]
    model = fit(x, y, labeled)
    if not getattr(model, "estimate_", None):  # It is withheld, or the labels are of one class.
        return {}
    estimate = model.estimate_
    right = np.delete(model.transduction_ == y, labeled)
    low, high = estimate.interval
    record = {
        "Labels": how,
        "Interval holds": low <= right.mean() <= high,
        "Truth below it": right.mean() < low,
        "Its width": high - low,
        "Estimate less truth": estimate.score - right.mean(),
        "Says that unlabelled rows help": estimate.unlabeled_rows_help,
        "Warns of guessing": not estimate.beats_guessing,
    }
    new_right = model.predict(new_x) == new_y
    for rate in RATES:
        accepted = np.delete(model.accepted(accept=rate), labeled)
        new_accepted = model.accepted(new_x, rate)
        record |= {
            f"accepted {rate}": accepted.mean(),
            f"right {rate}": (accepted & right).mean(),
            f"short {rate}": (accepted & right).sum() < (rate - 0.01) * accepted.sum(),
            f"new accepted {rate}": new_accepted.mean(),
            f"new right {rate}": (new_accepted & new_right).mean(),
        }
    return record


def _acceptance(means: pd.DataFrame) -> pd.DataFrame:
    columns: dict[str, pd.Series] = {}
    for rate in RATES:
        columns |= {
            f"At {rate}: accepted": means[f"accepted {rate}"],
            f"{rate}: right": 100 * means[f"right {rate}"] / means[f"accepted {rate}"],
            f"{rate}: right by `predict`": 100
            * means[f"new right {rate}"]
            / means[f"new accepted {rate}"],
            f"{rate}: runs short": means[f"short {rate}"],
        }
    return pd.DataFrame(columns)


def run_estimate(folder: Path) -> str:
    runs = [
        (source, how, count, seed)
        for how, draws in DRAWS.items()
        for source in sources(folder)
        for count in COUNTS
        for seed in range(draws // 2 if source.suite == "Texts" else draws)
    ]
    results = records(_classes, runs).dropna()
    keys = (results.pop("Labels") + ": " + results.pop("Suite").str.lower()).rename("Labels")
    grouped = results.drop(columns="Data").astype(float).groupby(keys, sort=False)
    means = 100 * grouped.mean()
    estimate = means.iloc[:, :6].assign(Runs=grouped.size())
    accepted = _acceptance(means[~means.index.str.startswith("Shuffled")])
    return f"{frame_markdown(estimate, [1] * 6 + [0])}\n\n{frame_markdown(accepted)}"


def _values(source: Source, count: int, seed: int) -> Record:
    x, y = source.rows()
    labeled, rest = np.split(source.random(count, seed).permutation(len(y)), [count])
    model = fit(x, y, labeled)
    if model.estimate_ is None:
        return {}
    lower, upper = model.predict_interval(take(x, rest), 0.9).T
    truth = y[rest]
    stated = np.isfinite(lower)
    inside = stated & (lower <= truth) & (truth <= upper)
    error = np.sqrt(np.mean((model.transduction_[rest] - truth) ** 2))
    low, high = model.estimate_.interval
    return {
        "Labels": count,
        "Covered": inside.mean(),
        "In the top fifth": inside[truth >= np.quantile(truth, 0.8)].mean(),
        "Width, as a share of the values' deviation": (upper - lower)[stated].mean() / truth.std(),
        "The RMSE's interval holds": low <= error <= high,
    }


def run_intervals(folder: Path) -> str:
    runs = [
        (source, count, seed)
        for source in sources(folder, "Regression")
        for count in COUNTS
        for seed in range(40)
    ]
    results = records(_values, runs).dropna().drop(columns="Suite")
    keys = (results.pop("Data") + ", " + results.pop("Labels").map("{:.0f}".format)).rename(
        "Data, labels"
    )
    return frame_markdown(100 * results.astype(float).groupby(keys, sort=False).mean())
