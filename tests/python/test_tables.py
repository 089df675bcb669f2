"""`auto` on tables of mixed, skewed columns."""

import pickle

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import polars as pl
import pytest
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import log_loss, r2_score
from sklearn.model_selection import cross_val_score

import ulmus

CLASSIFIER, REGRESSOR = ulmus.SemiSupervisedELMClassifier, ulmus.SemiSupervisedELMRegressor


def customers(seed, n=1200):
    """A frame, a skewed amount that it explains, and whether that amount is among the highest."""
    random = np.random.default_rng(seed)
    income, plan = random.lognormal(10, 1, n), random.integers(0, 3, n)
    day = pd.Timestamp("2022-01-01") + pd.to_timedelta(random.integers(0, 900, n), "D")
    x = pd.DataFrame(
        {
            "income": np.where(random.random(n) < 0.05, np.nan, income),
            "plan": np.array(["basic", "plus", "pro"])[plan],
            "town": np.char.add("t", random.zipf(1.7, n).clip(0, 30).astype(str)),
            "day": day,
            "wait": pd.to_timedelta(random.integers(1, 5000, n), "s"),
            "visits": random.poisson(3, n),
            "member": random.random(n) < 0.5,
        }
    )
    score = np.log(income) - 10 + plan + 2 * (day.day_of_week >= 5) + random.normal(0, 0.3, n)
    return x, np.exp(np.asarray(score) / 2), np.asarray(score > np.quantile(score, 0.7)).astype(int)


def first(count, y):
    return np.where(np.arange(len(y)) < count, y, -1 if y.dtype.kind == "i" else np.nan)


def one_hot(x):
    x = x.assign(day=x.day.dt.day_of_week, wait=x.wait.dt.total_seconds())
    return pd.get_dummies(x, dtype=float).fillna(x.income.median())


def test_few_labels_beat_a_random_forest():
    gains = []
    for seed in range(8):
        x, amount, high = customers(seed)
        plain = one_hot(x)
        ours = CLASSIFIER().fit(x, first(100, high)).label_distributions_[100:]
        forest = RandomForestClassifier(random_state=0).fit(plain[:100], high[:100])
        theirs = forest.predict_proba(plain[100:])
        values = REGRESSOR().fit(x, first(100, amount)).transduction_[100:]
        forest = RandomForestRegressor(random_state=0).fit(plain[:100], amount[:100])
        gains.append(
            [
                np.mean(ours.argmax(1) == high[100:]) - np.mean(theirs.argmax(1) == high[100:]),
                log_loss(high[100:], theirs) - log_loss(high[100:], ours),
                r2_score(amount[100:], values) - forest.score(plain[100:], amount[100:]),
            ]
        )
    assert (np.mean(gains, axis=0) > [0.01, 0.03, 0.03]).all()


@pytest.mark.parametrize("count", [6, 100, 1200])
def test_the_saved_model_is_the_one_that_labelled(count):
    x, amount, high = customers(0)
    high[:2] = 0, 1
    model = CLASSIFIER().fit(x, first(count, high))
    saved = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(saved.predict_proba(x), model.predict_proba(x))
    np.testing.assert_array_equal(saved.predict(x)[count:], model.transduction_[count:])
    model = REGRESSOR().fit(x, first(count, amount))
    filled = np.where(
        np.arange(len(x)) < count, amount, pickle.loads(pickle.dumps(model)).predict(x)
    )
    np.testing.assert_allclose(model.transduction_, filled)


def test_threads_do_not_change_the_result():
    x, _, high = customers(0)
    one, two = (CLASSIFIER(n_jobs=n).fit(x, first(100, high)).label_distributions_ for n in (1, 2))
    np.testing.assert_allclose(one, two, atol=1e-6)


def test_dates_and_durations_are_the_same_in_any_unit_or_spelling():
    x, amount, _ = customers(0, 300)
    model = REGRESSOR().fit(x, first(60, amount))
    finer = x.astype({"day": "datetime64[ms]", "wait": "timedelta64[ms]"})
    spelled = x.assign(day=x.day.dt.strftime("%d/%m/%Y"), wait=x.wait.astype(str))
    for same in (finer, spelled, pl.DataFrame({name: finer[name].to_numpy() for name in x})):
        np.testing.assert_allclose(
            REGRESSOR().fit(same, first(60, amount)).predict(same), model.predict(x)
        )


