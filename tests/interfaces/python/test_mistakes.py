"""What a program is told of a defect in a profile, and of a misspelt parameter."""

import sqlite3
import warnings
from contextlib import closing

import pandas as pd
import pytest
import sqlite_pprof
from sqlite_pprof import Parameters, ProfileWarning, recipe
from support import CPU

# The second file is read only after the first row has been given.
LATE = f"SELECT samples FROM json_each(json_array('{CPU}', '{CPU}', '{CPU}', ?)), pprof_info(value)"


@pytest.fixture
def cut(tmp_path):
    (tmp_path / "cut").write_text('sample.interval=1000\n"f" \n"g')
    return str(tmp_path / "cut")


@pytest.fixture
def plain():
    with closing(sqlite3.connect(":memory:")) as conn:
        sqlite_pprof.load(conn)
        yield conn


@pytest.mark.parametrize(
    "use",
    [
        lambda conn, cut: conn.execute(recipe("hot_functions"), Parameters(profile=cut)),
        lambda conn, cut: conn.executescript(f"CREATE TABLE t AS SELECT pprof_encode('{cut}')"),
        lambda conn, cut: conn.execute(LATE, [cut]).fetchall(),
        lambda conn, cut: list(conn.cursor().execute(LATE, [cut])),
        lambda conn, cut: list(iter(conn.execute(LATE, [cut]).fetchone, None)),
        lambda conn, cut: list(iter(conn.execute(LATE, [cut]).fetchmany, [])),
        lambda conn, cut: sqlite_pprof.flamegraph(CPU, base=cut, sample_type=0),
        lambda conn, cut: sqlite_pprof.callgraph(cut, conn=conn),
        lambda conn, cut: sqlite_pprof.query(LATE, cut),
        lambda conn, cut: sqlite_pprof.query(LATE, cut, conn=conn),
        lambda conn, cut: recipe("hot_functions", cut),
        lambda conn, cut: sqlite_pprof.history(cut, "f"),
    ],
)
def test_a_defect_is_one_warning_at_the_callers_line(conn, cut, use):
    with pytest.warns(ProfileWarning, match=f"^{cut}: .*cut off") as caught:
        use(conn, cut)
        conn.execute("SELECT 1")
    assert [each.filename for each in caught] == [__file__]


def test_a_load_of_many_rows_warns_at_once(conn, cut):
    conn.execute("CREATE TABLE t(name)")
    with pytest.warns(ProfileWarning, match="cut off"):
        conn.executemany("INSERT INTO t SELECT name FROM pprof_top(?)", [[cut]])


def test_each_call_has_the_warnings_of_its_own_profiles(cut):
    for _ in range(2):
        with pytest.warns(ProfileWarning, match="cut off"):
            recipe("hot_functions", cut)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        recipe("hot_functions", CPU)


def test_pandas_warns_too(conn, cut):
    with pytest.warns(ProfileWarning):
        assert len(pd.read_sql(LATE, conn, params=[cut])) == 4


def test_a_helper_warns_on_any_connection(plain, cut):
    plain.row_factory = lambda _, row: row[0]
    with pytest.warns(ProfileWarning, match="cut off"):
        sqlite_pprof.flamegraph(cut, conn=plain)


def test_a_factory_keeps_quiet(cut):
    with warnings.catch_warnings(), closing(sqlite_pprof.connect(factory=sqlite3.Connection)) as db:
        warnings.simplefilter("error")
        db.execute(LATE, [cut]).fetchall()
        assert db.execute("SELECT source FROM pprof_warnings").fetchall() == [(cut,)]


def test_a_misspelt_parameter_is_refused(conn, plain):
    query = recipe("hot_functions")
    with pytest.raises(sqlite3.ProgrammingError, match="'type'; there are: profile, sample_type"):
        conn.execute(query, Parameters(profile=str(CPU), type="samples"))
    with pytest.raises(sqlite3.ProgrammingError, match="'sampletype'; did you mean 'sample_type'"):
        plain.execute(query, Parameters(profile=str(CPU), sampletype="samples"))


def test_a_spare_parameter_is_harmless_if_none_is_left_out(conn):
    assert conn.execute("SELECT :a, ':b' -- :c", Parameters(a=1, spare=2)).fetchone() == (1, ":b")
