"""The page behind a notebook's proxy."""

import http.client
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browsing import type_class

PREFIX = "/user/a%40b/proxy/page"


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def start_proxy(port, keeps_path):
    class Forward(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            path = self.path if keeps_path else self.path.removeprefix(PREFIX)
            page = http.client.HTTPConnection("127.0.0.1", port)
            page.request(self.command, path, body, dict(self.headers))
            reply = page.getresponse()
            self.send_response_only(reply.status)
            for name, value in reply.getheaders():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.read())
            page.close()

        do_POST = do_GET

    proxy = ThreadingHTTPServer(("127.0.0.1", 0), Forward)
    threading.Thread(target=proxy.serve_forever, daemon=True).start()
    return proxy


@pytest.mark.parametrize("keeps_path", [False, True])
def test_the_page_works_at_the_named_address(serve, tab, birds, port, keeps_path):
    with start_proxy(port, keeps_path) as proxy:
        # Chromium takes any such name for this computer, and the page does not.
        address = f"http://hub.localhost:{proxy.server_port}{PREFIX}/"
        server = serve("birds.csv", "--port", port, "--proxy", address)
        assert server.url.startswith(address)
        page = tab(server)
        type_class(page, "wren", 1)
        page.close()
        proxy.shutdown()


def test_any_other_address_is_refused(serve, refused, birds, port):
    server = serve("birds.csv", "--port", port, "--proxy", "HTTPS://Hub.example.org:8443/page")
    token = server.url.split("/")[-2]
    assert server.url == f"https://hub.example.org:8443/page/{token}/"

    def status(path, **headers):
        return server.request(f"http://127.0.0.1:{port}/{path}/about", **headers)[0]

    hub = {"Host": "hub.example.org:8443", "Origin": "https://hub.example.org:8443"}
    assert status(token, **hub) == status(f"page/{token}", Origin=hub["Origin"]) == 200
    assert status("page", **hub) == status(f"other/{token}", **hub) == 403
    for other in ({"Host": "example.org:8443"}, {"Origin": "http://hub.example.org:8443"}):
        assert status(token, **hub | other) == 403
    for bad in ("hub.example.org/page", "https://me@hub.example.org/", "https://hub/?a"):
        assert "whole address" in refused(
            "birds.csv", "--answers=b.csv", "--port=1", "--proxy", bad
        )
