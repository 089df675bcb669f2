"""The L1-graph paper: Tables 2 to 5, Figures 1 to 4, and its claim about noise."""

import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import scipy.io
from sklearn.model_selection import train_test_split

from ..report import markdown_table, plot
from .command import SEEDS, percent, ulmus

GRAPHS = {
    "Laplace": "--graph knn",
    "LLE": "--graph lle",
    "Exact L1, raw": "--graph l1 --l1-alpha 0 --graph-weights raw",
    "Lasso L1": "--graph l1",
}
SETS = {
    "COIL-20": ("COIL20.mat", "pixel", 100),
    "Iris": ("iris.csv", "minmax", 20),
    "Wine": ("wine.csv", "minmax", 20),
    "Segment": ("segment.csv", "minmax", 100),
}
# The best and the mean accuracy of the Laplace, LLE and L1 graphs.
PUBLISHED = {
    "COIL-20": ["82.5 / 78.8", "83.8 / 79.8", "86.7 / 81.4"],
    "Iris": ["91.7 / 86.4", "87.5 / 83.6", "91.7 / 86.1"],
    "Wine": ["94.2 / 86.2", "97.0 / 84.0", "97.0 / 87.4"],
    "Segment": ["83.3 / 58.5", "14.3 / 14.3", "82.9 / 60.4"],
}
SHARES = [10, 20, 30, 40, 50]
# The last one chooses among the others by inner validation.
LAMBDAS = ["0.001", "0.01", "0.1", "1", "0.001,0.01,0.1,1"]


@dataclass
class Result:
    best: np.ndarray  # For each share, with the lambda that is best on the test rows.
    nested: np.ndarray
    graph_seconds: float = 0


def load(path: Path) -> np.ndarray:
    """The features, with the class in the last column."""
    if path.suffix == ".mat":
        variables = scipy.io.loadmat(path)
        return np.hstack([variables["X"], variables["Y"]])
    frame = pd.read_csv(path)
    return frame.assign(**{"class": frame["class"].factorize()[0]}).to_numpy(float)


def measure(
    name: str, rows: np.ndarray, graph: str | None, shares: list[int], seeds: int
) -> Result:
    """Holds out a third of the rows, and builds one graph for each seed. No graph means `auto`."""
    _, scale, neurons = SETS[name]
    accuracy = np.zeros((len(LAMBDAS), len(shares)))
    seconds = 0.0
    with TemporaryDirectory() as folder:
        train, test, saved = (Path(folder) / file for file in ("train.npy", "test.npy", "g.mtx"))
        for seed in range(seeds):
            parts = train_test_split(rows, test_size=1 / 3, stratify=rows[:, -1], random_state=seed)
            np.save(train, parts[0])
            np.save(test, parts[1])
            flags = ["--method", "selm", "--scale", scale, *graph.split()] if graph else []
            start = time.perf_counter()
            ulmus("graph", train, *flags, "--seed", seed, "-o", saved)
            seconds += time.perf_counter() - start
            for column, share in enumerate(shares):
                base = [train, "--test", test, "--graph-file", saved, "--seed", seed, *flags]
                base += ["--labeled-share", share / 100]
                accuracy[:, column] += (
                    [percent(*base, "--n-hidden", neurons, "--smoothness", w) for w in LAMBDAS]
                    if graph
                    else percent(*base)
                )
    best = accuracy[:-1].mean(axis=1).argmax()
    return Result(accuracy[best] / seeds, accuracy[-1] / seeds, seconds / seeds)


def run(folder: Path) -> str:
    lines = []
    curves: dict[str, dict[str, list[float]]] = {name: {} for name in SETS}
    for name, (file, _, _) in SETS.items():
        published = [*PUBLISHED[name], PUBLISHED[name][-1], ""]
        for (label, graph), paper in zip({**GRAPHS, "auto": None}.items(), published, strict=True):
            is_slow = name == "COIL-20" and label.startswith("Exact")
            result = measure(name, load(folder / file), graph, SHARES, 1 if is_slow else SEEDS)
            curves[name][label] = list(result.best)
            best, nested = (f"{a.max():.1f} / {a.mean():.1f}" for a in (result.best, result.nested))
            lines.append(
                [name, label, paper, best if graph else "", nested, f"{result.graph_seconds:.2f}"]
            )
    header = ["Data", "Graph", "Paper", "Best lambda", "Nested", "Graph (s)"]
    return (
        f"{markdown_table(header, lines)}\n\n{plot('shares', 'Labelled rows (%)', SHARES, curves)}"
    )


def run_noise(folder: Path) -> str:
    graphs: dict[str, str | None] = {k: GRAPHS[k] for k in ("Laplace", "LLE", "Lasso L1")}
    graphs |= {"Lasso L1, noise term": "--graph l1 --l1-noise", "auto": None}
    levels = [0, 10, 20, 30, 40, 50]
    curves: dict[str, list[float]] = {label: [] for label in graphs}
    for level in levels:
        rows = load(folder / SETS["COIL-20"][0])
        pixels = rows[:, :-1]
        random = np.random.default_rng(0)
        corrupted = random.random(pixels.shape) < level / 100
        pixels[corrupted] = random.random(corrupted.sum())
        for label, graph in graphs.items():
            curves[label].append(measure("COIL-20", rows, graph, [30], 1).nested[0])
    lines = [[label, *(f"{a:.1f}" for a in curve)] for label, curve in curves.items()]
    picture = plot("noise", "Corrupted pixels (%)", levels, {"COIL-20": curves})
    return f"{markdown_table(['Graph', *(f'{level}%' for level in levels)], lines)}\n\n{picture}"
