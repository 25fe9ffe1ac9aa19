"""Runs each row of docs/pprof-flags.md against `go tool pprof`. Run by `make test-pprof`.

A check is given the pieces of code in its row's SQL cell, so it runs what the page says.
"""

import re
import unittest
from collections import Counter

from compare import (
    AS_BY_DEFAULT,
    FOLDER,
    INLINE,
    SCRATCH,
    TESTDATA,
    our_top,
    pprof,
    printed,
    quote,
    raw,
    run,
    saved,
    sql,
    their_edges,
    their_top,
    with_zeros_marked,
)

ROOT = TESTDATA.parent
CPU, NEWER, HEAP = (TESTDATA / f"go-{name}.pb.gz" for name in ["cpu", "cpu-v2", "heap-after"])
NANOS = "-unit=nanoseconds"
CHECKS = {}


def row(flag):
    """Makes a function the check of the row that starts with `flag`. It yields (ours, pprof's)."""
    return lambda check: CHECKS.setdefault(flag, check)


def rows_with_code():
    page = (ROOT / "docs/pprof-flags.md").read_text()
    cells = re.findall(r"^\| `(.*?)`.* \| (.*`.*) \|$", page, re.MULTILINE)
    return {flag: re.findall("`(.*?)`", cell) for flag, cell in cells}


def fill(code, p=CPU, **values):
    """`code` with values in place of the words that stand for them."""
    values["p"] = quote(p)
    return re.sub(r"\w+", lambda word: str(values.get(word[0], word[0])), code)


def top(table, clause=""):
    return sql(f"SELECT name, flat, cum FROM {table} {clause}")


def cpu_top(clause):
    return top(f"pprof_top({quote(CPU)})", clause)


def cpu_top_of_pprof(*flags):
    return sorted(their_top(NANOS, *flags, CPU))


def recipe(file, **parameters):
    settings = [f'.parameter set :{name} "{quote(value)}"' for name, value in parameters.items()]
    return sql(*settings, f".read {quote(ROOT / file)}")


def sums(pairs):
    totals = Counter()
    for key, value in pairs:
        totals[key] += value
    return {key: total for key, total in totals.items() if total}


@row("-top")
def whole_top(query):
    ours = [(name, flat, cum) for name, flat, _, cum, *_ in sql(fill(query))]
    yield sorted(ours), cpu_top_of_pprof()


@row("-cum")
def order(clause):
    yield [cum for *_, cum in cpu_top(clause)], [cum for *_, cum in their_top(NANOS, "-cum", CPU)]


@row("-nodecount=N")
def count(clause):
    yield sorted(cpu_top(fill(clause, N=5))), cpu_top_of_pprof("-nodecount=5")


@row("-nodefraction=F")
def fraction(clause):
    yield sorted(cpu_top(fill(clause, F=0.05))), cpu_top_of_pprof("-nodefraction=0.05")


@row("-functions")
def granularity(table, source):
    rows = sql(f"SELECT name, filename, line, flat, cum FROM {fill(table)}")
    ours = [(printed("lines", *each[:3]), *each[3:]) for each in rows]
    yield sorted(ours), cpu_top_of_pprof("-lines")
    values = sql(f"SELECT flat, cum FROM pprof_top({fill(source)})")
    yield sorted(values), sorted(each[1:] for each in cpu_top_of_pprof("-lines"))


@row("-addresses")
def addresses(file, table, column):
    rows = cpu_top_of_pprof("-addresses")
    theirs = sums((int(name.split()[0], 16), flat) for name, flat, _ in rows)
    yield sums((int(each[3], 16), each[4]) for each in recipe(file, profile=CPU)), theirs
    yield sums(sql(f"SELECT {column}, value FROM {fill(table)} WHERE position = 0")), theirs


