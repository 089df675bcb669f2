"""A folder of documents in the native command, which reads only plain text."""

from pathlib import Path


def test_plain_texts_are_sorted_and_other_documents_say_what_to_install(command):
    texts = {"a/1.txt": "pay the invoice", "b/2.md": "book a flight", "3.txt": "an invoice to pay"}
    for name, text in texts.items():
        Path("letters", name).parent.mkdir(parents=True, exist_ok=True)
        Path("letters", name).write_text(text)
    command("label", "letters", "-o", "sorted/")
    assert Path("sorted/a/3.txt").read_text() == texts["3.txt"]
    Path("letters/4.pdf").write_text("%PDF-1.4")
    assert "its 'documents' extra" in command("label", "letters", status=1).stderr
