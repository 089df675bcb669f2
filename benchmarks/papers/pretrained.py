"""The pre-trained ELM paper: Tables 1 and 2, Figures 3 and 5."""

from pathlib import Path

from ..report import markdown_table, plot
from .command import SEEDS, evaluate, percent

METHODS = {
    "ELM": ["--method", "elm"],
    "EN-ELM": ["--method", "elm", "--ensemble", "validated"],
    "V-ELM": ["--method", "elm", "--ensemble", "voting"],
    "W-ELM": ["--method", "elm", "--class-weight", "balanced"],
    "P-ELM": ["--method", "pelm", "--no-rescale-hidden"],
}
SETS = {
    "ORL": ("ORL_32x32.mat", "pixel-signed", 50),
    "Yale": ("Yale_32x32.mat", "pixel-signed", 50),
    "USPS": ("USPS.mat", "pixel", 100),
    "MNIST": ("MNIST_10k.mat", "pixel", 100),
}
# Accuracy and its deviation, in the order of METHODS.
PUBLISHED = {
    "ORL": [(69.00, 5.92), (69.75, 6.92), (72.50, 5.14), (57.25, 6.58), (74.50, 4.06)],
    "Yale": [(51.25, 13.76), (50.63, 11.58), (53.75, 10.29), (52.58, 11.49), (60.63, 8.04)],
    "USPS": [(89.44, 1.02), (89.61, 1.07), (90.32, 1.11), (87.91, 0.95), (91.86, 0.79)],
    "MNIST": [(81.66, 1.24), (81.81, 1.45), (84.29, 1.17), (77.22, 1.74), (88.44, 0.94)],
}
GRID = [10.0**power for power in range(-2, 5)]
NEURONS = [20, 50, 100, 200]


def measured(*arguments: object) -> list[str]:
    """Accuracy with its deviation, and the milliseconds to fit and to predict."""
    scores = evaluate(*arguments, "--repeats", SEEDS)
    return [
        f"{100 * scores['accuracy']:.1f} ± {100 * scores['accuracy_std']:.1f}",
        f"{1000 * scores['fit_seconds']:.0f}",
        f"{1000 * scores['predict_seconds']:.1f}",
    ]


def run(folder: Path) -> str:
    rows = []
    curves: dict[str, dict[str, list[float]]] = {name: {} for name in SETS}
    for name, (file, scale, neurons) in SETS.items():
        best: dict[str, float] = {}
        for (method, flags), (mean, deviation) in zip(
            METHODS.items(), PUBLISHED[name], strict=True
        ):
            base = [folder / file, "--scale", scale, *flags]
            sized = [*base, "--n-hidden", neurons]
            if "--ensemble" in flags:
                best[method] = best["ELM"]
            else:
                best[method] = max((percent(*sized, "--C", c), c) for c in GRID)[1]
            nested = percent(*sized, "--repeats", SEEDS)
            accuracy, *times = measured(*sized, "--C", best[method])
            paper = f"{mean:.1f} ± {deviation:.1f}"
            rows.append(
                [name, method, paper, accuracy, f"{best[method]:g}", f"{nested:.1f}", *times]
            )
            curves[name][method] = [
                percent(*base, "--n-hidden", n, "--C", best[method]) for n in NEURONS
            ]
        accuracy, *times = measured(folder / file)
        rows.append([name, "`auto`", "", "", "", accuracy, *times])
    header = ["Data", "Method", "Paper", "Best C", "C", "Nested", "Fit (ms)", "Predict (ms)"]
    return f"{markdown_table(header, rows)}\n\n{plot('neurons', 'Hidden neurons', NEURONS, curves)}"


def run_faces(folder: Path) -> str:
    """ELM against P-ELM on the face sets, under each scaling that the paper may have used."""
    rows = []
    for name in ("ORL", "Yale"):
        file, _, neurons = SETS[name]
        for scale in ("pixel", "pixel-signed", "unit-norm"):
            base = [folder / file, "--scale", scale, "--n-hidden", neurons, "--repeats", SEEDS]
            elm, pelm = (
                {c: percent(*base, *METHODS[m], "--C", c) for c in GRID} for m in ("ELM", "P-ELM")
            )
            c = max(GRID, key=pelm.__getitem__)
            rows.append(
                [name, f"`{scale}`", *(f"{a:.1f}" for a in (pelm[c], elm[c], max(elm.values())))]
            )
    return markdown_table(
        ["Data", "Scaling", "P-ELM, best C", "ELM, the same C", "ELM, its best C"], rows
    )
