"""What the tests do in the browser, and what they read of its work."""

import re

import pandas as pd
from playwright.sync_api import expect


def shown_row(page):
    return int(re.search(r"[Rr]ow (\d+)", page.inner_text("#heading"))[1]) - 1


def press(page, key, n_labeled):
    page.keyboard.press(key)
    expect(page.locator("#count")).to_contain_text(re.compile(rf"^{n_labeled} of"))


def type_class(page, name, n_labeled):
    page.keyboard.type(name)
    press(page, "Enter", n_labeled)


def show(page, view):
    button = page.locator(f"[data-view={view}]")
    button.click()
    expect(button).to_have_attribute("aria-current", "true")


def rows_of(tiles):
    return [int(tile.get_attribute("data-row")) for tile in tiles.all()]


def sheet(path="birds.answers.csv"):
    return pd.read_csv(path, keep_default_na=False)
