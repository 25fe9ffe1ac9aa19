"""The benchmark's imaginary program as V8 and py-spy would record it."""

import itertools
import json
import random
from collections.abc import Iterator
from typing import Any

from program import Program

Node = dict[str, Any]

# A long recording comes back to the same stacks.
SAMPLES_PER_STACK = 200
START = 4_400_000_000


def dumped(document: object) -> bytes:
    return json.dumps(document, separators=(",", ":")).encode()


def call_frame(function: int) -> Node:
    return {
        "functionName": f"method{function}" if function % 5 else "",
        "scriptId": str(function % 211),
        "url": f"file:///srv/app/node_modules/pkg{function % 211}/index.js",
        "lineNumber": function // 211 * 20,
        "columnNumber": function % 31,
    }


def call_tree(program: Program, stacks: int) -> tuple[list[Node], list[int]]:
    """Nodes that name their parent, and the id of each stack's leaf."""
    root = {"functionName": "(root)", "url": "", "lineNumber": -1, "columnNumber": -1}
    nodes: list[Node] = [{"id": 1, "callFrame": root}]
    ids: dict[tuple[int, int], int] = {}
    leaves = []
    for stack in program.stacks(stacks):
        node = 1
        for function in program.frames(stack):
            parent, node = node, ids.setdefault((node, function), len(nodes) + 1)
            if node > len(nodes):
                nodes.append({"id": node, "callFrame": call_frame(function), "parent": parent})
        leaves.append(node)
    return nodes, leaves


def timeline(leaves: list[int], samples: int) -> tuple[list[int], list[int]]:
    """Samples, of which a few stacks get most, and deltas with jitter and some disorder."""
    rng = random.Random(1)
    skew = list(itertools.accumulate(1 / rank for rank in range(1, len(leaves) + 1)))
    deltas = [1050 + jitter // 4 for jitter in rng.randbytes(samples)]
    for late in range(500, samples, 1000):
        deltas[late - 1], deltas[late] = deltas[late - 1] + deltas[late] + 40, -40
    return rng.choices(leaves, cum_weights=skew, k=samples), deltas


def cpuprofile(program: Program, samples: int) -> bytes:
    nodes, leaves = call_tree(program, samples // SAMPLES_PER_STACK)
    ids, deltas = timeline(leaves, samples)
    for node in nodes:
        node["hitCount"] = 0
        if parent := node.pop("parent", None):
            nodes[parent - 1].setdefault("children", []).append(node["id"])
    for leaf in ids:
        nodes[leaf - 1]["hitCount"] += 1
    times = {"startTime": START, "endTime": START + sum(deltas)}
    return dumped({"nodes": nodes, **times, "samples": ids, "timeDeltas": deltas})


def heapprofile(program: Program, samples: int) -> bytes:
    nodes, leaves = call_tree(program, samples // SAMPLES_PER_STACK)
    for node in nodes:
        node |= {"selfSize": 0, "children": []}
        if parent := node.pop("parent", None):
            nodes[parent - 1]["children"].append(node)
    for leaf in leaves:
        nodes[leaf - 1]["selfSize"] += 524_288
    return dumped({"head": nodes[0]})


def chrome_trace(program: Program, samples: int) -> bytes:
    nodes, leaves = call_tree(program, samples // SAMPLES_PER_STACK)
    ids, deltas = timeline(leaves, samples)

    def events() -> Iterator[Node]:
        common = {"pid": 7, "tid": 7, "cat": "disabled-by-default-v8.cpu_profiler"}
        yield common | {"name": "Profile", "ph": "P", "id": "0x1", "ts": START}
        known = 0
        for at in range(0, samples, 100):
            ts, needed = START + at * 1000, max(known, *ids[at : at + 100])
            profile = {"nodes": nodes[known:needed], "samples": ids[at : at + 100]}
            args = {"data": {"cpuProfile": profile, "timeDeltas": deltas[at : at + 100]}}
            yield common | {"name": "ProfileChunk", "ph": "P", "id": "0x1", "ts": ts, "args": args}
            yield from [
                common | {"name": "RunTask", "ph": "X", "ts": ts, "dur": 9, "args": {}}
            ] * 20
            known = needed

    return dumped({"traceEvents": list(events())})


def speedscope(program: Program, samples: int) -> bytes:
    stacks = [program.frames(stack) for stack in program.stacks(samples // SAMPLES_PER_STACK)]
    chosen, _ = timeline(list(range(len(stacks))), samples)
    profile = {"type": "sampled", "name": "Thread 7", "unit": "seconds"}
    lists = {"samples": [stacks[at] for at in chosen], "weights": [0.01] * samples}
    frames = [{"name": name, "file": "app.py", "line": 1} for name in program.names]
    return dumped({"profiles": [profile | lists], "shared": {"frames": frames}})


WRITERS = {
    writer.__name__: writer for writer in (cpuprofile, heapprofile, chrome_trace, speedscope)
}
