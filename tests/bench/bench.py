"""Times the extension against its peers, in turns, and prints medians and ratios."""

import argparse
import re
import statistics
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from inputs import WRITERS, Inputs

Command = Sequence[str | Path]

JOIN = """SELECT count(*), sum(flat) FROM (SELECT f.name, sum(s.value) AS flat FROM {} AS s
 LEFT JOIN {} AS l ON l.location_id = s.leaf_location_id
 LEFT JOIN {} AS f USING (function_id) GROUP BY 1 ORDER BY 2 DESC);"""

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


@dataclass
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:8.1f} ms {self.megabytes:7.1f} MB"


def quoted(path: str | Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def output_of(command: Command, script: str = "") -> str:
    return subprocess.run(
        command, input=script, stdout=subprocess.PIPE, text=True, errors="replace", check=True
    ).stdout


class Bench:
    def __init__(self, options: argparse.Namespace):
        self.options = options
        self.inputs = Inputs(options.inputs)
        self.shell: Command = [
            options.sqlite3,
            "-bail",
            "-cmd",
            f".load {quoted(options.build / 'pprof')}",
            ":memory:",
        ]

    def top(self, source: str | Path, limit: int = 20) -> Command:
        return [
            *self.shell,
            f"SELECT name, flat, cum FROM pprof_top({quoted(source)}) LIMIT {limit}",
        ]

    def in_turns(self, *commands: Command, runs: int = 0) -> list[Cost]:
        """Whole processes, from start to exit."""
        measured: list[list[list[float]]] = [[] for _ in commands]
        for _ in range(runs or self.options.runs):
            for command, results in zip(commands, measured, strict=True):
                launcher = [self.options.build / "tests/bench/measure", *command]
                done = subprocess.run(
                    launcher,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.PIPE,
                    text=True,
                    check=False,
                )
                if done.returncode:
                    sys.exit(done.stderr)
                results.append([float(number) for number in done.stderr.split()[-2:]])
        return [
            Cost(
                statistics.median(r[0] for r in results),
                statistics.median(r[1] for r in results) / 1000,
            )
            for results in measured
        ]

    def check_against_pprof(self, pprof: Command, source: str | Path) -> None:
        unit = output_of(
            [*self.shell, f"SELECT unit FROM pprof_top({quoted(source)}) LIMIT 1"]
        ).strip()
        report = output_of([pprof[0], "-nodefraction=0", f"-unit={unit}", *pprof[1:]])
        rows = re.findall(
            r"^ *(-?\d+)\S* +\S+% +\S+% +(-?\d+)\S* +\S+%  (.*?)(?: \((?:partial-)?inline\))?$",
            report,
            re.M,
        )
        theirs = sorted(
            f"{name}|{flat}|{cum}" for flat, cum, name in rows if flat != "0" or cum != "0"
        )
        if not theirs or theirs != sorted(output_of(self.top(source, -1)).splitlines()):
            sys.exit(f"{source}: the answers differ")

    def against_pprof(self, title: str, source: str | Path, files: list[Path]) -> None:
        pprof = [
            output_of(["go", "tool", "-n", "pprof"]).strip(),
            "-symbolize=none",
            "-top",
            *files,
        ]
        self.check_against_pprof(pprof, source)
        ours, theirs, floor = self.in_turns(
            self.top(source), pprof, [self.options.build / "tests/bench/inflate", *files]
        )
        print(
            f"{title}\n  pprof_top      {ours}\n  pprof -top     {theirs}\n  inflating only {floor}"
        )
        print(
            f"  {theirs.seconds / ours.seconds:.1f} times as fast, in 1/{theirs.megabytes / ours.megabytes:.1f} of the memory"
        )

    def pprof(self) -> None:
        large, fleet = self.inputs.file("pprof", 1_000_000), self.inputs.fleet(100, 4000)
        self.against_pprof("1,000,000 samples, gzipped", large, [large])
        self.against_pprof("A glob of 100 profiles of 4,000 samples", fleet[0].parent / "*", fleet)

    def timed(self, setup: str, *statements: str) -> list[tuple[float, str]]:
        """The median seconds and the result of each, taken in turns in one warmed-up process."""
        clock = "SELECT 'at', (julianday('now') - 2440587.5) * 86400;\n"
        script = (
            setup
            + "\n".join(statements)
            + "\n"
            + clock
            + "".join(f"{s}\n{clock}" for s in statements) * self.options.runs
        )
        parts = re.split(r"^at\|(.*)\n", output_of(self.shell, script), flags=re.M)
        seconds = [
            float(end) - float(start) for start, end in zip(parts[1::2], parts[3::2], strict=False)
        ]
        return [
            (statistics.median(seconds[at :: len(statements)]), parts[2 + 2 * at])
            for at in range(len(statements))
        ]

    def cached(self) -> None:
        path = quoted(self.inputs.file("pprof", 1_000_000))
        setup = f""".parameter init
INSERT INTO temp.sqlite_parameters VALUES (':blob', readfile({path}));
CREATE TABLE samples AS SELECT value, leaf_location_id FROM pprof_samples({path});
CREATE TABLE locations AS SELECT * FROM pprof_locations({path});
CREATE TABLE functions AS SELECT * FROM pprof_functions({path});
CREATE UNIQUE INDEX by_location ON locations(location_id);
CREATE UNIQUE INDEX by_function ON functions(function_id);
"""
        inner = "pprof_locations(s.profile)", "pprof_functions(s.profile)"
        (plain, answer), *joins = self.timed(
            setup,
            JOIN.format("samples", "locations", "functions"),
            JOIN.format(f"pprof_samples({path})", *inner),
            JOIN.format("pprof_samples(:blob)", *inner),
        )
        print(
            f"The three-table join on 1,000,000 cached samples\n  indexed plain tables {plain * 1000:8.1f} ms"
        )
        for source, (seconds, result) in zip(("a path", "a BLOB"), joins, strict=True):
            if result != answer:
                sys.exit("the joins' answers differ")
            print(
                f"  from {source}          {seconds * 1000:8.1f} ms, {seconds / plain:.2f} of that"
            )
        top = f"SELECT cum FROM pprof_top({path})"
        again, lookup = self.timed(
            "",
            f"{top} LIMIT 20;\n" * 1000,
            f"{top} WHERE name = {quoted(self.inputs.program.names[7])};\n" * 1000,
        )
        print(
            f"pprof_top again on that profile: {again[0] * 1000:.0f} us; a lookup by name: {lookup[0] * 1000:.0f} us"
        )

    def folded(self) -> None:
        path = self.inputs.file("folded", 134_000)
        script: Command = [sys.executable, Path(__file__).with_name("folded_top.py"), path]
        if output_of(script) != output_of(self.top(path)):
            sys.exit(f"{path}: the answers differ")
        ours, theirs = self.in_turns(self.top(path), script)
        print(
            f"Folded text, {path.stat().st_size / 1e6:.0f} MB\n  pprof_top      {ours}\n  Python script  {theirs}"
        )
        print(f"  {theirs.seconds / ours.seconds:.1f} times as fast")

    def scaling(self) -> None:
        sizes = 30_000, 300_000
        print(
            f"From {sizes[0]:,} samples to {sizes[1]:,}: the larger, and its ratios of time and memory"
        )

        def on(size: int, query: str) -> Command:
            files = {"P": self.inputs.file("pprof", size), "Q": self.inputs.file("pprof", size, 2)}
            return [*self.shell, re.sub(r"\b[PQ]\b", lambda name: quoted(files[name[0]]), query)]

        cases = {name: [on(size, query) for size in sizes] for name, query in SCALED.items()}
        cases |= {
            f"reading {kind}": [self.top(self.inputs.file(kind, size)) for size in sizes]
            for kind in ["pprof", *WRITERS]
        }
        for name, commands in cases.items():
            small, large = self.in_turns(*commands, runs=3)
            print(
                f"  {name:20}{large} {large.seconds / small.seconds:5.1f} {large.megabytes / small.megabytes:5.1f}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["pprof", "cached", "folded", "scaling"])
    parser.add_argument("--build", type=Path, required=True, help="the folder with pprof.so")
    parser.add_argument("--inputs", type=Path, required=True, help="where generated files are kept")
    parser.add_argument("--sqlite3", default="sqlite3")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--profile", help="compare with pprof on this file alone")
    options = parser.parse_args()
    bench = Bench(options)
    if options.profile:
        bench.against_pprof(options.profile, options.profile, [Path(options.profile)])
    else:
        for part in options.parts:
            getattr(bench, part)()


main()
