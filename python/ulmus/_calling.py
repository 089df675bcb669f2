"""Keywords into the core, and progress, warnings and errors out of it."""

import os
import re
import sys
import warnings
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from . import _core
from ._labels import name_of

T = TypeVar("T")


def _text(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, Mapping):
        return ",".join(f"{name_of(name)}={share}" for name, share in value.items())
    if np.ndim(value) > 0:
        return ",".join(map(_text, value))
    return "auto" if value is None else str(value)


def settings_of(keywords: Mapping[str, Any]) -> dict[str, str]:
    """The core's options, which it checks itself."""
    known = _core.default_settings()
    settings = {name: _text(value) for name, value in keywords.items() if name in known}
    seed = keywords.get("random_state", 0)
    if not isinstance(seed, Integral):
        seed = check_random_state(seed).randint(2**31 - 1)
    return settings | {"seed": str(seed)}


def _in_keywords(message: str) -> str:
    """Rewrites `--n-hidden` as `n_hidden`."""
    message = re.sub(r", or say where the labels are.*", "", message)
    message = re.sub(r"(?<!\S)--([\w-]+)", lambda flag: flag[1].replace("-", "_"), message)
    return re.sub(r"^seed ", "random_state ", message)


def _threads(n_jobs: int | None) -> int | None:
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs is {n_jobs!r}; it must be None or a whole number other than 0")
    if n_jobs is None or n_jobs > 0:
        return n_jobs
    return max(1, len(os.sched_getaffinity(0)) + 1 + n_jobs)


class _ProgressLine:
    def __init__(self) -> None:
        self.shown = ""

    def __call__(self, stage: str, share: float) -> None:
        line = f"{stage:<22} {share:4.0%}"
        if line != self.shown:
            print(line, end="\r", file=sys.stderr, flush=True)
        self.shown = line


def call(work: Callable[[_core.Run], T], keywords: Mapping[str, Any], *, long: bool = True) -> T:
    """Runs `work`. A long one gets its own thread, so that this one sees Ctrl-C at once."""
    progress = _ProgressLine() if long and keywords.get("verbose") else None
    run = _core.Run(_threads(keywords.get("n_jobs")), keywords.get("max_memory"), progress)
    pool = ThreadPoolExecutor(1)
    try:
        if not long:
            return work(run)
        future = pool.submit(work, run)
        while not future.done():
            wait([future], timeout=0.1)  # A signal that another thread takes ends no wait.
        return future.result()
    except _core.Error as error:
        raise ValueError(_in_keywords(str(error))) from None
    finally:
        run.cancel()
        pool.shutdown(wait=False)


def report(summary: _core.Summary, notes: list[str], verbose: bool) -> str:
    """Issues a run's warnings, and returns its notes."""
    category = UserWarning if summary.converged else ConvergenceWarning
    for warning in summary.warnings:
        warnings.warn(_in_keywords(warning), category, stacklevel=4)
    text = _in_keywords("\n".join(notes + summary.notes))
    if verbose:
        print(f"{'':<27}\r{text}", file=sys.stderr)
    return text
