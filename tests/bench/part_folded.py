"""Reading folded text, against a Python script."""

import sys
from pathlib import Path

from timing import Bench, Command, output_of


def run(bench: Bench) -> None:
    path = bench.inputs.file("folded", 134_000)
    script: Command = [sys.executable, Path(__file__).with_name("folded_top.py"), path]
    if output_of(script) != output_of(bench.top(path)):
        sys.exit(f"{path}: the answers differ")
    ours, theirs = bench.in_turns(bench.top(path), script)
    print(
        f"Folded text, {path.stat().st_size / 1e6:.0f} MB\n  pprof_top      {ours}\n  Python script  {theirs}"
    )
    print(f"  {theirs.seconds / ours.seconds:.1f} times as fast")
