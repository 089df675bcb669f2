"""Builds each system's wheels and native command into dist/, on Linux for x86-64.

Usage: build_wheels.py [SYSTEM...]
"""

import os
import re
import shutil
import sys
import zipfile
from functools import cache
from pathlib import Path

from wheel_systems import (
    DIST,
    PYTHONS,
    ROOT,
    WORK,
    System,
    chosen_systems,
    compilers,
    environment,
    install,
    run,
    target_python,
)

# The same release as cibuildwheel takes.
OPENBLAS = re.findall(r"scipy-openblas32==[\d.]+", (ROOT / "pyproject.toml").read_text())[0]


@cache
def builder(version: str) -> Path:
    """The programs that run the build here, with the wheel's version of Python."""
    tools = (f"python={version}", "pip", "cmake", "ninja", "patchelf")
    folder = environment(f"builder-{version}", *tools) / "bin"
    packages = ("auditwheel", "delvewheel", "nanobind", "scikit-build-core", "wheel")
    run(
        folder / "python", "-m", "pip", "install", "--quiet", "--root-user-action=ignore", *packages
    )
    return folder


def openblas(system: System) -> Path:
    folder = WORK / system.name / "blas"
    install(system, PYTHONS[0], folder, OPENBLAS)
    return folder / "scipy_openblas32"


def library_folders(system: System, blas: Path) -> list[Path]:
    """Where the shared libraries are that the system itself may lack."""
    if system.is_windows:
        return [blas / "lib", target_python(system, PYTHONS[0]) / "Library/bin"]
    gcc = compilers(system)
    return [blas / "lib", *gcc.glob(f"lib/gcc/{system.compiler_prefix}/*/"), gcc / "lib"]


def cmake_settings(system: System, version: str, blas: Path) -> dict[str, object]:
    compiler = compilers(system) / "bin" / system.compiler_prefix
    python = target_python(system, version)
    digits = version.replace(".", "")
    settings: dict[str, object] = {
        "CMAKE_SYSTEM_NAME": "Windows" if system.is_windows else "Linux",
        "CMAKE_SYSTEM_PROCESSOR": system.processor,
        "CMAKE_C_COMPILER": f"{compiler}-gcc",
        "CMAKE_CXX_COMPILER": f"{compiler}-g++",
        "CMAKE_FIND_ROOT_PATH": python / "Library",
        "CMAKE_FIND_ROOT_PATH_MODE_PACKAGE": "NEVER",
        "ULMUS_SELF_CONTAINED": "ON",
        "ULMUS_SCIPY_OPENBLAS": blas,
    }
    if not system.is_windows:
        return settings | {
            "Python_INCLUDE_DIR": python / f"include/python{version}",
            "SKBUILD_SOABI": f"cpython-{digits}-{system.processor}-linux-gnu",
        }
    return settings | {
        "Python_INCLUDE_DIR": python / "include",
        "Python_LIBRARY": python / f"libs/python{digits}.lib",
        "Python_SABI_LIBRARY": python / "libs/python3.lib",
        "SKBUILD_SOABI": "",
        "SKBUILD_SOSABI": "",
        "NB_SUFFIX": f".cp{digits}-win_amd64.pyd",
    }


def build_wheel(system: System, version: str, blas: Path) -> Path:
    """Returns the wheel before its shared libraries are added."""
    folder = WORK / system.name / version
    shutil.rmtree(folder / "wheel", ignore_errors=True)
    python = "cp" + version.replace(".", "")
    abi = python if version == PYTHONS[0] else "abi3"
    platform = system.wheel_platform if system.is_windows else f"linux_{system.processor}"
    settings = {"build-dir": folder, "wheel.tags": f"{python}-{abi}-{platform}"}
    settings |= {f"cmake.define.{k}": v for k, v in cmake_settings(system, version, blas).items()}
    tools = builder(version)
    run(
        *(tools / "python", "-m", "pip", "wheel", "--no-build-isolation", "--no-deps", ROOT),
        *(
            "--wheel-dir",
            folder / "wheel",
            *(f"-C{key}={value}" for key, value in settings.items()),
        ),
        PATH=f"{tools}:{os.environ['PATH']}",
        CMAKE_ARGS="",
    )
    return next((folder / "wheel").iterdir())


def add_libraries(system: System, wheel: Path, libraries: list[Path]) -> None:
    tools = builder(PYTHONS[0])
    search_path = ":".join(map(str, libraries))
    if system.is_windows:
        run(tools / "delvewheel", "repair", "--add-path", search_path, "-w", DIST, wheel)
        return
    folder = wheel.parent / "repaired"
    run(
        *(tools / "auditwheel", "repair", "--ldpaths", search_path, "-w", folder, wheel),
        PATH=f"{tools}:{os.environ['PATH']}",
    )
    # For another processor, auditwheel can only find the oldest glibc that would do.
    repaired = next(folder.iterdir())
    if min(map(int, re.findall(r"manylinux_2_(\d+)", repaired.name))) > 28:
        sys.exit(f"{repaired.name} needs a later glibc than 2.28.")
    run(tools / "wheel", "tags", "--remove", "--platform-tag", system.wheel_platform, repaired)
    shutil.copy(next(folder.iterdir()), DIST)


def pack_command(system: System, wheel: Path, libraries: list[Path]) -> None:
    """An archive of the native command, with its shared libraries and their licences."""
    name = f"ulmus-{wheel.name.split('-')[1]}-{system.name}"
    folder = WORK / name
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "licenses").mkdir(parents=True)
    command = "ulmus.exe" if system.is_windows else "ulmus"
    shutil.copy(WORK / system.name / PYTHONS[0] / command, folder)
    shutil.copy(ROOT / "LICENSE", folder)
    for library in system.shared_libraries:
        shutil.copy(next(p / library for p in libraries if (p / library).exists()), folder)
    for terms in zipfile.Path(wheel, "ulmus/licenses/").iterdir():
        (folder / "licenses" / terms.name).write_bytes(terms.read_bytes())
    run(compilers(system) / f"bin/{system.compiler_prefix}-strip", folder / command)
    if not system.is_windows:
        run(builder(PYTHONS[0]) / "patchelf", "--set-rpath", "$ORIGIN", folder / command)
    shutil.make_archive(str(DIST / name), "zip" if system.is_windows else "gztar", WORK, name)


def build(system: System) -> None:
    DIST.mkdir(exist_ok=True)
    blas = openblas(system)
    libraries = library_folders(system, blas)
    wheels = [build_wheel(system, version, blas) for version in PYTHONS]
    for wheel in wheels:
        add_libraries(system, wheel, libraries)
    pack_command(system, wheels[0], libraries)


if __name__ == "__main__":
    for chosen in chosen_systems(sys.argv[1:]):
        build(chosen)
