"""Files as people save them give the clean file's result."""

import csv
import gzip
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from sklearn.datasets import dump_svmlight_file


def text(frame, **options):
    return frame.to_csv(**{"index": False, **options})


FORMS = {
    "semicolons and decimal commas": lambda f: text(f, sep=";", decimal=","),
    "quoted decimal commas": lambda f: text(f, decimal=","),
    "tabs": lambda f: text(f, sep="\t"),
    "bars": lambda f: text(f, sep="|"),
    "runs of spaces": lambda f: f.to_string(index=False),
    "all quoted": lambda f: text(f, quoting=csv.QUOTE_ALL),
    "Excel": lambda f: "\ufeff" + text(f, lineterminator="\r\n") + ",,,,\r\n",
    "blank lines": lambda f: "\n" + text(f, lineterminator="\n\n"),
    "title": lambda f: "Flowers, 1936\n\n" + text(f),
    "padded title": lambda f: "Flowers,,,,\n,,,,\n" + text(f),
    "no header": lambda f: text(f, header=False),
    "numbers for names": lambda f: text(f.set_axis(range(5), axis=1)),
    "trailing separators": lambda f: text(f, lineterminator=",\n"),
    "padded cells": lambda f: text(f).replace(",", " , "),
    "pandas index": lambda f: text(f, index=True),
    "R row names": lambda f: text(f, index=True, index_label=False, sep=" ", na_rep="NA"),
    "ids": lambda f: text(pd.concat([f.index.to_frame(name="n"), f], axis=1)),
    "dates": lambda f: text(f.set_axis(pd.date_range("2020", periods=150, name="t")), index=True),
    "free text": lambda f: text(f.set_axis([f'a, "{i}"\nb' for i in f.index]).reset_index()),
    "case": lambda f: text(f).replace("setosa", "Setosa ", 1),
}


def probabilities(command, *arguments, **options):
    command(*arguments, "--probabilities", "-o", "out.npy", **options)
    return np.load("out.npy")


@pytest.mark.parametrize("form", FORMS)
def test_saved_forms_give_the_clean_result(command, iris, form):
    Path("form.csv").write_bytes(FORMS[form](iris).encode())
    expected = probabilities(command, "label", "iris.csv", "--save", "clean.ulmus")
    labelled = probabilities(command, "label", "form.csv", "--save", "form.ulmus")
    np.testing.assert_array_equal(labelled, expected)
    np.testing.assert_array_equal(
        probabilities(command, "predict", "form.ulmus", "form.csv"),
        probabilities(command, "predict", "clean.ulmus", "iris.csv"),
    )
    command("label", "form.csv", "-o", "once.csv")
    command("label", "once.csv", "-o", "twice.csv")
    assert Path("twice.csv").read_bytes() == Path("once.csv").read_bytes()


@pytest.mark.parametrize("of_matlab", [False, pytest.param(True, marks=pytest.mark.matio)])
def test_other_containers_give_the_clean_result(command, refused, iris, of_matlab):
    x, y = (
        iris[list("abcd")].to_numpy(),
        iris.kind.map({"setosa": 1, "versicolor": 2, "virginica": 3}),
    )
    Path("z.csv.gz").write_bytes(gzip.compress(text(iris).encode()))
    Path("wide.csv").write_text(text(iris), encoding="utf-16")
    np.save("x.npy", np.asfortranarray(x).astype(">f8"))
    np.save("xy.npy", np.column_stack([x, y]))
    np.save("names.npy", iris.kind.fillna("").to_numpy(str))
    Path("y.txt").write_text("".join(f"{name}\n" for name in iris.kind.fillna("")))
    iris.assign(ulmus_row=iris.index + 1).dropna().to_csv("sheet.csv", index=False)
    scipy.io.savemat("pair.mat", {"fea": x, "gnd": y.to_numpy()}, do_compression=True)
    scipy.io.savemat("sparse.mat", {"X": scipy.sparse.csc_array(x), "y": y.to_numpy()})
    scipy.io.savemat("cube.mat", {"c": x.reshape(10, 15, 4), "m": y.to_numpy().reshape(10, 15)})
    dump_svmlight_file(x, y.fillna(0), "rows.svm")
    expected = probabilities(command, "label", "iris.csv")
    for source in (
        "-",
        "z.csv.gz",
        "wide.csv --encoding UTF-16",
        "xy.npy",
        "x.npy --labels names.npy",
        "x.npy --labels y.txt",
        "x.npy --labels sheet.csv",
        "iris.csv --labels y.txt",
        "pair.mat",
        "sparse.mat",
        "rows.svm --unlabeled 0",
        "cube.mat:c --labels cube.mat:m",
    ):
        if (".mat" in source) != of_matlab:
            continue
        result = probabilities(command, "label", *source.split(), input=text(iris))
        np.testing.assert_allclose(result.reshape(150, 3), expected, atol=1e-3, err_msg=source)
        assert result.shape == ((10, 15, 3) if "cube" in source else (150, 3))
    assert "--encoding" in refused("label", "wide.csv")


