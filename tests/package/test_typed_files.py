"""Parquet, JSON Lines and MATLAB files."""

import datetime
import io
import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.io
import scipy.sparse

N = 30
SIZES = (np.arange(N) % 2 * 20 + np.random.default_rng(0).normal(size=N)).round(3)


@pytest.mark.parametrize(
    ("classes", "kind"),
    [
        ([3, 7], pa.int8()),
        (["3", "7"], pa.string()),
        ([False, True], pa.bool_()),
        ([1, 2], pa.float64()),
    ],
)
def test_parquet_keeps_its_types(run, classes, kind):
    moments = [datetime.datetime(2024, 1, 1 + k * 7 % 28, 9, 30, 0, 5) for k in range(N)]
    table = pa.table(
        {
            "id": pa.array([2**60 + 7 * (k * 11 % N) for k in range(N)]),
            "price": pa.array([Decimal(f"{size:.2f}") for size in SIZES]),
            "vector": pa.array([[size, 1 - size] for size in SIZES], pa.list_(pa.float32())),
            "place": pa.array([{"zone": f"z{k % 3}"} for k in range(N)]),
            "level": pa.array([k % 3 for k in range(N)]).cast(pa.string()).dictionary_encode(),
            "when": pa.array(moments, pa.timestamp("us", "Europe/Oslo")),
            "took": pa.array([datetime.timedelta(minutes=k % 5 + 1) for k in range(N)]),
            "blob": pa.array([b"\xff"] * N),
            "y": pa.array([classes[k % 2] if k < 8 else None for k in range(N)], kind),
        }
    )
    pq.write_table(table, "t.parquet")
    said = run("label", "t.parquet", "-o", "out.parquet").stderr
    assert "2 categorical columns ('place.zone', 'level') and 1 date column" in said
    assert "1 duration column" in said
    assert "warning" not in said
    written = pq.read_table("out.parquet")
    assert written.select(table.column_names).equals(pq.read_table("t.parquet"))
    assert written["ulmus_predicted"].equals(pa.chunked_array([classes * (N // 2)], kind))
    run("label", "out.parquet", "-o", "again.parquet")
    assert pq.read_table("again.parquet").equals(written)


def test_each_format_gives_the_csvs_result_in_each_other(run):
    labels = ["ab"[k % 2] if k < 8 else None for k in range(N)]
    frame = pd.DataFrame({"size": SIZES, "zip": ["01234", 'a, "b"\nc'] * 15, "y": labels})
    frame.index = np.random.default_rng(0).permutation(N)
    frame.to_csv("t.csv", index=False)
    frame.to_parquet("t.parquet")
    frame.to_json("t.jsonl", orient="records", lines=True)
    frame.to_excel("t.xlsx", index=False)
    wanted = pd.read_csv(io.StringIO(run("label", "t.csv").stdout))
    readers = {
        "csv": pd.read_csv,
        "parquet": pd.read_parquet,
        "jsonl": lambda name: pd.read_json(name, lines=True),
        "xlsx": lambda name: pd.read_excel(name, engine="openpyxl"),
    }
    for source in readers:
        for ending, read in readers.items():
            run("label", f"t.{source}", "-o", f"out.{ending}")
            written = read(f"out.{ending}").reset_index(drop=True)
            pd.testing.assert_frame_equal(written.fillna(""), wanted.fillna(""), check_dtype=False)


def write_typed(columns, name):
    table = pa.table(columns)
    if name.endswith(".parquet"):
        pq.write_table(table, name, row_group_size=7)
    else:
        Path(name).write_text("".join(json.dumps(row) + "\n" for row in table.to_pylist()))


FEW_LABELS = [k % 2 if k < 8 else None for k in range(N)]


def test_parquets_numbers_keep_their_digits_in_a_csv(run):
    firsts = {
        "-128": pa.scalar(-128, pa.int8()),
        "65535": pa.scalar(65535, pa.uint16()),
        "9007199254740993": pa.scalar(2**53 + 1),
        "18446744073709551615": pa.scalar(2**64 - 1, pa.uint64()),
        "0.1": pa.scalar(0.1, pa.float32()),
        "0.30000000000000004": pa.scalar(0.1 + 0.2),
        "True": pa.scalar(True),
    }
    columns = {
        f"c{j}": pa.array([v.as_py(), None] * 15, v.type) for j, v in enumerate(firsts.values())
    }
    write_typed(columns | {"size": SIZES, "y": FEW_LABELS}, "t.parquet")
    rows = [line.split(",")[:7] for line in run("label", "t.parquet").stdout.splitlines()[1:]]
    assert rows == [list(firsts), [""] * 7] * 15


@pytest.mark.parametrize("name", ["t.parquet", "t.jsonl"])
def test_options_and_models_read_typed_numbers_as_a_csvs(run, name):
    columns = {
        "code": [2**53 + k % 2 for k in range(N)],
        "day": [20240101 + k * 7 % 28 for k in range(N)],
        "depth": [-999.9 if k % 5 == 0 else k % 4 for k in range(N)],
        "size": SIZES,
        "y": FEW_LABELS,
    }
    pd.DataFrame(columns).to_csv("t.csv", index=False)
    single = {"depth": pa.array(columns["depth"], pa.float32())} if name == "t.parquet" else {}
    write_typed(columns | single, name)
    options = ["--categorical=code", "--date=day", "--missing=-999.9", "--probabilities"]
    run("label", "t.csv", *options, "--save=m", "-o", "wanted.npy")
    run("label", name, *options, "-o", "found.npy")
    np.testing.assert_array_equal(np.load("found.npy"), np.load("wanted.npy"))
    run("predict", "m", "t.csv", "--probabilities", "-o", "wanted.npy")
    assert "warning" not in run("predict", "m", name, "--probabilities", "-o", "found.npy").stderr
    np.testing.assert_array_equal(np.load("found.npy"), np.load("wanted.npy"))


@pytest.mark.parametrize("name", ["t.parquet", "t.jsonl"])
def test_a_typed_sheet_finds_its_rows_by_their_numbers(run, name):
    ids = [10**12 + k * 11 % N for k in range(N)]
    write_typed({"id": ids, "size": SIZES, "y": FEW_LABELS}, name)
    write_typed({"size": SIZES[[20, 11]], "id": [ids[20], ids[11]], "y": [7, 8]}, "sheet" + name)
    written = pd.read_csv(io.StringIO(run("label", name, "--labels", "sheet" + name).stdout))
    assert written["ulmus_predicted"][[20, 11]].tolist() == [7, 8]


def test_parquet_in_batches_gives_what_it_gives_whole(run):
    n = 12_000
    x = np.random.default_rng(0).normal(size=(n, 3))
    columns = {
        "size": x[:, 0],
        "vector": [None if 3000 < k < 9000 else row[1:].tolist() for k, row in enumerate(x)],
        "zone": pa.array([f"z{k * 7 % 3}" for k in range(n)]).dictionary_encode(),
        "y": (x[:, 0] > 0).astype(np.int8),
    }
    pq.write_table(pa.table(columns), "t.parquet", row_group_size=5000)
    run("train", "t.parquet", "--method=elm", "--n-hidden=10", "--C=1", "-o", "m")
    for ending in ("csv", "parquet"):
        run("predict", "m", "t.parquet", "-o", f"whole.{ending}")
        run("predict", "m", "t.parquet", "-o", f"parts.{ending}", "--max-memory=180500KB")
    assert Path("parts.csv").read_bytes() == Path("whole.csv").read_bytes()
    assert pq.ParquetFile("parts.parquet").num_row_groups > 1
    assert pq.read_table("parts.parquet").to_pylist() == pq.read_table("whole.parquet").to_pylist()
    assert pq.read_schema("parts.parquet") == pq.read_schema("whole.parquet")
    flags = ["--method=elm", "--n-hidden=10", "--C=1", "--max-memory=180500KB"]
    said = run("train", "t.parquet", *flags, "-o", "m").stderr
    assert "12000 rows with 3 numeric columns" in said.replace(",", "")
    assert "It was read in batches" in said


def test_parquets_empty_last_rows_and_nameless_empty_column_do_not_count(run):
    columns = {"size": [*SIZES, None], "y": [*FEW_LABELS, None], "": [None] * (N + 1)}
    write_typed(columns, "t.parquet")
    run("label", "t.parquet", "-o", "out.parquet")
    assert pq.read_table("out.parquet")["ulmus_predicted"].to_pylist() == [0, 1] * 15 + [None]


def test_a_message_gives_parquets_row_and_jsons_line(run):
    sizes = [str(size) if k != 3 else "big" for k, size in enumerate(SIZES)]
    write_typed({"size": sizes, "y": FEW_LABELS}, "t.parquet")
    write_typed({"size": sizes, "y": FEW_LABELS}, "t.jsonl")
    Path("t.jsonl").write_text("\n{}\n" + Path("t.jsonl").read_text())
    assert "row 4" in run("label", "t.parquet", status=1).stderr
    assert "line 6" in run("label", "t.jsonl", status=1).stderr


def test_json_lines_keep_their_objects(run):
    objects = [
        {"id": 2**70 + k * 11 % N, "at": {"size": size, "tags": ["x", "é"]}, "day": "2024-01-02"}
        | ({"y": k % 2} if 2 < k < 9 else {"y": ""} if k == 9 else {})
        for k, size in enumerate(SIZES)
    ]
    Path("t.jsonl").write_text("\ufeff" + "\r\n\r\n".join(map(json.dumps, objects)))
    run("label", "t.jsonl", "-o", "out.jsonl")
    written = list(map(json.loads, Path("out.jsonl").read_text().splitlines()))
    assert [row.pop("ulmus_predicted") for row in written] == [0, 1] * (N // 2)
    assert all(type(row.pop("ulmus_confidence")) is float for row in written)
    assert written == objects


def test_a_key_that_the_first_lines_lack_keeps_its_place(run):
    rows = [{"size": 1, "tags": [], "more": None, "y": "a"}, {"size": 2, "y": None}]
    rows += [{"late": 0, "size": 9, "tags": ["x"], "more": {"k": 1}, "y": "b"}]
    Path("t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert run("label", "t.jsonl").stdout.startswith("late,size,tags,more.k,y,ulmus_predicted")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.jsonl", '{"a": 1}\n{"a": \n', "line 2 is no whole JSON object"),
        ("t.jsonl", "[1, 2]\n", "line 1 is no JSON object"),
        ("t.jsonl", "[" * 100_000, "nested deeper"),
        ("t.jsonl", "", "empty"),
        ("t.parquet", "PAR1\0PAR1", "damaged"),
        ("t.mat", "MATLAB 5.0 MAT-file", "damaged"),
    ],
    ids=range(6),
)
def test_a_bad_file_gets_one_line(run, name, text, cause):
    Path(name).write_text(text)
    said = run("label", name, status=1).stderr
    assert (cause in said, said.count("\n")) == (True, 1), said


@pytest.mark.parametrize("form", [np.asarray, np.uint8, scipy.sparse.csc_array])
def test_scipy_reads_matlab_files_as_the_native_command_does(run, command, form):
    x = np.c_[abs(SIZES) * 5, np.arange(N) % 4].round()
    y = np.where(np.arange(N) < 8, np.arange(N) % 2, np.nan)
    scipy.io.savemat("t.mat", {"fea": form(x), "gnd": y[:, None], "note": "text"})
    for line in (["t.mat"], ["t.mat:fea", "--labels=t.mat:gnd"]):
        assert run("label", *line).stdout == command("label", *line).stdout
    assert "real numbers" in run("label", "t.mat:note", status=1).stderr


def test_json_lists_of_numbers_are_refused_as_tags(run):
    frame = pd.DataFrame({"size": range(30), "tags": [[1], [1, 2], []] * 10})
    frame.to_json("numbers.jsonl", orient="records", lines=True)
    said = run("label", "numbers.jsonl", "--task", "multilabel", status=1).stderr
    assert "write the tags as texts" in said
