import os
import re
import warnings

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster, SchedulerPlugin
from scipy.sparse import csr_array
from sklearn.datasets import load_breast_cancer, load_digits, make_blobs, make_classification
from sklearn.metrics import r2_score

import ulmus
import ulmus.dask
from ulmus import _core


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=2, processes=True, **settings) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def rows():
    x, y = make_classification(6000, 12, n_informative=6, n_classes=3, random_state=0)
    order = np.argsort(y, kind="stable")  # So that a partition lacks classes.
    return x[order] * np.geomspace(1, 1e4, 12), y[order]


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("ELMClassifier", {}),
        ("ELMClassifier", {"class_weight": "golden", "C": 100, "scale": "minmax"}),
        ("ELMClassifier", {"ensemble": "voting", "n_members": 2, "C": 1}),
        ("PretrainedELMClassifier", {"C": 1}),
        ("ELMRegressor", {}),
        ("PretrainedELMRegressor", {"C": 1}),
    ],
)
def test_partitions_give_the_one_machine_fit(client, rows, name, keywords):
    x, y = rows
    method = "predict_proba"
    if name.endswith("Regressor"):
        y, method = np.c_[x[:, 0] ** 2 + 100, x[:, 5]], "predict"
    whole = getattr(ulmus, name)(n_hidden=40, **keywords).fit(x, y)
    parts = da.from_array(x, chunks=(1300, 7))
    spread = getattr(ulmus.dask, name)(n_hidden=40, **keywords).fit(parts, y)
    assert spread.C_ == whole.C_
    assert spread.estimate_.score == pytest.approx(whole.estimate_.score, rel=1e-4)
    np.testing.assert_allclose(
        getattr(spread, method)(parts).compute(), getattr(whole, method)(x), rtol=1e-5, atol=1e-5
    )


@pytest.mark.parametrize("name", ["ELMClassifier", "PretrainedELMClassifier"])
def test_partitions_give_the_one_machine_tags(client, rows, name):
    x, y = rows
    frame = pd.DataFrame(x).add_prefix("x")
    tags = pd.DataFrame({"wide": x[:, 0] > 1, "last": y == 2, "deep": x[:, 5] > 0}).astype(int)
    whole = getattr(ulmus, name)(n_hidden=40, C=1).fit(frame, tags)
    parts = dd.from_pandas(frame, 4)
    spread = getattr(ulmus.dask, name)(n_hidden=40, C=1).fit(parts, dd.from_pandas(tags, 4))
    assert spread.classes_.tolist() == list(tags)
    # The calibration counts the tags in a sample, and not in all rows.
    np.testing.assert_allclose(spread.predict_proba(frame), whole.predict_proba(frame), atol=0.02)
    assert np.mean(spread.predict(parts).compute() == whole.predict(frame)) > 0.995
    assert spread.estimate_.score == pytest.approx(whole.estimate_.score, abs=0.01)
    assert np.mean(spread.accepted(frame, 0.8) == whole.accepted(frame, 0.8)) > 0.97
    spread.fit(da.from_array(x, chunks=(1300, 12)), tags.to_numpy())
    assert spread.classes_.tolist() == [0, 1, 2]


def test_parquet_with_text_gaps_and_an_id(client, rows, tmp_path):
    x, y = rows
    frame = pd.DataFrame(x[:, :4], columns=list("abcd"))
    frame.loc[::50, "a"] = np.nan
    frame["id"] = np.arange(len(y))
    frame["colour"] = np.array(["red", "green", "blue", "grey"])[y + (x[:, 5] > 0)]
    frame["kind"] = np.array(["ash", "elm", "oak"])[y]
    dd.from_pandas(frame, npartitions=5).to_parquet(tmp_path)
    parts = dd.read_parquet(tmp_path)
    features = parts.drop(columns="kind")
    spread = ulmus.dask.ELMClassifier(n_hidden=40).fit(features, parts["kind"])
    whole = ulmus.ELMClassifier(n_hidden=40).fit(frame.drop(columns="kind"), frame["kind"])
    assert "Left out column 'id'" in spread.summary_
    np.testing.assert_allclose(spread.predict_proba(frame), whole.predict_proba(frame), atol=1e-6)
    assert list(spread.predict(features).compute()) == list(whole.predict(frame))


