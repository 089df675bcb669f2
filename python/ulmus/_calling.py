"""Keywords into the core, and progress, warnings and errors out of it."""

import sys
import threading
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from joblib import cpu_count
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from . import _core
from ._system import register_blas
from ._values import name_of

T = TypeVar("T")

register_blas()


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
    if settings.get("layers") == "":
        settings["layers"] = "auto"
    # Its None, True and False are the core's two switches.
    if "rescale_hidden" in keywords:
        chosen = settings["rescale_hidden"]
        settings["rescale_hidden"] = "false" if chosen == "auto" else chosen
        settings["no_rescale_hidden"] = _text(chosen == "false")
    seed = keywords.get("random_state", 0)
    if not isinstance(seed, Integral):
        seed = check_random_state(seed).randint(2**31 - 1)
    return settings | {"seed": str(seed)}


def _threads(n_jobs: int | None) -> int:
    """The default is the calling thread's, where `threadpool_limits` sets it."""
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs is {n_jobs!r}; it must be None or a whole number other than 0")
    if n_jobs is None:
        return _core.default_threads()
    return n_jobs if n_jobs > 0 else max(1, cpu_count() + 1 + n_jobs)


class _ProgressLine:
    def __init__(self) -> None:
        self.shown = ""

    def __call__(self, stage: str, share: float) -> None:
        line = f"{stage:<22} {share:4.0%}"
        if line != self.shown:
            print(line, end="\r", file=sys.stderr, flush=True)
        self.shown = line


def call(work: Callable[[_core.Run], T], keywords: Mapping[str, Any], *, long: bool = True) -> T:
    """Runs `work`. The main thread hands a long one to another, so as to see Ctrl-C at once."""
    progress = _ProgressLine() if long and keywords.get("verbose") else None
    run = _core.Run(_threads(keywords.get("n_jobs")), keywords.get("max_memory"), progress)
    main = threading.main_thread()
    # Once the main thread has ended, as in an exit handler, no other can be started.
    if not (long and threading.current_thread() is main and main.is_alive()):
        return work(run)
    pool = ThreadPoolExecutor(1)
    try:
        future = pool.submit(work, run)
        while not future.done():
            wait([future], timeout=0.1)  # A signal that another thread takes ends no wait.
        return future.result()
    finally:
        run.cancel()
        pool.shutdown(wait=False)


# A note, or a warning of this category. Unlike the core's messages, these can be pickled.
Remark = tuple[str, type[Warning] | None]


def remarks_of(summary: _core.Summary, verbose: bool = False) -> list[Remark]:
    codes = _core.MessageCode
    categories = {codes.warning: UserWarning, codes.not_converged: ConvergenceWarning}
    return [
        (str(message), categories.get(message.code))
        for message in summary.messages
        if verbose or message.code != codes.detail
    ]


def report(remarks: Sequence[Remark], verbose: bool = False) -> str:
    """Issues the warnings, and returns the notes."""
    for text, category in remarks:
        if category:
            warnings.warn(text, category, stacklevel=4)
    notes = "\n".join(text for text, category in remarks if not category)
    if verbose:
        print(f"{'':<27}\r{notes}", file=sys.stderr)
    return notes
