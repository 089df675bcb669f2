"""Pictures of a fit. They need matplotlib, and each returns the axes that it drew on."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone, is_regressor
from sklearn.manifold import TSNE
from sklearn.metrics import f1_score
from sklearn.preprocessing import normalize

from . import _core
from ._labels import as_vector, known_labels, values_of
from ._semi_supervised import SemiSupervisedELMClassifier, SemiSupervisedELMRegressor
from ._tags import indicators_of, is_indicator, tags_of
from ._values import name_of

__all__ = ["label_curve", "label_map", "reliability"]

SemiSupervised = SemiSupervisedELMClassifier | SemiSupervisedELMRegressor


def _axes(ax: Any) -> Any:
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1] if ax is None else ax


def _confidences(model: Any, probabilities: np.ndarray) -> np.ndarray:
    """The chance that each row's class is right, or all its tags."""
    if model._tags is None:
        return probabilities.max(axis=1)
    return np.where(model._chosen(probabilities), probabilities, 1 - probabilities).prod(axis=1)


def _class_colors(model: Any, ax: Any) -> np.ndarray:
    """The rows' colours, whose key joins the legend. A row without tags is grey."""
    from matplotlib import colormaps

    n_classes, probabilities = len(model.classes_), model.label_distributions_
    palette = colormaps["tab10"] if n_classes <= 10 else colormaps["turbo"].resampled(n_classes)
    chosen = probabilities if model._tags is None else probabilities * model.transduction_
    colors = palette(chosen.argmax(axis=1))
    colors[~chosen.any(axis=1), :3] = 0.6
    colors[:, 3] = 0.1 + 0.9 * _confidences(model, probabilities) ** 2
    for k, name in enumerate(model.classes_ if n_classes <= 20 else []):
        ax.plot([], [], "o", color=palette(k), label=name_of(name).replace("$", r"\$"))
    ax.plot([], [], "o", color="black", alpha=0.25, markeredgewidth=0, label="unsure")
    return colors


def _value_colors(model: Any, ax: Any) -> np.ndarray:
    """The colours of the rows' first values, whose key is a bar."""
    from matplotlib import cm, colors

    values = values_of(model.transduction_)[:, 0]
    key = cm.ScalarMappable(colors.Normalize(*np.quantile(values, [0.02, 0.98])))
    ax.figure.colorbar(key, ax=ax, location="bottom", shrink=0.6)
    return key.to_rgba(values)


def label_map(
    model: SemiSupervised, X: Any, y: Any, *, positions: Any = None, ax: Any = None
) -> Any:
    """Map the training rows: coloured by their result, fainter where less sure, labels ringed.

    Tags give a row the colour of its most probable one, and several values that of the first.

    Parameters
    ----------
    model : fitted SemiSupervisedELMClassifier or SemiSupervisedELMRegressor
    X, y
        What it was fitted to.
    positions : array of shape (n_samples, 2), optional
        By default, t-SNE of the hidden layer's output.
    ax : matplotlib axes, optional
    """
    if positions is None:
        hidden = model._apply(_core.Model.transform, X)
        # Normalised RBF outputs are shares, and their roots give the Hellinger distance.
        hidden = normalize(np.sign(hidden) * np.sqrt(np.abs(hidden)))
        positions = TSNE(perplexity=min(30, len(hidden) / 4), random_state=0).fit_transform(hidden)
    positions = np.asarray(positions)
    given, ax = model._known_rows(y), _axes(ax)
    colors = (_value_colors if is_regressor(model) else _class_colors)(model, ax)
    ax.scatter(*positions.T, c=colors, s=12, linewidths=0)
    ax.scatter(*positions[given].T, c=colors[given], s=48, edgecolors="black")
    ax.scatter([], [], color="white", s=48, edgecolors="black", label="given")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    ax.set(xticks=[], yticks=[], title=f"{len(given):,} rows from {given.sum():,} labels")
    return ax


class _Trial(NamedTuple):
    """How a curve hides some labels and scores their results."""

    truth: np.ndarray
    strata: list[np.ndarray]  # Each keeps the same number of its rows.
    gap: float  # What marks a row without a label.
    score: Callable[[np.ndarray, np.ndarray], float]
    score_name: str


def _trial(model: SemiSupervised, y: Any) -> _Trial:
    if is_regressor(model):
        truth = values_of(y, partly=True)
        score, name = lambda a, b: np.sqrt(np.mean((a - b) ** 2)), "RMSE on hidden labels"
    elif is_indicator(y):
        truth = indicators_of(y, vars(model)["classes"], partly=True)
        score, name = (
            lambda a, b: 100 * f1_score(a, b, average="micro", zero_division=0),
            "Micro F1 on hidden labels (%)",
        )
    else:
        known = known_labels(y)
        truth = np.full(len(known.rows), -1)
        truth[known.rows] = np.unique(known.labels, return_inverse=True)[1]
        strata = [np.flatnonzero(truth == k) for k in range(truth.max() + 1)]
        return _Trial(
            truth, strata, -1, lambda a, b: 100 * np.mean(a == b), "Accuracy on hidden labels (%)"
        )
    return _Trial(truth, [np.flatnonzero(~np.isnan(truth[:, 0]))], np.nan, score, name)


