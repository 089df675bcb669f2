import subprocess
import sys
from io import StringIO

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from sklearn.datasets import load_diabetes, load_iris
from sklearn.ensemble import VotingClassifier

import ulmus


@pytest.fixture
def frame(command, wine):
    """A mixed table with gaps, also saved as t.csv."""
    x, _, few = wine
    table = pd.DataFrame({"id": range(len(x)), "a": x[:, 0], "b": x[:, 6], "big": x[:, 12] > 800})
    table["hue"] = np.where(x[:, 9] > 5, "dark", "pale")
    table.loc[[3, 9], ["a", "hue"]] = None
    table["kind"] = pd.Series(few).map({0: "x", 1: "y", 2: "z"})
    table.to_csv("t.csv", index=False)
    return table


def test_frames_and_the_command_share_their_models(command, frame):
    model = ulmus.SemiSupervisedELMClassifier().fit(frame.drop(columns="kind"), frame.kind)
    assert "Left out column 'id'" in model.summary_
    model.save("python.ulmus")
    out = pd.read_csv(
        StringIO(command("predict", "python.ulmus", "t.csv", "--probabilities").stdout)
    )
    expected = model.predict_proba(frame)
    np.testing.assert_allclose(out.filter(like="probability"), expected, atol=1e-6)
    command("train", "t.csv", "-o", "command.ulmus")
    loaded = ulmus.load("command.ulmus")
    np.testing.assert_allclose(loaded.predict_proba(frame.iloc[:, ::-1]), expected, atol=1e-9)
    assert loaded.predict(frame).tolist() == out.ulmus_predicted.tolist()


def test_polars_and_nullable_frames_equal_plain_ones(frame):
    def shares(table):
        x = table[["a", "b", "big", "hue"]]
        return ulmus.SemiSupervisedELMClassifier().fit(x, table["kind"]).label_distributions_

    for table in (pl.read_csv("t.csv"), frame.convert_dtypes(), frame.astype({"hue": "category"})):
        np.testing.assert_allclose(shares(table), shares(frame), atol=1e-9)


@pytest.mark.parametrize("marker", [-1, None, np.nan])
@pytest.mark.parametrize("names", [[5, 6, 7], ["a", "b", "c"]])
def test_every_marker_means_unlabelled(wine, marker, names):
    x, _, few = wine
    model = ulmus.SemiSupervisedELMClassifier()
    expected = [names[k] for k in model.fit(x, few).transduction_]
    assert model.fit(x, [[*names, marker][k] for k in few]).transduction_.tolist() == expected


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.uint64])
def test_a_marker_that_wrapped_round_means_unlabelled(wine, dtype):
    x, y, few = wine
    model = ulmus.SemiSupervisedELMClassifier()
    expected = model.fit(x, few).transduction_.tolist()
    assert model.fit(x, few.astype(dtype)).transduction_.tolist() == expected
    assert model.score(x, few.astype(dtype)) == model.score(x, few)
    with pytest.warns(UserWarning, match="taken for no label, as it is what -1 becomes"):
        model.fit(x, np.where(np.arange(len(y)) % 9, y, -1).astype(dtype))


@pytest.mark.parametrize("classes", [[0, 255], [253, 254, 255]])
def test_255_may_still_be_a_class(wine, classes):
    y = np.array(classes, np.uint8)[wine[1] % len(classes)]
    assert ulmus.SemiSupervisedELMClassifier().fit(wine[0], y).classes_.tolist() == classes


@pytest.mark.parametrize(
    "container",
    [
        lambda y: [np.nan if label is None else label for label in y],
        lambda y: pd.Series(y, dtype="Int64"),
        pl.Series,
        pa.array,
    ],
)
def test_long_integers_beside_gaps_stay_apart(tmp_path, wine, container):
    classes = [2**60, 2**60 + 1, 2**60 + 2]
    y = container([[*classes, None][k] for k in wine[2]])
    ulmus.SemiSupervisedELMClassifier().fit(wine[0], y).save(tmp_path / "m")
    assert ulmus.load(tmp_path / "m").classes_.tolist() == classes


@pytest.mark.parametrize("classes", [[-1, 1], [False, True], ["007", "b"], ["10", "2"], [1.0, 2.0]])
def test_saved_models_keep_their_classes_and_keywords(tmp_path, wine, classes):
    x, y, _ = wine
    model = ulmus.PretrainedELMClassifier(
        n_hidden=20, C=[0.5, 10], rescale_hidden=True, random_state=3
    )
    model.fit(x, np.array(classes)[y % 2]).save(tmp_path / "m")
    loaded = ulmus.load(tmp_path / "m")
    assert (type(loaded), loaded.get_params()) == (type(model), model.get_params())
    assert repr(loaded.classes_.tolist()) == repr(classes)
    np.testing.assert_array_equal(loaded.predict_proba(x), model.predict_proba(x))


PEAK_GROWTH = """
import re, sys
from pathlib import Path
import numpy as np
import ulmus

def peak():
    return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])

x = np.empty((40_000, 1000), sys.argv[1], order=sys.argv[2])
np.random.default_rng(0).random(dtype=x.dtype, out=x)
model = ulmus.ELMRegressor(n_hidden=10, n_jobs=2)
model.fit(x[:2000], x[:2000, 0])
before = peak()
model.fit(x, x[:, 0]).predict(x)
print((peak() - before) / x.nbytes)
"""


def peak_growth(dtype, order):
    """What a fit adds to the peak memory of a process, C++ included, over the array's size."""
    return float(subprocess.check_output([sys.executable, "-c", PEAK_GROWTH, dtype, order]))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.posix
def test_contiguous_arrays_are_not_copied(dtype):
    assert peak_growth(dtype, "C") < 0.25


@pytest.mark.posix
def test_that_measure_sees_a_copy():
    assert peak_growth("float32", "F") > 0.75


def test_sparse_rows_too_large_to_be_dense():
    y = np.arange(100_000) % 2
    x = scipy.sparse.csr_array((np.ones(len(y)), (range(len(y)), y)), shape=(len(y), 100_000))
    assert ulmus.ELMClassifier(n_hidden=8, max_memory=10**8).fit(x, y).score(x, y) == 1


def test_labeled_folds_take_whole_numbers_for_values():
    X, y = load_diabetes(return_X_y=True)
    tests = [test for _, test in ulmus.LabeledKFold(10).split(X, y)]
    np.testing.assert_array_equal(np.concatenate(tests), np.arange(len(y)))


def test_a_wrapper_that_renumbers_the_marker_gets_a_warning():
    X, y = load_iris(return_X_y=True)
    voting = VotingClassifier([("elm", ulmus.SemiSupervisedELMClassifier())])
    with pytest.warns(UserWarning, match="VotingClassifier turns -1 into a class"):
        voting.fit(X, np.where(np.arange(150) % 10 == 0, y, -1))


def test_a_frames_column_of_arrays_is_numbers():
    X, y = load_iris(return_X_y=True)
    frame = pd.DataFrame({"vector": list(X)})
    model = ulmus.ELMClassifier(n_hidden=20).fit(frame, y)
    expected = ulmus.ELMClassifier(n_hidden=20).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(frame), expected, atol=1e-5)
