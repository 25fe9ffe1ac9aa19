"""pprof_top_by against pprof_top, on a million samples that have a route, a thread and a time."""

import sys

from inputs import ROUTES, SECONDS, THREADS
from timing import Bench, output_of, quoted

SAMPLES = 1_000_000


def run(bench: Bench) -> None:
    path = quoted(bench.inputs.file("labelled", SAMPLES))
    tables = {
        "pprof_top": f"pprof_top({path})",
        f"by {ROUTES} routes": f"pprof_top_by({path}, 'route')",
        f"by {THREADS} threads": f"pprof_top_by({path}, 'thread')",
        f"by {SECONDS} seconds": f"pprof_top_by({path}, 'timestamp', NULL, NULL, 1e9)",
    }
    commands = [
        [*bench.shell, f"SELECT sum(flat), sum(cum), count(name) FROM {table}"]
        for table in tables.values()
    ]
    answers = [output_of(command).strip().rsplit("|", 1) for command in commands]
    if len({sums for sums, _ in answers}) > 1:
        sys.exit("the groups do not add up to the whole")
    print(f"Every row of the top of {SAMPLES:,} labelled samples, from the gzipped file")
    costs = bench.in_turns(*commands)
    for title, cost, (_, rows) in zip(tables, costs, answers, strict=True):
        print(
            f"  {title:15}{cost} {int(rows):9,} rows, {cost.seconds / costs[0].seconds:.2f} times"
        )
