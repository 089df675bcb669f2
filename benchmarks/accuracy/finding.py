"""Finding a rare class: the reading that it saves, and whether its stop and its estimate hold."""

import json
import re
import subprocess
import sys
import tempfile
import time
import timeit
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import ulmus

from .. import data
from ..report import frame_markdown
from .mixed import read_table
from .suites import Record, take

RECALL = 0.95
REVIEWS = ("nudging", "software")
REVIEW_DRAWS = 10
N_RARE, N_OTHERS = 30, 1470
MAX_CLASSES = 5
# To save time, rows are asked so many at once after the recall is reached.
LATE_BATCH = 25
TIMED_ANSWERS = (100, 1000, 3000)


@dataclass
class Search:
    suite: str
    x: Any
    is_sought: np.ndarray
    start: list[int]
    description: str | None = None
    seed: int = 0
    encoder: str | None = None

    def session(self) -> ulmus.Session:
        session = ulmus.Session(
            self.x,
            find=1,
            description=self.description,
            encoder=self.encoder,
            random_state=self.seed,
            n_jobs=1,
        )
        for row in self.start:
            session.answer(row, int(self.is_sought[row]))
        return session

    def answer_next(self, session: ulmus.Session) -> int:
        row = session.suggest()[0]
        session.answer(row, int(self.is_sought[row]))
        return row


def _reviews(folder: Path, name: str) -> Iterator[Search]:
    frame = pd.read_csv(folder / f"screening/{name}.csv.gz", keep_default_na=False)
    y = frame["label"].to_numpy() == 1
    for draw in range(REVIEW_DRAWS):
        random = np.random.default_rng(draw)
        start = [int(random.choice(np.flatnonzero(y == value))) for value in (True, False)]
        yield Search(name, frame[["text"]], y, start, seed=draw)


def _made_rare(x: Any, is_sought: np.ndarray, seed: int) -> tuple[Any, np.ndarray]:
    random = np.random.default_rng(seed)
    sought, others = (random.permutation(np.flatnonzero(is_sought == v)) for v in (True, False))
    rows = random.permutation(np.concatenate([sought[:N_RARE], others[:N_OTHERS]]))
    return take(x, rows), is_sought[rows]


def _by_one_word(folder: Path) -> Iterator[Search]:
    """The word is the one of the class's name that the fewest names have, and then the longest."""
    frame = pd.read_csv(folder / "texts/banking77.csv.gz")
    y = frame.iloc[:, 1].to_numpy()
    words = {name: re.findall("[a-z]+", name.lower()) for name in np.unique(y)}
    n_names = Counter(word for name in words for word in set(words[name]))
    for k, name in enumerate(words):
        word = min(words[name], key=lambda word: (n_names[word], -len(word)))
        yield Search("banking77", *_made_rare(frame.iloc[:, :1], y == name, k), [], word)


def _by_one_row(suite: str, x: Any, y: np.ndarray) -> Iterator[Search]:
    sizes = pd.Series(y).value_counts().sort_index()
    suited = sizes[(sizes >= N_RARE) & (len(y) - sizes >= N_OTHERS) & (sizes < len(y) / 2)]
    for k, name in enumerate(suited.index[:MAX_CLASSES]):
        rows, is_sought = _made_rare(x, y == name, k)
        yield Search(suite, rows, is_sought, [int(is_sought.argmax())])


def _others(folder: Path, photos: Path) -> Iterator[Search]:
    for path in sorted(folder.glob("tables/*")):
        yield from _by_one_row("Tables", *read_table(path))
    for name in ("USPS", "Fashion-MNIST"):
        images = data.load(folder, name)
        yield from _by_one_row("Pixels", images.x, images.y)
    truth = pd.read_csv(photos / "truth.csv")
    files = pd.DataFrame({"file": [str(photos / name) for name in truth["file"]]})
    yield from _by_one_row("Photos", files, truth["class"].to_numpy())


