"""Frames and the command's files go through one set of rules."""

import subprocess
import sys
import warnings
from decimal import Decimal
from io import StringIO

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pytest

import ulmus
import ulmus.dask
from ulmus._values import name_of

pytestmark = pytest.mark.filterwarnings("ignore:the labels .* are taken for one class")

READERS = {
    "pandas": pd.read_csv,
    "pandas, as text": lambda path: pd.read_csv(path, dtype=str, keep_default_na=False),
    "Polars": lambda path: pl.read_csv(path, infer_schema_length=None),
    "Polars, as text": lambda path: pl.read_csv(path, infer_schema=False),
    "Arrow": pyarrow.csv.read_csv,
}


@pytest.fixture
def table(command, wine):
    """A table as people type it, also saved as t.csv."""
    x, _, few = wine
    rows = np.arange(len(x))
    typed = pd.DataFrame(
        {
            "Unnamed: 0": rows * 2,
            "price": [f"${value:,.2f}" for value in 3 * x[:, 12]],
            "share": [f"{value}%" for value in x[:, 0]],
            "gappy": np.where(rows % 9 == 4, "?", x[:, 6].astype(str)),
            "flag": np.where(x[:, 9] > 5, "TRUE", "false"),
            "hue": np.where(rows % 11 == 0, "N/A", np.where(x[:, 10] > 1, " pale", "dark ")),
            "doors": np.array(["2", "4", "more"])[rows % 3],
            "day": pd.date_range("2024-01-01", periods=len(x)).astype(str),
            "kind": np.array(["ash", "elm", "oak", "?"])[few],
        }
    )
    typed.loc[[0, 6, 1], "kind"] = ["Ash", "ash ", ""]
    typed.to_csv("t.csv", index=False)
    return typed


def split(frame):
    if isinstance(frame, pa.Table):
        return frame.drop_columns("kind"), frame["kind"]
    return frame[list(frame.columns)[:-1]], frame["kind"]


@pytest.mark.parametrize("reader", READERS)
def test_a_frame_gives_what_the_command_gives(command, table, reader):
    run = command("label", "t.csv", "--probabilities", "--save", "m")
    expected = pd.read_csv(StringIO(run.stdout))
    x, y = split(READERS[reader]("t.csv"))
    with pytest.warns(UserWarning, match="the labels 'Ash', 'ash' are taken for one class"):
        model = ulmus.SemiSupervisedELMClassifier().fit(x, y)
    assert model.transduction_.tolist() == expected.ulmus_predicted.tolist()
    shares = expected.filter(like="probability")
    np.testing.assert_allclose(model.label_distributions_, shares, atol=1e-6)
    assert "1 date column ('day')" in run.stderr
    command("predict", "m", "t.csv", "--probabilities", "-o", "out.npy")
    np.testing.assert_allclose(model.predict_proba(x), np.load("out.npy"), atol=1e-9)
    assert model.score(x, y) > 0.9
    assert "4 numeric columns and 2 categorical columns ('hue', 'doors')" in run.stderr


def pick(random, choices):
    return choices[random.integers(len(choices))]


def typed_column(random, values):
    """A column of some kind, as it may be spelt, with some mark in its gaps."""
    levels = np.digitize(values, [4, 5, 6])
    days = pd.Timestamp("2024") + pd.to_timedelta((100 * values).round(), "h")
    forms = [
        "{:.2f}",
        "{:.0f}",
        "{:.1e}",
        "${:.2f}",
        "{:.1f}%",
        "{:.1f} kg",
        "${:.1f}M",
        "({:.1f})",
    ]
    cells = pick(
        random,
        [
            *([form.format(value) for value in values] for form in forms),
            [f"{1000 * value:,.2f}" for value in values],
            np.array(["low", " mid", "Mid", "très haut"])[levels],
            np.array(["2", "4", "6", "more"])[levels],
            np.where(values > 5, "TRUE", "FALSE"),
            days.strftime("%Y-%m-%d"),
            days.strftime("%Y-%m-%d %H:%M:%S"),
            days.strftime("%d/%m/%Y"),
            [f"{value:.0f}:{value * 7 % 60:02.0f}:00" for value in values],
            [f"ticket {k}" for k in range(len(values))],
            [""] * len(values),
        ],
    )
    gap = pick(random, ["", "?", "NA", "N/A", "#DIV/0!", "null", "-"])
    return np.where(random.random(len(values)) < pick(random, [0, 0.1]), gap, cells)


