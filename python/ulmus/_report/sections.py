"""From the core's facts to what the page's template shows."""

from collections import Counter
from typing import Any

import numpy as np

from . import charts

MAX_BARS = 12
# A larger matrix does not fit, and the commonest mistakes stand in for it.
MAX_MATRIX_CHARACTERS = 64
Facts = dict[str, Any]
# Each row has two answers and a confidence. An answer is a value, or positions of classes or tags.
Answers = list[list[Any]]


def _number(value: float, digits: int = 3) -> str:
    return f"{float(f'{value:.{digits}g}'):,.12g}"


FILTERS = {
    "percent": lambda share, digits=0: f"{share:.{digits}%}",
    "number": _number,
    "count": "{:,}".format,
    "color": charts.class_color,
}


def _mistakes(held_out: Answers, names: list[str]) -> Facts:
    pairs = Counter((label, predicted) for (label,), (predicted,), _ in held_out)
    width = max(map(len, names)) + sum(4 + min(len(name), 9) for name in names)
    shown = range(len(names) if width <= MAX_MATRIX_CHARACTERS else 0)
    return {
        "matrix": [[pairs[label, predicted] for predicted in shown] for label in shown],
        "pairs": [(*pair, n) for pair, n in pairs.most_common() if pair[0] != pair[1]][:MAX_BARS],
    }


def _tag_mistakes(held_out: Answers) -> list[tuple[int, int, int, int]]:
    """For the tags that are wrong most often: the position, and the rows had, missed and added."""
    had = Counter(tag for label, _, _ in held_out for tag in label)
    missed = Counter(tag for label, chosen, _ in held_out for tag in label if tag not in chosen)
    added = Counter(tag for label, chosen, _ in held_out for tag in chosen if tag not in label)
    return [(k, had[k], missed[k], added[k]) for k, _ in (missed + added).most_common(MAX_BARS)]


def _tested(held_out: Answers, has_names: bool) -> str:
    if not has_names:
        return charts.values(*np.array(held_out, float).T[:2])
    right = [set(label) == set(chosen) for label, chosen, _ in held_out]
    return charts.acceptance(np.array(right), np.array([row[2] for row in held_out]))


def of(facts: Facts) -> Facts:
    names = [name for name, *_ in facts["classes"]]
    has_names, has_tags = bool(names), facts["has_tags"]
    score_name = "micro F1" if has_tags else "accuracy" if has_names else "RMSE"
    held_out, curve = facts["held_out"], np.array(facts["curve"], float)
    # A row is drawn in the colour of its most probable tag, or of -1 if it has none.
    mapped = np.array(
        [
            (given, next(iter(answer), -1) if has_names else answer, confidence)
            for given, answer, confidence in facts["mapped"]
        ],
        float,
    )
    total = sum(importance for _, importance in facts["columns"])
    page = facts | {
        "names": names,
        "score_name": score_name,
        "bars": [(name, size / total) for name, size in facts["columns"][:MAX_BARS] if size > 0],
        "mistakes": _mistakes(held_out, names) if has_names and not has_tags else None,
        "tag_mistakes": _tag_mistakes(held_out) if has_tags else None,
        "curve": None,
        "has_rings": mapped[:, 0].mean() <= 0.5,
    }
    with charts.styled():
        page["map"] = charts.row_map(np.reshape(facts["positions"], (-1, 2)), mapped, has_names)
        if len(curve) > 1:
            page["curve"] = charts.learning_curve(curve, score_name, has_names)
        if facts["estimate"]:
            page["tested"] = _tested(held_out, has_names)
    return page
