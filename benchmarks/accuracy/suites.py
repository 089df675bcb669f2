"""The tables, texts and eleven sets in one form, for the benchmarks of trust."""

import warnings
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import ulmus

from .. import data
from .contents import text_sets
from .draws import MAX_ROWS
from .mixed import read_table

Record = dict[str, Any]


@dataclass(frozen=True)
class Source:
    folder: Path
    suite: str
    name: str

    def rows(self) -> tuple[Any, np.ndarray]:
        if self.suite == "Texts":
            return text_sets(self.folder)[self.name][:2]
        if self.suite == "Eleven sets":
            whole = data.load(self.folder, self.name)
            rows = np.random.default_rng(0).permutation(len(whole.y))[:MAX_ROWS]
            return whole.x[rows], whole.y[rows]
        return read_table(self.folder / self.suite.lower() / f"{self.name}.csv.gz")

    def random(self, *keys: int) -> np.random.Generator:
        """Each set has draws of its own, so that their luck is independent."""
        return np.random.default_rng([zlib.crc32(self.name.encode()), *keys])

    def label_count(self, y: np.ndarray, count: int) -> int:
        """`count`, or a tenth of it for each class of a text or an array; at most half the rows."""
        is_tabular = self.suite in ("Tables", "Regression")
        return min(count if is_tabular else max(count, count * len(set(y)) // 10), len(y) // 2)


def sources(folder: Path, *suites: str) -> list[Source]:
    def names(suite: str) -> Iterable[str]:
        files = sorted(folder.glob(f"{suite.lower()}/*"))
        return data.FILES if suite == "Eleven sets" else (path.name.split(".")[0] for path in files)

    return [
        Source(folder, suite, name)
        for suite in suites or ("Tables", "Texts", "Eleven sets")
        for name in names(suite)
    ]


def take(x: Any, rows: np.ndarray) -> Any:
    return x.iloc[rows] if isinstance(x, pd.DataFrame) else x[rows]


def fit(x: Any, y: np.ndarray, labeled: np.ndarray, asked: Any = None) -> Any:
    """Fits the default method, with labels on the rows `labeled` only."""
    classifies = y.dtype.kind == "i"
    given = np.full(len(y), -1 if classifies else np.nan)
    given[labeled] = y[labeled]
    kind = ulmus.SemiSupervisedELMClassifier if classifies else ulmus.SemiSupervisedELMRegressor
    if asked is None:
        return kind(n_jobs=1).fit(x, given)
    ways = np.full(len(y), "", object)
    ways[labeled] = asked
    return kind(n_jobs=1).fit(x, given, asked=ways)


def records(measure: Callable[..., Record], runs: Iterable[tuple[Any, ...]]) -> pd.DataFrame:
    """`measure` on each run's arguments, of which the first is a Source."""

    def record(source: Source, *rest: Any) -> Record:
        with warnings.catch_warnings(action="ignore"):
            return {"Suite": source.suite, "Data": source.name} | measure(source, *rest)

    return pd.DataFrame(Parallel(-1)(delayed(record)(*run) for run in runs))
