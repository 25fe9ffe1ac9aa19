"""`query` and `recipe`, their results, and what may be bound as a source."""

import datetime
import os
import pickle
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
import sqlite_pprof
import sqlite_pprof.dask
from sqlite_pprof import Parameters, query, recipe
from support import CPU, DATA, HOTTEST, HOTTEST_QUERY, recording, run_python

NAMED = HOTTEST_QUERY.replace("?", ":profile")
TWICE = (HOTTEST[0], 2 * HOTTEST[1])


def test_pandas_gets_names_and_numbers():
    sql = "SELECT name, flat, flat_pct AS 'flat%' FROM pprof_top(?) LIMIT ?"
    frame = pd.DataFrame(query(sql, CPU, 2))
    assert tuple(frame.iloc[0])[:2] == HOTTEST
    assert [str(each) for each in frame.dtypes[1:]] == ["int64", "float64"]
    empty = pd.DataFrame(query(sql, CPU, 0))
    assert (list(empty), len(empty)) == (["name", "flat", "flat%"], 0)
    assert pd.api.types.is_numeric_dtype(empty.flat)


def test_a_result_keeps_every_column():
    result = query("SELECT 1 AS a, 2 AS a, 3 AS a")
    assert result == pickle.loads(pickle.dumps(result)) == {"a": [1], "a:1": [2], "a:2": [3]}
    with pytest.raises(KeyError, match="no column 0; there are a, a:1, a:2, and .rows"):
        result[0]


def test_a_result_shows_as_a_table_of_text():
    result = query("SELECT '<b>&' || char(27) AS '<i>', x'0102', NULL FROM json_each(?)", [0] * 51)
    table = ElementTree.fromstring(result._repr_html_())
    rows = [[cell.text for cell in row] for row in table.iter("tr")]
    assert rows[0][0] == "<i>"
    assert rows[1:] == [["<b>&\\x1b", "(2 bytes)", None]] * 50
    assert repr(result).endswith("(2 bytes)\nthe first 50 of 51 rows")
    assert repr(query("PRAGMA temp_store = 0")) == "0 rows"


@pytest.mark.parametrize(
    "ask",
    [
        lambda: query(HOTTEST_QUERY, CPU),
        lambda: query(HOTTEST_QUERY, CPU.read_bytes()),
        lambda: query(HOTTEST_QUERY, memoryview(CPU.read_bytes())),
        lambda: query(HOTTEST_QUERY, [str(DATA / "go-cpu.pb.*")]),
        lambda: query("SELECT name, flat FROM pprof_top(?2) WHERE '?' <> '' LIMIT ?1", (1, CPU)),
        lambda: query(HOTTEST_QUERY, params=[CPU]),
        lambda: query(NAMED, params={"profile": CPU}),
        lambda: query(NAMED, CPU),
        lambda: query(NAMED, profile=CPU),
        lambda: query(NAMED, {"profile": CPU}),
    ],
)
def test_values_go_by_position_or_by_name(ask):
    assert ask().rows == [HOTTEST]


@pytest.mark.parametrize(
    ("values", "named", "message"),
    [
        ((), {}, "parameter :profile is not set"),
        ((), {"profil": CPU}, "no parameter 'profil'; there are: profile"),
        ((CPU, 1), {}, "2 values for profile"),
        ((CPU,), {"profile": CPU}, "parameter :profile has two values"),
    ],
)
def test_values_must_fit_the_parameters(values, named, message):
    with pytest.raises(sqlite3.ProgrammingError, match=message):
        query(NAMED, *values, **named)


def test_values_may_come_from_a_dataframe():
    frame = pd.DataFrame({"path": [str(CPU)] * 2, "limit": 1, "at": datetime.datetime(2026, 3, 1)})
    sql = "SELECT name, flat, date(?) FROM pprof_top(?) LIMIT ?"
    assert query(sql, frame["at"][0], frame.path, frame.limit[0]).rows == [(*TWICE, "2026-03-01")]
    assert (
        sqlite_pprof.history(frame.path, HOTTEST[0], measure="flat").data["flat"][1] == HOTTEST[1]
    )
    assert "4.70s" in sqlite_pprof.flamegraph(frame.path).svg


def test_hot_functions_come_as_numbers():
    result = recipe("hot_functions", CPU)
    assert result == query(recipe("hot_functions"), profile=CPU)
    assert (result.rows[0][:2], len(result.rows)) == (HOTTEST, 20)
    assert len(recipe("hot_functions", CPU, "cpu", 30).rows) == 30


