"""Graphs over the rows. Symmetric ones suit `SpectralClustering(affinity="precomputed")`."""

from typing import Any

import numpy as np
import scipy.sparse

from . import _core
from ._calling import call, remarks_of, report, settings_of
from ._samples import checked, read_samples


def _build(kind: str, keywords: dict[str, Any]) -> scipy.sparse.csr_array:
    samples, remarks = read_samples(checked(keywords["X"]), keywords)
    settings = settings_of(keywords) | {"graph": kind}
    graph, summary = call(lambda run: _core.build_graph(run, samples, settings), keywords)
    report(remarks + remarks_of(summary))
    data, indices, starts = graph.arrays()
    if len(data) < 2**31:  # scikit-learn's solvers take 32-bit indices only.
        starts = starts.astype(np.int32)
    return scipy.sparse.csr_array((data, indices, starts), shape=(len(starts) - 1,) * 2)


def l1_graph(
    X: Any,
    *,
    l1_alpha: float = 0.05,
    l1_noise: bool = False,
    l1_positive: bool = False,
    l1_candidates: int | None = None,
    graph_weights: str = "symmetric",
    scale: str = "auto",
    n_jobs: int | None = None,
) -> scipy.sparse.csr_array:
    """Code each row, at unit length, as a sparse sum of the others.

    Parameters
    ----------
    X : array, sparse matrix or frame of shape (n_samples, n_features)
    l1_alpha : float, default=0.05
        The penalty, as a share of the one that leaves no edge. 0 is the exact form.
    l1_noise : bool, default=False
        Explain corrupted features as sparse noise.
    l1_positive : bool, default=False
        Keep the coefficients non-negative.
    l1_candidates : int, optional
        Code each row over this many nearest rows instead of all.
    graph_weights : {"symmetric", "raw"}, default="symmetric"
        "symmetric" is (|A| + |A'|) / 2; "raw" keeps signed, directed weights.
    scale, n_jobs
        As in `ELMClassifier`.

    Returns
    -------
    csr_array of shape (n_samples, n_samples)
    """
    return _build("l1", locals())


def knn_graph(
    X: Any,
    *,
    n_neighbors: int = 10,
    kernel_width: float | None = None,
    graph_weights: str = "symmetric",
    scale: str = "auto",
    n_jobs: int | None = None,
) -> scipy.sparse.csr_array:
    """Join each row to its nearest, with Gaussian weights.

    Parameters
    ----------
    n_neighbors : int, default=10
    kernel_width : float, optional
        In scaled units; by default, the median distance to the last neighbour.

    See Also
    --------
    l1_graph : The other parameters, and the result.
    """
    return _build("knn", locals())


def lle_graph(
    X: Any,
    *,
    n_neighbors: int = 10,
    graph_weights: str = "symmetric",
    scale: str = "auto",
    n_jobs: int | None = None,
) -> scipy.sparse.csr_array:
    """Rebuild each row from its nearest, with weights that sum to 1; see `knn_graph`."""
    return _build("lle", locals())
