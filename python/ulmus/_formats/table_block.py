"""Where the table is among a worksheet's cells, if the workbook does not define it."""

from collections import Counter
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

Rows = list[list[Any]]  # An empty cell is "".

MAX_TITLE_ROWS, MAX_NOTE_ROWS, MAX_NAME_LENGTH = 50, 10, 30


class Block(NamedTuple):
    """Rows and columns from 0, without the ends."""

    top: int
    bottom: int
    left: int
    right: int

    def of(self, filled: np.ndarray) -> np.ndarray:
        return filled[self.top : self.bottom, self.left : self.right]


def _is_text(row: list[Any]) -> bool:
    return all(isinstance(value, str) for value in row)


def is_own(name: Any) -> bool:
    """Whether it names one of Ulmus's columns."""
    return isinstance(name, str) and name.startswith("ulmus_")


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


def _bottom(rows: Rows, filled: np.ndarray, top: int, usual: float) -> int:
    """Notes are the last few rows: lone texts under numbers, or short rows after a blank one."""
    lines = np.flatnonzero(filled.any(axis=1))
    bottom = len(rows)
    for line in lines[lines > top + 1][::-1][:MAX_NOTE_ROWS]:
        columns = np.flatnonzero(filled[line])
        above = [row[columns[0]] for row in rows[top + 1 : min(top + 100, line)]]
        is_under_numbers = 2 * sum(not isinstance(value, str) for value in above) > len(above)
        is_stray = len(columns) == 1 and is_under_numbers and usual > 1
        if not _is_text(rows[line]) or not (is_stray or 2 * len(columns) < usual):
            break
        has_only_notes_below = not filled[line + 1 : bottom].any()
        if not filled[line - 1].any() or (is_stray and has_only_notes_below):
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
