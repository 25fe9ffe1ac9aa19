"""HTTP on loopback, for whoever has the address and for no other page or user."""

from __future__ import annotations

import os
import re
import secrets
import socket
import socketserver
import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler

from .engine import Engine
from .site import Content
from .wire import read_query, write_table

MAX_QUERY_BYTES = 64 << 20
_LOOPBACK = "127.0.0.1"

_HEADERS = {
    # A flame graph's frame inherits this, and has inline scripts and a worker.
    "Content-Security-Policy": (
        "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
        " connect-src 'self'; worker-src blob:; script-src 'self' 'unsafe-inline';"
        " style-src 'self' 'unsafe-inline'; img-src data:"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Server(socketserver.ThreadingTCPServer):
    """Each connection has a thread, so one that stalls holds up no other.

    HTTPServer would add only a look-up of this machine's name.
    """

    daemon_threads = True
    allow_reuse_address = os.name == "posix"  # On Windows it would let others take the port.
    request_queue_size = socket.SOMAXCONN

    def __init__(self, port: int, contents: Mapping[str, Content], engine: Engine):
        """The port 0 is any that is free."""
        super().__init__((_LOOPBACK, port), _Handler)
        self.contents = contents
        self.engine = engine
        # In the path, it goes along with relative imports. A cookie would go to every port.
        self.prefix = f"/{secrets.token_hex(16)}/"
        port = self.server_address[1]
        self.hosts = [f"{name}:{port}".removesuffix(":80") for name in (_LOOPBACK, "localhost")]
        self.url = f"http://{self.hosts[0]}{self.prefix}"


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 120

    def handle(self) -> None:
        with suppress(ConnectionError):  # That is how a browser gives a query up.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Requests have the secret in them."""

    def parse_request(self) -> bool:
        """Every request, of whatever method, goes on only if this is true."""
        if not super().parse_request():
            return False
        if objection := self._objection():
            self._refuse(HTTPStatus.FORBIDDEN, objection)
            return False
        self.path = self.path.removeprefix(self.server.prefix).partition("?")[0]
        return True

    def _objection(self) -> str | None:
        # For HTTP/0.9, which has no headers, Python may give a plain dict.
        hosts = self.headers.get_all("Host", []) if self.headers else []
        if len(hosts) != 1 or hosts[0] not in self.server.hosts:
            return f"the host must be {' or '.join(self.server.hosts)}"
        if any(origin != f"http://{hosts[0]}" for origin in self.headers.get_all("Origin", [])):
            return "no other page may ask"
        prefix = self.server.prefix.encode()
        if not secrets.compare_digest(self.path.encode()[: len(prefix)], prefix):
            return "open the whole address that `sqlite-pprof view` printed, which is new each time"
        return None

    def do_GET(self) -> None:
        if content := self.server.contents.get(self.path):
            self._send(HTTPStatus.OK, content)
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such file")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if self.path != "query":
            self._refuse(HTTPStatus.NOT_FOUND, "only a query can be posted")
        elif not re.fullmatch("[0-9]{1,18}", length):
            self._refuse(HTTPStatus.LENGTH_REQUIRED, "a query needs a Content-Length")
        elif int(length) > MAX_QUERY_BYTES:
            too_large = f"a query may have {MAX_QUERY_BYTES} bytes at most"
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, too_large)
        else:
            self._answer(self.rfile.read(int(length)))

    def _answer(self, body: bytes) -> None:
        try:
            table = write_table(self.server.engine.run(read_query(body), self._has_hung_up))
        except (sqlite3.Error, sqlite3.Warning, ValueError, OverflowError, MemoryError) as error:
            message = (str(error) or "out of memory").encode(errors="replace")
            self._send(HTTPStatus.BAD_REQUEST, Content("text/plain", message))
        else:
            self._send(HTTPStatus.OK, Content("application/json", table))

    def _has_hung_up(self) -> bool:
        """A browser closes the connection when a fetch is aborted, or its page is closed."""
        self.connection.settimeout(0)
        try:
            return not self.connection.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
        finally:
            self.connection.settimeout(self.timeout)

    def _refuse(self, status: HTTPStatus, why: str) -> None:
        """The connection ends, since a body that was not read would pass for the next request."""
        self._send(status, Content("text/plain", why.encode()), Connection="close")

    def _send(self, status: HTTPStatus, content: Content, **headers: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{content.type}; charset=utf-8")
        self.send_header("Content-Length", str(len(content.body)))
        for name, value in (_HEADERS | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content.body)
