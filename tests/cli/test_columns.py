"""Dates, marks of missing cells, and quantities."""

from io import StringIO

import numpy as np
import pandas as pd
import pytest


def predicted(run):
    return pd.read_csv(StringIO(run.stdout)).ulmus_predicted


@pytest.fixture
def days():
    """Dates in no order, and a table whose class, given for 60 rows, is the weekend."""
    random = np.random.default_rng(0)
    dates = pd.Series(random.permutation(pd.date_range("2023-01-01", periods=400)))
    weekend = np.where(dates.dt.day_of_week >= 5, "yes", "no")
    kind = pd.Series(weekend).where(dates.index < 60)
    return dates, weekend, pd.DataFrame({"day": dates, "size": random.random(400), "kind": kind})


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y 09:30"])
def test_the_weekday_is_learned_and_the_model_keeps_the_order(command, days, spelling):
    dates, weekend, table = days
    table["day"] = dates.dt.strftime(spelling)
    table.to_csv("t.csv", index=False)
    run = command("label", "t.csv", "--save", "m")
    assert "1 date column ('day')" in run.stderr
    assert "cannot be told apart" not in run.stderr
    assert np.mean(predicted(run) == weekend) > 0.98
    early = dates.dt.day <= 12
    table[early].to_csv("early.csv", index=False)
    assert np.mean(predicted(command("predict", "m", "early.csv")) == weekend[early]) > 0.98


def test_a_day_and_month_that_could_be_swapped_get_a_warning(command, days):
    dates, _, table = days
    table.assign(day=dates.dt.strftime("%d/%m/%Y"))[dates.dt.day <= 12].to_csv("t.csv", index=False)
    said = command("label", "t.csv", "--quiet").stderr
    assert "column 'day': the day and the month cannot be told apart" in said


def test_a_cell_that_is_no_date_is_named(command, days):
    dates, _, table = days
    table["day"] = dates.astype(str).mask(dates.index == 5, "soon")
    table.to_csv("t.csv", index=False)
    assert "line 7, column 'day': 'soon' is not a date" in command("label", "t.csv").stderr


def test_marked_cells_are_missing_in_the_fit_and_in_the_model(command, iris):
    gappy = iris.assign(c=iris.c.mask(iris.index % 7 == 3))
    gappy.to_csv("gaps.csv", index=False)
    command("label", "gaps.csv", "--save", "m")
    expected = pd.read_csv(StringIO(command("predict", "m", "gaps.csv").stdout)).ulmus_confidence
    for mark in ("0", "unknown"):
        gappy.to_csv("marked.csv", index=False, na_rep=mark)
        command("label", "marked.csv", "--missing", mark, "--unlabeled", mark, "--save", "m")
        found = pd.read_csv(StringIO(command("predict", "m", "marked.csv").stdout))
        np.testing.assert_allclose(found.ulmus_confidence, expected)


def test_whole_amounts_get_a_pointer_to_regression_and_codes_do_not(command, iris):
    given = iris.index % 3 == 0
    iris.assign(kind=(100 * iris.a + iris.index).round().where(given)).to_csv("t.csv", index=False)
    assert "--task regress" in command("label", "t.csv").stderr
    iris.assign(kind=pd.Series(iris.index // 6).where(given)).to_csv("t.csv", index=False)
    assert "--task regress" not in command("label", "t.csv").stderr


def test_date_is_refused_for_a_column_without_dates_or_beside_categorical(refused, iris):
    assert "line 2, column 'a': '5.1' is not a date" in refused("label", "iris.csv", "--date", "a")
    assert "both name 'a'" in refused("label", "iris.csv", "--date=a", "--categorical=a", status=2)
