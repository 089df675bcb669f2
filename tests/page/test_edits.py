"""What renaming, notes, lists and finding leave in the sheet."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from browsing import sheet


def rename(server, old, new, status=200):
    return server.change("rename", status, **{"class": old, "name": new})


def names(state):
    return sorted(entry["name"] for entry in state["classes"])


def test_a_merge_reaches_the_datas_own_labels_and_keeps_how_each_was_asked(serve, command, birds):
    given = np.where(np.arange(240) < 12, birds, None)
    pd.read_csv("birds.csv").assign(kind=given).to_csv("birds.csv", index=False)
    server = serve("birds.csv")
    server.answer_questions(birds, 12)
    before = sheet()
    server.act("guide", text="Sings", **{"class": "wren"})
    rename(server, "wren", "Wren", 400)
    rename(server, "wren", "tit")
    assert names(rename(server, "tit", "Tit")) == ["Tit", "dove", "lark"]
    assert names(rename(server, "lark", "TIT")) == ["Tit", "dove"]
    assert sheet()["ulmus_asked"][:12].equals(before["ulmus_asked"])
    assert set(sheet()["ulmus_asked"][12:]) == {"given"}
    command("label", "birds.csv", "--labels", "birds.answers.csv", "-o", "done.csv")
    assert set(pd.read_csv("done.csv")["ulmus_predicted"]) == {"Tit", "dove"}

    server.change("undo")
    server.change("undo")
    assert names(server.change("undo")) == ["dove", "lark", "wren"]
    assert sheet().equals(before)
    rename(server, "wren", "finch")
    server.kill()
    classes = {
        entry["name"]: entry["guidance"] for entry in serve("birds.csv").act("state")["classes"]
    }
    assert classes == {"dove": "", "finch": "Sings", "lark": ""}


def test_bad_edits_change_nothing(serve, refused, birds):
    server = serve("birds.csv")
    server.answer_questions(birds, 6)
    saved = Path("birds.answers.csv").read_bytes()
    for name in ("wren", "NA", "", "two\nlines"):
        rename(server, "wren", name, 400)
    rename(server, "owl", "wren", 400)
    server.change("note", 400, row=0, text="two\nlines")
    server.act("note", 400, row=0, text="late", revision=0)
    server.act("search", 400, scope="some")
    server.act("clusters", 400, count=0)
    assert Path("birds.answers.csv").read_bytes() == saved
    server.kill()

    fixed = serve("birds.csv", "--classes", "wren,lark,dove")
    assert "--classes fixes" in rename(fixed, "wren", "lark", 400)["error"]
    fixed.kill()
    assert "not among --classes" in refused(
        "birds.csv", "--classes", "wren,lark,dove", "--find", "owl"
    )
    Path("birds.answers.guidance.json").write_text("[1")
    assert "guidance.json" in refused("birds.csv")


def test_a_note_keeps_the_question_and_outlasts_answers(serve, birds):
    server = serve("birds.csv")
    server.answer_questions(birds, 3)
    row = server.act("state")["question"]["row"]
    state = server.change("note", row=row, text=" 007 ")
    assert state["is_random"] and (state["question"]["row"], state["question"]["note"]) == (
        row,
        "007",
    )
    assert server.change("undo")["question"]["row"] == row
    server.change("note", row=row, text="007")
    server.answer(row, birds[row])
    server.kill()
    assert sheet().iloc[-1].tolist()[-3:] == ["random", "", birds[row]]
    assert serve("birds.csv").act("row", row=row)["note"] == "007"


def test_rows_from_a_list_are_no_fair_test(serve, birds):
    server = serve("birds.csv")
    server.answer_questions(birds, 11)
    state = server.fitted()
    drawn = state["question"]["row"]
    assert state["is_random"] and server.act("row", row=drawn)["guesses"] == []
    kind = str(birds[drawn])
    assert drawn not in server.act("search", **{"class": kind})["rows"]
    other = next(
        row for row in server.act("search", scope="unlabelled")["rows"] if birds[row] != kind
    )
    agreed = server.act("grid", **{"class": kind})[0]["row"]
    server.change("answer", rows=[drawn, other, agreed], label=kind, picks=True)
    assert sheet()["ulmus_asked"].tolist()[-3:] == ["picked", "picked", "confirmed"]


def test_each_search_keeps_its_own_readings(serve, birds):
    server = serve("birds.csv")
    server.answer_questions(birds, 6)
    row = int(np.setdiff1d(np.flatnonzero(birds == "dove"), sheet()["ulmus_row"] - 1)[0])
    for sought in ("wren", "lark"):
        server.change("answer", rows=[row], label=None, sought=sought)
    rename(server, "lark", "sky lark")
    server.kill()
    server = serve("birds.csv")
    n_read = [server.act("finding", **{"class": k})["n_read"] for k in ("wren", "sky lark", "dove")]
    assert n_read == [7, 7, 6]
    rename(server, "dove", "wren")  # The row's "no" was not to this wider class.
    assert server.act("finding", **{"class": "wren"})["n_read"] == 6


def test_a_class_that_was_ruled_out_is_never_predicted(serve, command, birds):
    server = serve("birds.csv")
    asked = server.answer_questions(birds, 24)
    rows = np.setdiff1d(np.flatnonzero(birds == "dove"), asked)[:2].tolist()
    for row in rows:
        server.change("answer", rows=[row], label=None, sought="dove")
    server.change("answer", rows=rows[:1], label=None, sought="lark")
    server.change("note", row=rows[1], text="Too small")
    assert server.act("row", row=rows[0])["guesses"][0] == ["wren", pytest.approx(1)]
    Path("got.csv").write_bytes(server.request("download/rows")[1])
    got = pd.read_csv("got.csv").loc[rows]
    assert got["ulmus_not"].tolist() == ["dove\nlark", "dove"]
    assert got["ulmus_note"].tolist()[1] == "Too small" and got["ulmus_confidence"].iloc[1] < 0.6
    for data in (["birds.csv", "--labels", "birds.answers.csv"], ["got.csv"]):
        command("label", *data, "-o", "done.csv")
        for predicted in (got["ulmus_predicted"], pd.read_csv("done.csv")["ulmus_predicted"][rows]):
            assert predicted.iloc[0] == "wren" and predicted.iloc[1] != "dove"
    line = ["suggest", "birds.csv", "--labels", "birds.answers.csv", "--find", "dove"]
    assert "among the 26 read" in command(*line).stderr


def test_the_page_and_suggest_go_on_with_each_others_searches(serve, command, birds):
    server = serve("birds.csv")
    server.answer_questions(birds, 6)
    row = server.act("finding", **{"class": "dove"})["row"]["row"]
    for sought in ("wren", "dove"):
        server.change("answer", rows=[row], label=None, sought=sought)
    server.kill()
    earlier = ["birds.csv", "--labels", "birds.answers.csv"]
    command("suggest", *earlier, "--find", "dove", "-n", 2, "-o", "next.csv")
    assert sheet("next.csv")["ulmus_turn"].tolist() == [2, 3]
    server = serve(*earlier, "--answers", "later.csv")
    finding = server.act("finding", **{"class": "dove"})
    assert finding["n_read"] == 7 and finding["row"]["row"] != row
    server.change("answer", rows=[finding["row"]["row"]], label="dove", sought="dove")
    assert sheet("later.csv")["ulmus_turn"].tolist() == [2]
