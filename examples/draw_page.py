"""Answers the page from the digits' published labels. Usage: python draw_page.py PICTURE.png"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from playwright.sync_api import Page, expect, sync_playwright

ANSWERS = 62


def answer(page: Page, truth: pd.Series) -> None:
    for count in range(1, ANSWERS + 1):
        row = int(page.inner_text("#heading").removeprefix("Row ").replace(",", "")) - 1
        page.keyboard.type(f"/{truth[row]}\n")
        expect(page.locator("#count")).to_have_text(f"{count} of 1,797 labelled")
        page.wait_for_selector("[data-fitted=true]" if count > 1 else "body")


here = Path(__file__).parent
with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    pd.read_csv(here / "digits.csv").assign(digit="").to_csv(f"{folder}/digits.csv", index=False)
    line = [sys.executable, "-m", "ulmus", "serve", "--no-browser", f"{folder}/digits.csv"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            tab = browser.new_page(viewport={"width": 1200, "height": 640})
            tab.goto(server.stdout.readline().strip())
            tab.wait_for_selector(".row")
            answer(tab, pd.read_csv(here / "digits-truth.csv")["digit"])
            tab.screenshot(path=sys.argv[1])
        finally:
            server.terminate()
