"""Each binary in its platform's own sqlite3."""

import os
import shlex
import shutil
import subprocess

import pytest
from hosts import CPU, DATA, HOTTEST, NATIVE, ROOT, RUNNABLE, hottest, run

pytestmark = pytest.mark.parametrize("target", RUNNABLE)


def test_the_docs_examples_hold(target, tmp_path):
    shell = tmp_path / "sqlite3"
    command = shlex.quote(str(target.host / "sqlite3"))
    # Without the CRs that Windows adds to either stream.
    shell.write_text(
        "#!/bin/bash\nset -o pipefail\n"
        f'{{ {command} "$@" 2>&1 >&3 | tr -d "\\r" >&2; }} 3>&1 | tr -d "\\r"\n'
    )
    shell.chmod(0o755)
    settings = {
        "SQLITE3": str(shell),
        "PPROF_EXTENSION": str(NATIVE / "pprof.so"),
        "PPROF_SHELL_EXTENSION": str(target.extension),
    }
    run(NATIVE / "tests/ext/test_docs", env=os.environ | settings, cwd=ROOT)


# The suites hold this machine's build to the real tools, and this holds the others to that build.
EVERY_FILE = [
    "SELECT pprof_config('symbolize', 0), pprof_config('threads', 2)",
    "CREATE TABLE files AS SELECT path, error FROM pprof_files('testdata/**')",
    "SELECT * FROM files",
    """SELECT path, hex(sha3(pprof_flamegraph(path))), hex(sha3(pprof_dot(path))),
         (SELECT hex(sha3(group_concat(name || ' ' || flat || ' ' || cum))) FROM pprof_top(path)),
         (SELECT group_concat(type || ' ' || total) FROM pprof_sample_types(path))
       FROM files WHERE error IS NULL""",
]


def test_every_test_file_reads_as_it_does_here(target):
    here = run("sqlite3", "-bail", ":memory:", f".load '{NATIVE}/pprof'", *EVERY_FILE, cwd=ROOT)
    assert "testdata/small/fields.pb.zst|\n" in here and "testdata/small/fields.pb.lz4|\n" in here
    assert target.sql(*EVERY_FILE, cwd=ROOT) == here.splitlines()


FILL_STORE = [
    "SELECT pprof_config('symbolize', 0), pprof_config('threads', 2)",
    "CREATE VIRTUAL TABLE s.p USING pprof_store",
    "INSERT INTO p(profile) SELECT path FROM pprof_files('testdata/**') WHERE error IS NULL",
]
READ_STORE = [
    "SELECT *, hex(sha3(pprof_flamegraph(profile))) FROM p",
    """SELECT (SELECT hex(sha3(group_concat(labels || sample_values))) FROM pprof_samples(p.profile)),
         (SELECT hex(sha3(group_concat(name || flat || ' ' || cum))) FROM pprof_top(p.profile))
       FROM p""",
    """SELECT count(*), hex(sha3(pprof_folded(json_group_array(profile))))
       FROM p JOIN p_rows USING (id) GROUP BY dictionary""",
]


def test_a_store_of_either_build_reads_the_same_in_both(target, tmp_path):
    def here(*statements, cwd):
        shell = ["sqlite3", "-bail", ":memory:", f".load '{NATIVE}/pprof'"]
        return run(*shell, *statements, cwd=cwd).splitlines()

    contents = []
    for name, write in ("native.db", here), ("target.db", target.sql):
        attach = f"ATTACH '{tmp_path / name}' AS s"
        write(attach, *FILL_STORE, cwd=ROOT)
        rows = here(attach, *READ_STORE, cwd=tmp_path)
        assert target.sql(attach, *READ_STORE, cwd=tmp_path) == rows
        contents.append([row for row in rows if "pprof_store:" not in row])
    assert len(contents[0]) > 100 and contents[0] == contents[1]


def test_it_demangles(target):
    names = ["_ZN3geo3VecIiLi8EE3dotERKS1_", "_RNvCs1234_7mycrate4main"]
    assert target.sql(*(f"SELECT pprof_demangle('{name}', 'full')" for name in names)) == [
        "geo::Vec<int, 8>::dot(geo::Vec<int, 8> const&)",  # by c++filt
        "mycrate::main",
    ]


def test_it_names_a_new_recording_or_says_once_what_to_do(target, tmp_path):
    run("g++", "-O2", "-g", DATA / "perf/orders.cc", "-o", "app", cwd=tmp_path)
    record = "perf record -N -o perf.data -e cpu-clock:u -F 999 --call-graph dwarf ./app"
    run(*record.split(), cwd=tmp_path)
    callers = "SELECT name FROM pprof_top('perf.data') WHERE name IN ('main', 'shop::price')"
    warnings = "SELECT value FROM pprof_meta('perf.data') WHERE key = 'warning'"
    printed = target.sql(callers + " ORDER BY name", warnings, cwd=tmp_path)
    advice = {  # Only these two hosts have no elfutils.
        "linux-musl-x86_64": "so:libdw.so.1 (Alpine)",
        "windows-x86_64": "on the Linux machine that recorded it",
    }
    if target.name in advice:
        (warning,) = printed
        assert advice[target.name] in warning
    else:
        assert printed[:2] == ["main", "shop::price"]


def test_standard_input_is_binary(target, tmp_path):
    assert target.sql(hottest("/dev/stdin"), input=CPU.read_bytes()) == [HOTTEST]
    with CPU.open("rb") as file:
        assert target.sql(hottest("/dev/stdin"), stdin=file) == [HOTTEST]
    slowly = ["sh", "-c", 'head -c 100 "$0"; sleep 1; tail -c +101 "$0"', CPU]
    with subprocess.Popen(slowly, stdout=subprocess.PIPE) as writer:
        assert target.sql(hottest("/dev/stdin"), stdin=writer.stdout) == [HOTTEST]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16(target, encoding, tmp_path):
    # Long enough that pairs of surrogates straddle the pieces in which it is converted.
    name = "é" + "😀x" * 3000
    text = f"\ufeffmain;{name} 2\r\nmain;a\ud800b 1\r\n"
    (tmp_path / "a.txt").write_bytes(text.encode(encoding, "surrogatepass"))
    query = "SELECT hex(name) FROM pprof_top('a.txt') WHERE flat > 0"
    assert [bytes.fromhex(each).decode() for each in target.sql(query, cwd=tmp_path)] == [
        name,
        "a\ufffdb",
    ]


def test_threads_share_a_large_file(target, tmp_path):
    lines = "".join(f"main;{'parse;' * 20}f{number} 1\n" for number in range(1000))
    (tmp_path / "large.folded").write_text(lines * 70)
    total = "SELECT cum FROM pprof_top('large.folded') WHERE name = 'main'"
    assert target.sql("SELECT pprof_config('threads', 4)", total, cwd=tmp_path)[1:] == ["70000"]


def test_a_file_that_changes_is_read_again(target, tmp_path):
    shutil.copy(DATA / "go-heap-before.pb.gz", tmp_path / "p")
    replace = f"SELECT writefile('p', readfile('{CPU}'))"
    before, _, after = target.sql(hottest("p"), replace, hottest("p"), cwd=tmp_path)
    assert before != after == HOTTEST
