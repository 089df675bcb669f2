"""groups, order, asked, outliers and shares on the estimators."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits, make_blobs

import ulmus


@pytest.mark.filterwarnings("ignore:nothing beats guessing")
@pytest.mark.parametrize("kind", [ulmus.KernelELMClassifier, ulmus.SemiSupervisedELMClassifier])
def test_groups_are_held_out_together(kind):
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(60), 4)
    X = random.normal(size=(60, 8))[groups] + random.normal(0, 0.45, (240, 8))
    y = random.integers(2, size=60)[groups]
    assert kind().fit(X, y).estimate_.score > 0.75  # The groups are too loose to be found.
    estimate = kind().fit(X, y, groups=pd.Series(groups).map("c{}".format)).estimate_
    assert estimate.n_held_out == 60 and estimate.interval[0] < 0.5 < estimate.interval[1]


@pytest.mark.filterwarnings("ignore:nothing beats guessing")
def test_an_order_may_be_numbers_or_dates():
    X = np.arange(120.0)[:, None]
    y = np.random.default_rng(0).normal(size=120).cumsum()
    plain, by_number, by_date = (
        ulmus.SemiSupervisedELMRegressor().fit(X, y, order=order).estimate_
        for order in (None, X[:, 0], pd.date_range("2024-01-01", periods=120))
    )
    assert by_number == by_date and by_date.n_held_out == 99 and by_date.score > 2 * plain.score


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"groups": [1, 2]}, "groups must have one value for each of the 30 rows"),
        ({"order": ["soon"] * 30}, "order must hold numbers or dates"),
        ({"asked": ["nicely"] * 30}, "asked holds a word"),
    ],
)
def test_unsound_provenance_is_refused(keywords, words):
    with pytest.raises(ValueError, match=words):
        ulmus.SemiSupervisedELMClassifier().fit(*make_blobs(30, random_state=0), **keywords)


@pytest.mark.parametrize("how", ["random", "audit"])
def test_the_advised_audit_restores_the_estimate(how):
    X, digits = load_digits(return_X_y=True)
    y = np.where((digits < 7) & (np.arange(len(X)) < 200), digits, -1)
    with pytest.warns(UserWarning, match="suggest draws with random=True"):
        model = ulmus.SemiSupervisedELMClassifier().fit(X, y)
    assert model.estimate_ is None and model.outliers()[digits >= 7].mean() > 0.8
    assert not (model.accepted(accept=0.8) & model.outliers()).any()
    rows = model.suggest(60, **{how: True})
    y[rows] = digits[rows]
    low, high = model.fit(X, y).estimate_.interval
    assert model.estimate_.n_held_out <= 60
    assert low < np.mean((model.transduction_ == digits)[y < 0]) < high


def test_new_rows_far_from_all_are_outliers_after_loading(tmp_path):
    X, y = make_blobs(300, n_features=4, random_state=0)
    ulmus.SemiSupervisedELMRegressor().fit(X, X[:, 0] + y).save(tmp_path / "m")
    model = ulmus.load(tmp_path / "m")
    new = np.vstack([X[:10], X[:10] * [-3, 3, -3, 3] + 30])
    assert model.outliers(new).tolist() == [False] * 10 + [True] * 10
    with pytest.warns(UserWarning) as caught:
        bounds = model.predict_interval(new)
    assert any("50% of its values" in str(warning.message) for warning in caught)
    assert np.isfinite(bounds[:10]).all() and np.isinf(bounds[10:]).all()


def test_shares_are_keyed_by_the_classes(tmp_path):
    X, y = make_blobs([300, 100], n_features=3, cluster_std=3, random_state=0)
    model = ulmus.SemiSupervisedELMClassifier().fit(X, np.where(np.arange(400) < 80, 5 * y, -1))
    model.save(tmp_path / "m")
    assert ulmus.load(tmp_path / "m").shares_ == model.shares_
    for shares in (model.shares_, model.shares(X)):
        assert list(shares) == [0, 5]
        assert shares[5].interval[0] < 0.25 < shares[5].interval[1] < shares[0].interval[0]


def test_a_session_knows_which_of_its_questions_were_random():
    X, y = make_blobs(200, n_features=3, random_state=0)
    session = ulmus.Session(X, n_jobs=1)
    for random, n_tested in ((False, None), (True, 15)):
        for row in session.suggest(15, random=random):
            session.answer(row, y[row])
        assert getattr(session.model().estimate_, "n_held_out", None) == n_tested
