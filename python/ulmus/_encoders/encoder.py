"""What all encoders share: the cache, the threads and the progress."""

import hashlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field

import numpy as np

from .._extras import failing_as
from .cache import Cache

# Some cells' positions, and the work that gives each its vector, or the reason why it has none.
Batch = tuple[list[int], Callable[[], list[np.ndarray | str]]]


@dataclass
class Embeddings:
    values: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.float32))
    faults: dict[int, str] = field(default_factory=dict)
    n_cached: int = 0
    white: float = 0
    warnings: list[str] = field(default_factory=list)


class Encoder:
    is_text: bool
    name: str
    fingerprint: str

    def white_of(self, cells: list[bytes]) -> float:
        """See Column::white in include/ulmus/samples.hpp."""
        return 0

    def key(self, cell: bytes, white: float) -> bytes | str:
        """A hash of the cell's content, or the reason why it cannot be read."""
        return hashlib.sha256(cell).digest()

    def batches(self, cells: dict[int, bytes], white: float) -> AbstractContextManager[list[Batch]]:
        """Loads the network. Each batch runs on one thread."""
        raise NotImplementedError

    def _computed(
        self, cells: dict[int, bytes], white: float, threads: int
    ) -> Iterator[list[tuple[int, np.ndarray | str]]]:
        with failing_as(f"the encoder {self.name!r} failed"), self.batches(cells, white) as batches:
            # Batches side by side keep the cores busier than one batch on all of them.
            pool = ThreadPoolExecutor(threads)
            try:
                futures = [pool.submit(work) for _, work in batches]
                for (positions, _), future in zip(batches, futures, strict=True):
                    yield list(zip(positions, future.result(), strict=True))
            finally:
                pool.shutdown(cancel_futures=True)

    def encode(
        self,
        cells: list[bytes],
        threads: int,
        progress: Callable[[float], None],
        white: float | None = None,
    ) -> Embeddings:
        result = Embeddings(white=self.white_of(cells) if white is None else white)
        vectors: dict[int, np.ndarray] = {}
        wanted: dict[int, bytes] = {}
        with closing(Cache(self.fingerprint, result.warnings)) as cache:
            for position, cell in enumerate(cells):
                if isinstance(key := self.key(cell, result.white), str):
                    result.faults[position] = key
                elif (vector := cache.get(key)) is None:
                    wanted[position] = key
                else:
                    vectors[position] = vector
                progress(0)
            result.n_cached = len(vectors)
            n_done = 0
            missing = {position: cells[position] for position in wanted}
            for batch in self._computed(missing, result.white, threads) if missing else []:
                for position, outcome in batch:
                    if isinstance(outcome, str):
                        result.faults[position] = outcome
                    else:
                        vectors[position] = outcome
                        cache.add(wanted[position], outcome)
                cache.commit(only_if_due=True)
                n_done += len(batch)
                progress(n_done / len(missing))
        result.values = np.zeros((len(cells), len(next(iter(vectors.values()), []))), np.float32)
        for position, vector in vectors.items():
            result.values[position] = vector
        return result
