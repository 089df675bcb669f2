from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold

from ._labels import known_labels, values_of


def _are_values(y: np.ndarray) -> bool:
    """Whole numbers are too, if they are many, mostly rare, and no run of codes."""
    if y.size > len(y) or y.dtype.kind not in "iuf":
        return y.size > len(y)
    known = y[(y == y) & (y != -1)]
    distinct = np.unique(known)
    are_rare = len(distinct) > max(10, len(known) / 20) and np.ptp(distinct) >= len(distinct)
    return bool(are_rare or (distinct % 1 > 0).any())


class LabeledKFold(StratifiedKFold):
    """Stratified folds that test on labelled rows only, and train on all the others.

    Rows marked -1, None or NaN join every training fold, so any scorer gives the true figure. The
    parameters are those of `sklearn.model_selection.StratifiedKFold`. Targets with fractions,
    many rare numbers or several outputs are values: their folds are not stratified, and -1 is a
    value like any other. Nor are the folds of tags, where a row of -1 has no label.
    """

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield the training rows and the test rows of each fold."""
        if _are_values(np.asarray(y)):
            values = values_of(y, partly=True)
            are_tags = values.shape[1] > 1 and np.isin(np.nan_to_num(values), (-1, 0, 1)).all()
            is_marked = (values == -1).all(axis=1) & are_tags
            labeled = np.flatnonzero(~np.isnan(values[:, 0]) & ~is_marked)
            plain = KFold(self.n_splits, shuffle=self.shuffle, random_state=self.random_state)
            folds = plain.split(labeled)
        else:
            known = known_labels(y)
            labeled = np.flatnonzero(known.rows)
            folds = super().split(labeled, known.labels)
        for _, test in folds:
            yield np.delete(np.arange(len(y)), labeled[test]), labeled[test]
