"""pprof_top against `go tool pprof -top`."""

import re
import sys
from pathlib import Path

from timing import Bench, Command, output_of, quoted


def check_against_pprof(bench: Bench, pprof: Command, source: str | Path) -> None:
    unit = output_of(
        [*bench.shell, f"SELECT unit FROM pprof_top({quoted(source)}) LIMIT 1"]
    ).strip()
    report = output_of([pprof[0], "-nodefraction=0", f"-unit={unit}", *pprof[1:]])
    rows = re.findall(
        r"^ *(-?\d+)\S* +\S+% +\S+% +(-?\d+)\S* +\S+%  (.*?)(?: \((?:partial-)?inline\))?$",
        report,
        re.M,
    )
    theirs = sorted(f"{name}|{flat}|{cum}" for flat, cum, name in rows if flat != "0" or cum != "0")
    if not theirs or theirs != sorted(output_of(bench.top(source, -1)).splitlines()):
        sys.exit(f"{source}: the answers differ")


def against_pprof(bench: Bench, title: str, source: str | Path, files: list[Path]) -> None:
    pprof = [
        output_of(["go", "tool", "-n", "pprof"]).strip(),
        "-symbolize=none",
        "-top",
        *files,
    ]
    check_against_pprof(bench, pprof, source)
    ours, theirs, floor = bench.in_turns(
        bench.top(source), pprof, [bench.options.build / "tests/bench/inflate", *files]
    )
    print(f"{title}\n  pprof_top      {ours}\n  pprof -top     {theirs}\n  inflating only {floor}")
    print(
        f"  {theirs.seconds / ours.seconds:.1f} times as fast, in 1/{theirs.megabytes / ours.megabytes:.1f} of the memory"
    )


def run(bench: Bench) -> None:
    large, fleet = bench.inputs.file("pprof", 1_000_000), bench.inputs.fleet(100, 4000)
    against_pprof(bench, "1,000,000 samples, gzipped", large, [large])
    against_pprof(bench, "A glob of 100 profiles of 4,000 samples", fleet[0].parent / "*", fleet)
    labelled = bench.inputs.file("labelled", 100_000)
    against_pprof(bench, "100,000 samples with a route, a thread and a time", labelled, [labelled])
