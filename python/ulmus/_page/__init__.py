"""Serves the labelling page. The core has its state and its rules; see src/page/."""

import secrets
import signal
import socket
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from .. import _core
from .._extras import RefusalError, require
from .proxy import Proxy

LOOPBACK = "127.0.0.1"


def open_page(port: int, address: str) -> Callable[[_core.PageCalls], None]:
    require("starlette", "page")
    uvicorn = require("uvicorn", "page")
    proxy = Proxy.at(address) if address else None
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise RefusalError(f"cannot use port {port}: {cause}; name another with --port") from error
    # asyncio sets this only on sockets that it made. Without it, each reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return partial(_serve, uvicorn, listener, proxy)


def _serve(
    uvicorn: Any, listener: socket.socket, proxy: Proxy | None, page: _core.PageCalls
) -> None:
    from .guard import Guard
    from .launch import Ticket
    from .routes import Routes

    token, ticket = secrets.token_urlsafe(24), Ticket()
    origin = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
    with listener, tempfile.TemporaryDirectory() as folder, Routes(page, Path(folder)) as routes:
        server = uvicorn.Server(
            uvicorn.Config(
                Guard(routes.app(f"/{token}"), token, ticket, proxy),
                log_level="critical",
                lifespan="off",
                ws="none",
                proxy_headers=False,
                timeout_graceful_shutdown=1,
            )
        )
        # uvicorn raises a signal again once it has stopped, which is not to end the process. Nor
        # is a tab that closes during a reply.
        usual = {n: signal.signal(n, server.handle_exit) for n in (signal.SIGINT, signal.SIGTERM)}
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)
        page.on_ready(f"{proxy.origin + proxy.path if proxy else origin}/{token}/")
        if page.opens_browser and not proxy:
            ticket.open_browser(origin)
        server.run([listener])
        for number, handler in usual.items():
            signal.signal(number, handler)
