"""Whole jobs in the pip command, as the wheels must do them on every system."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pandas as pd
import pytest

from ulmus import _extras

ULMUS = [sys.executable, "-m", "ulmus"]
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows minds an open file")


@pytest.fixture(autouse=True)
def tickets(root, tmp_path, monkeypatch):
    """In a folder whose name no one code page can spell."""
    folder = tmp_path / "Zoë's 票据 папка"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.delenv("PYTHONUTF8", raising=False)
    shutil.copy(root / "examples/tickets.csv", "заявки.csv")
    return pd.read_csv("заявки.csv")


def ulmus(*words, status=0):
    """What it said goes to a file, as Wine's desktop would inherit a pipe and hold it open."""
    with TemporaryFile("w+", encoding="utf-8") as log:
        result = subprocess.run([*ULMUS, *words], stdout=log, stderr=log)
        log.seek(0)
        said = log.read()
    assert result.returncode == status, said
    return said


@contextmanager
def serving(*words):
    line = [*ULMUS, "serve", *words, "--no-browser", "--encoder=none"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        url = server.stdout.readline().strip()
        opener = build_opener(ProxyHandler({}))
        try:
            yield lambda **sent: json.load(opener.open(url + "action", json.dumps(sent).encode()))
        finally:
            server.kill()


def test_a_workbook_of_texts_is_labelled(root, tickets):
    tickets.to_excel("票.xlsx", index=False)
    assert "Encoded 64 texts" in ulmus("label", "票.xlsx", "-o", "färdig.xlsx")
    truth = pd.read_csv(root / "examples/tickets-truth.csv").topic
    assert (pd.read_excel("färdig.xlsx").ulmus_predicted == truth).mean() > 0.85


@pytest.mark.parametrize("sheet", ["ответы.csv", "ответы.xlsx"])
def test_the_page_saves_and_resumes(tickets, sheet):
    rows = tickets.index[tickets.topic.isna()][:2].tolist()
    for n_before, row in enumerate(rows):
        with serving("заявки.csv", "--answers", sheet) as act:
            state = act(action="state")
            assert state["n_labeled"] == tickets.topic.count() + n_before
            act(action="answer", revision=state["revision"], rows=[row], label="Rückgabe")
            assert "another server" in ulmus(
                "serve", "заявки.csv", "--answers", sheet, "--encoder=none", status=1
            )
    saved = (pd.read_csv if sheet.endswith("csv") else pd.read_excel)(sheet)
    assert saved.ulmus_row.tolist() == [row + 1 for row in rows]
    assert saved.iloc[:, -1].tolist() == ["Rückgabe"] * 2


@on_windows
def test_an_output_that_is_open_elsewhere_keeps_the_result(tickets):
    line = ["label", "заявки.csv", "--encoder=none", "-o", "done.xlsx"]
    ulmus(*line)
    earlier = Path("done.xlsx").read_bytes()
    with Path("done.xlsx").open("r+b"):
        said = ulmus(*line, "--probabilities", status=1)
    assert "open in another program, such as Excel" in said and "'done (2).xlsx'" in said
    assert Path("done.xlsx").read_bytes() == earlier
    assert pd.read_excel("done (2).xlsx").shape[1] > pd.read_excel("done.xlsx").shape[1]
    assert sorted(path.name for path in Path().iterdir()) == [
        "done (2).xlsx",
        "done.xlsx",
        "заявки.csv",
    ]


@on_windows
def test_the_kept_result_passes_over_a_folder_of_its_name(tickets):
    Path("done (2).csv").mkdir()
    with Path("done.csv").open("w"):
        said = ulmus("label", "заявки.csv", "--encoder=none", "-o", "done.csv", status=1)
    assert "'done (3).csv'" in said and len(pd.read_csv("done (3).csv")) == len(tickets)


@on_windows
def test_an_answer_waits_for_an_open_sheet_to_close(tickets):
    first, second = tickets.index[tickets.topic.isna()][:2].tolist()
    with serving("заявки.csv", "--answers", "ответы.csv") as act:

        def answer(row):
            act(action="answer", revision=act(action="state")["revision"], rows=[row], label="a")

        answer(first)
        with Path("ответы.csv").open("r+b"), pytest.raises(HTTPError) as refusal:
            answer(second)
        assert "open in another program" in refusal.value.read().decode()
        answer(second)
    assert [path.name for path in Path().glob("ответы*")] == ["ответы.csv"]
    assert pd.read_csv("ответы.csv").ulmus_row.tolist() == [first + 1, second + 1]


@pytest.fixture
def share(tmp_path):
    """Wine keeps the folders of servers in its prefix."""
    if "WINEPREFIX" not in os.environ or sys.platform != "win32":
        pytest.skip("only Wine can pretend that a folder is on a server")
    servers = Path(f"Z:{os.environ['WINEPREFIX']}/dosdevices/unc")
    for server in ("ours", "theirs"):
        (servers / server / tmp_path.name).mkdir(parents=True, exist_ok=True)
    return lambda server: Path(rf"\\{server}\{tmp_path.name}")


def test_a_table_on_a_server_is_labelled_and_leads_to_no_other_server(share, tickets):
    for row, text in enumerate(tickets.message):
        paths = [share(server) / f"{row}.txt" for server in ("ours", "theirs")]
        for path in paths:
            path.write_text(text, encoding="utf-8")
        tickets.loc[row, "message"] = str(paths[row == 5])
    tickets.to_csv(share("ours") / "t.csv", index=False)
    output = share("ours") / "done.csv"
    said = ulmus("label", share("ours") / "t.csv", "--encoder=none", "-o", output)
    assert "theirs" in said and said.count("cannot open it") == 1
    assert pd.read_csv(output).ulmus_predicted.count() == len(tickets)


def test_advice_names_the_packages_that_are_missing(monkeypatch):
    wanted = ['numpy>=1; extra == "x"', 'not-here>=2; extra == "x"', 'nor-here[c]; extra == "x"']
    monkeypatch.setattr("importlib.metadata.requires", lambda _: [*wanted, 'other; extra == "y"'])
    monkeypatch.setattr(sys, "executable", "my env/python")
    advice = r'run "my env/python" -m pip install not-here "nor-here\[c]"$'
    with pytest.raises(ValueError, match=f"needs not_here; {advice}"):
        _extras.require("not_here.part", "x")


def test_a_failed_import_shows_its_cause(monkeypatch):
    Path("broken.py").write_text("raise ImportError('DLL load failed')")
    monkeypatch.syspath_prepend(Path.cwd())
    with pytest.raises(ValueError, match=r"broken is installed, but .* \(DLL load failed\)"):
        _extras.require("broken", "text")
