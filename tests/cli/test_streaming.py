"""A file that is read in batches gives what the whole file gives."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

SMALL = ("--max-memory", "1MB")
FIT = ("--n-hidden", 12, "-o")


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(0)
    kind = np.sort(random.integers(0, 3, 9000))  # Later batches bring new classes and colours.
    frame = pd.DataFrame(random.normal(kind[:, None], 1, (9000, 3)).round(4), columns=list("abc"))
    frame.loc[::40, "a"] = np.nan
    frame["colour"] = np.array(["rød", "blå\nog grå", 'a "b"', "=x"])[kind + (frame["b"] > 1)]
    frame["id"] = np.arange(9000)
    return frame.assign(kind=np.where(np.arange(9000) % 7, np.array(["x", "y", "z"])[kind], ""))


FORMS = {
    "plain.csv": ({}, []),
    "zipped.csv.gz": ({}, []),
    "german.csv": ({"sep": ";", "decimal": ",", "lineterminator": "\r\n"}, []),
    "wide.csv": ({"encoding": "utf-16"}, ["--encoding", "UTF-16"]),
    "marked.csv": ({"encoding": "utf-8-sig"}, []),
    "bare.csv": ({"header": False}, []),
}


@pytest.mark.parametrize("name", FORMS)
def test_predictions_are_the_same_bytes(command, frame, name):
    saving, flags = FORMS[name]
    frame.to_csv(name, index=False, **saving)
    command("train", name, *flags, "--method", "elm", *FIT, "model")
    command("predict", "model", name, *flags, "-o", "whole.csv")
    summary = command("predict", "model", name, *flags, *SMALL, "-o", "parts.csv.gz").stderr
    assert "Read 9000 rows" in summary and "in batches" in summary
    assert gzip.decompress(Path("parts.csv.gz").read_bytes()) == Path("whole.csv").read_bytes()


def assert_same_model(command, data, *flags):
    results = []
    for limit in ((), SMALL):
        summary = command("train", data, *flags, *limit, *FIT, "model").stderr
        assert ("in batches" in summary) == bool(limit)
        shares = () if "regress" in flags else ("--probabilities",)
        command("predict", "model", data, *shares, *limit, "-o", "out.npy")
        results.append(np.load("out.npy"))
    assert len(results[0]) == 9000
    np.testing.assert_allclose(*results, atol=1e-6)


@pytest.mark.parametrize(
    "flags",
    [
        "--method elm",
        "--method elm --class-weight balanced --scale standard",
        "--method pelm --C 1,10",
        "--method pelm --class-weight balanced",
        "--method elm --task regress --target b",
    ],
)
def test_a_table_trains_the_same_model(command, frame, flags):
    frame.to_csv("data.csv", index=False)
    assert_same_model(command, "data.csv", *flags.split())


def test_an_array_trains_the_same_model(command, frame):
    x, y = frame[list("abc")].to_numpy(), frame["kind"].factorize()[0]
    np.save("both.npy", np.ascontiguousarray(np.c_[x, y]))
    np.save("x.npy", np.ascontiguousarray(x))
    np.save("y.npy", y)
    assert_same_model(command, "both.npy", "--method", "elm")
    assert_same_model(command, "x.npy", "--method", "elm", "--labels", "y.npy")


def test_a_late_fault_names_its_line_and_leaves_the_earlier_output(command):
    lines = ["a,b,y", *(f"{i % 97}.5,{i % 89}.25,{i % 2}" for i in range(30_000))]
    Path("data.csv").write_text("\n".join(lines))
    command("train", "data.csv", "--method", "elm", *FIT, "model")
    Path("data.csv").write_text("\n".join([*lines, "1.5,oops,1"]))
    Path("out.csv").write_text("earlier")
    error = command("predict", "model", "data.csv", *SMALL, "-o", "out.csv", status=1).stderr
    assert "data.csv: line 30002, column 'b': 'oops'" in error
    assert Path("out.csv").read_text() == "earlier"
    assert not list(Path().glob(".ulmus*"))


def test_a_late_fault_in_an_array_names_its_row_in_the_file(command):
    x = np.c_[np.random.default_rng(0).random((30_000, 3)), np.arange(30_000) % 2]
    x[29_000, 1] = np.inf
    np.save("data.npy", x)
    error = command("train", "data.npy", "--method", "elm", *SMALL, *FIT, "model", status=1).stderr
    assert "data.npy: row 29001, column 2: the value is infinity" in error


def test_late_decimal_commas_are_not_misread(command):
    lines = [f"{i % 97};{i % 89};{i % 2}" for i in range(30_000)] + ["1,500;2,5;1"]
    Path("data.csv").write_text("\n".join(lines))
    arguments = ("train", "data.csv", "--method", "elm", *SMALL, *FIT, "model")
    assert "use --decimal" in command(*arguments, status=1).stderr
    assert "30001 rows" in command(*arguments, "--decimal", ",").stderr


def test_each_columns_fault_is_told_once_however_many_batches_show_it(command, frame):
    rows = frame.assign(shop=np.where(frame["c"] > 1, "web", "till"))
    rows.to_csv("known.csv", index=False)
    command("train", "known.csv", "--target", "kind", "--method", "elm", *FIT, "model")
    rows.loc[::100, "colour"] = [f"shade {k}" for k in range(90)]
    rows.loc[8999, "shop"] = "hall"
    rows.to_csv("new.csv", index=False)
    said = command("predict", "model", "new.csv", *SMALL, "-o", "out.csv").stderr
    assert "in batches" in said and "had no 'hall'" in said
    assert said.count("had no 'shade") == 1


def test_a_columns_second_fault_is_told_too(command, frame):
    sizes = [f"{k % 30} {('kg', 'cm')[k % 2]}" for k in range(9000)]
    sizes[:2] = "unknown", "Unknown"
    frame.assign(a=sizes).to_csv("t.csv", index=False)
    said = command("train", "t.csv", "--method", "elm", *SMALL, *FIT, "model").stderr
    assert "in batches" in said
    assert said.count("it mixes the units") == said.count("for different categories") == 1


def test_a_file_that_cannot_be_streamed_says_so(command, frame):
    np.save("data.npy", np.asfortranarray(np.c_[frame[list("abc")], frame["kind"].factorize()[0]]))
    summary = command("train", "data.npy", "--method", "elm", *SMALL, *FIT, "model").stderr
    assert "read whole" in summary and "C order" in summary


def test_labels_on_standard_input_are_read_once(command):
    x = np.random.default_rng(0).random((6000, 1))
    np.save("x.npy", x)
    Path("x.npy.gz").write_bytes(gzip.compress(Path("x.npy").read_bytes()))
    labels = "".join(f"{int(value > 0.5)}\n" for value in x[:, 0])
    line = ("train", "x.npy.gz", "--labels", "-", "--method", "elm", *SMALL, *FIT, "model")
    summary = command(*line, input=labels).stderr
    assert "in batches" in summary and "6000 of 6000 rows have a label" in summary