def test_a_recipes_values_are_in_the_order_of_its_head_comment():
    before, after = DATA / "go-heap-before.pb.gz", DATA / "go-heap-after.pb.gz"
    assert recipe("heap_growth", before, after)["name"][0] == "main.checkout"
    assert recipe("timeline", DATA / "timeline/import.pb.gz", 2)["second"] == [0, 2, 4]
    with pytest.raises(sqlite3.Error, match="parameter :function is not set"):
        recipe("hot_lines", CPU)


def test_the_timeline_leaves_idle_time_out_and_keeps_the_clock():
    profile = recording("(idle)", "f", "(idle)")
    assert recipe("timeline", profile, idle=False)["hottest"] == [None, "f", None]
    assert recipe("timeline", profile, idle=True)["hottest"] == ["(idle)", "f", "(idle)"]


def test_a_databases_path_is_a_connection_that_only_reads(tmp_path):
    path = tmp_path / "a #1.db"
    with pytest.raises(FileNotFoundError):
        query("SELECT 1", conn=path)
    with closing(sqlite_pprof.connect(path)) as db, db:
        db.execute("CREATE VIRTUAL TABLE profiles USING pprof_store")
        db.execute("INSERT INTO profiles(profile) VALUES (?)", [CPU])
    stored = query("SELECT profile FROM profiles", conn=path)["profile"]
    assert recipe("hot_functions", stored, conn=str(path)).rows[0][:2] == HOTTEST
    with pytest.raises(sqlite3.OperationalError, match="readonly"):
        query("DELETE FROM profiles", conn=path)


@pytest.mark.parametrize("several", [list, tuple, iter])
def test_paths_are_sources_everywhere(conn, several):
    def paths():
        return several([CPU, str(CPU)])

    assert query(HOTTEST_QUERY, paths()).rows == [TWICE]
    assert conn.execute(HOTTEST_QUERY, [paths()]).fetchone() == TWICE
    assert conn.execute(NAMED, {"profile": paths()}).fetchone() == TWICE
    assert "4.70s" in sqlite_pprof.flamegraph(paths()).svg
    conn.execute("CREATE TABLE top(name, flat)")
    conn.executemany(f"INSERT INTO top {HOTTEST_QUERY}", [(CPU,), ({CPU},), (paths(),)])
    assert query("SELECT * FROM top", conn=conn).rows == [HOTTEST, HOTTEST, TWICE]


def test_dask_binds_a_path_too():
    sql = "SELECT max(abs(flat_delta)) AS most FROM pprof_diff(:base, :profile)"
    frame = sqlite_pprof.dask.read_sql(sql, [CPU], params={"base": [CPU, CPU]})
    assert frame.compute().most.tolist() == [HOTTEST[1]]


def test_a_list_cannot_hold_bytes():
    with pytest.raises(TypeError, match="holds paths or stored profiles, not bytes"):
        query(NAMED, profile=[b"f 1", b"g 1"])


def test_other_connections_bind_a_path_only_in_parameters():
    with closing(sqlite3.connect(":memory:")) as plain:
        sqlite_pprof.load(plain)
        assert plain.execute(NAMED, Parameters(profile=CPU)).fetchone() == HOTTEST
        with pytest.raises(sqlite3.Error, match="binding parameter"):
            plain.execute(HOTTEST_QUERY, [CPU])
        plain.row_factory = lambda _, row: row[0]
        assert query(HOTTEST_QUERY, CPU, conn=plain).rows == [HOTTEST]


def test_the_users_own_adapter_comes_first(conn, monkeypatch):
    monkeypatch.setitem(sqlite3.adapters, (list, sqlite3.PrepareProtocol), sum)
    assert conn.execute("SELECT ?", [[1, 2]]).fetchone() == (3,)


def test_a_path_need_not_be_utf8(tmp_path):
    path = tmp_path / os.fsdecode(b"\xff")
    path.write_text("f 1\n")
    assert query(HOTTEST_QUERY, path).rows == [("f", 1)]
    assert query(NAMED, profile=[path, path]).rows == [("f", 2)]


def test_a_file_that_changes_is_read_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for count in 1, 20:
        Path("p").write_text(f"f {count}\n")
        assert query(HOTTEST_QUERY, Path("p")).rows == [("f", count)]


def test_each_thread_keeps_a_connection_of_its_own():
    def work():
        query("CREATE TABLE mine AS " + HOTTEST_QUERY, CPU)
        return query("SELECT * FROM mine").rows

    for _ in range(2):
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(work).result() == [HOTTEST]
    assert query("SELECT name FROM sqlite_master WHERE name = 'mine'").rows == []


def test_a_forked_process_starts_afresh():
    script = """
import os
from sqlite_pprof import query
query("CREATE TABLE t(a)")
child = os.fork()
if child:
    os.waitpid(child, 0)
print(query("SELECT count(*) FROM sqlite_master").rows)
"""
    assert run_python(script).split() == ["[(0,)]", "[(1,)]"]
