"""URLs as SOURCEs, and `add --every`. Each server is the test's own, on loopback."""

import os
import signal
import ssl
import threading
import time

import pytest
from commands import Server, command, finished, flats, rows, started, stored, wait_until
from support import CPU, HOTTEST, run

pytestmark = pytest.mark.usefixtures("here")
PROFILE = CPU.read_bytes()


def profile(request):
    request.send(PROFILE)


def silent(request):
    request.rfile.read(1)  # This returns when the client hangs up.


def dripping(request):
    request.send(b"", Content_Length=None)
    while True:
        request.wfile.write(b"f")
        time.sleep(0.02)


def endless(request):
    request.send(b"", Content_Length=None)
    while True:
        request.wfile.write(b"f 1\n" * 10000)


def cut_in_a_chunk(request):
    request.send(b"4\r\nf 1\n\r\n9\r\ng 1", Content_Length=None, Transfer_Encoding="chunked")


def test_a_url_goes_wherever_a_file_does(server):
    server.serve(lambda request: request.send(b"f %d" % len(server.requests)))
    url = f"{server.url}/debug/pprof/profile?seconds=30"
    assert flats(url, url) == [("f", 1 + 2)]
    assert rows("diff", url, url)[0]["flat_delta"] == 4 - 3
    assert rows("function_trend", f"files={url}", "function=f")[0]["path"] == url
    assert {request.path for request in server.requests} == {"/debug/pprof/profile?seconds=30"}


@pytest.mark.parametrize(
    ("answer", "flags", "cause"),
    [
        (None, [], "Connection refused"),
        (silent, ["--timeout", "200ms"], "no whole answer in 0.2 s; --timeout sets the limit"),
        (dripping, ["--timeout", "0.2"], "no whole answer in 0.2 s"),
        (endless, ["--max-bytes", "1MB"], "too large: it has more than 1048576 bytes"),
        (
            lambda request: request.send(b"f 1\n", Content_Length=9),
            [],
            "the answer was cut off at 4 of 9 bytes",
        ),
        (cut_in_a_chunk, [], "the answer was cut off"),
        (lambda request: request.send(b""), [], "the answer is empty"),
        (lambda request: None, [], "the server hung up"),
        (
            lambda request: request.send(b"in use\n", 500),
            [],
            "HTTP 500 Internal Server Error: in use",
        ),
        (lambda request: request.send(b"<html>Log in</html>"), [], "this "),
    ],
)
def test_a_failure_has_its_cause(server, answer, flags, cause):
    if answer:
        server.serve(answer)
    assert f"{server.url}/p: {cause}" in command(f"{server.url}/p", *flags, status=1)


def test_only_a_url_that_was_typed_is_asked(server, here):
    with Server() as other:
        other.serve(profile)
        server.serve(lambda request: request.send(b"", 302, Location=f"{other.url}/p"))
        proxied = {**os.environ, "http_proxy": other.url, "no_proxy": ""}
        assert f"302 Found, to {other.url}/p;" in command(server.url, status=1, env=proxied)
        assert "no such file" in command(f'["{other.url}/p"]', status=1)
        assert "no such file" in command(
            "sql", "SELECT pprof_folded(:p)", f"p={other.url}", status=1
        )
        assert f"write {other.url}/p" in command(f"{other.address}/p", status=1)
        assert (len(server.requests), other.requests) == (1, [])


def test_secrets_reach_only_the_server(server, here):
    url = f"http://me:hun%40ter2@{server.address}/p?token=to'k@en9&seconds=1#private"
    server.serve(profile)
    command("add", "h.db", url)
    assert stored("h.db") == [(f"{server.url}/p?seconds=1",)]
    (request,) = server.requests
    assert request.path == "/p?token=to'k@en9&seconds=1"
    assert request.headers["Authorization"] == "Basic bWU6aHVuQHRlcjI="  # by base64(1)
    server.serve(lambda request: request.send(f"{request.path} {request.headers}".encode(), 403))
    texts = [
        command(url, status=1),
        command("hot_functions", CPU, url, status=2),
        command("add", url, CPU, status=2),
        command(f"http://me:hun/ter2@{server.address}/p", status=2),
        (here / "h.db").read_text("latin1"),
    ]
    for secret in "ter2", "en9", "private", "bWU6":
        assert not any(secret in text for text in texts)


def test_a_certificate_is_checked(server):
    subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    run(*f"openssl req -x509 -newkey ed25519 -nodes -keyout key -out cert {subject}".split())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("cert", "key")
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.serve(profile)
    url = f"https://{server.address}/p"
    assert "certificate verify failed" in command(url, status=1)
    assert flats(url, env={**os.environ, "SSL_CERT_FILE": "cert"})[0] == HOTTEST


def test_add_fetches_side_by_side_and_passes_over_a_repeat(server):
    all_asked = threading.Barrier(3, timeout=60)

    def answer(request):
        all_asked.wait()
        request.send(PROFILE, 500 if request.path == "/c" else 200)

    server.serve(answer)
    done = finished("add", "h.db", *(f"{server.url}/{path}" for path in "abc"), status=1)
    assert done.stdout == "h.db: added 1 profile; passed over 1 that it had; 1 failed\n"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_every_outlives_a_server_that_is_down_or_errs(server, stop):
    answers = [(b"busy", 500), (b"busy", 500), (b"\0", 200), (b"f 1", 200), (b"f 1", 200)]
    with started("add", "h.db", server.url, "--every", "10ms") as adding:
        try:
            assert "Connection refused" in adding.stderr.readline()
            server.serve(
                lambda request: request.send(*answers.pop(0)) if answers else silent(request)
            )
            wait_until(lambda: len(server.requests) == 6)
        finally:
            adding.send_signal(stop)
        log = adding.stderr.read()
        assert adding.wait() == 0
    assert [log.count(text) for text in ("HTTP 500", "not a profile", "works again")] == [1, 1, 1]
    assert flats("h.db") == [("f", 2)]


def test_every_loses_nothing_while_the_database_is_busy(server, conn):
    with started("add", "h.db", server.url, "--every", "10ms") as adding:
        try:
            assert "Connection refused" in adding.stderr.readline()
            conn.executescript("ATTACH 'h.db' AS h; BEGIN EXCLUSIVE")
            server.serve(
                lambda request: (
                    request.send(b"f 1") if len(server.requests) <= 3 else silent(request)
                )
            )
            assert "h.db is busy" in adding.stderr.readline()
            wait_until(lambda: len(server.requests) == 4)
        finally:
            adding.send_signal(signal.SIGINT)
            conn.rollback()
        assert adding.wait() == 0
    assert flats("h.db") == [("f", 3)]
