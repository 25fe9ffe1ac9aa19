"""Reading pstats, against Python's own module, and at ten times the size."""

import marshal
import sys
from collections import defaultdict
from pathlib import Path

from inputs import Program
from timing import Bench, Command

PSTATS = "import pstats, sys; pstats.Stats(sys.argv[1]).sort_stats('tottime').print_stats(20)"


def profile(folder: Path, functions: int) -> Path:
    """What cProfile would keep of the stacks of a program of that size."""
    path = folder / f"{functions}.pstats"
    if path.exists():
        return path
    program = Program(functions)
    keys = [(f"/srv/app/module{f % 211}.py", f, f"function{f}") for f in range(functions)]
    costs: defaultdict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0, 0])
    for stack in program.stacks(functions * 3):
        called = [at // program.SITES for at in stack]
        for depth, (caller, callee) in enumerate(zip([-1, *called], called, strict=False)):
            for cost in costs[callee, caller], costs[callee, callee + functions]:
                cost[0] += 1
                cost[1] += depth == len(called) - 1
                cost[2] += called.index(callee) == depth
    totals, callers = {}, defaultdict[int, dict[object, object]](dict)
    for (callee, caller), (calls, own, total) in costs.items():
        numbers = calls, calls, own / 1000, total / 1000
        if caller >= functions:
            totals[callee] = numbers
        elif caller >= 0:
            callers[callee][keys[caller]] = numbers
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes(marshal.dumps({keys[f]: (*totals[f], callers[f]) for f in totals}))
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