@row("-sample_index=T")
def sample_type(table):
    ours = sorted(top(fill(table, HEAP, T="inuse_space")))
    for flag in ["-sample_index=inuse_space", "-inuse_space"]:
        yield ours, sorted(their_top("-unit=bytes", flag, HEAP))


@row("-unit")
def unit(expression):
    ours = sql(f"SELECT {expression} FROM pprof_top({quote(HEAP)})")
    text = pprof("-top", "-unit=auto", HEAP)
    theirs = re.findall(r"^ *(\d\S*) +\S+% +\S+% ", text, re.MULTILINE)
    yield [flat for (flat,) in ours], theirs


@row("-mean")
def mean(file):
    sites = recipe(file, profile=HEAP)
    ours = [(printed("lines", *each[:3]), each[3] // each[4]) for each in sites]
    theirs = their_top("-unit=bytes", "-mean", "-lines", HEAP)
    yield sorted(ours), sorted((name, flat) for name, flat, _ in theirs if flat)


@row("-peek=F")
def peek(file):
    name = "main.search"
    ours = [
        (other, name, value) if role == "caller" else (name, other, value)
        for role, other, value, *_ in recipe(file, profile=CPU, function=name)
        if role != "self"
    ]
    yield sorted(ours), [edge for edge in their_edges(NANOS, CPU) if name in edge[:2]]


@row("-tree")
def edges(table):
    yield sorted(sql(f"SELECT caller, callee, value FROM {fill(table)}")), their_edges(NANOS, CPU)


@row("-call_tree")
def tree(table):
    graph = pprof("-dot", "-call_tree", NANOS, CPU)
    nodes = re.findall(r'^N\d+ \[.* tooltip="(.*) \((\d+)ns\)"', graph, re.MULTILINE)
    ours = sql(f"SELECT name, cum FROM {fill(table)} WHERE depth > 0")
    yield sorted(ours), sorted((name, int(cum)) for name, cum in nodes)


@row("-list=F")
def listing(table):
    name, folder = r"^main\.cheapest$", TESTDATA / "shop"
    source = ["-trim_path=example.com/shop", f"-source_path={folder}"]
    text = pprof(f"-list={name}", NANOS, *source, CPU)
    lines = re.findall(r"^ *(?:(\d+)ns|\.) +(\d+)ns +(\d+):(.*)", text, re.MULTILINE)
    ours = sql(f"SELECT flat, cum, line, text FROM {fill(table, F=name, D=folder)} WHERE cum")
    yield ours, [(int(flat or 0), int(cum), int(line), code) for flat, cum, line, code in lines]


@row("-dot")
def call_graph(expression):
    [(graph,)] = sql(f"SELECT {fill(expression)}")
    largest = [name for name, *_ in their_top(NANOS, "-cum", CPU)[:20]]
    yield [name for name in largest if name in graph], largest


@row("-top -tagfocus=KEY=V")
def top_by(table):
    for route in ["/search", "/checkout"]:
        ours = top(fill(table, KEY="route"), f"WHERE label = '{route}'")
        yield sorted(ours), cpu_top_of_pprof(f"-tagfocus=route={route}")


@row("-traces")
def traces(query):
    theirs = []
    for trace in re.split(r"-+\+-+\n", pprof("-traces", NANOS, CPU))[1:-1]:
        value, frames = re.search(r"(\d+)ns   (.*)", trace, re.DOTALL).groups()
        names = re.findall(rf"^ *(.+?){INLINE}$", frames, re.MULTILINE)
        theirs.append((";".join(reversed(names)), int(value)))
    yield sums((stack, value) for value, stack, _ in sql(fill(query))), sums(theirs)


@row("-tags")
def tags(report, file, table):
    rows = re.findall(r"([\d.]+)ns \(.*\): (.*)", pprof("-tags", NANOS, CPU))
    theirs = {label: float(value) for value, label in rows}
    yield sums(sql(f"SELECT label, total FROM {fill(report)} WHERE label NOTNULL")), theirs
    text = pprof("-tags", "-unit=bytes", HEAP)
    sizes = sorted(float(value) for value in re.findall(r"([\d.]+)B \(.*\): ", text))
    ours = sql(f"SELECT total FROM {fill(report, HEAP)} WHERE label NOTNULL ORDER BY 1")
    yield [total for (total,) in ours], sizes
    costs = recipe(file, profile=CPU, key="route")
    yield {label: value for label, value, *_ in costs if label != "(unlabelled)"}, theirs
    joined = f"{fill(table)} JOIN pprof_samples({quote(CPU)}) USING (sample_id)"
    yield sums(sql(f"SELECT str, value FROM {joined}")), theirs


@row("-comments")
def comments(query):
    path = saved(quote(TESTDATA / "mono/shop-cpu.mlpd"))
    theirs = pprof("-comments", path).splitlines()
    theirs = [text for text in theirs if not text.startswith("sqlite-pprof warning: ")]
    yield [text for (text,) in sql(fill(query, path))], theirs


@row("-proto")
def proto(expression):
    ours, theirs = SCRATCH / "ours.pb.gz", SCRATCH / "theirs.pb.gz"
    sql(f"SELECT writefile({quote(ours)}, {fill(expression)})")
    pprof("-proto", f"-output={theirs}", CPU)
    yield raw(ours), raw(theirs)


@row("-http")
def flame_graph(expression):
    [(svg,)] = sql(f"SELECT {fill(expression)}")
    drawn = set(re.findall("<title>(.*)", svg))
    yield drawn, {"all", *(name for name, *_ in cpu_top_of_pprof())}


@row("-output=FILE")
def output(call, command):
    first, second = SCRATCH / "first", SCRATCH / "second"
    sql("SELECT " + call.replace("'FILE', ...", f"{quote(first)}, 'text'"))
    sql(".mode list", fill(command, FILE=quote(second)), "SELECT 'text'")
    yield [first.read_text(), second.read_text()], ["text", "text\n"]


@row("-focus=RE")
def focus(source):
    yield our_top(fill(source, RE="search")), cpu_top_of_pprof("-focus=search")


@row("-tagfocus=VALUES")
def tagfocus(source):
    for values in ["route=out", "route=out,search", "route:/s", "route,out"]:
        yield our_top(fill(source, VALUES=values)), cpu_top_of_pprof(f"-tagfocus={values}")
    for values in ["bytes=4kb:", "bytes=:1kb", "bytes=64b:1mb", "16b", "4kb:"]:
        theirs = their_top("-unit=bytes", f"-tagfocus={values}", HEAP)
        yield our_top(fill(source, HEAP, VALUES=values)), sorted(theirs)


@row("-taghide=RE")
def taghide(source):
    path = with_zeros_marked(TESTDATA / "node-wall-labels.pb.gz")
    [(key,)] = sql(f"SELECT min(key) FROM pprof_labels({quote(path)})")
    for option in ["taghide", "tagshow"]:
        ours = saved(fill(source, path, RE=key, taghide=option))
        yield pprof("-tags", ours), pprof("-tags", f"-{option}={key}", path)


@row("-tagroot=KEYS")
def tagroot(source):
    yield our_top(fill(source, KEYS="route")), cpu_top_of_pprof("-tagroot=route")


@row("pprof a b c")
def merge(aggregate):
    glob = quote(TESTDATA / "fleet/*.pb.gz")
    theirs = sorted(their_top(NANOS, *TESTDATA.glob("fleet/*.pb.gz")))
    yield our_top(glob), theirs
    yield our_top(f"(SELECT {aggregate} FROM pprof_files({glob}))"), theirs


@row("-diff_base=B")
def diff_base(flat, cum, table):
    ours = sql(f"SELECT name, {flat}, {cum} FROM {fill(table, B=quote(NEWER))}")
    yield sorted(each for each in ours if any(each[1:])), cpu_top_of_pprof(f"-diff_base={NEWER}")


@row("-diff_base=B -normalize")
def normalize(expression, table):
    """pprof rounds each sample that it scales, so shares are compared to a hundredth of a point."""
    total = sum(flat for _, flat, _ in their_top(NANOS, NEWER))
    rows = cpu_top_of_pprof(f"-diff_base={NEWER}", "-normalize")
    ours = sql(f"SELECT name, round({expression}, 2) FROM {fill(table, B=quote(NEWER))}")
    yield sums(ours), sums((name, round(100 * flat / total, 2)) for name, flat, _ in rows)


@row("-base=B")
def base(aggregate, subtracted):
    rows = fill(f"SELECT p AS source, 1 AS weight UNION SELECT {subtracted}, -1", B=quote(NEWER))
    yield our_top(f"(SELECT {aggregate} FROM ({rows}))"), cpu_top_of_pprof(f"-base={NEWER}")


def varint(value):
    return bytes([value & 127 | 128]) + varint(value >> 7) if value > 127 else bytes([value])


def message(*fields):
    """Protobuf for pairs of a field's number and an integer or bytes."""
    return b"".join(
        varint(number << 3) + varint(value)
        if isinstance(value, int)
        else varint(number << 3 | 2) + varint(len(value)) + value
        for number, value in fields
    )


def address_profile(binary, stack):
    """One sample, in a binary that is loaded where the linker put it."""
    start = min(stack) & ~0xFFFFF
    return message(
        (1, message((1, 1), (2, 2))),
        (2, message(*((1, address) for address in stack), (2, 1))),
        (3, message((1, 1), (2, start + 0x1000), (3, start + 0x2000), (4, 0x1000), (5, 3))),
        *((4, message((1, address), (2, 1), (3, address))) for address in stack),
        *((6, text) for text in [b"", b"samples", b"count", bytes(binary)]),
    )


@row("pprof BINARY p")
def symbolize(source):
    """pprof's names for the addresses of a C program, in a profile that has nothing else."""
    binary, profile = SCRATCH / "program", SCRATCH / "addresses.pb"
    code = b"int work(int n) { return n * n; } int main(int n, char **v) { return work(n); }"
    run("cc", "-g", "-no-pie", "-x", "c", "-o", binary, "-", input=code)
    starts = {name: int(at, 16) for at, name in re.findall(r"(\w+) T (\w+)", run("nm", binary))}
    profile.write_bytes(address_profile(binary, [starts["work"] + 4, starts["main"] + 4]))
    theirs = their_top("-symbolize=local", binary, profile)
    yield [name for name, *_ in theirs], ["work", "main"]
    yield our_top(fill(source, profile, BINARY=binary)), sorted(theirs)


@row("-symbolize=demangle=STYLE")
def demangle(source):
    names = "_ZN3geo4areaEd;_ZNK3geo3VecIiLi8EE3dotERKS1_"
    path = saved(f"SELECT pprof_build('{names}', 1)")
    for style in ["templates", "full", "none"]:
        theirs = their_top(f"-symbolize=demangle={style}", path)
        yield our_top(fill(source, path, STYLE=style)), sorted(theirs)
    yield (
        our_top(f"pprof_filter({quote(path)}, 'demangle')"),
        sorted(their_top(AS_BY_DEFAULT, path)),
    )


def tearDownModule():
    FOLDER.cleanup()


class Flags(unittest.TestCase):
    def test_every_row_has_a_check(self):
        self.assertEqual(rows_with_code().keys(), CHECKS.keys())

    def test_rows(self):
        for flag, code in rows_with_code().items():
            with self.subTest(flag=flag):
                pairs = list(CHECKS[flag](*code))
                self.assertTrue(pairs)
                for ours, theirs in pairs:
                    self.assertTrue(theirs)
                    self.assertEqual(ours, theirs)


if __name__ == "__main__":
    unittest.main()
