"""All 70,000 images of MNIST and of Fashion-MNIST, from raw pixels."""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import scipy.io
from sklearn.ensemble import ExtraTreesClassifier

import ulmus

from .. import data
from ..report import markdown_table
from .draws import Variant, keep_labels
from .scores import fit_auto, percent

SETS = ["MNIST", "Fashion-MNIST"]
DRAWS = 10
TRAINING_ROWS = 60_000


def _graph(x: np.ndarray) -> object:
    """The graph that `auto` builds. It does not depend on the labels, so all draws share it."""
    with TemporaryDirectory() as folder:
        rows, graph = Path(folder, "x.npy"), Path(folder, "graph.mtx")
        np.save(rows, x)
        line = [sys.executable, "-m", "ulmus", "graph", "--target=none", "-q"]
        subprocess.run([*line, rows, "-o", graph], check=True)
        return scipy.io.mmread(graph, spmatrix=False).tocsr()


def run_few(folder: Path) -> str:
    lines = []
    for name in SETS:
        rows = data.load(folder, name)
        graph = _graph(rows.x)
        for per_class in (1, 5):
            accuracy = []
            for seed in range(DRAWS):
                given = keep_labels(rows.y, Variant(per_class), np.random.default_rng(seed))
                hidden = given < 0
                predicted = fit_auto(rows.x, given, graph).transduction_
                accuracy.append(percent(predicted[hidden], rows.y[hidden]))
            figures = (np.mean(accuracy), min(accuracy), max(accuracy))
            lines.append([name, str(per_class), *(f"{figure:.1f}" for figure in figures)])
    return markdown_table(["Data", "Labels per class", "Mean", "Worst", "Best"], lines)


def run_all(folder: Path, with_peers: bool) -> str:
    models = [ulmus.SemiSupervisedELMClassifier()]
    header = ["Data", "Ulmus", "Seconds"]
    if with_peers:
        models.append(ExtraTreesClassifier(n_jobs=-1, random_state=0))
        header += ["Extra trees", "Seconds", "Time ratio"]
    lines = []
    for name in SETS:
        rows = data.load(folder, name)
        (x, test_x), (y, test_y) = (np.split(part, [TRAINING_ROWS]) for part in (rows.x, rows.y))
        line, seconds = [name], []
        for model in models:
            start = time.perf_counter()
            model.fit(x, y)
            seconds.append(time.perf_counter() - start)
            line += [f"{percent(model.predict(test_x), test_y):.2f}", f"{seconds[-1]:.1f}"]
        lines.append([*line, *(f"{seconds[0] / other:.2f}" for other in seconds[1:])])
    return markdown_table(header, lines)
