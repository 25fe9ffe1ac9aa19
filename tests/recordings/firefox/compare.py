"""Runs the docs' recording commands, and compares every sample with a reading of samply's JSON."""

import gzip
import itertools
import json
import math
import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from recording import rows_of

HERE = Path(__file__).resolve().parent
DOC = HERE.parents[2] / "docs/formats/firefox.md"
PARANOID = Path("/proc/sys/kernel/perf_event_paranoid")


def scaled(number, factor):
    if isinstance(number, int):
        return number * factor
    fraction, whole = math.modf(number * factor)
    return int(whole) + (fraction >= 0.5)


def frames_of(profile, thread, stack):
    """Root first: the library and the address in it, or else the name."""
    tables = {**profile.get("shared", {}), **thread}
    frames = []
    while stack is not None:
        frame = tables["stackTable"]["frame"][stack]
        function = tables["frameTable"]["func"][frame]
        resource = tables["funcTable"]["resource"][function]
        name = tables["stringArray"][tables["funcTable"]["name"][function]]
        if resource >= 0 and name.startswith("0x"):
            lib = profile["libs"][tables["resourceTable"]["lib"][resource]]
            name = f"{lib['path']}+{tables['frameTable']['address'][frame]}"
        frames.insert(0, name)
        stack = tables["stackTable"]["prefix"][stack]
    return frames or ["[no stack]"]


def expected_samples(profile):
    start = scaled(profile["meta"]["startTime"], 10**6)
    for thread in profile["threads"]:
        table = thread["samples"]
        times = [scaled(time, 10**6) for time in table.get("time", table.get("timeDeltas"))]
        for stack, time, weight, cpu in zip(
            table["stack"],
            times if "time" in table else itertools.accumulate(times),
            table["weight"],
            table["threadCPUDelta"],
            strict=True,
        ):
            labels = {
                "thread": thread["name"],
                "process": thread["processName"],
                **{key: int(float(thread[key])) for key in ("tid", "pid")},
                "timestamp": start + time,
            }
            if weight or cpu:
                yield frames_of(profile, thread, stack), [weight, scaled(cpu, 1000)], labels


def actual_samples(folder):
    sql = """SELECT sample_id, iif(function_id IS NULL, mapping || '+' || address, name)
             FROM pprof_frames('profile.json.gz') ORDER BY sample_id, position DESC"""
    stacks = itertools.groupby(rows_of(sql, cwd=folder), key=lambda row: row[0])
    samples = rows_of(
        "SELECT sample_values, labels FROM pprof_samples('profile.json.gz')", cwd=folder
    )
    for (_, frames), (values, labels) in zip(stacks, samples, strict=True):
        yield [name for _, name in frames], json.loads(values), json.loads(labels)


def check(commands):
    with tempfile.TemporaryDirectory() as folder:
        compiler = shlex.split(os.environ["CC"])
        subprocess.run([*compiler, "-pthread", "-o", "app", HERE / "app.c"], cwd=folder, check=True)
        for command in commands:
            subprocess.run(shlex.split(command), cwd=folder, stdin=subprocess.DEVNULL, check=True)
        profile = json.loads(gzip.decompress(Path(folder, "profile.json.gz").read_bytes()))
        expected = list(expected_samples(profile))
        assert len(expected) > 20, "too few samples were recorded"
        for ours, theirs in zip(actual_samples(folder), expected, strict=True):
            assert ours == theirs, f"{ours} should be {theirs}"
        sql = """SELECT label, name FROM pprof_top_by(pprof_symbolize('profile.json.gz'), 'tid')
                 WHERE flat_pct > 50 ORDER BY name"""
        hottest = rows_of(sql, cwd=folder)
        assert [name for _, name in hottest] == ["count_down", "count_up"], hottest
        print(f"ok      {commands[-1]}: {len(expected)} samples")


def main():
    blocks = re.findall(r"(?:^    \S.*\n)+", DOC.read_text("utf-8"), re.M)
    through_perf, direct = ([line.strip() for line in block.splitlines()] for block in blocks)
    check(through_perf)
    if int(PARANOID.read_text()) <= 1:
        check(direct)
    else:
        print(f"not run {direct[0]}: {PARANOID} is above 1")


if __name__ == "__main__":
    main()
