"""`sqlite-pprof add`, and a store's database as a SOURCE. Folded profiles are synthetic."""

import os
import pty
import shutil
import signal
import subprocess

import pytest
from commands import (
    BRANCH,
    COMMAND,
    MAIN,
    command,
    execute,
    finished,
    flats,
    rows,
    started,
    stored,
)
from support import CPU, DATA, HOTTEST, run_python

pytestmark = pytest.mark.usefixtures("here")
HEAP = DATA / "go-heap-after.pb.gz"
NEW_STORE = "CREATE VIRTUAL TABLE profiles USING pprof_store;"


@pytest.fixture
def ages(here):
    """A store with one function in each row, which is named after its age in hours."""
    execute(
        "h.db",
        f"""{NEW_STORE} INSERT INTO profiles(profile, time, tags)
        SELECT CAST('h' || column1 || ' 1' AS BLOB), datetime('now', -column1 || ' hours'), column2
        FROM (VALUES (1, '{{"build": 7, "host": "a"}}'), (3, '{{"build": 7, "host": "it''s"}}'),
                     (50, '{{"build": "6", "host": "a"}}'))""",
    )


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        (["h.db"], "h1 h3 h50"),
        (["h.db", "--since", "1d", "--until", "1h30m"], "h3"),
        (["h.db@2h..", "h.db@..2d"], "h1 h50"),
        (["h.db@build=7,2001-02-03T04:05+06:00..now", "--tag", "host=it's"], "h3"),
        (["h.db", "--tag", "build=6", "--tag", "build=7", "--tag", "host=a"], "h1 h50"),
    ],
)
def test_narrowing(ages, arguments, names):
    assert [name for name, _ in flats(*arguments)] == names.split()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["h.db", "--tag", "build=8"], 1, "with the tags build=7, host=a, host=it's, build=6"),
        (["h.db", "--since", "yesterday"], 2, "or an age, such as 2h"),
        (["h.db@v7"], 2, "expected KEY=VALUE or SINCE..UNTIL, not 'v7'"),
        (["compare", "h.db", "h.db"], 2, "h.db@version=v7 h.db@version=v8"),
        (["regression_test", "h.db", "h.db"], 2, "both sides are the same profiles"),
        (["h*.db"], 1, "name it as a SOURCE of its own"),
        (["add", "gone/h.db", CPU], 1, "its folder does not exist"),
        (["h.db", "-t", "cpu"], 1, "h.db: no sample type 'cpu'"),
        (["add", "h.db", CPU, "--keep", "30"], 2, "not a duration"),
        (["add", "h.db", CPU, "--keep", "0d"], 2, "not a duration"),
        (["add", "h.db", CPU, "--every", "1s"], 2, "--every is for URLs"),
        (["add", "h.db", CPU, "--focus", "x"], 2, "--focus does not apply"),
        (["add", "h.db", "gone", "--keep", "1s"], 1, "gone: no such file"),
        (["add", CPU, "h.db"], 2, "not a database"),
        ([DATA / "store/v1.db"], 1, "it holds several kinds"),
        (["gone.db"], 1, "gone.db: no such file"),
    ],
)
def test_a_mistake_changes_nothing(ages, here, arguments, status, message):
    before = (here / "h.db").read_bytes()
    assert message in command(*arguments, status=status)
    assert (here / "h.db").read_bytes() == before
    assert sorted(os.listdir()) == ["h.db", "testdata"]


def test_a_store_goes_wherever_a_file_does(here):
    database = "a ?#%@.data"
    command("add", database, MAIN, "--tag", "v=7")
    command("add", database, BRANCH, HEAP, "--tag", "v=8")
    old, new = f"{database}@v=7", f"{database}@v=8"
    kinds = command(database, status=1)
    assert "-t cpu: 10 profiles" in kinds and "-t alloc_space: 1 profile, also with" in kinds
    assert flats(database, "-t", "inuse_space")[0] == ("main.checkout", 2298581)
    assert flats(old, "-t", "samples")[0] == ("main.cheapest", 61)  # as by `go tool pprof -top`
    assert rows("compare", old, new, "-t", "cpu", status=3) == rows(
        "compare", MAIN, BRANCH, status=3
    )
    (change,) = rows("changes", database, "-t", "cpu", "--focus", "checkout")
    assert (change["source"], change["tags"]) == (str(BRANCH / "1.pb.gz"), {"v": "8"})
    trend = rows("function_trend", f"files={old}", "function=main.cheapest")
    assert [row["path"] for row in trend] == sorted(map(str, MAIN.iterdir()))
    command("flamegraph", new, "--base", old, "-t", "cpu", "-o", "x.svg")


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (
            f"CREATE VIEW profiles AS SELECT '{CPU}' AS profile /* USING pprof_store */",
            "has no store",
        ),
        (
            "CREATE VIRTUAL TABLE profiles USING fts4(profile /* USING pprof_store */)",
            "has no store",
        ),
        (f"{NEW_STORE} CREATE TABLE PPROF_FILES(path)", "its table PPROF_FILES would hide"),
    ],
)
def test_a_strangers_database_names_no_file(schema, message):
    execute("x.db", schema)
    assert message in command("x.db", status=1)
    finished("add", "x.db", CPU, status=1)


