"""ONNX, the plots, and the examples in the docs."""

import re

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from sklearn.datasets import load_digits

import ulmus


def run_onnx(model, x):
    exported = ulmus.to_onnx(model, dtype=x.dtype)
    onnx.checker.check_model(exported, full_check=True)
    return onnxruntime.InferenceSession(exported.SerializeToString()).run(None, {"X": x})


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "model",
    [
        ulmus.SemiSupervisedELMClassifier(n_components=5),
        ulmus.SemiSupervisedELMClassifier(method="selm"),
        ulmus.PretrainedELMClassifier(n_hidden=20, ensemble="voting", scale="unit-norm"),
        ulmus.PretrainedELMClassifier(n_hidden=20, layers=[15, 10]),
        ulmus.KernelELMClassifier(),
        *(ulmus.ELMClassifier(activation=a) for a in ["tanh", "relu", "sine", "normalized-rbf"]),
    ],
)
def test_onnx_classifiers_agree(wine, model, dtype):
    x, y, _ = wine
    model.fit(x, np.array(["1", "2", "10"])[y])
    assert model.classes_.tolist() == ["1", "10", "2"]
    new = np.vstack([x, 3 * x[:5]]).astype(dtype)
    new[0, 0] = np.nan
    labels, probabilities = run_onnx(model, new)
    assert labels.tolist() == model.predict(new).tolist()
    np.testing.assert_allclose(probabilities, model.predict_proba(new), atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    "model", [ulmus.SemiSupervisedELMClassifier(), ulmus.KernelELMClassifier()]
)
def test_onnx_tags_agree(wine, model):
    x, y, _ = wine
    model.fit(x, np.column_stack([y == 0, y > 0, x[:, 0] > 13]))
    tags, probabilities = run_onnx(model, x)
    np.testing.assert_array_equal(tags, model.predict(x))
    np.testing.assert_allclose(probabilities, model.predict_proba(x), atol=1e-5, rtol=0)


def test_onnx_takes_the_roots_of_pixels():
    x, y = load_digits(return_X_y=True)
    model = ulmus.SemiSupervisedELMClassifier(verbose=True).fit(
        x[:300], np.where(np.arange(300) < 30, y[:300], -1)
    )
    assert "square-rooted" in model.summary_
    new = x[300:400] - 1
    new[0, 20] = np.nan
    np.testing.assert_allclose(run_onnx(model, new)[1], model.predict_proba(new), atol=1e-4, rtol=0)


def test_onnx_regressors_and_autoencoders_agree(wine):
    x = wine[0]
    model = ulmus.ELMRegressor(n_hidden=30, ensemble="voting").fit(x, x[:, :2])
    np.testing.assert_allclose(run_onnx(model, x)[0], model.predict(x), atol=1e-6)
    model = ulmus.ELMAutoencoder().fit(x)
    hidden, rebuilt = run_onnx(model, x)
    np.testing.assert_allclose(hidden, model.transform(x), atol=1e-6)
    np.testing.assert_allclose(rebuilt, model.reconstruct(x), atol=1e-6)


def test_plots_draw_the_fits_own_numbers(wine):
    x, y, few = wine
    model = ulmus.SemiSupervisedELMClassifier().fit(x, few)
    rows, given = ulmus.plot.label_map(model, x, few).collections[:2]
    np.testing.assert_array_equal(given.get_offsets(), rows.get_offsets()[::6])
    point = ulmus.plot.reliability(model, x, y, n_bins=1).lines[0].get_xydata()[0]
    np.testing.assert_allclose(
        point, [model.predict_proba(x).max(axis=1).mean(), model.score(x, y)]
    )
    curve = ulmus.plot.label_curve(model, x, few, labels_per_class=[3, 50]).lines[0]
    assert list(curve.get_xdata()) == [3]
    assert curve.get_ydata()[0] > 80


def test_plots_draw_a_regressions_own_numbers():
    random = np.random.default_rng(0)
    x = random.normal(size=(800, 3))
    y = 10 * x[:, 0] + random.normal(size=800)
    few = np.where(np.arange(800) < 200, y, np.nan)
    model = ulmus.SemiSupervisedELMRegressor().fit(x, few)
    rows, given = ulmus.plot.label_map(model, x, few, positions=x[:, :2]).collections[:2]
    assert len(given.get_offsets()) == 200
    assert np.corrcoef(rows.get_facecolors()[:, 1], y)[0, 1] > 0.9  # The map's green rises.
    rates, covered = ulmus.plot.reliability(model, x[200:], y[200:], n_bins=5).lines[0].get_data()
    np.testing.assert_allclose(rates, [0.1, 0.3, 0.5, 0.7, 0.9])
    np.testing.assert_allclose(covered, rates, atol=0.1)
    errors = (
        ulmus.plot.label_curve(model, x, few, n_labels=[10, 100], repeats=2).lines[0].get_ydata()
    )
    assert errors[0] > errors[1] and errors[1] < 2


@pytest.mark.parametrize(
    "page", ["README.md", "docs/python.md", "docs/large-data.md", "docs/labelling.md"]
)
def test_examples_in_the_docs_run(root, command, page):
    blocks = re.findall(r"```python\n(.*?)```", (root / page).read_text(), re.S)
    names = {}
    exec("\n".join(blocks), names)
    assert np.mean(np.asarray(names["model"].transduction_) == names["digits"]) > 0.9


def test_the_example_on_tags_runs(root, command):
    names = {}
    exec(re.findall(r"```python\n(.*?)```", (root / "docs/tags.md").read_text(), re.S)[0], names)
    assert names["model"].transduction_[3, 1] == 1


def test_the_example_on_trust_runs(root, command):
    names = {}
    exec(re.search(r"```python\n(.*?)```", (root / "docs/trust.md").read_text(), re.S)[1], names)
    assert np.mean((names["lower"] <= names["y"]) & (names["y"] <= names["upper"])) > 0.85


def test_onnx_of_a_saved_model_knows_its_rare_categories_or_is_refused(tmp_path):
    frame = pd.DataFrame({"size": np.arange(60.0) % 7, "hue": ["red", "blue"] * 29 + ["teal"] * 2})
    model = ulmus.ELMClassifier(n_hidden=10).fit(frame, np.arange(60) % 2)
    assert b"teal" in ulmus.to_onnx(model).SerializeToString()
    model.save(tmp_path / "m")
    loaded = ulmus.load(tmp_path / "m")
    np.testing.assert_array_equal(loaded.predict_proba(frame), model.predict_proba(frame))
    for rows in (None, frame[:50]):
        with pytest.raises(ValueError, match=r"only hashes of .*hue.*to_onnx\(model, X\)"):
            ulmus.to_onnx(loaded, rows)
    exported = ulmus.to_onnx(loaded, frame, dtype=np.float64).SerializeToString()
    cells = {name: frame[[name]].to_numpy() for name in frame}
    probabilities = onnxruntime.InferenceSession(exported).run(None, cells)[1]
    np.testing.assert_allclose(probabilities, model.predict_proba(frame), atol=1e-5, rtol=0)