def test_output_follows_the_input_and_guards_formulas(command):
    Path("t.csv").write_text("x;y\n-1,5;=a\n2,5;b\n")
    header = "x;y;ulmus_predicted;ulmus_confidence\n"
    rest = "2,5;b;b;1,000000\n"
    assert command("label", "t.csv").stdout == header + "-1,5;'=a;'=a;1,000000\n" + rest
    assert command("label", "t.csv", "--verbatim").stdout == header + "-1,5;=a;=a;1,000000\n" + rest


def test_spellings_of_a_number_are_one_class(command):
    Path("t.csv").write_text("x,y\n1,1\n2,1.0\n3,+1\n8,-1\n9,-1\n")
    command("label", "t.csv", "-o", "out.npy")
    assert np.load("out.npy").tolist() == [1, 1, 1, -1, -1]


def test_categories_gaps_and_idle_columns(command):
    rows = [f"{c},7,,{'' if i == 3 else i % 3},{c}s" for i, c in enumerate(["red", "tan"] * 10)]
    Path("t.csv").write_text("\n".join(["hue,same,none,x,y", *rows]))
    command("train", "t.csv", "-o", "m")
    Path("new.csv").write_text("hue,same,none,x\ntan,8,1,\nred,7,,1\nblue,7,,1\n")
    shares = probabilities(command, "predict", "m", "new.csv")
    assert shares[:2].argmax(axis=1).tolist() == [1, 0]
    assert shares[2].max() < shares[1].max()
    assert "had no 'blue'" in command("predict", "m", "new.csv").stderr


@pytest.mark.parametrize("negative", ["({})", "{}-", "$({})", "(${})", "−{}"])
def test_spellings_of_a_negative_number(command, iris, negative):
    iris.assign(b=-iris.b).to_csv("plain.csv", index=False)
    iris.assign(b=iris.b.map(negative.format)).to_csv("form.csv", index=False)
    command("train", "plain.csv", "-o", "m")
    np.testing.assert_array_equal(
        probabilities(command, "predict", "m", "form.csv"),
        probabilities(command, "predict", "m", "plain.csv"),
    )


def test_case_in_a_header_counts_only_where_it_must(command, refused, iris):
    iris = iris.rename(columns={"b": "A"})
    iris.to_csv("t.csv", index=False)
    command("train", "t.csv", "-o", "m")
    iris[["A", "a", "d", "c"]].rename(columns={"c": "C"}).assign(D=0).to_csv("new.csv", index=False)
    np.testing.assert_array_equal(
        probabilities(command, "predict", "m", "new.csv"),
        probabilities(command, "predict", "m", "t.csv"),
    )
    iris.drop(columns="a").to_csv("new.csv", index=False)
    assert "needs the column 'a'" in refused("predict", "m", "new.csv")


@pytest.mark.posix
def test_the_locale_changes_nothing(command, iris):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8"], check=True)
    german = {"LOCPATH": str(Path.cwd()), "LC_ALL": "de_DE.UTF-8"}
    german["ASAN_OPTIONS"] = "detect_leaks=0"  # glibc never frees its copy of LOCPATH.
    assert subprocess.check_output(["/usr/bin/locale", "decimal_point"], env=german) == b",\n"
    assert command("label", "iris.csv", env=german).stdout == command("label", "iris.csv").stdout


def test_a_row_of_totals_gets_a_warning(command, iris):
    assert "totals" not in command("label", "iris.csv", "-o", "out.csv").stderr
    totals = iris[list("abcd")].sum().round().to_frame().T
    pd.concat([iris, totals]).to_csv("summed.csv", index=False)
    said = command("label", "summed.csv", "-o", "out.csv", "--quiet").stderr
    assert "line 152 holds the sums of the rows above it" in said


@pytest.mark.parametrize(
    "preamble", ["# A comment.\n" * 20_000, "\n" * 200_000], ids=["#", "blank"]
)
def test_libsvm_is_recognised_however_late_its_rows_start(command, iris, preamble):
    dump_svmlight_file(iris[list("abcd")], np.arange(150) // 50, "rows.svm")
    Path("late.svm").write_text(preamble + Path("rows.svm").read_text())
    assert command("label", "late.svm").stdout == command("label", "rows.svm").stdout


def test_a_bad_label_in_a_list_is_named_by_its_line(refused):
    Path("t.csv").write_text("x\n1.5\n2.5\n4.5\n")
    Path("y.txt").write_text("price\n1\n2\noops\n")
    line = refused("label", "t.csv", "--labels", "y.txt", "--task", "regress")
    assert "y.txt: line 4: the target 'oops'" in line
