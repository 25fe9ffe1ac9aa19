"""Reading pstats, against Python's own module, and at ten times the size."""

import marshal
import random
import sys
from pathlib import Path

from timing import Bench, Command

PSTATS = "import pstats, sys; pstats.Stats(sys.argv[1]).sort_stats('tottime').print_stats(20)"


def profile(folder: Path, functions: int) -> Path:
    """Most functions have one caller and a few have many; a few take most of the time."""
    path = folder / f"{functions}-functions.pstats"
    if path.exists():
        return path
    rng = random.Random(1)
    keys = [(f"/srv/app/module{f // 30}.py", f % 900, f"function{f}") for f in range(functions)]
    entries, passed = {}, [0.0] * functions
    for callee in reversed(range(functions)):
        count = min(callee, int(rng.paretovariate(1.2)), 500)
        edges = {}
        for caller in rng.sample(range(callee), count):
            calls, own = int(rng.paretovariate(0.7)), min(rng.paretovariate(0.9), 1e4) / 1e6
            total = own + passed[callee] / count
            edges[keys[caller]] = calls, calls, own, total
            passed[caller] += total
        sums = [sum(column) for column in zip(*edges.values(), strict=True)]
        entries[keys[callee]] = (*(sums or (1, 1, 0.0, passed[callee])), edges)
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes(marshal.dumps(entries))
    return path


def run(bench: Bench) -> None:
    small, large = (profile(bench.inputs.folder, functions) for functions in (5_000, 50_000))
    python: Command = [sys.executable, "-c", PSTATS, large]
    tenth, ours, theirs = bench.in_turns(bench.top(small), bench.top(large), python)
    print(f"pstats, {large.stat().st_size / 1e6:.1f} MB")
    print(f"  pprof_top  {ours}\n  pstats     {theirs}")
    print(
        f"  {large.stat().st_size / small.stat().st_size:.1f} times the size takes "
        f"{ours.seconds / tenth.seconds:.1f} times the time and "
        f"{ours.megabytes / tenth.megabytes:.1f} times the memory"
    )