def test_partitions_order_classes_and_drop_empty_columns_as_one_process_does(rows):
    x, y = rows
    frame = pd.DataFrame(x[::5, :4], columns=list("abcd")).assign(empty=np.nan, late=np.nan)
    frame.loc[1100:, "late"] = x[:100, 5]
    y = pd.Series(np.array(["9", "10", "200"])[y[::5]])
    whole = ulmus.ELMClassifier(n_hidden=20).fit(frame, y)
    spread = ulmus.dask.ELMClassifier(n_hidden=20).fit(*(dd.from_pandas(d, 3) for d in (frame, y)))
    assert spread._model.classes == whole._model.classes == ["9", "10", "200"]
    assert spread.classes_.tolist() == whole.classes_.tolist()
    new = frame.drop(columns="empty")
    np.testing.assert_allclose(spread.predict_proba(new), whole.predict_proba(new), atol=1e-6)


def assert_same_fit(spread, whole, x):
    assert whole.estimate_ is not None and spread.estimate_ == whole.estimate_
    np.testing.assert_array_equal(spread.transduction_.compute(), whole.transduction_)
    np.testing.assert_array_equal(spread.label_distributions_.compute(), whole.label_distributions_)
    np.testing.assert_array_equal(spread.predict_proba(x), whole.predict_proba(x))
    np.testing.assert_array_equal(spread.contradicted_, whole.contradicted_)


@pytest.mark.parametrize(("size", "kind"), [(900, np.asarray), (110, np.asarray), (600, csr_array)])
def test_an_array_that_fits_the_sample_gets_the_fit_of_one_process(client, size, kind):
    x, truth = load_digits(return_X_y=True)
    y = np.where(np.arange(len(x)) < 60, truth, -1)
    whole = ulmus.SemiSupervisedELMClassifier().fit(kind(x), y)
    parts = da.from_array(x, chunks=(size, 64)).map_blocks(kind)
    assert_same_fit(ulmus.dask.SemiSupervisedELMClassifier().fit(parts, y), whole, x)


@pytest.mark.parametrize("n_labels", [60, 569])
def test_a_table_of_numbers_gets_the_model_and_estimate_of_one_process(n_labels):
    x, truth = load_breast_cancer(return_X_y=True, as_frame=True)
    is_known = np.random.default_rng(0).permutation(len(x)) < n_labels
    x, y = x.iloc[:, :8].assign(id=x.index), truth.where(is_known, -1)
    whole = ulmus.SemiSupervisedELMClassifier().fit(x, y)
    spread = ulmus.dask.SemiSupervisedELMClassifier().fit(*(dd.from_pandas(d, 4) for d in (x, y)))
    assert_same_fit(spread, whole, x)
    assert spread._model.__getstate__() == whole._model.__getstate__()


def test_codes_stay_categories_where_partitions_have_different_ones():
    random = np.random.default_rng(0)
    x = pd.DataFrame({"zone": np.repeat([3, 1, 2], 100), "a": random.normal(size=300)})
    y = (x.a + (x.zone == 1)).where(x.index % 5 == 0)
    parts = dd.from_pandas(x, 3).astype({"zone": "category"})
    model = ulmus.dask.SemiSupervisedELMRegressor().fit(parts, dd.from_pandas(y, 3))
    assert model._model.columns[0].categories == ["1", "2", "3"]


class KillAWorker(SchedulerPlugin):
    """Kills the worker that holds the answer to the fifth task, which the fit still needs."""

    def __init__(self, process_ids):
        self.process_ids = process_ids
        self.n_answers = 0

    def transition(self, key, start, finish, *arguments, worker=None, **keywords):
        if str(key).startswith("reply") and finish == "memory":
            self.n_answers += 1
            if self.n_answers == 5:
                psutil.Process(self.process_ids[worker]).kill()


def test_killing_a_worker_changes_nothing(client, rows):
    x, y = rows
    parts = da.from_array(x, chunks=(500, 12))
    calm = ulmus.dask.ELMClassifier(n_hidden=40).fit(parts, y)
    before = client.run(os.getpid)
    client.cluster.scheduler.add_plugin(KillAWorker(before))
    shaken = ulmus.dask.ELMClassifier(n_hidden=40).fit(parts, y)
    client.wait_for_workers(2)
    assert set(client.run(os.getpid).values()) != set(before.values())
    np.testing.assert_array_equal(shaken.predict_proba(x), calm.predict_proba(x))


