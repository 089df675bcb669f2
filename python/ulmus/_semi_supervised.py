from typing import Any, Self

import numpy as np
import scipy.sparse
from sklearn.metrics import accuracy_score

from . import _core
from ._base import Classifier
from ._calling import call
from ._labels import as_vector, class_labels, is_unlabeled, known_labels
from ._samples import csr_arrays


class SemiSupervisedELMClassifier(Classifier):
    """Learns from a few labelled rows and many unlabelled ones, over a graph that joins them.

    Parameters
    ----------
    method : {"auto", "selm"}, default="auto"
        "selm" is the method of Zhao, Liu, Liu and Feng (2018).
    graph : {"fused", "l1", "knn", "lle"}, optional
        How rows are joined: "fused" for "auto", and "l1" for "selm".
    n_neighbors, kernel_width
        See `knn_graph`.
    l1_alpha, l1_noise, l1_positive, l1_candidates, graph_weights
        See `l1_graph`.
    formulation : {"paper", "objective", "propagate"}, default="paper"
        How "selm" uses the graph.
    smoothness : float or list of float, default=0.1
        Weight of the graph against the labels in "selm". Inner validation chooses from a list.
    pretrain, rescale_hidden : bool, default=False
        Pre-train the hidden layer of "selm" on all rows, as `PretrainedELMClassifier` does.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_samples,)
        Each training row's class. Given labels are kept.
    label_distributions_ : ndarray of shape (n_samples, n_classes)
        Each training row's class probabilities.

    See Also
    --------
    ELMClassifier : The other parameters and attributes.
    """

    def __init__(
        self,
        *,
        method: str = "auto",
        n_hidden: int | None = None,
        activation: str | None = None,
        C: float | list[float] | None = None,
        scale: str = "auto",
        n_components: int | None = None,
        class_weight: str | dict[Any, float] | None = "none",
        graph: str | None = None,
        n_neighbors: int | None = None,
        kernel_width: float | None = None,
        l1_alpha: float = 0.05,
        l1_noise: bool = False,
        l1_positive: bool = False,
        l1_candidates: int | None = None,
        graph_weights: str = "symmetric",
        formulation: str = "paper",
        smoothness: float | list[float] = 0.1,
        pretrain: bool = False,
        rescale_hidden: bool = False,
        precision: str = "auto",
        random_state: Any = 0,
        n_jobs: int | None = None,
        max_memory: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._keep(locals())

    def fit(self, X: Any, y: Any, sample_weight: Any = None, graph: Any = None) -> Self:
        """Label the unlabelled rows, and fit a network for new ones.

        Parameters
        ----------
        X : array, sparse matrix or frame of shape (n_samples, n_features)
            Missing values are filled in, and a frame's text columns become categories.
        y : array-like of shape (n_samples,)
            Classes, with -1, None or NaN where a row has none.
        sample_weight : array-like of shape (n_samples,), optional
            How much each row's label counts.
        graph : sparse matrix of shape (n_samples, n_samples), optional
            Weights to use in place of the graph that the parameters describe.
        """
        labels, classes = class_labels(y, sample_weight, self.class_weight, partly=True)
        samples, notes = self._training_samples(X)
        settings = self._settings()
        given = None
        if graph is not None:
            given = _core.Graph(*csr_arrays(scipy.sparse.csr_array(graph, dtype=float)))
        model, summary, self.label_distributions_ = call(
            lambda run: _core.label(run, samples, labels, settings, given), vars(self)
        )
        self._finish(model, summary, notes)
        self._keep_classes(classes)
        self.transduction_ = self.classes_[self.label_distributions_.argmax(axis=1)]
        return self

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy on the rows that have a label."""
        y = as_vector(y)
        labeled = ~is_unlabeled(y)
        if not labeled.any():
            raise ValueError("no row has a label to score against; use LabeledKFold")
        weights = None if sample_weight is None else np.asarray(sample_weight)[labeled]
        predicted = self.predict(X)[labeled]
        return accuracy_score(known_labels(y[labeled]), predicted, sample_weight=weights)
