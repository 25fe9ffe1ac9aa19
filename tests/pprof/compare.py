"""Holds the extension to the real `go tool pprof` and Go compiler. Run by `make test-pprof`."""

import json
import os
import posixpath
import re
import subprocess
import tempfile
import unittest
from collections import Counter
from pathlib import Path

TESTDATA = Path(__file__).resolve().parents[2] / "testdata"
FOLDER = tempfile.TemporaryDirectory()
SCRATCH = Path(FOLDER.name)
FRESH = [SCRATCH / "first.pb.gz", SCRATCH / "second.pb.gz"]
GIVEN = os.environ.get("PPROF_PROFILES", "").split()
PROFILES = GIVEN or [*sorted(TESTDATA.glob("*.pb.gz")), FRESH[0]]

VALUE = r"(-?\d+)[a-zA-Z ]*?"
INLINE = r"(?: \((?:partial-)?inline\))?"
TOP_ROW = re.compile(rf"^ *{VALUE} +\S+% +\S+% +{VALUE} +\S+%  (.*?){INLINE}$", re.MULTILINE)
PEEK_NODE = re.compile(rf" *{VALUE} +\S+% +\S+% +{VALUE} +\S+% +\| (.*?){INLINE}")
PEEK_EDGE = re.compile(rf" *{VALUE} +\S+% \|   (.*?){INLINE}")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, check=False, **options)
    if done.returncode:
        raise RuntimeError(f"{command}: {done.stderr.decode(errors='replace')}")
    return done.stdout.decode(errors="backslashreplace")


GO_BUILD = ["go", "build", "-buildvcs=false"]
PPROF = run("go", "tool", "-n", "pprof").strip()
GO_MINOR = int(re.search(r"go1\.(\d+)", run("go", "version"))[1])


def pprof(*arguments):
    everything = ["-nodefraction=0", "-edgefraction=0", "-nodecount=0"]
    return run(PPROF, "-symbolize=none", *everything, *arguments)


def raw(*paths):
    """All that pprof sees in the merge of these files."""
    return pprof("-raw", *paths).splitlines()


def quote(value):
    return "'" + str(value).replace("'", "''") + "'"


def sql(*commands):
    load = f".load {quote(os.environ['PPROF_EXTENSION'])}"
    rows = run(os.environ["SQLITE3"], "-init", os.devnull, "-json", ":memory:", load, *commands)
    return [tuple(row.values()) for row in json.loads(rows or "[]")]


def saved(profile):
    """The path of a file with the profile that a SQL expression gives."""
    path = SCRATCH / "saved.pb.gz"
    sql(f"SELECT writefile({quote(path)}, pprof_encode(({profile})))")
    return path


def types_of(path):
    return sql(f"SELECT position, unit FROM pprof_sample_types({quote(path)})")


def default_unit(path):
    [(unit,)] = sql(f"SELECT unit FROM pprof_sample_types({quote(path)}) WHERE is_default")
    return f"-unit={unit}"


def their_top(*arguments):
    rows = TOP_ROW.findall(pprof("-top", *arguments))
    rows = [(name, int(flat), int(cum)) for flat, cum, name in rows]
    return [row for row in rows if row[1] or row[2]]


def printed(granularity, name, filename, line):
    """A row's name as pprof prints it."""
    if granularity == "functions":
        return name
    place = posixpath.normpath(filename).removeprefix("/proc/self/cwd/") if filename else ""
    place += f":{line}" if line else ""
    return place if granularity == "files" else f"{name} {place}".strip()


def our_top(source, position="NULL", granularity="functions"):
    table = f"pprof_top({source}, {position}, '{granularity}')"
    rows = sql(f"SELECT name, filename, line, flat, cum FROM {table}")
    return sorted((printed(granularity, *row[:3]), *row[3:]) for row in rows)


def flat_by_file(top):
    """pprof -files prints a row for each start line in a file, and of those only flat adds up."""
    sums = Counter()
    for name, flat, _ in top:
        sums[re.sub(r"^(\[.*\]|<unknown>)$", "", name)] += flat
    return [row for row in sums.items() if row[1]]


def their_edges(*arguments):
    edges, caller = [], None
    for line in pprof("-peek=.", *arguments).splitlines():
        if line.startswith("-----"):
            caller = None
        elif node := PEEK_NODE.fullmatch(line):
            caller = node[3]
        elif caller and (edge := PEEK_EDGE.fullmatch(line)) and edge[1] != "0":
            edges.append((caller, edge[2], int(edge[1])))
    return sorted(edges)


def literal(text):
    """A pattern for this text, without the commas at which pprof would split it."""
    return re.sub(r"[\\.+*?()|\[\]{}^$,]", lambda found: f"\\x{ord(found[0]):02x}", text)


