"""Symbolizing 15,000 addresses of a large C++ binary, against llvm-symbolizer.

The binary is the compiler's AddressSanitizer runtime, which Debian ships with its DWARF. The
addresses are drawn evenly from its functions, so that nearly every unit has to be read.
"""

import random
import re
import sys
from pathlib import Path

from inputs import field, message
from timing import Bench, Command, output_of, quoted

ADDRESSES = 15_000


def addresses_in(binary: Path) -> list[int]:
    listing = output_of(["nm", "--print-size", "--defined-only", binary])
    code: set[int] = set()
    for start, size in re.findall(r"^(\w+) (\w+) [tTwW] ", listing, re.M):
        code.update(range(int(start, 16), int(start, 16) + int(size, 16)))
    if len(code) < ADDRESSES:
        sys.exit(f"{binary} has been stripped")
    return random.Random(1).sample(sorted(code), ADDRESSES)


def profile_of(binary: Path, addresses: list[int]) -> bytes:
    parts = [field(1, message(1, 1)), field(3, message(1, 0, 0, 0, 2))]
    for number, address in enumerate(addresses, 1):
        parts += [field(2, message(number, 1)), field(4, message(number, 1, address))]
    return b"".join(parts + [field(6, string) for string in (b"", b"count", bytes(binary))])


def run(bench: Bench) -> None:
    binary = Path(output_of(["gcc", "-print-file-name=libasan.so"]).strip()).resolve()
    addresses = addresses_in(binary)
    path = Path(bench.options.inputs) / "addresses.pb"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(profile_of(binary, addresses))
    count = f"SELECT count(*) FROM pprof_lines(pprof_symbolize({quoted(path)}))"
    whole: Command = [*bench.shell, f"SELECT length(pprof_symbolize({quoted(path)}))"]
    llvm: Command = ["llvm-symbolizer", f"--obj={binary}", *map(hex, addresses)]
    frames = int(output_of([*bench.shell, count]))
    if frames != len(re.findall(r":\d+:\d+$", output_of(llvm), re.M)):
        sys.exit(f"{binary}: the numbers of frames differ")
    ours, theirs = bench.in_turns(whole, llvm)
    print(f"{ADDRESSES} addresses ({frames} frames) in {binary.stat().st_size / 1e6:.0f} MB of C++")
    print(f"  pprof_symbolize  {ours}\n  llvm-symbolizer  {theirs}")
    print(f"  {theirs.seconds / ours.seconds:.1f} times as fast")
