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


def require(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        missing = error.name or module
        raise RefusalError(f"this needs {missing}; run pip install 'ulmus[{extra}]'") from error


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
