"""What ten times the samples cost in the Firefox Profiler's JSON and in OTLP."""

import json
import random
import struct
import sys

from inputs import Program, field, message, varint
from timing import Bench, output_of

THREADS = 8
START_MS = 1_700_000_000_000


def table(**columns: list[int] | list[float]) -> dict[str, object]:
    return {**columns, "length": len(next(iter(columns.values())))}


def firefox(program: Program, samples: int) -> bytes:
    """Version 70, with a frame for each function."""
    rng = random.Random(1)
    nodes: dict[tuple[int, int], int] = {}  # by parent and frame
    leaves = []
    for stack in program.stacks(samples):
        node = -1
        for frame in program.frames(stack):
            node = nodes.setdefault((node, frame), len(nodes))
        leaves.append(node)
    functions = list(range(len(program.names)))
    shared = {
        "stackTable": table(
            frame=[frame for _, frame in nodes],
            prefixOffset=[i - parent if parent >= 0 else 0 for i, (parent, _) in enumerate(nodes)],
        ),
        "frameTable": table(func=functions, line=functions, address=[-1] * len(functions)),
        "funcTable": table(name=functions, resource=[-1] * len(functions)),
        "stringArray": program.names,
    }
    threads = []
    for i in range(THREADS):
        own = leaves[i::THREADS]
        rows = table(
            stack=own,
            timeDeltas=[round(rng.gauss(1, 0.02), 6) for _ in own],
            weight=[1] * len(own),
            threadCPUDelta=[rng.randrange(900, 1000) for _ in own],
        )
        threads.append(
            {"name": f"worker {i}", "processName": "app", "pid": "9", "tid": 9 + i, "samples": rows}
        )
    meta = {
        "preprocessedProfileVersion": 70,
        "startTime": START_MS,
        "sampleUnits": {"threadCPUDelta": "µs"},
    }
    return json.dumps(
        {"meta": meta, "shared": shared, "threads": threads}, separators=(",", ":")
    ).encode()


def otlp(program: Program, samples: int) -> bytes:
    """A Sample for each stack and thread, with a timestamp for each time that it was seen."""
    strings = ["samples", "count", "thread.name", *program.names]
    entries = [field(number, b"") for number in range(1, 8)]
    entries += [field(5, text.encode()) for text in strings]
    entries += [field(6, message(3) + field(2, field(1, b"worker %d" % i))) for i in range(THREADS)]
    entries += [field(3, message(4 + i)) for i in range(len(program.names))]
    entries += [
        field(2, b"".join(field(3, message(function + 1, at + 1)) for function in lines))
        for at, lines in enumerate(program.lines)
    ]
    stacks: dict[bytes, int] = {}
    times: dict[tuple[int, int], list[int]] = {}
    for i, stack in enumerate(program.stacks(samples)):
        index = stacks.setdefault(b"".join(varint(at + 1) for at in stack[::-1]), len(stacks) + 1)
        times.setdefault((index, i % THREADS + 1), []).append((START_MS + i) * 10**6)
    entries += [field(7, field(1, stack)) for stack in stacks]
    profile = field(1, message(1, 2)) + b"".join(
        field(2, message(*key) + field(5, struct.pack(f"<{len(seen)}Q", *seen)))
        for key, seen in times.items()
    )
    resource = field(1, field(1, b"service.name") + field(2, field(1, b"app")))
    return field(1, field(1, resource) + field(2, field(2, profile))) + field(2, b"".join(entries))


def run(bench: Bench) -> None:
    sizes = 30_000, 300_000
    print(
        f"From {sizes[0]:,} samples to {sizes[1]:,}: the larger, and its ratios of time and memory"
    )
    bench.inputs.folder.mkdir(parents=True, exist_ok=True)
    answers = set()
    for write in firefox, otlp:
        paths = [bench.inputs.folder / f"{size}.{write.__name__}" for size in sizes]
        for path, size in zip(paths, sizes, strict=True):
            path.write_bytes(write(bench.inputs.program, size))
        answers.add(output_of(bench.top(paths[1])))
        small, large = bench.in_turns(*map(bench.top, paths))
        ratios = f"{large.seconds / small.seconds:5.1f} {large.megabytes / small.megabytes:5.1f}"
        print(f"  {write.__name__:8}{paths[1].stat().st_size / 1e6:4.0f} MB {large} {ratios}")
    if len(answers) > 1:
        sys.exit("the two formats give different answers for the same samples")
