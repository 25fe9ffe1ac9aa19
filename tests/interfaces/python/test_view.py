"""`sqlite-pprof view` over HTTP. tests/interfaces/js has what a browser makes of it."""

import html
import json
import os
import re
import signal
import socket
import sqlite3
import stat
import subprocess
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest
from commands import COMMAND, command, wait_until
from support import CPU, DATA, HOTTEST

ENDLESS = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"


class View:
    def __init__(self, process):
        self.process = process
        self.url = process.stdout.readline().decode().strip()
        assert self.url, process.stderr.read()
        self.address = urlsplit(self.url)
        self.port = self.address.port

    def connect(self):
        return closing(HTTPConnection(self.address.netloc, timeout=60))

    def ask(self, method, path, body=None, **headers):
        """A path that does not start with a slash is below the secret."""
        with self.connect() as conn:
            conn.request(
                method, path if path[:1] == "/" else self.address.path + path, body, headers
            )
            response = conn.getresponse()
            response.text = response.read().decode()
            return response

    def post(self, sql, limit=None, **values):
        return self.ask("POST", "query", json.dumps({"sql": sql, "values": values, "limit": limit}))

    def rows(self, sql, **values):
        response = self.post(sql, **values)
        assert response.status == 200, response.text
        return json.loads(response.text)["rows"]

    @contextmanager
    def running(self, sql):
        """A query whose answer nobody waits for."""
        with self.connect() as conn:
            conn.request("POST", f"{self.address.path}query", json.dumps({"sql": sql}))
            yield conn

    @property
    def settings(self):
        return json.loads(self.ask("GET", "settings").text)


@contextmanager
def viewing(*words, flags=("--no-browser",), stdin=None, **options):
    """Whatever the test does, the command must end in silence and with success at Ctrl-C."""
    pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "view", *flags, *words], **pipes, **options) as process:
        try:
            yield View(process)
            process.send_signal(signal.SIGINT)
            assert (*process.communicate(timeout=60), process.returncode) == (b"", b"", 0)
        finally:
            process.kill()


def failure(*words, status=1):
    return command("view", "--no-browser", *words, status=status, timeout=60)


@pytest.fixture(scope="module")
def view():
    with viewing(CPU) as started:
        yield started


@pytest.fixture
def store(tmp_path):
    path = tmp_path / "h.db"
    command("add", path, CPU, "--tag", "version=1")
    command("add", path, DATA / "go-cpu-v2.pb.gz", "--tag", "version=2")
    return path


def test_it_serves_the_page_and_all_that_it_imports(view):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[0-9a-f]{32}/", view.url)
    page = view.ask("GET", "").text
    assert "<!--" not in page
    paths = re.findall(r'(?:src|href)="(\w+/[\w.]+)"', page)
    for path in paths:
        response = view.ask("GET", path)
        assert response.status == 200, path
        imports = re.findall(r'^(?:import .*|}) from "(.*)";', response.text, re.MULTILINE)
        paths += {urljoin(path, each) for each in imports} - set(paths)
    assert {"viewer/main.js", "viewer/style.css", "wasm/base64.js"} < set(paths)


def test_a_query_reads_the_input(view):
    (given,) = view.settings["inputs"]
    assert given["name"] == str(CPU)
    query = "SELECT name, flat FROM pprof_top(:source) LIMIT 1"
    assert view.rows(query, source=given["source"]) == [list(HOTTEST)]


@pytest.mark.parametrize("method", ["GET", "POST", "OPTIONS", "PUT"])
def test_every_request_needs_the_whole_secret(view, method):
    secret = view.address.path.strip("/")
    for start in ["", f"/{secret[:-1]}", f"/{secret[:-1]}x", f"/{secret}x", f"/x/{secret}"]:
        for path in ["", "query", "settings", "viewer/main.js"]:
            response = view.ask(method, f"{start}/{path}")
            assert response.status == 403
            assert secret not in response.text + str(response.headers)


