"""What ten times the input costs in each table, function and reader."""

import re
from pathlib import Path

from inputs import WRITERS, pprof
from program import tangled
from timing import Bench, Command, quoted

TABLES = "sample_types samples locations functions meta lines mappings labels top edges tree"
# P is a profile, and Q another of its size.
SCALED = {
    **{f"pprof_{table}": f"SELECT * FROM pprof_{table}(P)" for table in TABLES.split()},
    # Printing it would take many times as long as making it.
    "pprof_frames": "SELECT count(name), sum(value), sum(is_recursive) FROM pprof_frames(P)",
    "pprof_diff": "SELECT * FROM pprof_diff(Q, P)",
    "pprof_files": "SELECT * FROM pprof_files(P)",
    "pprof_merge": "SELECT length(pprof_merge(column1)) FROM (VALUES (P), (Q))",
    "pprof_select": "SELECT length(pprof_select(P, json_group_array(sample_id))) FROM pprof_samples(P)",
    "pprof_build": "SELECT length(pprof_build(stack, value)) FROM pprof_samples(P)",
    "pprof_filter": "SELECT length(pprof_filter(P, 'focus=pkg1', 'hide=Type7'))",
    **{
        f"pprof_{name}": f"SELECT length(pprof_{name}(P))"
        for name in "encode folded rprof flamegraph error".split()
    },
}


def compare(bench: Bench, cases: dict[str, list[Command]]) -> None:
    for name, commands in cases.items():
        small, large = bench.in_turns(*commands, runs=3)
        print(
            f"  {name:20}{large} {large.seconds / small.seconds:5.1f} {large.megabytes / small.megabytes:5.1f}"
        )


def more_samples(bench: Bench) -> None:
    sizes = 30_000, 300_000
    print(
        f"From {sizes[0]:,} samples to {sizes[1]:,}: the larger, and its ratios of time and memory"
    )

    def on(size: int, query: str) -> Command:
        files = {"P": bench.inputs.file("pprof", size), "Q": bench.inputs.file("pprof", size, 2)}
        return [*bench.shell, re.sub(r"\b[PQ]\b", lambda name: quoted(files[name[0]]), query)]

    cases = {name: [on(size, query) for size in sizes] for name, query in SCALED.items()}
    cases |= {
        f"reading {kind}": [bench.top(bench.inputs.file(kind, size)) for size in sizes]
        for kind in ["pprof", *WRITERS]
    }
    compare(bench, cases)


def more_functions(bench: Bench) -> None:
    sizes = 10_000, 100_000
    print(f"From {sizes[0]:,} functions and stacks to {sizes[1]:,}, with 11 times as many edges")

    def file(size: int) -> Path:
        program = tangled(size)
        return bench.inputs.kept(f"{program.title}.pprof", lambda: pprof(program, program.recorded))

    paths = [quoted(file(size)) for size in sizes]
    compare(
        bench,
        {
            name: [[*bench.shell, re.sub(r"\bP\b", path, SCALED[name])] for path in paths]
            for name in ("pprof_top", "pprof_edges", "pprof_tree", "pprof_folded")
        },
    )


def run(bench: Bench) -> None:
    more_samples(bench)
    more_functions(bench)
