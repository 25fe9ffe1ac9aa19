"""The command `sqlite-pprof`."""

import csv
import io
import json
import os
import subprocess
import sys
import threading

import pytest
from commands import command, flats
from support import CPU, DATA, HOTTEST, ROOT

NAMES = ["\x1b]0:title\x07\x1b[2J", "\x9b31m", "left\u202eright", "=1+1", "@SUM(A1)", "-2+3", 'é,"']


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / "odd").write_text("".join(f"{name} {9 - at}\n" for at, name in enumerate(NAMES)))
    (folder / "a").write_text("main;f 3\nmain;g 1\n")
    (folder / "b").write_text("main;g 5\n")


def test_a_named_pipe_is_read_once(folder):
    os.mkfifo(folder / "pipe")
    write = (folder / "pipe").write_bytes
    threading.Thread(target=write, args=[CPU.read_bytes()], daemon=True).start()
    assert flats("pipe", timeout=60)[0] == HOTTEST


def test_a_file_gives_its_hot_functions():
    assert command(CPU).splitlines()[2].split()[::4] == ["540ms", "main.cheapest"]
    assert flats(CPU)[0] == HOTTEST
    assert flats(CPU, "-t", "samples")[0] == flats("-t", 0, CPU)[0] == ("main.cheapest", 54)


def test_files_and_globs_are_merged():
    assert (
        flats("a", "b") == flats("a", "[b]") == flats("[ab]") == [("g", 6), ("f", 3), ("main", 0)]
    )


def test_standard_input():
    assert flats("-", input="x 2\n") == [("x", 2)]


@pytest.mark.parametrize(
    "arguments",
    [
        ["cut"],
        ["cut", "a", "-t", "samples"],
        ["flamegraph", "a", "--base", "cut", "-o", "x.svg"],
        ["cost_by_package", "profile=cut"],
        ["hot_lines", "profile=cut", "function=gone"],
        ["sql", 'SELECT 1; SELECT samples FROM json_each(\'["a", "cut"]\'), pprof_info(value)'],
    ],
)
def test_warnings_go_to_standard_error_once(folder, arguments):
    (folder / "cut").write_text('sample.interval=1000\n"f" \n"g')
    done = subprocess.run([sys.executable, "-m", "sqlite_pprof", *arguments], capture_output=True)
    assert b"warning" not in done.stdout
    assert done.stderr.startswith(b"sqlite-pprof: warning: ")
    assert done.stderr.count(b"cut off") == 1


def test_a_name_need_not_be_utf8(folder):
    name = os.fsdecode(b"caf\xe9")
    (folder / name).write_text("main;f 7\n")
    assert flats(name)[0] == flats(f"{name}*")[0] == ("f", 7)
    assert flats(name, "a")[0] == ("f", 10)
    assert "caf\\xe9" in command("function_trend", f"files={name}", "function=f")
    assert command("flamegraph", name, "--base", name, "-o", f"{name}.svg") == ""


def test_a_recipes_name_is_not_taken_for_a_number(folder):
    (folder / "versions").write_text("1.10 3\n1.1 1\n")
    arguments = "callers_and_callees", "profile=versions", "function=1.10", "sample_type=0"
    assert json.loads(command(*arguments, "--json"))[0]["value"] == 3


def test_a_recipe_gives_an_exit_status():
    old, new = DATA / "runs/main/*", DATA / "runs/branch/*"
    assert "passed" in command("regression_test", f"base={new}", f"profile={old}")
    assert "main.validateCoupon: 0 -> 438ms" in command(
        "regression_test", f"base={old}", f"profile={new}", status=1
    )


def test_sql_runs_each_statement_with_typed_parameters():
    sql = "CREATE TABLE t(x); INSERT INTO t VALUES (';'), (:n), (:r), (:s); -- the end"
    assert command("sql", sql, "n=-7", "r=0.5", "s=007", "--database", "db") == ""
    assert command("sql", "SELECT x FROM t", "--database", "db", "--json") == (
        '[{"x": ";"},\n{"x": -7},\n{"x": 0.5},\n{"x": "007"}]\n'
    )


def test_a_table_aligns_numbers_to_the_right():
    sql = "SELECT 'ab' AS t, 1 AS n, 2 / 3.0 AS r UNION ALL SELECT NULL, 100, 37 / 3.0"
    assert command("sql", sql) == "t     n      r\n--  ---  -----\nab    1  0.667\n    100  12.33\n"


def test_a_table_neither_pads_nor_rounds_a_short_number():
    assert command("sql", "VALUES (55.5), (55.55), (13.005)").split()[2:] == [
        "55.5",
        "55.55",
        "13.005",
    ]


def test_a_lone_text_keeps_its_lines():
    assert command("sql", "SELECT pprof_folded('a')") == "main;f 3\nmain;g 1\n"


def test_a_value_is_saved():
    assert command("sql", "SELECT 1, pprof_encode('b')", "-o", "b.pb.gz") == ""
    assert flats("b.pb.gz")[0] == ("g", 5)


