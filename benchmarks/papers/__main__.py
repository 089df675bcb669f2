"""Rewrites the results in docs/papers.md, and its plots."""

import argparse
from pathlib import Path

from . import l1_graph, pretrained
from .report import replace_section

PARTS = {
    "pretrained": pretrained.run,
    "faces": pretrained.run_faces,
    "graphs": l1_graph.run,
    "noise": l1_graph.run_noise,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the folder of data files that docs/papers.md lists")
parser.add_argument("--only", choices=PARTS, help="run one part")
arguments = parser.parse_args()
if not arguments.data.is_dir():
    parser.error(f"{arguments.data} is not a folder; use `make papers DATA=FOLDER`")
for name in [arguments.only] if arguments.only else PARTS:
    replace_section(name, PARTS[name](arguments.data))
