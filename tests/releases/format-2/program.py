"""Uses the classes, functions and keywords that this release documents, in the current folder."""

import pickle
from pathlib import Path

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score

import ulmus
import ulmus.dask

HERE = Path(__file__).parent
X, truth = load_iris(return_X_y=True)
few = np.where(np.arange(150) % 10 == 0, truth, -1)
running = {"random_state": 1, "n_jobs": 1, "max_memory": 10**9, "verbose": False}
common = {"C": [1, 100], "scale": "standard", "n_components": 3, "precision": "float64"} | running
network = {"n_hidden": 30, "activation": "tanh"} | common


def read(name):
    """A file's features and its target."""
    frame = pd.read_csv(HERE / name)
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def use_the_default():
    model = ulmus.SemiSupervisedELMClassifier(
        method="auto", class_prior="uniform", graph="fused", n_neighbors=5, kernel_width=1.0
    ).fit(X, few, sample_weight=np.ones(150), graph=None)
    assert np.mean(model.transduction_ == truth) > 0.8 and model.score(X, truth) > 0.8
    assert model.label_distributions_.shape == model.predict_proba(X).shape == (150, 3)
    assert model.classes_.tolist() == [0, 1, 2] and model.n_features_in_ == 4
    assert model.contradicted_.dtype.kind == "i" and "15 of 150" in model.summary_
    assert len(model.suggest(n=4)) == len(model.suggest(4, random=True)) == 4
    model.save(Path("model.ulmus"))
    for copy in (ulmus.load("model.ulmus"), pickle.loads(pickle.dumps(model))):
        assert (copy.predict(X) == model.predict(X)).all()
    assert cross_val_score(model, X, few, cv=ulmus.LabeledKFold(3), scoring="f1_macro").mean() > 0.6
    assert ulmus.to_onnx(model, dtype=np.float64).graph.input[0].name == "X"
    assert ulmus.plot.label_map(model, X, few, positions=X[:, :2], ax=None).collections
    assert ulmus.plot.label_curve(model, X, few, labels_per_class=[2], repeats=1).lines
    assert ulmus.plot.reliability(model, X, truth, n_bins=3).lines
    with pytest.warns(UserWarning):
        unlabeled = ulmus.SemiSupervisedELMClassifier().fit(X, np.full(150, -1))
    assert len(unlabeled.suggest(9)) == 9
    with pytest.raises(ValueError, match="n_hidden"):
        ulmus.ELMClassifier(n_hidden=0).fit(X, truth)


def use_the_graphs():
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
        **network,
    )
    assert selm.fit(X, few).score(X, truth) > 0.7
    for graph in (
        ulmus.l1_graph(X, **coding, graph_weights="raw", scale="none", n_jobs=1),
        ulmus.knn_graph(X, n_neighbors=5, kernel_width=1.0),
        ulmus.lle_graph(X, n_neighbors=5),
    ):
        assert scipy.sparse.issparse(graph) and graph.shape == (150, 150)
        assert selm.fit(X, few, graph=graph).score(X, truth) > 0.6


def use_the_elm_family():
    members = {"ensemble": "voting", "n_members": 3} | network
    for classifier in (
        ulmus.ELMClassifier(class_weight={0: 1, 1: 2, 2: 1}, **members),
        ulmus.PretrainedELMClassifier(class_weight="golden", rescale_hidden=False, **members),
        ulmus.PretrainedELMClassifier(layers=[20, 20], **network),
        ulmus.KernelELMClassifier(n_hidden=100, kernel_width=3.0, **common),
    ):
        assert classifier.fit(scipy.sparse.csr_array(X), truth).score(X, truth) > 0.8
        assert classifier.C_ > 0 and classifier.n_hidden_ > 0
    for regressor in (
        ulmus.ELMRegressor(**members),
        ulmus.PretrainedELMRegressor(rescale_hidden=True, **members),
        ulmus.KernelELMRegressor(**common),
    ):
        assert regressor.fit(X, X[:, 2], sample_weight=1 + truth).score(X, X[:, 2]) > 0.9
    assert ulmus.ELMClassifier().partial_fit(X, truth, classes=range(3)).score(X, truth) > 0.9
    assert ulmus.ELMRegressor().partial_fit(X, X[:, :2]).predict(X).shape == (150, 2)
    autoencoder = ulmus.ELMAutoencoder(rescale_hidden=True, **network)
    assert autoencoder.fit_transform(X).shape == (150, 30)
    assert autoencoder.reconstruct(X).shape == (150, 3)

    # An array's values are its classes, however alike they are spelt.
    for names in (["a", "A", "NA"], ["1", "10", "2"], [-1.0, 0.0, 1.0]):
        y = np.array(names)[truth]
        assert ulmus.ELMClassifier(n_hidden=30).fit(X, y).classes_.tolist() == sorted(names)


