"""The command that needs no labels."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score


@pytest.fixture
def texts(command, topics):
    frame, truth = topics
    frame[["message"]].to_csv("t.csv", index=False)
    return frame[["message"]], truth


@pytest.fixture
def customers(command):
    """Sixty old customers in one country, and forty young ones in another."""
    random = np.random.default_rng(0)
    is_young = np.arange(100) % 5 < 2
    frame = pd.DataFrame(
        {
            "country": np.where(is_young, "FR", "DE"),
            "age": random.normal(60 - 35 * is_young, 3).round(1),
            "spent": random.normal(200 + 900 * is_young, 50).round(2),
        }
    )
    frame.to_csv("t.csv", index=False)
    return frame


def test_texts_get_their_topics_and_keywords(command, texts):
    frame, truth = texts
    table = command("cluster", "t.csv", "-o", "out.csv").stdout.splitlines()
    out = pd.read_csv("out.csv")
    assert list(out) == ["message", "ulmus_cluster", "ulmus_keywords"]
    assert adjusted_rand_score(truth, out.ulmus_cluster) > 0.95
    assert table[0].split() == ["Cluster", "Rows", "Typical", "rows", "Keywords"]
    assert len(table) == 4
    for number, rows in out.groupby("ulmus_cluster"):
        (keywords,) = set(rows.ulmus_keywords)
        assert table[number].split()[:2] == [str(number), str(len(rows))]
        assert table[number].endswith(keywords)
        for word in keywords.split(", "):
            assert len(set(truth[frame.message.str.contains(word)])) == 1


def test_a_table_is_described_by_all_its_columns(command, customers):
    result = command("cluster", "t.csv", "-n", 2)
    out = pd.read_csv(io.StringIO(result.stdout))
    assert list(out) == [*customers, "ulmus_cluster"]
    assert list(out.ulmus_cluster) == list(customers.country.map({"DE": 1, "FR": 2}))
    young = result.stderr.splitlines()[-1]
    assert all(trait in young for trait in ("country = FR", "age low", "spent high"))
    assert "spent" not in command("cluster", "t.csv", "--target", "spent", "-o", "out.csv").stdout


def test_a_saved_model_places_new_rows(command, refused, texts):
    command("cluster", "t.csv", "-n", 3, "-o", "out.csv", "--save", "m")
    command("predict", "m", "t.csv", "-o", "again.csv")
    assert pd.read_csv("again.csv").equals(pd.read_csv("out.csv").drop(columns="ulmus_keywords"))
    assert "Clusters           3" in command("info", "m").stdout
    assert b"invoice" not in Path("m").read_bytes()
    assert "fitted to labels" in refused("predict", "m", "t.csv", "--accept", 0.9, status=2)


def test_empty_texts_are_in_no_cluster(command, texts):
    frame, _ = texts
    gappy = frame.assign(message=frame.message.mask(frame.index.isin([3, 8])), size=frame.index % 7)
    gappy.to_csv("t.csv", index=False)
    notes = command("cluster", "t.csv", "-o", "out.csv", "--save", "m").stderr
    assert "rows 4, 9" in notes
    assert "Only column 'message' is used" in notes
    command("predict", "m", "t.csv", "-o", "again.csv")
    for path in ("out.csv", "again.csv"):
        assert list(np.flatnonzero(pd.read_csv(path).ulmus_cluster.isna())) == [3, 8]


def test_keywords_are_no_formulas(command):
    lines = [f"=cmd|calc w{k}" if k % 2 else f"ordinary words here v{k}" for k in range(40)]
    pd.DataFrame({"message": lines}).to_csv("t.csv", index=False)
    command("cluster", "t.csv", "--text", "message", "-n", 2, "-o", "out.csv")
    assert pd.read_csv("out.csv").ulmus_keywords[1] == "'=cmd|calc"


def test_a_rerun_replaces_only_its_own_columns(command, iris):
    command("label", "iris.csv", "-o", "out.csv")
    labelled = pd.read_csv("out.csv")
    for count in (3, 2):
        command("cluster", "out.csv", "--target", "kind", "-n", count, "-o", "out.csv")
        out = pd.read_csv("out.csv")
        assert out.drop(columns="ulmus_cluster").equals(labelled)
        assert out.ulmus_cluster.max() == count
    command("label", "out.csv", "-o", "both.csv")
    assert pd.read_csv("both.csv").ulmus_cluster.equals(out.ulmus_cluster)


def test_a_rerun_keeps_what_was_typed(command, refused, customers):
    command("cluster", "t.csv", "-o", "out.csv")
    out = pd.read_csv("out.csv")
    out.to_csv("out.csv", index=False, lineterminator="\r\n")
    command("cluster", "t.csv", "-o", "out.csv")
    moved = out.assign(ulmus_cluster=out.ulmus_cluster.mask(out.index == 4, 9))
    for typed in (out.assign(name="regulars"), moved):
        typed.to_csv("out.csv", index=False)
        assert "would be lost" in refused("cluster", "t.csv", "-o", "out.csv", status=2)
    assert "row 5 may have been typed" in refused("cluster", "out.csv", "-o", "out.csv")


def test_impossible_numbers_are_refused(command, refused, customers):
    assert "at least 1" in refused("cluster", "t.csv", "-n", 0, status=2)
    assert "use --n-clusters 100" in refused("cluster", "t.csv", "-n", 101)
    command("cluster", "t.csv", "--n-clusters", 100, "-o", "out.csv")
    assert pd.read_csv("out.csv").ulmus_cluster.is_unique


@pytest.mark.parametrize("n_rows", [1, 5])
def test_rows_that_are_all_alike_are_one_cluster(command, refused, n_rows):
    Path("t.csv").write_text("a,b\n" + "1,2\n" * n_rows)
    assert command("cluster", "t.csv").stdout == "a,b,ulmus_cluster\n" + "1,2,1\n" * n_rows
    assert "of 1 different row" in refused("cluster", "t.csv", "-n", 2)
