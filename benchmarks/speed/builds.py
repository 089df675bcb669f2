"""The x86-64 wheel, and Debian's other OpenBLAS, beside the source build."""

import subprocess
import sys
from functools import partial
from pathlib import Path

from ..report import ROOT, markdown_table
from . import files
from .processes import PIP_COMMAND, command, race
from .races import COLUMNS, against_first, label

TURNS = 7


def _wheels_command() -> Path:
    folder, uv = files.FOLDER / "wheel", Path(sys.executable).with_name("uv")
    wheel = next(ROOT.glob("dist/ulmus-*-cp311-*manylinux*_x86_64.whl"))
    subprocess.run([uv, "venv", "--clear", "--python", sys.executable, folder], check=True)
    install = ["--system-certs", "pip", "install", "--compile-bytecode", "--python"]
    subprocess.run([uv, *install, folder, wheel], check=True)
    return folder / "bin/ulmus"


def _pthreads_command() -> Path:
    """The package is only unpacked, as installing it would replace the system's BLAS."""
    (folder := files.FOLDER / "pthreads").mkdir(exist_ok=True)
    subprocess.run(["apt-get", "download", "libopenblas0-pthread"], cwd=folder, check=True)
    subprocess.run(["dpkg", "--extract", next(folder.glob("*.deb")), folder], check=True)
    libraries = next(folder.glob("usr/lib/*/openblas-pthread"))
    script = folder / "ulmus"
    script.write_text(f'#!/bin/sh\nLD_LIBRARY_PATH="{libraries}" exec "{PIP_COMMAND}" "$@"\n')
    script.chmod(0o755)
    return script


def run(folder: Path) -> str:
    builds = {
        "From the source": PIP_COMMAND,
        "The wheel": _wheels_command(),
        "From the source, with pthreads OpenBLAS": _pthreads_command(),
    }
    customers, _ = files.customers(5000, 5000)
    works = {
        "`label`, MNIST 70k": partial(label, *files.images(folder, "MNIST")),
        "`train`, 5,000 labelled customers": partial(
            command, "train", customers, "-o", files.FOLDER / "model.ulmus"
        ),
    }
    lines = []
    for name, work in works.items():
        runners = {build: partial(work, executable=path) for build, path in builds.items()}
        lines += against_first(name, race(runners, TURNS))
    return markdown_table(["Work", "Build", *COLUMNS, "Time ratio"], lines)
