"""Labelling beyond memory, with the formats and the encoders that Python lends, and on Dask."""

import re

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import ulmus.dask

N = 9000
LIMIT = 16_000_000
# Rows get half of a small limit, but only what Python's libraries leave of it.
AS_MUCH_ROOM = f"--max-memory={180_000_000 + LIMIT // 2}"


@pytest.fixture
def rows():
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.normal(size=(N, 3)).round(4), columns=list("abc"))
    x["shop"] = random.choice(["web", "hall", "till"], N)
    is_late = x.a + (x.shop == "web") + random.normal(0, 0.4, N) > 0.8
    return x.assign(y=pd.Series(np.where(is_late, "late", "on time")).where(x.index % 40 == 0))


def test_each_format_gets_the_same_results(run, rows):
    rows.to_csv("t.csv", index=False)
    rows.to_parquet("t.parquet", row_group_size=2000)
    run("label", "t.csv", f"--max-memory={LIMIT}", "-o", "wanted.csv")
    wanted = pd.read_csv("wanted.csv")
    for source, output, read in [
        ("t.parquet", "a.csv", pd.read_csv),
        ("t.parquet", "b.parquet", pd.read_parquet),
        ("t.csv", "c.parquet", pd.read_parquet),
        ("t.csv", "d.json", pd.read_json),
    ]:
        assert f"of the {N} rows" in run("label", source, AS_MUCH_ROOM, "-o", output).stderr
        found = read(output).fillna(np.nan)
        pd.testing.assert_frame_equal(found, wanted, check_dtype=False, atol=1e-5, obj=output)


def test_a_limit_that_the_libraries_alone_would_pass_is_refused(run, rows, topics):
    rows.to_csv("t.csv", index=False)
    rows.to_parquet("t.parquet")
    run("train", "t.csv", f"--max-memory={LIMIT}", "-o", "m")
    for line in [
        "train t.parquet -o other",
        "train t.parquet --method=elm -o other",
        "label t.csv -o out.parquet",
        "predict m t.parquet",
        "predict m t.csv -o out.parquet",
    ]:
        said = run(*line.split(), f"--max-memory={LIMIT}", status=1).stderr
        assert "libraries alone would need 180 MB" in said and "--max-memory 400MB" in said
        run(*line.split(), "--max-memory=400MB")
    for n_copies in (1, 24):
        pd.concat([topics[0]] * n_copies).to_csv("texts.csv", index=False)
        said = run("label", "texts.csv", "--max-memory=50MB", status=1).stderr
        assert "the encoder alone would need 500 MB" in said


def test_labels_that_the_sample_has_no_room_for_are_counted(run, rows):
    rows.to_csv("t.csv", index=False)
    assert "leaves out" not in run("train", "t.csv", f"--max-memory={LIMIT}", "-o", "m").stderr
    said = run("train", "t.csv", "--max-memory=2MB", "-o", "m").stderr
    n_left_out = int(re.search(r"leaves out (\d+) of the 225 labels", said)[1])
    assert f"\n{225 - n_left_out} of " in said


def test_dask_gives_the_files_estimate_and_labels(run, rows):
    rows.to_csv("t.csv", index=False)
    run("label", "t.csv", f"--max-memory={LIMIT}", "--save=m", "-o", "out.csv")
    parts = dd.from_pandas(rows, npartitions=4)
    spread = ulmus.dask.SemiSupervisedELMClassifier(max_memory=LIMIT)
    spread.fit(parts.drop(columns="y"), parts.y)
    assert int(re.search(rf"(\d+) of the {N} rows", spread.summary_)[1]) < N / 3
    assert spread.estimate_ == ulmus.load("m").estimate_
    assert list(spread.transduction_.compute()) == list(pd.read_csv("out.csv").ulmus_predicted)


def test_texts_are_labelled_beyond_the_sample(run, topics):
    frame, truth = topics
    copies = [frame.assign(message=frame.message + f" ticket {k}") for k in range(24)]
    pd.concat(copies).to_csv("t.csv", index=False)
    said = run("label", "t.csv", "--encoder=none", "--max-memory=50MB", "-o", "out.csv").stderr
    assert f"of the {24 * len(frame)} rows" in said and "text column" in said
    assert np.mean(pd.read_csv("out.csv").ulmus_predicted == np.tile(truth, 24)) > 0.95


def test_a_column_whose_later_batches_have_words_is_text_in_parquet(run, rows):
    rows.insert(0, "code", [str(k) for k in range(N - 1)] + ["none left"])
    rows.to_csv("t.csv", index=False)
    run(
        "label",
        "t.csv",
        "--ignore=code",
        "--max-memory=182MB",
        "--method=elm",
        "--n-hidden=20",
        "-o",
        "out.parquet",
    )
    assert list(pd.read_parquet("out.parquet").code) == list(rows.code)
