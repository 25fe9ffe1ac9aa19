"""Reading JFR, against a loop over jdk.jfr.consumer, and at ten times the size. Needs a JDK."""

import sys
from pathlib import Path

from timing import Bench, Command, output_of, quoted

# How many megabytes each workload of JfrLoad.java allocates for a recording of about 3 MB.
WORKLOADS = {"compiler": 70, "service": 900}


def recordings(folder: Path, workload: str) -> list[Path]:
    """A real recording, and one that has its chunk ten times."""
    small, large = folder / f"{workload}-1.jfr", folder / f"{workload}-10.jfr"
    if not large.exists():
        small_buffers = ["-XX:TLABSize=8k", "-XX:-ResizeTLAB"]
        load = ["JfrLoad", workload, str(WORKLOADS[workload])]
        output_of(["java", *small_buffers, "-cp", folder, *load, small])
        large.write_bytes(small.read_bytes() * 10)
    return [small, large]


def run(bench: Bench) -> None:
    folder = bench.inputs.folder / "jfr"
    output_of(["javac", "-d", folder, *Path(__file__).parent.glob("Jfr*.java")])

    def top(path: Path) -> Command:
        query = f"SELECT name, flat, cum FROM pprof_top({quoted(path)}, 'alloc_space') LIMIT 20"
        return [*bench.shell, query]

    for workload in WORKLOADS:
        small, large = recordings(folder, workload)
        java: Command = ["java", "-cp", folder, "JfrTop", large]
        if output_of(java).split()[0] != output_of(top(large)).split()[0]:
            sys.exit(f"{large}: the answers differ")
        tenth, ours, theirs = bench.in_turns(top(small), top(large), java)
        print(f"JFR of a {workload}, {large.stat().st_size / 1e6:.0f} MB")
        print(f"  pprof_top         {ours}\n  jdk.jfr.consumer  {theirs}")
        print(
            f"  {theirs.seconds / ours.seconds:.1f} times as fast; against a tenth of the size, "
            f"{ours.seconds / tenth.seconds:.1f} times the time and "
            f"{ours.megabytes / tenth.megabytes:.1f} times the memory"
        )
