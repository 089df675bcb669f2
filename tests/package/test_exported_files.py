"""JSON, Parquet and labelling tools' exports give the clean file's result."""

import datetime
import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

NO_ENCODER = ["--encoder=none", "-o", "out.jsonl"]


def save_lines(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))


def predictions(run, *arguments):
    run("label", *arguments, *NO_ENCODER)
    return pd.read_json("out.jsonl", lines=True).filter(like="ulmus_").to_numpy().tolist()


def choice(label, **more):
    result = {"from_name": "topic", "type": "choices", "value": {"choices": [label]}}
    return {"result": [result], **more}


def studio(k, text, label):
    skipped = choice("wrong", was_cancelled=True)
    annotations = [skipped, choice(label)] if label else [skipped]
    return {"id": k, "annotations": annotations, "data": {"text": text}, "predictions": []}


def studio_short(k, text, label):
    done = {"topic": label, "annotator": 1, "annotation_id": k, "lead_time": k / 7} if label else {}
    return {"text": text, "id": k} | done


def doccano(k, text, label):
    return {"id": k, "text": text, "label": [label] if label else [], "Comments": []}


def prodigy(k, text, label):
    options = [{"id": "login", "text": "Login"}]
    task = {"text": text, "_input_hash": k, "options": options, "accept": [label or "login"]}
    return task | {"answer": "accept" if label else "ignore", "_timestamp": k}


def plain(k, text, label):
    return {"label": label, "text": text}


@pytest.mark.parametrize("export", [studio, studio_short, doccano, prodigy, plain])
@pytest.mark.parametrize("is_array", [True, False])
def test_an_export_as_data_and_as_labels(run, topics, export, is_array):
    frame = topics[0].set_axis(["text", "label"], axis=1).drop_duplicates("text")
    frame.to_csv("clean.csv", index=False)
    frame.assign(label=None).to_csv("bare.csv", index=False)
    labels = [label if isinstance(label, str) else None for label in frame.label]
    records = list(map(export, range(len(frame)), frame.text, labels))
    save_lines("t.json", records)
    if is_array:
        Path("t.json").write_text(json.dumps(records, indent=1))
    clean = predictions(run, "clean.csv")
    assert predictions(run, "bare.csv", "--labels=t.json") == clean
    assert predictions(run, "t.json") == clean
    run("label", "t.json", "--encoder=none", "-o", "t.json")
    written = json.loads(Path("t.json").read_text())
    assert [
        {key: row[key] for key in r} for row, r in zip(written, records, strict=True)
    ] == records


def test_annotations_that_disagree_give_no_label(run, topics):
    tasks = list(map(studio, range(150), topics[0].message, topics[1].tolist()))
    tasks[4]["annotations"] = [choice("login"), choice("billing")]
    tasks[5]["annotations"] = [choice("login"), choice("billing", ground_truth=True)]
    save_lines("t.json", tasks)
    said = run("label", "t.json", *NO_ENCODER).stderr
    assert "disagree, first in row 5" in said and "149 of 150 rows have a label" in said
    assert pd.read_json("out.jsonl", lines=True).ulmus_predicted[5] == "billing"


def test_prodigys_binary_answers_are_two_classes(run, topics):
    answers = ["accept" if topic == "login" else "reject" for topic in topics[1]]
    tasks = zip(topics[0].message, answers, strict=True)
    save_lines(
        "t.jsonl", ({"text": t, "_input_hash": 1, "label": "login", "answer": a} for t, a in tasks)
    )
    assert [row[0] for row in predictions(run, "t.jsonl")[:3]] == ["not login"] * 2 + ["login"]


def test_optional_keys_do_not_become_the_target(run):
    records = [{"x": k % 2 + k / 99, "vip": k % 3 == 0, "kind": "ab"[k % 2]} for k in range(30)]
    del records[0]["kind"], records[1]["vip"]
    save_lines("t.jsonl", records)
    assert "the target is column 'kind'" in run("label", "t.jsonl").stderr
    save_lines("t.jsonl", records[:2] * 9)
    assert "--target" in run("label", "t.jsonl", status=1).stderr


def test_data_without_labels_is_refused_before_it_is_encoded(run, topics):
    topics[0].assign(topic=None).to_csv("t.csv", index=False)
    assert "no row has a label" in run("label", "t.csv", "--encoder=absent/", status=1).stderr


@pytest.fixture
def table():
    x = np.random.default_rng(0).normal(size=(60, 3)).round(3)
    kinds = ["ab"[int(row[0] > 0)] if k % 3 == 0 else None for k, row in enumerate(x)]
    return pa.table({"u": x[:, 0], "v": x[:, 1], "w": x[:, 2], "kind": kinds})


