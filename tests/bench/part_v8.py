"""A .cpuprofile against a Node script, and what ten times the size costs in the JSON formats."""

import math
import sys
from pathlib import Path

from json_inputs import WRITERS
from timing import Bench, Command, output_of

SAMPLES = 2_000_000


def file(bench: Bench, kind: str, samples: int) -> Path:
    path: Path = bench.inputs.folder / f"{samples}.{kind}"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(".unfinished")
        unfinished.write_bytes(WRITERS[kind](bench.inputs.program, samples))
        unfinished.rename(path)
    return path


def flat_times(command: Command) -> list[float]:
    return [float(row.split("|")[1]) for row in output_of(command).splitlines()]


def run(bench: Bench) -> None:
    path = file(bench, "cpuprofile", SAMPLES)
    script: Command = ["node", Path(__file__).with_name("cpuprofile_top.js"), path]
    # The script does the least that it can: no sorting of the samples, and no cumulative times.
    pairs = zip(flat_times(script), flat_times(bench.top(path)), strict=True)
    if not all(math.isclose(a, b, rel_tol=0.01) for a, b in pairs):
        sys.exit(f"{path}: the answers differ")
    ours, theirs = bench.in_turns(bench.top(path), script)
    print(f"A .cpuprofile of {SAMPLES:,} samples, {path.stat().st_size / 1e6:.0f} MB")
    print(f"  pprof_top      {ours}\n  Node script    {theirs}")
    print(f"  {theirs.seconds / ours.seconds:.1f} times as fast")
    print("Ten times the size: the larger, and its ratios of time and memory")
    for kind in WRITERS:
        commands = [bench.top(file(bench, kind, size)) for size in (SAMPLES // 10, SAMPLES)]
        small, large = bench.in_turns(*commands)
        time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
        print(f"  {kind:15}{large} {time:5.1f} {memory:5.1f}")
