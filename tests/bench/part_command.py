"""The command `sqlite-pprof`: its start, and its commands on large inputs against pprof and plain SQL.

It runs in a new venv of the Python that runs this. ONLY=start leaves out the large inputs.
"""

import shutil
import sys
from pathlib import Path

from part_store import fill, show
from timing import Bench, Command, Cost, median, output_of

ROOT = Path(__file__).resolve().parents[2]
# This is what pip writes for the command.
SCRIPT = "#!{}\nimport re\nimport sys\nfrom sqlite_pprof._cli import main\nsys.exit(main())\n"


def install(bench: Bench) -> Path:
    """The package as pip would lay it out, around the extension that is built. Returns bin/."""
    venv = (bench.options.build / "bench-venv").resolve()
    output_of([sys.executable, "-m", "venv", "--clear", "--without-pip", venv])
    (site,) = venv.glob("lib/*/site-packages")
    package = site / "sqlite_pprof"
    leftovers = shutil.ignore_patterns("bundled", "__pycache__")
    shutil.copytree(ROOT / "ext/python/sqlite_pprof", package, ignore=leftovers)
    shutil.copytree(ROOT / "sql", package / "bundled")
    for extension in bench.options.build.glob("pprof.*"):
        shutil.copy(extension, package / "bundled")
    output_of([venv / "bin/python", "-m", "compileall", "-q", package])
    (venv / "bin/sqlite-pprof").write_text(SCRIPT.format(venv / "bin/python"))
    (venv / "bin/sqlite-pprof").chmod(0o755)
    return venv / "bin"


def start(bench: Bench, bin: Path) -> None:
    floor, ours = bench.in_turns(
        [bin / "python", "-c", "import sqlite3"],
        [bin / "sqlite-pprof", ROOT / "testdata/go-cpu.pb.gz"],
        runs=10 * bench.options.runs,
    )
    print(f"A small profile, with Python {sys.version.split()[0]}\n  {'import sqlite3':22}{floor}")
    ratio = ours.seconds / floor.seconds
    print(f"  {'sqlite-pprof FILE':22}{ours}   {ratio:5.1f} times as long; the aim is 4 at most")


def against_pprof(bench: Bench, command: Path) -> None:
    new, old = bench.inputs.file("pprof", 1_000_000), bench.inputs.file("pprof", 1_000_000, seed=2)
    hottest = output_of([command, new, "--csv", "-n", "1"]).splitlines()[1].split(",")[0]
    pattern = "^" + "".join(c if c.isalnum() else "." for c in hottest) + "$"
    pprof = [output_of(["go", "tool", "-n", "pprof"]).strip(), "-symbolize=none"]
    jobs: dict[str, tuple[Command, Command]] = {
        "FILE": ([new], ["-top", new]),
        "FILE --focus": ([new, "--focus", pattern], ["-top", f"-focus={pattern}", new]),
        "FILE --noinlines": ([new, "--noinlines"], ["-top", "-noinlines", new]),
        "diff": (["diff", old, new], ["-top", f"-diff_base={old}", new]),
        "list": (["list", pattern, new], [f"-list={pattern}", new]),
    }
    print("1,000,000 samples")
    for title, (ours, theirs) in jobs.items():
        our_cost, their_cost = bench.in_turns([command, *ours], [*pprof, *theirs])
        show(title, our_cost, "pprof", their_cost)


def with_a_store(bench: Bench, command: Path) -> None:
    files = bench.inputs.history(1000)
    folder, database = files[0].parent, bench.inputs.folder / "command.db"

    def anew(filling: Command) -> Cost:
        database.unlink(missing_ok=True)
        return bench.once(filling)

    add = [command, "add", database, folder]
    rounds = [
        (anew(fill(bench, database, folder / "*")), anew(add)) for _ in range(bench.options.runs)
    ]
    by_sql, by_command = map(median, zip(*rounds, strict=True))
    print(f"A store of {len(files):,} profiles")
    show("add", by_command, "one INSERT", by_sql)
    show("add, a second time", bench.in_turns(add)[0], "one INSERT", by_sql)

    middle = output_of(
        [*bench.shell[:-1], database, "SELECT time FROM profiles ORDER BY time LIMIT 1 OFFSET 500"]
    ).strip()
    sides = [f"{database}@..{middle}", f"{database}@{middle}.."]
    jobs: dict[str, Command] = {
        "DB": [database],
        "diff": ["diff", *sides],
        "compare": ["compare", *sides, "--min-pct", "1000"],  # A regression would be a failure.
        "changes": ["changes", database],
        "changes --noinlines": ["changes", database, "--noinlines"],
    }
    pprof = [output_of(["go", "tool", "-n", "pprof"]).strip(), "-symbolize=none", "-top", *files]
    by_pprof, *costs = bench.in_turns(pprof, *([command, *job] for job in jobs.values()))
    for title, cost in zip(jobs, costs, strict=True):
        show(title, cost, "pprof -top of the files", by_pprof)


def run(bench: Bench) -> None:
    bin = install(bench)
    start(bench, bin)
    if bench.options.only != "start":
        against_pprof(bench, bin / "sqlite-pprof")
        with_a_store(bench, bin / "sqlite-pprof")
