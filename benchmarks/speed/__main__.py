"""Rewrites the results in docs/performance.md."""

from ..report import rewrite_page
from . import answers, beyond_memory, core, encoding, races

PARTS = {
    "peers": races.run_peers,
    "scaling": races.run_scaling,
    "core": core.run,
    "encoding": encoding.run,
    "answers": answers.run,
    "beyond": beyond_memory.run,
}

rewrite_page("performance", PARTS)
