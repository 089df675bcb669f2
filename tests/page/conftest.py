import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from browsing import show
from client import PATIENCE, Client
from playwright.sync_api import expect, sync_playwright

SERVE = [sys.executable, "-m", "ulmus", "serve"]


class Server(Client):
    """`ulmus serve` in a process of its own."""

    def __init__(self, arguments, **options):
        self.process = subprocess.Popen(
            [*SERVE, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )
        url = self.process.stdout.readline().strip()
        assert url, self.process.communicate()[1]
        super().__init__(url)

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def serve(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    servers = []

    def start(*arguments, browser=False, **options):
        servers.append(Server([*arguments, *([] if browser else ["--no-browser"])], **options))
        return servers[-1]

    yield start
    for server in servers:
        if server.process.returncode is None:
            server.kill()


@pytest.fixture
def refused(serve):
    """The message of a server that does not start."""

    def run(*arguments):
        line = [*SERVE, "--no-browser", *map(str, arguments)]
        result = subprocess.run(line, capture_output=True, text=True, timeout=PATIENCE)
        assert result.returncode in (1, 2) and "Traceback" not in result.stderr
        return result.stderr

    return run


@pytest.fixture
def birds(serve):
    """Writes birds.csv, 240 rows of three kinds without a label, and returns their kinds."""
    random = np.random.default_rng(0)
    kinds = random.integers(3, size=240)
    pd.DataFrame(
        {
            "wing": (60 + 20 * kinds + random.normal(0, 3, 240)).round(1),
            "mass": (30 + 25 * (kinds == 1) + random.normal(0, 3, 240)).round(1),
            "site": random.choice(["moor", "wood"], 240),
            "kind": "",
        }
    ).to_csv("birds.csv", index=False)
    return np.array(["wren", "lark", "dove"])[kinds]


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def tab(browser):
    """Opens a server's page. No script may fail, and nothing may be asked of another address."""
    faults = []

    def open_page(server, view="label"):
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        allowed = (server.url, "blob:")
        page.on("request", lambda sent: sent.url.startswith(allowed) or faults.append(sent.url))
        page.goto(server.url)
        expect(page.locator("#count")).to_contain_text("labelled")
        if view:
            show(page, view)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert not faults
