"""An indicator matrix, of rows by tags, as the core's labels."""

from typing import Any

import numpy as np
import scipy.sparse

from . import _core
from ._labels import label_type_of, value_labels
from ._values import is_null, name_of


def is_indicator(y: Any) -> bool:
    """One column is a column of classes, as elsewhere in scikit-learn."""
    if not hasattr(y, "shape"):
        y = np.asarray(y, dtype=object)
        if y.ndim == 1 and any(isinstance(row, list | tuple | set) for row in y):
            raise ValueError("y lists each row's tags; give 0 and 1, as MultiLabelBinarizer does")
    return len(y.shape) == 2 and y.shape[1] > 1


def _columns_of(y: Any) -> list[Any] | None:
    columns = getattr(y, "column_names", getattr(y, "columns", None))
    return None if columns is None else list(columns)


def _order_of(y: Any, tags: Any) -> list[int] | slice:
    """Where each tag stands in `y`: by name if a frame's columns name any, and else by position."""
    columns = _columns_of(y) or []
    names = [] if tags is None else [name_of(tag) for tag in tags]
    if not any(isinstance(column, str) and column in names for column in columns):
        return slice(None)
    if sorted(map(str, columns)) != sorted(names):
        raise ValueError(f"the tags are {names}, but y has the columns {columns}")
    return [list(map(str, columns)).index(name) for name in names]


def indicators_of(y: Any, tags: Any, *, partly: bool) -> np.ndarray:
    """0 and 1. With `partly`, a row of -1 or of missing values has no label, and becomes NaN."""
    cells = np.asarray(y.toarray() if scipy.sparse.issparse(y) else y)
    if cells.ndim != 2:
        raise ValueError("the estimator was fitted to tags, so y must have a column for each")
    cells = cells[:, _order_of(y, tags)]
    values = np.where(is_null(cells.ravel()).reshape(cells.shape), -1, cells)
    is_open = (values == -1).all(axis=1)
    is_sound = ((values == 0) | (values == 1)).all(axis=1) | is_open
    if not is_sound.all():
        raise ValueError(
            f"y has several columns, so they are tags, but its row {is_sound.argmin()} is not all "
            "0 and 1; for several targets of classes, fit each by itself"
        )
    if is_open.any() and not partly:
        raise ValueError("Input y has rows without a label; use SemiSupervisedELMClassifier")
    return np.where(is_open[:, None], np.nan, values.astype(float))


def check_tag_names(names: list[str]) -> None:
    for name in names:
        if "|" in name or name.strip().casefold() == "none":
            raise ValueError(f"rename the tag {name!r}: in a cell, | parts tags and none is no tag")


def tags_of(y: Any) -> list[Any]:
    """A frame's columns, or else their positions."""
    return _columns_of(y) or list(range(y.shape[1] if hasattr(y, "shape") else len(y[0])))


def tag_labels(
    y: Any, sample_weight: Any, *, partly: bool, names: Any = None
) -> tuple[_core.Labels, np.ndarray]:
    """The labels and the tags: `names`, or else those of `y`."""
    values = indicators_of(y, names, partly=partly)
    tags = np.array(tags_of(y) if names is None else list(names))
    if len(tags) != values.shape[1]:
        raise ValueError(f"classes has {len(tags)} tags, but y has {values.shape[1]} columns")
    labels = value_labels(values, sample_weight, partly=True)
    labels.classes = [name_of(tag) for tag in tags]
    check_tag_names(labels.classes)
    labels.type = label_type_of(tags)
    return labels, tags
