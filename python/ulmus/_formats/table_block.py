"""Where the table is among a worksheet's cells, if the workbook does not define it."""

import re
from collections import Counter
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from .tables import is_own

Rows = list[list[Any]]  # An empty cell is "".

MAX_TITLE_ROWS, MAX_NOTE_ROWS, MAX_NAME_LENGTH = 50, 10, 30
# More lone texts than this, after a blank row of a narrow table, are rows that await their labels.
MAX_LONE_NOTES = 3
NOTE_START = re.compile(r"(sources?|notes?) *:|\*", re.I)


class Block(NamedTuple):
    """Rows and columns from 0, without the ends."""

    top: int
    bottom: int
    left: int
    right: int

    def around(self, other: "Block | None") -> "Block":
        """The least that holds both."""
        top, bottom, left, right = zip(self, other or self, strict=True)
        return Block(min(top), max(bottom), min(left), max(right))

    def of(self, filled: np.ndarray) -> np.ndarray:
        return filled[self.top : self.bottom, self.left : self.right]


def _is_text(row: list[Any]) -> bool:
    return all(isinstance(value, str) for value in row)


def _follows_titles(rows: Rows, filled: np.ndarray, line: int) -> bool:
    """Whether it is a header: the rows below repeat some values, but none from here up."""
    above = [value for row in rows[: line + 1] for value in row if value != ""]
    below = Counter(value for row in rows[line + 1 :][:1000] for value in row if value != "")
    is_widest = filled[line].sum() >= max(filled[:line].sum(axis=1).max(), 2)
    are_names = _is_text(rows[line]) and max(map(len, rows[line])) <= MAX_NAME_LENGTH
    return is_widest and are_names and below.total() > len(below) and not below.keys() & above


def _top(rows: Rows, filled: np.ndarray, usual: float) -> int:
    """A lone cell above the table is a title. So is any short row above a clear header."""
    counts = filled.sum(axis=1)
    lines = np.flatnonzero(counts)[:MAX_TITLE_ROWS].tolist()
    for before, line in pairwise(lines[:MAX_NOTE_ROWS]):
        if line > before + 1 and _follows_titles(rows, filled, line):
            return line
    for line, below in pairwise(lines):
        # pandas gives its index no name.
        lacks_first = filled[below, 0] and not filled[line, 0] and filled[line, 1:].all()
        if counts[line] >= max(usual, 2) or (
            lacks_first and (counts[line] > 1 or not _is_text(rows[below]))
        ):
            is_set_off = not _is_text(rows[below]) or not counts[line - 1]
            if _is_text(rows[line]) and is_set_off:
                return line
            break
    return next((line for line in lines if counts[line] > 1), lines[0])


def _is_unlike(text: str, above: list[Any]) -> bool:
    """Whether it stands under numbers, is far longer than the names above, or starts as a note."""
    texts = [value for value in above if isinstance(value, str)]
    if text in texts or re.fullmatch(r"\W*\d[\W\d]*", text):
        return False
    if 2 * len(texts) < len(above):
        return True
    longest = max(map(len, texts), default=0)
    if 0 < longest <= MAX_NAME_LENGTH < len(text) and 2 * longest < len(text):
        return True
    return bool(NOTE_START.match(text)) and not any(map(NOTE_START.match, texts[:-MAX_NOTE_ROWS]))


def _bottom(rows: Rows, filled: np.ndarray, top: int, usual: float) -> int:
    """Notes are the last few rows: lone texts unlike their column, or short rows after a blank one.

    In a narrow table a lone text may be a row without a label, so only its first gap sets one off.
    """
    lines = np.flatnonzero(filled.any(axis=1))
    is_wide = max(usual, filled[top].sum()) > 1
    bottom = len(rows)
    for n_below, line in enumerate(lines[lines > top + 1][::-1][:MAX_NOTE_ROWS]):
        columns = np.flatnonzero(filled[line])
        is_lone, is_short = len(columns) == 1 and is_wide, 2 * len(columns) < usual
        if not _is_text(rows[line]) or not (is_lone or is_short):
            break
        above = [row[columns[0]] for row in rows[top + 1 : line]]
        is_stray = is_lone and _is_unlike(rows[line][columns[0]], above)
        before = lines[(lines > top) & (lines < line)]
        follows_first_gap = len(before) > 0 and before[-1] - before[0] < len(before)
        is_set_off = not filled[line - 1].any() and (
            is_short or is_stray or (follows_first_gap and n_below < MAX_LONE_NOTES)
        )
        if is_set_off or (is_stray and not filled[line + 1 : bottom].any()):
            bottom = line
    return int(bottom)


def _is_part_of_table(rows: Rows, filled: np.ndarray, columns: list[int]) -> bool:
    """Past an empty column, a table goes on with cells in most rows, or with labels that recur."""
    columns = [column for column in columns if not is_own(rows[0][column])]
    if 2 * filled[:, columns].any(axis=1).sum() > filled.any(axis=1).sum():
        return True
    if len(columns) != 1 or not filled[0, columns[0]]:
        return False
    cells = [row[columns[0]] for row in rows if row[columns[0]] != ""]
    return len(set(cells)) < len(cells)


def find_block(rows: Rows, filled: np.ndarray) -> Block:
    """`filled` says which cells have a value, and some do."""
    counts = filled.sum(axis=1)
    usual = float(np.median(counts[counts > 0]))
    top = _top(rows, filled, usual)
    bottom = _bottom(rows, filled, top, usual)
    rows, filled = rows[top:bottom], filled[top:bottom]
    is_used: Any = filled.any(axis=0)
    runs = [list(run) for used, run in groupby(range(len(is_used)), is_used.item) if used]
    kept = [run for run in runs if _is_part_of_table(rows, filled, run)] or runs
    return Block(top, bottom, kept[0][0], kept[-1][-1] + 1)
