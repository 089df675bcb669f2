"""Texts and photos, from their raw files through the command."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..report import frame_markdown
from .content_peers import HAS_SETFIT, embeddings, logistic, setfit, tf_idf
from .draws import MAX_ROWS, Variant, keep_labels
from .mixed import draw_table
from .scores import percent

DRAWS = 10
# A method takes the given classes, counted from 0, and returns the classes of all rows.
Method = Callable[[np.ndarray], np.ndarray]


def text_sets(
    folder: Path, suite: str = "texts"
) -> dict[str, tuple[pd.DataFrame, np.ndarray, np.ndarray]]:
    """Each set's column of text, its classes from 0, and their names."""
    frames = {
        path.name.split(".")[0]: pd.read_csv(path, dtype=str, nrows=MAX_ROWS)
        for path in sorted(folder.glob(f"{suite}/*"))
    }
    return {
        name: (frame.iloc[:, :1], *pd.factorize(frame.iloc[:, 1].to_numpy(), sort=True))
        for name, frame in frames.items()
    }


def _label(x: pd.DataFrame, names: np.ndarray, options: list[str], given: np.ndarray) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        data, output = Path(folder, "data.csv"), Path(folder, "labelled.csv")
        x.assign(label=np.where(given < 0, "", names[given])).to_csv(data, index=False)
        line = [sys.executable, "-m", "ulmus", "label", "-q", str(data), "-o", str(output)]
        subprocess.run([*line, *options], check=True)
        return pd.Index(names).get_indexer(pd.read_csv(output, dtype=str)["ulmus_predicted"])


def _accuracy(method: Method, y: np.ndarray, per_class: int, draws: int = DRAWS) -> float:
    def score(seed: int) -> float:
        given = np.full(len(y), -1)
        if per_class:
            given = keep_labels(y, Variant(per_class), np.random.default_rng(seed))
        return percent(method(given)[given < 0], y[given < 0])

    # The first draw fills the cache.
    with ThreadPoolExecutor(2) as pool:
        return float(np.mean([score(0), *pool.map(score, range(1, draws))]))


def _markdown(columns: dict[str, dict[str, float]], corner: str, *, mean: bool = False) -> str:
    frame = pd.DataFrame(columns).rename_axis(corner)
    return frame_markdown(frame.assign(Mean=frame.mean(axis=1)) if mean else frame)


def run_texts(suite: str, folder: Path, with_peers: bool) -> str:
    results = {}
    for name, (x, y, names) in text_sets(folder, suite).items():
        texts = x.iloc[:, 0].tolist()
        methods: dict[str, Method] = {
            "Ulmus": partial(_label, x, names, []),
            "Ulmus, `--encoder none`": partial(_label, x, names, ["--encoder", "none"]),
        }
        if with_peers:
            methods["The same encoder, logistic"] = partial(logistic, embeddings(texts))
            methods["TF-IDF, logistic"] = partial(logistic, tf_idf(texts))
        results[name] = {title: _accuracy(method, y, 5) for title, method in methods.items()}
    return _markdown(results, "Method", mean=True)


def run_setfit(folder: Path, with_peers: bool) -> str:
    if with_peers and not HAS_SETFIT:
        return "SetFit is not installed."
    results: dict[str, dict[str, float]] = {}
    for name, (x, y, names) in text_sets(folder, "opinions").items():
        methods: dict[str, Method] = {"Ulmus": partial(_label, x, names, [])}
        if with_peers:
            methods["SetFit"] = partial(setfit, list(x.iloc[:, 0]))
        results[name] = {title: _accuracy(method, y, 5, 1) for title, method in methods.items()}
    return _markdown(results, "Method", mean=True)


