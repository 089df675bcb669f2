"""Whether suggested rows make better first labels than random ones."""

from pathlib import Path

import numpy as np
import pandas as pd

from .. import data
from ..report import frame_markdown
from .draws import Draw, Variant, draws
from .scores import fit_auto, percent


def _after_labelling(case: Draw, random: bool, seed: int) -> float:
    given = np.full(len(case.x), -1)
    model = fit_auto(case.x, given).set_params(random_state=seed)
    rows = model.suggest(3 * len(set(case.truth)), random=random)
    given[rows] = case.truth[rows]
    if len(set(given[rows])) == 1:
        return percent(given[rows[0]], case.unseen_truth)
    return percent(fit_auto(case.x, given).predict(case.unseen_x), case.unseen_truth)


def run(folder: Path) -> str:
    records = [
        {
            "Data": name,
            "Suggested": _after_labelling(case, False, seed),
            "Random": _after_labelling(case, True, seed),
        }
        for name in data.FILES
        for seed, case in enumerate(draws(data.load(folder, name), Variant(1)))
    ]
    means = pd.DataFrame(records).groupby("Data", sort=False).mean()
    means.loc["Mean"] = means.mean()
    return frame_markdown(means)
