"""Serves the labelling page. The core has its state and its rules; see src/page/."""

import secrets
import signal
import socket
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .. import _core
from .._extras import RefusalError, require
from .._system import STOP_SIGNALS, on_broken_pipe
from .proxy import Proxy

LOOPBACK = "127.0.0.1"


def open_page(port: int, address: str) -> Callable[[_core.PageCalls], None]:
    return Server(port, address).serve_until_interrupted


class Server:
    """Has its port from the start, so that a taken one is refused before any long work."""

    def __init__(self, port: int, address: str) -> None:
        require("starlette", "page")
        self._uvicorn = require("uvicorn", "page")
        self._proxy = Proxy.at(address) if address else None
        try:
            self.listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            cause = (error.strerror or "").partition(" (")[0]
            raise RefusalError(
                f"cannot use port {port}: {cause}; name another with --port"
            ) from error
        # asyncio sets this only on sockets that it made. Without it, each reply waits 40 ms.
        self.listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._token = secrets.token_urlsafe(24)
        self._origin = f"http://{LOOPBACK}:{self.listener.getsockname()[1]}"
        proxy = self._proxy
        self.url = f"{proxy.origin + proxy.path if proxy else self._origin}/{self._token}/"

    @contextmanager
    def opened(self, page: _core.PageCalls, *, in_notebook: bool = False) -> Iterator[Any]:
        """Gives uvicorn's server, to be run on the listener."""
        from .guard import Guard
        from .launch import Ticket
        from .routes import Routes

        ticket = Ticket()
        with (
            self.listener,
            tempfile.TemporaryDirectory() as folder,
            Routes(page, Path(folder)) as routes,
        ):
            app = routes.app(f"/{self._token}")
            config = self._uvicorn.Config(
                Guard(app, self._token, ticket, self._proxy, in_notebook=in_notebook),
                log_config=None,
                log_level="critical",
                lifespan="off",
                ws="none",
                proxy_headers=False,
                timeout_graceful_shutdown=1,
            )
            if page.opens_browser and not self._proxy:
                ticket.open_browser(self._origin)
            yield self._uvicorn.Server(config)

    def serve_until_interrupted(self, page: _core.PageCalls) -> None:
        with self.opened(page) as server:
            # uvicorn raises a signal again once it has stopped, which is not to end the process.
            # Nor is a tab that closes during a reply.
            usual = {number: signal.signal(number, server.handle_exit) for number in STOP_SIGNALS}
            on_broken_pipe(signal.SIG_IGN)
            page.on_ready(self.url)
            server.run([self.listener])
            for number, handler in usual.items():
                signal.signal(number, handler)
