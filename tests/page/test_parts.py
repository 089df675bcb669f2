"""Each person's page: its name, its rows and its sheet."""

from pathlib import Path

import pandas as pd
from browsing import sheet, shown_row, type_class
from playwright.sync_api import expect


def test_two_people_in_the_browser(serve, tab, birds, command):
    asked = {}
    for part, name in enumerate(["a", "<b>b</b>"], 1):
        page = tab(serve("birds.csv", "--annotator", name, "--part", f"{part}/2"))
        expect(page.locator("#annotator")).to_have_text(f"{name}, part {part} of 2")
        rows = asked[part] = []
        for count in range(1, 13):
            rows.append(shown_row(page))
            if count % 3 == 0:
                expect(page.locator("#hint")).to_contain_text("random")
                assert "%" not in page.inner_text("#options")
            type_class(page, "owl" if (part, count) == (2, 6) else birds[rows[-1]], count)
    assert asked[1][2::3] == asked[2][2::3]
    assert set(asked[1]) & set(asked[2]) == set(asked[1][2::3])

    paths = ["birds.a.answers.csv", "birds.-b-b--b-.answers.csv"]
    assert [set(sheet(path).ulmus_annotator) for path in paths] == [{"a"}, {"<b>b</b>"}]
    result = command(
        "review", "birds.csv", "--labels", paths[0], "--labels", paths[1], "-o", "r.csv"
    )
    assert "agree on 3 of 4 shared rows" in result.stderr
    assert tuple(sheet("r.csv").loc[0, ["ulmus_row", "kind"]]) == (asked[1][5] + 1, "")


def test_a_part_has_the_same_rows_on_the_page_and_in_sheets(serve, tab, birds, command):
    pd.read_csv("birds.csv")[:60].to_csv("birds.csv", index=False)
    command("suggest", "birds.csv", "--part", "2/4", "--random", "-n", 60, "-o", "all.csv")
    rows = set(sheet("all.csv").ulmus_row - 1)
    server = serve("birds.csv", "--part", "2/4")
    asked = server.answer_questions(birds, 8)
    grid = {tile["row"] for tile in server.act("grid", **{"class": birds[asked[0]]})}
    assert grid and grid < rows
    server.kill()
    server = serve("birds.csv", "--part", "2/4")
    assert {*asked, *server.answer_questions(birds, len(rows) - 8)} == rows
    expect(tab(server).locator("#content")).to_contain_text("Your part has no more questions")


def test_a_colleagues_answers_to_shared_rows_are_not_shown(serve, birds):
    first = serve("birds.csv", "--annotator", "a", "--part", "1/2").answer_questions(birds, 9)
    server = serve("birds.csv", "--part", "2/2", "--labels", "birds.a.answers.csv")
    assert server.act("state")["n_labeled"] == 6
    assert server.act("row", row=first[2])["label"] is None
    assert server.answer_questions(birds, 9)[2::3] == first[2::3]


def test_a_sheet_stays_its_annotators(serve, refused, birds):
    server = serve("birds.csv", "--annotator", "../a")
    server.answer_questions(birds, 2)
    server.kill()
    (path,) = Path().glob("birds.*.answers.csv")
    saved = path.read_bytes()
    for others in ([], ["--annotator", "b"]):
        assert "the answers of '../a'" in refused("birds.csv", "--answers", path, *others)
    assert path.read_bytes() == saved
    assert serve("birds.csv", "--annotator", "../a").act("state")["n_labeled"] == 2


def test_a_sheet_without_a_name_can_be_taken_up(serve, birds):
    server = serve("birds.csv", "--answers", "old.xlsx")
    server.answer_questions(birds, 2)
    server.kill()
    serve("birds.csv", "--answers", "old.xlsx", "--annotator", "a").answer_questions(birds, 1)
    assert list(pd.read_excel("old.xlsx", engine="openpyxl").ulmus_annotator) == ["a"] * 3


def test_downloads_vote_with_their_own_answers_alone(serve, command, birds):
    frame = pd.read_csv("birds.csv").assign(kind=pd.Series(birds[:30]))
    frame.to_csv("birds.csv", index=False)
    answers = {"a": {0: "owl", 50: "wren", 51: "wren", 52: "dove"}, "b": {50: "lark", 53: "lark"}}
    for name, own in answers.items():
        earlier = ["--labels", "birds.a.answers.csv"] if name == "b" else []
        server = serve("birds.csv", "--annotator", name, *earlier)
        for row, label in own.items():
            server.answer(row, label)
        Path(f"{name}.csv").write_bytes(server.request("download/rows")[1])
        server.kill()
    typed = pd.read_csv("b.csv")
    assert list(typed.ulmus_annotator.dropna().items()) == [(50, "b"), (53, "b")]
    typed.loc[60, "kind"] = "lark"
    typed.to_csv("b.csv", index=False)

    def merged(*names):
        Path("r.csv").unlink(missing_ok=True)
        command("review", "birds.csv", *[f"--labels={name}" for name in names], "-o", "r.csv")
        return sheet("r.csv").set_index("ulmus_row")

    both = merged("a.csv", "b.csv")
    assert list(both.kind[[1, 51, 52, 53, 54, 61]]) == ["owl", "", "wren", "dove", "lark", "lark"]
    assert both.ulmus_answers[both.ulmus_answers != ""].to_dict() == {51: "a: wren; b: lark"}
    assert both.equals(merged("b.csv", "birds.a.answers.csv"))
    assert list(merged("b.csv").kind[[1, 51, 52]]) == ["owl", "lark", "wren"]

    line = ["label", "birds.csv", "--learn-from=a.csv", "--learn-from=b.csv", "-o", "out.csv"]
    assert "30 of 240 rows and 34 earlier rows have a label" in command(*line).stderr
