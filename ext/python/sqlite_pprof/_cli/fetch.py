"""Fetching a URL that the user typed. Nothing else is asked: no redirect is followed, no proxy used."""

from __future__ import annotations

import base64
import http.client
import re
import signal
import socket
import threading
from concurrent.futures import Future
from concurrent.futures import TimeoutError as TookTooLong
from contextlib import closing, suppress
from typing import BinaryIO, cast
from urllib.parse import SplitResult, parse_qs, quote, unquote, urlsplit

from .messages import Misuse, described, without_secrets
from .sources import read_all

_SPARE_SECONDS = 30
_GO_PROFILE_SECONDS = 30  # /debug/pprof/profile records for this long unless it is told otherwise.


def check(url: str) -> SplitResult:
    """The parts of a URL that can be asked. Python's own messages could repeat a password."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.hostname and parts.port != 0 and not re.search(r"[\x00-\x20\x7f]", url):
            return parts
    raise Misuse("a URL needs a host, a numeric port if any, and %XX for spaces and special signs")


def fetch(url: str, timeout: float | None, max_bytes: int) -> bytes:
    """The body, or an OSError that names the cause. The time limit is over all of it."""
    parts = check(url)
    timeout = timeout or _recording_seconds(parts) + _SPARE_SECONDS
    request = _Request(parts, timeout, max_bytes)
    # A socket's own limit is for each read, so it lets a server drip, and none covers a lookup.
    threading.Thread(target=request.run, daemon=True).start()
    try:
        return request.body.result(timeout)
    except (TookTooLong, socket.timeout):
        request.abandon()
        cause = f"no whole answer in {timeout:g} s; --timeout sets the limit"
    except http.client.IncompleteRead:
        cause = "the answer was cut off"
    except http.client.RemoteDisconnected:
        cause = "the server hung up without an answer"
    except http.client.HTTPException:
        cause = "the answer is not HTTP"
    except (OSError, ValueError) as error:
        cause = described(error)
    raise OSError(f"{without_secrets(url)}: {cause}")


def _recording_seconds(url: SplitResult) -> float:
    seconds = parse_qs(url.query).get("seconds", [""])[0]
    if re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", seconds):
        return float(seconds)
    return _GO_PROFILE_SECONDS if url.path.endswith("/profile") else 0


class _Request:
    def __init__(self, url: SplitResult, timeout: float, max_bytes: int):
        self.body: Future[bytes] = Future()
        self._url = url
        self._timeout = timeout
        self._max_bytes = max_bytes
        self._socket: socket.socket | None = None
        login = f"{unquote(url.username or '')}:{unquote(url.password or '')}"
        self._login = base64.b64encode(login.encode()).decode() if "@" in url.netloc else ""

    def run(self) -> None:
        if hasattr(signal, "pthread_sigmask"):  # A server that hangs up must not end the process.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])
        try:
            self.body.set_result(self._get())
        except Exception as error:
            self.body.set_exception(error)

    def abandon(self) -> None:
        """Ends the thread's wait, so that a collector does not pile them up."""
        with suppress(OSError):
            if self._socket:
                self._socket.shutdown(socket.SHUT_RDWR)

    def _get(self) -> bytes:
        url = self._url
        kind = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
        port = url.port or kind.default_port
        target = quote((url.path or "/") + "?" * bool(url.query) + url.query, "%/:?=&@!$'()*+,;[]")
        headers = {"User-Agent": "sqlite-pprof"}
        if self._login:
            headers["Authorization"] = f"Basic {self._login}"
        with closing(kind(str(url.hostname), port, timeout=self._timeout)) as connection:
            connection.connect()
            self._socket = connection.sock
            connection.request("GET", target, headers=headers)
            with connection.getresponse() as response:
                return self._read(response)

    def _read(self, response: http.client.HTTPResponse) -> bytes:
        if response.status != 200:
            raise OSError(self._refusal(response))
        data = read_all(cast(BinaryIO, response), self._max_bytes)
        if response.length:
            raise OSError(
                f"the answer was cut off at {len(data)} of {len(data) + response.length} bytes"
            )
        if not data:
            raise OSError("the answer is empty")
        return data

    def _refusal(self, response: http.client.HTTPResponse) -> str:
        text = f"HTTP {response.status} {response.reason}".strip()
        if location := response.getheader("Location"):
            text += (
                f", to {location.partition('?')[0]}; a redirect is not followed, so give that URL"
            )
        else:
            with suppress(OSError, http.client.HTTPException):
                page = re.sub(r"<[^>]*>", " ", response.read1(4096).decode(errors="replace"))
                text += f": {' '.join(page.split())}" if page.strip() else ""
        return self._hide_secrets(text)[:300]

    def _hide_secrets(self, text: str) -> str:
        """A server may repeat the request in its complaint."""
        url = self._url
        public = urlsplit(without_secrets(url.geturl())).query.split("&")
        parameters = [each for each in url.query.split("&") if each not in public]
        secrets = [self._login, url.password or url.username or ""]
        secrets += [each.split("=", 1)[-1] for each in parameters]
        for secret in sorted({*secrets, *map(unquote, secrets)}, key=len, reverse=True):
            text = text.replace(secret, "***") if len(secret) > 3 else text
        return text
