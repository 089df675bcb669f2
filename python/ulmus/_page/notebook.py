"""A session's page, served beside the program that has the session."""

import atexit
import html
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from .. import _core
from .._calling import remarks_of, report
from . import Server

_open: dict[Path, "Page"] = {}


class Page:
    """The labelling page of a `Session`. A notebook shows it as a cell's result.

    Attributes
    ----------
    url : str
        Whoever has it can read and label the rows, until `close`.
    answers : Path
        The sheet in which each answer is saved.
    """

    def __init__(
        self, open_core: Callable[[], _core.SessionPage], answers: Path, port: int, proxy: str
    ) -> None:
        self.answers = answers
        self._open_core = open_core  # It keeps the session, which ends its fits when it goes.
        # A cell that is run again takes over the sheet, and perhaps the port, of its last run.
        if answers in _open:
            _open[answers].close()
        server = Server(port, proxy)
        self.url = server.url
        with ExitStack() as stack:
            stack.enter_context(server.listener)
            core = open_core()
            stack.callback(core.close)
            self._notes = report(remarks_of(core.summary))
            running = stack.enter_context(server.opened(core.calls, in_notebook=True))
            thread = threading.Thread(target=running.run, args=[[server.listener]], daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, running, "should_exit", True)
            self._closing = stack.pop_all()
        _open[answers] = self
        atexit.register(self.close)

    @property
    def is_open(self) -> bool:
        return _open.get(self.answers) is self

    def close(self) -> None:
        """Stop serving. The session and the sheet keep the answers."""
        if self.is_open:
            del _open[self.answers]
            atexit.unregister(self.close)
            self._closing.close()

    def __repr__(self) -> str:
        return f"The labelling page at {self.url}" if self.is_open else "A closed labelling page"

    def _repr_html_(self) -> str | None:
        if not self.is_open:
            return None
        url = html.escape(self.url)
        return (
            f'<iframe src="{url}" title="The labelling page" '
            'style="width: 100%; height: 780px; border: 0"></iframe>'
            f'<p>{html.escape(self._notes)} <a href="{url}" target="_blank" rel="noreferrer">'
            "Open the page in a tab of its own</a></p>"
        )
