"""The page with --learn-from: last week's answers teach, and are never shown."""

import io
import json

import pandas as pd
import pytest
from browsing import press, sheet, shown_row
from playwright.sync_api import expect


@pytest.fixture
def week(serve, birds):
    """A server for the last 90 birds, after 30 answers for the others, and their kinds."""
    rows = pd.read_csv("birds.csv")
    rows[:150].to_csv("old.csv", index=False)
    rows[150:].drop(columns="kind").to_csv("new.csv", index=False)
    earlier = serve("old.csv")
    earlier.answer_questions(birds, 30)
    earlier.kill()
    return serve("new.csv", "--learn-from=old.csv", "--learn-from=old.answers.csv"), birds[150:]


def test_the_first_question_has_a_guess_from_last_week(week, tab):
    server, kinds = week
    page = tab(server, view=None)
    expect(page.locator("[data-view=label]")).to_have_attribute("aria-current", "true")
    expect(page.locator("#count")).to_have_text("0 of 90 labelled, and 30 earlier")
    rows = []
    for count in (1, 2, 3):
        rows.append(shown_row(page))
        press(page, "Enter", count)
    answers = sheet("new.answers.csv")
    assert list(answers["ulmus_row"] - 1) == rows and list(answers["kind"]) == list(kinds[rows])

    labelled = pd.read_csv(io.BytesIO(server.request("download/rows")[1]))
    assert len(labelled) == 90 and labelled["kind"].count() == 3
    assert (labelled["ulmus_predicted"] == kinds).mean() > 0.95


def test_no_view_has_an_earlier_row(week):
    server, kinds = week
    state = server.fitted()
    assert len(state["shades"]) == 90 and len(json.loads(server.request("map")[1])) == 2 * 90
    assert sum(entry["n_labeled"] + entry["n_predicted"] for entry in state["classes"]) == 90
    everything = list(range(90))
    for wanted in ({}, {"like": 0}, {"query": "wing>0"}):
        assert sorted(server.act("search", **wanted)["rows"]) == everything
    assert max(server.act("search", query="moor")["rows"]) < 90
    assert max(server.act("search", **{"class": "wren"})["rows"]) < 90
    assert sorted(row for one in server.act("clusters") for row in one["rows"]) == everything
    finding = server.act("finding", **{"class": "dove"})
    assert (finding["n_read"], finding["n_unread"]) == (0, 90)
    assert kinds[finding["row"]["row"]] == "dove"
    server.act("row", 400, row=90)
    refusal = server.change("rename", 400, name="robin", **{"class": "wren"})
    assert "--learn-from" in str(refusal)
    assert sorted(server.answer_questions(kinds, 90)) == everything
    assert server.act("state")["question"] is None
