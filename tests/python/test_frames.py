"""Frames and the command's files go through one set of rules."""

from decimal import Decimal
from io import StringIO

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest

import ulmus
import ulmus.dask

pytestmark = pytest.mark.filterwarnings("ignore:the labels .* are taken for one class")

READERS = {
    "pandas": pd.read_csv,
    "pandas, as text": lambda path: pd.read_csv(path, dtype=str, keep_default_na=False),
    "Polars": lambda path: pl.read_csv(path, infer_schema_length=None),
    "Polars, as text": lambda path: pl.read_csv(path, infer_schema=False),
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
@pytest.mark.parametrize("container", [list, np.array, pd.Series])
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
