"""Filters, and the commands diff, compare, changes, list and flamegraph. Folded runs are synthetic."""

import re

import pytest
from commands import BRANCH, MAIN, command, finished, flats, rows
from support import CPU, DATA, recording

pytestmark = pytest.mark.usefixtures("here")
CPU_V2 = DATA / "go-cpu-v2.pb.gz"
FIND_MATCH = "compress/flate.(*compressor).findMatch"


def write_runs(folder, stacks, names="012"):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / name).write_text(stacks)
    return folder


# The expected rows are the first of `go tool pprof -top -sample_index=samples` with that flag.
@pytest.mark.parametrize(
    ("flag", "name", "flat", "cum"),
    [
        ("--focus=search", "main.search.func1", 16, 47),
        ("--ignore=checkout", FIND_MATCH, 18, 24),
        ("--hide=^main", "runtime/pprof.Do", 54, 224),
        ("-tagfocus=route=search", FIND_MATCH, 18, 24),
        ("-prune_from=main.checkout", "main.checkout", 80, 80),
        ("-cum", "main.main", 0, 224),
        ("--lines", "main.cheapest", 20, 54),
    ],
)
def test_pprofs_flags(flag, name, flat, cum):
    (row,) = rows(CPU, flag, "-sample_index=samples", "-n", 1)
    assert (row["name"], row["flat"], row["cum"]) == (name, flat, cum)


def test_the_top_is_laid_out_as_the_recipe_is():
    assert command(CPU) == command("hot_functions", f"profile={CPU}")
    assert command(CPU, "--cum", "-n", 30) == command(
        "hot_functions", f"profile={CPU}", "--cum", "-n", 30
    )


def test_between_keeps_those_seconds():
    samples = flats(DATA / "timeline/import.pb.gz", "--between", "1,3")
    assert sum(flat for _, flat in samples) == 2_000_000_000  # It has a sample every 50 ms.


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], [(0, "(idle)"), (2, "(idle)"), (4, "(idle)"), (6, "(idle)")]),
        (["--noidle"], [(0, None), (2, "f"), (4, "g"), (6, None)]),
        (["--ignore", "(idle)"], [(0, None), (2, "f"), (4, "g"), (6, None)]),
        (["--focus", "nothing"], [(0, None), (2, None), (4, None), (6, None)]),
        (["--between", "3,6", "--noidle"], [(2, "f"), (4, "g")]),
    ],
)
def test_filters_do_not_move_a_timelines_clock(here, flags, expected):
    (here / "p").write_bytes(recording(*["(idle)"] * 3, "f", "g", *["(idle)"] * 3))
    timeline = rows("timeline", "p", "seconds=2", "-t", "samples", *flags)
    assert [(row["second"], row["hottest"]) for row in timeline] == expected


def test_a_sample_type_may_be_given_by_its_position():
    assert command("diff", CPU, CPU_V2, "-t", 0) == command("diff", CPU, CPU_V2, "-t", "samples")
    by_name = command("compare", MAIN, BRANCH, "-t", "samples", status=3)
    assert command("compare", MAIN, BRANCH, "-t", 0, status=3) == by_name


def test_a_filter_that_leaves_nothing_says_so():
    assert "no sample passes the filters" in finished(CPU, "--focus", "nothing").stderr


def test_patterns_match_the_names_that_are_shown(here):
    old = write_runs(here / "old", "_ZN3geo4areaEd 101\n_ZN3geo4drawEv 900\nlog 900")
    new = write_runs(here / "new", "_ZN3geo4areaEd 901\n_ZN3geo4drawEv 900\nlog 900")
    assert flats(old / "0", "--focus", "geo::a") == [("geo::area", 101)]
    assert rows("diff", old, new)[0]["name"] == "geo::area"
    for flags in [], ["--focus", "^geo::"]:
        assert rows("compare", old, new, *flags, status=3)["causes"][0]["name"] == "geo::area"
    for name in "geo::area", "_ZN3geo4areaEd":
        assert rows("function_trend", "files=old", f"function={name}")[0]["flat"] == 101


