"""Tables and plots for docs/papers.md."""

import re
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from .command import ROOT


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def plot(
    name: str, x_label: str, x: Sequence[int], panels: Mapping[str, Mapping[str, Sequence[float]]]
) -> str:
    """Draws a panel for each data set, with a line for each method. Returns the Markdown."""
    side = 2 if len(panels) > 1 else 1
    figure = Figure(figsize=(9, 2.5 * side + 2), layout="constrained")
    for number, (title, lines) in enumerate(panels.items(), start=1):
        axes = figure.add_subplot(side, side, number)
        for (label, accuracy), marker in zip(lines.items(), "osD^v", strict=False):
            axes.plot(x, accuracy, marker=marker, markersize=4, label=label)
        axes.set(title=title, xlabel=x_label, ylabel="Accuracy (%)", xticks=x)
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    (ROOT / "docs/images").mkdir(exist_ok=True)
    figure.savefig(ROOT / f"docs/images/{name}.png", dpi=90)
    return f"![Accuracy against {x_label.lower()}](images/{name}.png)"


def replace_section(name: str, text: str) -> None:
    print(text)
    page = ROOT / "docs/papers.md"
    pattern = rf"(<!-- {name} -->\n).*?(<!-- end -->)"
    page.write_text(
        re.sub(pattern, lambda m: f"{m[1]}{text}\n{m[2]}", page.read_text(), flags=re.S)
    )
