"""The page resumes from the sheets that the last release's page saved."""

import json
import shutil
from functools import partial

import pandas as pd
import pytest


@pytest.mark.parametrize("sheet", ["served.csv", "served.xlsx"])
def test_the_page_resumes_and_keeps_every_answer(serve, root, sheet):
    folder = root / "tests/releases/format-2"
    answers = json.loads((folder / "expected.json").read_text())["sheets"][sheet]
    server = serve(folder / "partly.csv", "--answers", shutil.copy(folder / sheet, "."))
    for row, label in answers.items():
        assert server.act("row", row=int(row) - 1)["label"] == label

    server.answer(server.act("state")["question"]["row"], "ash")
    read = pd.read_csv if sheet.endswith(".csv") else partial(pd.read_excel, engine="openpyxl")
    before, after = read(folder / sheet), read(sheet)
    pd.testing.assert_frame_equal(after[before.columns][:-1], before)
