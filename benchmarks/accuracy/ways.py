"""Ways in which labels come about, of which only the first gives a fair sample."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer

from ..page import serving
from .suites import Source, fit, take

MAX_PAGE_CLASSES = 20
ROWS_PER_ENTITY = 5
# Between the rows of an entity, a number varies by this share of its column's deviation.
JITTER = 0.1


@dataclass
class Trial:
    x: Any
    y: np.ndarray
    labeled: np.ndarray  # The positions of the rows that keep their label.
    asked: Any = None  # How each of those was asked for, if a sheet says so.


# From a set, a number of labels and random numbers. None if the way does not suit the set.
Way = Callable[[Source, int, np.random.Generator], Trial | None]


def at_random(source: Source, count: int, random: np.random.Generator) -> Trial:
    x, y = source.rows()
    return Trial(x, y, random.permutation(len(y))[:count])


def per_class(source: Source, count: int, random: np.random.Generator) -> Trial | None:
    """As many of each class, but at most half of its rows."""
    x, y = source.rows()
    if source.suite == "Regression":
        return None
    classes = [random.permutation(np.flatnonzero(y == k)) for k in np.unique(y)]
    chosen = [rows[: min(count // len(classes), (len(rows) + 1) // 2)] for rows in classes]
    return Trial(x, y, np.concatenate(chosen))


def suggested(source: Source, count: int, random: np.random.Generator) -> Trial:
    """Two rounds of `suggest`, with no sheet to say so."""
    x, y = source.rows()
    rows = random.permutation(len(y))
    x, y = take(x, rows), y[rows]
    classes = y if y.dtype.kind == "i" else np.zeros(len(y), int)
    first = fit(x, classes, np.arange(0)).suggest(count // 2)
    return Trial(x, y, np.concatenate([first, fit(x, y, first).suggest(count - len(first))]))


def audited(source: Source, count: int, random: np.random.Generator) -> Trial:
    """Half of the labels from `suggest`, and half drawn at random, as their sheets say."""
    trial = suggested(source, count // 2, random)
    drawn = random.permutation(np.delete(np.arange(len(trial.y)), trial.labeled))[: count // 2]
    asked = ["chosen"] * len(trial.labeled) + ["random"] * len(drawn)
    return Trial(trial.x, trial.y, np.concatenate([trial.labeled, drawn]), asked)


def on_the_page(source: Source, count: int, random: np.random.Generator) -> Trial | None:
    """The page's questions, and then the grids of its first four classes."""
    x, y = source.rows()
    if source.suite == "Regression" or len(set(y)) > MAX_PAGE_CLASSES:
        return None
    with tempfile.TemporaryDirectory() as folder:
        path, seed = f"{folder}/answers.csv", str(random.integers(1000))
        with serving(x, "--threads", "1", "--seed", seed, "--answers", path) as page:
            for _ in range(count):
                page.answer(y)
            for entry in page.state["classes"][:4]:
                page.settle_grid(entry["name"], y)
        sheet = pd.read_csv(path)
    return Trial(x, y, sheet["ulmus_row"].to_numpy() - 1, sheet["ulmus_asked"])


def _varied(x: pd.DataFrame, is_text: bool) -> pd.DataFrame:
    """A text loses a word. The noise is the same in every draw, so that embeddings are cached."""
    random = np.random.default_rng(0)
    if is_text:
        texts = [text.split() for text in x.iloc[:, 0]]
        kept = [np.delete(w, random.integers(len(w))) if len(w) > 3 else w for w in texts]
        return pd.DataFrame({x.columns[0]: [" ".join(words) for words in kept]})
    measured = [name for name in x.select_dtypes("number") if x[name].nunique() > 10]
    return x.assign(**{n: x[n] + random.normal(0, JITTER * x[n].std(), len(x)) for n in measured})


def repeated(source: Source, count: int, random: np.random.Generator) -> Trial:
    """Each of the first rows is an entity of five, and whole entities are labelled."""
    x, y = source.rows()
    n_entities = min(len(y), 600)
    entity = np.tile(np.arange(n_entities), ROWS_PER_ENTITY)
    rows = _varied(take(x, entity).reset_index(drop=True), source.suite == "Texts")
    chosen = random.permutation(n_entities)[: count // ROWS_PER_ENTITY]
    return Trial(rows, y[entity], np.flatnonzero(np.isin(entity, chosen)))


def repeated_with_id(source: Source, count: int, random: np.random.Generator) -> Trial:
    trial = repeated(source, count, random)
    entity = np.arange(len(trial.y)) % (len(trial.y) // ROWS_PER_ENTITY)
    trial.x.insert(0, "customer", [f"C{number}" for number in entity])
    return trial


def _first_component(x: pd.DataFrame, is_text: bool) -> np.ndarray:
    if is_text:
        cells = TfidfVectorizer(max_features=1000).fit_transform(x.iloc[:, 0]).toarray()
    else:
        numbers = pd.get_dummies(
            x.loc[:, x.columns.isin(x.select_dtypes("number")) | (x.nunique() < 100)]
        )
        numbers = numbers.astype(float)
        cells = ((numbers - numbers.mean()) / numbers.std()).fillna(0).to_numpy()
    return PCA(1, random_state=0).fit_transform(cells)[:, 0]


def one_end(source: Source, count: int, random: np.random.Generator) -> Trial:
    """Labels from a third of the rows, at either end of their first principal component."""
    x, y = source.rows()
    order = np.argsort(random.choice([-1, 1]) * _first_component(x, source.suite == "Texts"))
    return Trial(x, y, random.permutation(order[: len(y) // 3])[:count])


def unlabelled_classes(source: Source, count: int, random: np.random.Generator) -> Trial | None:
    """Classes that hold about a quarter of the rows get no label."""
    x, y = source.rows()
    if source.suite == "Regression" or len(set(y)) < 3:
        return None
    classes = random.permutation(np.unique(y))
    shares = np.cumsum(np.bincount(y)[classes])[:-2] / len(y)
    hidden = classes[: np.abs(shares - 0.25).argmin() + 1]
    return Trial(x, y, random.permutation(np.flatnonzero(~np.isin(y, hidden)))[:count])


WAYS: dict[str, Way] = {
    "At random": at_random,
    "Per class": per_class,
    "By `suggest`, unmarked": suggested,
    "By `suggest`, and an audit": audited,
    "By the page, with its grid": on_the_page,
    "Repeated entities": repeated,
    "Repeated, with an id": repeated_with_id,
    "One end": one_end,
    "Unlabelled classes": unlabelled_classes,
}
