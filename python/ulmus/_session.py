import operator
import weakref
from collections.abc import Callable
from copy import copy
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import joblib
import numpy as np

from . import _core
from ._calling import Remark, call, report
from ._page.notebook import Page
from ._samples import checked, typed_columns
from ._semi_supervised import SemiSupervisedELMClassifier, SemiSupervisedELMRegressor
from ._tags import check_tag_names, is_indicator, tag_labels
from ._values import is_null, name_of

T = TypeVar("T")

_OWN_ARGUMENTS = ("self", "X", "y", "task", "find", "description", "recall")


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


def _estimator_for(
    task: str, y: Any, keywords: dict[str, Any]
) -> SemiSupervisedELMClassifier | SemiSupervisedELMRegressor:
    if task not in ("classify", "multilabel", "regress"):
        raise ValueError(f"task is {task!r}; it must be 'classify', 'multilabel' or 'regress'")
    if keywords["classes"] is not None:
        _core.require_support(task, "classes")
    if task == "regress":
        return SemiSupervisedELMRegressor(**{k: v for k, v in keywords.items() if k != "classes"})
    estimator = SemiSupervisedELMClassifier(**keywords)
    if y is not None and is_indicator(y) != (task == "multilabel"):
        raise ValueError("y has a column for each tag if task is 'multilabel', and else just one")
    if task == "multilabel" and y is not None:
        estimator._class_labels(y, None)
    elif task == "multilabel":
        estimator._tags = np.array([] if estimator.classes is None else list(estimator.classes))
    return estimator


