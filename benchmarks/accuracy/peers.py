"""Other tools. Each returns its classes for the training rows, and for the unseen ones."""

import warnings

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import pairwise_distances_argmin
from sklearn.neighbors import NearestNeighbors
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier
from sklearn.svm import SVC

from .draws import Draw

Classes = tuple[np.ndarray, np.ndarray]


def well_scaled(draw: Draw, is_tabular: bool) -> tuple[np.ndarray, np.ndarray]:
    """Tabular data is standardised; images are centred, and given a mean variance of 1."""
    x = draw.x.astype(float)
    spread = x.std(axis=0) if is_tabular else np.sqrt(x.var(axis=0).mean())
    spread = np.where(spread > 0, spread, 1)
    return (x - x.mean(axis=0)) / spread, (draw.unseen_x - x.mean(axis=0)) / spread


def on_graph(x: np.ndarray, given: np.ndarray) -> dict[str, np.ndarray]:
    """GraphLearning's methods on 10 neighbours. Copies, which it cannot weigh, are moved apart."""
    import graphlearning

    x = x + np.random.default_rng(0).normal(0, 1e-3, x.shape)
    distances, indices = NearestNeighbors(n_neighbors=11).fit(x).kneighbors(x)
    weights = graphlearning.weightmatrix.knn(None, 10, knn_data=(indices, distances))
    labeled = np.flatnonzero(given >= 0)
    # Sizes in whole rows: PoissonMBO searches long for shares that no labelling can have.
    ends = np.round(np.cumsum(np.bincount(given[labeled])) * len(x) / len(labeled))
    shares = np.diff(ends, prepend=0) / len(x)
    models = {
        "Laplace": graphlearning.ssl.laplace(weights),
        "Poisson": graphlearning.ssl.poisson(weights, solver="gradient_descent"),
        "PoissonMBO": graphlearning.ssl.poisson_mbo(weights, shares, solver="gradient_descent"),
    }
    return {name: model.fit_predict(labeled, given[labeled]) for name, model in models.items()}


def run_peers(draw: Draw, is_tabular: bool) -> dict[str, Classes]:
    x, unseen = well_scaled(draw, is_tabular)
    labeled = draw.given >= 0
    with warnings.catch_warnings(action="ignore"):
        models = {
            "Logistic": LogisticRegression(max_iter=300).fit(x[labeled], draw.given[labeled]),
            "SVM": SVC(C=10).fit(x[labeled], draw.given[labeled]),
        }
        results = {name: (m.predict(x), m.predict(unseen)) for name, m in models.items()}
        if x.shape[1] > 50:
            components = PCA(50, random_state=0).fit(x)
            x, unseen = components.transform(x), components.transform(unseen)
        taught = SelfTrainingClassifier(LogisticRegression(max_iter=300)).fit(x, draw.given)
        results["SelfTraining"] = taught.predict(x), taught.predict(unseen)
        spread = LabelSpreading(kernel="knn", n_neighbors=10, alpha=0.8, max_iter=100)
        results["LabelSpreading"] = spread.fit(x, draw.given).transduction_, spread.predict(unseen)
        nearest = pairwise_distances_argmin(unseen, x)
        return results | {name: (y, y[nearest]) for name, y in on_graph(x, draw.given).items()}
