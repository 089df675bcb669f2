"""The page in Chromium, by the keyboard wherever a user could."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
from browsing import press, sheet, show, shown_row, type_class
from PIL import Image
from playwright.sync_api import expect

import ulmus

FIRST_COLORS = {(31, 119, 180), (255, 127, 14), (44, 160, 44)}
MARKUP = '<img src=x onerror=alert(1)><b id="bold">&amp;</b>'


def wait_for_colors(page, count):
    """Whether the map comes to have dots, in just so many of the first three classes' colours."""
    for _ in range(100):
        picture = Image.open(io.BytesIO(page.locator("#map").screenshot())).convert("RGB")
        colors = {color for _, color in picture.getcolors(1 << 20)}
        if len(colors) > 50 and len(colors & FIRST_COLORS) == count:
            return True
    return False


def test_labelling_from_nothing_through_a_kill(serve, tab, birds):
    original = Path("birds.csv").read_bytes()
    server = serve("birds.csv")
    page = tab(server)
    expect(page.locator("#content")).to_contain_text("wing")
    assert wait_for_colors(page, 0)
    rows, keys = [], {}
    for count in range(1, 25):
        rows.append(shown_row(page))
        name = birds[rows[-1]]
        is_random = count % 4 == 0
        assert ("random" in page.inner_text("#hint")) == is_random
        assert ("%" in page.inner_text("#options")) == (len(keys) > 1 and not is_random)
        if name in keys:
            press(page, keys[name], count)
        else:
            keys[name] = str(len(keys) + 1)
            type_class(page, name, count)
    expect(page.locator("#interval")).to_contain_text("from 6 tested rows")
    expect(page.locator("#accepted-note")).to_contain_text("Needs 22 answers to random questions")
    assert wait_for_colors(page, 3)
    shown = re.search(r"\((\d+)–(\d+)%\)", page.locator("#classes tbody tr").first.inner_text())
    assert int(shown[1]) < 100 * (birds == "dove").mean() < int(shown[2])

    skipped = shown_row(page)
    page.keyboard.press("Space")
    expect(page.locator("#status")).to_have_text(f"Skipped row {skipped + 1}")
    page.keyboard.press("Backspace")
    expect(page.locator("#heading")).to_have_text(f"Row {skipped + 1}")
    press(page, "Enter", 25)
    rows.append(skipped)
    following = shown_row(page)

    server.kill()
    page.keyboard.press("1")
    expect(page.locator("#error")).to_contain_text("does not answer")
    assert list(sheet()["ulmus_row"] - 1) == rows
    assert list(sheet()["kind"]) == list(birds[rows])

    page = tab(serve("birds.csv"))
    expect(page.locator("#count")).to_have_text("25 of 240 labelled")
    expect(page.locator("#interval")).to_contain_text("from 6 tested rows")
    assert shown_row(page) == following
    press(page, "Control+z", 24)
    assert shown_row(page) == skipped

    for button in ("Labelled file", "Model", "Report"):
        with page.expect_download(timeout=120_000) as download:
            page.get_by_role("button", name=button).click()
        download.value.save_as(download.value.suggested_filename)
    labelled = pd.read_csv("birds.labelled.csv")
    assert (labelled["ulmus_predicted"] == birds).mean() > 0.98
    assert (ulmus.load("birds.ulmus").predict(labelled.iloc[:, :3]) == birds).mean() > 0.98
    assert "24 came with a label" in Path("birds.report.html").read_text()
    assert Path("birds.csv").read_bytes() == original


def test_confirming_and_checking_in_two_tabs(serve, tab, birds):
    server = serve("birds.csv")
    asked = server.answer_questions(birds, 24)
    page, other = tab(server), tab(server)

    page.keyboard.press("]")
    expect(page.locator("#heading")).to_have_text("Surest to be dove")
    page.keyboard.type("wr\n")
    expect(page.locator("#heading")).to_have_text("Surest to be wren")
    rows = [int(tile.get_attribute("data-row")) for tile in page.locator(".tile").all()]
    assert set(birds[rows]) == {"wren"} and not set(rows) & set(asked)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Space")
    type_class(page, "lark", 25)
    page.locator("#content").hover()
    for tile in page.locator(".tile").all():  # Only rows that were seen are confirmed.
        tile.scroll_into_view_if_needed()
        expect(tile).to_be_in_viewport()
    expect(page.locator("#primary")).to_contain_text("Confirm 23")
    press(page, "Enter", 48)
    expect(other.locator("#count")).to_have_text("48 of 240 labelled")
    press(page, "Backspace", 25)

    server.fitted()
    show(other, "check")
    expect(other.locator(".tile").first).to_have_attribute("data-row", str(rows[1]))
    expect(other.locator(".under").first).to_have_text("larkorwren")
    expect(other.locator("#count")).to_have_text("25 of 240 labelled")
    other.keyboard.type("wren\n")
    for open_tab in (page, other):
        expect(open_tab.locator("#status")).to_have_text(f"✓ Saved row {rows[1] + 1} aswren")
    assert sheet().iloc[-1].tolist()[-3:] == ["corrected", "yes", "wren"]

    page.keyboard.type("do")
    server.answer(asked[0], birds[asked[0]])
    expect(page.locator("#error")).to_contain_text("Another tab")
    expect(page.locator("#search")).to_have_value("")

    page.locator("#map").click(position={"x": 1, "y": 1})
    expect(page.locator("#hint")).to_contain_text("Opened by you")


