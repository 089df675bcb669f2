"""Tags and values from the page's questions, beside as many labels on random rows."""

import io
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.metrics import f1_score, r2_score

import ulmus

from ..page import serving
from ..report import frame_markdown

DRAWS = 6
RANDOM_SAMPLES = 3  # In each draw, as they cost far less than the page.
ANSWERS = {"multilabel": 100, "regress": 50}
SCORES = {"multilabel": "Micro F1", "regress": "R²"}


def _score(task: str, truth: pd.Series, predicted: pd.Series) -> float:
    if task == "regress":
        return 100 * r2_score(truth, predicted)
    tags = pd.concat([truth, predicted]).str.get_dummies("|").drop(columns="none", errors="ignore")
    return 100 * f1_score(tags[: len(truth)], tags[len(truth) :], average="micro")


def _on_the_page(task: str, x: pd.DataFrame, y: pd.Series, draw: int) -> dict[str, float]:
    """It starts without any label or tag, and each answer waits for the fit to the last."""
    with serving(x, "--task", task, "--threads", "1", "--seed", str(draw)) as page:
        asked = []
        for _ in range(ANSWERS[task]):
            asked.append(page.answer(y.to_numpy()))
            page.wait_for_fit()
        estimate = page.state["estimate"]
        rows = pd.read_csv(io.BytesIO(page.fetch("download/rows")), keep_default_na=False)
    truth, predicted = y.drop(asked), rows["ulmus_predicted"].drop(asked)
    score = _score(task, truth, predicted)
    measured = np.sqrt(np.mean((truth - predicted) ** 2)) if task == "regress" else score / 100
    low, high = estimate["interval"] if estimate else (np.nan, np.nan)
    return {
        "The page": score,
        "Its interval holds": 100.0 * (low <= measured <= high) if estimate else np.nan,
    }


def _fitted_to(task: str, x: pd.DataFrame, y: pd.Series, rows: np.ndarray) -> float:
    """As on the page, only the tags that those rows have are known."""
    session = ulmus.Session(x, task=task, n_jobs=1)
    for row in rows:
        session.answer(row, y[row] if task == "regress" else set(y[row].split("|")) - {"none"})
    tags = session.classes
    cells = [
        result if task == "regress" else "|".join(tags[result == 1]) or "none"
        for result in session.predictions
    ]
    return _score(task, y.drop(rows), pd.Series(cells).drop(rows))


def _measure(task: str, path: Path, draw: int) -> dict[str, float]:
    frame = pd.read_csv(path).sample(frac=1, random_state=draw, ignore_index=True)
    x, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    with warnings.catch_warnings(action="ignore"):
        samples = np.arange(RANDOM_SAMPLES * ANSWERS[task]).reshape(RANDOM_SAMPLES, -1)
        at_random = float(np.mean([_fitted_to(task, x, y, rows) for rows in samples]))
    return {"Random labels": at_random} | _on_the_page(task, x, y, draw)


def run(folder: Path) -> str:
    tables = []
    for task, kind in (("multilabel", "tags"), ("regress", "regression")):
        means = pd.DataFrame(
            {
                path.name.split(".")[0]: pd.DataFrame(
                    Parallel(-1)(delayed(_measure)(task, path, draw) for draw in range(DRAWS))
                ).mean()
                for path in sorted(folder.glob(f"{kind}/*"))
            }
        ).T
        means.loc["Mean"] = means.mean()
        tables.append(frame_markdown(means.rename_axis(f"{SCORES[task]}, {ANSWERS[task]} labels")))
    return "\n\n".join(tables)
