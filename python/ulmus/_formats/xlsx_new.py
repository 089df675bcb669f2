"""A new workbook: one worksheet, and for a sheet a hidden one with the classes (ECMA-376)."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from .tables import Output, cell_text
from .xlsx_cells import TIME_FORMATS, StyleOf, column_values, rows_xml
from .xlsx_package import WORKBOOK, column_letters, packed

MAX_WIDTH = 70
SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/spreadsheetml/2006/main"
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'

# With the format of text, an answer such as 1-2 does not become a date.
TEXT_FORMAT = "@"
# The styles are these formats, the same again with wrapped text, and the header's.
FORMATS = ("", TEXT_FORMAT, *TIME_FORMATS.values())
HEADER_STYLE = 2 * len(FORMATS)
FORMAT_IDS = (0, 49, *range(164, 164 + len(TIME_FORMATS)))  # Those below 164 are built in.


def _part(root: str, namespace: str, content: str) -> list[bytes]:
    return [f'{DECLARATION}<{root} xmlns="{namespace}">{content}</{root}>'.encode()]


def _listed(name: str, entries: Sequence[str]) -> str:
    return f'<{name} count="{len(entries)}">{"".join(entries)}</{name}>'


def _styles() -> list[bytes]:
    def style(format_id: int = 0, font: int = 0, alignment: str = "") -> str:
        return (
            f'<xf numFmtId="{format_id}" fontId="{font}" fillId="0" borderId="0" xfId="0" '
            f'applyNumberFormat="1" applyFont="1" applyAlignment="1">{alignment}</xf>'
        )

    own = zip(FORMAT_IDS[2:], TIME_FORMATS.values(), strict=True)
    fonts = [f'<font>{b}<sz val="11"/><name val="Calibri"/></font>' for b in ("", "<b/>")]
    fills = [f'<fill><patternFill patternType="{kind}"/></fill>' for kind in ("none", "gray125")]
    alignments = ("", '<alignment vertical="top" wrapText="1"/>')
    styles = [style(k, alignment=alignment) for alignment in alignments for k in FORMAT_IDS]
    lists = {
        "numFmts": [f'<numFmt numFmtId="{k}" formatCode="{code}"/>' for k, code in own],
        "fonts": fonts,
        "fills": fills,
        "borders": ["<border><left/><right/><top/><bottom/><diagonal/></border>"],
        "cellStyleXfs": ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'],
        "cellXfs": [*styles, style(font=1)],
        "cellStyles": ['<cellStyle name="Normal" xfId="0" builtinId="0"/>'],
    }
    return _part("styleSheet", MAIN, "".join(map(_listed, lists, lists.values())))


def _own_styles(output: Output) -> StyleOf:
    def style_of(k: int, is_header: bool, code: str) -> int:
        if is_header:
            return HEADER_STYLE
        if not output.is_sheet:
            return FORMATS.index(code)
        return len(FORMATS) + FORMATS.index(TEXT_FORMAT if k + 1 == len(output.columns) else code)

    return style_of


def _worksheet(before: str, rows: Iterable[bytes], after: str = "") -> Iterator[bytes]:
    yield f'{DECLARATION}<worksheet xmlns="{MAIN}">{before}<sheetData>'.encode()
    yield from rows
    yield f"</sheetData>{after}</worksheet>".encode()


def _layout(columns: list[list[Any]], choices: list[str]) -> str:
    """The table's range, a header that stays in view, and widths that suit the first rows."""
    widths = []
    for k, values in enumerate(columns, 1):
        shown = values[:200] + (choices if k == len(columns) else [])
        width = min(max(max(map(len, map(cell_text, shown))) + 3, 14), MAX_WIDTH)
        widths.append(f'<col min="{k}" max="{k}" width="{width}" customWidth="1"/>')
    return (
        f'<dimension ref="A1:{column_letters(len(columns))}{len(columns[0])}"/>'
        '<sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        f"</sheetView></sheetViews><cols>{''.join(widths)}</cols>"
    )


def _drop_down(columns: list[list[Any]], choices: list[str]) -> str:
    """Of the classes, beside which a new one may still be typed."""
    last = column_letters(len(columns))
    cells = f"{last}2:{last}{max(len(columns[0]), 2)}"
    validation = (
        f'<dataValidation type="list" allowBlank="1" sqref="{cells}">'
        f"<formula1>classes!$A$1:$A${len(choices)}</formula1></dataValidation>"
    )
    return _listed("dataValidations", [validation]) if choices else ""


def _relationships(targets: dict[str, str]) -> list[bytes]:
    """`targets` has each part's kind."""
    links = (
        f'<Relationship Id="rId{k}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for k, (target, kind) in enumerate(targets.items(), 1)
    )
    return _part("Relationships", f"{SCHEMAS}/package/2006/relationships", "".join(links))


def _parts(worksheets: dict[str, Iterable[bytes]]) -> dict[str, Iterable[bytes]]:
    """All but the first of the worksheets are hidden."""
    files = [f"worksheets/sheet{k}.xml" for k in range(1, len(worksheets) + 1)]
    kinds = dict.fromkeys(files, "worksheet") | {"styles.xml": "styles"}
    types = "".join(
        f'<Override PartName="/xl/{file}" ContentType="{MEDIA_TYPE}.{kind}+xml"/>'
        for file, kind in (kinds | {"workbook.xml": "sheet.main"}).items()
    )
    types = (
        '<Default Extension="xml" ContentType="application/xml"/><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}'
    )
    sheets = "".join(
        f'<sheet xmlns:r="{RELATIONS}" name="{name}" sheetId="{k}" '
        f'state="{"visible" if k == 1 else "hidden"}" r:id="rId{k}"/>'
        for k, name in enumerate(worksheets, 1)
    )
    book = f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets>"
    return {
        "[Content_Types].xml": _part("Types", f"{SCHEMAS}/package/2006/content-types", types),
        "_rels/.rels": _relationships({WORKBOOK: "officeDocument"}),
        WORKBOOK: _part("workbook", MAIN, book),
        "xl/_rels/workbook.xml.rels": _relationships(kinds),
        "xl/styles.xml": _styles(),
        **{f"xl/{file}": xml for file, xml in zip(files, worksheets.values(), strict=True)},
    }


def new_workbook(output: Output, name: str) -> bytes:
    columns, choices = column_values(output), output.choices or []
    rows = rows_xml(columns, _own_styles(output))
    worksheets: dict[str, Iterable[bytes]] = {
        name: _worksheet(_layout(columns, choices), rows, _drop_down(columns, choices))
    }
    if choices:
        worksheets["classes"] = _worksheet("", rows_xml([choices], lambda *_: 0))
    return packed(_parts(worksheets), is_saved_often=output.is_sheet)
