"""Keeps other sites, and other users of the machine, from the page."""

import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .launch import Ticket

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
    def __init__(self, app: ASGIApp, token: str, ticket: Ticket) -> None:
        self.app, self.token, self.ticket = app, token, ticket

    def _app_for(self, scope: Scope) -> ASGIApp:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        given = scope["raw_path"].removeprefix(b"/").partition(b"/")[0]
        # Another name may lead here by DNS rebinding. Another port may be a tunnel's.
        is_local = re.fullmatch(r"(127\.0\.0\.1|localhost)(:\d+)?", host) is not None
        if is_local and headers.get("origin", f"http://{host}") == f"http://{host}":
            if secrets.compare_digest(given, self.token.encode()):
                return self.app
            if self.ticket.redeem(scope):
                return RedirectResponse(f"/{self.token}/")
        return PlainTextResponse("Open the address that ulmus serve printed.", 403)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await self._app_for(scope)(scope, receive, send_with_headers)
