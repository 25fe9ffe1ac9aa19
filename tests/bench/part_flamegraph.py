"""A large flame graph: its size, and how long browsers take to open, zoom, search and turn it.

It needs what `make test-browser` does. FLAME_PROFILE=path and FLAME_SEARCH=pattern try another
profile, and BROWSERS=chromium one browser.
"""

import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from timing import Bench, output_of, quoted

ROOT = Path(__file__).resolve().parents[2]
STEPS = "plain", "open", "zoom", "search", "bottom-up"


def node_with_tools() -> list[str]:
    """The command of a Node that can drive a browser."""
    tools = Path(os.environ.get("NODE_TOOLS") or ROOT / "build/node").resolve()
    output_of(["make", "-s", "-C", ROOT, "node-tools", f"NODE_TOOLS={tools}"])
    return ["env", f"NODE_PATH={tools}/node_modules", "node"]


def browsers() -> list[str]:
    return (os.environ.get("BROWSERS") or "chromium firefox").split()


def run(bench: Bench) -> None:
    source = quoted(os.environ.get("FLAME_PROFILE") or bench.inputs.file("pprof", 60_000))
    pattern = os.environ.get("FLAME_SEARCH") or r"Type7\)\.method"
    node = [*node_with_tools(), str(ROOT / "tests/interfaces/browser/time.mjs")]

    def query(sql: str) -> str:
        return output_of([*bench.shell, sql]).strip()

    share = query(
        f"""SELECT printf('(%.2f%%)', 100.0 * sum(value * (stack REGEXP {quoted(pattern)})) / sum(value))
            FROM pprof_samples({source})"""
    )
    with tempfile.TemporaryDirectory() as folder:
        live, still = Path(folder, "live.svg"), Path(folder, "static.svg")
        for path, options in (live, ""), (still, ", NULL, NULL, 'static'"):
            query(f"SELECT writefile({quoted(path)}, pprof_flamegraph({source}{options}))")
        boxes = int(query(f"SELECT count(*) FROM pprof_tree({source})"))
        print(f"A flame graph of {boxes:,} boxes, {live.stat().st_size / 1e6:.1f} MB")
        print("  in ms, until painted; 'plain' opens the static picture of it")
        print(f"  {'':10}" + "".join(f"{step:>10}" for step in STEPS))
        for browser in browsers():
            runs = json.loads(
                output_of([*node, browser, live, still, pattern, str(bench.options.runs)])
            )
            if any(share not in each["found"] for each in runs):
                sys.exit(f"the search gives '{runs[0]['found']}', and SQL {share}")
            medians = {step: statistics.median(each[step] for each in runs) for step in STEPS}
            cells = "".join(f"{ms:10.0f}" for ms in medians.values())
            print(
                f"  {browser:10}{cells}   open is {medians['open'] / medians['plain']:.1f} of plain"
            )
