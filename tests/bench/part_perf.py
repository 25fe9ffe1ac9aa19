"""pprof_top on a perf.data of 100,000 samples, symbols included, against `perf report`.

The recordings are of this extension at work in the sqlite3 shell, with call chains: once by frame
pointers, and once, with fewer samples since each has 8 KB, by --call-graph dwarf.
"""

import sys
from pathlib import Path

from timing import Bench, Command, output_of, quoted

FREQUENCY = 20_000
WORK = """
SELECT length(pprof_flamegraph(pprof_filter('testdata/go-cpu*.pb.gz', 'hide=^runtime')));
"""


def samples_in(bench: Bench, path: Path) -> int:
    return int(output_of([*bench.shell, f"SELECT count(*) FROM pprof_samples({quoted(path)})"]))


def record(bench: Bench, program: Command, path: Path, call_graph: str, samples: int) -> int:
    perf: Command = ["perf", "record", "-qN", "-e", "cpu-clock:u", f"-F{FREQUENCY}", "-o", path]
    rounds, taken = 100, 0
    while taken < samples:
        output_of([*perf, "--call-graph", call_graph, *program], WORK * rounds)
        taken = samples_in(bench, path)
        rounds = int(rounds * 1.05 * samples / max(taken, 1)) + 1
    return taken


def compare(bench: Bench, path: Path, samples: int, how: str) -> None:
    report: Command = ["perf", "report", "-i", path, "--stdio", "-g", "none"]
    if output_of(["perf", "script", "-i", path, "-F", "tid"]).count("\n") != samples:
        sys.exit(f"{path}: the numbers of samples differ")
    ours, theirs = bench.in_turns(bench.top(path), report)
    print(f"{samples} samples {how}, {path.stat().st_size / 1e6:.0f} MB")
    print(f"  pprof_top    {ours}\n  perf report  {theirs}")
    print(f"  {theirs.seconds / ours.seconds:.1f} times as fast")


def run(bench: Bench) -> None:
    folder = Path(bench.options.inputs)
    folder.mkdir(parents=True, exist_ok=True)
    extension = Path("build/frame-pointers/pprof.so")
    flags = "CFLAGS=-O2 -g -fno-omit-frame-pointer"
    output_of(["make", f"BUILD={extension.parent}", flags, extension])
    program: Command = [bench.options.sqlite3, "-bail", "-cmd", f".load {extension}", ":memory:"]
    for call_graph, wanted in ("fp", 100_000), ("dwarf", 10_000):
        path = folder / f"perf-{call_graph}.data"
        samples = record(bench, program, path, call_graph, wanted)
        compare(bench, path, samples, f"by --call-graph {call_graph}")