def test_a_folder_of_parts_is_one_table(run, table):
    sites = ["north"] * 55 + ["south"] * 5
    pq.write_table(table.add_column(0, "site", [sites]), "whole.parquet")
    for k in range(12):
        (folder := Path(f"parts/site={sites[5 * k]}")).mkdir(parents=True, exist_ok=True)
        pq.write_table(table.slice(5 * k, 5), folder / f"part.{k}.parquet")
    Path("parts/_SUCCESS").touch()
    assert run("label", "parts").stdout == run("label", "whole.parquet", "--save=m").stdout
    whole = run("predict", "m", "whole.parquet").stdout
    assert run("predict", "m", "parts", "--max-memory=180005KB").stdout == whole
    assert "a part of the input" in run("label", "parts", "-o", "parts/o.parquet", status=2).stderr


def test_tensors_and_empty_lists_are_vectors(run, table):
    x = np.column_stack(table.columns[:3])
    for vectors in (pa.FixedShapeTensorArray.from_numpy_ndarray(x), [*x.tolist()[:-1], []]):
        pq.write_table(pa.table({"v": vectors, "kind": table["kind"]}), "t.parquet")
        assert "60 rows with 3 numeric columns" in run("label", "t.parquet").stderr


def test_a_last_object_with_an_empty_vector_is_a_row(run, table):
    vectors = [*np.column_stack(table.columns[:3]).tolist()[:-1], []]
    kinds = table["kind"].to_pylist()
    save_lines("t.jsonl", ({"v": v, "kind": kind} for v, kind in zip(vectors, kinds, strict=True)))
    assert "60 rows with 3 numeric columns" in run("label", "t.jsonl").stderr


def test_results_in_json_that_were_edited_are_not_replaced(run, table):
    pq.write_table(table, "t.parquet")
    for _ in range(2):
        run("label", "t.parquet", "-o", "out.jsonl")
    rows = list(map(json.loads, Path("out.jsonl").read_text().splitlines()))
    save_lines("out.jsonl", [rows[0] | {"u": 99.5}, *rows[1:]])
    assert "would be lost" in run("label", "t.parquet", "-o", "out.jsonl", status=2).stderr


def test_categories_that_pandas_declares_stay_so(run, table):
    frame = table.to_pandas().assign(u=pd.Categorical([10115, 50667, 80331] * 20))
    frame.to_parquet("t.parquet")
    assert "1 categorical column ('u')" in run("label", "t.parquet").stderr


def test_sparks_timestamps_keep_their_year(run, table):
    ends = [datetime.datetime(9999, 12, 31), datetime.datetime(2024, 1, 8)] * 30
    table = table.add_column(0, "end", [ends])
    pq.write_table(table, "t.parquet", use_deprecated_int96_timestamps=True)
    run("label", "t.parquet", "-o", "out.parquet")
    assert pq.read_table("out.parquet")["end"].to_pylist() == ends


def test_json_output_is_valid_and_keeps_digits(run, table):
    ratios = [float("inf"), float("nan"), 0.5] * 20
    amounts = [Decimal(f"1234567890123456.7{k:02}") for k in range(60)]
    pq.write_table(table.add_column(0, "r", [ratios]).add_column(0, "a", [amounts]), "t.parquet")
    run("label", "t.parquet", "--ignore=r", "-o", "out.json")
    rows = json.loads(Path("out.json").read_text(), parse_float=Decimal, parse_constant=pytest.fail)
    assert [row["a"] for row in rows] == amounts
    assert [row["r"] for row in rows[:3]] == ["Infinity", None, 0.5]


@pytest.mark.parametrize("cell", [1, "a long text " * 4000], ids=["rows", "texts"])
def test_parquet_past_the_memory_limit_is_refused(run, cell):
    n_rows = 3_000_000 if cell == 1 else 20_000
    column = pa.DictionaryArray.from_arrays(np.zeros(n_rows, np.int8), [cell])
    pq.write_table(
        pa.table({"x": column, "y": np.zeros(n_rows, bool)}), "t.parquet", store_schema=False
    )
    said = run("evaluate", "t.parquet", "--max-memory=200MB", status=1).stderr
    assert "the limit is 200 MB" in said and "damaged" not in said
    pq.write_table(pa.table({"x": range(10), "y": [0] * 5 + [1] * 5}), "t.parquet")
    assert "Read 10 rows" in run("label", "t.parquet", "--max-memory=200MB").stderr


def test_an_export_with_two_questions_asks_for_the_target(run, topics):
    tasks = list(map(studio, range(150), topics[0].message, topics[1].tolist()))
    for k, task in enumerate(tasks):
        urgency = {"from_name": "urgency", "type": "rating", "value": {"rating": k % 2}}
        task["annotations"][1]["result"].append(urgency)
    save_lines("t.json", tasks)
    topics[0].message.rename("text").to_csv("t.csv", index=False)
    for line in (["t.json"], ["t.csv", "--labels=t.json"]):
        assert "'topic', 'urgency' holds" in run("label", *line, status=1).stderr
        assert [row[0] for row in predictions(run, *line, "--target=topic")] == list(topics[1])