@pytest.mark.parametrize(
    "header, value",
    [
        ("Host", "example.invalid:{port}"),
        ("Host", "127.0.0.1.example.invalid:{port}"),
        ("Host", "127.0.0.1:1"),
        ("Host", ""),
        ("Origin", "null"),
        ("Origin", "http://example.invalid"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "https://127.0.0.1:{port}"),
    ],
)
def test_another_page_is_refused_even_with_the_secret(view, header, value):
    headers = {header: value.format(port=view.port)}
    assert view.ask("GET", "", **headers).status == 403
    assert view.ask("POST", "query", '{"sql": "CREATE TABLE planted(x)"}', **headers).status == 403
    assert view.post("SELECT * FROM planted").text == "no such table: planted"


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
def test_its_own_page_is_answered(view, name):
    host = f"{name}:{view.port}"
    response = view.ask("POST", "query", '{"sql": ""}', Host=host, Origin=f"http://{host}")
    assert response.status == 200


def test_the_page_cannot_be_framed_and_gives_its_address_to_nobody(view):
    headers = view.ask("GET", "").headers
    policy = headers["Content-Security-Policy"].split("; ")
    assert {"default-src 'none'", "connect-src 'self'", "frame-ancestors 'none'"} < set(policy)
    assert (headers["Referrer-Policy"], headers["Cache-Control"]) == ("no-referrer", "no-store")


@pytest.mark.parametrize(
    "path", ["../timeline.sql", "viewer/../../../_load.py", "%2e%2e/", "viewer/"]
)
def test_no_other_file_is_served(view, path):
    assert view.ask("GET", path).status == 404


@pytest.mark.parametrize("length, status", [(str(1 << 40), 413), ("-1", 411), ("x", 411)])
def test_a_body_is_bounded_before_it_is_read(view, length, status):
    assert view.ask("POST", "query", **{"Content-Length": length}).status == status


@pytest.mark.parametrize(
    "body",
    [b"", b"\xff", b"[]", b"{}", b'{"sql": 1}', b'{"sql": "", "limit": -1}', b"[" * 100_000],
    ids=lambda body: repr(body[:30]),
)
def test_a_malformed_query_is_told_its_form(view, body):
    response = view.ask("POST", "query", body)
    assert (response.status, response.text[:17]) == (400, 'expected {"sql": ')


def test_clients_that_stall_or_hang_up_harm_nobody(view):
    head = f"POST {view.address.path}query HTTP/1.1\r\nHost: {view.address.netloc}\r\n"
    with ExitStack() as stack:
        for start in ["", "GET /", head, f"{head}Content-Length: 99\r\n\r\n{{"]:
            client = stack.enter_context(socket.create_connection(("127.0.0.1", view.port)))
            client.sendall(start.encode())
        unread = stack.enter_context(view.running("SELECT zeroblob(20000000)"))
        assert unread.getresponse().status == 200
        assert view.rows("SELECT 1") == [[1]]
    assert view.rows("SELECT 2") == [[2]]


def test_hanging_up_stops_that_query_alone(view, tmp_path):
    started = tmp_path / "started"
    view.rows("CREATE TEMP TABLE mine AS SELECT 7")
    with view.running(f"VACUUM INTO '{started}'; {ENDLESS}; DROP TABLE mine") as endless:
        wait_until(started.exists)
        with view.running("SELECT * FROM mine") as waiting:
            endless.close()
            assert json.load(waiting.getresponse())["rows"] == [[7]]


def test_ctrl_c_ends_it_during_a_query(tmp_path):
    started = tmp_path / "started"
    with ExitStack() as queries, viewing(CPU) as view:
        queries.enter_context(view.running(f"VACUUM INTO '{started}'; {ENDLESS}"))
        wait_until(started.exists)


def test_a_store_is_narrowed_and_cannot_be_changed(store):
    before = store.read_bytes()
    with viewing(store, "--tag", "version=2") as view:
        (given,) = view.settings["inputs"]
        assert view.rows(f"SELECT id FROM {given['store']}") == [[2]]
        assert "readonly" in view.post("DELETE FROM profiles").text
    assert store.read_bytes() == before


