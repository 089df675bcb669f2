"""Whether a row's first reason counts for more than another column or word does."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..report import frame_markdown
from .suites import Record, Source, fit, records, sources, take

ROWS = 300
DONORS = 20


def _with_other_cells(x: Any, rows: np.ndarray, columns: np.ndarray, donors: np.ndarray) -> Any:
    """Each of `rows` once for each of its donors, with the donor's cell in its column."""
    repeated = np.repeat(rows, DONORS)
    changed = np.repeat(columns, DONORS)
    if isinstance(x, np.ndarray):
        cells = x[repeated]
        cells[np.arange(len(repeated)), changed] = x[donors, changed]
        return cells
    return pd.DataFrame(
        {
            name: x[name].to_numpy()[np.where(changed == j, donors, repeated)]
            for j, name in enumerate(x)
        }
    )


def _column_changes(x: Any, rows: np.ndarray, first: list[Any], random: Any) -> list[Any]:
    names = list(x.columns if isinstance(x, pd.DataFrame) else range(x.shape[1]))
    top = np.array([names.index(reason.column) for reason in first])
    other = (top + random.integers(1, len(names), len(top))) % len(names)
    donors = random.integers(len(x), size=len(rows) * DONORS)
    return [_with_other_cells(x, rows, columns, donors) for columns in (top, other)]


def _word_changes(x: Any, rows: np.ndarray, first: list[Any], random: Any) -> list[Any]:
    def key(word: str) -> str:
        return word.strip(".,;:!?\"'()[]{}<>*-").casefold()

    pairs = []
    for text, reason in zip(x.iloc[rows, 0], first, strict=True):
        top = key(reason.value)
        other = random.choice(sorted({key(word) for word in text.split()} - {top, ""}) or [top])
        pairs.append([" ".join(w for w in text.split() if key(w) != gone) for gone in (top, other)])
    return [pd.DataFrame({x.columns[0]: texts}) for texts in zip(*pairs, strict=True)]


def _wins(source: Source) -> Record:
    x, y = source.rows()
    random = source.random()
    labeled, rest = np.split(random.permutation(len(y)), [source.label_count(y, 100)])
    model, rows = fit(x, y, labeled), rest[:ROWS]
    reasons = model.explain(take(x, rows)).reasons
    explained = rows[[bool(of_row) for of_row in reasons]]
    changes = _word_changes if source.suite == "Texts" else _column_changes
    before = model.predict_proba(take(x, explained))
    sizes = []
    for changed in changes(x, explained, [of_row[0] for of_row in reasons if of_row], random):
        after = model.predict_proba(changed).reshape(len(before), -1, before.shape[1]).mean(axis=1)
        sizes.append(abs(after - before)[np.arange(len(before)), before.argmax(axis=1)])
    return {"Wins": 100 * np.sum(sizes[0] > sizes[1]) / len(rows)}


def run(folder: Path) -> str:
    results = records(_wins, [(source,) for source in sources(folder)])
    wins = results.groupby("Suite", sort=False)["Wins"]
    return frame_markdown(pd.DataFrame({"Rows, %": wins.mean(), "On the worst set": wins.min()}))
