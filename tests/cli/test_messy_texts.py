"""Markup and recurring sentences do not count, unless they tell the class."""

from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

FOOTERS = [
    "Sent from my phone, so please excuse any typing errors.",
    "This message is private. If it reached you by mistake, delete all {} copies.",
    "Open Monday to Friday from nine to five! Follow us for news and offers.",
    "Think of the trees before you print this\nA registered charity, number {}",
]
WRAPPERS = [
    "<html><style>p {{color: red}}</style><!-- a > b --><P class='x'>{}</P></html>",
    '<table width="100%"><tr><td>{}&nbsp;</td></tr></table>',
    "<b>{}</b><br/>",
]


def results(command, *arguments):
    rows = pd.read_csv(StringIO(command(*arguments, "--probabilities").stdout))
    return rows.filter(like="ulmus_probability").to_numpy()


def with_footer(k, text):
    return f"Hello,\n{text}\n-- \n{FOOTERS[k % 4].format(k)}"


@pytest.mark.parametrize("mess", [with_footer, lambda k, text: WRAPPERS[k // 3 % 3].format(text)])
def test_messy_texts_give_the_plain_results_and_so_do_new_ones(command, topics, mess):
    frame = topics[0].drop_duplicates("message")
    frame.to_csv("plain.csv", index=False)
    messy = frame.assign(message=[mess(k, text) for k, text in enumerate(frame.message)])
    messy.to_csv("messy.csv", index=False)
    messy[:2].to_csv("new.csv", index=False)
    wanted = results(command, "label", "plain.csv", "--save=plain")
    np.testing.assert_allclose(
        results(command, "label", "messy.csv", "--save=m"), wanted, atol=1e-5
    )
    wanted = results(command, "predict", "plain", "plain.csv")[:2]
    np.testing.assert_allclose(results(command, "predict", "m", "new.csv"), wanted, atol=1e-5)
    reasons = pd.read_csv(StringIO(command("predict", "m", "messy.csv", "--explain").stdout))
    assert not reasons.ulmus_reason.str.contains("Hello|phone|trees|table", na=False).any()


def test_entities_are_read_and_angle_brackets_that_are_no_tags_stay(command):
    texts = {"café < thé": "drink", "a vector<int> or <bool>": "code", "int bool": "other"}
    pd.DataFrame([*texts.items()] * 2, columns=["text", "kind"]).to_csv("t.csv", index=False)
    command("train", "t.csv", "--text=text", "--method=kelm", "-o", "m")
    new = ["café < thé", "caf&eacute; &lt; th&#233;", "<i>caf&#xE9;</i> < thé", "a <bool>", "a"]
    pd.DataFrame({"text": new}).to_csv("new.csv", index=False)
    found = results(command, "predict", "m", "new.csv")
    assert (found[1:3] == found[0]).all() and (found[3] != found[4]).any()


@pytest.mark.parametrize("method", ["auto", "kelm"])
def test_a_recurring_sentence_that_tells_the_class_is_used(command, topics, method):
    frame = topics[0]
    kind = np.random.default_rng(1).integers(4, size=len(frame))
    texts = [f"{FOOTERS[k].format(7)}\n{text}" for k, text in zip(kind, frame.message, strict=True)]
    given = pd.Series(kind).map("form {}".format)
    pd.DataFrame({"text": texts, "kind": given.where(given.index < 24)}).to_csv(
        "t.csv", index=False
    )
    for line in (["label", "--method", method, "--save=m"], ["predict", "m"]):
        assert (results(command, *line, "t.csv").argmax(axis=1) == kind).all()


def test_a_recurring_sentence_that_names_a_class_stays(command):
    kind = np.random.default_rng(1).integers(3, size=150)
    hosts = [
        "".join(letters) for letters in np.random.default_rng(2).choice([*"bgjmqvw"], (150, 6))
    ]
    alerts = np.array(["CPU load is high.", "The disk is full.", "One fan has stopped at last."])[
        kind
    ]
    frame = pd.DataFrame(
        {"text": [f"{a} See host {h}." for a, h in zip(alerts, hosts, strict=True)]}
    )
    frame.to_csv("t.csv", index=False)
    assert (results(command, "label", "t.csv", "--classes=cpu,disk,fan").argmax(1) == kind).all()
    names = "--classes=processor,storage,cooling"
    assert "left out what recurs" not in command("label", "t.csv", names).stderr
    firsts = [list(kind).index(k) for k in range(3)]
    frame.assign(kind=pd.Series([*"abc"], firsts)).to_csv("one.csv", index=False)
    assert (results(command, "label", "one.csv").argmax(1) == kind).all()
    # Two labels of one template show that it does not tell their classes.
    twins = np.flatnonzero(kind == 0)[:2]
    frame.assign(kind=pd.Series([*"ab"], twins)).to_csv("few.csv", index=False)
    assert "label two rows of each class" in command("label", "few.csv", "-q").stderr


def test_a_model_of_texts_opens_no_document_and_says_so(command, topics):
    topics[0].to_csv("t.csv", index=False)
    command("train", "t.csv", "-o", "m")
    Path("a.txt").write_text("my invoice")
    Path("new.csv").write_text("message\na.txt\n")
    assert "paths of documents" in command("predict", "m", "new.csv", "-q").stderr


@pytest.fixture
def listed_documents(topics):
    """A table of texts, and the same with the path of a document in place of each."""
    frame = topics[0].drop_duplicates("message").reset_index(drop=True)
    Path("in/letters").mkdir(parents=True)
    for k, text in enumerate(frame.message):
        Path(f"in/letters/{k}.txt").write_text(text)
    frame.to_csv("texts.csv", index=False)
    return frame.assign(message=[f"letters/{k}.txt" for k in frame.index])


def test_a_column_of_documents_gives_the_results_of_their_texts(command, listed_documents):
    listed_documents.to_csv("in/paths.csv", index=False)
    wanted = results(command, "label", "texts.csv")
    np.testing.assert_array_equal(results(command, "label", "in/paths.csv", "--save=m"), wanted)
    np.testing.assert_array_equal(
        results(command, "predict", "m", "in/paths.csv"),
        results(command, "predict", "m", "texts.csv"),
    )


def test_a_document_beside_other_columns_may_be_missing(command, listed_documents):
    listed_documents.insert(0, "size", listed_documents.index % 7)
    listed_documents.to_csv("in/paths.csv", index=False)
    Path("in/letters/40.txt").unlink()
    assert "40.txt: cannot open it" in command("label", "in/paths.csv", "-q").stderr
    assert np.isfinite(results(command, "label", "in/paths.csv")).all()
    for path in Path("in/letters").iterdir():
        path.write_text("")
    assert "left out, as no document can be read" in command("label", "in/paths.csv", "-q").stderr


@pytest.mark.posix
def test_reports_are_as_private_as_documents_outside_the_folder(command, listed_documents):
    whole = listed_documents.message.map(lambda path: Path("in", path).resolve())
    Path("lists").mkdir()
    listed_documents.assign(message=whole).to_csv("lists/paths.csv", index=False)
    Path("in/letters").chmod(0o700)
    command("label", "lists/paths.csv", "--explain", "-o", "out.csv")
    assert Path("out.csv").stat().st_mode & 0o077 == 0
