"""Keeps other sites, and other users of the machine, from the page."""

import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app = app
        self.token = token.encode()

    def _admits(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        given = scope["raw_path"].removeprefix(b"/").partition(b"/")[0]
        return (
            # Another name may lead here by DNS rebinding. Another port may be a tunnel's.
            re.fullmatch(r"(127\.0\.0\.1|localhost)(:\d+)?", host) is not None
            and headers.get("origin", f"http://{host}") == f"http://{host}"
            and secrets.compare_digest(given, self.token)
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = PlainTextResponse("Open the address that ulmus serve printed.", 403)
        await (self.app if self._admits(scope) else refusal)(scope, receive, send_with_headers)
