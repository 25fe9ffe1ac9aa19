"""`sqlite-pprof RECIPE name=value ...`: a ready query, whose sources are SOURCEs."""

from __future__ import annotations

import os
import re
import sqlite3
from typing import Any

from .._bundled import recipe
from .._parameters import names_in, taking_filters
from . import top
from .arguments import Options, given, refuse, spelling
from .filters import Reader
from .messages import Misuse, reworded
from .queries import deliver, is_parameter, parameters_of
from .session import Session
from .values import typed

_SOURCES = ("base", "profile", "files")

Values = dict[str, Any]


def run(options: Options) -> None:
    sql = recipe(options.command)
    values = _values_of(options, sql)
    is_varied = options.cum or options.lines or options.limit
    if options.command == "hot_functions" and is_varied and "profile" in values:
        return _run_top(options, values)
    # A recipe with a measure goes by cum unless it is told otherwise.
    if values.get("measure", "").startswith("flat"):
        refuse(options, "cum", f"is not allowed with measure={values['measure']}")
    sorts = options.cum and "measure" not in names_in(sql)
    if options.limit and "limit" in names_in(sql) and not sorts:
        values["limit"] = options.limit
    session = Session(options)
    sql = taking_filters(sql)
    try:
        cursor = session.execute(sql, **{**values, **_read_sources(session, sql, values)})
        rows = [list(map(_named, row)) for row in cursor.fetchall()]
    except sqlite3.OperationalError as error:
        message = re.sub(r"^parameter :(\w+) is not set$", r"\g<0>; add \1=VALUE", str(error))
        raise ValueError(re.sub(r"set :(\w+) to (\w+)", r"add \1=\2", message)) from None
    names = [column[0] for column in cursor.description]
    if sorts:
        if "cum" not in names:
            raise Misuse(f"--cum does not apply to {options.command}")
        rows.sort(key=lambda row: -abs(row[names.index("cum")] or 0))
    if options.command == "timeline" and options.between:
        rows = _without_empty_ends(rows, names.index("hottest"))
    deliver(options, names, rows)


def _values_of(options: Options, sql: str) -> Values:
    """The parameters that the words and -t set. Words without a name go to the sources, in order."""
    known = names_in(sql)
    unset = [name for name in _SOURCES if name in known]
    unset = [
        name for name in unset if not any(word.startswith(f"{name}=") for word in options.words)
    ]
    bare = [word for word in options.words if not is_parameter(word) or os.path.exists(word)]
    if len(bare) < len(unset):  # A base may be optional.
        unset = unset[len(unset) - len(bare) :]
    words = [f"{unset.pop(0)}={word}" if unset and word in bare else word for word in options.words]
    # A recipe reads its own numbers, but for the position of a type. So a name 1.10 stays whole.
    values: Values = {
        name: typed(value) if name.endswith("_type") else value
        for name, value in parameters_of(sql, words, "put a glob in quotes").items()
    }
    for flag, name in ("type", "sample_type"), ("limit", "limit"):
        if given(options, flag) and name in values:
            raise Misuse(f"{name} is given twice, once as {spelling(flag)}")
    options.type = values.get("sample_type", options.type)  # It chooses among a store's kinds too.
    return {**values, "sample_type": options.type}


def _run_top(options: Options, values: Values) -> None:
    """hot_functions always has the same 20 rows, which the plain command can vary."""
    refuse(options, "output", "does not apply to hot_functions")
    options.words = [values["profile"]]
    top.run(options)


def _read_sources(session: Session, sql: str, values: Values) -> Values:
    """The parameters that stand for the recipe's SOURCEs and filters."""
    options, known = session.options, names_in(sql)
    words = {name: values[name] for name in _SOURCES if name in values}
    has_runs = "filters" in known
    if not has_runs:
        refuse(options, "lines", f"does not apply to {options.command}")
    # What is saved is for programs, which want the names as they were.
    reader = Reader(
        session, list(words.values()), demangles=not options.output, by_lines=bool(options.lines)
    )
    reader.sources.check_sides(words.get("base"), words.get("profile"))
    if "sample_type" not in known and not reader.sources.has_store:
        refuse(options, "type", f"does not apply to {options.command}")
    found: Values = {"filters": reader.run_filters}
    for name, word in words.items():
        if has_runs:
            found[name] = reader.runs(word)
        elif name == "files":
            found[name] = reader.filtered_files(word)
        elif "filtered" in known:
            found[name] = reader.whole(word)
            found["filtered"] = reader.filtered(found[name], with_times=True)
        else:
            found[name] = reader.filtered(reader.whole(word), with_times=True)
    if "function" in values:
        found["function"] = session.call("pprof_demangle", values["function"])
    return found


def _without_empty_ends(rows: list[list[Any]], column: int) -> list[list[Any]]:
    """A timeline has every interval of the recording, and those outside --between would seem idle."""
    filled = [at for at, row in enumerate(rows) if row[column] is not None]
    return rows[filled[0] : filled[-1] + 1] if filled else []


def _named(value: Any) -> Any:
    """A cell, with the name of a stored profile in place of its address."""
    if isinstance(value, str) and value.startswith("pprof_store:"):
        return reworded(value)
    return value
