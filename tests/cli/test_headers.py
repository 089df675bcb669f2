"""Rows that name or describe the columns are not data."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest


def labelled(command, name):
    said = command("label", name, "--probabilities", "--quiet", "-o", "out.npy").stderr
    return np.load("out.npy"), said


def insert(lines, at, source="iris.csv"):
    rows = Path(source).read_text().splitlines()
    Path("t.csv").write_text("\n".join([*rows[:at], *lines, *rows[at:]]) + "\n")


@pytest.mark.parametrize(
    "header", ["2021,2022,2023,2024,kind", "10,20,30,40,kind", "area,size,2023,2024,kind"]
)
def test_numbers_may_name_columns(command, iris, header):
    iris.to_csv("t.csv", index=False, header=header.split(","))
    found, said = labelled(command, "t.csv")
    np.testing.assert_array_equal(found, labelled(command, "iris.csv")[0])
    assert said == ""


@pytest.mark.parametrize(
    "rows", ["1,2,3,p\n4,5,6,q\n7,8,9,", "2020,2021,p\n1999,2005,q\n2001,2030,"]
)
def test_a_first_row_like_the_others_is_data(command, rows):
    Path("t.csv").write_text(rows)
    assert len(labelled(command, "t.csv")[0]) == 3


def test_a_nameless_index_does_not_count_against_a_header(command, iris):
    iris[["c", "kind"]].to_csv("t.csv")
    assert len(labelled(command, "t.csv")[0]) == 150


def test_a_first_row_that_may_be_a_header_gets_a_warning(command, iris):
    iris.to_csv("t.csv", index=False, header=["7", "2021", "3", "1", "kind"])
    assert "line 1: this is taken for data" in labelled(command, "t.csv")[1]


@pytest.mark.parametrize(
    "lines", [["cm,cm,cm,cm,"], [",,[mm],-,class"], ["w,x,y,z,q", "m,1/s,%,g,"]]
)
def test_units_under_the_header_are_left_out_and_written_again(command, iris, lines):
    insert(lines, 1)
    found, said = labelled(command, "t.csv")
    np.testing.assert_array_equal(found, labelled(command, "iris.csv")[0])
    assert "line 2: this is taken for a row of units" in said
    command("label", "t.csv", "--verbatim", "-o", "t.csv")
    assert Path("t.csv").read_text().splitlines()[1 : 1 + len(lines)] == [
        f"{line},," for line in lines
    ]
    assert command("label", "t.csv", "--verbatim").stdout == Path("t.csv").read_text()


def test_a_surveys_second_header_is_no_answer(command, iris):
    words = {name: pd.cut(iris[name], 3, labels=["low", "mid", "high"]) for name in "abcd"}
    iris.assign(**words).to_csv("survey.csv", index=False)
    insert([",".join(["Response"] * 5)], 1, "survey.csv")
    found, said = labelled(command, "t.csv")
    np.testing.assert_array_equal(found, labelled(command, "survey.csv")[0])
    assert "line 2" in said
    assert "Read 151 rows" in command("label", "t.csv", "--header", "yes").stderr


def test_a_row_that_groups_the_columns_is_a_title(command, iris):
    insert(["Sepal,,Petal,,"], 0)
    command("label", "t.csv", "--target", "kind", "-o", "out.csv")
    assert Path("out.csv").read_text() == "Sepal,,Petal\n" + command("label", "iris.csv").stdout


def test_the_header_of_a_joined_file_is_named(refused):
    Path("t.csv").write_text("hue,kind\nred,p\ntan,q\nred,\n" * 2)
    assert "line 5: the header is repeated" in refused("label", "t.csv", "--header", "yes")