def filters_for(path):
    """Lists of options that bite on this profile, each in the order in which pprof applies them."""
    frames = sql(f"SELECT name, filename, mapping, is_inlined FROM pprof_frames({quote(path)})")

    def common(values):
        ranked = Counter(value for value in values if value).most_common(8)
        return literal(ranked[len(ranked) // 2][0]) if ranked else "none"

    name, file, library = (common(frame[column] for frame in frames) for column in range(3))
    inlined = common(frame[0] for frame in frames if frame[3])
    for option in ["focus", "ignore", "hide", "show", "show_from", "prune_from"]:
        for pattern in [name, inlined, file, library, "(?i)^[a-m]", ""]:
            yield [f"{option}={pattern}"]
    yield ["noinlines"]
    yield ["sample_index=0"]
    yield [f"focus={name}", f"ignore={inlined}", f"hide={file}"]
    yield [f"hide={inlined}", "show=[a-f]{2}", "show_from=e", "prune_from=t", "noinlines"]
    labels = f"SELECT key, max(str) FROM pprof_labels({quote(path)}) WHERE str > '' GROUP BY key"
    labels = [(key, value) for key, value in sql(labels) if key != "pprof::base"][:3]
    for key, value in labels:
        yield [f"tagfocus={key}=^{literal(value)}$"]
        yield [f"tagignore={key}=^{literal(value)}$"]
        yield [f"tagroot={key}", f"focus={literal(value)}"]
    if keys := ",".join(key for key, _ in labels):
        yield [f"tagroot={keys}"]
        yield [f"tagleaf={keys}"]


def setUpModule():
    """Records two runs of one binary, which the system loads at different addresses."""
    run(*GO_BUILD, "-buildmode=pie", "-o", SCRATCH / "shop", cwd=TESTDATA / "shop")
    for path in FRESH:
        run(SCRATCH / "shop", "-requests", 300, "-cpu", path)


def tearDownModule():
    FOLDER.cleanup()


class Comparison(unittest.TestCase):
    def assert_same(self, ours, theirs):
        only_ours, only_theirs = Counter(ours) - Counter(theirs), Counter(theirs) - Counter(ours)
        if only_ours or only_theirs:
            self.fail(f"only ours: {list(only_ours)[:3]}; only pprof's: {list(only_theirs)[:3]}")

    def test_top(self):
        for path in PROFILES:
            self.assertTrue(GIVEN or their_top(default_unit(path), path))
            for position, unit in types_of(path):
                for by in ["functions", "filefunctions", "files", "lines"]:
                    with self.subTest(path=path, position=position, by=by):
                        flags = [f"-sample_index={position}", f"-unit={unit}", f"-{by}"]
                        tops = our_top(quote(path), position, by), their_top(*flags, path)
                        self.assert_same(*(map(flat_by_file, tops) if by == "files" else tops))

    def test_edges(self):
        for path in PROFILES:
            with self.subTest(path=path):
                ours = sql(f"SELECT caller, callee, value FROM pprof_edges({quote(path)})")
                self.assert_same(ours, their_edges(default_unit(path), path))

    def test_filters(self):
        for path in PROFILES:
            units = {True: f"-unit={types_of(path)[0][1]}", False: default_unit(path)}
            for options in filters_for(path):
                with self.subTest(path=path, options=options):
                    ours = our_top(f"pprof_filter({', '.join(map(quote, [path, *options]))})")
                    flags = [units["sample_index=0" in options], *(f"-{each}" for each in options)]
                    self.assert_same(ours, their_top(*flags, path))

    def test_pprof_reads_what_we_encode(self):
        for path in PROFILES:
            with self.subTest(path=path):
                self.assertEqual(raw(saved(quote(path))), raw(path))

    def test_pprof_reads_what_we_build(self):
        built = "SELECT pprof_build(column1, column2) FROM (VALUES ('a;b', 3), ('a', 2))"
        self.assertEqual(sorted(their_top(saved(built))), [("a", 2, 5), ("b", 3, 3)])

    def test_merge(self):
        fleet = [*sorted(TESTDATA.glob("fleet/*.pb.gz")), *FRESH]
        for paths in [fleet, *([path, path] for path in PROFILES)]:
            with self.subTest(paths=paths):
                rows = ", ".join(f"({quote(path)})" for path in paths)
                ours = saved(f"SELECT pprof_merge(column1) FROM (VALUES {rows})")
                self.assertEqual(raw(ours), raw(*paths))

    def test_diff(self):
        for base, new in [("go-cpu", "go-cpu-v2"), ("go-heap-before", "go-heap-after")]:
            base, new = (TESTDATA / f"{name}.pb.gz" for name in (base, new))
            with self.subTest(base=base):
                theirs = their_top(default_unit(new), f"-diff_base={base}", new)
                table = f"pprof_diff({quote(base)}, {quote(new)})"
                changes = f"SELECT name, flat_delta, cum_delta FROM {table}"
                self.assert_same(sql(f"{changes} WHERE flat_delta OR cum_delta"), theirs)
                rows = f"(VALUES ({quote(new)}, 1), ({quote(base)}, -1))"
                difference = f"(SELECT pprof_merge(column1, column2) FROM {rows})"
                self.assert_same(our_top(difference), theirs)

    @unittest.skipIf(GO_MINOR < 21, "profile-guided builds need Go 1.21")
    def test_the_compiler_is_guided_by_our_merge(self):
        files = f"pprof_files({quote(TESTDATA / 'fleet/*.pb.gz')})"
        profile = saved(f"SELECT pprof_merge(path, 2.5) FROM {files}")
        build = [*GO_BUILD, f"-pgo={profile}", "-gcflags=-d=pgodebug=1", "-o", os.devnull]
        done = subprocess.run(build, cwd=TESTDATA / "shop", capture_output=True, check=True)
        self.assertRegex(done.stderr.decode(), r"hot-\w+ .*main\.")


if __name__ == "__main__":
    unittest.main()
