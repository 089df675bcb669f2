from pathlib import Path

import pillow_heif
from PIL import Image
from playwright.sync_api import expect


def test_a_document_is_shown_as_text_under_its_name(serve, tab):
    Path("letters").mkdir()
    texts = {f"letter {k}.txt": f"Dear <b>reader</b>,\n\nthis is letter {k}." for k in range(6)}
    for name, text in texts.items():
        Path("letters", name).write_text(text)
    Path("letters/cut.pdf").write_text("%PDF-1.4")
    server = serve("letters", "--encoder=none")
    page = tab(server)
    name = page.locator("#content .text bdi").inner_text()
    assert page.locator("#content .text p").inner_text() == texts[name]

    asked = server.answer_questions(["never", *"ababab"], 6)
    assert sorted(asked) == [1, 2, 3, 4, 5, 6] and server.act("state")["question"] is None
    sheet = Path("letters.answers.csv").read_text()
    assert "letter 3.txt" in sheet and "Dear" not in sheet
    server.kill()
    assert serve("letters", "--encoder=none").act("state")["n_labeled"] == 6


def test_a_heic_photo_is_shown(serve, tab):
    Path("photos").mkdir()
    for k in range(4):
        pillow_heif.from_pillow(Image.new("RGB", (96, 64), (60 * k, 0, 0))).save(f"photos/{k}.heic")
    page = tab(serve("photos", "--encoder=none"))
    expect(page.locator("#content img")).to_have_js_property("naturalWidth", 96)
