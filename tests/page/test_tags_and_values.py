"""serve --task multilabel and --task regress."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from browsing import press, sheet, show, shown_row
from playwright.sync_api import expect

TAGS, VALUES = ["--task", "multilabel"], ["--task", "regress"]


@pytest.fixture
def points(serve):
    """Writes points.csv without a label, and returns each row's tags and its value."""
    x = np.random.default_rng(0).normal(size=(200, 3)).round(2)
    pd.DataFrame(x, columns=list("abc")).assign(y="").to_csv("points.csv", index=False)
    names = np.array(["high", "right", "up"])
    return np.array(["|".join(names[row > 0]) or "none" for row in x]), (x @ [3, 2, 0]).round(3)


def give(labels):
    pd.read_csv("points.csv").assign(y=pd.Series(labels)).to_csv("points.csv", index=False)


def answers():
    return sheet("points.answers.csv")


def ticked(page):
    return sorted(page.locator("#ticked bdi").all_inner_texts())


def download(server):
    return pd.read_csv(io.BytesIO(server.request("download/rows")[1]))


def test_tags_are_typed_ticked_and_saved_together(serve, tab, points):
    page = tab(serve("points.csv", *TAGS), view=None)
    assert page.locator("nav button:visible").all_inner_texts()[-1] == "Tags"
    expect(page.locator("#primary")).to_be_disabled()
    for tag in ("up", "high"):
        page.keyboard.type(f"{tag}\n")
    assert ticked(page) == ["high", "up"] and not Path("points.answers.csv").exists()
    press(page, "Enter", 1)
    page.keyboard.press("0")
    assert ticked(page) == ["none"]
    press(page, "Enter", 2)
    page.keyboard.type("02")
    assert ticked(page) == ["high"]
    press(page, "Enter", 3)
    expect(page.locator("#hint")).to_contain_text("random")
    assert ticked(page) == []
    page.keyboard.press("1")
    page.keyboard.press("Escape")
    expect(page.locator("#primary")).to_be_disabled()
    assert answers()["y"].tolist() == ["up|high", "none", "high"]
    press(page, "Backspace", 2)


def test_guessed_tags_start_ticked_and_a_doubted_label_is_corrected(serve, tab, points):
    tags = points[0]
    wrong = int(np.abs(pd.read_csv("points.csv")[:80].iloc[:, :3]).min(axis=1).idxmax())
    others = {"high", "right", "up"} - set(tags[wrong].split("|"))
    give([*tags[:wrong], "|".join(others) or "none", *tags[wrong + 1 : 80]])
    server = serve("points.csv", *TAGS)
    question = server.fitted()["question"]
    page = tab(server)
    assert ticked(page) == sorted(question["guess"].split("|"))
    expect(page.locator("#score-name")).to_have_text("Expected micro F1")
    show(page, "check")
    expect(page.locator(".tile.cursor")).to_have_attribute("data-row", str(wrong))
    page.keyboard.press("0")
    for tag in set(tags[wrong].split("|")) - {"none"}:
        page.keyboard.type(f"{tag}\n")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text(f"row {wrong + 1}")
    assert set(answers()["y"][0].split("|")) == set(tags[wrong].split("|"))


def test_tags_that_are_ticked_in_a_list_join_each_rows_own(serve, tab, points):
    give(["up|high", "none", "right"])
    page = tab(serve("points.csv", *TAGS), view="browse")
    for row in (0, 1, 3):
        page.click(f".tile[data-row='{row}']")
    page.keyboard.type("high, right\n")
    expect(page.locator("#primary")).to_contain_text("Add 2 tags")
    press(page, "Enter", 4)
    assert answers()["y"].tolist() == ["high|up|right", "high|right", "high|right"]
    assert page.inner_text("#status") == "✓ Saved 3 rows"


def test_a_value_may_spell_the_datas_unit(serve, points):
    for cell, typed, expected in (("2 kg", "500 g", "0.5"), ("2k", "250k", "250000")):
        give([cell, cell.replace("2", "3")])
        server = serve("points.csv", *VALUES, "--answers", f"{typed}.csv")
        server.answer(5, "4 cm", 400)
        assert server.answer(5, typed)["last"]["label"] == expected


def test_a_tag_is_found_and_each_answer_has_all_the_rows_tags(serve, tab, points):
    give(points[0][:30])
    page = tab(serve("points.csv", *TAGS, "--find", "up"), view=None)
    expect(page.locator("#heading")).to_contain_text("perhaps up")
    found, row = int(page.inner_text("#found")), shown_row(page)
    assert "up" in ticked(page) and "up" in points[0][row]
    press(page, "Enter", 31)
    expect(page.locator("#found")).to_have_text(str(found + 1))
    assert answers()["ulmus_asked"].tolist() == ["screened"]


