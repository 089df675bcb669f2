"""The figures of core.cpp."""

import os
from pathlib import Path
from unittest.mock import patch

import numpy as np

from ..report import markdown_table
from . import files
from .processes import TURNS, core

AVX2_BLAS = {"OPENBLAS_CORETYPE": "Haswell"}


def run(folder: Path) -> str:
    training = files.images(folder, "MNIST", slice(files.TRAINING_ROWS))
    digits = files.images(folder, "MNIST", slice(10_000))
    work = {
        "Fitting 4,000 neurons to 60,000 x 784": ("fit", training, "`sgemm` and `ssyrk`"),
        "Predicting 60,000 x 784 with 1,000 neurons": ("predict", training, "Two `sgemm`"),
        "Global L1-graph, MNIST 10k": ("l1_graph", digits, "The Gram matrix's `ssyrk`"),
        "The same, on AVX2": ("l1_graph_avx2", digits, "The same"),
    }
    lines = []
    for title, (name, inputs, calls) in work.items():
        with patch.dict(os.environ, AVX2_BLAS if name.endswith("avx2") else {}):
            turns = [core(name, *inputs)[1] for _ in range(TURNS)]
        seconds, ratio, memory = (
            np.median([turn[key] for turn in turns]) for key in ("real_time", "ratio", "extra_MB")
        )
        lines.append([title, f"{seconds:.2f}", f"{memory:.0f}", calls, f"{ratio:.2f}"])
    header = ["Work", "Seconds", "MB beyond the data", "Bare calls", "Time ratio"]
    mnist, surfaces = (
        100 * core("recall", rows)[1]["recall"]
        for rows, _ in (files.images(folder, "MNIST"), files.synthetic(1_000_000, 50))
    )
    breach = 100 * core("breach", *digits)[1]["breach"]
    return (
        f"{markdown_table(header, lines)}\n\n"
        "Of the 30 nearest neighbours of 500 rows, on 50 principal components, the "
        f"approximate search finds {mnist:.1f}% in\nMNIST 70k and {surfaces:.1f}% in the million "
        "synthetic rows. In 500 rows of the global L1-graph, the worst breach of\nthe optimality "
        f"conditions is {breach:.2f}% of the penalty."
    )
