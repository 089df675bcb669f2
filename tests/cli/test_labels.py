"""Which cells are labels, and which are one class."""

import json
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io


def relabel(iris, names, blank="", **saving):
    kind = iris.kind.map(dict(zip(iris.kind.dropna().unique(), names, strict=True)))
    iris.assign(kind=kind.fillna(blank)).to_csv("t.csv", index=False, **saving)


def classes(command, *flags, source="t.csv"):
    """The classes, and the warnings that outlast --quiet."""
    said = command("train", source, *flags, "--quiet", "-o", "m").stderr
    return json.loads(command("info", "m", "--json").stdout)["classes"], said


@pytest.mark.parametrize(
    ("names", "expected", "warning"),
    [
        (["2", "2.1", "2.10"], ["2", "2.1", "2.10"], "'2.1' and '2.10' are taken for two classes"),
        (["2.8", "2.9", "2.10"], ["2.10", "2.8", "2.9"], ""),
        (["0.25", "0.50", "1.00"], ["0.25", "0.5", "1"], ""),
        (["1", "1.0", "2"], ["1", "2"], ""),
        (["\u00e9", "e\u0301", "e"], ["e", "e\u0301"], ""),
        (["ΟΔΟΣ", "οδος", "x"], ["x", "ΟΔΟΣ"], "one class"),
        (["Việt", "VIỆT", "x"], ["VIỆT", "x"], "one class"),
        (["oak", "ｏａｋ.", "x"], ["oak", "x"], "one class"),
        (["Na", "None", "x"], ["Na", "None", "x"], ""),
        (["+", "-", "0"], ["+", "-", "0"], ""),
        (["ash", "elm", "-"], ["-", "ash", "elm"], "use --unlabeled=-"),
        (["01", "1", "2"], ["01", "1", "2"], "'01' and '1' are taken for two classes"),
    ],
)
def test_which_labels_are_one_class(command, iris, names, expected, warning):
    relabel(iris, names)
    found, said = classes(command)
    assert found == expected
    assert warning in said and bool(said) == bool(warning)


def test_codes_keep_their_spelling_in_a_test_file_and_beside_decimal_commas(command, iris):
    relabel(iris, ["2.10", "2.1", "3"], sep=";", decimal=",")
    out = command("label", "t.csv", "--save", "m").stdout
    assert set(pd.read_csv(StringIO(out), sep=";", dtype=str).ulmus_predicted) == {
        "2.10",
        "2.1",
        "3",
    }
    iris[:50].assign(kind="2.10").to_csv("test.csv", index=False)
    assert (
        json.loads(command("evaluate", "test.csv", "--model", "m", "--json").stdout)["accuracy"]
        == 1
    )


@pytest.mark.parametrize("marker", ["N/A", "#N/A", "NULL", "null", "NA", "#REF!", "\\N"])
def test_markers_are_no_class(command, iris, marker):
    relabel(iris, ["ash", "elm", "oak"], marker)
    assert classes(command) == (["ash", "elm", "oak"], "")


@pytest.mark.parametrize(
    ("names", "blank"),
    [(["EU", "NA", "SA"], ""), (["yes", "no", "N/A"], "?"), (["EU", "NA", "SA"], "EU")],
)
def test_a_marker_that_may_be_a_class_gets_a_warning(command, iris, names, blank):
    relabel(iris, names, blank)
    found, said = classes(command)
    assert len(found) == 2 and "is taken for no label" in said and "--unlabeled" in said
    found, said = classes(command, "--unlabeled", "?")
    assert found == sorted(names) and "no label" not in said
    scores = json.loads(command("evaluate", "t.csv", "--model", "m", "--json").stdout)
    assert len(scores["confusion"]) == 3 and all(map(sum, scores["confusion"]))


def test_a_dash_on_most_rows_gets_a_pointer(command, iris):
    relabel(iris, ["ash", "elm", "oak"], "-")
    assert "use --unlabeled=-" in classes(command)[1]


@pytest.mark.parametrize(
    "source",
    ["x.npy --labels y.npy", "xy.npy", pytest.param("xy.mat", marks=pytest.mark.matio), "t.csv"],
)
def test_long_integers_stay_apart(command, iris, source):
    codes = 2**60 + np.arange(150) // 50
    x = (iris[list("abcd")].to_numpy() * 10).astype(np.int64)
    np.save("x.npy", x)
    np.save("y.npy", codes)
    np.save("xy.npy", np.asfortranarray(np.c_[x, codes]))
    scipy.io.savemat("xy.mat", {"X": x, "y": codes})
    iris.assign(kind=codes).to_csv("t.csv", index=False)
    command("label", *source.split(), "-o", "out.npy")
    assert np.load("out.npy").tolist() == codes.tolist()


@pytest.mark.parametrize("line", ["label", "train -o m", "evaluate --folds 2"])
def test_a_column_that_gives_the_target_away_gets_a_warning(command, iris, line):
    iris.insert(4, "checked", iris.kind.ffill().str.upper())
    iris.to_csv("t.csv", index=False)
    assert "column 'checked': it is a copy" in command(*line.split(), "t.csv", "-q").stderr
    assert command(*line.split(), "t.csv", "-q", "--ignore", "checked").stderr == ""


@pytest.mark.parametrize("leak", [lambda kind: kind, lambda kind: kind.str.len()])
def test_a_column_that_is_filled_only_beside_labels_is_left_out(command, iris, leak):
    iris.insert(4, "checked", leak(iris.kind))
    iris.to_csv("t.csv", index=False)
    result = command("label", "t.csv")
    assert "Left out column 'checked': it is filled only where there is a label" in result.stderr
    assert result.stdout == command("label", "t.csv", "--ignore", "checked").stdout


def test_a_copy_of_a_quantity_gets_one_too(command, iris):
    iris.assign(kind=iris.a.where(iris.index % 2 == 0)).to_csv("t.csv", index=False)
    assert "column 'a': it is a copy" in command("label", "t.csv", "--task=regress", "-q").stderr


def test_a_list_of_labels_follows_the_same_rules(command, iris):
    Path("y.txt").write_text("EU\nNA\n\nSA\n" + "\n" * 146)
    iris.drop(columns="kind").to_csv("t.csv", index=False)
    assert "y.txt: 'NA' is taken for no label" in classes(command, "--labels", "y.txt")[1]
