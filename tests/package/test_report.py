"""The report, and the columns of trust in formats that only the package has."""

import html
import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import ulmus

MARKUP = "<script>alert(1)</script>\"'&{{ 7 * 7 }}$x$"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def frame():
    """300 rows, a third of them labelled. The first label is wrong."""
    random = np.random.default_rng(0)
    high = np.arange(300) % 2 == 0
    labels = np.where(high ^ (np.arange(300) == 0), MARKUP, "plain")
    size, kind = random.normal(6 * high), random.choice([f"c{MARKUP}", "d"], 300)
    return pd.DataFrame({f"a{MARKUP}": size, "b": kind}).join(
        pd.Series(labels[:100], name=f"y{MARKUP}")
    )


def test_the_report_is_one_file_in_which_text_stays_text(run, frame):
    frame.to_csv("<b>.csv", index=False)
    said = run("label", "<b>.csv", "--report=r.html", "-o", "with.csv").stderr
    run("label", "<b>.csv", "-o", "without.csv")
    assert Path("with.csv").read_bytes() == Path("without.csv").read_bytes()
    page = Page(Path("r.html").read_text())
    assert "script" not in page.tags and [link[:5] for link in page.links] == ["data:"] * 3
    assert all(name + MARKUP in page.text for name in "ay") and "<b>.csv" in page.text
    assert re.search(r"unlabelled rows: ([\d.]+%)", said)[1] in page.text
    assert re.search(r"Doubt.*?\s1plain<script>", page.text, re.S)
    for heading in ("Classes", "accepted unseen", "goes wrong", "columns count", "more labels"):
        assert heading in page.text


@pytest.mark.parametrize("count", [2, 5, 300])
@pytest.mark.parametrize("regresses", [False, True])
def test_a_report_is_drawn_from_any_number_of_labels(frame, count, regresses, tmp_path):
    x = frame.iloc[:, :2]
    y = pd.Series(np.arange(count) % 2).reindex(x.index)
    kind = ulmus.SemiSupervisedELMRegressor if regresses else ulmus.SemiSupervisedELMClassifier
    report = kind().fit(x, y).report("Trial")
    report.save(tmp_path / "r.html")
    text = Page((tmp_path / "r.html").read_text()).text
    assert "Trial" in text and ("The band is" in text) == (count >= 10)
    assert not re.search(r"\b(nan|inf|None)\b(?! stands)", text)
    assert html.unescape(re.search('srcdoc="(.*?)"', report._repr_html_(), re.S)[1]) == report.html


@pytest.mark.parametrize("count", [2, 150])
def test_a_report_on_tags_has_the_commands_figures(run, count):
    x = np.random.default_rng(0).normal(size=(400, 3))
    tags = pd.Series(["|".join(np.array([MARKUP, "up"])[row[:2] > 0]) or "none" for row in x])
    wrong = x[:150, :2].min(axis=1).argmax()
    tags[wrong] = "none"
    pd.DataFrame(x, columns=list("abc")).assign(tags=tags[:count]).to_csv("t.csv", index=False)
    said = run("label", "t.csv", "--task=multilabel", "--accept=0.9", "--report=r.html").stderr
    page = Page(Path("r.html").read_text())
    text = " ".join(page.text.split())
    assert "script" not in page.tags and MARKUP in text and "Expected micro F1" in text
    assert not re.search(r"\b(nan|inf|None|Class|Recall)\b(?! stands)", text)
    if count == 2:
        return
    assert re.search(r"unlabelled rows: ([\d.]+%)", said)[1] in text
    share, size = re.search(r"predictions \((\d+%)\).*?: ([\d.]+) of the 2", said, re.S).groups()
    assert re.search(rf"Rows accepted\d+%{share}.*another row, of 2\d\.\d{size}", text)
    assert re.search(rf"Doubt.*? {wrong + 1}none", text)
    assert "Wrongly given" in text and "the micro F1 would be" in text


def test_a_workbook_gets_the_columns_and_a_review_that_goes_back(run, frame):
    frame.to_excel("t.xlsx", index=False)
    run("label", "t.xlsx", "--accept=0.9", "--explain", "-o", "out.xlsx")
    run("label", "t.xlsx", "--accept=0.9", "--explain", "-o", "out.csv")
    book, text = pd.read_excel("out.xlsx").iloc[:, -4:], pd.read_csv("out.csv").iloc[:, -4:]
    assert list(book) == ["ulmus_accepted", "ulmus_outlier", "ulmus_reason", "ulmus_like"]
    assert book.equals(text)
    run("review", "t.xlsx", "-o", "review.xlsx")
    review = openpyxl.load_workbook("review.xlsx")
    row, *_, suggested, doubt, given = review.active[2]
    assert (row.value, suggested.value, given.value) == (1, MARKUP, "plain") and doubt.value > 0.5
    given.value = MARKUP
    review.save("review.xlsx")
    assert "corrects 1 label" in run("label", "t.xlsx", "--labels=review.xlsx").stderr


def test_an_encoders_reasons_are_the_words_that_tell_the_topic(topics):
    frame, _ = topics
    model = ulmus.SemiSupervisedELMClassifier().fit(frame[["message"]], frame["topic"])
    texts = ["Hello, please send a refund today.", "I lost the password again", None]
    assert [text.split("; ")[0] for text in model.explain(texts).texts] == [
        "refund",
        "password",
        "",
    ]


def test_a_tags_reason_is_a_word_that_speaks_for_it(topics):
    frame, truth = topics
    tags = pd.get_dummies(pd.Series(truth), dtype=int).where(
        frame.index.to_series() < 30, -1, axis=0
    )
    model = ulmus.SemiSupervisedELMClassifier().fit(frame[["message"]], tags)
    texts = ["Hello, please send a refund today.", "I lost the password again"]
    assert [text.split("; ")[0] for text in model.explain(texts).texts] == ["refund", "password"]


def test_only_its_owner_may_read_what_python_saves(frame, tmp_path):
    model = ulmus.SemiSupervisedELMClassifier().fit(frame.iloc[:, :2], frame.iloc[:, 2])
    (tmp_path / "earlier").touch()
    (tmp_path / "earlier").chmod(0o644)
    for saved in (model, model.report()):
        for path in (tmp_path / type(saved).__name__, tmp_path / "earlier"):
            saved.save(path)
            assert path.stat().st_mode & 0o777 == 0o600 and path.stat().st_size > 0
