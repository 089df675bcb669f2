"""Tests each system's wheels and native command in dist/, under Wine or emulation if need be.

Usage: try_wheels.py [SYSTEM...] [-- PYTEST_ARGUMENT...]

It runs the command's and the estimators' tests, and whole jobs with both wheels. Then it checks
that each system's models predict the same on the others.
"""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import product
from pathlib import Path

import numpy as np
from wheel_systems import (
    DIST,
    PYTHONS,
    ROOT,
    WORK,
    System,
    chosen_systems,
    compilers,
    install,
    run,
    target_python,
)

TEST_PACKAGES = ("dask[dataframe,distributed]", "openpyxl", "pandas", "polars", "pytest-xdist")
WHOLE_JOBS = "tests/package/test_systems.py"
# Each is trained on every system, and applied to its own rows.
MODELS = {
    "digits": ("examples/digits.csv",),
    "tickets": ("examples/tickets.csv", "--encoder=none"),
    "table": (WORK / "table.csv",),
}
TOLERANCE = 1e-4
# Dask waits for Windows' clock to give one time twice, which Wine's finer one never does.
COARSE_CLOCK = "import time\ntime.time = lambda: time.time_ns() // 15_625_000 / 64\n"


def describe_emulated_cores(sysroot: Path) -> None:
    """ONNX Runtime crashes if /proc/cpuinfo is not ARM's. QEMU looks in the sysroot first."""
    facts = "CPU implementer: 0x41\nCPU architecture: 8\nCPU variant: 0x0\nCPU part: 0xd08\n"
    cores = (f"processor: {k}\n{facts}CPU revision: 3\n\n" for k in range(os.cpu_count() or 1))
    (sysroot / "proc").mkdir(exist_ok=True)
    (sysroot / "proc/cpuinfo").write_text("".join(cores))


def launcher(system: System, program: Path) -> Path:
    """A script beside the program that runs it here. Python takes the script for itself."""
    if system.name == "linux-x86_64":
        return program
    script = program.with_name(f"run-{program.stem}")
    if system.is_windows:  # With random addresses, Wine now and then fails to start a process.
        emulator = ["setarch", "-R", "wine"]
    else:
        sysroot = compilers(system) / system.compiler_prefix / "sysroot"
        describe_emulated_cores(sysroot)
        emulator = ["qemu-aarch64", "-cpu", "cortex-a72", "-L", str(sysroot), "-0", str(script)]
        # Other wheels expect the system to have libstdc++, and Python's environment has it.
        emulator += ["-E", f"LD_LIBRARY_PATH={program.parents[1] / 'lib'}"]
    script.write_text(f'#!/bin/sh\nexec {shlex.join([*emulator, str(program)])} "$@"\n')
    script.chmod(0o755)
    return script


@contextmanager
def running_wine() -> Iterator[None]:
    """Python needs Windows 10, and its own copy of the C library. Wine's services start here, as
    they would otherwise hold a test's pipes open."""
    (prefix := WORK / "wine").mkdir(parents=True, exist_ok=True)
    os.environ.update(WINEPREFIX=str(prefix), WINEDEBUG="-all", LC_ALL="C.UTF-8")
    # With Wine's C++ library over Microsoft's C library, ONNX Runtime overwrites standard error.
    # Python 3.12 would crash Wine by asking its wbemprox for the version of Windows.
    os.environ["WINEDLLOVERRIDES"] = "ucrtbase,msvcp140,msvcp140_1=n,b;wbemprox="
    # Wine only pretends to make links, and Windows refuses a socket's timeout of many days.
    os.environ.update(HF_HUB_DISABLE_SYMLINKS="1", HF_HUB_ETAG_TIMEOUT="600")
    subprocess.run(["wineserver", "--persistent"], stdout=subprocess.DEVNULL)
    try:
        run("wine", "winecfg", "-v", "win10")
        yield
    finally:
        run("wineserver", "--kill")