def test_flamegraph(folder):
    assert command("flamegraph", DATA / "go-cpu-v2.pb.gz", "--base", CPU, "-o", "x.svg") == ""
    assert "main.validateCoupon" in (folder / "x.svg").read_text()


def test_the_shell_has_the_extension():
    assert command("shell", ":memory:", input="SELECT pprof_folded('b');") == "main;g 5\n\n"
    assert "not on the PATH" in command("shell", status=1, env={**os.environ, "PATH": "/missing"})


def test_names_cannot_steer_a_terminal():
    printed = [
        command("odd"),
        command("odd", "--csv"),
        command("odd", "--json"),
        command("sql", "SELECT pprof_folded('odd')"),
        command("hot_lines", "profile=odd", "function=titel", status=1),
    ]
    for text in printed:
        assert text.replace("\n", "").isprintable()
        assert "]0:title" in text
    assert [name for name, _ in flats("odd")] == NAMES


def test_names_are_no_formulas():
    names = [row["name"] for row in csv.DictReader(io.StringIO(command("odd", "--csv")))]
    assert names[3:] == ["'=1+1", "'@SUM(A1)", "'-2+3", 'é,"']
    assert command("sql", "SELECT -1 AS '=n', ' =1', x'ff'", "--csv").splitlines() == [
        "'=n,' =1',x'ff'",
        "-1,' =1,ff",
    ]


def test_csv_guards_text_as_the_page_does():
    fields = json.loads((ROOT / "tests/interfaces/csv_fields.json").read_text())
    sql = "VALUES " + ", ".join(f"('{text}')" for text in fields)
    assert command("sql", sql, "--csv").splitlines()[1:] == list(fields.values())


def test_help():
    assert "hot_functions           Which functions are hottest?\n" in command("--help")
    assert ":sample_type" in command("hot_functions", "--help")
    assert command("help", "timeline") == command("timeline", "--help")
    assert "\n  --noidle " in command("help", "timeline")


def test_the_hot_functions_answer_to_pprofs_names():
    assert command("top", "a") == command("-top", "a") == command("a")


def test_a_recipe_takes_its_sources_without_names():
    before, after = DATA / "go-heap-before.pb.gz", DATA / "go-heap-after.pb.gz"
    named = command("heap_growth", f"base={before}", f"profile={after}")
    assert command("heap_growth", before, after) == named
    assert command("heap_growth", before, f"profile={after}") == named
    goroutines = DATA / "mailer/goroutines-after.pb.gz"
    assert command("goroutine_leaks", goroutines) == command(
        "goroutine_leaks", f"profile={goroutines}"
    )


def test_a_dash_is_standard_output(folder):
    assert "</svg>" in command("flamegraph", "a", "-o", "-")
    assert command("sql", "SELECT pprof_folded('b')", "-o", "-") == "main;g 5\n"
    assert not (folder / "-").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "usage:"),
        (["sql"], 2, "usage:"),
        (["flamegraph", "a"], 2, "-o OUT.svg"),
        (
            ["a", "--base", "b"],
            2,
            "--base does not apply to `sqlite-pprof SOURCE...`, but to flamegraph",
        ),
        (["a", "--csv", "--json"], 2, "not allowed with"),
        (["hot_function", "profile=a"], 2, "no recipe 'hot_function'; there are"),
        (["hot_functions", "a", "b"], 2, "expected name=value, not 'b'; put a glob in quotes"),
        (["sql", "SELECT 1", "h.db"], 2, "a database goes after --database"),
        (["a", "-tree"], 2, "unrecognized arguments: --tree"),
        (["a", "--symbols", "gone"], 1, "gone: no such file or folder"),
        (["a", "--binary", "gone"], 1, "gone: no such file or folder"),
        (["timeline", "a"], 1, "its samples have no times"),
        (["a", "--between", "1,2"], 1, "a: its samples have no times"),
        (
            ["hot_functions", "profil=a"],
            2,
            "no parameter 'profil'; there are: profile, sample_type",
        ),
        (["hot_functions", "profile=a", "profile=b"], 2, "profile is given twice"),
        (["hot_functions"], 1, ":profile is not set"),
        (["gone"], 1, "sqlite-pprof: gone: no such file\n"),
        (["a", "-t", "cpu"], 1, "no sample type 'cpu'"),
        (["sql", "SELEC"], 1, "syntax error"),
        (["sql", "SELECT 1 AS x, 2 AS x", "--json"], 1, "a different name for each column"),
        (["sql", "VALUES ('a'), ('b')", "-o", "out"], 1, "a single row"),
        (["flamegraph", "a", "-o", "gone/x.svg"], 1, "sqlite-pprof: gone/x.svg: No such file"),
    ],
)
def test_errors(arguments, status, message):
    assert message in command(*arguments, status=status)


@pytest.mark.parametrize("words, status", [("a >&-", 0), ("a 2>&-", 0), ("missing 2>&-", 1)])
def test_a_closed_stream_is_no_error(words, status):
    script = f'"$0" -m sqlite_pprof {words}'
    done = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True)
    assert (done.returncode, done.stderr) == (status, b"")
    assert (b"flat" in done.stdout) == (words == "a 2>&-")
