"""A sheet's answers reach the rows that they were given for, and are never erased."""

import json
import re
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def table(command):
    """Rows without labels, saved as t.csv, whose class is in their `code`."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "code": [f"{'pqr'[k % 3]}{k}" for k in range(120)],
            "zip": random.choice(["02134", "94110"], 120),
            "day": random.permutation(pd.date_range("2024", periods=120)),
            "size": random.random(120),
            "kind": None,
        }
    )
    frame.to_csv("t.csv", index=False)
    return frame


def answered(command, *flags, source="t.csv"):
    command("suggest", source, *flags, "--random", "-n", 12, "-o", "sheet.csv")
    sheet = pd.read_csv("sheet.csv", dtype=str)
    sheet[sheet.columns[-1]] = sheet.iloc[:, 1].str[0]
    sheet.to_csv("sheet.csv", index=False)
    return sheet


def given(command, *flags, sheet="sheet.csv", **reading):
    """The first cells of the rows that have a label, which must be right, and the warnings."""
    run = command("label", "t.csv", "--labels", sheet, *flags, "-q")
    out = pd.read_csv(StringIO(run.stdout), **reading)
    out = out[out.ulmus_confidence == 1]
    assert (out.ulmus_predicted == out.iloc[:, 0].str[0]).all()
    # No feature tells the class, and it says so.
    return set(out.iloc[:, 0]), re.sub("warning: (nothing beats|no row is pre).*\n", "", run.stderr)


def shuffle(table, **saving):
    table.sample(frac=1, random_state=0).to_csv("t.csv", index=False, **saving)


def as_a_spreadsheet_saves(sheet):
    return sheet.assign(
        zip=sheet.zip.astype(int),
        day=pd.to_datetime(sheet.day).dt.strftime("%d.%m.%Y"),
        size=sheet["size"].astype(float).round(9),
    ).to_csv(index=False, sep=";", decimal=",")


SHEETS = {
    "as it is": lambda sheet: sheet.to_csv(index=False),
    "sorted": lambda sheet: sheet.sort_values("size").to_csv(index=False),
    "in another locale": as_a_spreadsheet_saves,
    "with notes": lambda sheet: sheet.assign(why="not sure").to_csv(index=False),
    "with notes called label": lambda sheet: sheet.assign(label="check").to_csv(index=False),
    "with notes first": lambda sheet: (
        sheet.assign(why="hm").iloc[:, [0, -1, 1, 2, 3, 4, 5, 6]].to_csv(index=False)
    ),
    "with its columns reversed": lambda sheet: sheet.iloc[:, ::-1].to_csv(index=False),
    "with only a key": lambda sheet: sheet[["code", "kind"]].to_csv(index=False),
}


@pytest.mark.parametrize("is_sorted", [False, True])
@pytest.mark.parametrize("form", SHEETS)
def test_answers_find_their_rows(command, table, form, is_sorted):
    sheet = answered(command)
    Path("sheet.csv").write_text(SHEETS[form](sheet))
    if is_sorted:
        shuffle(table)
    assert given(command) == (set(sheet.code), "")


@pytest.mark.parametrize("flags", [["--target", "none"], []])
@pytest.mark.parametrize("name", ["label", "species"])
def test_answers_for_a_table_without_a_target(command, table, flags, name):
    table = table.drop(columns="kind")
    table.to_csv("t.csv", index=False)
    sheet = answered(command, "--target", "none").rename(columns={"label": name})
    sheet.assign(notes="hm").to_csv("sheet.csv", index=False)
    shuffle(table)
    assert given(command, *flags) == (set(sheet.code), "")


def test_answers_for_a_table_without_a_header(command, table):
    table.assign(kind="?").to_csv("t.csv", index=False, header=False)
    sheet = answered(command)
    shuffle(table.assign(kind="?"), header=False)
    assert given(command) == (set(sheet.column_1), "")


def test_a_full_table_of_labels_is_matched_too(command, table):
    known = table.assign(kind=table.code.str[0].where(table.index < 12))
    known[["code", "kind"]].to_csv("sheet.csv", index=False)
    shuffle(table)
    assert given(command) == (set(table.code[:12]), "")


def test_notes_alone_are_no_answers(command, refused, table):
    answered(command).assign(kind=None, why=["a", "b"] * 6).to_csv("sheet.csv", index=False)
    line = refused("label", "t.csv", "--labels", "sheet.csv")
    assert "sheet.csv: it has no answers under 'kind', but some text under 'why'" in line
    said = command("label", "t.csv", "--labels", "sheet.csv", "--target", "why").stderr
    assert "12 of 120 rows have a label" in said


def test_a_sheet_in_another_encoding_is_to_be_saved_again(command, refused, table):
    answered(command).assign(why="é").to_csv("sheet.csv", index=False, encoding="cp1252")
    assert "not UTF-8; save it as UTF-8" in refused("label", "t.csv", "--labels", "sheet.csv")


def test_an_empty_last_column_without_a_header_may_be_the_target(command, table):
    table.assign(size=(table["size"] > 0.5) * 1).to_csv("t.csv", index=False, header=False)
    assert "use --target 5" in command("label", "t.csv", "-q").stderr
    sheet = answered(command, "--target", 5)
    assert given(command, "--target", 5) == (set(sheet.column_1), "")


def test_a_deleted_row_loses_its_answer_with_a_warning(command, table):
    sheet = answered(command)
    table[table.code != sheet.code[0]].to_csv("t.csv", index=False)
    found, said = given(command)
    assert found == set(sheet.code[1:])
    assert "sheet.csv: line 2: no row of the data has these cells; 1 of its 12 answers" in said


def test_an_edited_row_keeps_its_answer_with_a_warning(command, table):
    sheet = answered(command)
    table.loc[table.code == sheet.code[0], "size"] = 0.5
    table.to_csv("t.csv", index=False)
    found, said = given(command)
    assert found == set(sheet.code) and "went by the row number" in said


def test_a_rescaled_column_is_passed_over_with_a_warning(command, table):
    sheet = answered(command)
    shuffle(table.assign(size=100 * table["size"]))
    found, said = given(command)
    assert found == set(sheet.code) and "other cells under 'size'" in said


def test_a_sheet_of_other_data_is_refused(command, refused, table):
    answered(command)
    other = table.assign(code="x" + table.code, size=table["size"] + 1)
    shuffle(other.assign(day=other.day + pd.Timedelta(days=999)))
    assert "sheet.csv: line " in refused("label", "t.csv", "--labels", "sheet.csv")


def test_copies_each_get_their_own_answer_and_keep_a_given_label(command):
    Path("t.csv").write_text("x,y\n9,q\n1,r\n1,\n1,\n9,\n")
    Path("sheet.csv").write_text("ulmus_row,x,y\n1,1,p\n5,1,q\n")
    out = pd.read_csv(StringIO(command("label", "t.csv", "--labels", "sheet.csv").stdout))
    assert out.ulmus_predicted[:4].tolist() == ["q", "r", "p", "q"]


def test_an_arrays_sheet_with_notes_and_its_audit(command, refused, iris):
    truth = iris.kind.ffill().factorize()[0]
    np.save("x.npy", np.c_[iris[list("abcd")], np.where(iris.kind.isna(), np.nan, truth)])
    command("label", "x.npy", "--save", "m")
    command("suggest", "x.npy", "--random", "-n", 40, "-o", "audit.csv")
    audit = pd.read_csv("audit.csv")
    rows = audit.ulmus_row - 1
    audit.assign(label=truth[rows], why="sure").to_csv("audit.csv", index=False)
    assert "--labels SHEET and --target none" in refused("evaluate", "audit.csv", "--model", "m")
    line = ["evaluate", "x.npy", "--labels", "audit.csv", "--model", "m", "--json", "-q"]
    assert "own 15 labels are scored too" in command(*line).stderr
    scores = json.loads(command(*line, "--target", "none").stdout)
    command("predict", "m", "x.npy", "-o", "out.npy")
    assert scores["n_scored"] == 40
    assert scores["accuracy"] == (np.load("out.npy") == truth)[rows].mean()


@pytest.mark.parametrize("source", ["x.npy", "x.csv"])
def test_a_sheet_adds_to_a_nameless_last_column(command, iris, source):
    x = np.c_[iris[list("abcd")], np.where(iris.kind.isna(), np.nan, iris.index // 50)]
    np.save("x.npy", x)
    np.savetxt("x.csv", x, delimiter=",")
    Path("sheet.csv").write_text("ulmus_row,label\n2,0\n53,1\n")
    assert "17 of 150 rows have a label" in command("label", source, "--labels", "sheet.csv").stderr


def test_target_names_a_column_that_only_the_sheet_has(command, iris):
    np.save("x.npy", iris[list("abcd")])
    Path("sheet.csv").write_text("ulmus_row,plant,by\n1,p,me\n150,q,you\n")
    line = ["label", "x.npy", "--labels", "sheet.csv", "-q", "-o", "out.npy"]
    assert "name the right one with --target" in command(*line).stderr
    command(*line, "--target", "plant")
    assert set(np.load("out.npy")) == {"p", "q"}


@pytest.mark.parametrize(
    "save",
    [
        lambda sheet: sheet.to_csv("sheet.csv", index=False),
        lambda sheet: sheet.assign(why=None).to_csv("sheet.csv", index=False, sep=";"),
        lambda sheet: sheet.assign(kind=None, why="ask").to_csv("sheet.csv", index=False),
        lambda sheet: sheet.rename(columns={"kind": "mine"}).to_csv("sheet.csv", index=False),
        lambda sheet: sheet.drop(columns="ulmus_row").to_csv("sheet.csv", index=False),
        lambda sheet: sheet.to_csv("sheet.csv", index=False, encoding="utf-16"),
    ],
)
def test_suggest_replaces_only_a_sheet_that_nobody_typed_in(command, refused, table, save):
    command("suggest", "t.csv", "-o", "sheet.csv")
    save(answered(command))
    assert "would be lost" in refused("suggest", "t.csv", "-o", "sheet.csv", status=2)
