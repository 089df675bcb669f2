"""Delimited text as other programs export it gives the clean file's result."""

import csv
import json
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


def results(command, *arguments):
    text = command(*arguments).stdout
    return pd.read_csv(StringIO(text), sep=None, engine="python").filter(like="ulmus_")


def assert_same(command, first, second, *flags):
    found, clean = (results(command, "label", *names.split(), *flags) for names in (first, second))
    pd.testing.assert_frame_equal(found, clean, atol=1e-5)


def studio_export(frame):
    done = frame.kind.notna()
    stamps = pd.Series(pd.date_range("2025", periods=len(frame), freq="61min")).where(done)
    export = frame.rename(columns={"kind": "sentiment"}).assign(
        id=frame.index + 500,
        annotation_id=(frame.index.to_series() + 9).where(done),
        annotator=done.where(done) * 1,
        lead_time=(frame.a * 3).where(done),
        created_at=stamps,
        updated_at=stamps,
    )
    return export[sorted(export)]


def test_label_studios_csv_as_data_and_as_labels(command, iris):
    studio_export(iris).to_csv("export.csv", index=False)
    assert_same(command, "export.csv", "iris.csv")
    studio_export(iris).dropna()[::-1].to_csv("done.csv", index=False)
    iris.assign(kind=None).to_csv("bare.csv", index=False)
    assert_same(command, "bare.csv --labels done.csv", "iris.csv")


@pytest.mark.parametrize(
    ("name", "cells"),
    [("seen", pd.date_range("2025", periods=150, freq="h")), ("row_id", range(150))],
)
def test_a_last_column_of_dates_or_ids_is_no_target(command, refused, iris, name, cells):
    iris.assign(**{name: cells}).to_csv("t.csv", index=False)
    assert "--target" in refused("label", "t.csv")
    command("label", "t.csv", "--target=kind")
    iris.rename(columns={"kind": "Label"}).assign(**{name: cells}).to_csv("t.csv", index=False)
    assert "the target is column 'Label'" in command("label", "t.csv").stderr


def test_a_column_named_label_with_gaps_is_not_passed_over(refused, iris):
    iris.rename(columns={"kind": "label"}).assign(vip=iris.a > 5).to_csv("t.csv", index=False)
    assert "may be in 'label'" in refused("label", "t.csv")


@pytest.mark.parametrize(
    "spell",
    [
        json.dumps,
        lambda row: str(list(np.array(row))),
        lambda row: str(np.array(row)).replace(" ", "\n ", 1),
    ],
)
def test_a_vector_in_one_cell_is_numbers(command, refused, iris, spell):
    vectors = [spell(row) for row in iris[list("abcd")].to_numpy().tolist()]
    pd.DataFrame({"v": vectors, "kind": iris.kind}).to_csv("t.csv", index=False)
    assert_same(command, "t.csv", "iris.csv")
    command("label", "t.csv", "--save=m", "-o", "out.csv")
    assert pd.read_csv("out.csv").v.tolist() == vectors
    columns = iris.rename(columns={name: f"v[{k}]" for k, name in enumerate("abcd")})
    columns.to_csv("columns.csv", index=False)
    by_cell, by_column = (results(command, "predict", "m", n) for n in ("t.csv", "columns.csv"))
    pd.testing.assert_frame_equal(by_cell, by_column)
    pd.DataFrame({"v": ["[1 2 ... 8 9]"] * 150, "kind": iris.kind}).to_csv("t.csv", index=False)
    assert "cut short" in refused("label", "t.csv")


@pytest.mark.parametrize("separator", ["\t", ";"])
def test_the_commas_of_a_vector_are_no_separators(command, iris, separator):
    vectors = list(map(str, iris[list("abcd")].to_numpy().tolist()))
    pd.DataFrame({"v": vectors, "kind": iris.kind}).to_csv("t.csv", index=False, sep=separator)
    said = command("label", "t.csv").stderr
    assert "150 rows with 4 numeric columns; the target is column 'kind'" in said


def test_tags_in_other_programs_forms(command, iris):
    marks = pd.DataFrame({"big": iris.a > 5.8, "C#": iris.b > 3, "thin": iris.d < 1.5})
    marks = marks[marks.any(axis=1) & (iris.index % 3 == 0)]
    tags = marks.apply(lambda row: list(row.index[row]), axis=1)
    features = iris[list("abcd")]
    features.assign(tags=tags.str.join("|")).to_csv("clean.csv", index=False)
    forms = [
        features.assign(tags=tags.str.join("#")),
        features.assign(tags=tags.map(str)),
        features.assign(tags=tags.map(lambda names: json.dumps({"choices": names}))),
        features.join(marks.astype(int)),
        features.join(marks.add_prefix("cats.")),
    ]
    for form in forms:
        form.to_csv("t.csv", index=False)
        assert_same(command, "t.csv", "clean.csv", "--task=multilabel")
    features.join(marks.astype(int)).assign(z=0.5).to_csv("t.csv", index=False)
    assert_same(command, "t.csv --ignore=z --target=big,C#,thin", "clean.csv", "--task=multilabel")


