"""Frames on Dask, beside the same frames in one process."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client
from sklearn.metrics import accuracy_score, r2_score

import ulmus
import ulmus.dask

from ..report import markdown_table
from .files import enlarged


def _cases(folder: Path) -> Iterator[tuple[str, pd.DataFrame, str, int]]:
    diamonds = enlarged(folder / "regression/diamonds.csv.gz", 200_000)
    yield "Churn", enlarged(folder / "tables/churn.csv.gz", 200_000), "churn", 200
    yield "Diamonds' price (R²)", diamonds, "price", 200


def _row(name: str, frame: pd.DataFrame, target: str, n_labels: int) -> list[str]:
    frame = frame.sample(frac=1, random_state=0).reset_index(drop=True)
    truth, hidden = frame[target], np.arange(len(frame)) >= n_labels
    frame[target] = truth.mask(hidden)
    regresses = truth.dtype.kind in "if"
    kind = "SemiSupervisedELM" + ("Regressor" if regresses else "Classifier")
    parts = dd.from_pandas(frame, npartitions=8)
    cells = [name, f"{len(frame):,}", f"{n_labels:,}"]
    for module, rows in ((ulmus, frame), (ulmus.dask, parts)):
        model = getattr(module, kind)().fit(rows.drop(columns=target), rows[target])
        found = np.asarray(model.transduction_)[hidden]
        cells.append(
            f"{100 * (r2_score if regresses else accuracy_score)(truth[hidden], found):.2f}"
        )
    return cells


def run(folder: Path) -> str:
    with (
        warnings.catch_warnings(action="ignore"),
        Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None),
    ):
        rows = [_row(*case) for case in _cases(folder)]
    return markdown_table(["Frame", "Rows", "Labels", "One process", "Dask, 8 partitions"], rows)