def test_a_date_that_mirrors_a_sorted_file_is_left_out():
    x, _, high = customers(0, 300)
    x["day"] = pd.date_range("2024-01-01", periods=300)
    assert "Left out" not in CLASSIFIER().fit(x, high).summary_
    order = np.argsort(high)
    x = x.iloc[order].assign(day=x.day.to_numpy())
    model = CLASSIFIER().fit(x, high[order])
    assert "Left out column 'day'" in model.summary_
    later = x.assign(day=x.day.max())
    np.testing.assert_array_equal(model.predict_proba(later), model.predict_proba(x))


def test_copies_of_a_labelled_row_get_its_class():
    random = np.random.default_rng(0)
    kinds, classes = random.integers(0, 4, (40, 5)).astype(str), random.integers(0, 4, 40)
    x = pd.DataFrame(np.tile(kinds, (10, 1))).astype("category")
    distinct = ~pd.DataFrame(kinds).duplicated(keep=False).to_numpy()
    model = CLASSIFIER().fit(x, first(40, np.tile(classes, 10)))
    assert (model.label_distributions_[40 + np.arange(40), classes][distinct] > 0.8).all()


def three_clusters(n=900):
    truth = np.arange(n) % 3
    return np.random.default_rng(0).normal(size=(n, 3)) + 5 * np.eye(3)[truth], truth


def test_a_stand_in_for_missing_does_no_harm_and_is_named():
    x, truth = three_clusters()
    x[20::31, 1] = -999
    model = CLASSIFIER().fit(pd.DataFrame(x, columns=list("abc")), first(15, truth))
    assert np.mean(model.transduction_ == truth) > 0.97
    assert "column 'b', -999" in model.summary_


def test_a_class_with_one_label_among_many_keeps_its_size():
    x, truth = three_clusters()
    given = first(150, truth)
    given[3:][given[3:] == 2] = -1
    assert np.mean(CLASSIFIER().fit(x, given).transduction_ == truth) > 0.97


def test_the_regressor_takes_several_outputs_and_suggests_open_rows():
    x, amount, _ = customers(0, 300)
    both = np.column_stack([amount, x.visits - 5])
    given = np.where(np.arange(300)[:, None] < 100, both, np.nan)
    model = REGRESSOR().fit(x, given)
    assert (r2_score(both[100:], model.transduction_[100:], multioutput="raw_values") > 0.5).all()
    assert model.score(x, given) == pytest.approx(r2_score(both[:100], model.predict(x)[:100]))
    assert len(set(model.suggest(5)) - set(range(100))) == 5


@pytest.mark.filterwarnings("ignore:.*the training rows had no")
@pytest.mark.parametrize("kind", [CLASSIFIER, REGRESSOR, ulmus.ELMClassifier])
def test_onnx_takes_categories_dates_and_durations(kind):
    x, amount, high = customers(0, 300)
    y = amount if kind is REGRESSOR else high
    model = kind().fit(x, y if kind is ulmus.ELMClassifier else first(40, y))
    new = customers(1, 200)[0]
    new.loc[0, "plan"], new.loc[1, "plan"], new.loc[2, "day"] = "unheard of", "", pd.NaT
    seconds = new.assign(
        day=(new.day - pd.Timestamp(0)).dt.total_seconds(), wait=new.wait.dt.total_seconds()
    )
    feed = {
        name: seconds[[name]].to_numpy(object if name in ("plan", "town") else float)
        for name in new
    }
    exported = ulmus.to_onnx(model, dtype=np.float64)
    onnx.checker.check_model(exported, full_check=True)
    outputs = onnxruntime.InferenceSession(exported.SerializeToString()).run(None, feed)[-1]
    expected = model.predict(new)[:, None] if kind is REGRESSOR else model.predict_proba(new)
    np.testing.assert_allclose(outputs, expected, atol=1e-4)


def test_the_regressor_is_cross_validated_and_refuses_a_row_with_half_its_values():
    x, amount, _ = customers(0, 200)
    given = first(90, amount)
    given[0] = -1
    tested = np.concatenate([test for _, test in ulmus.LabeledKFold(3).split(x, given)])
    assert sorted(tested) == list(range(90))
    assert cross_val_score(REGRESSOR(), x, given, cv=ulmus.LabeledKFold(3)).mean() > 0.5
    with pytest.raises(ValueError, match=r"y\[90\] has only some"):
        REGRESSOR().fit(x, np.column_stack([given, amount]))


def test_one_heavy_label_does_not_silence_the_others():
    x, amount, _ = customers(0, 300)
    weights = np.where(np.arange(300) == 0, 1e4, 1)
    plain, heavy = (
        REGRESSOR().fit(x, first(100, amount), w).score(x, amount) for w in (None, weights)
    )
    assert heavy > plain - 0.1