def typed_table(seed, task):
    random = np.random.default_rng(seed)
    truth = random.integers(0, 3, 90)
    columns = {f"c{j}": typed_column(random, random.normal(4 + truth, 0.7)) for j in range(4)}
    table = pd.DataFrame({"x": random.normal(truth).round(3), **columns})
    names = pick(random, [["ash", "elm", "oak"], ["1", "2", "10"], ["A 1", "B 2", "É 3"]])
    kind = np.array(names)[truth]
    if task == "regress":
        kind = [
            pick(np.random.default_rng(seed), ["{}", "${}", "{} kg"]).format(k + 1.5) for k in truth
        ]
    table["kind"] = np.where(table.index % 3, pick(random, ["", "?", "N/A", "NaN"]), kind)
    table.index = random.permutation(len(table))
    table.to_csv("t.csv", index=pick(random, [False, True]))


@pytest.mark.parametrize("seed", range(30))
def test_any_frame_gives_what_the_command_gives(command, seed):
    task = "regress" if seed % 5 == 0 else "classify"
    typed_table(seed, task)
    flags = ["--quiet", "-o", "out.npy", *(["--probabilities"] if task == "classify" else [])]
    said = command("label", "t.csv", "--task", task, "--save", "m", *flags).stderr
    labelled = np.load("out.npy")
    command("predict", "m", "t.csv", *flags)
    for reader, read in READERS.items():
        x, y = split(read("t.csv"))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            if task == "regress":
                found = ulmus.SemiSupervisedELMRegressor().fit(x, y).transduction_
            else:
                model = ulmus.SemiSupervisedELMClassifier().fit(x, y)
                order = np.argsort([name_of(name).zfill(3) for name in model.classes_])
                found = model.label_distributions_[:, order]
        np.testing.assert_allclose(found, labelled, atol=1e-9, err_msg=reader)
        assert len(caught) == said.count("warning:"), reader
        loaded = ulmus.load("m")
        found = loaded.predict(x) if task == "regress" else loaded.predict_proba(x)
        np.testing.assert_allclose(found, np.load("out.npy"), atol=1e-9, err_msg=reader)


@pytest.mark.parametrize("convert", [pa.table, pl.DataFrame])
def test_columns_match_by_name_even_if_the_first_has_none(wine, convert):
    x, y, _ = wine
    columns = {"": np.arange(len(y)), "a": x[:, 0], "b": x[:, 6]}
    model = ulmus.ELMClassifier(n_hidden=20).fit(convert(columns), y)
    swapped = convert({name: columns[name] for name in ("", "b", "a")})
    np.testing.assert_array_equal(
        model.predict_proba(swapped), model.predict_proba(convert(columns))
    )


@pytest.mark.parametrize("convert", [pa.table, lambda table: pl.from_arrow(table, rechunk=False)])
def test_arrows_slices_and_chunks_give_what_pandas_gives(wine, convert):
    x, y, _ = wine
    gaps = np.arange(len(y)) % 7 == 2
    names = np.array(["short", "longer-than-twelve-bytes", "twelve_bytes"])[y]
    whole = pa.table(
        {
            "count": pa.array(x[:, 4].astype(np.uint8), mask=gaps),
            "single": pa.array(x[:, 0].astype(np.float32), mask=gaps),
            "flag": pa.array(x[:, 9] > 5, mask=gaps),
            "name": pa.array(names, mask=gaps),
            "large": pa.array(names[::-1], pa.large_string(), mask=gaps),
            "level": pa.array(np.roll(names, 40), mask=gaps).dictionary_encode(),
        }
    )
    table, y = pa.concat_tables([whole[3:50], whole[50:50], whole[53:]]), np.r_[y[3:50], y[53:]]
    frame = table.to_pandas()
    wanted = ulmus.ELMClassifier(n_hidden=20).fit(frame, y).predict_proba(frame)
    found = ulmus.ELMClassifier(n_hidden=20).fit(convert(table), y).predict_proba(convert(table))
    np.testing.assert_array_equal(found, wanted)


