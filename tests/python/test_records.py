"""Dicts as rows, the web service that they serve, and reviews as frames."""

import asyncio
import json
import re

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import ulmus


@pytest.fixture
def orders():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "size": random.normal(size=90).round(2),
            "zone": random.choice(["north", "south"], 90),
            "day": (np.datetime64("2024-01-01") + random.integers(300, size=90)).astype(str),
        }
    )
    return frame, np.where(frame["size"] + (frame["zone"] == "north") > 0.5, "late", "early")


def test_dicts_give_what_their_frame_gives(orders):
    frame, y = orders
    model = ulmus.ELMClassifier().fit(frame, y)
    records = frame.iloc[:, ::-1].assign(extra=1).to_dict("records")
    expected = model.predict_proba(frame)
    np.testing.assert_allclose(model.predict_proba(records), expected)
    np.testing.assert_allclose(model.predict_proba(records[3]), expected[3:4], rtol=1e-5)
    fitted = ulmus.ELMClassifier().fit(frame.to_dict("records"), y)
    np.testing.assert_allclose(fitted.predict_proba(frame), expected)

    gap = frame[:90].assign(zone=frame["zone"].mask(frame.index == 0))
    records[0]["zone"] = None
    np.testing.assert_allclose(model.predict_proba(records), model.predict_proba(gap))
    alone = model.predict_proba(records[0])
    np.testing.assert_allclose(alone, model.predict_proba(gap)[:1], rtol=1e-5)


def test_dicts_that_cannot_be_matched_are_refused(orders):
    frame, y = orders
    model = ulmus.ELMClassifier().fit(frame, y)
    row = frame.iloc[0].to_dict()
    for bad, cause in [
        ({"size": 1, "day": row["day"]}, "zone"),
        (frame.to_dict("list"), "one row"),
        ([row, {"size": 1, "day": row["day"], "zoen": "north"}], "lack the key 'zone'"),
        ([], "no rows"),
        ([row, 3], "mixes"),
        ({0: 1}, "names"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.predict(bad)
    with pytest.raises(ValueError, match="no names"):
        ulmus.ELMClassifier().fit(np.eye(4)[:, :2], [0, 1, 0, 1]).predict({"b": 0, "a": 1})


async def post(app, body):
    sent = []

    async def receive():
        return {"type": "http.request", "body": body}

    async def send(message):
        sent.append(message)

    await app({"type": "http", "method": "POST", "path": "/", "headers": []}, receive, send)
    return sent[0]["status"], json.loads(sent[1]["body"])


@pytest.fixture
def service(root, tmp_path, monkeypatch):
    """Serves a model as the docs do, and returns a function that posts a body to it."""
    monkeypatch.chdir(tmp_path)

    def start(model):
        model.save("model.ulmus")
        names = {}
        exec(re.search(r"```py\n(.*?)```", (root / "docs/python.md").read_text(), re.S)[1], names)
        return lambda body: asyncio.run(post(names["app"], body.encode()))

    return start


def test_the_web_service_in_the_docs_answers(service, orders):
    frame, y = orders
    model = ulmus.ELMClassifier().fit(frame, y)
    answer = service(model)
    columns = {"predicted": model.predict(frame), "accepted": model.accepted(frame, 0.9)}
    expected = pd.DataFrame(columns).to_dict("records")
    assert answer(frame.to_json(orient="records")) == (200, expected)
    assert answer(frame.iloc[0].to_json()) == (200, expected[:1])
    assert answer(json.dumps(frame.iloc[0].to_dict() | {"zone": "\ud83d"}))[0] == 200
    for bad in ("{", "[]", "3", "null", '"text"', '{"size": 1}'):
        assert answer(bad)[0] == 400


@pytest.mark.filterwarnings("ignore:.*missing or new")
def test_the_web_service_accepts_no_class_for_a_null_text(service):
    y = np.resize(["bills"] * 9 + ["trips"], 200)
    words = {"bills": "Pay invoice {} by bank transfer", "trips": "Flight {} leaves the airport"}
    frame = pd.DataFrame({"text": [words[topic].format(k) for k, topic in enumerate(y)]})
    answer = service(ulmus.ELMClassifier(encoder="none").fit(frame, y))
    status, rows = answer(json.dumps([{"text": text} for text in (frame["text"][0], None, "")]))
    assert status == 200 and [row["accepted"] for row in rows] == [True, False, False]
    assert answer('{"text": null}') == (200, rows[1:2])


@pytest.mark.parametrize("convert", [pd.DataFrame.copy, pl.from_pandas, pa.Table.from_pandas])
def test_a_review_of_a_frame_has_its_rows(orders, convert):
    frame, y = orders
    surest = frame["size"].idxmax()
    y[surest] = "early"
    review = ulmus.SemiSupervisedELMClassifier().fit(convert(frame), y).review()
    assert type(review.frame) is type(convert(frame))
    got = review.frame if convert is pd.DataFrame.copy else review.frame.to_pandas()
    assert got["size"].tolist() == frame["size"][review.rows].tolist()
    assert got.iloc[0].tolist()[-3:] == ["early", "late", review.doubts[0]]
