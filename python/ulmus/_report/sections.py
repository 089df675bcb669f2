"""From the core's facts to what the page's template shows."""

from collections import Counter
from typing import Any

import numpy as np

from . import charts

MAX_BARS = 12
# A larger matrix does not fit, and the commonest mistakes stand in for it.
MAX_MATRIX_CHARACTERS = 64
Facts = dict[str, Any]


def _number(value: float, digits: int = 3) -> str:
    return f"{float(f'{value:.{digits}g}'):,.12g}"


FILTERS = {
    "percent": lambda share, digits=0: f"{share:.{digits}%}",
    "number": _number,
    "count": "{:,}".format,
    "color": charts.class_color,
}


def _mistakes(held_out: np.ndarray, names: list[str]) -> Facts:
    pairs = Counter((int(label), int(predicted)) for label, predicted, _ in held_out)
    width = max(map(len, names)) + sum(4 + min(len(name), 9) for name in names)
    shown = range(len(names) if width <= MAX_MATRIX_CHARACTERS else 0)
    return {
        "matrix": [[pairs[label, predicted] for predicted in shown] for label in shown],
        "pairs": [(*pair, n) for pair, n in pairs.most_common() if pair[0] != pair[1]][:MAX_BARS],
    }


def of(facts: Facts) -> Facts:
    names = [name for name, *_ in facts["classes"]]
    classifies = bool(names)
    held_out, curve = np.array(facts["held_out"], float), np.array(facts["curve"], float)
    mapped = np.array(facts["mapped"], float)
    total = sum(importance for _, importance in facts["columns"])
    page = facts | {
        "names": names,
        "bars": [(name, size / total) for name, size in facts["columns"][:MAX_BARS] if size > 0],
        "mistakes": _mistakes(held_out, names) if classifies else None,
        "curve": None,
        "has_rings": mapped[:, 0].mean() <= 0.5,
    }
    with charts.styled():
        page["map"] = charts.row_map(np.reshape(facts["positions"], (-1, 2)), mapped, classifies)
        if len(curve) > 1:
            page["curve"] = charts.learning_curve(curve, classifies)
        if facts["estimate"] and classifies:
            page["tested"] = charts.acceptance(held_out[:, 0] == held_out[:, 1], held_out[:, 2])
        elif facts["estimate"]:
            page["tested"] = charts.values(held_out[:, 0], held_out[:, 1])
    return page
