"""Rewrites the results in docs/papers.md, and its plots."""

from ..report import command_line, run_parts
from . import family, l1_graph, pretrained

PARTS = {
    "pretrained": pretrained.run,
    "faces": pretrained.run_faces,
    "graphs": l1_graph.run,
    "noise": l1_graph.run_noise,
    "family": family.run,
}

run_parts("papers", PARTS, command_line("papers", PARTS).parse_args())