def _for_trial(model: SemiSupervised, y: Any) -> Any:
    """A trial's labels are an array, so the clone is told what a frame of tags calls them."""
    copy = clone(model)
    if not is_regressor(model) and is_indicator(y) and copy.classes is None:
        copy.classes = tags_of(y)
    return copy


def label_curve(
    model: SemiSupervised,
    X: Any,
    y: Any,
    *,
    labels_per_class: Sequence[int] = (1, 2, 3, 5, 10),
    n_labels: Sequence[int] = (10, 20, 50, 100, 200),
    repeats: int = 5,
    ax: Any = None,
) -> Any:
    """Plot the accuracy, micro F1 or RMSE on hidden labels against the number of labels kept.

    Parameters
    ----------
    model : SemiSupervisedELMClassifier or SemiSupervisedELMRegressor
        Cloned for each fit.
    X, y
        As in `fit`.
    labels_per_class, n_labels : sequence of int
        The labels to keep: of each class, or in all for tags and values. Counts that would leave
        no label to score are skipped.
    repeats : int, default=5
        Draws of the labels; the band is their standard deviation.
    ax : matplotlib axes, optional
    """
    truth, strata, gap, score, score_name = _trial(model, y)
    has_classes = truth.ndim == 1
    keyword, wanted = (
        ("labels_per_class", labels_per_class) if has_classes else ("n_labels", n_labels)
    )
    counts = [count for count in wanted if count < max(map(len, strata))]
    if not counts:
        raise ValueError(f"there are too few labels to hide any; lower {keyword}")
    random = np.random.default_rng(0)
    scores = np.empty((len(counts), repeats))
    for i, repeat in np.ndindex(scores.shape):
        hidden = np.concatenate([random.permutation(rows)[counts[i] :] for rows in strata])
        kept = truth.copy()
        kept[hidden] = gap
        filled = _for_trial(model, y).fit(X, kept).transduction_.reshape(truth.shape)
        scores[i, repeat] = score(truth[hidden], filled[hidden])
    mean, deviation = scores.mean(axis=1), scores.std(axis=1)
    ax = _axes(ax)
    ax.plot(counts, mean, marker="o")
    top = np.minimum(mean + deviation, np.inf if is_regressor(model) else 100)
    ax.fill_between(counts, mean - deviation, top, alpha=0.2)
    ax.set(xlabel="Labels per class" if has_classes else "Labels", ylabel=score_name, xticks=counts)
    return ax


def _binned_accuracy(
    model: Any, X: Any, y: Any, n_bins: int
) -> tuple[np.ndarray, np.ndarray, list[int]]:
    """For bins of the rows: their mean confidence, their accuracy and their size."""
    probabilities = model.predict_proba(X)
    confidence, chosen = _confidences(model, probabilities), model._chosen(probabilities)
    if model._tags is None:
        right = chosen == as_vector(y)
    else:
        right = (chosen == indicators_of(y, model._tags, partly=False)).all(axis=1)
    bins = np.array_split(np.argsort(confidence), min(n_bins, len(right)))
    claimed, found = (np.array([v[rows].mean() for rows in bins]) for v in (confidence, right))
    return claimed, found, [len(rows) for rows in bins]


def _coverage(model: Any, X: Any, y: Any, n_rates: int) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spaced rates, and the share of the values within the intervals of each."""
    values, rates = values_of(y), (np.arange(n_rates) + 0.5) / n_rates
    bounds = np.array([model.predict_interval(X, rate) for rate in rates])
    lower, upper = np.moveaxis(bounds.reshape(n_rates, *values.shape, 2), -1, 0)
    return rates, ((lower <= values) & (values <= upper)).mean(axis=(1, 2))


def reliability(model: Any, X: Any, y: Any, *, n_bins: int = 10, ax: Any = None) -> Any:
    """Plot accuracy against confidence. A calibrated model follows the diagonal.

    A row of tags is right if all of them are. For values, it plots the share that lie within
    their intervals against the share that should.

    Parameters
    ----------
    model : fitted classifier or regressor
    X, y
        Rows whose labels the fit did not see. Every row needs one.
    n_bins : int, default=10
        Bins of equally many rows, or the number of intervals.
    ax : matplotlib axes, optional
    """
    if is_regressor(model):
        (claimed, found), sizes = _coverage(model, X, y, n_bins), None
        names = {"xlabel": "Interval", "ylabel": "Values within it"}
    else:
        claimed, found, sizes = _binned_accuracy(model, X, y, n_bins)
        names = {"xlabel": "Confidence", "ylabel": "Accuracy"}
    error = np.average(abs(claimed - found), weights=sizes)
    ax = _axes(ax)
    ax.plot(claimed, found, marker="o", label=f"Model: calibration error {error:.3f}")
    ax.plot([0, 1], [0, 1], "--", color="gray", label="Calibrated")
    ax.set(**names, aspect="equal")
    ax.legend(loc="lower right")
    return ax
