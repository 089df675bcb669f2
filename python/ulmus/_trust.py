"""What the estimators' methods for trust return."""

import html
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from . import _core


class Estimate(NamedTuple):
    """What the held-out labels show of the unlabelled rows, or of new rows if there were none."""

    score: float  # The accuracy, the tags' micro F1, or a regression's root mean squared error.
    interval: tuple[float, float]  # A 95% interval.
    baseline: float  # The score of always answering the commonest class or tags, or the mean.
    n_held_out: int
    beats_guessing: bool
    unlabeled_rows_help: bool


class Share(NamedTuple):
    """Of one class or tag."""

    share: float  # Of all rows.
    interval: tuple[float, float]  # A 95% interval.
    recall: float | None  # The share of its unlabelled rows that are predicted so, if it is known.


class Reason(NamedTuple):
    column: str | int  # Its name, or else its position.
    value: str  # The cell, or one word of a text.
    effect: float  # How much the class's probability, or the value, falls when it is replaced.


@dataclass(frozen=True)
class Explanation:
    """`texts` and `reasons` have an entry for each row, and so has `like` for training rows."""

    texts: list[str] = field(repr=False)
    reasons: list[list[Reason]] = field(repr=False)
    importance: dict[str | int, float]  # Each column's mean effect, the largest first.
    like: list[list[int]] | None = field(repr=False)  # The nearest labelled rows' positions.


class _Ranking(NamedTuple):
    rows: np.ndarray
    suggested: np.ndarray
    doubts: np.ndarray  # The chance that the label is wrong; NaN if nothing can test it.


class Review(_Ranking):
    """The labelled rows' positions, the likeliest to be wrong first, and what is known of each.

    If the fit was to a frame, `frame` has those rows of it, with the columns `ulmus_label`,
    `ulmus_suggested` and `ulmus_doubt`. A notebook shows that.
    """

    frame: Any = None

    def _repr_html_(self) -> str | None:
        return self.frame._repr_html_() if hasattr(self.frame, "_repr_html_") else None


@dataclass(frozen=True)
class Report:
    """One self-contained page. A notebook shows it as a cell's result."""

    html: str = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the page, which only its owner may read, as it shows some of the data's cells."""
        _core.write_private(path, self.html.encode())

    def _repr_html_(self) -> str:
        """A frame keeps its styles apart from the notebook's."""
        return (
            f'<iframe sandbox title="Ulmus report" srcdoc="{html.escape(self.html)}" '
            'style="width: 100%; height: 900px; border: 0"></iframe>'
        )


def explanation_of(names: list[str], parts: Any, like: list[list[int]] | None) -> Explanation:
    texts, reasons, importance = parts
    columns: list[str | int] = [name or j for j, name in enumerate(names)]
    return Explanation(
        texts,
        [[Reason(columns[j], value, effect) for j, value, effect in row] for row in reasons],
        dict(sorted(zip(columns, importance, strict=True), key=lambda pair: -pair[1])),
        like,
    )
