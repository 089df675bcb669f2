import operator
import weakref
from collections.abc import Callable
from copy import copy
from typing import Any, NamedTuple, TypeVar

import numpy as np

from . import _core
from ._calling import call, report
from ._semi_supervised import SemiSupervisedELMClassifier
from ._values import is_null, name_of

T = TypeVar("T")

_OWN_ARGUMENTS = ("self", "X", "y", "find", "description", "recall")


class FindingProgress(NamedTuple):
    """How far a search has come.

    Attributes
    ----------
    n_read, n_found, n_unread : int
        The rows that have a label, those of them that are of the class, and the others.
    remaining : float or None
        An estimate of the class's unread rows; None until the finds have begun to thin out.
    most_remaining : int
        A bound on them, at 95% confidence.
    may_stop : bool
        Whether the recall is reached even if that many remain.
    n_to_stop : int
        The further rows that would allow a stop, if none of them were of the class.
    """

    n_read: int
    n_found: int
    n_unread: int
    remaining: float | None
    most_remaining: int
    may_stop: bool
    n_to_stop: int


class Session:
    """Takes labels one at a time, and relabels every other row after each.

    The features and the graph are built once. An answer costs a quick update, and the full fit is
    repeated in the background.

    Parameters
    ----------
    X : array, sparse matrix or frame of shape (n_samples, n_features), or a list of texts or paths
        The session keeps a reference to it, so leave it unchanged.
    y : array-like of shape (n_samples,), optional
        The labels so far, with -1, None or NaN where a row has none.
    find : str or number, optional
        A class to search for. `suggest` then gives the rows that are likeliest to be of it, an
        answer of any other class means "no", and `progress` says when to stop.
    description : str, optional
        A few words that the class's texts may have. Without them or a found row, its name serves.
    recall : float, default=0.95
        The share of the class's rows to find before stopping.
    classes, scale, text, image, encoder, random_state, max_memory, verbose
        See `SemiSupervisedELMClassifier`.
    n_jobs : int, optional
        Threads. With 1, nothing runs in the background.
    """

    def __init__(
        self,
        X: Any,
        y: Any = None,
        *,
        find: Any = None,
        description: str | None = None,
        recall: float = 0.95,
        classes: Any = None,
        scale: str = "auto",
        text: Any = None,
        image: Any = None,
        encoder: str | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        max_memory: int | None = None,
        verbose: bool = False,
    ) -> None:
        keywords = {k: v for k, v in locals().items() if k not in _OWN_ARGUMENTS}
        if np.ndim(find) != 0:
            raise ValueError("find must be one class")
        if find is None and description is not None:
            raise ValueError("description needs find, the class that it describes")
        self._estimator = estimator = SemiSupervisedELMClassifier(**keywords)
        samples, remarks = estimator._training_samples(X)
        n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
        labels, known, on_labels = estimator._class_labels(
            np.full(n_rows, -1) if y is None else y, None
        )
        report(remarks + on_labels, verbose)
        self._values = {name_of(value): value for value in known}
        settings = estimator._settings()
        self._session = self._call(
            lambda run: _core.Session(run, samples, labels, settings, classes is None)
        )
        # No fit may run while the interpreter exits.
        weakref.finalize(self, self._session.cancel, _core.Run(None, None, None))
        if find is not None:
            words = str(description or "").strip()
            self._call(lambda run: self._session.find(run, name_of(find), words, float(recall)))

    def _call(self, work: Callable[[_core.Run], T], *, long: bool = True) -> T:
        return call(work, vars(self._estimator), long=long)

    def answer(self, row: int, label: Any) -> None:
        """Give a row its class, or change it.

        Parameters
        ----------
        row : int
            A position in `X`.
        label : str, number or None
            The class, which may be a new one unless `classes` was given. None takes the row's label
            back; -1 is a class here. Texts that differ only in case or spacing are one class.
        """
        if np.ndim(label) != 0:
            raise ValueError("a label must be one value")
        name = None if is_null(np.array([label], object))[0] else name_of(label)
        self._call(lambda run: self._session.answer(run, operator.index(row), name), long=False)
        if name is not None:
            self._values.setdefault(name, label)

    def suggest(self, n: int = 1, *, random: bool = False) -> np.ndarray:
        """Choose the unlabelled rows that are most worth answering next.

        With `find`, those are the likeliest to be of that class.

        Parameters
        ----------
        n : int, default=1
            How many, at most.
        random : bool, default=False
            Draw a fair sample instead, to measure accuracy on.

        Returns
        -------
        ndarray of int
            Positions in `X`, the most useful first.
        """
        rows = self._call(lambda run: self._session.suggest(run, n, random), long=n > 1)
        return np.array(rows, dtype=np.intp)

    def search(self, query: str | int, n: int = 10) -> np.ndarray:
        """Find rows by their words, their meaning or their cells. Answers to them test no fit.

        Parameters
        ----------
        query : str or int
            Words, or conditions such as ``"country = FR, age < 30"``; docs/exploring.md has the
            syntax. A number is a position in `X`, and finds the other rows that are most like it.
        n : int, default=10
            How many, at most.

        Returns
        -------
        ndarray of int
            Positions in `X`. Rows with every word come first, and then those near in meaning.
        """
        sought = query if isinstance(query, str) else operator.index(query)
        return np.array(self._call(lambda run: self._session.search(run, sought, n)), dtype=np.intp)

    def rename(self, old: Any, new: Any) -> None:
        """Give a class another name, or merge it into another.

        Parameters
        ----------
        old, new : str or number
            The class, and its new name. If that is another class's, the two are merged.
        """
        if np.ndim(old) != 0 or np.ndim(new) != 0 or is_null(np.array([old, new], object)).any():
            raise ValueError("a class must be one value")
        self._call(lambda run: self._session.rename(run, name_of(old), name_of(new)), long=False)
        self._values.setdefault(name_of(new), new)

    def skip(self, row: int) -> None:
        """Never suggest a row again. It can still be answered.

        Parameters
        ----------
        row : int
            A position in `X`.
        """
        self._call(lambda run: self._session.skip(run, operator.index(row)), long=False)

    @property
    def progress(self) -> FindingProgress:
        """With `find`: the rows read and found, how many remain, and whether one may stop."""
        return FindingProgress(*self._call(self._session.progress, long=False))

    @property
    def classes(self) -> np.ndarray:
        """The classes so far, sorted. One that an answer added goes with its last answer."""
        values = [self._values[name] for name in self._call(self._session.classes, long=False)]
        return np.array(values, object if any(isinstance(v, str) for v in values) else None)

    @property
    def probabilities(self) -> np.ndarray:
        """Each row's probability of each of the `classes`; a label has probability 1.

        It runs the full fit first if that is behind by more than two answers and a tenth of the
        labels.
        """
        return self._call(self._session.probabilities)

    def model(self) -> SemiSupervisedELMClassifier:
        """Fit the model for new rows to the labels so far.

        Returns
        -------
        SemiSupervisedELMClassifier
            As `fit` would leave it, but without the training rows. Later answers do not change it.
        """
        estimator, classes = copy(self._estimator), self.classes
        estimator._adopt(self._call(self._session.model))
        if len({isinstance(value, str) for value in classes}) > 1:  # These cannot be sorted.
            classes = np.array([name_of(value) for value in classes], object)
        estimator._keep_classes(classes)
        names = list(map(name_of, classes))
        columns = [names.index(name_of(value)) for value in estimator.classes_]
        estimator.label_distributions_ = self.probabilities[:, columns]
        estimator.transduction_ = estimator.classes_[estimator.label_distributions_.argmax(axis=1)]
        return estimator

    def cancel(self) -> None:
        """Stop the fit that runs in the background. The next answer starts another."""
        self._call(self._session.cancel, long=False)
