"""From unknown rows to classes, and finding a rare one, in Chromium and by the keyboard."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from browsing import press, rows_of, sheet, show, shown_row, type_class
from playwright.sync_api import expect


def name_cluster(page, keys):
    """Gives the current cluster a class, and returns the rows that this labels."""
    expect(page.locator("#primary")).to_be_enabled()
    rows = rows_of(page.locator(".current .tile:not([aria-selected=true])"))
    expect(page.locator("#primary")).to_contain_text(f"Label {len(rows)} ")
    page.keyboard.type(keys)
    expect(page.locator("#status")).to_contain_text(f"Saved {len(rows)} rows")
    expect(page.locator(f"[data-row='{rows[0]}'] .under .name").first).to_be_visible()
    return rows


def choose_class(page, name):
    page.keyboard.type(f"{name}\n")
    expect(page.locator(".class.cursor .name")).to_have_text(name)


def classes_of(page):
    return page.locator("#classes tbody .name")


def test_unknown_tickets_come_to_classes_and_shares(serve, tab, topics):
    frame, truth = topics
    frame[["message"]].to_excel("tickets.xlsx", index=False)
    line = ["tickets.xlsx", "--target", "none", "--encoder", "none"]
    server = serve(*line)
    page = tab(server, view=None)
    expect(page.locator("#heading")).to_have_text("Overview: 3 clusters")
    page.keyboard.press("+")
    expect(page.locator("#heading")).to_have_text("Overview: 4 clusters")
    page.keyboard.press("-")
    expect(page.locator(".cluster")).to_have_count(3)

    named = page.inner_text(".current h3").split(", ")[:2]
    first = name_cluster(page, "\n")
    expect(classes_of(page)).to_have_text([" & ".join(named)])
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    second = name_cluster(page, "two\n")
    third = name_cluster(page, "three\n")
    assert [len(rows) for rows in (first, second, third)] == [6, 5, 6]
    kinds = [truth[rows[0]] for rows in (first, second, third)]
    assert len(set(kinds)) == 3 and all(len(set(truth[r])) == 1 for r in (first, second, third))
    assert set(sheet("tickets.answers.csv")["ulmus_asked"]) == {"picked"}

    page.keyboard.press("[")
    choose_class(page, " & ".join(named))
    page.keyboard.type("\none\n")
    expect(classes_of(page)).to_have_text(["one", "three", "two"])
    choose_class(page, "three")
    page.keyboard.type("\ntwo\n")
    expect(page.locator("#status")).to_have_text("✓ threeis merged intotwo")
    expect(classes_of(page)).to_have_text(["one", "two"])
    page.keyboard.press("Backspace")
    expect(classes_of(page)).to_have_text(["one", "three", "two"])
    expect(page.locator("#status")).to_contain_text("Undone")
    expect(page.locator(".option")).to_have_text(["1one", "2two", "3three"])
    page.keyboard.type("\ntw")
    page.keyboard.press("Escape")
    page.keyboard.press("3")  # It only chooses the class, as Esc has ended the renaming.
    expect(page.locator(".class.cursor .name")).to_have_text("three")
    page.keyboard.type("\ntw\n")
    expect(classes_of(page)).to_have_text(["one", "two"])

    server.fitted()
    page.keyboard.press("Space")
    expect(page.locator("#heading")).to_have_text("Split two: 2 parts")
    part = name_cluster(page, "part\n")
    assert len(set(truth[part])) == 1 and (set(second) <= set(part)) != (set(third) <= set(part))
    names = dict.fromkeys(kinds, "two") | {kinds[0]: "one", truth[part[0]]: "part"}
    page.keyboard.press("Escape")
    choose_class(page, "part")
    page.keyboard.type("#Only if it says so\n")
    expect(page.locator("#guidance")).to_have_text("partOnly if it says so")

    show(page, "label")
    for count in range(24, 36):
        assert "random" in page.inner_text("#hint") or count > 28
        type_class(page, names[truth[shown_row(page)]], count)
    for _ in range(2):
        server.fitted()
        expect(page.locator("#classes tbody tr").first).to_contain_text("%)")
        for low, high in re.findall(r"\((\d+)–(\d+)%\)", page.inner_text("#classes")):
            assert int(low) <= 33 <= int(high)
        expect(page.locator("#options [title='part: Only if it says so']")).to_be_visible()
        server.kill()
        page = tab(server := serve(*line))


def test_searching_labelling_together_and_notes(serve, tab, topics):
    frame, truth = topics
    frame.insert(1, "age", np.arange(150) % 50)
    frame.to_csv("t.csv", index=False)
    server = serve("t.csv", "--encoder", "none")
    page = tab(server)
    page.keyboard.type("?Refund, age >= 10\n")
    hits = np.flatnonzero(frame["message"].str.contains("refund") & (frame["age"] >= 10))
    expect(page.locator("#heading")).to_have_text(f"{len(hits)} rows with these words")
    assert sorted(rows_of(page.locator(".tile"))) == list(hits)
    expect(page.locator(".tile mark").first).to_have_text("refund")

    page.keyboard.press("Control+a")
    page.keyboard.press("Space")
    left_out = rows_of(page.locator(".tile"))[0]
    type_class(page, "refunds", 9 + len(hits) - 1)
    assert set(sheet("t.answers.csv")["ulmus_row"] - 1) == set(hits) - {left_out}
    page.keyboard.type("#=ask <b>Sam</b>\n")
    expect(page.locator(".tile .note")).to_have_text("=ask <b>Sam</b>")
    page.get_by_role("button", name="Rows that are near in meaning").click()
    expect(page.locator(".tile").nth(len(hits))).not_to_contain_text("refund ")
    assert (frame["age"][rows_of(page.locator(".tile"))] >= 10).all()

    page.keyboard.press("Enter")
    expect(page.locator("#heading")).to_have_text(f"Row {left_out + 1}")
    expect(page.locator("#line")).to_have_value("=ask <b>Sam</b>")
    page.keyboard.press("Escape")
    expect(page.locator("#heading")).to_contain_text("with these words")
    page.keyboard.press("=")
    expect(page.locator("#heading")).to_have_text(f"Rows like row {left_out + 1}")
    assert set(truth[rows_of(page.locator(".tile"))[:10]]) == {"billing"}

    page.keyboard.type("?colour = red\n")
    expect(page.locator("#error")).to_contain_text("there is no column 'colour'")
    server.kill()
    page = tab(serve("t.csv", "--encoder", "none"), view="browse")
    page.get_by_label("Rows to show").select_option("With a note")
    expect(page.locator(".tile .note")).to_have_text(["=ask <b>Sam</b>"])
    page.get_by_label("Rows to show").select_option("My answers")
    expect(page.locator("#heading")).to_have_text(f"{len(hits) - 1} rows")


def test_finding_a_rare_class_until_the_test_says_stop(serve, tab, topics):
    texts = [f"{text} {k}" for k in range(4) for text in topics[0]["message"]]
    rare = np.arange(7, 600, 20)
    for row in rare:
        texts[row] = f"thief stole wallet {texts[row]}"
    pd.DataFrame({"message": texts, "topic": None}).to_csv("t.csv", index=False)
    line = ["t.csv", "--encoder", "none", "--find", "stole", "--recall", "0.8"]
    server = serve(*line)
    page = tab(server, view=None)
    for count in range(1, 41):
        expect(page.locator("#heading")).to_contain_text("Is row")
        press(page, "Enter" if shown_row(page) in rare else "Space", count)
    expect(page.locator("#found")).to_have_text("30")
    expect(page.locator("#verdict")).to_contain_text("Go on")
    assert set(sheet("t.answers.csv")["topic"]) == {"stole", "not stole"}

    server.kill()
    server = serve(*line)
    promised = server.act("finding", **{"class": "stole"})["n_to_stop"]
    while not (finding := server.act("finding", **{"class": "stole"}))["may_stop"]:
        server.change("answer", rows=[finding["row"]["row"]], label="not stole", sought="stole")
    assert finding["n_read"] == 40 + promised < 300
    page = tab(server, view=None)
    expect(page.locator("#verdict")).to_contain_text(
        "You can stop: with 95% confidence, at least 80%"
    )
    assert server.fitted()["estimate"] is None


def test_a_rare_class_is_offered_and_no_gives_no_class(serve, tab, birds):
    frame = pd.read_csv("birds.csv").assign(kind=np.where(np.arange(240) < 30, birds, None))
    frame.loc[230:, ["wing", "mass"]] += 200
    frame.loc[230, "kind"] = "swan"
    frame.to_csv("birds.csv", index=False)
    page = tab(serve("birds.csv"))
    expect(page.locator("#offer")).to_contain_text("swanis rare")
    page.get_by_role("button", name="Find its rows").click()
    expect(page.locator("#heading")).to_contain_text("swan?")
    for count in range(32, 41):
        assert shown_row(page) > 230
        press(page, "Enter", count)
    other = shown_row(page)
    page.keyboard.press("Space")
    expect(page.locator("#read")).to_contain_text("in 41 rows read")
    assert sheet().iloc[-1].tolist()[-3:] == ["screened", "", ""]
    page.keyboard.press("Backspace")
    expect(page.locator("#heading")).to_contain_text(f"row {other + 1} ")


def test_a_cluster_of_outliers_is_a_possible_class(serve, tab, birds):
    known = (birds != "dove") & (np.arange(240) < 80)
    pd.read_csv("birds.csv").assign(kind=np.where(known, birds, None)).to_csv("b.csv", index=False)
    page = tab(serve("b.csv"))
    expect(page.locator("#novel")).to_be_visible()
    show(page, "overview")
    expect(page.locator(".current")).to_contain_text("Possible new class")
    assert set(birds[name_cluster(page, "dove\n")]) == {"dove"}


def test_every_view_fits_a_narrow_window_with_150_classes(serve, tab):
    names = [f"a rather long name of class {k:03}" for k in range(150)]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 5)), columns=list("abcde"))
    frame.assign(kind=names + [None] * 150).to_csv("many.csv", index=False)
    page = tab(serve("many.csv", "--target", "kind"))
    for width, height in [(360, 700), (1366, 850)]:
        page.set_viewport_size({"width": width, "height": height})
        for view in ("overview", "browse", "find", "classes", "label"):
            show(page, view)
            assert page.evaluate("document.documentElement.scrollWidth") == width
            assert page.locator("#content").bounding_box()["height"] > 120
            whole = page.locator("#options").bounding_box()["height"]
            assert (whole + 6) % (page.locator("#option-0").bounding_box()["height"] + 6) == 0
    show(page, "classes")
    choose_class(page, names[140])
    expect(page.locator(".class.cursor")).to_be_in_viewport()
    assert not Path("many.answers.csv").exists()
