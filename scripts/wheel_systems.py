"""The systems that get wheels, and the conda-forge environments that build for them on Linux."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DIST = ROOT / "dist"
WORK = ROOT / "build/wheels"
GCC = "15.2"
# The second one's wheel serves all later versions, through the stable ABI.
PYTHONS = ("3.11", "3.12")


@dataclass(frozen=True)
class System:
    name: str
    processor: str
    conda_platform: str
    compiler_prefix: str
    wheel_platform: str

    @property
    def is_windows(self) -> bool:
        return self.conda_platform == "win-64"

    @property
    def shared_libraries(self) -> list[str]:
        """Those that the native command loads, and the system itself may lack."""
        if not self.is_windows:
            return ["libscipy_openblas.so", "libgomp.so.1"]
        return ["scipy_openblas.dll", "iconv.dll", "charset.dll", "vcruntime140.dll"]


SYSTEMS = {
    system.name: system
    for system in (
        System(
            "linux-x86_64", "x86_64", "linux-64", "x86_64-conda-linux-gnu", "manylinux_2_28_x86_64"
        ),
        System(
            "linux-aarch64",
            "aarch64",
            "linux-aarch64",
            "aarch64-conda-linux-gnu",
            "manylinux_2_28_aarch64",
        ),
        System("windows-x86_64", "AMD64", "win-64", "x86_64-w64-mingw32", "win_amd64"),
    )
}


def chosen_systems(names: list[str]) -> list[System]:
    if unknown := set(names) - set(SYSTEMS):
        sys.exit(f"There is no system {unknown.pop()}; there are {', '.join(SYSTEMS)}.")
    return [SYSTEMS[name] for name in names or SYSTEMS]


def run(*line: object, **variables: str) -> None:
    subprocess.run([str(word) for word in line], check=True, cwd=ROOT, env=os.environ | variables)


def environment(name: str, *packages: str, platform: str = "linux-64") -> Path:
    """It is made once for these packages, and kept for all checkouts."""
    folder = Path(os.environ["ULMUS_DEV_CACHE"]) / "conda" / name
    record = folder / "wanted.txt"
    if record.exists() and record.read_text() == " ".join(packages):
        return folder
    if shutil.which("micromamba") is None:
        sys.exit("The wheels' compilers come from conda-forge; install micromamba first.")
    shutil.rmtree(folder, ignore_errors=True)
    where = ("--prefix", folder, "--platform", platform, "--override-channels", "-c", "conda-forge")
    run("micromamba", "create", "--quiet", "--yes", *where, *packages, CONDA_OVERRIDE_GLIBC="2.28")
    record.write_text(" ".join(packages))
    return folder


def compilers(system: System) -> Path:
    """The sysroot keeps a Linux build to what glibc 2.28 has."""
    sysroot = [] if system.is_windows else [f"sysroot_{system.conda_platform}=2.28"]
    return environment(f"gcc-{system.name}", f"gxx_impl_{system.conda_platform}={GCC}", *sysroot)


def target_python(system: System, version: str) -> Path:
    libraries = ["libiconv"] if system.is_windows else []
    name = f"python-{version}-{system.name}"
    return environment(name, f"python={version}", *libraries, platform=system.conda_platform)


def install(system: System, version: str, folder: Path, *packages: object) -> None:
    """Unpacks that system's wheels, which need not run here."""
    triple = "x86_64-pc-windows-msvc" if system.is_windows else f"{system.processor}-manylinux_2_28"
    run(
        *(ROOT / ".venv/bin/uv", "--quiet", "--system-certs", "pip", "install", "--target", folder),
        *("--python-platform", triple, "--python-version", version, "--only-binary", ":all:"),
        *("--reinstall-package", "ulmus", *packages),
    )
