from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold

from ._labels import known_labels


class LabeledKFold(StratifiedKFold):
    """Stratified folds that test on labelled rows only, and train on all the others.

    Rows marked -1, None or NaN join every training fold, so any scorer gives the true figure. The
    parameters are those of `sklearn.model_selection.StratifiedKFold`.
    """

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield the training rows and the test rows of each fold."""
        known = known_labels(y)
        labeled = np.flatnonzero(known.rows)
        for _, test in super().split(labeled, known.labels):
            yield np.delete(np.arange(len(known.rows)), labeled[test]), labeled[test]
