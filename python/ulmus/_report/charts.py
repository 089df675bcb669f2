"""The report's charts, each as a data URL. None holds a user's text, which the page sets."""

import base64
import io
from typing import Any

import numpy as np
from matplotlib import colormaps, colors, style, ticker
from matplotlib.figure import Figure

INK, ACCENT, FAINT = "#3d4650", "#2166ac", "#9aa4ae"
STYLE = {
    "font.size": 9,
    "svg.hashsalt": "ulmus",  # The same facts give the same file.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": FAINT,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e9edf0",
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], INK),
}
PERCENT = "{x:.0%}"


def styled() -> Any:
    """The user's own settings of matplotlib do not apply."""
    return style.context(["default", STYLE])


def class_color(position: int) -> str:
    """Ten strong colours, and then their light forms. A row without tags has position -1."""
    if position < 0:
        return FAINT
    return colors.to_hex(colormaps["tab20"](2 * position % 20 + position // 10 % 2))


def _axes(height: float = 2.9) -> Any:
    return Figure(figsize=(4.8, height), layout="constrained").add_subplot()


def _url(axes: Any) -> str:
    picture = io.BytesIO()
    axes.figure.savefig(picture, format="svg", dpi=200, metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(picture.getvalue()).decode()


def acceptance(right: np.ndarray, confidence: np.ndarray) -> str:
    counts = np.arange(1, len(right) + 1)
    accuracy = np.cumsum(right[np.argsort(-confidence, kind="stable")]) / counts
    axes = _axes()
    first = min(len(right) // 4, 20)  # The share of fewer rows is mostly noise.
    axes.plot(counts[first:] / len(right), accuracy[first:], color=ACCENT, linewidth=2)
    low = max(min(accuracy[first:].min(), 0.94) - 0.04, 0)
    axes.set(xlabel="Share accepted, the most confident first", ylabel="Right among those")
    axes.set(xlim=(0, 1), ylim=(low, 1 + (1 - low) / 30))
    axes.xaxis.set_major_formatter(PERCENT)
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    return _url(axes)


def learning_curve(points: np.ndarray, score_name: str, is_rate: bool) -> str:
    counts, scores, low, high = points.T
    axes = _axes()
    axes.fill_between(counts, low, high, color=ACCENT, alpha=0.12, linewidth=0)
    axes.plot(counts, scores, color=ACCENT, linewidth=2, marker="o")
    axes.set(xlabel="Labels used", ylabel=score_name[0].upper() + score_name[1:], xticks=counts)
    if is_rate:
        axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    return _url(axes)


def values(labels: np.ndarray, predicted: np.ndarray) -> str:
    axes = _axes(3.6)
    axes.axline((labels[0], labels[0]), slope=1, color=FAINT, linewidth=1)
    axes.scatter(predicted, labels, s=14, color=ACCENT, alpha=0.6, linewidths=0, rasterized=True)
    axes.set(xlabel="Predicted without its label", ylabel="Label")
    axes.xaxis.set_major_locator(ticker.MaxNLocator(5))
    return _url(axes)


def row_map(positions: np.ndarray, rows: np.ndarray, has_names: bool) -> str:
    """`rows` has whether each is labelled, its class, tag or value, and its confidence."""
    given, answers = rows[:, 0] > 0, rows[:, 1]
    axes = _axes(4)
    if has_names:
        shades = colors.to_rgba_array([class_color(int(k)) for k in answers])
        shades[:, 3] = 0.15 + 0.85 * rows[:, 2] ** 2
    else:
        scale = colors.Normalize(*np.quantile(answers, [0.02, 0.98]))
        key = axes.scatter([], [], c=[], norm=scale)
        axes.figure.colorbar(key, shrink=0.6).outline.set_visible(False)
        shades = key.to_rgba(answers)
    size = np.clip(12_000 / len(rows), 7, 30)
    axes.scatter(*positions.T, c=shades, s=size, linewidths=0, rasterized=True)
    if given.mean() <= 0.5:
        rings = {"edgecolors": "black", "linewidths": 0.6, "rasterized": True}
        axes.scatter(*positions[given].T, c=shades[given], s=size + 10, **rings)
    axes.set_axis_off()
    return _url(axes)
