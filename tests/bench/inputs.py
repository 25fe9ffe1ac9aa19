"""Seeded, synthetic inputs for the benchmark: one imaginary program, in every format."""

import gzip
import itertools
import random
import struct
from collections.abc import Iterator
from pathlib import Path

Stack = list[int]  # locations, root first


def varint(number: int) -> bytes:
    out = bytearray()
    while number > 127:
        out.append(number & 127 | 128)
        number >>= 7
    return bytes(out + bytes([number]))


def field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def message(*values: int) -> bytes:
    return b"".join(field(number, value) for number, value in enumerate(values, 1) if value)


class Program:
    """A call graph with the skew of a real one: a few functions and call sites are very hot."""

    SITES = 4  # locations in each function

    def __init__(self, functions: int = 10_000):
        rng = random.Random(1)
        skew = list(itertools.accumulate(1 / rank for rank in range(1, functions + 1)))
        by_heat = rng.sample(range(functions), functions)

        def some(count: int) -> list[int]:
            return rng.choices(by_heat, cum_weights=skew, k=count)

        self.names = [
            f"example.com/fleet/pkg{f % 211}.(*Type{f % 53}).method{f}" for f in range(functions)
        ]
        self.roots = some(64)
        locations = range(functions * self.SITES)
        # Three locations in ten hold inlined calls. The lines are innermost first.
        inlined = rng.choices(range(4), [70, 20, 7, 3], k=len(locations))
        self.lines = [some(inlined[at]) + [at // self.SITES] for at in locations]
        # A site mostly calls one function, and sometimes others, as through an interface.
        self.callees = [some(1) * 5 + some(2) + [rng.randrange(functions)] for _ in locations]

    def stacks(self, count: int, seed: int = 1) -> Iterator[Stack]:
        rng = random.Random(seed)
        sites = (0, 0, 0, 0, 1, 1, 2, 3)
        for _ in range(count):
            function, stack = rng.choice(self.roots), []
            for dice in rng.randbytes(max(1, round(rng.gauss(12, 4)))):
                stack.append(function * self.SITES + sites[dice & 7])
                function = self.callees[stack[-1]][dice >> 5]
            yield stack

    def frames(self, stack: Stack) -> list[int]:
        """The functions, root first."""
        return [function for at in stack for function in reversed(self.lines[at])]


def pprof(program: Program, samples: int, seed: int = 1) -> bytes:
    """As Go writes it: ids in order of first use, only what is used, and the strings last."""
    rng = random.Random(seed)
    strings = {text: at for at, text in enumerate(["", "samples", "count", "cpu", "nanoseconds"])}
    locations: dict[int, bytes] = {}
    functions: dict[int, int] = {}

    def string(text: str) -> int:
        return strings.setdefault(text, len(strings))

    def location(at: int) -> bytes:
        return locations.setdefault(at, varint(len(locations) + 1))

    out = [
        field(1, message(1, 2)),
        field(1, message(3, 4)),
        field(11, message(3, 4)),
        field(12, 10**7),
    ]
    values = [field(2, varint(ticks) + varint(ticks * 10**7)) for ticks in (1, 1, 1, 1, 2, 2, 3, 7)]
    for stack in program.stacks(samples, seed):
        ids = b"".join([locations.get(at) or location(at) for at in reversed(stack)])
        out.append(field(2, field(1, ids) + rng.choice(values)))
    out.append(
        field(3, message(1, 0x400000, 0x4000000, 0, string("/bin/fleet"), string("f1ee7"), 1))
    )
    for number, at in enumerate(locations, 1):
        lines = (
            message(functions.setdefault(f, len(functions) + 1), 10 + at % 500)
            for f in program.lines[at]
        )
        out.append(
            field(
                4,
                message(number, 1, 0x400000 + 16 * at) + b"".join(field(4, line) for line in lines),
            )
        )
    for function, number in functions.items():
        name, file = (
            string(program.names[function]),
            string(f"pkg{function % 211}/file{function % 7}.go"),
        )
        out.append(field(5, message(number, name, name, file, 10)))
    out += [field(6, text.encode()) for text in strings]
    return gzip.compress(b"".join(out), 6, mtime=0)


def folded(program: Program, samples: int) -> bytes:
    """In no order, which is the slower case."""
    names = program.names
    lines = (
        ";".join([names[f] for f in program.frames(stack)]) for stack in program.stacks(samples)
    )
    return "".join(f"{line} {1 + at % 9}\n" for at, line in enumerate(lines)).encode()


def rprof(program: Program, samples: int) -> bytes:
    lines = (
        "".join([f'"f{at // 4}" ' for at in reversed(stack)]) + "\n"
        for stack in program.stacks(samples)
    )
    return ("sample.interval=10000\n" + "".join(lines)).encode()


def ghc(program: Program, samples: int) -> bytes:
    rows = [
        "Time and Allocation Profiling Report\ntotal time = 1 secs (1 ticks @ 1000 us)\ntotal alloc = 1 bytes",
        "COST CENTRE MODULE SRC no. entries %time %alloc %time %alloc ticks bytes",
        "MAIN MAIN <built-in> 1 0 0.0 0.0 0.0 0.0 0 0",
    ]
    for stack in program.stacks(samples // 12):
        rows += (
            f"{' ' * depth}f{at} Main Main.hs:{at}:1 2 1 0.0 0.0 0.0 0.0 1 16"
            for depth, at in enumerate(stack[:10], 1)
        )
    return "\n".join([*rows, ""]).encode()


def mprof(program: Program, samples: int) -> bytes:
    def v(number: int) -> bytes:  # the top bit is the other way round
        return bytes(byte ^ 128 for byte in varint(number))

    def block(kind: int, payload: bytes) -> bytes:
        return struct.pack("<HII", kind, len(payload), 0) + payload

    clock, end = v(1) + v(1), v(0)
    methods = b"".join(
        v(at + 1) + v(1) + f"M{at} ()\0".encode() for at in range(len(program.names))
    )
    frames = [v((at // 4 + 1) << 3 | 1) for at in range(len(program.lines))]
    hits = (
        frames[stack[-1]]
        + v(len(stack) << 3 | 5)
        + b"".join([frames[at] for at in reversed(stack)])
        for stack in program.stacks(samples)
    )
    return (
        block(1, v(1) + b"mono\0" + v(0) + clock)
        + block(3, clock + v(1) + v(1) + b"Class\0" + end + methods + end + clock)
        + block(7, clock + b"".join(hits) + end + clock)
    )


def mlpd(program: Program, samples: int) -> bytes:
    current = 0

    def method(key: int) -> bytes:  # a signed step from the previous key, padded to 3 bytes
        nonlocal current
        step, current = key - current, key
        return bytes([step & 127 | 128, step >> 7 & 127 | 128, step >> 14 & 127])

    events = [
        b"\x43\0" + method(at + 1) + f"\0\0C:M{at} ()\0".encode()
        for at in range(len(program.names))
    ]
    for stack in program.stacks(samples):
        events.append(
            b"\x07\1\1\0"
            + varint(len(stack))
            + b"".join([method(at // 4 + 1) for at in reversed(stack)])
        )
    payload = b"".join(events)
    header = b"\x01ZPM\3\0\x11\x08" + bytes(30) + b"\1\0\0\0\0" * 3
    return header + b"\x01LPM" + struct.pack("<I", len(payload)) + bytes(40) + payload


def aspt(program: Program, samples: int) -> bytes:
    frames = [struct.pack("<QQ", 64 + at // 4, 4096) for at in range(len(program.lines))]
    return b"".join(
        struct.pack("<IIQ", 1, 1, len(stack)) + b"".join([frames[at] for at in reversed(stack)])
        for stack in program.stacks(samples)
    )


WRITERS = {writer.__name__: writer for writer in (folded, rprof, ghc, mprof, mlpd, aspt)}


class Inputs:
    """Makes each file on first use, and keeps it in `folder`."""

    def __init__(self, folder: Path):
        self.folder, self.program = folder, Program()

    def file(self, kind: str, samples: int, seed: int = 1, subfolder: str = "") -> Path:
        path = self.folder / subfolder / f"{samples}-{seed:03}.{kind}"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            data = (
                pprof(self.program, samples, seed)
                if kind == "pprof"
                else WRITERS[kind](self.program, samples)
            )
            unfinished = path.with_name(".unfinished")
            unfinished.write_bytes(data)
            unfinished.rename(path)
        return path

    def fleet(self, files: int, samples: int) -> list[Path]:
        return [self.file("pprof", samples, seed, f"fleet-{files}") for seed in range(1, files + 1)]