class Session:
    """Takes labels one at a time, and relabels every other row after each.

    The features and the graph are built once. An answer costs a quick update, and the full fit is
    repeated in the background.

    Parameters
    ----------
    X : array, sparse matrix or frame of shape (n_samples, n_features), or a list of texts or paths
        The session keeps a reference to it, so leave it unchanged.
    y : array-like of shape (n_samples,) or (n_samples, n_outputs), optional
        The labels so far, as the task's estimator takes them.
    task : {"classify", "multilabel", "regress"}, optional
        Whether a label is a class, any number of tags, or values. By default it is a class, unless
        `y` has several columns, which are tags.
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
        task: str | None = None,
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
        self._task = task or ("multilabel" if y is not None and is_indicator(y) else "classify")
        self._estimator = estimator = _estimator_for(self._task, y, keywords)
        self._X = X
        self._page: Page | None = None
        samples, remarks = estimator._training_samples(X)
        n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
        labels, known, on_labels = self._first_labels(y, n_rows)
        self._title = labels.name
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

    def _first_labels(self, y: Any, n_rows: int) -> tuple[_core.Labels, Any, list[Remark]]:
        """With their classes or tags, and remarks on them."""
        estimator = self._estimator
        if isinstance(estimator, SemiSupervisedELMRegressor):
            return _core.Labels() if y is None else estimator._labels_of(y, None), [], []
        if estimator._tags is None:
            return estimator._class_labels(np.full(n_rows, -1) if y is None else y, None)
        if not len(estimator._tags):
            return _core.Labels(), [], []
        given = np.full((n_rows, len(estimator._tags)), -1) if y is None else y
        return *tag_labels(given, None, partly=True, names=estimator._tags), []

    def _call(self, work: Callable[[_core.Run], T], *, long: bool = True) -> T:
        return call(work, vars(self._estimator), long=long)

    def answer(self, row: int, label: Any) -> None:
        """Give a row its label, or change it.

        Parameters
        ----------
        row : int
            A position in `X`.
        label : str, number, list or None
            The class, a list of all the row's tags, or its value or values. A class or a tag may be
            a new one unless `classes` was given. None takes the row's label back; -1 is a class
            here. Texts that differ only in case or spacing are one class.
        """
        is_listed = isinstance(label, set | frozenset) or np.ndim(label) > 0
        if is_listed and self._task == "classify":
            raise ValueError("a label must be one value; for tags, use task='multilabel'")
        parts = list(label) if is_listed else [label]
        is_taken_back = not is_listed and is_null(np.array(parts, object))[0]
        cell = None if is_taken_back else self._cell_of(parts)
        self._call(lambda run: self._session.answer(run, operator.index(row), cell), long=False)
        for part in parts if cell and self._task != "regress" else []:
            self._values.setdefault(name_of(part), part)

    def _cell_of(self, parts: list[Any]) -> str:
        names = [name_of(part) for part in parts]
        if self._task == "multilabel":
            check_tag_names(names)
        return "|".join(names) if names else "none"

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
        """The classes or tags so far, sorted. One that an answer added goes with its last."""
        names = self._call(self._session.classes, long=False)
        values = [self._values.get(name, name) for name in names]
        return np.array(values, object if any(isinstance(v, str) for v in values) else None)

    @property
    def probabilities(self) -> np.ndarray:
        """Each row's probability of each of the `classes`; a label has probability 1.

        It runs the full fit first if that is behind by more than two answers and a tenth of the
        labels; for tags, by any answer.
        """
        if self._task == "regress":
            raise ValueError("a value has no probability; use predictions")
        return self._call(self._session.probabilities)[:, : len(self.classes)]

    @property
    def predictions(self) -> np.ndarray:
        """Each row's class, 0 and 1 for each tag, or its value. Labels are kept.

        Until the labels are enough for a fit, a row without one has no tag, and NaN for a value.
        """
        if self._task == "regress":
            values = self._call(self._session.probabilities)
            return values[:, 0] if values.shape[1] == 1 else values
        if self._task == "multilabel":
            return (self.probabilities >= self._call(self._session.thresholds)).astype(np.int64)
        if not len(self.classes):
            raise ValueError("no row has a label yet")
        return self.classes[self.probabilities.argmax(axis=1)]

    def model(self) -> SemiSupervisedELMClassifier | SemiSupervisedELMRegressor:
        """Fit the model for new rows to the labels so far.

        Returns
        -------
        SemiSupervisedELMClassifier or SemiSupervisedELMRegressor
            As `fit` would leave it, but without the training rows. Later answers do not change it.
        """
        estimator, classes = copy(self._estimator), self.classes
        estimator._adopt(self._call(self._session.model))
        if isinstance(estimator, SemiSupervisedELMRegressor):
            estimator.transduction_ = self.predictions
            return estimator
        if len({isinstance(value, str) for value in classes}) > 1:  # These cannot be sorted.
            classes = np.array([name_of(value) for value in classes], object)
        if estimator._tags is not None:
            estimator._tags = classes
        estimator._keep_classes(classes)
        names = list(map(name_of, classes))
        columns = [names.index(name_of(value)) for value in estimator.classes_]
        estimator.label_distributions_ = self.probabilities[:, columns]
        estimator.transduction_ = estimator._chosen(estimator.label_distributions_)
        return estimator

    def show(
        self,
        answers: str | PathLike[str] | None = None,
        *,
        accept: float = 0.9,
        port: int = 0,
        proxy: str | None = None,
    ) -> Page:
        """Serve the labelling page for this session. In a notebook, a session also shows itself.

        The page's answers reach the session at once, and the session's reach the page.

        Parameters
        ----------
        answers : str or path-like, optional
            The sheet that saves each answer, and from which the session resumes. By default it is
            in the working folder, and named after a hash of `X`.
        accept : float, default=0.9
            The rate at which accepted rows should be right.
        port : int, default=0
            On 127.0.0.1; 0 is any free one.
        proxy : str, optional
            The address at which the notebook's server offers that port.

        Returns
        -------
        Page
            With its `url`, the sheet's path as `answers`, and `close()`.
        """
        if proxy and not port:
            raise ValueError("proxy needs port, the one that it leads to")
        X = checked(self._X)
        if answers is None:
            answers = f"ulmus-{joblib.hash((X, self._task, self._title))[:8]}.answers.csv"
        path = Path(answers).resolve()
        if self._page is not None:
            self._page.close()
        columns = typed_columns(X)
        self._page = Page(
            lambda: self._call(lambda run: self._session.page(run, columns, bytes(path), accept)),
            path,
            port,
            proxy or "",
        )
        return self._page

    def _repr_html_(self) -> str | None:
        return (self._page if self._page and self._page.is_open else self.show())._repr_html_()

    def cancel(self) -> None:
        """Stop the fit that runs in the background. The next answer starts another."""
        self._call(self._session.cancel, long=False)
