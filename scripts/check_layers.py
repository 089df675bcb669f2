"""Checks that includes point one way, and that the library spells no flag.

Usage: check_layers.py [ROOT]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Each folder of src/, and those that it may include: these, and whatever they may.
USES = {
    "system": [],
    "core": ["system"],
    "linalg": ["core"],
    "io": ["core"],
    "schema/columns": ["io"],
    "schema/labels": ["schema/columns"],
    "schema/sheets": ["schema/labels"],
    "schema": ["schema/sheets"],
    "features": ["linalg", "schema/columns"],
    "graph/neighbors": ["linalg"],
    "graph/coding": ["graph/neighbors"],
    "graph/propagation": ["linalg"],
    "graph": ["features", "graph/coding", "graph/propagation"],
    "trust": ["linalg"],
    "learners": ["graph", "trust"],
    "model": ["learners"],
    "papers": ["learners"],
    "auto": ["learners"],
    "fit": ["auto", "model", "papers", "schema"],
    "outofcore": ["fit"],
    "suggest": ["fit"],
    "evaluate": ["fit"],
    "explain": ["model"],
    "cluster": ["explain", "suggest"],
    "results": ["evaluate", "explain"],
    "api": ["cluster", "outofcore", "results"],
    "session": ["explain", "suggest"],
    "page": ["cluster", "results", "session"],
}
# What each front end may include besides the public headers and its own.
FRONT_ENDS = {
    "include": [],
    "cli": ["system/files.hpp", "system/process.hpp"],
    "python": [
        "api/ablation.hpp",
        "api/frames.hpp",
        "core/capabilities.hpp",
        "core/execution.hpp",
        "core/files.hpp",
        "core/names.hpp",
        "io/arrow.hpp",
        "io/host.hpp",
        "outofcore/parts.hpp",
        "outofcore/sample.hpp",
        "page/session_page.hpp",
        "schema/columns/categories.hpp",
    ],
}


def layer_of(path: str) -> str | None:
    return max((name for name in USES if path.startswith(f"{name}/")), key=len, default=None)


def below(layer: str) -> set[str]:
    return {layer}.union(*map(below, USES[layer]))


def includes(file: Path) -> list[str]:
    found = re.findall(r'^#include "(.+/.+)"', file.read_text(), re.M)
    return [header for header in found if not header.startswith("ulmus/")]


def library_faults(file: Path, path: str) -> Iterator[str]:
    layer = layer_of(path)
    if layer is None:
        yield "its folder is not in USES"
        return
    for header in includes(file):
        if layer_of(header) not in below(layer):
            yield f"{layer}/ may not include {header}"
    code = re.sub(r"//.*", "", file.read_text())
    for text in re.findall(r'"((?:[^"\\\n]|\\.)*)"', code):
        if flag := re.search(r"--[A-Za-z][\w-]*", text):
            yield f"pass {flag[0]} as option(), for the front end to spell"


def faults(root: Path) -> Iterator[str]:
    for file in sorted((root / "src").rglob("*.[ch]pp")):
        path = file.relative_to(root / "src").as_posix()
        yield from (f"src/{path}: {fault}" for fault in library_faults(file, path))
    for folder, allowed in FRONT_ENDS.items():
        for file in sorted((root / folder).rglob("*.[ch]pp")):
            for header in sorted(set(includes(file)) - set(allowed)):
                yield f"{file.relative_to(root)}: {folder}/ may not include {header}"


if __name__ == "__main__":
    checkout = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1]
    sys.exit("\n".join(faults(checkout)) or None)
