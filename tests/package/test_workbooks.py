import datetime
import io
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter

HEADER = ["size", "twice", "seen", "code", "kind"]
KINDS = ["=small()", "large"]


@pytest.fixture
def book(run):
    """book.xlsx as an office has it, and its table as clean.csv."""
    random = np.random.default_rng(0)
    rows = [
        [
            size := round(k % 2 * 5 + random.normal(), 3),
            2 * size,
            datetime.date(2024, 1, 1) + datetime.timedelta(int(random.integers(300))),
            ["007", "two\nlines"][k % 3 % 2],
            KINDS[k % 2] if k < 8 else None,
        ]
        for k in range(40)
    ]
    pd.DataFrame(rows, columns=HEADER).to_csv("clean.csv", index=False)
    with xlsxwriter.Workbook("book.xlsx", {"strings_to_formulas": False}) as made:
        made.add_worksheet("Read me").write("A1", "Exported on Monday")
        sheet = made.add_worksheet("My data")
        sheet.write("C1", "Sizes, by day", made.add_format({"bold": True}))
        sheet.add_table("B3:F43", {"columns": [{"header": name} for name in HEADER]})
        day = made.add_format({"num_format": "dd/mm/yyyy"})
        for line, row in enumerate(rows, 4):
            sheet.write_row(f"B{line}", row)
            sheet.write_formula(f"C{line}", f"=2*B{line}", None, row[1])
            sheet.write_datetime(f"D{line}", row[2], day)
        chart = made.add_chart({"type": "line"})
        chart.add_series({"values": "='My data'!$B$4:$B$43"})
        sheet.insert_chart("L3", chart)
        sheet.write_comment("B4", "Check this one")


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def table(result):
    return pd.read_csv(io.StringIO(result.stdout))


def test_a_workbook_gives_the_clean_files_result(run, book):
    clean = table(run("label", "clean.csv"))
    named = run("label", "book.xlsx:my data")
    assert "warning" not in named.stderr
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(named.stdout), skiprows=1), clean)
    largest = run("label", "book.xlsx")
    assert largest.stdout == named.stdout
    assert "'My data', is read, and not 'Read me'" in largest.stderr
    assert "there are 'Read me', 'My data'" in run("label", "book.xlsx:x", status=1).stderr


def test_the_copy_keeps_all_else_and_our_text_is_no_formula(run, book):
    run("label", "book.xlsx", "-o", "done.xlsx")
    before, after = parts("book.xlsx"), parts("done.xlsx")
    changed = {name for name in before | after if before[name] != after[name]}
    assert changed == {"xl/worksheets/sheet2.xml", "xl/tables/table1.xml"}
    for values_only in (False, True):
        old, new = (
            openpyxl.load_workbook(name, data_only=values_only)["My data"]
            for name in ("book.xlsx", "done.xlsx")
        )
        assert [row[:6] for row in new.values] == list(old.values)
    clean = table(run("label", "clean.csv", "--verbatim"))
    assert [cell.value for cell in new["G"][2:]] == ["ulmus_predicted", *clean["ulmus_predicted"]]
    assert [cell.value for cell in new["H"][3:]] == list(clean["ulmus_confidence"])
    assert {cell.data_type for cell in new["G"][2:]} == {"s"}
    widened = new.tables["Table1"]
    assert (widened.ref, widened.autoFilter.ref, widened.column_names[-1]) == ("B3:H43",) * 2 + (
        "ulmus_confidence",
    )


def test_a_rerun_replaces_our_columns_in_place(run, book):
    run("label", "book.xlsx", "-o", "done.xlsx")
    first = parts("done.xlsx")
    run("label", "done.xlsx", "-o", "done.xlsx")
    assert parts("done.xlsx") == first


def test_a_sheet_has_a_drop_down_and_comes_back_as_labels(run, book):
    run("suggest", "book.xlsx", "-n3", "--classes", ",".join([*KINDS, "other"]), "-o", "ask.xlsx")
    asked = openpyxl.load_workbook("ask.xlsx")
    sheet = asked.active
    assert next(sheet.values) == ("ulmus_row", *HEADER[:-1], "ulmus_asked", HEADER[-1])
    assert sheet["D2"].is_date
    (offer,) = sheet.data_validations.dataValidation
    assert (str(offer.sqref), offer.formula1) == ("G2:G4", "classes!$A$1:$A$3")
    offered = [(cell.value, cell.data_type) for cell in asked["classes"]["A"]]
    assert offered == [("=small()", "s"), ("large", "s"), ("other", "s")]
    sheet["G3"] = "other"
    asked.save("ask.xlsx")
    for data in ("clean.csv", "book.xlsx"):
        run("label", data, "--labels=ask.xlsx", "-o", "out.parquet")
        assert pd.read_parquet("out.parquet")["ulmus_predicted"][sheet["A3"].value - 1] == "other"
    assert "holds answers" in run("suggest", "book.xlsx", "-o", "ask.xlsx", status=2).stderr


