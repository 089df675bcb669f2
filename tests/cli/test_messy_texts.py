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
    frame.assign(kind=pd.Series(["a", "b"])).to_csv("few.csv", index=False)
    assert "label two rows of each class" in command("label", "few.csv", "-q").stderr


def test_paths_of_documents_are_not_taken_for_their_texts_in_silence(command, topics):
    topics[0].to_csv("t.csv", index=False)
    command("train", "t.csv", "-o", "m")
    Path("a.txt").write_text("my invoice")
    Path("new.csv").write_text("message\na.txt\n")
    assert "paths of documents" in command("predict", "m", "new.csv", "-q").stderr
