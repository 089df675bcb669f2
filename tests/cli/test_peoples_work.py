"""What a person typed is never replaced, overruled in silence or moved, and nothing leaks."""

import json
import os
import stat
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def labelled(command, *arguments):
    """The given labels by row, and what was said."""
    result = command("label", *arguments)
    out = read(StringIO(result.stdout))
    return out.ulmus_predicted[out.ulmus_confidence == "1.000000"].to_dict(), result.stderr


def week(seed):
    random = np.random.default_rng(seed)
    words = ["card", "fee", "refund", "late", "parcel", "login", "reset", "price", "lost", "help"]
    messages = [" ".join(random.choice(words, 7)) for _ in range(60)]
    return pd.DataFrame({"n": range(1, 61), "via": "mail", "message": messages, "topic": ""})


@pytest.fixture
def answered_week(command):
    week(1).to_csv("t.csv", index=False)
    command("suggest", "t.csv", "--random", "-n", 8, "-o", "sheet.csv")
    sheet = read("sheet.csv").assign(topic=["a", "b"] * 4)
    sheet.to_csv("sheet.csv", index=False)
    return sheet


@pytest.mark.parametrize("ids", [range(1, 61), [f"T-{k}" for k in range(60)]])
def test_answers_do_not_move_to_next_weeks_rows(command, refused, ids):
    week(1).assign(n=ids, topic=["a", "b"] * 30).to_csv("whole.csv", index=False)
    read("whole.csv")[:8].assign(ulmus_row=range(1, 9)).to_csv("sheet.csv", index=False)
    week(2).assign(n=ids).to_csv("t.csv", index=False)
    for labels in ("sheet.csv", "whole.csv"):
        assert "no row of the data has these cells" in refused("label", "t.csv", "--labels", labels)


def test_a_cell_that_all_rows_share_is_no_sign_of_one_row(refused):
    amounts = np.random.default_rng(0).random((2, 60))
    old, new = (week(1).assign(via="by electronic mail", message=x) for x in amounts)
    old[:8].assign(topic=["a", "b"] * 4, ulmus_row=range(1, 9)).to_csv("sheet.csv", index=False)
    new.to_csv("t.csv", index=False)
    assert "no row of the data has these cells" in refused("label", "t.csv", "--labels=sheet.csv")


def test_answers_follow_rows_that_were_numbered_anew(command, answered_week):
    week(1)[::-1].assign(n=range(1, 61)).to_csv("t.csv", index=False)
    found, _ = labelled(command, "t.csv", "--labels=sheet.csv")
    rows = 60 - answered_week.ulmus_row.astype(int)
    assert [found[row] for row in rows] == answered_week.topic.tolist()


def test_a_deleted_rows_answer_does_not_go_to_its_neighbour(command, answered_week):
    last = answered_week.ulmus_row.astype(int).max() - 1
    week(1).drop(last).assign(n=range(1, 60)).to_csv("t.csv", index=False)
    assert "1 of its 8 answers went unused" in labelled(command, "t.csv", "--labels=sheet.csv")[1]


@pytest.mark.parametrize("kept", ["sheet.csv", "photo.JPG"])
@pytest.mark.parametrize(
    "line",
    [
        ["label", "iris.csv", "-o"],
        ["label", "iris.csv", "--save"],
        ["label", "iris.csv", "--summary"],
        ["train", "iris.csv", "-o"],
        ["graph", "iris.csv", "-o"],
        ["predict", "m", "iris.csv", "-o"],
    ],
)
def test_no_output_replaces_answers_or_an_image(command, refused, iris, answered_week, line, kept):
    command("train", "iris.csv", "--method=elm", "--n-hidden=5", "-o", "m")
    Path("photo.JPG").write_bytes(b"\xff\xd8\xff")
    assert "would be lost" in refused(*line, kept, status=2)


