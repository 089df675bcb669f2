"""Texts with several tags each, against one logistic regression for each tag."""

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


def _scores(path: Path, with_peers: bool) -> dict[str, np.ndarray]:
    """For each method, its micro and macro F1."""
    frame = pd.read_csv(path, dtype=str)
    named = frame["tags"].str.get_dummies("|").drop(columns="none")
    texts, y = frame["text"].tolist(), named.to_numpy()
    peers = _peers(texts, y) if with_peers else {}
    scores = defaultdict(list)
    for seed in range(DRAWS):
        known = np.random.default_rng(seed).permutation(len(y)) < N_LABELED
        given = named.where(pd.Series(known), -1, axis=0)
        model = ulmus.SemiSupervisedELMClassifier(text="text").fit(frame[["text"]], given)
        nameless = ulmus.SemiSupervisedELMClassifier(text="text")
        results = {
            "Ulmus": model.transduction_,
            "Ulmus, without the tags' names": nameless.fit(
                frame[["text"]], given.to_numpy()
            ).transduction_,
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
