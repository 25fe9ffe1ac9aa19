"""pprof_top_by against pprof_top, on a million samples that have a route, a thread and a time."""

import gzip
import random
import sys
from pathlib import Path

from inputs import field, message, pprof
from timing import Bench, output_of, quoted

SAMPLES, ROUTES, THREADS, SECONDS = 1_000_000, 20, 64, 60


def labelled(bench: Bench) -> Path:
    """The usual profile, with labels added: routes are skewed, and threads take turns at random."""
    path = bench.inputs.folder / f"{SAMPLES}-labelled.pprof"
    if path.exists():
        return path
    data, rng = gzip.decompress(pprof(bench.inputs.program, SAMPLES)), random.Random(1)
    fields, at = [], 0
    while at < len(data):
        tag, number, shift = data[at], 0, 0
        while shift == 0 or data[at] & 0x80:
            at += 1
            number, shift = number | (data[at] & 0x7F) << shift, shift + 7
        at += 1
        size = number if tag & 7 == 2 else 0
        fields.append((tag >> 3, data[at : at + size] if tag & 7 == 2 else number))
        at += size
    first = sum(number == 6 for number, _ in fields)
    texts = ["route", "thread", "timestamp", "nanoseconds"]
    texts += [f"/route/{n}" for n in range(ROUTES)] + [f"worker-{n}" for n in range(THREADS)]
    routes = [field(3, message(first, first + 4 + n)) for n in range(ROUTES)]
    threads = [field(3, message(first + 1, first + 4 + ROUTES + n)) for n in range(THREADS)]
    chosen = iter(rng.choices(routes, [1 / rank for rank in range(1, ROUTES + 1)], k=SAMPLES))
    out = []
    for place, (number, value) in enumerate(fields):
        labels = b""
        if number == 2:
            time = message(first + 2, 0, place * SECONDS * 10**9 // SAMPLES, first + 3)
            labels = next(chosen) + rng.choice(threads) + field(3, time)
        out.append(field(number, value + labels if isinstance(value, bytes) else value))
    out += [field(6, text.encode()) for text in texts]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(b"".join(out), 6, mtime=0))
    return path


def run(bench: Bench) -> None:
    path = quoted(labelled(bench))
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
