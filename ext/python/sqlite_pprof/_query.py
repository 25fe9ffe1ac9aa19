"""Running a statement or a ready query in one call."""

from __future__ import annotations

import functools
import re
import sqlite3
from collections.abc import Mapping, Sequence
from typing import Any, overload

from . import _bundled
from ._parameters import count_positions, names_in, no_parameter, taking_filters
from ._result import Result
from ._session import Database, fetch, session

_DECLARED = re.compile(r"^-- :(\w+) +(?:required|optional) ", re.MULTILINE)


def query(sql: str, /, *values: Any, conn: Database | None = None, **named: Any) -> Result:
    """Runs one statement, and returns its columns for `pandas.DataFrame` or a notebook to show.

    `values` go to its `?`s, or to its named parameters in order. A Path or a list of them is a
    source. Without `conn` it runs on the thread's own connection, which keeps profiles decoded.
    """
    if "params" in named and "params" not in names_in(sql):  # This is how pandas takes them.
        values = (*values, named.pop("params"))
    if len(values) == 1 and isinstance(values[0], Mapping):
        named = {**values[0], **named}
        values = ()
    if sql == _laid_out_recipe():
        sql = _bundled.recipe("cost_by_function")
        if len(values) < 3:  # The third is the limit.
            named = {"limit": 20, **named}
    if "idle" in named and sql == _bundled.recipe("timeline") and not named.pop("idle"):
        sql = taking_filters(sql).replace(":filtered", "pprof_filter(:profile, 'noidle')")
    is_named = named or names_in(sql)
    bound = _by_name(sql, values, named) if is_named else _by_position(sql, values)
    with session(conn) as db:
        return fetch(db, sql, bound)


@overload
def recipe(name: str, /) -> str: ...
@overload
def recipe(name: str, *values: Any, conn: Database | None = None, **named: Any) -> Result: ...
def recipe(name: str, *values: Any, conn: Database | None = None, **named: Any) -> str | Result:
    """Runs a ready query, such as "hot_functions", as `query` does. With no values, gives its text.

    The text's head comment lists its parameters, in the order in which `values` go to them.
    """
    sql = _bundled.recipe(name)
    return query(sql, *values, conn=conn, **named) if values or named or conn else sql


@functools.cache
def _laid_out_recipe() -> str:
    """The one ready query whose numbers are text, which is of no use in a DataFrame."""
    return _bundled.recipe("hot_functions")


def _by_name(sql: str, values: Sequence[Any], named: Mapping[str, Any]) -> dict[str, Any]:
    """A parameter that a head comment lists may be left out, as the query checks those itself."""
    declared = _DECLARED.findall(sql)
    names = list(dict.fromkeys(declared + names_in(sql)))
    if len(values) > len(names):
        raise sqlite3.ProgrammingError(f"{len(values)} values for {', '.join(names) or 'no name'}")
    given = dict(zip(names, values))
    for name in named:
        if name not in names:
            raise sqlite3.ProgrammingError(no_parameter(name, names))
        if name in given:
            raise sqlite3.ProgrammingError(f"parameter :{name} has two values")
    given.update(named)
    for name in names:
        if name not in given and name not in declared:
            raise sqlite3.ProgrammingError(f"parameter :{name} is not set")
    return given


def _by_position(sql: str, values: Sequence[Any]) -> Sequence[Any]:
    """A lone sequence with an item for each `?` holds the values, as for `execute`."""
    if len(values) == 1 and isinstance(values[0], (list, tuple)):
        if len(values[0]) == count_positions(sql):
            return values[0]
    return values
