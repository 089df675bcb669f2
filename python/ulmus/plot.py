"""Pictures of a fit. They need matplotlib, and each returns the axes that it drew on."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.manifold import TSNE
from sklearn.preprocessing import normalize

from . import _core
from ._labels import as_vector, known_labels
from ._semi_supervised import SemiSupervisedELMClassifier
from ._tags import is_indicator
from ._values import name_of

__all__ = ["label_curve", "label_map", "reliability"]


def _axes(ax: Any) -> Any:
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1] if ax is None else ax


def _check_task(y: Any) -> None:
    _core.require_support("multilabel" if is_indicator(y) else "classify", "plots")


def label_map(
    model: SemiSupervisedELMClassifier, X: Any, y: Any, *, positions: Any = None, ax: Any = None
) -> Any:
    """Map the training rows: coloured by class, fainter where less sure, given labels ringed.

    Parameters
    ----------
    model : fitted SemiSupervisedELMClassifier
    X, y
        What it was fitted to.
    positions : array of shape (n_samples, 2), optional
        By default, t-SNE of the hidden layer's output.
    ax : matplotlib axes, optional
    """
    from matplotlib import colormaps

    _check_task(y)
    if positions is None:
        hidden = model._apply(_core.Model.transform, X)
        # Normalised RBF outputs are shares, and their roots give the Hellinger distance.
        hidden = normalize(np.sign(hidden) * np.sqrt(np.abs(hidden)))
        positions = TSNE(perplexity=min(30, len(hidden) / 4), random_state=0).fit_transform(hidden)
    positions = np.asarray(positions)
    given = known_labels(y).rows
    n_classes = len(model.classes_)
    palette = colormaps["tab10"] if n_classes <= 10 else colormaps["turbo"].resampled(n_classes)
    colors = palette(model.label_distributions_.argmax(axis=1))
    colors[:, 3] = 0.1 + 0.9 * model.label_distributions_.max(axis=1) ** 2
    ax = _axes(ax)
    ax.scatter(*positions.T, c=colors, s=12, linewidths=0)
    ax.scatter(*positions[given].T, c=colors[given], s=48, edgecolors="black")
    for k, name in enumerate(model.classes_ if n_classes <= 20 else []):
        ax.scatter([], [], color=palette(k), label=name_of(name).replace("$", r"\$"))
    ax.scatter([], [], color="white", s=48, edgecolors="black", label="given")
    ax.scatter([], [], color="black", alpha=0.25, linewidths=0, label="unsure")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    ax.set(xticks=[], yticks=[], title=f"{len(given):,} rows from {given.sum():,} labels")
    return ax


def label_curve(
    model: SemiSupervisedELMClassifier,
    X: Any,
    y: Any,
    *,
    labels_per_class: Sequence[int] = (1, 2, 3, 5, 10),
    repeats: int = 5,
    ax: Any = None,
) -> Any:
    """Plot the accuracy on hidden labels against the number of labels kept.

    Parameters
    ----------
    model : SemiSupervisedELMClassifier
        Cloned for each fit.
    X, y
        As in `fit`.
    labels_per_class : sequence of int
        Counts that would leave no label to score are skipped.
    repeats : int, default=5
        Draws of the labels; the band is their standard deviation.
    ax : matplotlib axes, optional
    """
    _check_task(y)
    known = known_labels(y)
    truth = np.full(len(known.rows), -1)
    truth[known.rows] = np.unique(known.labels, return_inverse=True)[1]
    class_rows = [np.flatnonzero(truth == k) for k in range(truth.max() + 1)]
    counts = [count for count in labels_per_class if count < max(map(len, class_rows))]
    if not counts:
        raise ValueError("there are too few labels to hide any; lower labels_per_class")
    random = np.random.default_rng(0)
    accuracy = np.empty((len(counts), repeats))
    for i, repeat in np.ndindex(accuracy.shape):
        hidden = np.concatenate([random.permutation(rows)[counts[i] :] for rows in class_rows])
        kept = truth.copy()
        kept[hidden] = -1
        accuracy[i, repeat] = 100 * np.mean(
            clone(model).fit(X, kept).transduction_[hidden] == truth[hidden]
        )
    mean, deviation = accuracy.mean(axis=1), accuracy.std(axis=1)
    ax = _axes(ax)
    ax.plot(counts, mean, marker="o")
    ax.fill_between(counts, mean - deviation, np.minimum(mean + deviation, 100), alpha=0.2)
    ax.set(xlabel="Labels per class", ylabel="Accuracy on hidden labels (%)", xticks=counts)
    return ax


def reliability(model: Any, X: Any, y: Any, *, n_bins: int = 10, ax: Any = None) -> Any:
    """Plot accuracy against confidence. A calibrated model follows the diagonal.

    Parameters
    ----------
    model : fitted classifier
    X, y
        Rows whose labels the fit did not see. Every row needs one.
    n_bins : int, default=10
        Bins of equally many rows.
    ax : matplotlib axes, optional
    """
    _check_task(y)
    probabilities = model.predict_proba(X)
    confidence = probabilities.max(axis=1)
    right = model.classes_[probabilities.argmax(axis=1)] == as_vector(y)
    bins = np.array_split(np.argsort(confidence), min(n_bins, len(right)))
    claimed, found = (np.array([v[rows].mean() for rows in bins]) for v in (confidence, right))
    error = np.average(abs(claimed - found), weights=[len(rows) for rows in bins])
    ax = _axes(ax)
    ax.plot(claimed, found, marker="o", label=f"Model: calibration error {error:.3f}")
    ax.plot([0, 1], [0, 1], "--", color="gray", label="Calibrated")
    ax.set(xlabel="Confidence", ylabel="Accuracy", aspect="equal")
    ax.legend(loc="lower right")
    return ax