def run_names(folder: Path, with_peers: bool) -> str:
    results: dict[str, dict[str, float]] = {}
    for name, (x, y, names) in (text_sets(folder, "opinions") | text_sets(folder)).items():
        if names[0].isdigit():
            continue
        named = partial(_label, x, names, ["--classes", ",".join(names)])
        results[name] = {}
        if with_peers:
            words = embeddings([name.replace("_", " ") for name in names])
            nearest = (embeddings(list(x.iloc[:, 0])) @ words.T).argmax(axis=1)
            results[name]["The nearest name, by the same encoder"] = percent(nearest, y)
        results[name] |= {
            "Names alone": _accuracy(named, y, 0, 1),
            "1 label per class": _accuracy(partial(_label, x, names, []), y, 1, 2),
            "Names and 1 label per class": _accuracy(named, y, 1, 2),
            "Names and 5 labels per class": _accuracy(named, y, 5, 2),
        }
    return _markdown(results, "Given", mean=True)


def run_mixed(folder: Path) -> str:
    """What a useless column costs, and what a useful one gains."""
    random = np.random.default_rng(0)
    sets = text_sets(folder)
    changes: dict[str, list[float]] = {}
    for path in sorted(folder.glob("tables/*")):
        draws = [draw_table(path, 50, seed) for seed in range(2)]
        x, y = draws[0].x, draws[0].truth
        noted = x.assign(note=random.permutation(sets["banking77"][0].iloc[:, 0])[: len(y)])
        names = np.arange(y.max() + 1).astype(str)
        scores = [
            [percent(_label(frame, names, [], d.given)[~d.labeled], y[~d.labeled]) for d in draws]
            for frame in (x, noted)
        ]
        changes.setdefault("An unrelated text, to each table", []).append(
            float(np.mean(scores[1]) - np.mean(scores[0]))
        )
    for x, y, names in sets.values():
        noise = {f"noise_{k}": random.normal(size=len(y)) for k in range(5)}
        hint = np.where(random.random(len(y)) < 0.8, y, random.permutation(y)) // 2
        alone = _accuracy(partial(_label, x, names, []), y, 5, 2)
        additions: dict[str, dict[str, Any]] = {
            "Five columns of noise, to each text": noise,
            "A category that names a pair of classes, 80% right, to each text": {
                "hint": [f"pair {k}" for k in hint]
            },
        }
        for title, more in additions.items():
            together = _accuracy(partial(_label, x.assign(**more), names, []), y, 5, 2)
            changes.setdefault(title, []).append(together - alone)
    rows = {title: [np.mean(gains), min(gains), max(gains)] for title, gains in changes.items()}
    frame = pd.DataFrame(rows, ["Mean", "Worst set", "Best set"]).T
    return frame_markdown(frame.rename_axis("Added"))


def _photo_classes(unpacked: Path) -> pd.Series:
    """By path. They are in truth.csv, or else the names of the subfolders."""
    if (unpacked / "truth.csv").exists():
        truth = pd.read_csv(unpacked / "truth.csv")
        return pd.Series(
            truth["class"].to_numpy(), [str(unpacked / name) for name in truth["file"]]
        )
    return pd.Series({str(path): path.parent.name for path in sorted(unpacked.rglob("*.jpg"))})


def photo_sets(folder: Path) -> Iterator[tuple[str, pd.DataFrame, np.ndarray, np.ndarray]]:
    """Each set's name, then as in `text_sets`. Its files last until the next set is asked for."""
    for name in ("photos", "trash"):
        with tempfile.TemporaryDirectory() as unpacked:
            shutil.unpack_archive(folder / f"{name}.zip", unpacked)
            classes = _photo_classes(Path(unpacked))
            y, names = pd.factorize(classes.to_numpy(), sort=True)
            yield name, pd.DataFrame({"file": classes.index}), y, names


def run_photos(folder: Path, with_peers: bool) -> str:
    results = {}
    for name, x, y, names in photo_sets(folder):
        methods: dict[str, Method] = {
            "Ulmus": partial(_label, x, names, []),
            "Ulmus, `--encoder none`": partial(_label, x, names, ["--encoder", "none"]),
        }
        if with_peers:
            vectors = embeddings(list(x["file"]), is_text=False)
            methods["The same encoder, logistic"] = partial(logistic, vectors)
        for count in (1, 5):
            scores = {title: _accuracy(method, y, count) for title, method in methods.items()}
            results[f"{name}, {count} per class"] = scores
    return _markdown(results, "Method")
