"""Running the command `sqlite-pprof`, and a server for it to ask."""

import json
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import sqlite_pprof
from support import DATA

COMMAND = [sys.executable, "-m", "sqlite_pprof"]
MAIN, BRANCH = DATA / "runs/main", DATA / "runs/branch"


def finished(*arguments, status=0, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", **options
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def command(*arguments, status=0, **options):
    """What it prints: to standard error if it fails, and else to standard output."""
    done = finished(*arguments, status=status, **options)
    return done.stderr if status in (1, 2) else done.stdout


def rows(*arguments, **options):
    return json.loads(command(*arguments, "--json", **options))


def flats(*arguments, **options):
    return [(row["name"], row["flat"]) for row in rows(*arguments, **options)]


def started(*arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes)


def execute(database, script):
    with closing(sqlite_pprof.connect(database)) as conn:
        conn.executescript(script)


def stored(database, columns="name"):
    """The rows of a store, or none while it is still to be made."""
    try:
        with closing(sqlite_pprof.connect(f"file:{database}?mode=ro", uri=True)) as conn:
            return conn.execute(f"SELECT {columns} FROM profiles ORDER BY id").fetchall()
    except sqlite3.OperationalError:
        return []


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        try:
            self.server.answer(self)
        except OSError:  # The client has given up.
            pass

    def send(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            if value is not None:
                self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """On loopback. It holds its port from the start, but refuses connections until it is up."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server_bind()
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.url = f"http://{self.address}"
        self.requests = []
        self.answer = None

    def serve(self, answer):
        """`answer` is called with each request."""
        is_up, self.answer = self.answer, answer
        if not is_up:
            self.server_activate()
            threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        if self.answer:
            self.shutdown()
        self.server_close()
