"""The default method on a file that the memory could not fit: a sample, and then batches."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

N = 12_000
SMALL = ("--max-memory", "16MB")
PLAIN = ("--method=elm", "--n-hidden=20")


@pytest.fixture(scope="module")
def rows():
    """With all their labels."""
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.normal(size=(N, 3)).round(4), columns=list("abc"))
    x["shop"] = random.choice(["web", "hall, east", "=till"], N)
    score = x.a + (x.shop == "web") + random.normal(0, 0.2, N)
    return x.assign(y=np.where(score > 0.8, "late", "on time"))


def save(rows, every=60):
    rows.assign(y=rows.y.where(rows.index % every == 0)).to_csv("t.csv", index=False)


def labelled(command, *flags):
    result = command("label", "t.csv", *flags)
    return pd.read_csv(io.StringIO(result.stdout)), result.stderr


def figure(pattern, said):
    return float(re.search(pattern, said)[1])


def test_every_row_is_labelled_about_as_well_as_in_memory(command, rows):
    save(rows)
    whole, _ = labelled(command)
    parts, said = labelled(command, *SMALL, "--accept=0.9", "--save=m")
    assert figure(rf"(\d+) of the {N} rows", said) < N / 3
    assert f"Filled in {N - N // 60} labels" in said
    pd.testing.assert_frame_equal(parts[whole.columns[:5]], whole[whole.columns[:5]])
    is_right = parts.ulmus_predicted == rows.y
    assert is_right[::60].all()
    assert is_right.mean() > np.mean(whole.ulmus_predicted == rows.y) - 0.01
    assert figure(r"accuracy[^:]*: ([\d.]+)%", said) == pytest.approx(100 * is_right.mean(), abs=4)
    is_accepted = parts.ulmus_accepted.isin([True, "yes", 1])
    assert is_accepted.mean() > 0.5 and is_right[is_accepted].mean() >= 0.9
    command("train", "t.csv", *SMALL, "-o", "trained")
    assert Path("trained").read_bytes() == Path("m").read_bytes()


def test_labels_that_the_sample_leaves_out_are_kept(command, rows):
    rows = rows.assign(y=rows.y.mask(rows.index == N - 2, "lost"))
    save(rows, every=2)
    parts, said = labelled(command, *SMALL, *PLAIN)
    assert (parts.ulmus_predicted == rows.y)[::2].all()
    assert f"Filled in {N // 2} labels" in said
    low, high = map(float, re.search(r"Shares.*'late' \S+ \((\S+) to (\S+)\)", said).groups())
    assert low < 100 * np.mean(rows.y == "late") < high < low + 10
    assert "unreviewed" in command("review", "t.csv", *SMALL, *PLAIN).stderr


def test_a_sheet_of_the_sample_names_the_files_rows(command, rows):
    save(rows)
    command("suggest", "t.csv", *SMALL, "-n", 30, "-o", "sheet.csv")
    sheet = pd.read_csv("sheet.csv")
    asked = sheet.ulmus_row - 1
    assert asked.max() > N / 2 and list(sheet.a) == list(rows.a[asked])
    sheet.assign(y="asked").to_csv("sheet.csv", index=False)
    parts, said = labelled(command, *SMALL, "--labels=sheet.csv", "--seed=1")
    assert f"of the {N} rows" in said
    assert (parts.ulmus_predicted[asked] == "asked").all()


def test_a_sheet_of_rows_that_have_moved_needs_the_whole_file(command, rows):
    sheet = rows[1:2000:10].assign(ulmus_row=range(2, 2001, 10))
    sheet.to_csv("sheet.csv", index=False)
    rows[::-1].assign(y="").to_csv("t.csv", index=False)
    parts, said = labelled(command, *SMALL, "--labels=sheet.csv", *PLAIN)
    assert "read whole" in said
    assert list(parts.ulmus_predicted[N - 1 - sheet.index]) == list(sheet.y)


def test_values_and_tags_are_labelled_beyond_the_sample(command, rows):
    values = rows.assign(y=(3 * rows.a - rows.b).round(3))
    save(values)
    parts, said = labelled(command, *SMALL, "--task=regress")
    assert f"of the {N} rows" in said and np.std(parts.ulmus_predicted - values.y) < 0.3
    tags = rows.assign(y=np.where(rows.a > 0, "big", "small") + np.where(rows.b > 0, ";new", ""))
    save(tags)
    parts, said = labelled(command, *SMALL, "--task=multilabel")
    assert f"of the {N} rows" in said
    assert np.mean(parts.ulmus_predicted.fillna("").str.contains("new") == (rows.b > 0)) > 0.9


def test_a_late_fault_leaves_the_earlier_output(command, rows):
    save(rows)
    with Path("t.csv").open("a") as file:
        file.write("1,2,3,web,late,extra\n")
    Path("out.csv").write_text("earlier")
    assert f"line {N + 2}" in command("label", "t.csv", *SMALL, "-o", "out.csv", status=1).stderr
    assert Path("out.csv").read_text() == "earlier"
