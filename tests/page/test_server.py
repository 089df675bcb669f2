import io
import resource
import signal
import socket
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


def test_only_its_own_page_is_let_in(serve, birds):
    server = serve("birds.csv")
    origin = f"http://127.0.0.1:{server.port}"
    answer = b'{"action": "answer", "revision": 1, "rows": [0], "label": "wren"}'
    for url in (f"{origin}/", f"{origin}/action", f"{server.url[:-2]}/action", f"{origin}/%C3%A9/"):
        assert server.request(url)[0] == server.request(url, answer)[0] == 403
    for headers in (
        {"Host": f"example.com:{server.port}"},
        {"Host": "127.0.0.1.example.com"},
        {"Origin": "http://example.com"},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{server.port + 1}"},
    ):
        assert server.request("action", answer, **headers)[0] == 403
    for path in ("../guard.py", "%2e%2e/guard.py", "birds.csv"):
        assert server.request(path)[0] == 404
    for body in (b"", b"[]", b"[" * 60_000, b" " * 70_000, b'{"action": "row", "row": 240}'):
        assert server.request("action", body)[0] == 400
    assert server.request("image/0/2")[0] == 400
    assert not Path("birds.answers.csv").exists()
    assert server.request("action", answer, Origin=origin)[0] == 200
    assert server.act("undo", 400, revision=1)["error"].startswith("another tab")

    with socket.socket() as other:  # It could not be bound if the server had every interface.
        other.bind(("127.0.0.2", server.port))


def test_a_full_disk_loses_no_answer_that_was_acknowledged(serve, birds):
    server = serve("birds.csv")
    server.answer_questions(birds, 5)
    saved, state = Path("birds.answers.csv").read_bytes(), server.fitted()
    limit = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (len(saved) // 2, limit[1]))
    row = state["question"]["row"]
    assert "cannot write" in server.answer(row, "new", 400)["error"]
    assert "cannot write" in server.change("undo", 400)["error"]
    assert Path("birds.answers.csv").read_bytes() == saved
    for part in ("n_labeled", "question", "revision"):
        assert server.act("state")[part] == state[part]
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limit)
    assert server.answer(row, "new")["n_labeled"] == 6

    Path("birds.answers.csv").write_bytes(saved)
    assert "another program" in server.change("undo", 400)["error"]
    assert Path("birds.answers.csv").read_bytes() == saved


def test_a_sheet_and_a_port_have_one_server(serve, refused, birds):
    server = serve("birds.csv")
    server.answer_questions(birds, 2)
    Path("link.csv").symlink_to("birds.answers.csv")
    assert "another server" in refused("birds.csv", "--answers", "link.csv")
    assert "in use" in refused("birds.csv", "--answers", "other.csv", "--port", server.port)
    server.process.send_signal(signal.SIGINT)
    assert "holds 2 answers" in server.process.communicate()[1]
    assert server.process.returncode == 0
    assert sorted(map(str, Path().iterdir())) == ["birds.answers.csv", "birds.csv", "link.csv"]


def test_label_reads_the_sheet_as_the_page_does(serve, command, birds):
    server = serve("birds.csv", "--accept", 0.75)
    names = {"wren": '=SUM("a", b)', "lark": "1.5", "dove": "Tüb;e\\n"}
    truth = np.array([names[kind] for kind in birds])
    rows = server.answer_questions(truth, 40)
    server.answer(server.act("state")["question"]["row"], None)
    server.answer(rows[0], f"  {truth[rows[0]].upper()} ")
    for name, cause in [("NA", "no label"), (" ", "no label"), ("a\nb", "one line")]:
        assert cause in server.answer(0, name, 400)["error"]
    state = server.fitted()
    assert len(state["classes"]) == 3

    command(
        "label", "birds.csv", "--labels", "birds.answers.csv", "--accept", 0.75, "-o", "out.csv"
    )
    downloaded = pd.read_csv(io.BytesIO(server.request("download/rows")[1]))
    labelled = pd.read_csv("out.csv").drop(columns="kind")
    pd.testing.assert_frame_equal(downloaded[labelled.columns], labelled, atol=1e-4)
    assert downloaded["kind"].dropna().index.tolist() == sorted(rows)
    assert state["accepted"] == pytest.approx(
        (downloaded["ulmus_accepted"].drop(rows) == "yes").mean()
    )

    server.kill()
    pd.read_csv("birds.csv")[::-1].to_csv("birds.csv", index=False)
    resumed = serve("birds.csv")
    assert resumed.act("row", row=239 - rows[0])["label"] == truth[rows[0]]
    assert resumed.act("state")["n_labeled"] == 40