def test_a_sheet_that_nobody_typed_in_may_be_replaced(command, iris):
    command("suggest", "iris.csv", "-o", "out.csv")
    command("label", "iris.csv", "-o", "out.csv")
    assert len(read("out.csv")) == 150


def edit(path, row, column, cell):
    frame = read(path)
    frame.loc[row, column] = cell
    frame.to_csv(path, index=False)


def test_a_rerun_in_place_keeps_corrections_and_notes(command, refused, iris):
    rerun = ["label", "iris.csv", "-o", "iris.csv"]
    command(*rerun)
    edit("iris.csv", 3, "ulmus_notes", "ask again")
    edit("iris.csv", 51, "kind", "setosa")  # This changes other rows' predictions.
    command(*rerun)
    edit("iris.csv", 7, "ulmus_predicted", "virginica")
    assert "row 8 may have been typed" in refused(*rerun)
    edit("iris.csv", 7, "kind", "virginica")
    command(*rerun)
    out = read("iris.csv")
    assert (out.ulmus_predicted[7], out.ulmus_notes[3]) == ("virginica", "ask again")


def test_a_correction_beside_a_given_label_is_not_replaced(command, refused, iris):
    command("label", "iris.csv", "-o", "iris.csv")
    edit("iris.csv", 10, "ulmus_predicted", "virginica")
    assert "row 11 may have been typed" in refused("label", "iris.csv", "-o", "iris.csv")


def test_a_copy_of_the_results_is_known_by_their_record(command, iris):
    command("label", "iris.csv", "-o", "first.csv")
    Path("first.csv").rename("moved.csv")
    edit("moved.csv", 51, "kind", "setosa")
    command("label", "moved.csv", "-o", "moved.csv")
    assert read("moved.csv").ulmus_predicted[51] == "setosa"


def test_without_a_record_only_predictions_that_stay_are_replaced(command, refused, iris):
    without_cache = {"env": os.environ | {"ULMUS_CACHE": os.devnull}}
    for _ in range(2):
        command("label", "iris.csv", "-o", "iris.csv", **without_cache)
    edit("iris.csv", 7, "ulmus_predicted", "virginica")
    said = refused("label", "iris.csv", "-o", "iris.csv", **without_cache)
    assert "row 8 may have been typed" in said


def test_a_rerun_does_not_lose_a_row_that_was_added_to_the_results(command, refused, iris):
    command("label", "iris.csv", "-o", "out.csv")
    Path("out.csv").write_text(Path("out.csv").read_text() + "5,3,1,0.2,setosa,,\n")
    assert "in row 151" in refused("label", "iris.csv", "-o", "out.csv", status=2)


@pytest.mark.parametrize("column", ["ulmus_predicted", "kind", "comment"])
def test_a_rerun_does_not_replace_results_that_were_typed_in(command, refused, iris, column):
    command("label", "iris.csv", "-o", "out.csv")
    pd.read_csv("out.csv")[::-1].to_csv("out.csv", index=False)  # Sorting it is no typing.
    command("label", "iris.csv", "-o", "out.csv")
    edit("out.csv", 7, column, "virginica")
    assert "in row 8" in refused("label", "iris.csv", "-o", "out.csv", status=2)


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("a", "5.0000001"),
        ("a", "50"),
        ("b", ""),
        ("kind", ""),
        ("city", "Paris"),
        ("ulmus_accepted", "maybe"),
    ],
)
def test_a_rerun_does_not_replace_a_corrected_cell(command, refused, iris, column, cell):
    iris.insert(0, "city", ["paris", "NA", "rome"] * 50)
    iris.to_csv("iris.csv", index=False, float_format="%.2f")
    rerun = ["label", "iris.csv", "--accept=0.9", "-o", "out.csv"]
    command(*rerun)
    # Sorted, with its columns moved, and with 5.10 and NA spelt anew, it has lost nothing.
    pd.read_csv("out.csv").iloc[::-1, ::-1].to_csv("out.csv", index=False)
    command(*rerun)
    edit("out.csv", 30, column, cell)
    assert "corrected, in row 31," in refused(*rerun, status=2)


