import io
import os
import zipfile
from email.message import EmailMessage
from pathlib import Path

import docx
import pandas as pd
import pypdf
import pytest
from PIL import Image
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from ulmus._formats.documents import extract_text

TOPICS = {
    "bills": "Please pay invoice {} by bank transfer, as the payment is overdue",
    "trips": "Flight {} leaves the airport at noon, and the hotel is booked",
}
ENDINGS = ["txt", "md", "html", "eml", "pdf", "docx", "HTM"]
PLAIN = ["--encoder=none"]


def pdf(text, **passwords):
    def named(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer = pypdf.PdfWriter()
    page = writer.add_blank_page(600, 800)
    font = named(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    page[NameObject("/Resources")] = named(Font=named(F=font))
    drawing = ContentStream(None, None)
    drawing.set_data(f"BT /F 12 Tf 50 700 Td ({text}) Tj ET".encode())
    page.replace_contents(drawing)
    if passwords:
        writer.encrypt(**passwords, algorithm="AES-128")
    writer.write(data := io.BytesIO())
    return data.getvalue()


def word(text, before="", after=""):
    document = docx.Document()
    document.add_paragraph(before)
    document.add_table(1, 1).cell(0, 0).text = text
    document.add_paragraph(after)
    document.save(data := io.BytesIO())
    return data.getvalue()


def mail(text, **options):
    message = EmailMessage()
    message["Subject"] = "Grüße"
    message.set_content(text, **options)
    message.add_attachment("an attachment", filename="other.txt")
    return bytes(message)


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    make = {".pdf": pdf, ".docx": word, ".eml": mail}.get(path.suffix, str.encode)
    path.write_bytes(make(f"<p>{text}</p>" if path.suffix in (".html", ".HTM") else text))


def table(result):
    return pd.read_csv(io.StringIO(result.stdout), index_col="file")


def text_of(ending, data):
    return extract_text(ending, data, "UTF-8", 10_000).decode().strip()


@pytest.fixture
def letters(run):
    """Three documents of each class in subfolders, and fourteen at the top. Returns those."""
    truth = {}
    for k in range(20):
        topic = list(TOPICS)[k % 2]
        name = f"{topic}/{k}.{ENDINGS[k]}" if k < 6 else f"{k}.{ENDINGS[k % 7]}"
        write(Path("letters", name), TOPICS[topic].format(100 + k))
        truth |= {name: topic} if k >= 6 else {}
    return pd.Series(truth)


def test_documents_are_labelled_from_their_subfolders(run, letters):
    Path("letters/~$12.docx").write_text("Word's lock")
    result = run("label", "letters", *PLAIN, "--save=m")
    rows = table(result)
    assert "warning" not in result.stderr
    assert (len(rows), list(rows.columns)) == (20, ["ulmus_predicted", "ulmus_confidence"])
    assert (rows["ulmus_predicted"][letters.index] == letters).all()
    assert "100.00%" in run("evaluate", "letters", "--model=m").stdout
    assert "Accuracy" in run("evaluate", "letters", *PLAIN).stdout.title()
    assert len(table(run("review", "letters", *PLAIN))) == 6


def test_a_model_reads_the_texts_of_another_folder_and_never_the_names(run, letters):
    run("train", "letters", *PLAIN, "-o", "m")
    write("new/pay invoice.pdf", TOPICS["trips"])
    write("new/flight hotel.docx", TOPICS["bills"])
    assert list(table(run("predict", "m", "new", "-q"))["ulmus_predicted"]) == ["bills", "trips"]
    pd.DataFrame({"text": TOPICS.values()}).to_csv("texts.csv", index=False)
    rows = pd.read_csv(io.StringIO(run("predict", "m", "texts.csv").stdout))
    assert list(rows["ulmus_predicted"]) == list(TOPICS)
    Path("photos").mkdir()
    Image.new("RGB", (9, 9)).save("photos/invoice.png")
    assert "needs the column 'text'" in run("predict", "m", "photos", status=1).stderr


def test_class_names_and_sheets_label_documents(run, letters):
    for name, topic in letters.items():
        write(Path("flat", name), TOPICS[topic].format(name))
    named = table(run("label", "flat", *PLAIN, "--classes=invoice payment,flight hotel"))
    assert (named["ulmus_predicted"].eq("flight hotel") == letters.eq("trips")[named.index]).all()

    run("suggest", "flat", *PLAIN, "-n", 6, "-o", "flat/sheet.txt")
    sheet = pd.read_csv("flat/sheet.txt")
    assert "overdue" not in sheet.to_csv() and "hotel" not in sheet.to_csv()
    sheet["label"] = letters[sheet["file"]].to_numpy()
    sheet.to_csv("flat/sheet.txt", index=False)
    sheet.assign(file="flat/" + sheet["file"])[["file", "label"]].to_csv(
        "flat/own.txt", index=False
    )
    for labels in ("flat/own.txt", "flat/sheet.txt"):
        rows = table(run("label", "flat", *PLAIN, "--labels", labels))
        assert rows["ulmus_predicted"].to_dict() == letters.to_dict()
        Path(labels).unlink()


def test_outputs_in_the_folder_are_no_rows_and_replace_no_document(run, letters):
    outputs = ["-o", "letters/out.txt", "--report=letters/r.html", "--summary=letters/s.txt"]
    for _ in range(2):
        assert "Read 20 rows" in run("label", "letters", *PLAIN, *outputs).stderr
    for flag, name in (("-o", "letters/7.txt"), ("--report", "letters/9.html")):
        before = Path(name).read_bytes()
        assert "is an input" in run("label", "letters", *PLAIN, flag, name, status=2).stderr
        assert Path(name).read_bytes() == before


def test_no_output_is_more_readable_than_a_document(run, letters):
    Path("letters/7.txt").chmod(0o600)
    run("label", "letters", *PLAIN, "--explain", "-o", "out.csv")
    assert Path("out.csv").stat().st_mode & 0o777 == 0o600


def test_unreadable_documents_are_named_and_never_asked_about(run, letters):
    Path("letters/cut.pdf").write_bytes(pdf("text")[:60])
    Path("letters/locked.pdf").write_bytes(pdf("text", user_password="secret"))
    Image.new("RGB", (9, 9)).save("letters/bills/scan.pdf")
    Path("letters/cut.docx").write_bytes(word("text")[:900])
    Path("letters/wide.txt").write_text("café", "utf-16")
    Path("letters/old.txt").write_text("café au lait", "cp1252")
    Path("letters/blank.html").write_text("<script>let a</script>")
    os.mkfifo("letters/pipe.txt")
    with Path("letters/huge.txt").open("wb") as file:
        file.truncate(101 << 20)
    with zipfile.ZipFile("letters/dense.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as dense:
        dense.writestr("word/document.xml", bytes(257 << 20))
    causes = {
        "cut.pdf": "it is damaged",
        "locked.pdf": "it is encrypted",
        "bills/scan.pdf": "it has no text, and may be a scan",
        "cut.docx": "it is damaged",
        "wide.txt": "the text is not UTF-8",
        "old.txt": "the text is not UTF-8",
        "blank.html": "it has no text",
        "pipe.txt": "it is not a file",
        "huge.txt": "the file is larger than 100 MiB",
        "dense.docx": "it unpacks to more than 256 MiB",
    }
    for line in (["label", "letters", *PLAIN, "--save=m"], ["predict", "m", "letters"]):
        result = run(*line, "-q")
        for name, cause in causes.items():
            assert f"letters/{name}: {cause}" in result.stderr
        assert result.stderr.count("so it is not labelled") == len(causes)
        rows = table(result)
        assert set(rows.index[rows["ulmus_predicted"].isna()]) == set(causes)
        assert (rows["ulmus_predicted"][letters.index] == letters).all()
    for selection in ([], ["--random"]):
        asked = table(run("suggest", "letters", *PLAIN, "-n", 30, *selection))
        assert len(asked) > 0 and set(asked.index) <= set(letters.index)


def test_the_encoding_that_the_message_advises_works(run):
    for k in range(6):
        topic = list(TOPICS)[k % 2]
        path = Path("wide", topic if k < 4 else "", f"{k}.txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(TOPICS[topic].format(k), "utf-16")
    error = run("label", "wide", *PLAIN, status=1).stderr
    assert "no document can be read" in error and "--encoding" in error
    rows = table(run("label", "wide", *PLAIN, "--encoding=UTF-16"))
    assert list(rows["ulmus_predicted"][["4.txt", "5.txt"]]) == list(TOPICS)


def test_each_format_gives_the_text_that_a_reader_sees():
    assert text_of(".docx", word("In a café", "Before", "After")).splitlines() == [
        "Before",
        "In a café",
        "After",
    ]
    assert (
        text_of(".pdf", pdf("Not to edit", user_password="", owner_password="x")) == "Not to edit"
    )
    assert text_of(".eml", mail("Thé", charset="latin-1", cte="base64")) == "Grüße\n\nThé"
    assert text_of(".eml", mail("<b>Th</b>é<br>chaud", subtype="html")) == "Grüße\n\nThé\nchaud"
    page = "<style>p {}</style><h1>Caf&eacute;</h1><!-- no -->à\n<i>la</i><table><tr><td>1<td>2"
    assert text_of(".html", page.encode()) == "Café\nà la\n1 2"
    declared = '<meta http-equiv="Content-Type" content="text/html; charset=windows-1252">' + page
    assert text_of(".html", declared.encode("cp1252")) == "Café\nà la\n1 2"
    with pytest.raises(ValueError, match="the text is not UTF-8"):
        text_of(".html", page.encode("cp1252"))


def test_no_entity_is_resolved(tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    entity = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{other.as_uri()}">]>'
    assert "private" not in text_of(".html", f"{entity}<p>Seen &e;</p>".encode())
    with (
        zipfile.ZipFile(io.BytesIO(word("MARK", "Before", "After"))) as plain,
        zipfile.ZipFile(data := io.BytesIO(), "w") as edited,
    ):
        for name in plain.namelist():
            part = plain.read(name)
            if name == "word/document.xml":
                part = part.replace(b"?>", b"?>" + entity.encode(), 1).replace(b"MARK", b"Seen&e;")
            edited.writestr(name, part)
    assert text_of(".docx", data.getvalue()).split() == ["Before", "Seen", "After"]


def test_the_more_numerous_kind_makes_the_rows(run, letters):
    Path("letters/9_files").mkdir()
    for k in range(30):
        Image.new("L", (9, 9), k).save(f"letters/9_files/icon{k}.png")
    for k, topic in enumerate(TOPICS):
        Image.new("L", (9, 9), 200 * k).save(f"letters/{topic}/logo.png")
    pd.DataFrame({"a": [1]}).to_parquet("letters/stray.parquet")
    Path("letters/old.doc").touch()
    result = run("label", "letters", *PLAIN)
    assert len(table(result)) == 20
    assert "20 documents and passed over its 32 images" in result.stderr
    assert "--image file" in result.stderr and "'old.doc'" in result.stderr
    assert len(table(run("label", "letters", *PLAIN, "--image=file"))) == 32


def test_captions_and_notes_leave_a_folder_as_it_is(run):
    for k in range(4):
        write(f"photos/{k % 2}/{k}.txt", "0 0.5 0.5 0.1 0.1")
        Image.new("L", (9, 9), 200 * (k % 2) + k).save(f"photos/{k % 2}/{k}.png")
    Path("parts").mkdir()
    pd.DataFrame({"x": [1.5, 2.5, 8.5, 9.5], "y": list("aabb")}).to_parquet("parts/0.parquet")
    for folder in ("photos", "parts"):
        write(f"{folder}/README.md", "About these")
        write(f"{folder}/notes.txt", "And more about them")
    result = run("label", "photos", *PLAIN)
    assert list(table(result).index.str[-3:]) == 4 * ["png"]
    assert "4 images and passed over its 6 documents" in result.stderr
    assert len(table(run("label", "photos", *PLAIN, "--text=file"))) == 6
    assert run("label", "parts").stdout.startswith("x,y,ulmus_predicted")


def test_one_document_is_no_table(run, letters):
    for name in ("10.eml", "11.pdf", "12.docx"):
        assert "give a folder" in run("label", f"letters/{name}", status=1).stderr
