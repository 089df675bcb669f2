"""Running a contender in a process of its own."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from ..report import ROOT

COMMAND = ROOT / "build/release/ulmus"
PIP_COMMAND = Path(sys.executable).with_name("ulmus")
CORE = ROOT / "build/release/benchmarks/ulmus_benchmarks"
TURNS = 3
WARMED_BYTES = 2_500_000_000


@dataclass
class Measure:
    seconds: float
    megabytes: float
    accuracy: float = np.nan

    def cells(self) -> list[str]:
        forms = ".3f" if self.seconds < 0.2 else ".2f", ",.0f", ".2f"
        pairs = zip(astuple(self), forms, strict=True)
        return ["" if np.isnan(value) else format(value, form) for value, form in pairs]


def process(*line: object, errors: bool = False) -> tuple[Measure, str]:
    """Its whole time and peak memory, and what it printed, with or without its `errors`."""
    # A virtual machine hands idle memory back to its host, and the first to use it again pays.
    np.ones(WARMED_BYTES, np.uint8)
    with NamedTemporaryFile("r") as peak:
        words = [str(word) for word in ("/usr/bin/time", "-f%M", "-o", peak.name, *line)]
        start = time.perf_counter()
        output = subprocess.run(
            words,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if errors else None,
            text=True,
            check=True,
            cwd=ROOT,
        )
        return Measure(time.perf_counter() - start, int(peak.read()) * 1024 / 1e6), output.stdout


def command(*words: object, executable: Path = COMMAND) -> Measure:
    return process(executable, *words, "--quiet")[0]


def contender(name: str, *arguments: object) -> Measure:
    """One of contenders.py, which times its own work."""
    whole, output = process(sys.executable, "-m", "benchmarks.speed.contenders", name, *arguments)
    seconds, accuracy = json.loads(output.splitlines()[-1])
    return Measure(seconds, whole.megabytes, accuracy)


def core(name: str, *files: object) -> tuple[Measure, dict[str, float]]:
    """One of core.cpp, with its counters."""
    whole, output = process(CORE, "--benchmark_format=json", name, *files)
    counters = json.loads(output)["benchmarks"][0]
    return Measure(counters["real_time"], whole.megabytes), counters


def race(runners: Mapping[str, Callable[[], Measure]], n_turns: int = TURNS) -> dict[str, Measure]:
    """Runs them in turns, and returns their medians."""
    turns = [{name: astuple(run()) for name, run in runners.items()} for _ in range(n_turns)]
    medians = {name: Measure(*np.median([t[name] for t in turns], axis=0)) for name in runners}
    print(medians, flush=True)
    return medians
