"""Opens the page in a browser.

Other users can read a command's arguments, and a sandboxed browser cannot read our files. So the
browser is given a ticket, which leads to the page once, soon, and on Linux for this user
alone.
"""

import secrets
import threading
import time
import webbrowser

from starlette.types import Scope

from .._system import is_another_users_port

TICKET_SECONDS = 120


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
            or is_another_users_port(scope["client"][1])
        ):
            return False
        self._expiry = 0
        return True