def test_a_value_is_typed_and_no_key_gives_the_guess(serve, tab, points):
    values = points[1]
    give(values[:20])
    server = serve("points.csv", *VALUES)
    guess = float(server.fitted()["question"]["guess"])
    page = tab(server)
    row = shown_row(page)
    assert float(page.inner_text("#options strong")) == guess == pytest.approx(values[row], abs=2)
    expect(page.locator("#primary")).to_be_disabled()
    page.keyboard.type("many\n")
    expect(page.locator("#error")).to_contain_text("'many' is not a number")
    page.fill("#search", "")
    page.keyboard.type("-1.5e2")
    press(page, "Enter", 21)
    assert answers()[["ulmus_row", "y"]].to_numpy().tolist() == [[row + 1, -150]]
    expect(page.locator("#n-doubts")).to_be_visible()
    show(page, "check")
    expect(page.locator(".tile.cursor")).to_have_attribute("data-row", str(row))
    with page.expect_response(lambda reply: '"checks"' in (reply.request.post_data or "")):
        page.keyboard.press("Enter")
    assert answers()[["ulmus_checked", "y"]].to_numpy().tolist() == [["yes", -150]]
    assert page.locator("#bands .name").count() == 5


@pytest.mark.parametrize("task", [0, 1])
def test_the_sheet_resumes_and_gives_the_pages_result(serve, refused, command, points, task):
    line, truth = [TAGS, VALUES][task], points[task]
    server = serve("points.csv", *line)
    server.answer_questions(truth, 40)
    state = server.fitted()
    assert state["estimate"]["n_tested"] == 10 and not state["estimate"]["only_guesses"]
    server.kill()
    advice = f"use --task {line[1]}"
    assert advice in refused("points.csv")
    assert advice in command("label", "points.csv", "--labels=points.answers.csv", status=1).stderr
    server = serve("points.csv", *line)
    assert server.fitted()["estimate"] == state["estimate"]
    command("label", "points.csv", *line, "--labels", "points.answers.csv", "-o", "done.csv")
    assert pd.read_csv("done.csv")["ulmus_predicted"].equals(download(server)["ulmus_predicted"])
    assert b"<html" in server.request("download/report")[1]


def test_a_tag_that_is_added_on_the_page_counts_by_its_name(serve, command, topics):
    frame, truth = topics
    frame.assign(topic="").to_csv("mail.csv", index=False)
    line = ["mail.csv", *TAGS, "--encoder", "none"]
    server = serve(*line)
    server.answer_questions(truth, 6)
    server.change("rename", **{"class": "login", "name": "locked account"})
    said = command("label", *line, "--labels", "mail.answers.csv", "-o", "done.csv").stderr
    assert "The names of 3 tags count" in said
    expected, got = pd.read_csv("done.csv"), download(server)
    assert got["ulmus_confidence"].tolist() == pytest.approx(expected["ulmus_confidence"], abs=1e-4)


def test_tags_are_merged_within_their_cells_and_bad_names_are_refused(serve, points):
    give(["a|b", "b", "c|a"])
    server = serve("points.csv", *TAGS)
    for label in ("a|none", "NA|b", " "):
        server.answer(5, label, 400)
    for name in ("x|y", "None"):
        server.change("rename", 400, **{"class": "a", "name": name})
    server.answer(5, " B | c|b")
    state = server.change("rename", **{"class": "a", "name": "b"})
    assert [(tag["name"], tag["n_labeled"]) for tag in state["classes"]] == [("b", 4), ("c", 2)]
    assert [server.act("row", row=row)["label"] for row in (0, 1, 2)] == ["b", "b", "b|c"]
    assert len(server.change("undo")["classes"]) == 3


def test_values_keep_the_datas_decimal_comma(serve, command, refused):
    Path("d.csv").write_text("x;y\n" + "".join(f"{k},5;{k or ''}\n" for k in range(9)))
    server = serve("d.csv", *VALUES)
    server.answer(0, "1,125")
    server.change("answer", rows=[0], label=None, checks=True)
    assert Path("d.answers.csv").read_text().endswith(";yes;1,125\n")
    assert "1234,5" in server.answer(1, "2.5", 400)["error"]
    server.kill()
    assert serve("d.csv", *VALUES).act("row", row=0)["label"] == "1.125"
    assert "no class" in refused("d.csv", *VALUES, "--find", "3", "--answers", "other.csv")


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize("task", [0, 1])
def test_the_download_has_the_answers_in_the_target_column(serve, points, task, ending):
    truth, kind = points[task], "excel" if ending == "xlsx" else ending
    frame = pd.read_csv("points.csv").assign(y=pd.Series(truth[:10]))
    getattr(frame, f"to_{kind}")(f"given.{ending}", index=False)
    server = serve(f"given.{ending}", *[TAGS, VALUES][task])
    for row in (3, 10):
        server.answer(row, str(truth[20]))
    got = getattr(pd, f"read_{kind}")(io.BytesIO(server.request("download/rows")[1]))
    assert got["y"].dropna().tolist() == truth[[0, 1, 2, 20, 4, 5, 6, 7, 8, 9, 20]].tolist()


def test_tags_in_columns_of_their_own_are_not_shown_as_cells(serve):
    frame = pd.DataFrame({"p": [1, 0, None, None], "q": [0, 1, None, None], "x": [7, 8, 9, 6]})
    frame.to_csv("wide.csv", index=False)
    cells = serve("wide.csv", *TAGS, "--target", "p,q").act("row", row=2)["cells"]
    assert [(cell["name"], cell["text"]) for cell in cells] == [("x", "9")]
