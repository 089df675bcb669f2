"""Keeps other sites, and other users of the machine, from the page."""

import re
import secrets
from urllib.parse import unquote

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .launch import Ticket
from .proxy import Proxy

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors "
)
LOCAL_NOTEBOOKS = "http://127.0.0.1:* http://localhost:*"
HEADERS = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(
        self, app: ASGIApp, token: str, ticket: Ticket, proxy: Proxy | None, *, in_notebook: bool
    ) -> None:
        self.app, self.token, self.ticket, self.proxy = app, token, ticket, proxy
        framers = (proxy.origin if proxy else LOCAL_NOTEBOOKS) if in_notebook else "'none'"
        self.headers = HEADERS | {"Content-Security-Policy": POLICY + framers}

    def _is_from_the_page(self, headers: Headers) -> bool:
        host, origin = headers.get("host", ""), headers.get("origin")
        # Another name may lead here by DNS rebinding. Another port may be a tunnel's.
        is_local = re.fullmatch(r"(127\.0\.0\.1|localhost)(:\d+)?", host) is not None
        if is_local and origin in (None, f"http://{host}"):
            return True
        # Some proxies pass the browser's host on, and others name ours.
        proxy = self.proxy
        return bool(proxy and (is_local or host == proxy.host) and origin in (None, proxy.origin))

    def _without_proxy_path(self, scope: Scope) -> Scope:
        """Some proxies remove it themselves."""
        if not self.proxy or not scope["raw_path"].startswith(f"{self.proxy.path}/".encode()):
            return scope
        rest = scope["raw_path"][len(self.proxy.path) :]
        return {**scope, "raw_path": rest, "path": unquote(rest)}

    def _app_for(self, scope: Scope) -> ASGIApp:
        given = scope["raw_path"].removeprefix(b"/").partition(b"/")[0]
        if self._is_from_the_page(Headers(scope=scope)):
            if secrets.compare_digest(given, self.token.encode()):
                return self.app
            if self.ticket.redeem(scope):
                return RedirectResponse(f"/{self.token}/")
        return PlainTextResponse("Open the address that ulmus serve printed.", 403)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self.headers)
            await send(message)

        scope = self._without_proxy_path(scope)
        await self._app_for(scope)(scope, receive, send_with_headers)
