"""The work that is timed from Python. Each returns its seconds, and its accuracy or NaN.

Usage: python -m benchmarks.speed.contenders NAME FILE...
"""

import json
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

Result = tuple[float, float]
NEURONS = 4000
C = 1
LABELS = 1000  # A table's first rows have a label.
# Inputs of this mean squared length give Ulmus's random neurons inputs of deviation 2.
SQUARED_LENGTH = 12


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def _percent(predicted: np.ndarray, truth: np.ndarray) -> float:
    return 100 * float(np.mean(predicted == truth))


def ulmus_l1(rows: str, candidates: str = "") -> Result:
    from ulmus import l1_graph

    x = np.load(rows)
    local: dict[str, Any] = {"l1_candidates": int(candidates)} if candidates else {}
    return _timed(lambda: l1_graph(x, scale="center", **local))[0], np.nan


def spams_l1(rows: str) -> Result:
    """SPAMS cannot leave a row out of its own dictionary, so each block is coded over the others.

    A fifth of the rows are coded, and that time is multiplied by five.
    """
    import spams

    x = np.load(rows)
    x -= x.mean(axis=0)
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    seconds, gram = _timed(lambda: (x @ x.T).T)
    for first in range(0, len(x), len(x) // 8):
        block = slice(first, first + len(x) // 40)
        kept = gram[:, block].copy()
        correlations = kept.copy(order="F")
        correlations[block] = 0
        # Dividing each row by its own lambda leaves a lambda of 1 for all.
        lambdas = 0.05 * np.abs(correlations).max(axis=0)
        gram[:, block] = gram[block] = 0
        gram[block, block] = np.eye(kept.shape[1])
        signals = np.asfortranarray(x[block].T / lambdas)
        correlations /= lambdas
        start = time.perf_counter()
        spams.lasso(signals, Q=gram, q=correlations, lambda1=1)
        seconds += 5 * (time.perf_counter() - start)
        gram[:, block], gram[block] = kept, kept.T
    return seconds, np.nan


def label_spreading(rows: str, labels: str, classes: str) -> Result:
    from sklearn.semi_supervised import LabelSpreading

    x, given = np.load(rows), np.nan_to_num(np.load(labels), nan=-1).astype(int)
    model = LabelSpreading(kernel="knn", n_neighbors=10, alpha=0.99, max_iter=100, n_jobs=-1)
    seconds, _ = _timed(lambda: model.fit(x, given))
    return seconds, _percent(model.transduction_[given < 0], np.load(classes)[given < 0])


def _scaled(files: tuple[str, ...]) -> list[np.ndarray]:
    """Training and test rows with their classes, centred as Ulmus would centre them."""
    x, y, test_x, test_y = map(np.load, files)
    mean, factor = x.mean(axis=0), np.sqrt(SQUARED_LENGTH / x.var(axis=0).sum())
    for rows in (x, test_x):
        rows -= mean
        rows *= factor
    return [x, y, test_x, test_y]


def ulmus_elm(kind: str, model_file: str, *files: str) -> Result:
    import ulmus

    x, y, test_x, test_y = _scaled(files)
    model = getattr(ulmus, kind)(n_hidden=NEURONS, C=C, scale="none")
    seconds, _ = _timed(lambda: model.fit(x, y))
    model.save(model_file)
    return seconds, _percent(model.predict(test_x), test_y)


def hpelm_elm(model_file: str, *files: str) -> Result:
    """With the hidden layer of Ulmus's model, so that only the arithmetic differs."""
    import hpelm
    from safetensors.numpy import load_file

    x, y, test_x, test_y = _scaled(files)
    layer = load_file(model_file)
    model = hpelm.ELM(x.shape[1], 10, precision="single", batch=4000, norm=1 / C)
    # Its sigmoid is 1 / (1 + exp(+z)).
    model.add_neurons(NEURONS, "sigm", -layer["network.0.weights"], -layer["network.0.bias"])
    targets = 2 * np.eye(10, dtype=np.float32)[y] - 1
    seconds, _ = _timed(lambda: model.train(x, targets))
    return seconds, _percent(model.predict(test_x).argmax(axis=1), test_y)


def skelm_elm(*files: str) -> Result:
    import skelm

    x, y, test_x, test_y = _scaled(files)
    # Its weights have a variance of 1 / neurons, where Ulmus's have 1 / 3.
    for rows in (x, test_x):
        rows *= (NEURONS / 3) ** 0.5
    model = skelm.ELMClassifier(
        n_neurons=NEURONS, ufunc="sigm", alpha=1 / C, batch_size=4000, random_state=0
    )
    seconds, _ = _timed(lambda: model.fit(x, y))
    return seconds, _percent(model.predict(test_x), test_y)


def pandas_csv(path: str) -> Result:
    import pandas as pd

    return _timed(lambda: pd.read_csv(Path(path)))[0], np.nan


def pyarrow_csv(path: str) -> Result:
    import pyarrow.csv

    return _timed(lambda: pyarrow.csv.read_csv(path))[0], np.nan


def _frame(path: str) -> tuple[Any, np.ndarray]:
    """With its texts as categories, which LightGBM needs. The last column is the class."""
    import pandas as pd

    frame = pd.read_parquet(path) if path.endswith(".parquet") else pd.read_csv(path)
    x = frame.iloc[:, :-1]
    categories = dict.fromkeys(x.select_dtypes(exclude="number"), "category")
    return x.astype(categories), pd.factorize(frame.iloc[:, -1])[0]


def _ulmus_fit(x: Any, y: np.ndarray) -> Callable[[], Any]:
    """Ready to be timed."""
    import ulmus

    return partial(
        ulmus.SemiSupervisedELMClassifier().fit, x, np.where(np.arange(len(y)) < LABELS, y, -1)
    )


def ulmus_table(path: str) -> Result:
    x, y = _frame(path)
    seconds, model = _timed(_ulmus_fit(x, y))
    return seconds, _percent(model.transduction_[LABELS:], y[LABELS:])


def catboost_table(path: str) -> Result:
    from catboost import CatBoostClassifier

    x, y = _frame(path)
    model = CatBoostClassifier(
        cat_features=list(x.select_dtypes("category")), verbose=False, allow_writing_files=False
    )
    seconds, predicted = _timed(lambda: model.fit(x[:LABELS], y[:LABELS]).predict(x[LABELS:]))
    return seconds, _percent(predicted, y[LABELS:])


def many_labels(tool: str, path: str, n_labels: str) -> Result:
    """Times the fit to the first rows, and scores any others."""
    from catboost import CatBoostClassifier

    import ulmus

    (x, y), count = _frame(path), int(n_labels)
    categories = list(x.select_dtypes("category"))
    model: Any = (
        ulmus.SemiSupervisedELMClassifier()
        if tool == "Ulmus"
        else CatBoostClassifier(cat_features=categories, verbose=False, allow_writing_files=False)
    )
    seconds, _ = _timed(lambda: model.fit(x[:count], y[:count]))
    return seconds, _percent(model.predict(x[count:]), y[count:]) if count < len(y) else np.nan


def one_row(tool: str, path: str) -> Result:
    from lightgbm import LGBMClassifier

    x, y = _frame(path)
    if tool == "Ulmus":
        model = _ulmus_fit(x, y)()
    else:
        model = LGBMClassifier(verbose=-1).fit(x[:LABELS], y[:LABELS])
    warnings.simplefilter("ignore")  # A single row that lies outside the others counts as drift.
    rows = [x[k : k + 1] for k in range(LABELS, 2 * LABELS)]
    seconds, predicted = _timed(lambda: [model.predict(row)[0] for row in rows])
    return seconds, _percent(np.array(predicted), y[LABELS : 2 * LABELS])


def ulmus_dask(rows: str, labels: str, classes: str, n_partitions: str) -> Result:
    """On two worker processes."""
    import dask.array as da
    from distributed import Client

    import ulmus.dask

    x, y = np.load(rows, mmap_mode="r"), np.load(labels)
    size = -(-len(x) // int(n_partitions))
    starts = np.arange(0, len(x), size)
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        parts = da.from_array(starts, chunks=1).map_blocks(
            lambda start: np.array(np.load(rows, mmap_mode="r")[start[0] : start[0] + size]),
            new_axis=1,
            chunks=(tuple(np.diff([*starts, len(x)])), x.shape[1:]),
            meta=np.array(x[:0]),
        )
        seconds, model = _timed(lambda: ulmus.dask.SemiSupervisedELMClassifier().fit(parts, y))
        predicted = model.transduction_.compute()
    return seconds, _percent(predicted[np.isnan(y)], np.load(classes)[np.isnan(y)])


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
