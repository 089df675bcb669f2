"""Targets as the core's labels, and its class names back in their own type."""

from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils import check_array, column_or_1d, compute_class_weight
from sklearn.utils.multiclass import check_classification_targets

from . import _core


def name_of(value: Any) -> str:
    """A value as a data file spells it; 1.0 is 1."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def is_missing(values: np.ndarray) -> np.ndarray:
    """None, NaN, and pandas's NA and NaT."""
    if values.dtype != object:
        return values != values
    return np.array([v is None or type(v).__name__ == "NAType" or v != v for v in values], bool)


def as_vector(y: Any) -> np.ndarray:
    # NumPy would turn a list that mixes text with -1 or NaN into text throughout.
    if hasattr(y, "to_numpy"):
        y = y.to_numpy()
    elif isinstance(y, list | tuple) and any(isinstance(value, str) for value in y):
        y = np.array(y, dtype=object)
    return column_or_1d(y, warn=True)


def is_unlabeled(y: np.ndarray) -> np.ndarray:
    if y.dtype.kind == "U":
        return y == "-1"
    unlabeled = is_missing(y)
    unlabeled[~unlabeled] = y[~unlabeled] == -1
    return unlabeled


def known_labels(y: np.ndarray) -> np.ndarray:
    """Labels with no marker among them, in a type that scikit-learn recognises."""
    if y.dtype == object and all(isinstance(value, Real) for value in y):
        return np.array(y.tolist())
    return y


def _start(y: Any) -> _core.Labels:
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None")
    labels = _core.Labels()
    name = getattr(y, "name", "")
    labels.name = name if isinstance(name, str) else ""
    return labels


def _weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    weights = np.ones(n_rows) if sample_weight is None else np.array(sample_weight, dtype=float)
    if weights.shape != (n_rows,):
        raise ValueError("sample_weight must have one number for each row")
    return weights


def class_labels(
    y: Any,
    sample_weight: Any,
    class_weight: Any,
    *,
    partly: bool = False,
    classes: np.ndarray | None = None,
) -> tuple[_core.Labels, np.ndarray]:
    """The labels and their classes. With `partly`, rows may be unlabelled."""
    labels = _start(y)
    y = as_vector(y)
    labeled = ~(is_unlabeled(y) if partly else is_missing(y))
    if not partly and not labeled.all():
        raise ValueError("Input y contains NaN or None; use SemiSupervisedELMClassifier")
    known = known_labels(y[labeled])
    if len(known):
        check_classification_targets(known)
    classes = np.unique(known) if classes is None else classes
    if not np.isin(known, classes).all():
        raise ValueError(f"y has a class that is not in classes={classes}")
    indices = np.full(len(y), -1, np.int32)
    order = np.argsort(classes)
    indices[labeled] = order[np.searchsorted(classes[order], known)]
    labels.set_indices(indices)
    if class_weight is not None and not isinstance(class_weight, str):
        sample_weight = _weights(sample_weight, len(y))
        by_class = compute_class_weight(class_weight, classes=classes, y=known)
        sample_weight[labeled] *= by_class[indices[labeled]]
    if sample_weight is not None:
        labels.set_weights(_weights(sample_weight, len(y)))
    labels.classes = [name_of(value) for value in classes]
    kinds = _core.LabelType
    types = {"b": kinds.boolean, "i": kinds.integer, "u": kinds.integer, "f": kinds.real}
    labels.type = types.get(classes.dtype.kind, kinds.text)
    return labels, classes


def value_labels(y: Any, sample_weight: Any) -> _core.Labels:
    labels = _start(y)
    values = check_array(y, ensure_2d=False, dtype=np.float64, order="C", input_name="y")
    if sample_weight is not None:
        labels.set_weights(_weights(sample_weight, len(values)))
    labels.set_values(values.reshape(len(values), -1))
    return labels


def classes_of(model: _core.Model) -> np.ndarray:
    if model.label_type == _core.LabelType.boolean:
        return np.array(model.classes) == "True"
    types = {_core.LabelType.integer: np.int64, _core.LabelType.real: np.float64}
    return np.array(model.classes, dtype=types.get(model.label_type, object))