def _savings(is_sought: np.ndarray, order: list[int]) -> Record:
    found = np.cumsum(is_sought[order]) / is_sought.sum()
    return {
        "Found in a tenth": found[: len(is_sought) // 10][-1],
        "Work saved at 95%": RECALL - (np.argmax(found >= RECALL) + 1) / len(is_sought),
    }


def _measure(search: Search) -> tuple[Record, list[Record]]:
    """One search's figures, and each estimate that it gave of what remained."""
    y, order, estimates = search.is_sought, list(search.start), []
    with warnings.catch_warnings(action="ignore"):
        session = search.session()
        queue: list[int] = []
        while not (progress := session.progress).may_stop:
            left = y.sum() - progress.n_found
            estimates.append(
                {"Suite": search.suite, "left": left, "total": y.sum(), **progress._asdict()}
            )
            is_reached = progress.n_found >= RECALL * y.sum()
            queue = queue or list(session.suggest(LATE_BATCH if is_reached else 1))
            order.append(queue.pop(0))
            session.answer(order[-1], int(y[order[-1]]))
        while y[order].sum() < RECALL * y.sum():
            order.append(search.answer_next(session))
    figures = _savings(y, order)
    return {
        "Suite": search.suite,
        **figures,
        "90% found in a tenth": figures["Found in a tenth"] >= 0.9,
        "Recall at the stop": progress.n_found / y.sum(),
        "Stops that reach 95%": progress.n_found >= RECALL * y.sum(),
        "Unread at the stop": progress.n_unread / len(y),
    }, estimates


def _asreview_orders(searches: list[Search]) -> list[list[int]]:
    given = {
        "texts": list(searches[0].x["text"]),
        "labels": searches[0].is_sought.tolist(),
        "starts": [search.start for search in searches],
    }
    uv, script = Path(sys.executable).with_name("uv"), Path(__file__).with_name("asreview_peer.py")
    command = [str(uv), "--system-certs", "run", "--quiet", "--script", str(script)]
    with tempfile.TemporaryDirectory() as folder:  # ASReview leaves a cache where it runs.
        orders = subprocess.check_output(command, input=json.dumps(given), text=True, cwd=folder)
    return json.loads(orders)


def _means(records: list[Record]) -> pd.DataFrame:
    return 100 * pd.DataFrame(records).groupby("Suite", sort=False).mean().rename_axis("Data")


def _estimate_errors(estimates: list[Record]) -> pd.DataFrame:
    frame = pd.DataFrame(estimates).astype({"remaining": float})
    error = (frame["remaining"] - frame["left"]) / frame["total"]
    is_unfinished = frame["left"] > (1 - RECALL) * frame["total"]
    columns = {
        "Bound holds": frame["left"] <= frame["most_remaining"],
        "Has an estimate": error.notna(),
        "Its mean error": error.abs(),
        "Before 95% is found, has one": error.notna().where(is_unfinished).astype(float),
        "Its mean error then": error.abs().where(is_unfinished),
        "Its bias then": error.where(is_unfinished),
    }
    return 100 * pd.DataFrame(columns).groupby(frame["Suite"].rename("Data"), sort=False).mean()


def run(folder: Path, with_peers: bool) -> str:
    reviews = {name: list(_reviews(folder, name)) for name in REVIEWS}
    with tempfile.TemporaryDirectory() as photos, zipfile.ZipFile(folder / "photos.zip") as zipped:
        zipped.extractall(photos)
        rare = [*_by_one_word(folder), *_others(folder, Path(photos))]
        results = Parallel(-1)(map(delayed(_measure), sum(reviews.values(), []) + rare))
    means = _means([figures for figures, _ in results])
    counts = Counter(figures["Suite"] for figures, _ in results)

    savings = ["Work saved at 95%", "Found in a tenth"]
    of_reviews = means.loc[list(REVIEWS), savings]
    if with_peers:
        peer = [
            {"Suite": name, **_savings(searches[0].is_sought, order)}
            for name, searches in reviews.items()
            for order in _asreview_orders(searches)
        ]
        of_reviews = of_reviews.join(_means(peer)[savings].add_prefix("ASReview: "))
    of_rare = means.drop(index=list(REVIEWS))[[*savings, "90% found in a tenth"]]
    stops = means.filter(regex="[Ss]top")
    stops.insert(0, "Searches", pd.Series(counts))
    errors = _estimate_errors([estimate for _, some in results for estimate in some])
    tables = [*map(frame_markdown, (of_reviews, of_rare)), frame_markdown(stops, [0, 1, 1, 1])]
    return "\n\n".join([*tables, frame_markdown(errors)])


def _step(search: Search, session: ulmus.Session) -> object:
    search.answer_next(session)
    return session.progress


def run_times(folder: Path) -> str:
    texts = pd.read_csv(folder / "texts/banking77.csv.gz", nrows=10_000)
    joined = [" ".join(texts.iloc[k : k + 16, 0]) for k in range(len(texts))]
    is_sought = texts.iloc[:, 1].to_numpy() == "request_refund"
    images = data.load(folder, "MNIST")
    searches = [
        Search("Questions", texts.iloc[:, :1], is_sought, [], "refund"),
        Search("Texts of 200 words", joined, is_sought, [], "refund", encoder="none"),
        Search("MNIST", images.x[:10_000], images.y[:10_000] == 8, [int(np.argmax(images.y == 8))]),
    ]
    times: dict[str, list[float]] = {}
    for search in searches:
        session, times[search.suite] = search.session(), []
        for count in TIMED_ANSWERS:
            while session.progress.n_read < count:
                for row in session.suggest(50):
                    session.answer(row, int(search.is_sought[row]))
            seconds = timeit.repeat(
                partial(_step, search, session), timer=time.process_time, number=1, repeat=25
            )
            times[search.suite].append(1000 * np.median(seconds))
    frame = pd.DataFrame(times, [f"After {count:,} answers" for count in TIMED_ANSWERS]).T
    return frame_markdown(frame.rename_axis("10,000 rows"), 0)