def test_keys_that_come_while_a_grid_loads_answer_nothing(serve, tab, birds):
    server = serve("birds.csv")
    server.answer_questions(birds, 12)
    page = tab(server)
    page.keyboard.press("]")
    expect(page.locator("#heading")).to_have_text("Surest to be dove")
    held = []
    page.route(
        "**/action", lambda r: held.append(r) if "grid" in r.request.post_data else r.continue_()
    )

    def while_held(keys):
        while not held:
            page.wait_for_timeout(20)
        page.keyboard.type(keys)
        held.pop().continue_()

    page.keyboard.type("lark\n")
    while_held("wren\n")
    expect(page.locator("#heading")).to_have_text("Surest to be lark")
    page.keyboard.press("Escape")
    first = int(page.locator(".tile").first.get_attribute("data-row"))
    assert birds[first] == "lark"

    server.answer(first, "owl")  # Another tab gives this answer.
    while_held("\n")
    expect(page.locator("#count")).to_have_text("13 of 240 labelled")
    assert server.act("row", row=first)["label"] == "owl"


def test_markup_stays_text(serve, tab, topics):
    frame = topics[0].assign(message=topics[0]["message"] + MARKUP).rename(columns=MARKUP.__add__)
    frame[frame.columns[1]] = None
    name = "<i>&.csv"
    frame.insert(1, "extra", np.arange(150) % 7)
    frame.to_csv(name, index=False)
    page = tab(serve(name, "--encoder", "none"))
    expect(page.locator("#content .text p")).to_contain_text(MARKUP)
    expect(page.locator("#content .text bdi")).to_have_text(MARKUP + "message")
    expect(page.locator("#title")).to_have_text(name)
    type_class(page, MARKUP, 1)
    type_class(page, "/=1+1", 2)
    page.keyboard.type("=1")  # The sign is no key, now that a class starts with it.
    expect(page.locator("#search")).to_have_value("=1")
    page.keyboard.press("Escape")
    for place in ("#options", "#classes"):
        expect(page.locator(place)).to_contain_text(MARKUP)
    page.keyboard.press("]")
    expect(page.locator(".tile").first).to_contain_text(MARKUP)
    assert page.locator("#bold, img[src=x]").count() == 0
    assert sheet("<i>&.answers.csv").iloc[:, -1].tolist() == [MARKUP, "'=1+1"]


def test_150_classes_in_a_narrow_window(serve, tab):
    names = [f"a rather long name of class {k:03}" for k in range(150)]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 5)), columns=list("abcde"))
    frame.assign(kind=names + [None] * 150).to_csv("many.csv", index=False)
    page = tab(serve("many.csv", "--target", "kind"))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for part in ("#content dl", "#search", "#undo", "#option-0"):
        expect(page.locator(part)).to_be_in_viewport()
    second = page.inner_text("#option-1 bdi")
    press(page, "2", 151)
    page.keyboard.type("Long 14")
    expect(page.locator(".option")).to_have_count(13)  # 014, 114, 140 to 149, and a new class.
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    press(page, "Enter", 152)
    page.keyboard.type("name\n")  # It may be a class of its own, which a second Enter adds.
    expect(page.locator(".option[aria-selected=true]")).to_have_text("Add the classname")
    press(page, "Enter", 153)
    page.locator("#option-0").dblclick(delay=300)
    expect(page.locator("#count")).to_contain_text("154 of")
    answers = sheet("many.answers.csv")["kind"].tolist()
    assert len(answers) == 4 and answers[0] == second and answers[2] == "name"
    assert "14" in answers[1] and answers[1] in names


def test_a_folder_of_images_and_an_array_of_pixels(serve, tab, root):
    Path("photos").mkdir()
    for k in range(12):
        Image.new("RGB", (40, 30), (20 * k, 0, 0)).save(f"photos/{k} #%.tiff")
    Path("photos/broken.png").write_text("a secret")
    server = serve("photos")
    page = tab(server)
    expect(page.locator("#content img")).to_have_js_property("naturalWidth", 40)
    type_class(page, "dark", 1)
    assert sheet("photos.answers.csv").columns.tolist()[:2] == ["ulmus_row", "file"]
    for path in ("image/12/0", "image/13/0", "image/0/1", f"image/{2**70}/0"):
        assert server.request(path) == (400, b'{"error":"there is no such image"}')

    page = tab(serve(root / "examples/digits.csv", "--answers", "digits.csv"))
    expect(page.locator("#content canvas")).to_have_js_property("width", 8)
    press(page, "7", 51)
    assert sheet("digits.csv")["digit"].tolist() == [7]
