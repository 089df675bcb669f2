"""The eleven sets under each variant of labelling, and the rows that `suggest` picks."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from .. import data
from ..report import frame_table
from .draws import VARIANTS, Draw, Variant, draw
from .peers import run_peers
from .scores import calibration_error, fit_auto, percent

DRAWS = 5
Record = dict[str, object]


def _scores(name: str, variant: str, case: Draw) -> list[Record]:
    model = fit_auto(case.x, case.given)
    hidden = case.given < 0
    classes = {"Ulmus": (model.transduction_, model.predict(case.unseen_x))}
    classes |= run_peers(case, name in data.TABLES)
    records: list[Record] = [
        {
            "Data": name,
            "Labels": variant,
            "method": method,
            "training": percent(training[hidden], case.truth[hidden]),
            "unseen": percent(unseen, case.unseen_truth),
        }
        for method, (training, unseen) in classes.items()
    ]
    records[0]["Training rows"] = calibration_error(
        model.label_distributions_[hidden], case.truth[hidden]
    )
    records[0]["Unseen rows"] = calibration_error(
        model.predict_proba(case.unseen_x), case.unseen_truth
    )
    return records


def _draws(folder: Path, name: str, variant: Variant) -> Iterable[Draw]:
    return (draw(data.load(folder, name), variant, seed) for seed in range(DRAWS))


def _means(results: pd.DataFrame, by: str, rows: str) -> pd.DataFrame:
    return results.pivot_table(rows, index=by, columns="method", sort=False)


def run(folder: Path) -> str:
    jobs = (
        delayed(_scores)(name, label, case)
        for label, variant in VARIANTS.items()
        for name in data.FILES
        for case in _draws(folder, name, variant)
    )
    results = pd.DataFrame([record for records in Parallel(-1)(jobs) for record in records])
    errors = results.groupby("Labels", sort=False)[["Training rows", "Unseen rows"]].mean()
    parts = {
        "Unseen rows": frame_table(_means(results, "Labels", "unseen")),
        "Unlabelled training rows": frame_table(_means(results, "Labels", "training")),
        "Unseen rows of each set, from 3 labels per class": frame_table(
            _means(results[results["Labels"] == "3 per class"], "Data", "unseen")
        ),
        "Ulmus's calibration error": frame_table(errors, digits=3),
    }
    return "\n\n".join(f"{title}:\n\n{table}" for title, table in parts.items())


def _after_labelling(case: Draw, random: bool, seed: int) -> float:
    given = np.full(len(case.x), -1)
    model = fit_auto(case.x, given).set_params(random_state=seed)
    rows = model.suggest(3 * len(set(case.truth)), random=random)
    given[rows] = case.truth[rows]
    if len(set(given[rows])) == 1:
        return percent(given[rows[0]], case.unseen_truth)
    return percent(fit_auto(case.x, given).predict(case.unseen_x), case.unseen_truth)


def _fully_labelled_error(case: Draw) -> float:
    probabilities = fit_auto(case.x, case.truth).predict_proba(case.unseen_x)
    return calibration_error(probabilities, case.unseen_truth)


def run_suggestions(folder: Path) -> str:
    records = [
        {
            "Data": name,
            "Suggested": _after_labelling(case, False, seed),
            "Random": _after_labelling(case, True, seed),
        }
        for name in data.FILES
        for seed, case in enumerate(_draws(folder, name, Variant(1)))
    ]
    means = pd.DataFrame(records).groupby("Data", sort=False).mean()
    means.loc["Mean"] = means.mean()
    return frame_table(means.T.rename_axis("Rows"))


def run_calibration(folder: Path) -> str:
    errors = {
        name: np.mean([_fully_labelled_error(case) for case in _draws(folder, name, Variant(1))])
        for name in data.FILES
    }
    errors["Mean"] = np.mean(list(errors.values()))
    return frame_table(pd.DataFrame(errors, index=pd.Index(["Error"], name="")), digits=3)
