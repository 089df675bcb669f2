"""Runs clang-tidy, and checks that each file compiles alone although the build joins them.

Usage: check_cpp.py [FILE...]

With files, it runs only the checks that read them. It needs the lint preset's compile commands.
A pass is remembered in $ULMUS_DEV_CACHE under a hash of the tools' versions, .clang-tidy, the
command, and the path and bytes of every file that the command reads, system headers included.
The checkout's own path is left out, so that all checkouts share their passes.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build/lint"
CLANG = "clang++-22"
SCANNER = "clang-scan-deps-22"
TIDY = "clang-tidy-22"

# The standard library and fmt take most of a lone file's time, so their headers are compiled once.
STANDARD = BUILD / "standard.hpp"
STANDARD_HEADERS = (
    "algorithm atomic chrono cmath filesystem functional map memory mutex numeric optional ranges "
    "set span string variant vector fmt/format.h"
)
ALONE_FLAGS = [
    *("-std=c++20", "-fopenmp", "-w", f"-I{ROOT}/include", f"-I{ROOT}/src"),
    *("-DULMUS_WITH_MATIO", '-DULMUS_VERSION=""'),
]


@dataclass
class Check:
    source: str
    # The compiler's arguments, from which the scanner finds what `command` reads.
    arguments: list[str]
    command: list[str]


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def clang_flags() -> list[str]:
    """The flags with which Clang reads code that is configured for g++."""
    openmp_header = Path(output_of("g++", "-print-file-name=include/omp.h").strip())
    return [
        f"-idirafter{openmp_header.parent}",
        "-Wno-unknown-warning-option",
        # libstdc++ 12 calls its own deprecated functions. g++ reports any such call of ours.
        "-Wno-deprecated-declarations",
    ]


def tidy_checks(flags: list[str]) -> list[Check]:
    command = [TIDY, "--quiet", "--experimental-custom-checks", f"-p={BUILD}"]
    command += [f"--extra-arg={flag}" for flag in flags]
    return [
        Check(unit["file"], shlex.split(unit["command"])[1:], [*command, unit["file"]])
        for unit in json.loads((BUILD / "compile_commands.json").read_text())
        if "/site-packages/" not in unit["file"]
    ]


def alone_checks() -> list[Check]:
    """A header with a source file of its name is covered by that, which includes it first."""
    checks = []
    for folder in ("cli", "include", "src"):
        for file in sorted((ROOT / folder).rglob("*.[ch]pp")):
            if file.parent.name == "windows":  # check_systems.sh covers these.
                continue
            if file.suffix == ".cpp" or not file.with_suffix(".cpp").exists():
                arguments = [*ALONE_FLAGS, "-include", str(STANDARD), "-xc++", str(file)]
                checks.append(Check(str(file), arguments, ["g++", "-fsyntax-only", *arguments]))
    return checks


def files_read(checks: list[Check], flags: list[str]) -> list[list[str]]:
    """For each check, its source and all that it includes."""
    units = [
        {
            "directory": str(BUILD),
            "file": check.source,
            "arguments": [CLANG, *check.arguments, *flags, "-w", "-c", "-o", str(number)],
        }
        for number, check in enumerate(checks)
    ]
    database = BUILD / "checks.json"
    database.write_text(json.dumps(units))
    # The scanner prints a rule for each unit, as "NUMBER: FILE FILE", in any order.
    rules = output_of(SCANNER, f"--compilation-database={database}").replace("\\\n", " ")
    words = (rule.replace("\\ ", "\0").split() for rule in rules.splitlines())
    found = {target: [file.replace("\0", " ") for file in files] for target, *files in words}
    return [found[f"{number}:"] for number in range(len(checks))]


def digest(*texts: str) -> str:
    portable = "\0".join(texts).replace(str(ROOT), "")
    return hashlib.sha256(portable.encode(errors="surrogateescape")).hexdigest()


@cache
def file_digest(file: str) -> str:
    return digest(file, Path(file).read_bytes().decode(errors="surrogateescape"))


def passes(check: Check, record: Path) -> bool:
    result = subprocess.run(check.command, capture_output=True, text=True)
    if result.returncode == 0:
        record.touch()
    else:
        print(f"{check.source}:\n{result.stdout}{result.stderr}", flush=True)
    return result.returncode == 0


def stand_in(name: str) -> str:
    """A header's source file, which spares checking all that include the header."""
    file = Path(name).resolve()
    return str(file.with_suffix(".cpp") if file.with_suffix(".cpp").exists() else file)


def main(names: list[str]) -> bool:
    records = Path(os.environ["ULMUS_DEV_CACHE"]) / "passes"
    records.mkdir(parents=True, exist_ok=True)
    STANDARD.write_text("".join(f"#include <{name}>\n" for name in STANDARD_HEADERS.split()))
    flags = clang_flags()
    checks = tidy_checks(flags) + alone_checks()
    setups = {
        TIDY: output_of(TIDY, "--version") + (ROOT / ".clang-tidy").read_text(),
        "g++": output_of("g++", "--version"),
    }
    wanted = set(map(stand_in, names))
    due = []
    for check, files in zip(checks, files_read(checks, flags), strict=True):
        setup = setups[check.command[0]]
        record = records / digest(setup, *check.command, *check.arguments, *map(file_digest, files))
        if not record.exists() and (not wanted or wanted.intersection(files)):
            due.append((check, record))
    print(f"Running {len(due)} of {len(checks)} checks of C++", flush=True)
    if any(check.command[0] == "g++" for check, _ in due):
        subprocess.run(["g++", *ALONE_FLAGS, "-xc++-header", STANDARD], check=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(lambda job: passes(*job), due)))


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
