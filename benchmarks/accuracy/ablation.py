"""What each stage of `auto` earns, on every suite."""

from collections.abc import Iterable
from itertools import groupby, islice
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from ulmus import _core
from ulmus._calling import call
from ulmus._labels import class_labels, value_labels
from ulmus._samples import checked, read_samples

from .. import data
from ..report import frame_markdown
from . import book
from .draws import VARIANTS, Variant, draws, keep_labels
from .mixed import TableDraw, draw_table, files, measures

CLASS_STAGES = [
    "graph",
    "discriminant",
    "mbo",
    "class sizes",
    "kernel",
    "linear",
    "forest",
    "boosting",
]
VALUE_STAGES = ["kernel", "root kernel", "boosting"]
DRAWS = 2


def _cases(folder: Path) -> Iterable[tuple[str, TableDraw]]:
    for path in files(folder):
        mostly_labeled = draw_table(path, 0.8, 0)
        title = "Tables" if mostly_labeled.classifies else "Regression"
        for seed in range(DRAWS):
            for labels in (50, 200):
                yield title, draw_table(path, labels, seed)
            if mostly_labeled.classifies:
                given = keep_labels(mostly_labeled.truth, Variant(15), np.random.default_rng(seed))
                yield (
                    "Tables, 15 per class",
                    TableDraw(mostly_labeled.x, mostly_labeled.truth, given >= 0),
                )
        yield f"{title}, 80%", mostly_labeled
    for title, variant in {"Eleven": "3 per class", "Eleven, 10:1": "10:1, 3 per class"}.items():
        for name in data.FILES:
            for case in draws(data.load(folder, name), VARIANTS[variant], DRAWS):
                yield title, TableDraw(case.x, case.truth, case.given >= 0)
    for _, set_splits in groupby(book.splits(folder), lambda split: split[0]):
        for _, rows, labeled in islice(set_splits, DRAWS):
            yield "Book", TableDraw(rows.x, rows.y, np.isin(np.arange(len(rows.y)), labeled))


def _measures(draw: TableDraw, stages: list[str]) -> dict[str, float]:
    keywords = {"n_jobs": 1}
    samples, _ = read_samples(checked(draw.x), keywords)
    if draw.classifies:
        labels, task = class_labels(draw.given, None, None, partly=True)[0], "classify"
    else:
        labels, task = value_labels(draw.given, None, partly=True), "regress"
    outputs = call(
        lambda run: _core.label_without(run, samples, labels, {"task": task}, stages), keywords
    )
    return measures(draw, outputs)


def _changes(suite: str, draw: TableDraw) -> pd.DataFrame:
    whole = pd.Series(_measures(draw, []))
    stages = CLASS_STAGES if draw.classifies else VALUE_STAGES
    changes = pd.DataFrame({stage: pd.Series(_measures(draw, [stage])) - whole for stage in stages})
    names = {"Accuracy" if draw.classifies else "R²": suite}
    if suite == "Tables":
        changes.loc["Log loss"] *= 100
        names |= {"AUC": "Tables, AUC", "Log loss": "Tables, log loss x 100"}
    return changes.loc[list(names)].rename(index=names)


def run(folder: Path) -> str:
    changes = pd.concat(Parallel(-1)(delayed(_changes)(*case) for case in _cases(folder)))
    return frame_markdown(changes.groupby(level=0, sort=False).mean().T.rename_axis("Without"), 2)
