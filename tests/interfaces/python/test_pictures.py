"""The timeline and the history. The profiles that are written here are synthetic."""

import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import pytest
import sqlite_pprof
from sqlite_pprof import ProfileWarning, history, timeline
from support import CPU, DATA, recording

SVG = "{http://www.w3.org/2000/svg}"
ODD = "<b>&\"'$x$\x1b\uffff"


def shapes(picture, tag):
    return list(ElementTree.fromstring(picture.svg).iter(SVG + tag))


def words(picture):
    return ["".join(each.itertext()) for each in shapes(picture, "text")]


BUSY = recording(*["(idle)"] * 4, "f", "f", "g", "(idle)")


def test_a_timeline_has_a_lane_for_each_hot_function():
    picture = timeline(BUSY, "samples", functions=2)
    assert picture.data == {
        "second": list(range(8)),
        "total": [1] * 8,
        "(idle)": [1, 1, 1, 1, 0, 0, 0, 1],
        "f": [0, 0, 0, 0, 1, 1, 0, 0],
    }
    assert {"(idle)", "f", "2, 25.0%; peak 1", "8s"} <= set(words(picture))
    assert len(shapes(picture, "path")) == 3


def test_leaving_idle_time_out_keeps_the_clock():
    data = timeline(BUSY, "samples", idle=False).data
    assert list(data) == ["second", "total", "f", "g"]
    assert (data["second"], data["total"]) == (list(range(8)), [0, 0, 0, 0, 1, 1, 1, 0])


def test_a_timeline_zooms_and_takes_names():
    data = timeline(BUSY, "samples", functions="g", between=(5, None)).data
    assert data["second"][0] == 5
    assert [second for second, _, g in data.rows if g] == [6]
    assert "a::f" in timeline(recording("_ZN1a1fEv"), "samples", functions=["_ZN1a1fEv"]).data
    with pytest.raises(sqlite3.Error, match="'G' is not found; the nearest: 'g'"):
        timeline(BUSY, functions=["G"])


def test_a_timeline_needs_times():
    with pytest.raises(ValueError, match="no samples with a timestamp$"):
        timeline(CPU)
    with pytest.raises(ValueError, match="are left by noidle"):
        timeline(recording("(idle)"), idle=False)


@pytest.mark.parametrize("samples", [1, 100_000])
def test_a_timeline_stays_small(samples):
    picture = timeline(recording(*["f"] * samples), "samples")
    assert sum(picture.data["f"]) == samples
    assert len(picture.svg) < 10_000


def test_names_stay_text(tmp_path):
    (tmp_path / "p").write_text(f"{ODD} 1\n")
    for picture in timeline(recording(ODD), "samples"), history(tmp_path, ODD):
        assert "<b>&\"'$x$\\x1b\ufffd" in words(picture)
        assert ElementTree.fromstring(picture._repr_html_())[0].tag == SVG + "svg"


def test_a_long_name_is_whole_in_its_tooltip():
    name = "a" * 300 + "z"
    picture = timeline(recording(name), "samples")
    (label,) = [each for each in shapes(picture, "text") if each.findtext(SVG + "title") == name]
    assert len(label[0].tail) == 64 and label[0].tail.endswith("z")


def test_a_picture_saves_only_as_svg(tmp_path):
    picture = timeline(BUSY)
    picture.save(tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text() == picture._repr_svg_()
    with pytest.raises(ValueError, match="is SVG; save it as .svg"):
        picture.save(tmp_path / "a.png")


def test_a_folders_history_is_in_order_of_time_with_its_change_marked():
    with pytest.warns(ProfileWarning, match="README.md: .* leaves out 1 of 11 files"):
        picture = history(DATA / "runs", "main.validateCoupon")
    assert [value > 0 for value in picture.data["cum"]] == [False] * 5 + [True] * 5
    (mark,) = [each for each in shapes(picture, "line") if len(each)]
    assert mark[0].text.startswith("main.validateCoupon grew: 0.0% → 35")
    assert mark.get("stroke-dasharray") == "none"
    sixth = shapes(picture, "circle")[5]
    assert "branch/1.pb.gz" in sixth[0].text and sixth.get("cx") == mark.get("x1")


def test_the_change_of_another_function_is_dashed():
    picture = history(sorted(DATA.glob("runs/*/*")), "main.checkout", measure="cum_pct")
    (mark,) = [each for each in shapes(picture, "line") if len(each)]
    assert mark.get("stroke-dasharray") != "none"
    assert "40%" in words(picture) and "no change of its own" in words(picture)[1]


def test_a_history_without_times_goes_by_number(tmp_path):
    for run in range(12):
        (tmp_path / f"{run:02}").write_text(f"_ZN1a1fEv {101 if run < 7 else 300}\ng 1000\n")
    picture = history(tmp_path, "a::f")
    assert picture.data["cum"] == [101] * 7 + [300] * 5
    assert {"profile", "12", "a::f grew: 9.2% → 23.1%"} <= set(words(picture))


def test_one_profile_is_one_dot():
    picture = history(DATA / "go-heap-after.pb.gz", "main.checkout", "inuse_space")
    assert len(shapes(picture, "circle")) == 1
    assert "1MB" in words(picture) and "finding changes takes 10" in words(picture)[1]


def test_a_stores_long_history_stays_small(tmp_path):
    with closing(sqlite_pprof.connect(tmp_path / "a #1.db")) as db, db:
        db.execute("CREATE VIRTUAL TABLE profiles USING pprof_store")
        runs = [(f"f {100 + day % 7}\n".encode(), 86400 * (day + 1)) for day in range(2000)]
        db.executemany("INSERT INTO profiles(profile, time) VALUES (?, ?)", runs)
        some = sqlite_pprof.query("SELECT profile FROM profiles LIMIT 3", conn=db)["profile"]
        assert history(some, "f", conn=db).data["cum"] == [100, 101, 102]
    picture = history(tmp_path / "a #1.db", "f")
    assert len(picture.data.rows) == 2000 and len(picture.svg) < 30_000
    assert "1972-09-27" in words(picture)


@pytest.mark.filterwarnings("error")
def test_a_history_takes_the_stores_profiles_that_have_the_type(tmp_path):
    path = tmp_path / "h.db"
    with closing(sqlite_pprof.connect(path)) as db, db:
        db.execute("CREATE VIRTUAL TABLE only_one USING pprof_store")
        with pytest.raises(ValueError, match="h.db has none"):
            history(path, "main.checkout")
        files = [[CPU], [DATA / "go-heap-after.pb.gz"]]
        db.executemany("INSERT INTO only_one(profile) VALUES (?)", files)
    # The figures are those of `go tool pprof -top`.
    assert history(path, "main.checkout", "samples").data["cum"] == [80]
    assert history(path, "main.checkout", "inuse_space", measure="flat").data["flat"] == [2298581]
    with pytest.raises(ValueError, match="of alloc_space and cpu; choose a sample_type"):
        history(path, "main.checkout")
    with pytest.raises(sqlite3.Error, match="the nearest: 'main.checkout'"):
        history(path, "checkout", "cpu")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (CPU, {"measure": "self"}, "no measure 'self'; there are cum, "),
        ([CPU, DATA / "go-heap-after.pb.gz"], {}, "of alloc_space and cpu; choose a sample_type"),
        (DATA / "README.md", {}, "no profile to draw: .*README.md"),
        (CPU, {"sample_type": "wall"}, "no sample type 'wall'; it has samples, cpu"),
        (b"f 1", {}, "needs a folder, a glob"),
    ],
)
def test_a_history_says_why_it_cannot_be_drawn(source, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        history(source, "main.checkout", **options)
