"""The examples of docs/command.md, the job of docs/ci.md, and the other pages' SQL in `sql`."""

import os
import re
import shlex
import signal
import subprocess
import textwrap
from pathlib import Path

import pytest
from commands import BRANCH, MAIN, command, execute, started, stored, wait_until
from support import CPU, examples, lines, run, with_tools


def arguments_of(line):
    return shlex.split(line.replace("\\\n", ""), comments=True)[1:]


def assert_it_serves(line):
    with started(*arguments_of(line), "--no-browser") as viewing:
        address = viewing.stdout.readline()
        viewing.terminate()
    assert address.startswith("http://127.0.0.1:") and viewing.returncode == 0


def test_the_manual(here, server):
    server.serve(lambda request: request.send(CPU.read_bytes()))
    for commands, expected in examples("command.md", "sh"):
        commands = commands.replace("localhost:6060", server.address)
        if "--every" in commands:
            # Its profiles must have no time, or --keep would delete them once they are old.
            server.serve(lambda request: request.send(b"f 1"))
            with started(*arguments_of(commands)) as adding:
                try:
                    wait_until(lambda: len(stored("live.db")) == 2)
                finally:
                    adding.send_signal(signal.SIGINT)
                assert adding.stdout.read() == "live.db: added 2 profiles\n"
        elif commands.startswith("sqlite-pprof view"):
            assert_it_serves(commands)
        else:
            output = run("sh", "-ec", commands, env=with_tools())
            assert lines(output.rstrip()) == lines(expected or "")


def test_the_readme(here):
    _, (commands, _), *_ = examples("../README.md", "sh")
    top, compare, view = commands.splitlines()
    assert "main.cheapest" in command(*arguments_of(top))
    assert "main.validateCoupon" in command(*arguments_of(compare), status=3)
    assert_it_serves(view)


def test_the_guide_to_histories(here):
    ((commands, _),) = examples("history.md", "sh")
    assert "main.validateCoupon" in run("sh", "-ec", commands, env=with_tools())


@pytest.mark.parametrize("page", ["functions.md", "sources.md", "history.md", "flamegraph.md"])
def test_sql_runs_the_examples_that_read_and_write_files(here, page):
    blocks = [sql for sql, _ in examples(page, "sql") if not re.search(r"^\.", sql, re.M)]
    script = "".join(blocks)
    assert re.search("(read|write)file", script)
    assert command("sql", "-", input=script)


def test_sql_reads_and_writes_files(here):
    sql = "SELECT WriteFile('out', readfile(:p)), 'readfile(' AS text"
    size = CPU.stat().st_size
    assert command("sql", sql, f"p={CPU}", "--csv").splitlines() == [
        "\"WriteFile('out', readfile(:p))\",text",
        f"{size},readfile(",
    ]
    assert (here / "out").read_bytes() == CPU.read_bytes()
    assert "gone: No such file" in command("sql", "SELECT readfile('gone')", status=1)


@pytest.mark.parametrize(
    ("schema", "statement"),
    [
        ("CREATE VIEW t AS SELECT writefile('out', 1)", "SELECT * FROM t"),
        (
            "CREATE TABLE t(x); CREATE TRIGGER a AFTER INSERT ON t BEGIN SELECT writefile('out', 1); END",
            "INSERT INTO t VALUES (readfile('x.db'))",
        ),
        ("CREATE TABLE t(x, y DEFAULT (writefile('out', 1)))", "INSERT INTO t(x) VALUES (1)"),
    ],
)
def test_a_database_cannot_call_them(here, schema, statement):
    execute("x.db", schema)
    assert "function: writefile" in command("sql", statement, "--database", "x.db", status=1)
    assert not (here / "out").exists()


class Job:
    """Runs the steps of the workflow as GitHub would, offline and with a `gh` that only takes notes."""

    def __init__(self, folder, base):
        ((workflow, _),) = examples("ci.md", "yaml")
        steps = re.findall(r"- name: (.*)\n(?: {8}.*\n)*? {8}run: \|\n((?: {10}.*\n)+)", workflow)
        self.steps = {name: textwrap.dedent(script) for name, script in steps}
        self.temp = folder / "temp"
        self.temp.mkdir()
        (self.temp / "gh").write_text(
            '#!/bin/sh\necho "$1 $2 $3" | cat - "$5" > "$RUNNER_TEMP/posted"\n'
        )
        (self.temp / "gh").chmod(0o755)
        (wheel,) = Path(os.environ["PPROF_DIST"]).glob("*.whl")
        self.environment = {
            "PATH": f"{self.temp}:/usr/bin:/bin",
            "PIP_NO_INDEX": "1",
            "SQLITE_PPROF": str(wheel),
            "BASE": base,
            "PR": "12",
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_OUTPUT": str(self.temp / "output"),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
        }

    def status(self, first):
        """That of the steps from `first` on."""
        for file in "output", "posted":
            (self.temp / file).write_text("")
        for name in list(self.steps)[list(self.steps).index(first) :]:
            status = (self.temp / "output").read_text().removeprefix("status=").strip()
            environment = {**self.environment, "STATUS": status}
            if code := subprocess.run(
                ["bash", "-ec", self.steps[name]], env=environment
            ).returncode:
                return code
        return 0

    def comment(self):
        return (self.temp / "posted").read_text()


def test_the_ci_job(here):
    commit = "git add bench.py && git -c user.name=test -c user.email=test commit -qm test"
    (here / "bench.py").write_text("import time\n")
    base = run("sh", "-ec", f"git init -q && {commit} && git rev-parse HEAD").strip()
    (here / "bench.py").write_text("import time\ntime.sleep(0.2)\n")
    run("sh", "-ec", commit)
    job = Job(here, base)
    assert list(job.steps) == ["Install", "Record", "Compare", "Comment", "Fail on a regression"]
    assert job.status("Install") == 3
    assert job.comment().startswith("pr comment 12\n### Profiles: regression\n")

    runs = job.temp / "runs"
    runs.rename(job.temp / "recorded")
    runs.mkdir()
    (runs / "base").symlink_to(BRANCH)
    assert (job.status("Compare"), job.comment()) == (1, "")
    (runs / "new").symlink_to(MAIN)
    assert job.status("Compare") == 0
    assert "| `main.validateCoupon` | shrank | 438ms | 0 |" in job.comment()
