"""The estimate, acceptance, intervals, explanations, drift and review on the estimators."""

import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.datasets import load_digits, make_moons

import ulmus

CLASSIFIER, REGRESSOR = ulmus.SemiSupervisedELMClassifier, ulmus.SemiSupervisedELMRegressor


def first(count, y):
    return np.where(np.arange(len(y)) < count, y, -1 if y.dtype.kind == "i" else np.nan)


@pytest.mark.parametrize("formulation", [None, "paper", "objective", "propagate"])
def test_the_estimate_holds_the_accuracy_and_is_saved(wine, formulation, tmp_path):
    x, y, few = wine
    options = {"method": "selm", "formulation": formulation} if formulation else {}
    model = CLASSIFIER(**options).fit(x, few)
    low, high = model.estimate_.interval
    assert low <= np.mean((model.transduction_ == y)[few < 0]) <= high < low + 0.45
    assert model.estimate_.n_held_out == 30 and model.estimate_.beats_guessing
    model.save(tmp_path / "m")
    assert ulmus.load(tmp_path / "m").estimate_ == model.estimate_


def test_one_label_of_each_class_gives_no_estimate(wine):
    x, y, _ = wine
    model = CLASSIFIER().fit(x, np.where(np.isin(range(len(y)), [0, 80, 170]), y, -1))
    assert model.estimate_ is None and "accuracy is unknown" in model.summary_
    with pytest.warns(UserWarning, match="accept=0.9 needs at least 22"):
        assert model.accepted(accept=0.9).sum() == 3
    with pytest.raises(ValueError, match="two labels of a class"):
        model.review()


def test_unlabelled_rows_are_said_to_help_only_where_they_clearly_do():
    random = np.random.default_rng(0)
    turn, y = random.uniform(2, 22, 3000), random.integers(0, 2, 3000)
    spirals = (turn * (2 * y - 1))[:, None] * np.column_stack([np.cos(turn), np.sin(turn)])
    model = CLASSIFIER(scale="center").fit(spirals + random.normal(0, 0.1, (3000, 2)), first(80, y))
    assert model.estimate_.unlabeled_rows_help and "unlabelled rows help" in model.summary_
    blobs = random.normal(size=(3000, 2)) + 3 * y[:, None]
    assert not CLASSIFIER().fit(blobs, first(80, y)).estimate_.unlabeled_rows_help


def test_copies_of_labelled_rows_count_as_evidence():
    random = np.random.default_rng(0)
    rows = random.integers(0, 30, 600)
    x, y = random.normal(size=(30, 4))[rows], random.integers(0, 3, 30)[rows]
    estimate = CLASSIFIER().fit(x, first(150, y)).estimate_
    assert estimate.beats_guessing and estimate.interval[1] > 0.97


def test_classes_that_spell_numbers_keep_their_order():
    x, y = make_moons(600, noise=0.25, random_state=0)
    names = np.array(["2", "10"], object)[y]
    by_name = CLASSIFIER().fit(x, np.where(np.arange(600) < 150, names, None))
    by_code = CLASSIFIER().fit(x, first(150, y))
    assert 150 < by_code.accepted(accept=0.95).sum() < 600
    np.testing.assert_array_equal(by_name.accepted(), by_code.accepted())
    assert by_name.explain().texts == by_code.explain().texts
    review = by_name.review()
    assert np.mean(review.suggested == names[review.rows]) > 0.85


def test_an_ensemble_is_judged_by_its_votes():
    random = np.random.default_rng(0)
    x = random.normal(size=(5000, 4))
    y = x[:, 0] + 0.7 * random.normal(size=5000) > 0
    model = ulmus.ELMClassifier(ensemble="voting").fit(x[:600], y[:600])
    accepted, right = model.accepted(x[600:], 0.9), (model.predict(x) == y)[600:]
    assert accepted.any() and right[accepted].mean() > 0.89


