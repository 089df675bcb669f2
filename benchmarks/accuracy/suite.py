"""The eleven sets under each variant of labelling."""

from pathlib import Path

import pandas as pd
from joblib import Parallel, delayed

from .. import data
from ..report import frame_markdown
from .draws import VARIANTS, Draw, draws
from .peers import run_peers
from .scores import fit_auto, percent

HEADLINE = "3 per class"
Record = dict[str, object]


def _scores(name: str, variant: str, case: Draw, with_peers: bool) -> list[Record]:
    model = fit_auto(case.x, case.given)
    hidden = case.given < 0
    classes = {"Ulmus": (model.transduction_, model.predict(case.unseen_x))}
    if with_peers:
        classes |= run_peers(case, name in data.TABULAR)
    return [
        {
            "Data": name,
            "Labels": variant,
            "method": method,
            "training": percent(training[hidden], case.truth[hidden]),
            "unseen": percent(unseen, case.unseen_truth),
        }
        for method, (training, unseen) in classes.items()
    ]


def _means(results: pd.DataFrame, by: str, rows: str) -> pd.DataFrame:
    return results.pivot_table(rows, index=by, columns="method", sort=False)


def run(folder: Path, with_peers: bool) -> str:
    jobs = (
        delayed(_scores)(name, label, case, with_peers)
        for label, variant in VARIANTS.items()
        for name in data.FILES
        for case in draws(data.load(folder, name), variant, 5 if label == HEADLINE else 3)
    )
    results = pd.DataFrame([record for records in Parallel(-1)(jobs) for record in records])
    parts = {
        "Unseen rows": frame_markdown(_means(results, "Labels", "unseen")),
        "Unlabelled training rows": frame_markdown(_means(results, "Labels", "training")),
        "Unseen rows of each set, from 3 labels per class": frame_markdown(
            _means(results[results["Labels"] == HEADLINE], "Data", "unseen")
        ),
    }
    return "\n\n".join(f"{title}:\n\n{text}" for title, text in parts.items())
