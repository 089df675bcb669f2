"""The methods that go back to the rows of `fit`."""

from typing import Any

import numpy as np
import scipy.sparse
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._base import Predictor
from ._calling import remarks_of, report
from ._core import Selection
from ._provenance import Provenance
from ._samples import checked, csr_arrays, is_frame, read_samples, rows_with_columns
from ._trust import Explanation, Report, Review


def given_graph(graph: Any) -> _core.Graph | None:
    if graph is None:
        return None
    return _core.Graph(*csr_arrays(scipy.sparse.csr_array(graph, dtype=float)))


class KeepsTrainingRows(Predictor):
    _training: tuple[Any, Any, Any, Any]  # The arguments of fit.
    _provenance = Provenance()

    def _labels_of(self, y: Any, sample_weight: Any) -> _core.Labels:
        raise NotImplementedError

    def _known_rows(self, y: Any) -> np.ndarray:
        """Whether each row of `y` has a label."""
        raise NotImplementedError

    def _has_label(self) -> np.ndarray:
        _, y, weights, _ = self._training
        return self._known_rows(y) & (True if weights is None else np.asarray(weights) > 0)

    def _keep_training(self, arguments: tuple[Any, Any, Any, Any], told: Provenance) -> Provenance:
        """Adds the rows that were drawn from an `X` of this shape, which is taken for the same."""
        is_same = bool(self._provenance.drawn) and np.shape(self._training[0]) == np.shape(
            arguments[0]
        )
        self._provenance = told._replace(drawn=self._provenance.drawn if is_same else {})
        self._training = arguments
        return self._provenance

    def _label(self, samples: _core.Samples, labels: _core.Labels, graph: Any) -> Any:
        """The model, the summary, the rows' results, and the labels that they contradict."""
        return self._run(_core.label, samples, labels, self._settings(), given_graph(graph))

    def _training_results(self) -> np.ndarray:
        """The rows' probabilities in the model's order of classes. A regression needs none."""
        return np.empty((0, 0))

    def _answers(self, results: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The classes or values that the core's `results` give some labelled rows."""
        raise NotImplementedError

    def _training_arguments(self, method: str) -> tuple[Any, Any, Any, Any]:
        if not hasattr(self, "_training"):
            advice = (
                "pass X"
                if method in ("accepted", "explain", "outliers")
                else "call fit, even if none has a label"
            )
            raise NotFittedError(f"{method}() needs the rows, which this estimator lacks; {advice}")
        return self._training

    def _inputs(self, method: str) -> tuple[_core.Samples, _core.Labels, _core.Graph | None]:
        X, y, sample_weight, graph = self._training_arguments(method)
        labels = self._provenance.given_to(self._labels_of(y, sample_weight))
        return read_samples(checked(X), vars(self))[0], labels, given_graph(graph)

    def suggest(self, n: int = 20, *, random: bool = False, audit: bool = False) -> np.ndarray:
        """Choose the unlabelled training rows that are most worth labelling next.

        Parameters
        ----------
        n : int, default=20
            How many, at most.
        random : bool, default=False
            Draw a fair sample instead, to measure accuracy on. A later `fit` to the same `X` knows
            these rows for a fair test.
        audit : bool, default=False
            The same, but favouring doubtful rows, which that `fit` weighs to make up for it.

        Returns
        -------
        ndarray of int
            Positions in the `X` of `fit`, to which the estimator keeps a reference.
        """
        samples, labels, graph = self._inputs("suggest")
        selection = (
            Selection.audit if audit else Selection.random if random else Selection.informative
        )
        rows, weights = self._run(
            _core.suggest, samples, labels, n, selection, self._settings(), graph
        )
        if audit or random:
            drawn = {**self._provenance.drawn, **dict(zip(rows, weights, strict=True))}
            self._provenance = self._provenance._replace(drawn=drawn)
        return np.array(rows, dtype=np.intp)

    def review(self) -> Review:
        """Rank the given labels, the likeliest to be wrong first.

        Returns
        -------
        Review
            The `rows`' positions in the `X` of `fit`, a `suggested` label for each, and `doubts`.
            If that `X` was a frame, `frame` has all of it as one.
        """
        check_is_fitted(self)
        samples, labels, graph = self._inputs("review")
        rows, doubts, results, summary = self._run(
            _core.review, samples, labels, self._model.settings, graph
        )
        report(remarks_of(summary))
        review = Review(rows, self._answers(results, rows), doubts)
        X, y = self._training[:2]
        if is_frame(X):
            given = y.toarray() if scipy.sparse.issparse(y) else np.asarray(y)
            added = {"label": given[rows], "suggested": review.suggested, "doubt": doubts}
            columns = {f"ulmus_{name}": values.tolist() for name, values in added.items()}
            review.frame = rows_with_columns(X, rows, columns)
        return review

    def outliers(self, X: Any = None) -> np.ndarray:
        """Tell which rows are unlike the labelled ones. They are never accepted, nor bounded.

        Parameters
        ----------
        X : array, sparse matrix or frame of shape (n_samples, n_features), optional
            By default the rows of `fit`, of which none with a label is an outlier.

        Returns
        -------
        ndarray of bool, of shape (n_samples,)
        """
        if X is not None:
            return super().outliers(X)
        check_is_fitted(self)
        return (
            self._covers(self._inputs("outliers")[0]).outliers().astype(bool) & ~self._has_label()
        )

    def explain(self, X: Any = None) -> Explanation:
        """Find the columns or words that count most for each row's result.

        Parameters
        ----------
        X : array, sparse matrix or frame of shape (n_samples, n_features), optional
            By default the rows of `fit`, for which `like` lists the nearest labelled rows.

        Returns
        -------
        Explanation
            With each row's `reasons`, the same as `texts`, and each column's `importance`.
        """
        if X is not None:
            return super().explain(X)
        check_is_fitted(self)
        samples, labels, _ = self._inputs("explain")
        like = self._run(_core.nearest_labeled, self._model, samples, labels)
        return self._explain(samples, self._training_results(), like)

    def report(self, title: str = "Labels from Ulmus") -> Report:
        """Draw a page on how far to trust the fit. It needs the `page` extra, and repeats the fit.

        Parameters
        ----------
        title : str, optional

        Returns
        -------
        Report
            A notebook shows it, and its `save` writes one HTML file.
        """
        check_is_fitted(self)
        samples, labels, graph = self._inputs("report")
        return Report(self._run(_core.report, samples, labels, self._model.settings, graph, title))
