"""Whether what the labelling page says of its own result is true."""

import io
from pathlib import Path

import numpy as np
import pandas as pd

from ..page import serving
from ..report import frame_markdown
from .suites import Record, Source, records, sources, take

DRAWS = 2
ANSWERS = 100
MAX_CLASSES = 20


def _measure(source: Source, draw: int) -> Record:
    x, y = source.rows()
    rows = source.random(draw).permutation(len(y))
    x, y = take(x, rows), y[rows]
    with serving(x, "--threads", "1", "--seed", str(draw)) as page:
        asked = [page.answer(y) for _ in range(ANSWERS)]
        page.wait_for_fit()
        estimate = page.state["estimate"]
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
        "Accepted at 0.9": is_accepted.mean(),
        "Of those, right": is_right[is_accepted].mean(),
    }


def run(folder: Path) -> str:
    def suits(source: Source) -> bool:
        y = source.rows()[1]
        return len(y) > 5 * ANSWERS and len(set(y)) <= MAX_CLASSES

    runs = [(source, draw) for source in filter(suits, sources(folder)) for draw in range(DRAWS)]
    frame = records(_measure, runs).drop(columns="Data")
    return frame_markdown(100 * frame.groupby("Suite", sort=False).mean())