def test_diff():
    first = rows("diff", CPU, CPU_V2, "-t", "samples")[0]  # as by pprof's -diff_base
    assert (first["name"], first["flat_delta"]) == ("runtime.tryDeferToSpanScan", 26)
    first = rows("diff", CPU, CPU_V2, "-t", "samples", "--cum")[0]
    assert (first["name"], first["cum_delta"]) == ("main.main", 291)
    assert command("diff", CPU, CPU) == "No function differs.\n"
    assert "OLD is the sum of 5 profiles and NEW of 1" in finished("diff", MAIN, CPU).stderr


@pytest.mark.parametrize(("least", "status"), [(2, 3), (2.1, 0)])
def test_compare_has_the_recipes_verdict(here, least, status):
    write_runs(here / "old", "a 101\nb 9899")
    write_runs(here / "new", "a 301\nb 9699")
    finished("regression_test", "base=old", "profile=new", f"min_pct={least}", status=status // 3)
    report = rows("compare", "old", "new", "--min-pct", least, status=status)
    assert report["verdict"] == ("regression" if status else "passed")
    (cause,) = report["causes"]
    assert (cause["name"], cause["base_mean"], cause["mean"]) == ("a", 101, 301)
    assert cause["is_regression"] is bool(status)
    assert (report["base_runs"], report["runs"], report["total"]["mean"]) == (3, 3, 10000)


def test_compare_by_shares_has_no_total(here):
    write_runs(here / "old", "a 1001\nb 1000")
    write_runs(here / "new", "a 2002\nb 2000")
    assert "<total>,grew,1,2001.0,4002.0" in command("compare", "old", "new", "--csv", status=3)
    assert rows("compare", "old", "new", "--measure", "cum_pct")["total"] is None
    assert command("compare", "old", "new", "--measure", "cum_pct").startswith("No regression.")


def test_compare_filters_each_run():
    report = rows("compare", MAIN, BRANCH, "--show", "^main", "--lines", status=3)
    assert (report["base_runs"], report["runs"]) == (5, 5)
    assert re.fullmatch(r"main\.\w+ example.com/shop/main.go:\d+", report["causes"][0]["name"])


def test_the_recipes_of_runs_filter_each_run():
    assert "passed" in command("regression_test", MAIN, BRANCH, "--focus", "^main.cheapest")
    changes = rows("what_changed", DATA / "runs/*/*", "--show", "^main", "--lines")
    assert re.fullmatch(r"main\.\w+ example.com/shop/main.go:\d+", changes[0]["name"])


def test_a_run_may_lack_the_label_that_the_others_have(here):
    command("sql", "SELECT pprof_filter(:p, 'taghide=route')", f"p={CPU}", "-o", "idle.pb")
    files = f'files=["{CPU}", "idle.pb"]'
    trend = ["function_trend", files, "function=main.cheapest", "-t", "samples"]
    assert [row["flat"] for row in rows(*trend, "--tagfocus", "route=checkout")] == [54, 0]
    assert [row["flat"] for row in rows(*trend, "--tagignore", "route=checkout")] == [0, 54]
    assert "no label key 'rout'" in command(*trend, "--tagfocus", "rout=checkout", status=1)


def test_runs_that_cannot_show_it_are_an_error(here):
    write_runs(here / "go", "testing.(*B).runN;BenchmarkSort 1001\ngc 1")
    done = finished("compare", "go", "go", "--markdown", status=1)
    assert done.stdout == "" and done.stderr.endswith("and add --measure cum\n")
    assert command("compare", "go", "go", "--cum", status=1) == done.stderr
    assert "no regression" in command("compare", "go", "go", "--markdown", "--measure", "cum")


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("<img src=x> @team [a](b)", "`<img src=x> @team [a](b)`"),
        ("operator|| `a``", r"``` operator\|\| `a`` ```"),
        ("a\\|<b>\x1b", r"`a\x5c\|<b>\x1b`"),
    ],
)
def test_names_stay_text_in_markdown(here, name, cell):
    write_runs(here / "old", f"{name} 101\nb 900")
    write_runs(here / "new", f"{name} 901\nb 900")
    comment = command("compare", "old", "new", "--markdown", status=3)
    assert f"\n| {cell} | **regression** | 101 | 901 |" in comment