def test_classes_resume_as_they_were_beside_decimal_commas(serve, birds):
    frame = pd.read_csv("birds.csv").iloc[:, :3].rename(columns={"site": "label"})
    frame.to_csv("birds.csv", sep=";", decimal=",", index=False)
    arguments = ["birds.csv", "--target", "none", "--encoding", "cp1252"]
    server = serve(*arguments)
    assert "'Żółw' cannot be written" in server.answer(0, "Żółw", 400)["error"]
    for row, name in enumerate(
        ["1", "1.000", "2,5", "2.50", "'=a", "=a", "-b", "a;b", "007", "1e3"]
    ):
        server.answer(row, name)
    before = [server.act("row", row=row)["label"] for row in range(10)]
    server.kill()
    resumed = serve(*arguments)
    assert [resumed.act("row", row=row)["label"] for row in range(10)] == before


def test_confirmed_rows_are_settled_and_change_no_other(serve, birds):
    server = serve("birds.csv")
    server.answer_questions(birds, 12)
    before = pd.read_csv(io.BytesIO(server.request("download/rows")[1]))
    rows = [shown["row"] for shown in server.act("grid", **{"class": "lark"})]
    assert server.change("answer", rows=rows, label="lark", confirms=True)["n_labeled"] == 36
    assert not {shown["row"] for shown in server.act("grid", **{"class": "lark"})} & set(rows)
    after = pd.read_csv(io.BytesIO(server.request("download/rows")[1]))
    pd.testing.assert_frame_equal(after.drop(rows), before.drop(rows))
    assert after.iloc[rows, -6:].drop_duplicates().to_numpy().tolist() == [
        ["lark", "lark", 1, "yes", "no", "confirmed"]
    ]


def test_corrections_in_the_grid_change_no_other_row(serve, command, birds):
    server = serve("birds.csv")
    server.answer_questions(birds, 12)
    before = pd.read_csv(io.BytesIO(server.request("download/rows")[1]))
    rows = [shown["row"] for shown in server.act("grid", **{"class": "lark"})]
    server.change("answer", rows=rows, label="wren", corrects=True)
    command("label", "birds.csv", "--labels", "birds.answers.csv", "--accept", 0.9, "-o", "out.csv")
    after = pd.read_csv("out.csv").drop(columns="kind")
    downloaded = pd.read_csv(io.BytesIO(server.request("download/rows")[1]))
    pd.testing.assert_frame_equal(after, downloaded[after.columns])
    pd.testing.assert_frame_equal(downloaded.drop(rows), before.drop(rows))
    assert set(after["ulmus_predicted"][rows]) == {"wren"}


def test_the_page_and_its_report_say_when_answers_have_stopped_helping(serve, birds):
    server = serve("birds.csv")
    for count, is_done in ((24, False), (40, True)):
        server.answer_questions(birds, count)
        state = server.fitted()
        assert state["is_done"] == is_done == ("stopped helping" in state["advice"])
        report = server.request("download/report")[1].decode()
        assert state["advice"] in report and f"{state['estimate']['score']:.1%}" in report


def test_the_work_is_not_done_while_a_class_is_mostly_missed(serve, birds):
    frame = pd.read_csv("birds.csv")
    frame["kind"] = np.where(frame.index % 12 == 0, "rare", birds)
    frame.assign(kind=frame["kind"][:150]).to_csv("birds.csv", index=False)
    state = serve("birds.csv").fitted()
    assert not state["is_done"] and "most rows of 'rare' are missed" in state["advice"]


def test_a_workbook_with_labels_of_its_own(serve, birds):
    frame = pd.read_csv("birds.csv").assign(kind=[*birds[:9], *[None] * 231])
    frame.to_excel("book.xlsx", sheet_name="May", index=False)
    server = serve("book.xlsx:May", "--classes", "wren,lark,dove,owl")
    assert "not among --classes" in server.answer(20, "emu", 400)["error"]
    server.answer(0, "OWL")
    assert pd.read_csv("book-May.answers.csv").iloc[0].tolist()[-3::2] == ["given", "owl"]
    labelled = pd.read_excel(
        io.BytesIO(server.request("download/rows")[1]), "May", engine="calamine"
    )
    assert labelled["ulmus_predicted"][:2].tolist() == ["owl", birds[1]]
    assert server.change("undo")["last"] is None
    assert server.act("row", row=0)["label"] == birds[0]
    assert not Path("book-May.answers.csv").exists()


def test_the_browser_is_not_given_the_token_as_an_argument(serve, birds, monkeypatch):
    script = Path("browser.sh").absolute()
    script.write_text('#!/bin/sh\necho "$1" >part; mv part opened\n')
    script.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(script))
    server = serve("birds.csv", browser=True)
    for _ in range(600):
        if not Path("opened").exists():
            time.sleep(0.05)
    ticket = Path("opened").read_text().strip()
    assert ticket.startswith("http://127.0.0.1:") and not ticket.startswith(server.url[:-1])
    assert server.request(ticket, Host="elsewhere.example")[0] == 403
    assert server.request(ticket) == server.request("")
    assert server.request(ticket)[0] == 403
