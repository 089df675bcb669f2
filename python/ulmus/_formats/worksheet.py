"""A worksheet's table, apart from the titles and notes around it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .table_block import MAX_TITLE_ROWS, Block, Rows, find_block
from .tables import cell_text, is_own
from .xlsx_package import bounds, column_letters
from .xlsx_scan import Outline


class Worksheet:
    """See Worksheet in src/io/host.hpp. Its rows and columns count from 0."""

    def __init__(
        self, outline: Outline | None, worksheet: Any, merged: list[Block], decimal: str
    ) -> None:
        self.package = outline.package if outline else None
        self.name, self.merged = worksheet.name, merged
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.has_header = self.has_other_parts = False
        self.top, self.left = worksheet.start
        self.rows: Rows = worksheet.to_python()
        filled = np.array([[value != "" for value in row] for row in self.rows])
        self._fill_merged(filled)
        self._formulas = outline.formulas if outline else {}
        self._blank_uncalculated()
        block = self._defined_block(filled) or find_block(self.rows, filled)
        self._crop(block, filled)
        numbers = (value for row in self.rows for value in row if isinstance(value, float))
        self.decimal = None if all(map(float.is_integer, numbers)) else decimal

    def _fill_merged(self, filled: np.ndarray) -> None:
        """A cell that is merged down a column is each row's."""
        for top, bottom, left, _ in self.merged:
            top, bottom, left = top - self.top, bottom - self.top, left - self.left
            if 0 <= top < len(self.rows) and 0 <= left < filled.shape[1]:
                filled[top:bottom, left] = filled[top, left]
                for row in self.rows[top:bottom]:
                    row[left] = self.rows[top][left]

    def _blank_uncalculated(self) -> None:
        """A program that does not calculate saves no values, or else zeros and a request to."""
        saved = self._formulas
        cells = [cell for cell, value in saved.items() if value is None]
        if self.package and self.package.calculates_on_load() and {*saved.values()} <= {None, b"0"}:
            cells = list(saved)
        for line, _, column, _ in map(bounds, cells):
            row, column = line - 1 - self.top, column - 1 - self.left
            if 0 <= row < len(self.rows) and 0 <= column < len(self.rows[0]):
                self.rows[row][column] = ""
        if cells:
            self.warnings.append(
                f"formulas such as that in {cells[0]} were saved without their values, and are "
                "read as empty; save the workbook from a spreadsheet program"
            )

    def _defined_block(self, filled: np.ndarray) -> Block | None:
        """The range of the worksheet's table, if that holds most of its cells."""
        for table in self.package.tables(self.name).values() if self.package else []:
            top, bottom, left, right = bounds(table.get("ref"))
            first_row, first_column = max(top - 1 - self.top, 0), max(left - 1 - self.left, 0)
            block = Block(
                first_row, max(bottom - self.top, 0), first_column, max(right - self.left, 0)
            )
            if 2 * block.of(filled).sum() <= filled.sum():
                continue
            self.has_header = table.get("headerRowCount") != "0"
            beside = filled[block.top : block.top + 1, block.right : block.right + 1]
            below = filled[block.bottom : block.bottom + 1, block.left : block.right]
            if beside.any() or 2 * below.sum() > below.size:
                self.warnings.append(
                    f"only the defined table {table.get('ref')} is read, and not the cells next to "
                    "it; if they belong to it, resize it"
                )
            if table.get("totalsRowCount") == "1":
                self.notes.append(f"Left out line {bottom}: it is a table's row of totals.")
                filled[block.bottom - 1 : block.bottom] = False
                return block._replace(bottom=block.bottom - 1)
            return block
        return None

    def _crop(self, block: Block, filled: np.ndarray) -> None:
        top, bottom, left, right = block
        titles = [" ".join(cell_text(v) for v in row if v != "") for row in self.rows[:top]]
        # The core knows a title by its words, and by a width of one cell.
        titles = titles if right - left > 1 and len(titles) < MAX_TITLE_ROWS else []
        self._titles = [[title] if any(map(str.isalpha, title)) else [] for title in titles]
        if self.has_header:
            self._titles = [title and title + [""] * (right - left - 1) for title in self._titles]
        # Results stand apart where notes or merged cells were in their way.
        apart = [k for k in range(right, filled.shape[1]) if is_own(self.rows[top][k])]
        n_kept = block.of(filled).sum() + filled[top:bottom, apart].sum()
        self.has_notes = bool(filled[len(titles) :].sum() > n_kept)
        # The columns that have anything in the table's rows, as a formula has whatever it shows.
        self.used_columns = {*(self.left + np.flatnonzero(filled[top:bottom].any(axis=0))).tolist()}
        self.rows = self.rows[top:bottom]
        for row in self.rows:
            row[:] = row[left:right] + [row[k] for k in apart]
        right = min(right, filled.shape[1])
        self.columns = [self.left + k for k in [*range(left, right), *apart]]
        self.top, self.left, self.right = self.top + top, self.left + left, self.left + right
        lines = range(self.top + 1, self.top + len(self.rows) + 1)
        self.used_columns |= {
            c - 1 for line, _, c, _ in map(bounds, self._formulas) if line in lines
        }
        if self.has_notes:
            first, last = column_letters(self.left + 1), column_letters(self.right)
            self.notes.append(
                f"Took {first}{lines[0]}:{last}{lines[-1]} for the table, and the cells around it "
                "for notes."
            )

    def cells(self) -> Iterator[list[str]]:
        """For each line from the first."""
        yield from [[]] * (self.top - len(self._titles)) + self._titles
        for row in self.rows:
            yield [cell_text(value, self.decimal or ".") for value in row]

    def values(self, field: int, lines: list[int]) -> list[Any]:
        cells = [self.rows[line - 1 - self.top][field] for line in lines]
        # A worksheet has only one type of number.
        whole = all(v.is_integer() and abs(v) < 2**53 for v in cells if isinstance(v, float))
        return [None if v == "" else int(v) if whole and isinstance(v, float) else v for v in cells]

    def columns_by_name(self, header_line: int) -> dict[Any, int]:
        """From 1, as in the worksheet's XML."""
        header = self.rows[header_line - 1 - self.top] if header_line else []
        return {name: column + 1 for name, column in zip(header, self.columns, strict=False)}
