"""A workbook's table is found among its notes, and results land where they sort with their rows."""

import io
import re
import struct
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter

HEADER = ["width", "height", "kind"]
ROWS = [
    [*row, "ab"[k % 2] if k < 8 else None]
    for k, row in enumerate(
        (np.random.default_rng(0).normal(size=(30, 2)) + [[0], [5]] * 15).round(2).tolist()
    )
]


def make(arrange, top=0):
    with xlsxwriter.Workbook("t.xlsx") as book:
        sheet = book.add_worksheet()
        for line, row in enumerate([HEADER, *ROWS], top):
            sheet.write_row(line, 0, row)
        arrange(sheet)


def repack(change):
    with zipfile.ZipFile(io.BytesIO(Path("t.xlsx").read_bytes())) as old:
        parts = [change(name, old.read(name)) for name in old.namelist()]
    with zipfile.ZipFile("t.xlsx", "w") as new:
        for name, data in parts:
            new.writestr(name, data)


def defined_table(sheet):
    sheet.write_row("A1", ["Kept by", "the night shift", "bay four"])
    sheet.write_row("A4", ["Checked", "weekly", "by hand"])
    sheet.add_table("A5:C35", {"columns": [{"header": name} for name in HEADER]})
    sheet.write("B36", "sent on")


def merged_header(sheet):
    sheet.merge_range("A1:B1", "Size")
    sheet.merge_range("C1:C2", "kind")


LAYOUTS = {
    "a defined table": (defined_table, 4),
    "a title": (lambda sheet: sheet.write_row("A1", ["Kept by", "the night shift"]), 2),
    "a merged header": (merged_header, 1),
    "notes below": (lambda sheet: sheet.write_column("A33", ["Source: a log", "In metres"]), 0),
    "notes beside": (lambda sheet: sheet.write_column("E1", ["Key", "a = new", "b = old"]), 0),
    "a stray cell": (lambda sheet: sheet.write("CU1000000", "x"), 0),
    "a link": (
        lambda sheet: sheet.write_url("A1", "https://example.org/tables/", None, "width"),
        0,
    ),
}


def cells_of(path):
    cells = openpyxl.load_workbook(path).active._cells.values()
    return {cell.coordinate: cell.value for cell in cells if cell.value is not None}


@pytest.fixture
def clean(run):
    pd.DataFrame(ROWS, columns=HEADER).to_csv("clean.csv", index=False)
    run("label", "clean.csv", "-o", "clean.json")
    return pd.read_json("clean.json")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_table_is_read_and_all_around_it_is_left_alone(run, clean, layout):
    make(*LAYOUTS[layout])
    run("label", "t.xlsx", "-o", "out.json", "--max-memory=300MB")
    pd.testing.assert_frame_equal(pd.read_json("out.json"), clean)
    run("label", "t.xlsx", "-o", "out.xlsx")
    first = cells_of("out.xlsx")
    assert cells_of("t.xlsx").items() < first.items()
    run("label", "out.xlsx", "-o", "out.xlsx")
    assert cells_of("out.xlsx") == first


def test_a_parts_name_may_be_in_any_case(run, clean):
    make(lambda sheet: None)
    repack(lambda name, data: (name.replace("sheet1", "Sheet1"), data))
    run("label", "t.xlsx", "-o", "out.xlsx")
    assert pd.read_excel("out.xlsx", engine="calamine").shape == clean.shape


def test_one_named_column_beside_an_index(run, topics):
    topics[0][["message"]].to_excel("t.xlsx")
    said = run("suggest", "t.xlsx", "--encoder=none").stderr
    assert "150 rows with 1 text column ('message')" in said


def test_labels_beyond_an_empty_column_are_no_notes(run):
    frame = pd.DataFrame(ROWS, columns=HEADER)
    frame.insert(2, "", None)
    frame.to_excel("t.xlsx", index=False)
    assert "the target is column 'kind'" in run("label", "t.xlsx").stderr


