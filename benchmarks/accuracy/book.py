"""The sets of Chapelle, Schölkopf and Zien's book, and g50c, on their official splits."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.io
from joblib import Parallel, delayed

from .. import data
from ..report import frame_markdown
from .draws import Draw
from .peers import run_peers
from .scores import fit_auto, percent

SETS = ["digit1", "usps", "coil", "bci", "g241c", "g241n", "text"]


def splits(folder: Path) -> Iterable[tuple[str, data.Rows, np.ndarray]]:
    files = [
        (folder / f"sslbook/{name}.mat", folder / f"sslbook/{name}_splits{count}.mat")
        for count in (10, 100)
        for name in SETS
    ]
    for rows_file, splits_file in [*files, (folder / "g50c.mat",) * 2]:
        rows = data.read(rows_file)
        for labeled in scipy.io.loadmat(splits_file)["idxLabs"].astype(int) - 1:
            yield f"{rows_file.stem}, {len(labeled)}", rows, labeled


def _scores(name: str, rows: data.Rows, labeled: np.ndarray, with_peers: bool) -> dict[str, object]:
    given = np.full(len(rows.y), -1)
    given[labeled] = rows.y[labeled]
    classes = {"Ulmus": fit_auto(rows.x, given).transduction_}
    if with_peers:
        peers = run_peers(Draw(rows.x, given, rows.y, rows.x[:1], rows.y[:1]), is_tabular=False)
        classes |= {method: training for method, (training, _) in peers.items()}
    hidden = given < 0
    return {"Data, labels": name} | {
        method: percent(predicted[hidden], rows.y[hidden]) for method, predicted in classes.items()
    }


def run(folder: Path, with_peers: bool) -> str:
    records = Parallel(-1)(delayed(_scores)(*split, with_peers) for split in splits(folder))
    means = pd.DataFrame(records).groupby("Data, labels", sort=False).mean()
    means.loc["Mean"] = means.mean()
    return frame_markdown(means)
