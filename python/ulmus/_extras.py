"""Optional libraries, and their failures as messages."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import Any


class RefusalError(ValueError):
    """A message of our own, which needs no introduction."""


def are_installed(*modules: str) -> bool:
    return all(find_spec(module) is not None for module in modules)


def _missing_packages(extra: str) -> list[str]:
    from importlib import metadata  # It takes as long to load as the rest of the command.

    missing = []
    for requirement in metadata.requires("ulmus") or []:
        found = re.match(rf"""(([\w-]+)(\[.*?\])?).*; *extra == ['"]{extra}['"]""", requirement)
        if found and not any(metadata.distributions(name=found[2])):
            missing.append(f'"{found[1]}"' if found[3] else found[1])
    return missing


def installing(extra: str) -> str:
    """The advice names the libraries themselves, as no index of packages has Ulmus."""
    if missing := _missing_packages(extra):
        # The pip on the PATH may be another Python's.
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        return f"run {python} -m pip install {' '.join(missing)}"
    return f"install the libraries of Ulmus's '{extra}' extra again"


def require(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except (ImportError, OSError) as error:  # A library's own DLL may fail to load.
        package = module.partition(".")[0]
        if isinstance(error, ModuleNotFoundError) and error.name in (package, module):
            raise RefusalError(f"this needs {package}; {installing(extra)}") from error
        raise RefusalError(
            f"{package} is installed, but cannot be imported ({first_line(error)})"
        ) from error


def first_line(error: BaseException) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)[:200]


@contextmanager
def failing_as(cause: str) -> Iterator[None]:
    """Each library has exceptions of its own, and a panic in Rust is not even an Exception."""
    try:
        yield
    except (RefusalError, GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    except MemoryError as error:
        raise RefusalError("it needs more memory than the machine has") from error
    except RecursionError as error:
        raise RefusalError("it is nested deeper than Python's limit allows") from error
    except BaseException as error:
        # The parsers of XML, JSON and Parquet say so of their own limits.
        is_too_large = re.search(r"\blimit\b|too (large|long|big)", str(error), re.I)
        reason = "it is past a limit of a library" if is_too_large else cause
        raise RefusalError(f"{reason} ({first_line(error)})") from error


def say(text: str) -> None:
    """Prints what cannot wait until the run's summary."""
    print("".join(c if c.isprintable() else "?" for c in text), file=sys.stderr, flush=True)
