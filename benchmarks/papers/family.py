"""The multilayer and the kernel ELM on MNIST, beside the plain and the pre-trained one."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ..data import load
from ..report import markdown_table
from .command import evaluate

N_TRAINING = 60_000
LAYERS = "--method pelm --layers 700,700"
SMALL = ["--method elm", "--method pelm --no-rescale-hidden", "--method pelm", LAYERS]
# Training rows, options, neurons in the last layer, and the published accuracy.
RUNS = [
    *((10_000, flags, neurons, "") for neurons in (1000, 4000) for flags in SMALL),
    (10_000, "--method kelm", 4000, ""),
    (10_000, "--method kelm", 10_000, ""),
    (N_TRAINING, "--method kelm", 4000, ""),
    (N_TRAINING, "--method elm", 15_000, ""),
    (N_TRAINING, LAYERS, 15_000, "99.03"),
]


def run(folder: Path) -> str:
    images = load(folder, "MNIST")
    rows = np.column_stack([images.x, images.y]).astype(np.uint8)
    lines = []
    with TemporaryDirectory() as scratch:
        train, test = Path(scratch, "train.npy"), Path(scratch, "test.npy")
        np.save(test, rows[N_TRAINING:])
        for n_rows, flags, neurons, published in RUNS:
            np.save(train, rows[:n_rows])
            scores = evaluate(
                train, "--test", test, *flags.split(), "--n-hidden", neurons, threads=2
            )
            ours = f"{100 * scores['accuracy']:.2f}", f"{scores['fit_seconds']:.1f}"
            lines.append([f"{n_rows:,}", f"`{flags}`", f"{neurons:,}", published, *ours])
    return markdown_table(["Rows", "Options", "Neurons", "Published", "Ours", "Fit (s)"], lines)
