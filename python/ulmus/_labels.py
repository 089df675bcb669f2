"""Targets as the core's labels, and its class names back in their own type.

The core says which values mean "no label", and which spell one class.
"""

import re
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import check_array, column_or_1d, compute_class_weight
from sklearn.utils.multiclass import check_classification_targets

from . import _core
from ._calling import Remark, remarks_of, report
from ._values import cell_type, column_values, is_column, is_null, name_of


def _would_change(value: Any) -> bool:
    """In a NumPy array, text makes text of -1 and NaN, and a NaN rounds long integers."""
    return isinstance(value, str) or (isinstance(value, Integral) and abs(int(value)) >= 2**53)


def _as_array(y: Any) -> Any:
    if is_column(y):
        return column_values(y)
    if isinstance(y, list | tuple) and any(map(_would_change, y)):
        return np.array(y, dtype=object)
    return y.to_numpy() if hasattr(y, "to_numpy") else y


def as_vector(y: Any) -> np.ndarray:
    return column_or_1d(_as_array(y), warn=True)


def wrapped_marker(labels: np.ndarray, classes: Any = ()) -> int | None:
    """What -1 became in an unsigned type, such as 255, unless that is plausibly a class.

    It is one if the model has it, if it ends a run of codes, or if there is only one other.
    """
    if labels.dtype.kind != "u" or (top := np.iinfo(labels.dtype).max) not in labels:
        return None
    is_class = top in classes if len(classes) else top - 1 in labels or len(labels) == 2
    return None if is_class else top


