"""What all encoders share: the cache, the threads and the progress."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field

import numpy as np

from .._extras import failing_as
from .cache import Cache
from .hub import short_name

# Some cells' positions, and the work that gives each its vector, or the reason why it has none.
Batch = tuple[list[int], Callable[[], list[np.ndarray | str]]]


@dataclass
class Embeddings:
    values: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.float32))
    faults: dict[int, str] = field(default_factory=dict)
    n_cached: int = 0
    white: float = 0
    warnings: list[str] = field(default_factory=list)


@dataclass
class Plan:
    # For each cell, a hash of all that its vector depends on, or the reason why it cannot be read.
    keys: Iterable[bytes | str]
    # Loads the network, for the cells at these positions. Each batch runs on one thread.
    batches: Callable[[list[int]], AbstractContextManager[list[Batch]]]
    white: float = 0  # See Column::white in include/ulmus/samples.hpp.


class Encoder:
    is_text: bool
    name: str
    fingerprint: str

    @property
    def short_name(self) -> str:
        return short_name(self.name)

    def plan(self, cells: list[bytes], white: float | None, cache: Cache) -> Plan:
        raise NotImplementedError

    def _computed(
        self, plan: Plan, positions: list[int], threads: int
    ) -> Iterator[list[tuple[int, np.ndarray | str]]]:
        with failing_as(f"the encoder {self.name!r} failed"), plan.batches(positions) as batches:
            # Batches side by side keep the cores busier than one batch on all of them.
            pool = ThreadPoolExecutor(threads)
            try:
                futures = [pool.submit(work) for _, work in batches]
                for (batch, _), future in zip(batches, futures, strict=True):
                    yield list(zip(batch, future.result(), strict=True))
            finally:
                pool.shutdown(cancel_futures=True)

    def encode(
        self,
        cells: list[bytes],
        threads: int,
        progress: Callable[[float], None],
        white: float | None = None,
    ) -> Embeddings:
        result = Embeddings()
        vectors: dict[int, np.ndarray] = {}
        wanted: dict[int, bytes] = {}
        with closing(Cache(self.fingerprint, result.warnings)) as cache:
            plan = self.plan(cells, white, cache)
            result.white = plan.white
            for position, key in enumerate(plan.keys):
                if isinstance(key, str):
                    result.faults[position] = key
                elif (vector := cache.get(key)) is None:
                    wanted[position] = key
                else:
                    vectors[position] = vector
                progress(0)
            result.n_cached = len(vectors)
            n_done = 0
            for batch in self._computed(plan, list(wanted), threads) if wanted else []:
                for position, outcome in batch:
                    if isinstance(outcome, str):
                        result.faults[position] = outcome
                    else:
                        vectors[position] = outcome
                        cache.add(wanted[position], outcome)
                cache.commit(only_if_due=True)
                n_done += len(batch)
                progress(n_done / len(wanted))
        result.values = np.zeros((len(cells), len(next(iter(vectors.values()), []))), np.float32)
        for position, vector in vectors.items():
            result.values[position] = vector
        return result
