"""Opens the page in a browser.

Other users can read a command's arguments, and a sandboxed browser cannot read our files. So the
browser is given a ticket, which leads to the page once, soon, and for this user alone.
"""

import os
import secrets
import threading
import time
import webbrowser
from pathlib import Path

from starlette.types import Scope

TICKET_SECONDS = 120


def _comes_from_another_user(port: int) -> bool:
    """Linux lists each socket's owner. Root may be relaying for a browser on Windows."""
    table = Path("/proc/net/tcp")
    sockets = [line.split() for line in table.read_text().splitlines()] if table.exists() else []
    owners = {int(fields[7]) for fields in sockets[1:] if fields[1].endswith(f":{port:04X}")}
    return bool(owners - {0, os.getuid()})


class Ticket:
    def __init__(self) -> None:
        self._path = f"/{secrets.token_urlsafe(24)}"
        self._expiry = 0.0

    def open_browser(self, origin: str) -> None:
        self._expiry = time.monotonic() + TICKET_SECONDS
        threading.Thread(target=webbrowser.open, args=[origin + self._path], daemon=True).start()

    def redeem(self, scope: Scope) -> bool:
        if (
            time.monotonic() >= self._expiry
            or not secrets.compare_digest(scope["raw_path"], self._path.encode())
            or _comes_from_another_user(scope["client"][1])
        ):
            return False
        self._expiry = 0
        return True
