"""What the suites share."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
DATA = ROOT / "testdata"
CPU = DATA / "go-cpu.pb.gz"

HOTTEST_QUERY = "SELECT name, flat FROM pprof_top(?) LIMIT 1"
HOTTEST = ("main.cheapest", 540_000_000)  # by `go tool pprof -top`


def hottest(conn, source=str(CPU)):
    (row,) = conn.execute(HOTTEST_QUERY, (source,))
    return row


def recording(*names):
    """A V8 profile with a sample of each of these functions, a second apart."""
    ids = {name: id for id, name in enumerate(dict.fromkeys(names), 2)}
    nodes = [{"id": 1, "callFrame": {"functionName": "(root)"}, "children": list(ids.values())}]
    nodes += [{"id": id, "callFrame": {"functionName": name}} for name, id in ids.items()]
    times = {"startTime": 0, "endTime": len(names) * 10**6}
    samples = {"samples": [ids[name] for name in names]}
    deltas = {"timeDeltas": [0] + [10**6] * (len(names) - 1)}
    return json.dumps({"nodes": nodes, **times, **samples, **deltas}).encode()


def run(*command, **options):
    """The output of a command that must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run_python(script, python=sys.executable, **options):
    """For what depends on the state of the process."""
    return run(python, "-c", script, **options)


def with_tools():
    """An environment in which this Python's commands come first."""
    return {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}


def examples(page, language):
    """Each block of a page in that language, and its output: the text block after it, or None."""
    block = r"```{}\n((?:(?!```).)*)```\n"
    pattern = block.format(language) + f"(?:\n{block.format('text')})?"
    text = (ROOT / "docs" / page).read_text()
    return [match.groups() for match in re.finditer(pattern, text, re.DOTALL)]


def lines(text):
    return [line.rstrip() for line in text.splitlines()]