def test_what_needs_all_rows_is_refused(client, rows):
    x, y = rows
    parts = da.from_array(x, chunks=(3000, 12))
    with pytest.raises(ValueError, match="smaller C"):
        ulmus.dask.ELMClassifier(n_hidden=40, C=np.inf).fit(parts, y)
    with pytest.raises(ValueError, match="Dask array or frame"):
        ulmus.dask.ELMClassifier().fit(x, y)
    frame = dd.from_pandas(pd.DataFrame({"note": ["a b", "c d"] * 5, "y": [0, 1] * 5}), 2)
    with pytest.raises(ValueError, match="text needs all rows"):
        ulmus.dask.ELMClassifier(text="note").fit(frame[["note"]], frame.y)


@pytest.mark.parametrize("name", ["ELMClassifier", "ELMRegressor", "SemiSupervisedELMClassifier"])
def test_a_frame_is_scored_as_its_rows_are(rows, name):
    frame = pd.DataFrame(rows[0][::10, :4], columns=list("abcd")).assign(y=rows[1][::10])
    if name.startswith("Semi"):
        frame["y"] = frame.y.where(frame.index % 3 == 0, -1)
    parts = dd.from_pandas(frame, npartitions=3)
    model = getattr(ulmus.dask, name)(n_hidden=20).fit(parts[list("abcd")], parts.y)
    assert model.score(parts, parts.y) == pytest.approx(model.score(frame, frame.y))


@pytest.mark.parametrize(
    "container",
    [list, np.array, pd.Series, lambda y: da.from_array(np.array(y, object), chunks=99)],
)
def test_text_labels_may_stand_beside_an_array(container):
    x, truth = load_digits(n_class=3, return_X_y=True)
    names = np.array(["ash", "elm", "oak"])
    y = container([str(name) if k < 30 else None for k, name in enumerate(names[truth])])
    parts = da.from_array(x, chunks=(200, 64))
    model = ulmus.dask.SemiSupervisedELMClassifier().fit(parts, y)
    codes = np.where(np.arange(len(x)) < 30, truth, -1)
    expected = ulmus.dask.SemiSupervisedELMClassifier().fit(parts, codes).transduction_.compute()
    assert model.transduction_.compute().tolist() == names[expected].tolist()
    assert model.score(parts, y) == 1


def test_a_wrapped_marker_is_no_class_in_any_partition(small_samples):
    x, truth = load_digits(n_class=3, return_X_y=True)
    y = np.where((np.arange(len(x)) < 30) | (truth == 0), truth, -1).astype(np.uint8)
    model = ulmus.dask.SemiSupervisedELMClassifier().fit(da.from_array(x, chunks=(200, 64)), y)
    assert model.classes_.tolist() == [0, 1, 2]
    assert f"{np.sum(y != 255)} of " in model.summary_


def test_rows_of_a_merge_on_disk_stay_with_their_labels():
    random = np.random.default_rng(0)
    truth = random.integers(0, 3, 900)
    left = pd.DataFrame({"id": range(900), "truth": truth, "a": random.normal(8 * truth)})
    right = pd.DataFrame({"id": range(900), "y": np.where(random.random(900) < 0.1, truth, -1)})
    with dask.config.set({"scheduler": "threads", "dataframe.shuffle.method": "disk"}):
        merged = dd.from_pandas(left, 4).merge(dd.from_pandas(right, 3), on="id")
        model = ulmus.dask.SemiSupervisedELMClassifier()
        with pytest.warns(UserWarning, match="transduction_ will be out of step.*persist"):
            model.fit(merged[["a"]], merged.y)
        assert model.score(left, truth) == model.score(merged, merged.truth) > 0.99
        with pytest.warns(UserWarning, match="predictions will be out of step"):
            model.predict(merged)
        merged = merged.persist()
        with warnings.catch_warnings(action="error"):
            model.fit(merged[["a"]], merged.y)
        assert np.mean(model.transduction_.compute() == merged.truth.compute()) > 0.99


@pytest.fixture
def small_samples(monkeypatch):
    monkeypatch.setattr(_core, "sample_capacity", lambda *_: 400)
    with dask.config.set(scheduler="synchronous"):
        yield


@pytest.fixture(scope="module")
def orders():
    random = np.random.default_rng(0)
    x = pd.DataFrame(
        {
            "amount": random.lognormal(3, 2, 3000),
            "shop": random.choice(["north", "south", "web"], 3000),
            "day": pd.Timestamp("2024-01-01")
            + pd.to_timedelta(random.permutation(3000) % 400, "D"),
        }
    )
    return x, np.log(x.amount) + 3 * (x.shop == "web") + random.normal(0, 0.3, 3000)


