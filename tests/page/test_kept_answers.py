"""The page loses no answer, and nothing else that its sheet holds."""

import io
import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from PIL import Image


def answer_first(server, labels):
    for row, label in enumerate(labels):
        server.answer(row, str(label))


def test_another_export_under_the_same_name_gets_no_answers(serve, refused, topics):
    def export(messages):
        frame = pd.DataFrame({"n": range(75), "message": list(messages), "topic": ""})
        frame.to_csv("t.csv", index=False)

    export(topics[0].message[:75])
    server = serve("t.csv", "--encoder=none")
    answer_first(server, topics[1][:4])
    server.kill()
    sheet = Path("t.answers.csv").read_bytes()
    export(topics[0].message[75:])
    assert "name a new sheet with --answers" in refused("t.csv", "--encoder=none")
    assert Path("t.answers.csv").read_bytes() == sheet


@pytest.mark.parametrize("sheet", ["a.csv", "a.xlsx"])
def test_the_answer_for_a_deleted_row_stays_in_the_sheet(serve, birds, sheet):
    server = serve("birds.csv", "--answers", sheet)
    answer_first(server, birds[:5])
    server.kill()
    frame = pd.read_csv("birds.csv")
    frame.drop(2).to_csv("birds.csv", index=False)
    server = serve("birds.csv", "--answers", sheet)
    assert f"{sheet}: line 4: no row" in json.loads(server.request("about")[1])["warnings"][0]
    assert server.answer(9, birds[10])["n_labeled"] == 5
    server.kill()
    frame.to_csv("birds.csv", index=False)
    server = serve("birds.csv", "--answers", sheet)
    assert server.act("state")["n_labeled"] == 6
    assert [server.act("row", row=row)["label"] for row in (2, 10)] == [birds[2], birds[10]]


def test_a_worksheet_that_was_added_to_the_sheet_stays(serve, birds):
    server = serve("birds.csv", "--answers=a.xlsx")
    answer_first(server, birds[:3])
    server.kill()
    book = openpyxl.load_workbook("a.xlsx")
    notes = book.create_sheet("Notes", 0)
    for k in range(99):
        notes.append(["remember", k])
    book.save("a.xlsx")
    serve("birds.csv", "--answers=a.xlsx").answer(3, birds[3])
    sheets = pd.read_excel("a.xlsx", None, header=None)
    assert sheets["Notes"].shape == (99, 2)
    assert sheets["to label"].iloc[1:, -1].tolist() == list(birds[:4])


def test_classes_outlast_a_spreadsheet(serve, birds):
    names = ["2.10", "2.1", "007", "1-2"]
    server = serve("birds.csv")
    answer_first(server, names)
    server.kill()
    sheet = pd.read_csv("birds.answers.csv").assign(kind=["2.1", "2.1", "7", "2-Jan"])
    sheet.to_csv("birds.answers.csv", index=False)
    server = serve("birds.csv")
    assert [server.act("row", row=row)["label"] for row in range(4)] == names


FORMATS = {
    "csv": (lambda frame, path: frame.to_csv(path, index=False), pd.read_csv),
    "xlsx": (lambda frame, path: frame.to_excel(path, index=False), pd.read_excel),
    "parquet": (pd.DataFrame.to_parquet, pd.read_parquet),
    "json": (lambda frame, path: frame.to_json(path, orient="records"), pd.read_json),
}


@pytest.mark.parametrize(
    ("ending", "has_target"), [*((ending, True) for ending in FORMATS), ("xlsx", False)]
)
def test_the_download_has_the_answers_in_the_target_column(serve, birds, ending, has_target):
    write, read = FORMATS[ending]
    frame = pd.read_csv("birds.csv")
    write(frame if has_target else frame.drop(columns="kind"), f"t.{ending}")
    server = serve(f"t.{ending}", *([] if has_target else ["--target=none"]))
    answer_first(server, birds[:9])
    out = read(io.BytesIO(server.request("download/rows")[1]))
    assert out["kind" if has_target else "label"].dropna().tolist() == list(birds[:9])
    assert out["ulmus_asked"].count() == 9 and out["ulmus_predicted"].count() == 240


def test_the_download_tells_codes_of_one_value_apart(serve, birds):
    kinds = ["2.1", "2.10"] * 3 + [""] * 234
    pd.read_csv("birds.csv").assign(kind=kinds).to_csv("t.csv", index=False)
    server = serve("t.csv")
    server.answer(0, "2.10")
    out = pd.read_csv(io.BytesIO(server.request("download/rows")[1]), dtype=str)
    assert out.kind[:3].tolist() == ["2.10", "2.10", "2.1"]


def test_images_from_outside_the_datas_folder_are_announced(serve):
    Path("data").mkdir()
    paths = [f"{k}.png" for k in range(7)] + ["../private.png"]
    for k, path in enumerate(paths):
        Image.new("L", (8, 8), 30 * k).save(Path("data", path))
    pd.DataFrame({"file": paths, "kind": ""}).to_csv("data/t.csv", index=False)
    (warning,) = json.loads(serve("data/t.csv").request("about")[1])["warnings"]
    assert "1 file from outside the data's folder" in warning and "private.png" in warning
