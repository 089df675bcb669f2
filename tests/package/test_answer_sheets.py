"""What `serve` refuses before it starts."""

from pathlib import Path

import pytest

DATA = "a,b,kind\n" + "".join(f"{k % 7}.5,{k * k % 11},\n" for k in range(20))
HEADER = "ulmus_row,a,b,ulmus_asked,ulmus_checked,kind\n"
FIRST = "1,0.5,0,chosen,,x\n2,1.5,1,chosen,,y\n"


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("ulmus_row,a,b,kind\n1,0.5,0,x\n", "the page did not write it"),
        ("x\ny\n", "the page did not write it"),
        (HEADER.replace("b,", "b,note,") + "1,0.5,0,see,chosen,,x\n", "no column 'note'"),
        (HEADER.replace("kind", "size") + FIRST, "answers are for 'size'"),
        (HEADER + "1,9.5,99,chosen,,x\n", "name a new sheet with --answers"),
        (HEADER.replace("b,", "b,ulmus_hint,") + "1,0.5,0,see,chosen,,x\n", "'ulmus_hint'"),
        (HEADER + FIRST + "1,0.5,0,chosen,,y\n", "row 1 is answered twice"),
    ],
)
def test_a_sheet_that_would_lose_anything_is_left_alone(run, sheet, cause):
    Path("data.csv").write_text(DATA)
    Path("data.answers.csv").write_text(sheet)
    assert cause in run("serve", "data.csv", "--no-browser", status=1).stderr
    assert Path("data.answers.csv").read_text() == sheet


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["data.csv", "--answers", "./data.csv"], 2, "is an input"),
        (["data.csv", "--answers", "-"], 2, "must name a file"),
        (["data.csv", "--answers", "a.npy"], 1, "name a .csv"),
        (["data.csv", "--answers", "missing/a.csv"], 1, "cannot write"),
        (["data.csv", "--accept", "2"], 2, "--accept must be"),
        (["-"], 2, "--answers"),
        (["absent.csv"], 1, "cannot open"),
    ],
)
def test_bad_arguments(run, arguments, status, cause):
    Path("data.csv").write_text(DATA)
    assert cause in run("serve", "--no-browser", *arguments, status=status).stderr
    assert [path.name for path in Path().iterdir()] == ["data.csv"]


def test_the_native_command_says_what_to_install(command):
    assert "its 'page' extra" in command("serve", "data.csv", status=2).stderr