def test_a_mixed_frame_is_labelled_as_in_one_process(small_samples, orders):
    x, value = orders
    truth = pd.Series(np.where(value > 4, "late", "on time"))
    frame = x.assign(y=truth.where(x.index % 30 == 0))
    whole = ulmus.SemiSupervisedELMClassifier().fit(x, frame.y)
    parts = dd.from_pandas(frame, npartitions=4)
    spread = ulmus.dask.SemiSupervisedELMClassifier().fit(parts[list(x)], parts.y)
    labelled = spread.transduction_.compute()
    assert list(labelled[::30]) == list(truth[::30])
    assert np.mean(labelled == truth) > np.mean(whole.transduction_ == truth) - 0.01
    assert spread.score(parts, truth.pipe(dd.from_pandas, 4)) > whole.score(x, truth) - 0.01
    np.testing.assert_allclose(spread.label_distributions_.sum(axis=1).compute(), 1)
    assert spread.estimate_.n_held_out == 100


@pytest.mark.parametrize("kind", ["frame", "array", "two outputs"])
def test_values_are_filled_in_as_in_one_process(small_samples, orders, kind):
    x, truth = orders
    y = truth.where(x.index % 30 == 0)
    parts, given = dd.from_pandas(x, npartitions=4), dd.from_pandas(y, npartitions=4)
    if kind != "frame":
        x = np.c_[x.amount, x.shop == "web"]
        y, truth = (np.c_[v, -v] if kind == "two outputs" else v.values for v in (y, truth))
        parts, given = da.from_array(x, chunks=((1000, 0, 2000), 2)), y
    whole = ulmus.SemiSupervisedELMRegressor().fit(x, y)
    spread = ulmus.dask.SemiSupervisedELMRegressor().fit(parts, given)
    filled = spread.transduction_.compute()
    np.testing.assert_array_equal(filled[::30], truth[::30])
    assert r2_score(truth, filled) > r2_score(truth, whole.transduction_) - 0.01
    assert spread.score(parts, given) == pytest.approx(spread.score(x, y))


def test_a_sample_of_the_labels_keeps_every_class_and_label(small_samples, orders):
    x, value = orders
    y = pd.Series(np.where(value > 4, "late", "on time")).where(x.index % 2 == 0)
    y[1000] = "lost"
    parts = dd.from_pandas(x.assign(y=y), npartitions=3)
    with warnings.catch_warnings(action="ignore"):
        model = ulmus.dask.SemiSupervisedELMClassifier().fit(parts[list(x)], parts.y)
    assert list(model.transduction_.compute()[::2]) == list(y[::2])


def test_the_memory_limit_bounds_the_sample_wherever_partitions_end():
    x, truth = make_blobs(3000, 200, centers=2, random_state=0)
    y = np.where(np.arange(len(x)) % 30 == 0, truth, -1)
    first, second = (
        ulmus.dask.SemiSupervisedELMClassifier(n_hidden=50, max_memory=20_000_000).fit(
            da.from_array(x, chunks=(size, 200)), y
        )
        for size in (2000, 700)
    )
    # A row counts for 10.7 KB, so half of the limit holds 938.
    assert 850 < int(re.search(r"took (\d+) of the 3000 rows", first.summary_)[1]) < 1030
    np.testing.assert_array_equal(first.predict_proba(x), second.predict_proba(x))
    assert np.mean(second.transduction_.compute() == truth) > 0.9


def test_a_wrong_label_is_placed_among_all_rows(small_samples):
    random = np.random.default_rng(0)
    truth = random.integers(0, 2, 3000)
    y = np.where(np.arange(3000) % 30 == 0, truth, -1)
    y[2400] = 1 - y[2400]
    x = da.from_array(random.normal(8 * truth[:, None], size=(3000, 4)), chunks=(700, 4))
    model = ulmus.dask.SemiSupervisedELMClassifier().fit(x, y)
    assert model.contradicted_.tolist() == [2400]
    assert model.transduction_[2400].compute() == y[2400]


def test_tags_are_labelled_beyond_the_sample(small_samples, orders):
    x, value = orders
    truth = pd.DataFrame({"late": value > 4, "web": x.shop == "web"}).astype(int)
    y = truth.where(pd.Series(x.index % 30 == 0), -1, axis=0)
    parts = dd.from_pandas(x, 4)
    model = ulmus.dask.SemiSupervisedELMClassifier().fit(parts, dd.from_pandas(y, 4))
    whole = ulmus.SemiSupervisedELMClassifier().fit(x, y)
    tagged = model.transduction_.compute()
    assert model.classes_.tolist() == ["late", "web"]
    np.testing.assert_array_equal(tagged[::30], truth[::30])
    assert np.mean(tagged == truth) > np.mean(whole.transduction_ == truth) - 0.01
    np.testing.assert_array_equal(model.predict(parts).compute(), model.predict(x))
    assert model.score(parts, dd.from_pandas(truth, 4)) == model.score(x, truth)


