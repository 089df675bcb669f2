"""Tables and plots for the pages in docs/."""

import argparse
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

ROOT = Path(__file__).parents[1]


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def frame_table(frame: pd.DataFrame, digits: int | Sequence[int] = 1) -> str:
    """`digits` are the decimals of all columns, or of each."""
    decimals = [digits] * frame.shape[1] if isinstance(digits, int) else digits
    rows = [
        [
            str(name),
            *("" if pd.isna(v) else f"{v:z.{d}f}" for v, d in zip(row, decimals, strict=True)),
        ]
        for name, row in frame.iterrows()
    ]
    return table([str(frame.index.name), *frame.columns], rows)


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


def replace_section(page: Path, name: str, text: str) -> None:
    print(text, flush=True)
    pattern = rf"(<!-- {name} -->\n).*?(<!-- end -->)"
    page.write_text(
        re.sub(pattern, lambda m: f"{m[1]}{text}\n{m[2]}", page.read_text(), flags=re.S)
    )


def rewrite_page(page: str, parts: Mapping[str, Callable[[Path], str]]) -> None:
    """Runs each part on the data folder that the command line names."""
    parser = argparse.ArgumentParser(description=f"Rewrites the results in docs/{page}.md.")
    parser.add_argument("data", type=Path, help="the folder of files that docs/papers.md lists")
    parser.add_argument("--only", choices=parts, help="run one part")
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder; use `make {page} DATA=FOLDER`")
    for name in [arguments.only] if arguments.only else parts:
        replace_section(ROOT / f"docs/{page}.md", name, parts[name](arguments.data))
