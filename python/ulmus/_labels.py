"""Targets as the core's labels, and its class names back in their own type."""

from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils import check_array, column_or_1d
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


def _start(y: Any, sample_weight: Any) -> _core.Labels:
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None")
    labels = _core.Labels()
    name = getattr(y, "name", "")
    labels.name = name if isinstance(name, str) else ""
    if sample_weight is not None:
        weights = np.asarray(sample_weight, dtype=float)
        if weights.ndim != 1 or len(weights) == 0:
            raise ValueError("sample_weight must have one number for each row")
        labels.set_weights(np.ascontiguousarray(weights))
    return labels


def class_labels(
    y: Any, sample_weight: Any, *, partly: bool = False, classes: np.ndarray | None = None
) -> tuple[_core.Labels, np.ndarray]:
    """The labels and their classes. With `partly`, rows may be unlabelled."""
    labels = _start(y, sample_weight)
    y = as_vector(y)
    labeled = ~(is_unlabeled(y) if partly else is_missing(y))
    if not partly and not labeled.all():
        raise ValueError("Input y contains NaN or None; use SemiSupervisedELMClassifier")
    known = known_labels(y[labeled])
    check_classification_targets(known)
    classes = np.unique(known) if classes is None else classes
    if not np.isin(known, classes).all():
        raise ValueError(f"y has a class that is not in classes={classes}")
    indices = np.full(len(y), -1, np.int32)
    order = np.argsort(classes)
    indices[labeled] = order[np.searchsorted(classes[order], known)]
    labels.set_indices(indices)
    labels.classes = [name_of(value) for value in classes]
    kinds = _core.LabelType
    types = {"b": kinds.boolean, "i": kinds.integer, "u": kinds.integer, "f": kinds.real}
    labels.type = types.get(classes.dtype.kind, kinds.text)
    return labels, classes


def value_labels(y: Any, sample_weight: Any) -> _core.Labels:
    labels = _start(y, sample_weight)
    values = check_array(y, ensure_2d=False, dtype=np.float64, order="C", input_name="y")
    labels.set_values(values.reshape(len(values), -1))
    return labels


def classes_of(model: _core.Model) -> np.ndarray:
    if model.label_type == _core.LabelType.boolean:
        return np.array(model.classes) == "True"
    types = {_core.LabelType.integer: np.int64, _core.LabelType.real: np.float64}
    return np.array(model.classes, dtype=types.get(model.label_type, object))
