"""Uses every class, function and keyword of release 0.1.0, in the current folder."""

import pickle
from pathlib import Path

import dask.array as da
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score

import ulmus
import ulmus.dask

X, truth = load_iris(return_X_y=True)
few = np.where(np.arange(150) % 10 == 0, truth, -1)
common = {
    "n_hidden": 30,
    "activation": "tanh",
    "C": [1, 100],
    "scale": "standard",
    "n_components": 3,
    "precision": "float64",
    "random_state": 1,
    "n_jobs": 1,
    "max_memory": 10**9,
    "verbose": False,
}
members = {"ensemble": "voting", "n_members": 3}
assert ulmus.__version__.count(".") == 2

model = ulmus.SemiSupervisedELMClassifier(
    method="auto", class_prior="uniform", graph="fused", n_neighbors=5, kernel_width=1.0
).fit(X, few, sample_weight=np.ones(150), graph=None)
assert np.mean(model.transduction_ == truth) > 0.8 and model.score(X, truth) > 0.8
assert model.label_distributions_.shape == model.predict_proba(X).shape == (150, 3)
assert model.classes_.tolist() == [0, 1, 2] and model.n_features_in_ == 4
assert model.contradicted_.dtype.kind == "i" and model.C_ > 0 and model.n_hidden_ > 0
assert "15 of 150" in model.summary_
assert len(model.suggest(n=4)) == len(model.suggest(4, random=True)) == 4
model.save(Path("model.ulmus"))
for copy in (ulmus.load("model.ulmus"), pickle.loads(pickle.dumps(model))):
    assert (copy.predict(X) == model.predict(X)).all()
assert cross_val_score(model, X, few, cv=ulmus.LabeledKFold(3)).mean() > 0.6
assert ulmus.to_onnx(model, dtype=np.float64).graph.output[0].name == "label"
assert ulmus.plot.label_map(model, X, few, positions=X[:, :2], ax=None).collections
assert ulmus.plot.label_curve(model, X, few, labels_per_class=[2], repeats=1).lines
assert ulmus.plot.reliability(model, X, truth, n_bins=3).lines

coding = {"l1_alpha": 0.1, "l1_noise": True, "l1_positive": True, "l1_candidates": 20}
selm = ulmus.SemiSupervisedELMClassifier(
    method="selm",
    formulation="objective",
    smoothness=[0.01, 0.1],
    pretrain=True,
    rescale_hidden=True,
    graph_weights="symmetric",
    class_weight="balanced",
    **coding,
    **common,
)
assert selm.fit(X, few).score(X, truth) > 0.7
for graph in (
    ulmus.l1_graph(X, **coding, graph_weights="raw", scale="none", n_jobs=1),
    ulmus.knn_graph(X, n_neighbors=5, kernel_width=1.0),
    ulmus.lle_graph(X, n_neighbors=5),
):
    assert scipy.sparse.issparse(graph) and graph.shape == (150, 150)
    assert selm.fit(X, few, graph=graph).score(X, truth) > 0.6

for classifier in (
    ulmus.ELMClassifier(class_weight={0: 1, 1: 2, 2: 1}, **members, **common),
    ulmus.PretrainedELMClassifier(class_weight="golden", rescale_hidden=True, **members, **common),
):
    assert classifier.fit(scipy.sparse.csr_array(X), truth).score(X, truth) > 0.9
for regressor in (
    ulmus.ELMRegressor(**members, **common),
    ulmus.PretrainedELMRegressor(rescale_hidden=True, **members, **common),
):
    assert regressor.fit(X, X[:, 2], sample_weight=1 + truth).score(X, X[:, 2]) > 0.9
assert ulmus.ELMClassifier().partial_fit(X, truth, classes=[0, 1, 2]).score(X, truth) > 0.9
assert ulmus.ELMRegressor().partial_fit(X, X[:, :2]).predict(X).shape == (150, 2)
autoencoder = ulmus.ELMAutoencoder(rescale_hidden=True, **common)
assert autoencoder.fit_transform(X).shape == (150, 30)
assert autoencoder.reconstruct(X).shape == (150, 3)

# An array's values are its classes, however alike they are spelt.
for names in (["a", "A", "NA"], ["1", "10", "2"], [-1.0, 0.0, 1.0]):
    y = np.array(names)[truth]
    assert ulmus.ELMClassifier().fit(X, y).classes_.tolist() == sorted(names)

frame = pd.read_csv(Path(__file__).with_name("partly.csv")).assign(ulmus_predicted="ash")
model = ulmus.SemiSupervisedELMClassifier().fit(frame.drop(columns="kind"), frame.kind)
assert model.feature_names_in_.tolist() == ["id", "size", "price", "zone", "hue", "ulmus_predicted"]
assert model.predict(frame.iloc[:3, ::-1]).tolist() == ["ash", "elm", "oak"]
with pytest.raises(ValueError, match="n_hidden"):
    ulmus.ELMClassifier(n_hidden=0).fit(X, truth)

order = np.random.default_rng(0).permutation(150)
parts = da.from_array(X[order], chunks=(75, 4))
for name in ulmus.dask.__all__:
    if name in ("ELMClassifier", "PretrainedELMClassifier", "SemiSupervisedELMClassifier"):
        y = few if name.startswith("Semi") else truth
        predicted = getattr(ulmus.dask, name)().fit(parts, y[order]).predict(parts).compute()
        assert np.mean(predicted == truth[order]) > 0.8
for kind in (ulmus.dask.ELMRegressor, ulmus.dask.PretrainedELMRegressor):
    assert kind(n_hidden=30).fit(parts, X[order, 2]).score(X, X[:, 2]) > 0.9