def test_filtered_runs_keep_their_times_and_names():
    for flags in [], ["--focus", "main.checkout"]:
        (change,) = rows("changes", BRANCH, MAIN, *flags)
        assert (change["run"], change["source"]) == (6, str(BRANCH / "1.pb.gz"))
        assert (change["since"], change["name"]) == ("2026-12-25 19:21:46", "main.validateCoupon")


def test_filtered_runs_without_times_keep_their_order(here):
    write_runs(here / "z", "a 101\nb 900\nidle 5000", "012345")
    write_runs(here / "a", "a 501\nb 900\nidle 1000", "012345")
    (change,) = rows("changes", "z", "a", "--ignore", "idle")
    assert (change["source"], change["since"], change["name"]) == ("a/0", None, "a")


def test_list():
    arguments = "list", r"main\.(cheapest|search)$", CPU, "-t", "samples", "-n", 1
    lines = rows(*arguments, "--source-path", DATA / "shop")
    assert {line["name"] for line in lines} == {"main.cheapest"}
    assert {line["line"]: line["flat"] for line in lines}[57] == 20  # as by pprof's -lines
    assert lines[0]["text"].startswith("func cheapest(")
    done = finished(*arguments, "--cum")
    assert done.stdout.startswith("main.search: 0 flat (0.0%), 92 cum (39.1%)\n")
    assert "--source-path FOLDER" in done.stderr


def test_flamegraph_flags(here):
    flags = "--title", "<One>", "--static", "--focus", "checkout", "--lines"
    command("flamegraph", CPU, *flags, "-o", "x.svg")
    svg = (here / "x.svg").read_text()
    assert "&lt;One&gt;" in svg and "main.go:57" in svg
    assert "<script" not in svg and "main.search" not in svg


def test_a_recipes_rows_are_sorted_before_they_are_cut(here):
    (here / "p").write_text("a.main;b.f 3\na.main;c.g 2\n")
    assert [row["package"] for row in rows("cost_by_package", "profile=p", "--cum", "-n", 1)] == [
        "a"
    ]


def test_symbols_from_a_folder():
    profile = DATA / "symbols/c-lld.pb.gz"
    advice = finished(DATA / "perf/dwarf.data").stderr
    assert "--symbols FOLDER" in advice and "pprof_symbolize" not in advice
    done = finished(profile, "--symbols", DATA / "symbols", "-n", 1)
    assert done.stdout.endswith(" mix\n") and "shop-lld" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["compare", MAIN, "gone"], 1, "gone: no such file"),
        (["compare", CPU, CPU], 1, "give a quoted glob, a folder or a store's database"),
        (["compare", *MAIN.iterdir()], 2, "put a glob in quotes"),
        (["compare", MAIN, BRANCH, "--json", "--markdown"], 2, "is not allowed with"),
        (["changes", MAIN, BRANCH, "--tagfocus", "rout=x"], 1, "no sample passes the filters"),
        (["compare", MAIN, BRANCH, "--tagfocus", "rout=x"], 1, "no label key 'rout'; it has route"),
        (["list", "nothing", CPU], 1, "`sqlite-pprof SOURCE -n 0` lists the names"),
        (["flamegraph", CPU, "-o", "x.png"], 1, "draw it with --static,"),
        (["flamegraph", CPU, "-o", "x.svg", "-n", 5], 2, "-n does not apply"),
        (["cost_by_label", f"profile={CPU}", "key=route", "--cum"], 2, "--cum does not apply"),
        (["cost_by_label", f"profile={CPU}", "--lines"], 2, "--lines does not apply"),
        (["merge_for_pgo", f"files={CPU}", "-t", "cpu"], 2, "-t does not apply"),
        (["sql", "SELECT 1", "--focus", "x"], 2, "--focus does not apply"),
        (["sql", "SELECT * FROM pprof_changes(:p)", f"p={CPU}"], 1, "json_group_array(profile)"),
        ([CPU, "--since", "2h"], 2, "--since narrows a store"),
        ([CPU, "--max-bytes", "10kB"], 1, "10240 bytes; raise the limit with --max-bytes\n"),
        ([DATA / "v8/app.cpuprofile", "--between", "1"], 1, "write --between FROM,TO"),
    ],
)
def test_advice_is_in_the_commands_syntax(arguments, status, message):
    assert message in command(*arguments, status=status)
