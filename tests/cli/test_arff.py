from pathlib import Path

import pytest

HEAD = """% A comment, with a comma
@RELATION 'two kinds'
@attribute 'petal length' REAL
@attribute colour {red, 'dark, blue'}  % Another.
@attribute\tseen date "yyyy-MM-dd"
@attribute class {1,2}

@data
"""
CLEAN = """petal length,colour,seen,class
0,red,2024-01-31,1
1.5,"dark, blue",2024-02-01,2
,red,2024-01-02,
2,"dark, blue",,
"""


@pytest.mark.parametrize(
    "rows",
    [
        "0,red,2024-01-31,1\n1.5, 'dark, blue', '2024-02-01', 2\n% Skipped.\n"
        '?,red,2024-01-02,?\r\n2\t"dark, blue"\t?\t?',
        "{2 2024-01-31}\n{0 1.5, 1 'dark, blue', 2 2024-02-01, 3 2}\n"
        "{0 ?, 2 2024-01-02, 3 ?}\n{0 2,1 'dark, blue',2 ?,3 ?}\n",
    ],
)
def test_dense_and_sparse_rows_are_the_csvs(command, rows):
    Path("t.arff").write_text(HEAD + rows)
    Path("t.csv").write_text(CLEAN)
    assert command("label", "t.arff").stdout == command("label", "t.csv").stdout


def test_escapes_are_undone(command):
    Path("t.arff").write_text("@relation r\n@attribute s string\n@data\n'it\\'s\\n\\\\'\n")
    sheet = command("suggest", "t.arff", "--target=none", "--random").stdout
    assert sheet == 'ulmus_row,s,ulmus_asked,label\n1,"it\'s\n\\",random,\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "1,red,2024-01-01\n", "line 9: the row has 3 values, for 4 attributes"),
        (HEAD + "1,red,?,1,2\n", "more values"),
        (HEAD + "1,'red,?,1\n", "quote is not closed"),
        (HEAD + "{4 1}\n", "indices must rise"),
        (HEAD + "{0 1\n", "missing"),
        (HEAD, "no rows"),
        ("@relation r\n@attribute bag relational\n", "'relational' cannot be read"),
    ],
)
def test_a_fault_is_named(refused, text, message):
    Path("t.arff").write_text(text)
    assert message in refused("label", "t.arff")