def test_weights_do_not_hide_the_baseline_or_make_a_label_given():
    random = np.random.default_rng(0)
    x = random.normal(size=(1000, 4))
    y = (x[:, 0] + random.normal(size=1000) > 1.8).astype(int)
    model = CLASSIFIER(class_weight="balanced").fit(x, first(300, y))
    assert model.estimate_.baseline == pytest.approx(1 - y[300:].mean(), abs=0.02)
    model = CLASSIFIER().fit(x, first(300, y), sample_weight=np.arange(1000) >= 100)
    assert not model.accepted()[:100].all() and np.min(model.explain().like) >= 100


def test_a_plain_regressor_bounds_each_output():
    random = np.random.default_rng(0)
    x = random.normal(size=(2000, 3))
    y = x[:, :2] + random.normal(size=(2000, 2)) * [0.1, 1]
    model = pickle.loads(pickle.dumps(ulmus.ELMRegressor().fit(x[:500], y[:500])))
    bounds = model.predict_interval(x[500:], 0.8)
    inside = (bounds[..., 0] <= y[500:]) & (y[500:] <= bounds[..., 1])
    np.testing.assert_allclose(inside.mean(axis=0), 0.8, atol=0.05)
    assert REGRESSOR().fit(x[:99], first(50, y[:99, 0])).predict_interval(x, 0.9).shape == (2000, 2)


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
def test_gradients_agree_with_replacing_a_pixel(form):
    x, y = load_digits(return_X_y=True)
    x = x - 8
    model = ulmus.ELMClassifier(n_components=20).fit(form(x[:1000]), y[:1000])
    rows = x[1000:1100]
    top = [of_row[0] for of_row in model.explain(form(rows)).reasons]
    nudged = rows.copy()
    for row, reason in zip(nudged, top, strict=True):
        assert float(reason.value) == row[reason.column]
        row[reason.column] += (x[:1000, reason.column].mean() - row[reason.column]) / 100
    before = model.predict_proba(rows)
    falls = (before - model.predict_proba(nudged))[range(100), before.argmax(axis=1)]
    assert np.median(100 * falls / [reason.effect for reason in top]) == pytest.approx(1, abs=0.15)


def test_a_regressions_effects_are_in_its_units():
    random = np.random.default_rng(0)
    x = pd.DataFrame({"noise": random.random(400), "kind": random.choice(["a", "b"], 400)})
    model = REGRESSOR().fit(x, first(100, 100.0 * (x.kind == "a").to_numpy() + random.random(400)))
    explanation = model.explain(pd.DataFrame({"kind": ["a", "b"], "noise": 0.5}))
    assert [[reason[:2] for reason in row] for row in explanation.reasons] == [
        [("kind", k)] for k in "ab"
    ]
    assert explanation.reasons[0][0].effect == pytest.approx(100 * np.mean(x.kind == "b"), abs=2)
    assert list(explanation.importance) == ["kind", "noise"] and explanation.like is None
    like = np.array(model.explain().like)
    assert (x.kind.to_numpy()[like] == x.kind.to_numpy()[:, None]).all() and like.max() < 100


def test_predict_warns_of_drift_and_not_of_skew_or_dates_that_give_the_order():
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.lognormal(0, 1.5, (3000, 20))).add_prefix("x")
    x["day"] = pd.date_range("2020", periods=3000)
    model = ulmus.ELMClassifier().fit(x[:100], x.x0[:100] > 1, order=x.day[:100])
    with warnings.catch_warnings(action="error"):
        model.predict(x[100:])
    with pytest.warns(UserWarning, match="column 'x3'") as said:
        model.predict(x.assign(x3=-x.x3 - 100))
    assert len(said) == 1


@pytest.mark.parametrize("form", [np.array, pd.Series])
def test_a_misspelt_class_gets_a_warning(wine, form):
    x, y, _ = wine
    names = [["grün", "ROSÉ", "red"][k] for k in y]
    with pytest.warns(UserWarning) as said:
        ulmus.ELMClassifier().fit(x, form(["grun", *names[1:]]))
    assert "did you mean 'grün'" in str(said[0].message)
