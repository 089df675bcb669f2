"""The labelling page, driven as its script drives it."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import pandas as pd

PAGE_ROWS = 48


class Page:
    def __init__(self, url: str, process_id: int) -> None:
        self.process_id = process_id
        self.url = urlsplit(url)
        self.state = self.act(action="state")

    def fetch(self, path: str, body: str | None = None) -> bytes:
        connection = HTTPConnection(self.url.netloc)
        connection.request("POST" if body else "GET", self.url.path + path, body)
        reply = connection.getresponse()
        if reply.status != 200:
            raise RuntimeError(reply.read())
        return reply.read()

    def act(self, **request: Any) -> Any:
        return json.loads(self.fetch("action", json.dumps(request)))

    def answer(self, truth: np.ndarray) -> int:
        """Answers the question, and returns its row."""
        row = self.state["question"]["row"]
        self.send([row], truth[row])
        return row

    def send(self, rows: list[int], label: Any, **how: bool | str) -> None:
        revision = self.state["revision"]
        self.state = self.act(
            action="answer", revision=revision, rows=rows, label=f"{label}", **how
        )

    def search(self, **wish: Any) -> list[int]:
        """The first hits, which it fetches as the page would show them."""
        rows: list[int] = self.act(action="search", **wish)["rows"][:PAGE_ROWS]
        self.act(action="rows", rows=rows)
        return rows

    def likeliest(self, sought: Any) -> int:
        return int(self.act(action="finding", **{"class": f"{sought}"})["row"]["row"])

    def settle_grid(self, name: str, truth: np.ndarray) -> None:
        """Corrects the wrong rows in a class's grid, and confirms the others."""
        rows = np.array([row["row"] for row in self.act(action="grid", **{"class": name})], int)
        for label in np.unique(truth[rows]):
            how = "confirms" if f"{label}" == name else "corrects"
            self.send(rows[truth[rows] == label].tolist(), label, **{how: True})

    def wait_for_fit(self) -> None:
        while self.state["can_fit"] and not self.state["is_fitted"]:
            time.sleep(0.05)
            self.state = self.act(action="state", version=self.state["version"]) or self.state


@contextmanager
def serving(x: Any, *options: str) -> Iterator[Page]:
    """`x` is a frame or an array."""
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data.csv" if isinstance(x, pd.DataFrame) else "data.npy")
        x.to_csv(data, index=False) if isinstance(x, pd.DataFrame) else np.save(data, x)
        line = [sys.executable, "-m", "ulmus", "serve", "-q", "--no-browser", "--target", "none"]
        with subprocess.Popen([*line, data, *options], stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                yield Page(server.stdout.readline().strip(), server.pid)
            finally:
                server.terminate()
