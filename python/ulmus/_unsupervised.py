from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin

from . import _core
from ._base import Estimator
from ._keywords import keywords


@keywords
class UnsupervisedELM(ClusterMixin, Estimator):
    """Finds clusters: k-means on an embedding that keeps the graph's neighbours together.

    This is the method of Huang, Song, Gupta and Wu (2014). Where a frame has a column of images or
    of text, it clusters by that alone.

    Parameters
    ----------
    n_clusters : int, optional
        By default, as many as the graph shows.
    n_hidden : int, optional
        Radial neurons: by default 1,000, or one for each different row if those are fewer.
    graph, n_neighbors, kernel_width, l1_alpha, l1_noise, l1_positive, l1_candidates
        As in `SemiSupervisedELMClassifier`.
    scale, n_components, text, image, encoder, random_state, n_jobs, max_memory, verbose
        As in `ELMClassifier`.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        Each row's cluster, from 0 for the largest; -1 if its text or image is missing.
    n_clusters_ : int
    keywords_ : list of list of str
        Each cluster's keywords, or telling columns such as "age high". Images have none.
    members_ : list of ndarray
        Each cluster's rows, the most typical first.
    """

    n_clusters: int | None = None
    n_hidden: int | None = None
    graph: str | None = None
    n_neighbors: int | None = None
    kernel_width: float | None = None
    l1_alpha: float = 0.05
    l1_noise: bool = False
    l1_positive: bool = False
    l1_candidates: int | None = None

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the rows of `X`: an array, a sparse matrix, a frame or a list of texts."""
        count = self.n_clusters
        if count is not None and not isinstance(count, Integral):
            raise ValueError(f"n_clusters is {count!r}; it must be None or a whole number")
        samples, remarks = self._training_samples(X)
        found = self._run(_core.cluster, samples, count, self._settings())
        self.labels_ = np.array(found.indices, np.int64)
        self.keywords_ = [cluster.keywords for cluster in found.clusters]
        self.members_ = [np.array(cluster.rows, np.int64) for cluster in found.clusters]
        self._finish(found.model, found.summary, remarks)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's cluster, or -1 if it is empty or far from all of them."""
        memberships = self._apply(_core.Model.predict_proba, X)
        return np.where(np.isnan(memberships[:, 0]), -1, memberships.argmax(axis=1))

    def _adopt(self, model: _core.Model) -> None:
        self._model = model
        self.n_hidden_ = model.n_hidden
        self.n_clusters_ = len(model.classes)