def native_command(system: System) -> Path:
    folder = WORK / system.name / "command"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.unpack_archive(next(DIST.glob(f"ulmus-*-{system.name}.*")), folder)
    command = next(folder.glob("*/ulmus.exe" if system.is_windows else "*/ulmus"))
    if system.is_windows:  # Microsoft's C library, as Python has it. Wine's own rounds otherwise.
        shutil.copy(target_python(system, PYTHONS[0]) / "ucrtbase.dll", command.parent)
    return command


def python_with_wheel(system: System, version: str) -> Path:
    python = target_python(system, version)
    packages = "Lib" if system.is_windows else f"lib/python{version}"
    wheel = next(DIST.glob(f"ulmus-*-cp{version.replace('.', '')}-*{system.wheel_platform}.whl"))
    install(system, version, python / packages / "site-packages", f"{wheel}[all]", *TEST_PACKAGES)
    if system.is_windows:  # Wine 8 lacks this library, which all that is written in Rust loads.
        gcc = compilers(system) / f"bin/{system.compiler_prefix}-gcc"
        run(gcc, "-shared", ROOT / "scripts/wine_random.c", "-o", python / "bcryptprimitives.dll")
        (python / packages / "sitecustomize.py").write_text(COARSE_CLOCK)
    return launcher(system, python / ("python.exe" if system.is_windows else "bin/python"))


def passes(python: Path | str, *arguments: object) -> bool:
    line = [str(word) for word in (python, "-m", "pytest", "--numprocesses=auto", *arguments)]
    # Wine's Python cannot use a terminal or a file of this system as its standard streams.
    result = subprocess.run(
        line, cwd=ROOT, env=os.environ | {"PYTHONUTF8": "1"}, input=b"", capture_output=True
    )
    print((result.stdout + result.stderr).decode(errors="replace"), flush=True)
    return result.returncode == 0


def passes_tests(system: System, more: list[str]) -> bool:
    first, later = (python_with_wheel(system, version) for version in PYTHONS)
    command = native_command(system)
    option = f"--command={f'Z:{command}' if system.is_windows else launcher(system, command)}"
    # The command's tests need no emulated Python.
    driver = first if system.is_windows else Path(sys.executable)
    runs = [(later, WHOLE_JOBS), (driver, "tests/cli"), (first, WHOLE_JOBS, "tests/python")]
    results = [passes(*line, option, *more) for line in runs]
    return all(results)


def write_table() -> None:
    """Numbers, a category and a date, with enough labels for trees and kernels."""
    random = np.random.default_rng(0)
    lines = ["a,b,shop,day,state"]
    for row, (a, b, noise) in enumerate(random.normal(size=(600, 3))):
        day = np.datetime64("1965-01-01") + random.integers(20_000)
        state = "" if row >= 200 else "late" if a * b + row % 3 + noise / 2 > 1 else "prompt"
        lines.append(f"{a:.3f},{b:.3f},{('web', 'hall', 'till')[row % 3]},{day},{state}")
    (WORK / "table.csv").write_text("\n".join(lines))


def predictions_agree(systems: list[System]) -> bool:
    write_table()
    commands = {system.name: launcher(system, native_command(system)) for system in systems}
    gaps = []
    for (name, (data, *flags)), trainer in product(MODELS.items(), commands):
        model, output = WORK / "model.ulmus", WORK / "probabilities.npy"
        run(commands[trainer], "train", data, *flags, "--quiet", "-o", model)
        found = []
        for command in commands.values():
            output.unlink(missing_ok=True)
            run(command, "predict", model, data, "--probabilities", "--quiet", "-o", output)
            found.append(np.load(output))
        gaps.append(np.ptp(found, axis=0).max())
        print(f"The {name} model from {trainer} differs by at most {gaps[-1]:.1e}.", flush=True)
    return bool(np.max(gaps) <= TOLERANCE)


def main(words: list[str]) -> bool:
    n_names = words.index("--") if "--" in words else len(words)
    systems = chosen_systems(words[:n_names])
    with running_wine() if any(system.is_windows for system in systems) else nullcontext():
        results = [passes_tests(system, words[n_names + 1 :]) for system in systems]
        return (len(systems) == 1 or predictions_agree(systems)) and all(results)


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
