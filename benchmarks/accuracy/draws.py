"""Which rows are held out, and which keep their label."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import train_test_split

from ..data import Rows

MAX_ROWS = 3000


@dataclass(frozen=True)
class Variant:
    per_class: int = 0
    share: float = 0
    at_random: bool = False  # As many labels as `per_class` gives, drawn regardless of class.
    skew: int = 1  # The largest class's size over the smallest's.
    wrong: float = 0


VARIANTS = {
    "1 per class": Variant(1),
    "3 per class": Variant(3),
    "5 per class": Variant(5),
    "10 per class": Variant(10),
    "10:1, 3 per class": Variant(3, skew=10),
    "10:1, at random": Variant(5, at_random=True, skew=10),
    "50:1, 3 per class": Variant(3, skew=50),
    "50:1, at random": Variant(5, at_random=True, skew=50),
    "10 per class, 10% wrong": Variant(10, wrong=0.1),
    "30% labelled": Variant(share=0.3),
    "90% labelled": Variant(share=0.9),
}


@dataclass
class Draw:
    x: np.ndarray
    given: np.ndarray  # -1 where a row has no label.
    truth: np.ndarray
    unseen_x: np.ndarray
    unseen_truth: np.ndarray


def skewed(y: np.ndarray, skew: int, random: np.random.Generator) -> np.ndarray:
    """Rows whose class sizes fall geometrically, as far as 4 rows."""
    classes = random.permutation(np.unique(y))
    sizes = np.bincount(y)[classes[0]] * np.geomspace(1, 1 / skew, len(classes))
    return np.concatenate(
        [
            random.permutation(np.flatnonzero(y == label))[: max(4, round(size))]
            for label, size in zip(classes, sizes, strict=True)
        ]
    )


def keep_labels(y: np.ndarray, variant: Variant, random: np.random.Generator) -> np.ndarray:
    """Every class keeps a label, and some rows are left without one."""
    given = np.full(len(y), -1)
    n_classes = y.max() + 1
    for label in range(n_classes):
        rows = random.permutation(np.flatnonzero(y == label))
        count = 1 if variant.at_random else variant.per_class or round(variant.share * len(rows))
        given[rows[: np.clip(count, 1, len(rows) - 1)]] = label
    if variant.at_random:
        rest = random.permutation(np.flatnonzero(given < 0))
        more = rest[: min((variant.per_class - 1) * n_classes, len(rest) // 2)]
        given[more] = y[more]
    labeled = random.permutation(np.flatnonzero(given >= 0))
    wrong = labeled[: round(variant.wrong * len(labeled))]
    given[wrong] = (given[wrong] + random.integers(1, n_classes, len(wrong))) % n_classes
    return given


def draw(data: Rows, variant: Variant, seed: int) -> Draw:
    """At most MAX_ROWS rows, a fifth of them unseen."""
    random = np.random.default_rng(seed)
    rows = np.arange(len(data.y)) if variant.skew == 1 else skewed(data.y, variant.skew, random)
    if len(rows) > MAX_ROWS:
        rows, _ = train_test_split(
            rows, train_size=MAX_ROWS, stratify=data.y[rows], random_state=seed
        )
    size = max(-(-len(rows) // 5), data.y.max() + 1)
    seen, unseen = train_test_split(rows, test_size=size, stratify=data.y[rows], random_state=seed)
    given = keep_labels(data.y[seen], variant, random)
    return Draw(data.x[seen], given, data.y[seen], data.x[unseen], data.y[unseen])


def draws(data: Rows, variant: Variant, count: int = 5) -> Iterable[Draw]:
    return (draw(data, variant, seed) for seed in range(count))