def use_frames_and_trust():
    frame, kinds = read("partly.csv")
    model = ulmus.SemiSupervisedELMClassifier().fit(frame, kinds)
    assert model.feature_names_in_.tolist() == ["id", "size", "price", "zone", "hue"]
    for same in (frame.iloc[:, ::-1], pl.from_pandas(frame), pa.Table.from_pandas(frame)):
        assert (model.predict(same) == model.predict(frame)).all()
    low, high = model.estimate_.interval
    assert low < model.estimate_.score < high
    assert model.accepted(accept=0.8)[kinds.notna()].all() and model.accepted(frame, 0.8).any()
    why = model.explain()
    assert why.reasons[0][0].column in why.texts[0] and len(why.like[0]) == 3
    assert why.importance["size"] > why.importance["zone"]
    assert len(model.explain(frame[:5]).texts) == 5
    rows, suggested, doubts = model.review()
    assert len(rows) == len(suggested) == 48 and doubts[0] > doubts[-1]
    model.report().save("report.html")
    assert "<html" in Path("report.html").read_text()
    with pytest.warns(UserWarning, match="size|hue"):
        model.predict(pd.read_csv(HERE / "drifted.csv"))

    frame, rents = read("rents.csv")
    values = ulmus.SemiSupervisedELMRegressor(**running).fit(frame, rents)
    lower, upper = values.predict_interval(frame, 0.9).T
    assert ((lower < values.predict(frame)) & (values.predict(frame) < upper)).all()
    assert np.isfinite(values.transduction_).all() and values.score(frame, rents) > 0.8
    assert len(values.review().rows) == 48 and len(values.suggest(3)) == 3


def use_texts_images_and_tags():
    texts = [
        "I was charged twice",
        "Where is my parcel?",
        "Send the invoice",
        "The courier is late",
    ]
    named = ulmus.SemiSupervisedELMClassifier(classes=["billing", "delivery"]).fit(texts)
    assert named.transduction_.tolist() == ["billing", "delivery"] * 2
    assert named.predict(["My package never came"]).tolist() == ["delivery"]

    files, shapes = read("images.csv")
    paths = [str(HERE / name) for name in files.file]
    images = ulmus.SemiSupervisedELMClassifier(image=0, encoder="none").fit(paths, shapes)
    assert images.transduction_.tolist() == ["pole", "bar"] * 8

    texts = ["Refund my late parcel", "Where is my parcel?", "Good morning", "I want a refund"]
    tags = pd.DataFrame({"parcel": [1, 1, 0, -1], "refund": [1, 0, 0, -1]})
    model = ulmus.SemiSupervisedELMClassifier(text=0, encoder="none").fit(texts, tags)
    assert model.classes_.tolist() == ["parcel", "refund"] and model.transduction_.shape == (4, 2)
    assert (model.predict(texts) == (model.predict_proba(texts) >= model.thresholds_)).all()
    indicators = (X[:, 2:] > [4, 1]).astype(int)
    assert ulmus.ELMClassifier(n_hidden=30).fit(X, indicators).score(X, indicators) > 0.8


def use_a_session():
    for session in (ulmus.Session(X, n_jobs=1), ulmus.Session(X, few, classes=[0, 1, 2])):
        for _ in range(12):
            row = session.suggest(1)[0]
            session.answer(row, truth[row])
        session.answer(row, None)
        assert np.mean(session.classes[session.probabilities.argmax(axis=1)] == truth) > 0.8
        assert session.model().score(X, truth) > 0.8
        session.cancel()


def use_dask():
    order = np.random.default_rng(0).permutation(150)
    parts = da.from_array(X[order], chunks=(75, 4))
    model = ulmus.dask.SemiSupervisedELMClassifier().fit(parts, few[order])
    assert np.mean(model.transduction_.compute() == truth[order]) > 0.8
    for kind in (ulmus.dask.ELMClassifier, ulmus.dask.PretrainedELMClassifier):
        predicted = kind(n_hidden=30).fit(parts, truth[order]).predict(parts).compute()
        assert np.mean(predicted == truth[order]) > 0.8
    for kind in (ulmus.dask.ELMRegressor, ulmus.dask.PretrainedELMRegressor):
        assert kind(n_hidden=30).fit(parts, X[order, 2]).score(X, X[:, 2]) > 0.9

    houses = dd.from_pandas(pd.read_csv(HERE / "rents.csv"), npartitions=2)
    rents = ulmus.dask.SemiSupervisedELMRegressor().fit(houses[["size", "hue"]], houses["rent"])
    assert np.isfinite(rents.transduction_[:96].compute()).all() and rents.estimate_.score > 0
    rents.save("rents.ulmus")
    assert ulmus.load("rents.ulmus").predict(houses.compute()).shape == (96,)


assert ulmus.__version__.count(".") == 2
use_the_default()
use_the_graphs()
use_the_elm_family()
use_frames_and_trust()
use_texts_images_and_tags()
use_a_session()
use_dask()
