"""A Session's page, in a frame of another page as a notebook has it."""

import io
import re
import threading
import urllib.error
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from client import Client
from playwright.sync_api import expect

import ulmus


@pytest.fixture
def frame(birds):
    return pd.read_csv("birds.csv").drop(columns="kind")


@pytest.fixture
def notebook(birds):
    """The port of a server of the working folder."""
    with HTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


def test_a_session_and_its_page_share_their_answers(browser, notebook, frame, birds):
    session = ulmus.Session(frame)
    session.answer(0, birds[0])
    cell = session._repr_html_()
    assert session._repr_html_() == cell
    Path("index.html").write_text(cell)
    with browser.new_page() as tab:
        tab.goto(f"http://localhost:{notebook}/")
        page = tab.frame_locator("iframe")
        expect(page.locator("#count")).to_contain_text("1 of 240")
        row = int(re.search(r"\d+", page.locator("#heading").inner_text())[0]) - 1
        expect(page.locator(".cells")).to_contain_text(frame["site"][row])
        page.locator("#search").fill("kite")
        page.locator("#search").press("Enter")
        expect(page.locator("#count")).to_contain_text("2 of 240")
        assert session.predictions[row] == "kite"
        session.answer(7, "swift")
        expect(page.locator("#count")).to_contain_text("3 of 240")
    shown = session.show()
    assert pd.read_csv(shown.answers)["label"].tolist() == ["kite", "swift"]
    shown.close()
    with pytest.raises(urllib.error.URLError):
        Client(shown.url).request("about")


def test_only_a_notebooks_page_may_be_framed(serve, frame):
    def framers(client):
        with client.open("about") as reply:
            return reply.headers["Content-Security-Policy"].partition("frame-ancestors ")[2]

    assert framers(serve("birds.csv")) == "'none'"
    session = ulmus.Session(frame)
    page = session.show()
    assert framers(Client(page.url)) == "http://127.0.0.1:* http://localhost:*"
    port = Client(page.url).port
    page = session.show(port=port, proxy="https://hub.example.org/proxy/")
    assert page.url.startswith("https://hub.example.org/proxy/")
    local = Client(page.url.replace("https://hub.example.org", f"http://127.0.0.1:{port}"))
    assert framers(local) == "https://hub.example.org"
    assert local.request("about", Host="other.example.org")[0] == 403
    page.close()


@pytest.mark.parametrize("form", [pd.DataFrame, np.asarray, scipy.sparse.csr_array])
def test_a_cell_that_is_run_again_resumes_from_the_sheet(frame, form):
    x = form(frame[["wing", "mass"]].to_numpy())
    values = frame["wing"] * 2
    first = ulmus.Session(x, task="regress").show()
    rows = Client(first.url).answer_questions(values, 8)
    session = ulmus.Session(x, task="regress")
    page = session.show()
    assert not first.is_open and "Resumed from 8 answers" in page._repr_html_()
    assert session.predictions[rows].tolist() == values[rows].tolist()
    got = pd.read_csv(io.BytesIO(Client(page.url).request("download/rows")[1]))
    assert got["ulmus_predicted"].tolist() == pytest.approx(session.predictions, rel=1e-3)
    page.close()


def test_the_page_refuses_what_it_cannot_save(frame):
    with pytest.raises(ValueError, match="one value for each row"):
        ulmus.Session(frame, frame[["wing", "mass"]], task="regress").show()
    with pytest.raises(ValueError, match="proxy needs port"):
        ulmus.Session(frame).show(proxy="https://hub.example.org/")