def test_texts_are_labelled_on_workers(client, topics):
    frame, truth = topics
    parts = dd.from_pandas(frame.rename(columns={"message": "text", "topic": "y"}), npartitions=3)
    model = ulmus.dask.SemiSupervisedELMClassifier(encoder="none").fit(parts[["text"]], parts.y)
    whole = ulmus.SemiSupervisedELMClassifier(encoder="none").fit(frame.message, frame.topic)
    assert list(model.transduction_.compute()) == list(whole.transduction_)
    assert np.mean(model.predict(parts[["text"]]).compute() == truth) > 0.9


def test_class_names_label_texts_beyond_the_sample(small_samples, monkeypatch, topics):
    monkeypatch.setattr(_core, "sample_capacity", lambda *_: 100)
    frame, truth = topics
    parts = dd.from_pandas(frame[["message"]], npartitions=3)
    model = ulmus.dask.SemiSupervisedELMClassifier(classes=sorted(set(truth))).fit(parts)
    assert np.mean(model.transduction_.compute() == truth) > 0.9


@pytest.mark.parametrize(("label", "cause"), [(None, "no row has"), ("late", "only one class")])
def test_a_frame_needs_labels_of_two_classes(small_samples, orders, label, cause):
    x, _ = orders
    parts = dd.from_pandas(x.assign(y=[label] + [None] * 2999), npartitions=2)
    with pytest.raises(ValueError, match=cause):
        ulmus.dask.SemiSupervisedELMClassifier().fit(parts[list(x)], parts.y)


def test_a_fault_outside_the_sample_is_placed_and_leaves_no_fit(small_samples, orders):
    x, y = orders
    x = x.assign(amount=x.amount.astype(str).mask(x.index == 2001, "oops"))
    model = ulmus.dask.SemiSupervisedELMRegressor()
    with pytest.raises(ValueError, match="partition 1.*row 502.*oops"):
        model.fit(*(dd.from_pandas(d, 2) for d in (x, y.where(x.index % 30 == 0))))
    assert not hasattr(model, "transduction_")


def test_a_sorted_frames_counter_is_left_out_without_a_word_of_drift(small_samples):
    random = np.random.default_rng(0)
    y = np.sort(random.normal(size=4000))
    x = pd.DataFrame({"t": 2 * np.arange(4000), "b": y + random.normal(size=4000) / 3})
    parts = dd.from_pandas(x.assign(y=np.where(random.random(4000) < 0.03, y, np.nan)), 8)
    with warnings.catch_warnings(action="error"):
        model = ulmus.dask.SemiSupervisedELMRegressor().fit(parts[["t", "b"]], parts.y)
    assert "Left out column 't'" in model.summary_
    np.testing.assert_array_equal(model.predict(x.assign(t=0)), model.predict(x))
    with pytest.raises(ValueError, match="rows in memory"):
        model.predict_interval(parts, 0.9)
    with pytest.raises(ValueError, match="stay on Dask"):
        model.suggest()


def test_dask_tells_fitted_models_with_the_same_keywords_apart(wine):
    x, y, _ = wine
    first, second = (ulmus.ELMClassifier(n_hidden=9).fit(x, labels) for labels in (y, 2 - y))
    assert dask.base.tokenize(first) != dask.base.tokenize(second)
    np.testing.assert_array_equal(
        dask.compute(first, dask.delayed(0))[0].predict(x), first.predict(x)
    )


def test_x_and_y_that_are_shuffled_apart_are_not_paired():
    x, y = make_blobs(600, centers=2, cluster_std=0.3, random_state=0)
    left = dd.from_pandas(pd.DataFrame({"key": range(600), "a": x[:, 0], "b": x[:, 1]}), 4)
    right = dd.from_pandas(pd.DataFrame({"key": range(600), "y": y}), 4)

    def fitted(frame):
        arrays = frame[["a", "b"]].to_dask_array(True), frame["y"].to_dask_array(True)
        return ulmus.dask.ELMClassifier(n_hidden=20).fit(*arrays)

    with dask.config.set(scheduler="threads"):
        merged = left.merge(right, on="key", shuffle_method="disk")
        with pytest.raises(ValueError, match="persist"):
            fitted(merged)
        assert fitted(merged.persist()).score(x, y) == 1