def test_a_code_that_overrules_one_of_the_same_value_is_named(command, iris):
    iris.replace({"setosa": "2.1", "versicolor": "2.10"}).to_csv("t.csv", index=False)
    Path("sheet.csv").write_text("ulmus_row,kind\n2,2.1\n11,2.10\n")
    found, said = labelled(command, "t.csv", "--labels=sheet.csv")
    assert found[10] == "2.10" and "the answers for row 11 replace other labels" in said


def test_a_sheet_names_the_labels_that_it_overrules(command, iris):
    Path("sheet.csv").write_text("ulmus_row,kind\n2,setosa\n11,virginica\n21,setosa\n")
    found, said = labelled(command, "iris.csv", "--labels=sheet.csv")
    assert found[10] == "virginica"
    assert "warning: the answers for row 11 replace other labels in the data" in said


def test_an_untouched_row_of_a_review_is_no_answer(command, iris):
    command("review", "iris.csv", "-o", "review.csv")
    review = read("review.csv")
    review.loc[review.ulmus_row == "31", "kind"] = "versicolor"
    review.to_csv("review.csv", index=False)
    edit("iris.csv", 10, "kind", "virginica")
    edit("iris.csv", 20, "kind", "")
    found, said = labelled(command, "iris.csv", "--labels=review.csv")
    assert (found[10], 20 in found, found[30]) == ("virginica", False, "versicolor")
    assert "for rows 11, 21" in said and "corrects 1 label" in said


@pytest.mark.parametrize(
    ("name", "saved"), [("2.10", "2.1"), ("007", "7"), ("1-2", "2-Jan"), ("1-2", "01/02/2026")]
)
def test_a_class_that_a_spreadsheet_respelt_is_matched_back(command, iris, name, saved):
    iris.replace({"setosa": name, "versicolor": "3.5"}).to_csv("t.csv", index=False)
    Path("sheet.csv").write_text(f"ulmus_row,kind\n2,{saved}\n")
    found, said = labelled(command, "t.csv", "--labels=sheet.csv")
    assert found[1] == name and f"'{saved}' is taken for the class '{name}'" in said


def test_a_model_spells_out_no_rare_cell_and_still_knows_it(command):
    random = np.random.default_rng(0)
    person = random.integers(40, size=200)
    pd.DataFrame(
        {
            "mail": [f"person{k}@clinic.example" for k in person],
            "ward": random.choice(["east", "west"], 200),
            "state": np.where(person % 2, "ill", "well"),
        }
    ).to_csv("t.csv", index=False)
    command("train", "t.csv", "--categorical=mail", "-o", "m")
    assert b"clinic" not in Path("m").read_bytes()
    assert (
        json.loads(command("info", "m", "--json").stdout)["columns"][1]["categories"][0] == "east"
    )
    frame = read("t.csv")
    frame.assign(mail=frame.mail.str.upper()).to_csv("new.csv", index=False)
    result = command("predict", "m", "new.csv", "--explain")
    out = read(StringIO(result.stdout))
    assert (out.ulmus_predicted == out.state).mean() > 0.95 and "had no" not in result.stderr
    assert out.ulmus_reason[0].startswith(f"mail = {out.mail[0]}")


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o644])
@pytest.mark.posix
def test_no_output_is_more_readable_than_its_input(command, iris, mode):
    Path("iris.csv").chmod(mode)
    Path("out.csv").write_text("old")
    Path("out.csv").chmod(0o644)
    command("label", "iris.csv", "-o", "out.csv", "--save=m", "--summary=s.json", umask=0o022)
    command("suggest", "iris.csv", "-o", "sheet.csv", umask=0o022)
    for name in ("out.csv", "m", "s.json", "sheet.csv"):
        assert stat.S_IMODE(os.lstat(name).st_mode) == mode
