import re

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits, make_blobs

import ulmus


def read_on(session, truth, count):
    rows = []
    for _ in range(count):
        rows.extend(session.suggest())
        session.answer(rows[-1], truth[rows[-1]])
    return rows


@pytest.fixture
def tickets(topics):
    """Ten of 110 are about a login."""
    frame, truth = topics
    is_kept = (truth != "login") | (np.arange(len(truth)) < 30)
    return frame.loc[is_kept, ["message"]], truth[is_kept]


@pytest.mark.parametrize(("find", "description"), [("login", None), (7, "password")])
def test_a_name_or_a_description_starts_the_search(tickets, find, description):
    frame, truth = tickets
    session = ulmus.Session(frame, find=find, description=description, encoder="none")
    rows = read_on(session, [find if topic == "login" else "no" for topic in truth], 12)
    assert truth[rows[0]] == "login"
    assert session.progress[:3] == (12, 10, 98)


def test_a_text_and_other_columns_are_searched_together(tickets):
    frame, truth = tickets
    frame = frame.assign(plan=np.resize(["free", "paid", "team", "trial", "old"], len(frame)))
    is_sought = (truth == "billing") & (frame["plan"] == "paid").to_numpy()
    session = ulmus.Session(frame, find=1, description="invoice", encoder="none")
    read_on(session, is_sought.astype(int), 2 * is_sought.sum() + 5)
    assert session.progress.n_found == is_sought.sum()


def test_a_class_between_the_others_is_found():
    x, y = make_blobs([300, 12, 300], centers=[(-6, -6), (0, 0), (6, 6)], random_state=0)
    session = ulmus.Session(x, find=1)
    session.answer(np.argmax(y == 1), 1)
    read_on(session, y, 20)
    assert session.progress.n_found == 12


def test_the_stop_has_its_recall_and_leaves_no_fair_label():
    x, y = load_digits(return_X_y=True)
    session = ulmus.Session(x, find=8, recall=0.9)
    assert session.progress[:6] == (0, 0, len(y), None, len(y), False)
    while not session.progress.may_stop:
        for row in session.suggest(10):
            session.answer(row, y[row])
    progress = session.progress
    left = np.sum(y == 8) - progress.n_found
    assert left <= progress.most_remaining <= progress.n_found / 9
    assert abs(progress.remaining - left) < 5
    assert progress.n_read < len(y) / 2
    assert session.model().estimate_ is None


def test_only_the_likeliest_rows_count_towards_the_stop():
    x, y = make_blobs([20, 280], random_state=0)
    session = ulmus.Session(x, np.where(np.arange(300) < 200, y, -1), find=0)
    for row in session.suggest(80, random=True):
        session.answer(row, y[row])
    assert session.progress.most_remaining == session.progress.n_unread == 20


def test_an_answer_that_is_taken_back_is_unread_again():
    x, y = make_blobs([20, 80], random_state=0)
    session = ulmus.Session(x, find=0)
    read_on(session, y, 30)
    before = session.progress
    (row,) = read_on(session, y, 1)
    session.answer(row, None)
    assert session.progress == before
    assert session.suggest()[0] == row


@pytest.mark.parametrize("find", [None, 0])
@pytest.mark.parametrize("random", [False, True])
def test_a_skipped_row_is_never_suggested_again(find, random):
    x, y = make_blobs(30, random_state=0)
    session = ulmus.Session(x, find=find)
    read_on(session, y, 6)
    skipped = session.suggest(random=random)[0]
    session.skip(skipped)
    session.skip(skipped)
    rows = session.suggest(30, random=random)
    assert len(set(rows)) == 23
    assert skipped not in rows
    with pytest.raises(ValueError, match="there is no row 30"):
        session.skip(30)


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"find": " "}, "needs the name of a class"),
        ({"find": ["a", "b"]}, "one class"),
        ({"find": "a", "recall": 95}, "such as 0.95"),
        ({"find": "a", "description": "red"}, "needs a column of free text"),
        ({"find": "c", "classes": ["a", "b"]}, "is not among"),
        ({"description": "red"}, "needs find"),
        ({}, "only a session with find"),
    ],
)
def test_a_bad_search_is_refused(keywords, words):
    with pytest.raises(ValueError, match=words):
        _ = ulmus.Session(pd.DataFrame(make_blobs(30, random_state=0)[0]), **keywords).progress


def test_the_example_in_the_docs_runs(root):
    names = {}
    exec(re.search(r"```python\n(.*?)```", (root / "docs/finding.md").read_text(), re.S)[1], names)
    assert names["session"].progress.n_found >= 0.95 * np.sum(names["digits"] == 8)