def test_a_csv_keeps_its_texts_in_a_workbook(run):
    texts = ["=1+1", "#N/A", "007", "a\x07b", "_x0041_", "1.10"]
    frame = pd.DataFrame({"x": [1, 2.5, 3, 7, 8, 9], "t": texts, "y": [1, 1, "", "", 2, 2]})
    frame.to_csv("t.csv", index=False)
    run("label", "t.csv", "--ignore=t", "-o", "t.xlsx")
    sheet = openpyxl.load_workbook("t.xlsx").active
    assert [cell.value for cell in sheet["A"][1:]] == list(frame["x"])
    assert {cell.data_type for cell in sheet["B"]} == {"s"}
    assert [cell.value for cell in sheet["D"][1:]] == [1, 1, 1, 2, 2, 2]
    again = run("label", "t.xlsx", "--ignore=t", "--verbatim").stdout
    assert [line.split(",")[1] for line in again.splitlines()[1:]] == texts


def test_numbers_that_were_typed_as_text_may_have_decimal_commas(run):
    frame = pd.DataFrame({"x": [1.5, 2.25, 8.5, 9.125, 2], "y": ["a", None, "b", None, None]})
    frame.to_excel("plain.xlsx", index=False)
    frame.assign(x=frame["x"].astype(str).str.replace(".", ",")).to_excel("typed.xlsx", index=False)
    for name in ("plain", "typed"):
        run("label", f"{name}.xlsx", "--probabilities", "-o", f"{name}.npy")
    np.testing.assert_array_equal(np.load("typed.npy"), np.load("plain.npy"))


def test_a_workbook_under_another_name_is_not_replaced_by_text(run, book):
    Path("book.xlsx").rename("export")
    assert "it is the input" in run("label", "export", "-o", "export", status=1).stderr


def test_blank_rows_and_merged_cells_keep_results_on_their_rows(run):
    made = openpyxl.Workbook()
    for row in (["x", "y"], [1, "a"], [1.5], [], [9, "b"], [], [], [8.5], [1.2], ["=A2"]):
        made.active.append(row)
    made.active.merge_cells("B2:B3")
    made.save("t.xlsx")
    result = run("label", "t.xlsx", "-o", "t.xlsx")
    assert "3 of 5 rows have a label" in result.stderr
    assert "that in A10 were saved without their values" in result.stderr
    predicted = [cell.value for cell in openpyxl.load_workbook("t.xlsx").active["C"][1:]]
    assert predicted == ["a", "a", None, "b", None, None, "b", "a", None]


def test_a_tables_total_row_is_no_row(run):
    columns = [{"header": "x", "total_string": "Total"}, {"header": "y"}]
    with xlsxwriter.Workbook("t.xlsx") as made:
        rows = [[1, "a"], [2.5], [9, "b"]]
        made.add_worksheet().add_table(
            "A1:B5", {"columns": columns, "data": rows, "total_row": True}
        )
    run("label", "t.xlsx", "-o", "t.xlsx")
    predicted = [cell.value for cell in openpyxl.load_workbook("t.xlsx").active["C"][1:]]
    assert predicted == ["a", "a", "b", None]


def test_bad_workbooks_are_refused(run, book):
    made = openpyxl.Workbook()
    made.active["A1"] = made.active["XFD1048576"] = 1
    made.save("stray.xlsx")
    whole = Path("book.xlsx").read_bytes()
    Path("cut.xlsx").write_bytes(whole[:2000])
    entry = whole.rindex(b"PK\x01\x02") + 24  # The last part's unpacked size.
    Path("vast.xlsx").write_bytes(whole[:entry] + b"\xff\xff\xff\x7f" + whole[entry + 4 :])
    for name, cause in {"stray": "stray cell", "cut": "damaged", "vast": "more than 1 GiB"}.items():
        assert cause in run("label", f"{name}.xlsx", status=1).stderr
    assert ".xlsx" in run("label", "book.xlsx", "-o", "done.xlsm", status=1).stderr
