"""Texts with several tags each, against one logistic regression for each tag, and accepted."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

import ulmus

from ..report import frame_markdown
from .content_peers import embeddings, tf_idf
from .contents import DRAWS

N_LABELED = 100
RATES = (0.7, 0.8, 0.9, 0.95)


def logistic_per_tag(
    x: np.ndarray, y: np.ndarray, known: np.ndarray, **options: object
) -> np.ndarray:
    """A tag that no labelled row has is never given."""
    predicted = np.zeros_like(y)
    for k in np.flatnonzero(y[known].any(axis=0)):
        model = LogisticRegression(max_iter=500, **options).fit(x[known], y[known, k])
        predicted[:, k] = model.predict(x)
    return predicted


def _peers(texts: list[str], y: np.ndarray) -> dict[str, Callable[[np.ndarray], np.ndarray]]:
    """Each takes the mask of the labelled rows, and returns the tags of all rows."""
    encoded, ngrams = embeddings(texts), tf_idf(texts)
    balanced = partial(logistic_per_tag, C=10, class_weight="balanced")
    return {
        "The same encoder, logistic": partial(logistic_per_tag, encoded, y, C=100),
        "The same encoder, balanced logistic": partial(balanced, encoded, y),
        "TF-IDF, balanced logistic": partial(balanced, ngrams, y),
    }


def _read(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The column of texts, and a column of 0 and 1 for each tag."""
    frame = pd.read_csv(path, dtype=str)
    return frame[["text"]], frame["tags"].str.get_dummies("|").drop(columns="none")


def _known_rows(n_rows: int, n_labeled: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(n_rows) < n_labeled


def _scores(path: Path, with_peers: bool) -> dict[str, np.ndarray]:
    """For each method, its micro and macro F1."""
    frame, named = _read(path)
    texts, y = frame["text"].tolist(), named.to_numpy()
    peers = _peers(texts, y) if with_peers else {}
    scores = defaultdict(list)
    for seed in range(DRAWS):
        known = _known_rows(len(y), N_LABELED, seed)
        given = named.where(pd.Series(known), -1, axis=0)
        model = ulmus.SemiSupervisedELMClassifier(text="text").fit(frame, given)
        nameless = ulmus.SemiSupervisedELMClassifier(text="text")
        teacher = ulmus.SemiSupervisedELMClassifier(text="text", method="kelm", n_components=256)
        results = {
            "Ulmus": model.transduction_,
            "Ulmus's kernel ELM alone": teacher.fit(frame, given).transduction_,
            "Ulmus, without the tags' names": nameless.fit(frame, given.to_numpy()).transduction_,
        } | {title: peer(known) for title, peer in peers.items()}
        for title, predicted in results.items():
            pair = y[~known], predicted[~known]
            scores[title].append(
                [f1_score(*pair, average=a, zero_division=0) for a in ("micro", "macro")]
            )
        assert model.estimate_ is not None
        scores["Ulmus's estimate of itself"].append([model.estimate_.score, np.nan])
    return {title: 100 * np.mean(draws, axis=0) for title, draws in scores.items()}


def run(folder: Path, with_peers: bool) -> str:
    columns = {}
    for path in sorted(folder.glob("tags/*")):
        scores = _scores(path, with_peers)
        for k, kind in enumerate(("micro", "macro")):
            columns[f"{path.name.split('.')[0]}, {kind}"] = {t: s[k] for t, s in scores.items()}
    return frame_markdown(pd.DataFrame(columns).rename_axis("Method"))


def _accepted_counts(path: Path, n_labeled: int, seed: int) -> list[dict[str, float]]:
    """For each rate. As in a file, the fit knows only of the tags that some label has."""
    frame, named = _read(path)
    known = _known_rows(len(frame), n_labeled, seed)
    is_seen = named[known].any()
    seen = named.loc[:, is_seen]
    model = ulmus.SemiSupervisedELMClassifier(text="text")
    model.fit(frame, seen.where(pd.Series(known), -1, axis=0))
    chosen = model.transduction_[~known] == 1
    is_right = chosen == seen.to_numpy()[~known]
    has_unseen = named.loc[~known, ~is_seen].any(axis=1).to_numpy()
    counts = []
    for rate in RATES:
        cells = model.accepted(accept=rate, per_tag=True)[~known]
        rows = cells.all(axis=1)
        checked = (is_right | ~cells).all(axis=1)
        # A row with every tag to check, such as an outlier, would flatter the check.
        others = ~rows & cells.any(axis=1)
        counts.append(
            {
                "rate": rate,
                "rows": len(rows),
                "accepted": rows.sum(),
                "accepted right": (rows & checked & ~has_unseen).sum(),
                "others": others.sum(),
                "to check": (~cells[others]).sum(),
                "checked right": (others & checked).sum(),
                "with unseen": (others & checked & ~has_unseen).sum(),
                "given": chosen.sum(),
                "given accepted": (chosen & cells).sum(),
                "given right": (chosen & cells & is_right).sum(),
            }
        )
    return counts


def run_accepted(folder: Path) -> str:
    draws = pd.DataFrame(
        counts | {"name": f"{path.name.split('.')[0]}, {n_labeled}, {counts['rate']:.0%}"}
        for path in sorted(folder.glob("tags/*"))
        for n_labeled in (N_LABELED, 3 * N_LABELED)
        for seed in range(DRAWS)
        for counts in _accepted_counts(path, n_labeled, seed)
    )
    total = draws.groupby("name", sort=False).sum().rename_axis("Data, labels, rate")
    table = {
        "Rows accepted": total["accepted"],
        "Their share": 100 * total["accepted"] / total["rows"],
        "Right": 100 * total["accepted right"] / total["accepted"],
        "Tags to check in another row": total["to check"] / total["others"],
        "Right after the check": 100 * total["checked right"] / total["others"],
        "With unknown tags": 100 * total["with unseen"] / total["others"],
        "Given tags accepted": 100 * total["given accepted"] / total["given"],
        "Those right": 100 * total["given right"] / total["given accepted"],
    }
    return frame_markdown(pd.DataFrame(table), [0] + [1] * (len(table) - 1))