def test_a_store_can_be_written_between_queries_and_is_seen_to_grow(store):
    with viewing(store) as view:
        rows = f"FROM {view.settings['inputs'][0]['store']} AS p"
        for sql in [f"SELECT * {rows}, pprof_top(p.profile)", f"BEGIN; SELECT * {rows}"]:
            assert len(view.rows(sql, limit=1)) == 1
            with closing(sqlite3.connect(store, timeout=0)) as writer:
                writer.execute("BEGIN EXCLUSIVE")
        command("add", store, DATA / "go-heap-after.pb.gz")
        assert view.rows(f"SELECT count(*) {rows}, pprof_info(p.profile)") == [[3]]


def test_each_file_is_one_input_under_its_path(tmp_path):
    (tmp_path / "runs").mkdir()
    for name, text in {
        b"runs/1": "f 1\n",
        b"runs/\xff": "f 2\n",
        b"bad": "",
        b"in": "f 3\n",
    }.items():
        (tmp_path / os.fsdecode(name)).write_text(text)
    words = ["bad", "runs", "runs/1", os.fsdecode(b"runs/\xff"), "-"]
    with open(tmp_path / "in") as stdin, viewing(*words, cwd=tmp_path, stdin=stdin) as view:
        inputs = view.settings["inputs"]
        assert [each["name"] for each in inputs] == [
            "bad",
            "runs/1",
            r"runs/\xff",
            "standard input",
        ]
        sources = json.dumps([each["source"] for each in inputs[1:]])
        assert view.rows("SELECT flat FROM pprof_top(:sources)", sources=sources) == [[6]]


def test_flags_become_the_first_state():
    with viewing(
        CPU, "--focus", "a b&c", "--noinlines", "-t", "cpu", "--source-path", DATA
    ) as view:
        state = [("filter", "focus=a b&c"), ("filter", "noinlines"), ("type", "cpu")]
        assert parse_qsl(view.address.fragment) == state
        assert view.settings["sourceFolder"] == str(DATA)


def test_the_browser_is_given_a_private_file_and_not_the_secret(tmp_path):
    browser, given = tmp_path / "browser", tmp_path / "given"
    browser.write_text(f'#!/bin/sh\nprintf %s "$*" > {given}.new && mv {given}.new {given}\n')
    browser.chmod(0o700)
    with viewing(CPU, "--hide", "x", flags=[], env={**os.environ, "BROWSER": str(browser)}) as view:
        wait_until(given.exists)
        assert view.address.path.strip("/") not in given.read_text()
        page = Path(given.read_text().removeprefix("file://"))
        assert stat.S_IMODE(page.parent.stat().st_mode) == 0o700
        assert f"url={html.escape(view.url)}" in page.read_text()
    assert not page.parent.exists()


def test_a_port_can_be_chosen_unless_it_is_taken():
    with viewing(CPU) as first:
        first.rows("SELECT 1")
        assert f"cannot listen on port {first.port}: " in failure(CPU, "--port", first.port)
    with viewing(CPU, "--port", str(first.port)) as second:
        assert second.port == first.port and second.url != first.url


def test_with_nothing_to_show_it_does_not_start(store):
    for words, status, message in [
        (["missing.pb.gz"], 1, "missing.pb.gz: "),
        ([__file__], 1, "test_view.py: "),
        ([CPU, "-t", "alloc"], 1, "no sample type 'alloc'"),
        ([store, "-t", "alloc"], 1, "no sample type 'alloc'"),
        ([store, "--tag", "version=3"], 1, "no profile is chosen"),
        ([CPU, "--source-path", "missing"], 1, "no such folder"),
        ([store, "--symbols", DATA], 2, "--symbols does not apply to a store"),
        ([CPU, "--port", "65536"], 2, "is not a port"),
    ]:
        assert message in failure(*words, status=status)
