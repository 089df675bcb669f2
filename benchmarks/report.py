"""Tables and plots for the pages in docs/."""

import argparse
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

ROOT = Path(__file__).parents[1]
# From the folder of data sets to a section of Markdown.
Part = Callable[[Path], str]


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def frame_markdown(frame: pd.DataFrame, digits: int | Sequence[int] = 1) -> str:
    """`digits` are the decimals of all columns, or of each."""
    decimals = [digits] * frame.shape[1] if isinstance(digits, int) else digits
    rows = [
        [
            str(name),
            *("" if pd.isna(v) else f"{v:z.{d}f}" for v, d in zip(row, decimals, strict=True)),
        ]
        for name, row in frame.iterrows()
    ]
    return markdown_table([str(frame.index.name), *frame.columns], rows)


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


def _section(name: str) -> re.Pattern[str]:
    return re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.S)


def page_of(topic: str, name: str) -> Path:
    """The page that holds a part's marker: docs/TOPIC.md, or one in docs/TOPIC/."""
    pages = [ROOT / f"docs/{topic}.md", *ROOT.glob(f"docs/{topic}/*.md")]
    marked = [page for page in pages if _section(name).search(page.read_text())]
    if len(marked) != 1:
        raise LookupError(f"{len(marked)} pages on {topic} have <!-- {name} -->, where one should")
    return marked[0]


def replace_section(page: Path, name: str, text: str) -> None:
    page.write_text(_section(name).sub(lambda m: f"{m[1]}{text}\n{m[2]}", page.read_text()))


def command_line(topic: str, parts: Collection[str]) -> argparse.ArgumentParser:
    def folder(text: str) -> Path:
        if not Path(text).is_dir():
            raise argparse.ArgumentTypeError(f"{text} is not a folder")
        return Path(text)

    parser = argparse.ArgumentParser(description=f"Rewrites the results of docs/{topic}.md.")
    parser.add_argument("data", type=folder, help="the folder of data sets that the docs list")
    parser.add_argument(
        "--only",
        nargs="+",
        choices=parts,
        default=list(parts),
        metavar="PART",
        help=f"run only these parts: {', '.join(parts)}",
    )
    return parser


def run_parts(
    topic: str, parts: Mapping[str, Part], arguments: argparse.Namespace, *, rewrite: bool = True
) -> None:
    """Prints the result of each part that the command line names, and writes it to its page."""
    # A missing marker should stop the run before the hours of measuring, and not after them.
    pages = {name: page_of(topic, name) for name in arguments.only}
    for name, page in pages.items():
        text = parts[name](arguments.data)
        print(f"## {name}\n\n{text}\n", flush=True)
        if rewrite:
            replace_section(page, name, text)