def merge_last_column(sheet):
    for line, row in enumerate([HEADER, *ROWS]):
        sheet.merge_range(line, 2, line, 4, row[2])


@pytest.mark.parametrize(
    ("arrange", "columns"),
    [
        (lambda sheet: None, "DE"),
        (lambda sheet: sheet.set_column("D:XFD", None, None, {"hidden": True}), "DE"),
        (merge_last_column, "FG"),
    ],
    ids=["plain", "hidden", "merged"],
)
def test_results_are_visible_and_within_the_filter(run, arrange, columns):
    make(lambda sheet: (arrange(sheet), sheet.autofilter("A1:C31")))
    run("label", "t.xlsx", "-o", "out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [sheet[f"{c}1"].value for c in columns] == ["ulmus_predicted", "ulmus_confidence"]
    hidden = [range(d.min, d.max + 1) for d in sheet.column_dimensions.values() if d.hidden]
    assert not any(ord(c) - 64 in span for c in columns for span in hidden)
    assert sheet.auto_filter.ref == f"A1:{columns[1]}31"
    with zipfile.ZipFile("out.xlsx") as archive:
        assert f"!$A$1:${columns[1]}$31<".encode() in archive.read("xl/workbook.xml")


def test_formulas_that_were_never_calculated_are_not_zeros(run):
    make(lambda sheet: sheet.write_column("B2", [f"=2*A{line}" for line in range(2, 32)]))
    said = run("label", "t.xlsx").stderr
    assert "B2 were saved without their values" in said and "'height': it is empty" in said


def ods_row(*cells, repeats=1):
    attribute = f'table:number-rows-repeated="{repeats}"'
    return f"<table:table-row {attribute}>{''.join(cells)}</table:table-row>"


def ods_cell(text, span=1):
    kind = f'office:value-type="string" table:number-rows-spanned="{span}"'
    return f"<table:table-cell {kind}><text:p>{text}</text:p></table:table-cell>"


def make_ods(labels, *more_rows):
    rows = [ods_row(ods_cell(k / 2), label) for k, label in enumerate(labels)]
    rows = "".join([ods_row(ods_cell("x"), ods_cell("kind")), *rows, *more_rows])
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    table = f'<table:table table:name="Sheet">{rows}</table:table>'
    with zipfile.ZipFile("t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f"<office:document-content {spaces}>{table}</office:document-content>"
        )


def test_cells_merged_down_an_ods_column_are_each_rows(run):
    covered = "<table:covered-table-cell/>"
    make_ods([ods_cell("a", 3), covered, covered, ods_cell("b", 2), covered, ods_cell("")])
    assert "5 of 6 rows have a label" in run("label", "t.ods").stderr


def test_a_stray_cell_of_an_ods_file_is_refused_and_empty_ones_are_not(run):
    blanks = '<table:table-cell table:number-columns-repeated="90"/>'
    labels, far = list(map(ods_cell, "aaabbb")), ods_row(blanks, repeats=999_992)
    make_ods(labels, far)
    assert "Read 6 rows" in run("label", "t.ods").stderr
    make_ods(labels, far, ods_row(blanks, ods_cell("x")))
    assert "spans 1000000 rows and 91 columns" in run("label", "t.ods", status=1).stderr


def make_xlsb(cells):
    def record(kind, body=b""):
        start = [kind] if kind < 128 else [kind % 128 + 128, kind // 128]
        return bytes([*start, len(body)]) + body

    def text(string):
        return struct.pack("<I", len(string)) + string.encode("utf-16-le")

    values = b"".join(
        record(0, struct.pack("<I", row) + bytes(13))
        + record(5, struct.pack("<IId", column, 0, value))
        for (row, column), value in cells.items()
    )
    worksheet = [record(129), record(148, bytes(16)), record(145), values, record(146), record(130)]
    listed = record(156, bytes(8) + text("rId1") + text("Sheet"))
    link = '<Relationship Id="rId1" Type="{}" Target="{}"/>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
    with zipfile.ZipFile("t.xlsb", "w") as archive:
        archive.writestr("xl/workbook.bin", listed + record(144) + record(132))
        archive.writestr("xl/worksheets/sheet1.bin", b"".join(worksheet))
        for name, kind, target in [
            ("_rels/.rels", "officeDocument", "xl/workbook.bin"),
            ("xl/_rels/workbook.bin.rels", "worksheet", "worksheets/sheet1.bin"),
        ]:
            links = link.format(kinds + kind, target)
            archive.writestr(name, f"<Relationships>{links}</Relationships>")


def test_a_stray_cell_of_an_xlsb_file_is_refused(run):
    cells = {(row, j): [row / 7, row // 5][j] for row in range(10) for j in range(2)}
    make_xlsb(cells)
    assert "Read 10 rows" in run("label", "t.xlsb").stderr
    make_xlsb(cells | {(999_999, 9999): 1})
    assert "spans 1000000 rows and 10000 columns" in run("label", "t.xlsb", status=1).stderr


NARROW = {
    "texts": [f"message {k} is about the parcel that came on day {k * k}" for k in range(30)],
    "names": ["Leeds", "York", "Hull"] * 10,
    "numbers": [k / 7 for k in range(30)],
}


def rows_read(run, column, n_labeled, below):
    labels = ["ab"[k % 2] for k in range(n_labeled)]
    with xlsxwriter.Workbook("t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["about", *NARROW[column], *below])
        sheet.write_column("B1", ["kind", *labels])
    run("label", "t.xlsx", "--encoder=none", "-o", "out.xlsx")
    run("label", "out.xlsx", "--encoder=none", "-o", "out.json")
    return len(pd.read_json("out.json"))


@pytest.mark.parametrize("n_labeled", [6, 30])
@pytest.mark.parametrize("column", NARROW)
@pytest.mark.parametrize(
    "notes", [[None, "Exported in March"], [None, "Draft", None, "Ask Jo"], ["Source: a log"]]
)
def test_a_note_under_two_columns_is_no_row(run, column, n_labeled, notes):
    assert rows_read(run, column, n_labeled, notes) == 30


@pytest.mark.parametrize(
    ("column", "below", "n_rows"),
    [
        ("names", ["All were counted on the first Monday in March"], 30),
        ("names", ["Newcastle upon Tyne"], 31),
        ("numbers", ["3.5"], 31),
        ("texts", ["one more, and much longer than the others, " * 4], 31),
        ("texts", [None, *NARROW["texts"][:4]], 34),
    ],
)
def test_a_last_row_without_a_label_is_told_from_a_note(run, column, below, n_rows):
    assert rows_read(run, column, 6, below) == n_rows


def test_a_workbook_past_the_memory_limit_is_told_that_limit(run):
    make(lambda sheet: None)
    many = b"<row>" + b"<c><v>1</v></c>" * 1000 + b"</row>"
    repack(lambda name, data: (name, re.sub(b"(?=</sheetData>)", many * 1000, data)))
    assert "the limit is 150 MB" in run("label", "t.xlsx", "--max-memory=150MB", status=1).stderr


def test_a_title_as_wide_as_a_table_of_texts(run, topics):
    with pd.ExcelWriter("t.xlsx", engine="xlsxwriter") as book:
        topics[0].to_excel(book, startrow=2, index=False)
        book.sheets["Sheet1"].write_row(0, 0, ["Support tickets", "March"])
    assert (
        "150 rows with 1 text column ('message')" in run("label", "t.xlsx", "--encoder=none").stderr
    )


def test_a_workbook_of_results_that_was_saved_again_is_not_replaced(run):
    make(lambda sheet: None)
    run("label", "t.xlsx", "-o", "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    book.create_sheet("Notes")["A1"] = "remember"
    book.save("out.xlsx")
    assert "would be lost" in run("label", "t.xlsx", "-o", "out.xlsx", status=2).stderr
