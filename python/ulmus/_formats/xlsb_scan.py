"""Where an .xlsb file's worksheets have cells, from their binary records (MS-XLSB, 2.1.4)."""

from collections.abc import Iterator

from .table_block import Block

# A row's record starts with its number, and that of a cell with a value starts with its column.
ROW_RECORD, VALUE_RECORDS = 0, range(2, 12)


def _number_at(data: bytes, position: int) -> tuple[int, int]:
    """Also where it ends. Each of up to four bytes has seven bits, and says if another follows."""
    number = 0
    for shift in range(0, 28, 7):
        number |= (data[position] & 0x7F) << shift
        position += 1
        if data[position - 1] < 0x80:
            break
    return number, position


def _cells(part: bytes) -> Iterator[tuple[int, int]]:
    position = row = 0
    while position < len(part):
        kind, position = _number_at(part, position)
        size, position = _number_at(part, position)
        first = int.from_bytes(part[position : position + 4], "little")
        if kind == ROW_RECORD:
            row = first
        elif kind in VALUE_RECORDS:
            yield row, first
        position += size


def xlsb_span(part: bytes) -> Block | None:
    """None if the worksheet has no value."""
    rows, columns = set(), set()
    for row, column in _cells(part):
        rows.add(row)
        columns.add(column)
    return Block(min(rows), max(rows) + 1, min(columns), max(columns) + 1) if rows else None