def test_frames_need_no_pyarrow():
    program = """
import sys
sys.modules["pyarrow"] = None
import pandas, polars, ulmus
for frame in pandas.DataFrame, polars.DataFrame:
    x = frame({"size": [1, 2, 8, 9] * 5, "town": ["Ayr", "Ayr", "Bath", "Bath"] * 5})
    print(*ulmus.ELMClassifier(n_hidden=20).fit(x, [0, 0, 1, 1] * 5).predict(x)[:4])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "0 0 1 1\n" * 2


def test_text_with_decimal_commas_is_numbers(command, wine):
    x, _, few = wine
    pd.DataFrame(x[:, :3], columns=[*"abc"]).assign(kind=few).to_csv(
        "t.csv", index=False, sep=";", decimal=","
    )
    command("label", "t.csv", "--unlabeled=-1", "--probabilities", "-o", "out.npy")
    model = ulmus.SemiSupervisedELMClassifier().fit(*split(pd.read_csv("t.csv", sep=";")))
    np.testing.assert_allclose(model.label_distributions_, np.load("out.npy"), atol=1e-9)


def test_a_row_of_units_gets_a_warning(wine):
    x, _, few = wine
    frame = pd.DataFrame([["%", "mg/l"], *x[:, :2].astype(str)], columns=["a", "b"])
    with pytest.warns(UserWarning, match="row 1: this is taken for a row of units"):
        model = ulmus.SemiSupervisedELMClassifier().fit(frame, [-1, *few])
    assert [column.kind.name for column in model._model.columns] == ["number", "number"]


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])
def test_times_count_in_any_unit_and_on_their_own_clock(wine, convert):
    x, y, _ = wine
    wait = pd.Series(pd.to_timedelta(x[:, 12].round(), "h"))
    frame = pd.DataFrame({"wait": wait.astype("m8[ms]"), "at": pd.Timestamp("2024") + wait})
    model = ulmus.ELMClassifier(n_hidden=20).fit(frame, y)
    other = frame.assign(wait=wait.astype("m8[ns]"), at=frame["at"].dt.tz_localize("Asia/Tokyo"))
    np.testing.assert_array_equal(model.predict_proba(convert(other)), model.predict_proba(frame))


def test_whole_numbers_match_a_models_categories_and_dates(command, wine):
    x, y, _ = wine
    days = (pd.Timestamp("2024") + pd.to_timedelta(x[:, 12].round(), "D")).strftime("%Y%m%d")
    frame = pd.DataFrame({"zip": np.array(["02134", "02139", "94110"])[y], "day": days, "kind": y})
    frame.to_csv("t.csv", index=False)
    command("train", "t.csv", "--categorical", "zip", "--date", "day", "-o", "m")
    model, numbers = ulmus.load("m"), pd.read_csv("t.csv")
    np.testing.assert_array_equal(model.predict_proba(numbers), model.predict_proba(frame))
    with pytest.warns(UserWarning, match="had no '10001'"):
        model.predict(numbers.assign(zip=10001))


def test_partitions_may_each_spell_a_class_their_own_way(table):
    table["kind"] = np.array(["ash", "elm"])[(table.flag == "TRUE").astype(int)]
    table.loc[:40, "kind"] = table.kind[:41].str.title()
    x, y = split(dd.from_pandas(table, npartitions=4))
    model = ulmus.dask.ELMClassifier(n_hidden=20).fit(x, y)
    # Partitions cannot tell whether sorted dates give the labels away, so they leave them out.
    table = table.drop(columns="day")
    whole = ulmus.ELMClassifier(n_hidden=20).fit(*split(table))
    assert model.classes_.tolist() == whole.classes_.tolist() == ["ash", "elm"]
    np.testing.assert_allclose(model.predict_proba(table), whole.predict_proba(table), atol=1e-6)
    assert whole.score(*split(table)) == np.mean(whole.predict(table) == table.kind.str.lower())


def test_a_later_partition_keeps_the_unit_and_its_warnings(wine):
    x, y, _ = wine
    frame = pd.DataFrame({"a": [f"{value} kg" for value in x[:, 0]], "b": x[:, 6], "kind": y})
    frame.loc[150, "a"] = "30 lb"
    with pytest.warns(
        UserWarning, match="in a partition: .*'30 lb' is not a number of 'kg'"
    ) as said:
        model = ulmus.dask.ELMClassifier(n_hidden=20).fit(*split(dd.from_pandas(frame, 3)))
    assert len(said) == 1 and model._model.columns[0].unit == "kg"


def test_a_word_after_a_partition_of_numbers_names_the_remedy(table):
    x, y = split(dd.from_pandas(table.sort_values("doors", ignore_index=True), npartitions=4))
    with pytest.raises(ValueError, match="'more' is not a number.*with the dtype \"category\""):
        ulmus.dask.ELMClassifier(n_hidden=20).fit(x, y)
    model = ulmus.dask.ELMClassifier(n_hidden=20).fit(x.astype({"doors": "category"}), y)
    assert model._model.columns[6].categories == ["2", "4", "more"]


def test_durations_and_objects_that_are_numbers_stay_numbers(wine):
    x, y, _ = wine
    seconds = x[:, 12].astype(int)

    def shares(column):
        frame = pd.DataFrame({"a": x[:, 0], "b": column})
        return ulmus.ELMClassifier(n_hidden=20).fit(frame, y).predict_proba(frame)

    for column in (pd.to_timedelta(seconds, "s"), [Decimal(int(value)) for value in seconds]):
        np.testing.assert_allclose(shares(column), shares(seconds), atol=1e-6)


def test_a_class_called_na_does_not_vanish_in_silence(wine):
    x, y, _ = wine
    with pytest.warns(UserWarning, match="'NA' is taken for no label.*the dtype \"category\""):
        ulmus.SemiSupervisedELMClassifier().fit(x, pd.Series(np.array(["EU", "NA", "SA"])[y]))


def test_declared_categories_stand_as_they_are(wine):
    x, y, _ = wine
    names = np.array(["NA", "a", "A"])[y]
    frame = pd.DataFrame({"zip": pd.Categorical(np.array(["007", "7", "None"])[y])})
    model = ulmus.SemiSupervisedELMClassifier().fit(frame, pd.Series(names, dtype="category"))
    assert model.predict(frame).tolist() == names.tolist()


@pytest.mark.parametrize("marker", ["-1", "", "nan"])
@pytest.mark.parametrize("container", [list, np.array, pd.Series, pl.Series, pa.array])
def test_markers_that_became_text_mean_unlabelled(wine, marker, container):
    x, _, few = wine
    y = container([["a", "b", "c", marker][k] for k in few])
    assert ulmus.SemiSupervisedELMClassifier().fit(x, y).classes_.tolist() == ["a", "b", "c"]


def test_a_word_among_numbers_is_refused_with_pythons_remedy(table):
    table.loc[7, "gappy"] = "oops"
    with pytest.raises(ValueError) as error:
        ulmus.SemiSupervisedELMClassifier().fit(*split(table))
    assert str(error.value) == (
        "row 8, column 'gappy': 'oops' is not a number, unlike the rest of the column; "
        'correct it, or read the column as categories with the dtype "category"'
    )


def test_an_unseen_category_warns_as_the_command_does(table):
    model = ulmus.SemiSupervisedELMClassifier().fit(*split(table))
    with pytest.warns(UserWarning, match="column 'hue': the training rows had no '--blue'"):
        model.predict(table.assign(hue="--blue"))