def test_a_store_of_another_name_is_read_if_it_is_the_only_one():
    execute(
        "x.db",
        f"""CREATE VIRTUAL TABLE "a""b" USING pprof_store;
                        INSERT INTO "a""b"(profile) VALUES ('{CPU}')""",
    )
    assert flats("x.db")[0] == HOTTEST


def test_add_passes_over_what_it_has(here):
    (here / "in/deep").mkdir(parents=True)
    shutil.copy(CPU, "in/deep/cpu")
    (here / "in/now").write_text("f 1")
    (here / os.fsdecode(b"in/caf\xe9")).write_text("c 1")
    assert command("add", "in/h.db", "in") == "in/h.db: added 3 profiles\n"
    (here / "in/now").write_text("g 1")
    shutil.copy("in/now", "copy")
    again = command("add", "h.db", ".", CPU, "../copy", "h.db", cwd="in")
    assert again == "h.db: added 1 profile; passed over 4 that it had\n"
    execute("in/h.db", "DELETE FROM profiles WHERE type = 'cpu'")
    assert command("add", "in/h.db", CPU) == "in/h.db: added 1 profile\n"
    assert (here / "in/h.db").read_bytes()[18:20] == b"\1\1"  # This is the rollback journal's mode.
    assert len(os.listdir("in")) == 4


def test_add_knows_rows_that_came_by_sql_or_from_another_store():
    execute(
        "a.db", f"{NEW_STORE} INSERT INTO profiles(profile, tags) VALUES ('{CPU}', '{{\"a\":1}}')"
    )
    assert "added 1 profile; passed over 1" in command("add", "a.db", CPU, HEAP)
    assert "added 2 profiles" in command("add", "b.db", "a.db", "--tag", "b=2")
    assert "added 0 profiles; passed over 3" in command("add", "b.db", "a.db", CPU)
    assert stored("b.db", "name, time") == stored("a.db", "name, time")
    assert stored("b.db", "tags") == [('{"a":1,"b":"2"}',), ('{"b":"2"}',)]


def test_add_keeps_profiles_that_differ_only_in_labels():
    for host in "ab":
        command("sql", f"SELECT pprof_filter(:p, 'tag=host={host}')", f"p={CPU}", "-o", "p")
        assert command("add", "h.db", "p") == "h.db: added 1 profile\n"


def test_runs_of_several_services_get_a_warning():
    command("add", "h.db", MAIN, "--tag", "service=a")
    command("add", "h.db", BRANCH, "--tag", "service=b")
    assert "the runs are of the services a, b;" in finished("changes", "h.db").stderr
    assert finished("compare", "h.db@service=a", "h.db@service=b", status=3).stderr == ""


def test_add_refuses_a_file_that_grows_while_it_is_read(here):
    (here / "p").write_text("f 1\n")
    script = """
import sys
from sqlite_pprof._cli import add, main

def digest_and_write(profile, digest_of=add.digest_of):
    digest = digest_of(profile)
    with open("p", "a") as file:
        file.write("g 1\\n")
    return digest

add.digest_of = digest_and_write
sys.argv[1:], sys.stderr = ["add", "h.db", "p"], sys.stdout
assert main() == 1
"""
    assert "p: it is still being written" in run_python(script)
    assert command("add", "h.db", "p") == "h.db: added 1 profile\n"
    assert flats("h.db") == [("f", 1), ("g", 1)]


def test_a_kind_that_is_not_chosen_gives_no_warning():
    assert "not found" in finished("add", "h.db", DATA / "legacy/jemalloc.heap", CPU).stderr
    assert finished("h.db", "-t", "samples").stderr == ""


def test_add_reports_bad_files_and_goes_on(here):
    (here / "cut").write_bytes(CPU.read_bytes()[:999])
    done = finished("add", "h.db", "cut", "gone*", "-", CPU, status=1, input="f 1")
    assert done.stdout == "h.db: added 2 profiles; 2 failed\n"
    assert [line.split(": ")[1] for line in done.stderr.splitlines()] == ["gone*", "cut"]
    assert stored("h.db") == [("standard input",), (str(CPU),)]


def test_keep_deletes_what_is_older(ages, here):
    (here / "new").write_text("new 1")
    assert "deleted 1 from before 20" in command("add", "h.db", "new", "--keep", "2d")
    assert [name for name, _ in flats("h.db")] == ["h1", "h3", "new"]


def test_progress_is_shown_on_a_terminal():
    ours, theirs = pty.openpty()
    subprocess.run(
        [*COMMAND, "add", "h.db", MAIN], stderr=theirs, stdout=subprocess.DEVNULL, check=True
    )
    assert b"\r0 of 5: " in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


def test_a_run_that_is_stopped_is_finished_by_the_next(here, conn):
    command("add", "h.db", CPU)
    conn.executescript("ATTACH 'h.db' AS h; BEGIN EXCLUSIVE")
    with started("add", "h.db", MAIN, "--keep", "1s") as adding:
        assert "h.db is busy" in adding.stderr.readline()
        adding.send_signal(signal.SIGINT)
        conn.rollback()
        assert adding.wait() == 128 + signal.SIGINT
    assert (
        command("add", "h.db", MAIN, CPU) == "h.db: added 5 profiles; passed over 1 that it had\n"
    )
