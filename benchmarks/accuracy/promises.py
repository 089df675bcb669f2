"""Whether the estimate, the accepted rows, the intervals and the shares hold, however the labels
were chosen."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from ..report import frame_markdown
from .suites import Record, Source, fit, records, sources, take
from .ways import WAYS, Trial, at_random

COUNTS = (50, 200)
RATES = (0.9, 0.95)
COVERAGE = 0.9
# The draws for each set and count of labels. Ways that take several fits get one.
DRAWS = {"Tables": 3, "Regression": 20, "Texts": 1}
SLOW_WAYS = ("By `suggest`, unmarked", "By `suggest`, and an audit", "By the page, with its grid")
MAX_SHARE_CLASSES = 20


def _shares(model: Any, trial: Trial) -> Record:
    """Beside Wilson's intervals for the classes' counts among the labels."""
    low, high = np.array([share.interval for share in model.shares_.values()]).T
    truth = np.array([np.mean(trial.y == k) for k in model.shares_])
    labels = trial.y[trial.labeled]
    counted = [
        binomtest(int(np.sum(labels == k)), len(labels)).proportion_ci(method="wilson")
        for k in model.shares_
    ]
    return {
        "Shares' intervals hold": np.mean((low - 1e-9 <= truth) & (truth <= high + 1e-9)),
        "share width": np.mean(high - low) / np.mean(np.diff(counted)),
    }


def _promises(model: Any, trial: Trial) -> tuple[float, Record]:
    """The true score on the unlabelled rows, and what was promised of those rows."""
    rest = np.delete(np.arange(len(trial.y)), trial.labeled)
    truth, results = trial.y[rest], model.transduction_[rest]
    if truth.dtype.kind != "i":
        lower, upper = model.predict_interval(take(trial.x, rest), COVERAGE).T
        stated = np.isfinite(lower)
        inside = stated & (lower <= truth) & (truth <= upper)
        error = np.sqrt(np.mean((results - truth) ** 2))
        return error, {"With an interval": stated.mean(), "inside": inside.mean()}
    record = _shares(model, trial) if model.estimate_ else {}
    for rate in RATES:
        accepted = model.accepted(accept=rate)[rest]
        record[f"Accepted at {rate}"] = accepted.mean()
        record[f"right {rate}"] = np.mean(accepted & (results == truth))
    return np.mean(results == truth), record


def _measure(source: Source, way: str, count: int, seed: int) -> Record:
    count = source.label_count(source.rows()[1], count)
    trial = WAYS[way](source, count, source.random(count, seed))
    if trial is None or len(set(trial.y[trial.labeled])) < 2:
        return {}
    model = fit(trial.x, trial.y, trial.labeled, trial.asked)
    score, record = _promises(model, trial)
    low, high = model.estimate_.interval if model.estimate_ else (-np.inf, np.inf)
    return record | {
        "Labels": way,
        "Withheld": model.estimate_ is None,
        "False interval": not low <= score <= high,
        "Outliers": model.outlier_share_,
    }


def _by_way(results: pd.DataFrame, columns: list[str], pooled: dict[str, tuple[str, str]]) -> str:
    """Each of the `pooled` columns is the ratio of two others, and follows the second."""
    grouped = results.drop(columns=["Suite", "Data"]).groupby("Labels", sort=False)
    means = 100 * grouped.agg(lambda column: column.astype(float).mean())
    table = means[["Withheld", "False interval", "Outliers"]].copy()
    for name, (part, whole) in pooled.items():
        table[whole], table[name] = means[whole], 100 * means[part] / means[whole]
    table[columns], table["Runs"] = means[columns], grouped.size()
    return frame_markdown(table, [1] * (table.shape[1] - 1) + [0])


def run(folder: Path) -> str:
    runs = [
        (source, way, count, seed)
        for way in WAYS
        for source in sources(folder, *DRAWS)
        for count in COUNTS
        for seed in range(1 if way in SLOW_WAYS else DRAWS[source.suite])
    ]
    results = records(_measure, runs).dropna(subset="Labels")
    has_values = results["Suite"] == "Regression"
    right = {f"Right at {rate}": (f"right {rate}", f"Accepted at {rate}") for rate in RATES}
    classes = _by_way(results[~has_values], ["Shares' intervals hold"], right)
    values = _by_way(results[has_values], [], {"Covered": ("inside", "With an interval")})
    return f"Classes:\n\n{classes}\n\nValues:\n\n{values}"


def _random_shares(source: Source, seed: int) -> Record:
    trial = at_random(source, 100, source.random(seed))
    model = fit(trial.x, trial.y, trial.labeled)
    return _shares(model, trial) if model.estimate_ else {}


def run_shares(folder: Path) -> str:
    def suits(source: Source) -> bool:
        y = source.rows()[1]
        return len(y) > 300 and len(set(y)) <= MAX_SHARE_CLASSES

    runs = [(source, seed) for source in filter(suits, sources(folder)) for seed in range(5)]
    means = records(_random_shares, runs).drop(columns="Data").groupby("Suite", sort=False).mean()
    means.iloc[:, 0] *= 100
    means = means.rename(columns={"share width": "Width, over that from counting the labels"})
    return frame_markdown(means, [1, 2])


def _other_topics(source: Source, n_classes: int, others: list[Source]) -> Record:
    x, y = source.rows()
    random = source.random(n_classes)
    is_known = np.isin(y, np.argsort(-np.bincount(y))[:n_classes])
    new, seen = np.array_split(random.permutation(np.flatnonzero(is_known)), [is_known.sum() // 5])
    count = min(max(100, 10 * n_classes), len(seen) // 2)
    model = fit(take(x, seen), y[seen], np.arange(count))
    unrelated = pd.concat([other.rows()[0].iloc[:300, 0] for other in others])
    texts = {
        "Its own classes": take(x, new),
        "Its other classes": take(x, np.flatnonzero(~is_known)[:1000]),
        "Unrelated texts": unrelated.to_frame(x.columns[0]),
    }
    return {"Model": f"{source.name}, {n_classes} classes"} | {
        name: model.accepted(rows, RATES[0]).mean() for name, rows in texts.items() if len(rows)
    }


def run_topics(folder: Path) -> str:
    """clinc150 has banking intents, so those two sets are not unrelated."""
    texts = sources(folder, "Texts")

    def unrelated_to(source: Source) -> list[Source]:
        related = {source.name} | ({"banking77", "clinc150"} if source in texts[:2] else set())
        return [other for other in texts if other.name not in related]

    runs = [
        (source, n_classes, unrelated_to(source))
        for source in texts
        for n_classes in sorted({4, len(set(source.rows()[1]))})
    ]
    results = records(_other_topics, runs).drop(columns=["Suite", "Data"]).set_index("Model")
    return frame_markdown(100 * results)