def _distinct(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values, and each one's position among them. They need not be comparable."""
    if values.dtype != object:
        return np.unique(values, return_inverse=True)
    positions: dict[Any, int] = {}
    codes = np.array([positions.setdefault(value, len(positions)) for value in values], np.intp)
    return np.fromiter(positions, object, len(positions)), codes


def usual_labels(
    labels: Sequence[Any], counts: Sequence[int], cells: _core.CellType, partly: bool
) -> tuple[np.ndarray, list[Remark]]:
    """For each distinct label, the position of the one that names its class; -1 for no label."""
    usual, summary = _core.label_classes(list(map(name_of, labels)), list(counts), cells, partly)
    return np.array(usual, np.intp), remarks_of(summary)


class Known(NamedTuple):
    rows: np.ndarray  # Whether each row has a label.
    labels: np.ndarray  # Those labels, in a type that scikit-learn recognises.
    remarks: list[Remark]


def known_labels(y: Any, *, partly: bool = True, classes: Any = ()) -> Known:
    """The labels in `y`, each in its class's usual spelling, or else in that of `classes`."""
    cells, y = cell_type(y), as_vector(y)
    rows = ~is_null(y)
    labels, codes = _distinct(y[rows])
    counts = np.bincount(codes).tolist()
    gaps = [] if rows.all() else [""]
    # The classes come last, and outnumber any other spelling. A label that is one stays as it is.
    usual, remarks = usual_labels(
        [*labels, *classes, *gaps],
        counts + [len(y) + 1] * (len(classes) + len(gaps)),
        cells,
        partly,
    )
    if partly and (marker := wrapped_marker(labels, classes)):
        usual[len(labels) - 1] = -1
        if counts[-1] < max(counts):
            cause = f"{marker} is taken for no label, as it is what -1 becomes in {y.dtype}"
            remarks.append((f"{cause}; if it is a class, give y a signed type", UserWarning))
    named = set(classes)
    usual = np.array([k if label in named else usual[k] for k, label in enumerate(labels)], np.intp)
    if (usual >= len(labels)).any():
        labels = np.concatenate([labels.astype(object), classes])
    codes = usual[codes]
    rows[rows] = codes >= 0
    known = labels[codes[codes >= 0]]
    if known.dtype == object and all(isinstance(value, Real) for value in known):
        known = np.array(known.tolist())
    return Known(rows, known, remarks)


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


def spell_numbers(classes: np.ndarray) -> bool:
    """Whether they are texts such as "2" and "10", which the command sorts by their value."""
    return all(isinstance(name, str) and re.fullmatch(r"-?\d+(\.\d+)?", name) for name in classes)


def in_the_commands_order(classes: np.ndarray) -> np.ndarray:
    """A fit's random draws follow the order of the classes."""
    return (
        classes[np.argsort(classes.astype(float), kind="stable")]
        if spell_numbers(classes)
        else classes
    )


def label_type_of(classes: np.ndarray) -> _core.LabelType:
    kinds = _core.LabelType
    types = {"b": kinds.boolean, "i": kinds.integer, "u": kinds.integer, "f": kinds.real}
    return types.get(classes.dtype.kind, kinds.text)


def _has_encoded_marker(labels: np.ndarray, classes: np.ndarray) -> bool:
    """Whether they are as LabelEncoder leaves a few labels of two classes or more among -1."""
    are_codes = classes.dtype.kind == "i" and np.array_equal(classes, np.arange(len(classes)))
    return are_codes and len(classes) > 2 and bool((labels == 0).mean() > 0.5)


def class_labels(
    y: Any,
    sample_weight: Any,
    class_weight: Any,
    *,
    partly: bool = False,
    classes: np.ndarray | None = None,
) -> tuple[_core.Labels, np.ndarray, list[Remark]]:
    """The labels, their classes, and remarks on them. With `partly`, rows may be unlabelled."""
    labels = _start(y)
    labeled, known, remarks = known_labels(
        y, partly=partly, classes=() if classes is None else classes
    )
    if not partly and not labeled.all():
        raise ValueError("Input y contains NaN or None; use SemiSupervisedELMClassifier")
    if len(known):
        check_classification_targets(known)
    classes = in_the_commands_order(np.unique(known)) if classes is None else classes
    if not np.isin(known, classes).all():
        raise ValueError(f"y has a class that is not in classes={classes}")
    indices = np.full(len(labeled), -1, np.int32)
    order = np.argsort(classes)
    indices[labeled] = order[np.searchsorted(classes[order], known)]
    labels.set_indices(indices)
    if partly and labeled.all() and _has_encoded_marker(known, classes):
        cause = "every row has a label, and most have the class 0"
        hint = "a wrapper such as VotingClassifier turns -1 into a class 0, so fit outside it"
        remarks.append((f"{cause}; {hint}", UserWarning))
    if class_weight is not None and not isinstance(class_weight, str):
        sample_weight = _weights(sample_weight, len(labeled))
        by_class = compute_class_weight(class_weight, classes=classes, y=known)
        sample_weight[labeled] *= by_class[indices[labeled]]
    if sample_weight is not None:
        labels.set_weights(_weights(sample_weight, len(labeled)))
    labels.classes = [name_of(value) for value in classes]
    labels.type = label_type_of(classes)
    return labels, classes, remarks


def values_of(y: Any, *, partly: bool = False) -> np.ndarray:
    """Rows by outputs. With `partly`, a missing value is NaN."""
    y = _as_array(y)
    if getattr(y, "ndim", 0) == 1 and y.dtype.kind in "OU":
        y = np.where(is_null(y), None, y)
        if any(isinstance(value, str) for value in y):
            y, summary = _core.label_values([None if v is None else name_of(v) for v in y])
            report(remarks_of(summary))
    finite = "allow-nan" if partly else True
    values = check_array(
        y, ensure_2d=False, dtype=np.float64, order="C", ensure_all_finite=finite, input_name="y"
    )
    values = values.reshape(len(values), -1)
    gaps = np.isnan(values)
    if len(rows := np.flatnonzero(gaps.any(axis=1) & ~gaps.all(axis=1))):
        raise ValueError(f"y[{rows[0]}] has only some of its values; fit each output by itself")
    return values


def value_labels(y: Any, sample_weight: Any, *, partly: bool = False) -> _core.Labels:
    labels = _start(y)
    values = values_of(y, partly=partly)
    if sample_weight is not None:
        labels.set_weights(_weights(sample_weight, len(values)))
    labels.set_values(values)
    return labels


def classes_of(model: _core.Model) -> np.ndarray:
    if model.label_type == _core.LabelType.boolean:
        return np.array(model.classes) == "True"
    types = {_core.LabelType.integer: np.int64, _core.LabelType.real: np.float64}
    return np.array(model.classes, dtype=types.get(model.label_type, object))