@pytest.mark.parametrize(
    ("dialect", "flags"),
    [
        ({"sep": "\t", "quoting": csv.QUOTE_NONE}, []),
        ({"sep": ";", "quoting": csv.QUOTE_NONE}, ["--quote", "none"]),
        ({"sep": ";", "quotechar": "'", "quoting": csv.QUOTE_NONNUMERIC}, ["--quote", "single"]),
    ],
)
def test_loose_quotes_are_read_or_get_advice_that_works(command, refused, iris, dialect, flags):
    notes = np.where(iris.index % 7, "it's fine", '"Urgent": look')
    frame = iris.assign(note=notes)[[*"abcd", "note", "kind"]]
    if "quotechar" in dialect:
        frame = frame.assign(note=frame.note + "; soon")
        frame.to_csv("t.txt", index=False, **dialect)
    else:
        frame.to_csv("t.txt", index=False, quotechar="\a", **dialect)
    if flags:
        assert " ".join(flags) in refused("label", "t.txt")
    command("label", "t.txt", *flags, "-o", "out.txt")
    out = pd.read_csv("out.txt", **(dialect if flags else {"sep": "\t"}))
    assert out.note.tolist() == frame.note.tolist()


def clock(seconds):
    hours, minutes = divmod(seconds // 60, 60)
    return f"{hours}:{minutes:02}:{seconds % 60:02}" if hours else f"{minutes}:{seconds % 60:02}"


def dotnet(seconds):
    days, rest = divmod(seconds, 86_400)
    return (f"{days}." if days else "") + f"{rest // 3600:02}:{rest // 60 % 60:02}:{rest % 60:02}"


def born(days):
    return pd.Timestamp("1930-01-01") + pd.Timedelta(days=days)


@pytest.mark.parametrize(
    ("values", "spell", "plainly"),
    [
        (range(2400, 4800, 20), clock, "{} s".format),
        (range(3600, 363_600, 3000), dotnet, "{} s".format),
        (range(0, 24_000, 200), lambda v: f"{born(v):%m/%d/%y}", lambda v: f"{born(v):%Y-%m-%d}"),
        (range(20, 1460, 12), lambda v: f"{v / 1000} kg" if v > 999 else f"{v} g", "{} g".format),
    ],
    ids=["race times", ".NET", "births", "metric units"],
)
def test_a_column_and_its_model_read_these_spellings(command, values, spell, plainly):
    values = pd.Series(np.random.default_rng(0).permutation(values))
    for name, way in (("t", spell), ("plain", plainly)):
        frame = pd.DataFrame({"x": values.map(way), "y": values})
        frame.to_csv(f"{name}.csv", index=False)
        frame.nsmallest(1, "y").to_csv(f"{name}-one.csv", index=False)
        command("train", f"{name}.csv", "--task=regress", "--method=elm", "--C=9", "-o", name)
    for new in (".csv", "-one.csv"):
        found, clean = (results(command, "predict", name, name + new) for name in ("t", "plain"))
        pd.testing.assert_frame_equal(found, clean, rtol=1e-4)


def test_a_row_of_totals_is_kept_but_not_labelled(command, iris):
    totals = pd.concat([iris, iris[list("abcd")].sum().to_frame().T]).assign(site="north")
    totals.iloc[-1, -1] = "Total"
    totals[["site", *iris]].to_csv("t.csv", index=False)
    result = command("label", "t.csv")
    out = pd.read_csv(StringIO(result.stdout))
    assert "line 152 holds the sums of the rows above it, and is left out" in result.stderr
    assert (out.site[150], out.ulmus_predicted.isna().tolist()) == ("Total", [0] * 150 + [1])


def test_an_arff_files_declarations_win(command):
    days = pd.date_range("2024-01-01", periods=120, freq="3D")
    regions = np.where(days.weekday > 4, "NA", "Asia")
    head = '@relation r\n@attribute day date "yy-MM-dd"\n@attribute region {NA,Asia}\n@data\n'
    rows = "".join(f"{day:%y-%m-%d},{region}\n" for day, region in zip(days, regions, strict=True))
    Path("t.arff").write_text(head + rows)
    command("train", "t.arff", "-o", "m")
    Path("new.csv").write_text("day\n2024-06-01\n2024-06-04\n")  # A Saturday, and a Tuesday.
    lines = command("predict", "m", "new.csv").stdout.splitlines()
    assert [line.split(",")[1] for line in lines[1:]] == ["NA", "Asia"]
