"""The viewer on a million samples: how long a click or a drag takes, as a part of the load.

It needs what `make test-page` does, and times the page too if `make page` has built it.
VIEWER_PROFILE=path tries another profile that has times, and BROWSERS=chromium one browser.
"""

import itertools
import json
import os
import statistics
import sys
from pathlib import Path

from json_inputs import cpuprofile
from part_flamegraph import ROOT, browsers, node_with_tools
from timing import Bench, output_of, quoted

SAMPLES = 1_000_000
STEPS = "hottest", "sort", "widest", "drag", "base", "labels", "ignore"


def profiles(bench: Bench) -> dict[str, Path]:
    if given := os.environ.get("VIEWER_PROFILE"):
        return {given: Path(given)}
    inputs = bench.inputs
    return {
        "with a thread, a route and a time each": inputs.file("labelled", SAMPLES),
        "in a .cpuprofile": inputs.kept(
            f"viewer-{SAMPLES}.cpuprofile", lambda: cpuprofile(inputs.program, SAMPLES)
        ),
    }


def run(bench: Bench) -> None:
    extension = f"PPROF_EXTENSION={bench.options.build / 'pprof.so'}"
    script = ["env", extension, *node_with_tools(), str(ROOT / "tests/interfaces/js/time.mjs")]
    engines = ["view", *["page"] * (ROOT / "dist/sqlite-pprof.html").exists()]
    for title, path in profiles(bench).items():
        query = f"SELECT samples, pprof_humanize(total, unit) FROM pprof_info({quoted(path)})"
        samples, total = output_of([*bench.shell, query]).strip().split("|")
        print(f"The viewer on {int(samples):,} samples {title}: each step over the load")
        print(f"  {'':16}{'load':>9}" + "".join(f"{step:>9}" for step in STEPS))
        for engine, browser in itertools.product(engines, browsers()):
            runs = json.loads(output_of([*script, browser, engine, path, str(bench.options.runs)]))
            if any(not each["total"].startswith(f"{total} ") for each in runs):
                sys.exit(f"the viewer gives '{runs[0]['total']}', and SQL {total}")
            load, *steps = (statistics.median(each[step] for each in runs) for step in ("load", *STEPS))
            cells = "".join(f"{ms / load:9.2f}" for ms in steps)
            print(f"  {engine:6}{browser:10}{load:6.0f} ms{cells}")
