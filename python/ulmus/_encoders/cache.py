"""Embeddings on disk: one database, whose keys are hashes of the encoder and the content."""

import hashlib
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from .._extras import first_line

SECONDS_PER_COMMIT = 0.5
MAX_BYTES = 2 * 10**9


def cache_folder() -> Path:
    if chosen := os.environ.get("ULMUS_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "ulmus"


def _checksum(key: bytes, vector: bytes) -> bytes:
    return zlib.crc32(key + vector).to_bytes(4)


def _trim(database: sqlite3.Connection) -> None:
    """SQLite uses freed pages again, so the file stops growing."""
    used = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, "
    used += "pragma_freelist_count, pragma_page_size"
    oldest = "DELETE FROM embeddings WHERE rowid < (SELECT min(rowid) FROM embeddings) + 100"
    while database.execute(used).fetchone()[0] > MAX_BYTES and database.execute(oldest).rowcount:
        pass


class Cache:
    """One encoder's entries. A damaged one is a miss, and the oldest of any encoder make room.

    A cache that fails adds a warning, and then holds nothing.
    """

    def __init__(self, fingerprint: str, warnings: list[str]) -> None:
        self._path = cache_folder() / "embeddings.sqlite"
        self._fingerprint = fingerprint.encode()
        self._warnings = warnings
        self._pending: list[tuple[bytes, bytes]] = []
        self._committed = 0.0
        self._database: sqlite3.Connection | None = None
        with self._tolerating():
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._database = sqlite3.connect(self._path, timeout=60)
            self._database.execute(
                "CREATE TABLE IF NOT EXISTS embeddings (key BLOB PRIMARY KEY, vector BLOB)"
            )

    @contextmanager
    def _tolerating(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            self._warnings.append(
                f"the cache {self._path} cannot be used ({first_line(error)}); remove it, or name "
                "another folder in ULMUS_CACHE"
            )
            if self._database:
                self._database.close()
            self._database = None

    def _stored_key(self, key: bytes) -> bytes:
        return hashlib.sha256(self._fingerprint + b"\0" + key).digest()

    def get(self, key: bytes) -> np.ndarray | None:
        key = self._stored_key(key)
        with self._tolerating():
            query = "SELECT CAST(vector AS BLOB) FROM embeddings WHERE key = ?"
            row = self._database and self._database.execute(query, (key,)).fetchone()
            if row and row[0] and _checksum(key, row[0][:-4]) == row[0][-4:]:
                return np.frombuffer(row[0][:-4], "<f4")
        return None

    def add(self, key: bytes, vector: np.ndarray) -> None:
        key, stored = self._stored_key(key), vector.astype("<f4").tobytes()
        self._pending.append((key, stored + _checksum(key, stored)))

    def number(self, key: bytes, compute: Callable[[], float]) -> float:
        """The one that is kept under `key`, or else is computed and then kept."""
        if (kept := self.get(key)) is None:
            self.add(key, kept := np.array([compute()], np.float32))
        return float(kept[0])

    def commit(self, *, only_if_due: bool = False) -> None:
        if only_if_due and time.monotonic() < self._committed + SECONDS_PER_COMMIT:
            return
        with self._tolerating():
            if self._database and self._pending:
                with self._database:
                    query = "INSERT OR REPLACE INTO embeddings VALUES (?, ?)"
                    self._database.executemany(query, self._pending)
                    _trim(self._database)
        self._pending.clear()
        self._committed = time.monotonic()

    def close(self) -> None:
        self.commit()
        if self._database:
            self._database.close()
