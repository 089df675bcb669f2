"""Rewrites the results in docs/performance.md."""

from ..report import command_line, run_parts
from . import answers, beyond_memory, builds, core, default, encoding, growth, jobs, on_dask, races

PARTS = {
    "default": default.run,
    "jobs": jobs.run,
    "profile": default.run_profile,
    "peers": races.run_peers,
    "builds": builds.run,
    "scaling": races.run_scaling,
    "growth": growth.run,
    "core": core.run,
    "encoding": encoding.run,
    "answers": answers.run,
    "beyond": beyond_memory.run,
    "dask": on_dask.run,
}

if __name__ == "__main__":  # Dask's workers import this module again.
    run_parts("performance", PARTS, command_line("performance", PARTS).parse_args())
