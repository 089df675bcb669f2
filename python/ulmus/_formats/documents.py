"""The text of web pages, emails, PDFs and Word files. Nothing that they link to is fetched."""

import email
import email.policy
import io
import logging
import re
import warnings
import zipfile
from collections.abc import Iterator

from .._extras import RefusalError, failing_as, require

docx = require("docx", "documents")
etree = require("lxml.etree", "documents")
pypdf = require("pypdf", "documents")

# It logs each flaw that it works around, and Python would print those for want of a handler.
logging.getLogger("pypdf").addHandler(logging.NullHandler())

MAX_UNPACKED_BYTES = 256 << 20
# Word keeps an encrypted file in the container of its old format.
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"

UNSEEN_TAGS = ("script", "style", "template", "noscript", "svg")
BLOCK_TAG = re.compile(
    "address|article|aside|blockquote|br|caption|d[dt]|div|figcaption|footer|h[1-6r]|header|li"
    "|main|nav|option|p|pre|section|table|title|tr"
)


def _page_text(markup: str) -> str:
    """A line for each block of the page."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(re.sub(r"\s+", " ", markup).encode(errors="replace"), parser)
    if root is None:
        return ""
    etree.strip_elements(root, *UNSEEN_TAGS, with_tail=False)
    pieces = []
    for event, node in etree.iterwalk(root, ("start", "end")):
        gap = "\n" if BLOCK_TAG.fullmatch(node.tag) else " " if node.tag in ("td", "th") else ""
        pieces += [gap, (node.text if event == "start" else node.tail) or ""]
    lines = (" ".join(line.split()) for line in "".join(pieces).splitlines())
    return "\n".join(filter(None, lines))


def _declared_encoding(data: bytes) -> str | None:
    root = etree.fromstring(data, etree.HTMLParser())
    declarations = "//meta[@charset or contains(@content, 'charset=')]"
    is_declared = root is not None and root.xpath(declarations)
    return root.getroottree().docinfo.encoding if is_declared else None


def _html(data: bytes, encoding: str) -> str:
    encoding = _declared_encoding(data) or encoding
    try:
        return _page_text(data.decode(encoding).removeprefix("\ufeff"))
    except (UnicodeError, LookupError) as error:
        raise RefusalError(f"the text is not {encoding}") from error


def _email(data: bytes) -> str:
    message = email.message_from_bytes(data, policy=email.policy.default)
    if not message.keys():
        raise RefusalError("it is not an email")
    body = message.get_body(("plain", "html"))
    text = "" if body is None else body.get_content()
    if body is not None and body.get_content_subtype() == "html":
        text = _page_text(text)
    return f"{message.get('subject', '')}\n\n{text}"


def _pdf(data: bytes, enough: int) -> str:
    reader = pypdf.PdfReader(io.BytesIO(data))
    # Many are encrypted only to forbid editing, and open without a password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise RefusalError("it is encrypted")
    text = ""
    for page in reader.pages:
        text += page.extract_text().strip() + "\n\n"
        if len(text) > enough:
            break
    if not text.strip():
        raise RefusalError("it has no text, and may be a scan")
    return text


def _word_pieces(data: bytes) -> Iterator[str]:
    """Paragraphs in their order, be they in tables, text boxes or tracked insertions."""
    if data.startswith(OLE_SIGNATURE):
        raise RefusalError("it is encrypted, or in Word's old format")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise RefusalError(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB")
    body = docx.Document(io.BytesIO(data)).element.body
    # A text box is stored twice, the second time for older readers.
    etree.strip_elements(body, FALLBACK)
    for node in body.iter(f"{WORD}p", f"{WORD}r"):
        yield node.text if node.tag == f"{WORD}r" else "\n"


def extract_text(extension: str, data: bytes, encoding: str, enough: int) -> bytes:
    """As ExtractText in src/io/host.hpp."""
    with failing_as("it is damaged, or not of this format"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if extension == ".pdf":
            text = _pdf(data, enough)
        elif extension == ".docx":
            text = "".join(_word_pieces(data))
        elif extension == ".eml":
            text = _email(data)
        else:
            text = _html(data, encoding)
    return text.replace("\0", "").encode(errors="replace")
