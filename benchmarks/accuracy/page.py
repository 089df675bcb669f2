"""Whether what the labelling page says of its own result is true."""

import io
from pathlib import Path

import numpy as np
import pandas as pd

from ..page import PAGE_ROWS, Page, serving
from ..report import frame_markdown
from .suites import Record, Source, records, sources, take

DRAWS = 2
ANSWERS = 100
EXAMPLES = 6
MAX_CLASSES = 20


def _pick(page: Page, rows: list[int], truth: np.ndarray) -> list[int]:
    """Labels those of the rows that have their commonest class."""
    label = pd.Series(truth[rows]).mode()[0]
    picked = [row for row in rows if truth[row] == label]
    page.send(picked, label, picks=True)
    return picked


def _explore(page: Page, truth: np.ndarray) -> list[int]:
    """Names each cluster by its examples, and then labels the rows like one of the first."""
    clusters = page.act(action="clusters")
    picked = [row for one in clusters for row in _pick(page, one["rows"][:EXAMPLES], truth)]
    alike = page.act(action="search", like=picked[0], scope="unlabelled")["rows"]
    return picked + _pick(page, alike[:PAGE_ROWS], truth)


def _measure(source: Source, draw: int, explores: bool) -> Record:
    x, y = source.rows()
    rows = source.random(draw).permutation(len(y))
    x, y = take(x, rows), y[rows]
    with serving(x, "--threads", "1", "--seed", str(draw)) as page:
        asked = _explore(page, y) if explores else []
        asked += [page.answer(y) for _ in range(ANSWERS)]
        page.wait_for_fit()
        estimate, shares = page.state["estimate"], page.state["shares"]
        labelled = pd.read_csv(io.BytesIO(page.fetch("download/rows"))).drop(asked)
    if estimate is None:
        return {}
    is_right = labelled["ulmus_predicted"] == np.delete(y, asked)
    is_accepted = labelled["ulmus_accepted"] == "yes"
    low, high = estimate["interval"]
    return {
        "Accuracy": is_right.mean(),
        "Estimate": estimate["score"],
        "Its mean error": abs(estimate["score"] - is_right.mean()),
        "Interval's width": high - low,
        "Interval holds": low <= is_right.mean() <= high,
        "Shares hold": np.mean(
            [s["interval"][0] <= np.mean(y == int(s["name"])) <= s["interval"][1] for s in shares]
        ),
        "Accepted at 0.9": is_accepted.mean(),
        "Of those, right": is_right[is_accepted].mean(),
    }


def run(folder: Path) -> str:
    def suits(source: Source) -> bool:
        y = source.rows()[1]
        return len(y) > 5 * ANSWERS and len(set(y)) <= MAX_CLASSES

    runs = [(source, draw) for source in filter(suits, sources(folder)) for draw in range(DRAWS)]
    frames = [
        records(_measure, [(*one, explores) for one in runs]).drop(columns="Data")
        for explores in (False, True)
    ]
    frames[1]["Suite"] += ", after exploring"
    return frame_markdown(100 * pd.concat(frames).groupby("Suite", sort=False).mean())
