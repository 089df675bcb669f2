"""What a worksheet's XML shows as it streams by, before any room is made for its cells."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from .xlsx_package import Package, column_number

# A cell that has content, with its column and row.
CELL_START = rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>'
FORMULA = CELL_START + rb"<f\b[^>]*(?:/>|>[^<]*</f>)(?:<v>([^<]*)</v>)?"
# Cells beyond so many empty rows or columns are strays.
MAX_ROW_GAP, MAX_COLUMN_GAP = 1000, 100


def _pieces(package: Package, worksheet: str) -> Iterator[bytes]:
    """Each ends at a row's tag, so that no cell is cut."""
    with package.open_part(package.worksheet_parts[worksheet]) as part:
        rest = b""
        while piece := part.read(max(1 << 20, len(rest))):
            whole, tag, rest = (rest + piece).rpartition(b"row>")
            yield whole + tag
        yield rest


def count_values(package: Package, worksheet: str, enough: float) -> int:
    """Far quicker than an `Outline`. It counts v and is elements, and may stop at `enough`."""
    count = 0
    for piece in _pieces(package, worksheet):
        count += (piece.count(b"v>") + piece.count(b"is>")) // 2
        if count > enough:
            break
    return count


def _bulk(counts: Counter[int], max_gap: int) -> range:
    """The positions around most cells. It is all of them unless the others are few."""
    positions = sorted(counts)
    starts = [
        0,
        *(k for k in range(1, len(positions)) if positions[k] - positions[k - 1] > max_gap),
    ]
    runs = [positions[a:b] for a, b in pairwise([*starts, len(positions)])]
    size, run = max((sum(counts[position] for position in run), run) for run in runs)
    run = run if 10 * size >= 9 * counts.total() else positions
    return range(run[0], run[-1] + 1) if run else range(0)


def _formulas(piece: bytes) -> Iterator[tuple[str, bytes | None]]:
    for found in re.finditer(FORMULA, piece) if b"<f" in piece else []:
        # A formula whose value is an empty text says so.
        empty = b"" if b't="str"' in found[0] else None
        yield (found[1] + found[2]).decode(), found[3] or empty


class Outline:
    """Where a worksheet has cells, in rows and columns from 1. Its `dimension` is often wrong."""

    def __init__(self, package: Package, worksheet: str) -> None:
        self.package, self.worksheet = package, worksheet
        letters: Counter[bytes] = Counter()
        digits: Counter[bytes] = Counter()
        # The saved value of each cell with a formula. None where it has none.
        self.formulas: dict[str, bytes | None] = {}
        for piece in _pieces(package, worksheet):
            self.formulas.update(_formulas(piece))
            found = re.findall(CELL_START, piece)
            letters.update(column for column, _ in found)
            digits.update(row for _, row in found)
        rows = Counter({int(row): count for row, count in digits.items()})
        columns = Counter({column_number(name.decode()): n for name, n in letters.items()})
        self.rows, self.columns = _bulk(rows, MAX_ROW_GAP), _bulk(columns, MAX_COLUMN_GAP)
        self.has_strays = not all(map(self.rows.__contains__, rows)) or not all(
            map(self.columns.__contains__, columns)
        )

    def without_strays(self) -> bytes:
        """The workbook. Its reader makes room for the whole rectangle that the cells span."""

        def unless_stray(cell: re.Match[bytes]) -> bytes:
            is_near = int(cell[2]) in self.rows and column_number(cell[1].decode()) in self.columns
            return cell[0] if is_near else b""

        cell = re.compile(CELL_START + rb".*?</(?:\w+:)?c>", re.S)
        pieces = (cell.sub(unless_stray, piece) for piece in _pieces(self.package, self.worksheet))
        return self.package.with_parts({self.package.worksheet_parts[self.worksheet]: pieces})
