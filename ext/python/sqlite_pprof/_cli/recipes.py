"""`sqlite-pprof RECIPE name=value ...`: a ready query, whose sources are SOURCEs."""

from __future__ import annotations

import re
import sqlite3
from typing import Any

from .._bundled import recipe
from .._parameters import names_in
from . import top
from .arguments import Options, given, refuse, spelling
from .filters import Reader
from .messages import Misuse, reworded
from .queries import deliver, parameters_of
from .session import Session
from .values import typed

_SOURCES = ("base", "profile", "files")
# Each flag sets this parameter, where a recipe has it.
_FLAGS = {"type": "sample_type", "limit": "limit", "cum": "measure"}


def run(options: Options) -> None:
    sql = recipe(options.command)
    known = names_in(sql)
    # A recipe reads its own numbers, but for the position of a type. So a name 1.10 stays whole.
    parameters: dict[str, Any] = {
        name: typed(value) if name.endswith("_type") else value
        for name, value in parameters_of(sql, options.words).items()
    }
    is_varied = options.cum or options.lines or options.limit
    if options.command == "hot_functions" and is_varied and "profile" in parameters:
        return _run_top(options, parameters)
    _apply_flags(options, known, parameters)
    session = Session(options)
    _read_sources(session, sql, parameters)
    try:
        cursor = session.execute(sql, **parameters)
        rows = [list(map(_named, row)) for row in cursor.fetchall()]
    except sqlite3.OperationalError as error:
        message = re.sub(r"^parameter :(\w+) is not set$", r"\g<0>; add \1=VALUE", str(error))
        raise ValueError(re.sub(r"set :(\w+) to (\w+)", r"add \1=\2", message)) from None
    names = [column[0] for column in cursor.description]
    if "measure" not in known and options.cum:
        if "cum" not in names:
            raise Misuse(f"--cum does not apply to {options.command}")
        rows.sort(key=lambda row: -abs(row[names.index("cum")] or 0))
    deliver(options, names, rows)


def _run_top(options: Options, parameters: dict[str, Any]) -> None:
    """hot_functions always has the same 20 rows, which the plain command can vary."""
    refuse(options, "output", "does not apply to hot_functions")
    options.words = [parameters["profile"]]
    options.type = parameters.get("sample_type", options.type)
    top.run(options)


def _apply_flags(options: Options, known: list[str], parameters: dict[str, Any]) -> None:
    for flag, name in _FLAGS.items():
        if given(options, flag) and name in known:
            if name in parameters:
                raise Misuse(f"{name} is given twice, once as {spelling(flag)}")
            value = getattr(options, flag)
            parameters[name] = flag if value is True else value
    if options.cum and "measure" not in known and options.limit and "limit" in known:
        del parameters["limit"]  # The rows are cut once they are sorted.
    if "sample_type" in parameters:
        options.type = parameters["sample_type"]  # It chooses among a store's kinds too.


def _read_sources(session: Session, sql: str, parameters: dict[str, Any]) -> None:
    options = session.options
    words = {name: parameters[name] for name in _SOURCES if name in parameters}
    has_runs = re.search(r"\bpprof_(compare|causes|changes)\(", sql)
    if not has_runs or "function" in parameters:
        refuse(options, "lines", f"does not apply to {options.command}")
    # What is saved is for programs, which want the names as they were.
    reader = Reader(
        session, list(words.values()), demangles=not options.output, by_lines=bool(options.lines)
    )
    if "sample_type" not in parameters and not reader.sources.has_store:
        refuse(options, "type", f"does not apply to {options.command}")
    for name, word in words.items():
        if name == "files" or has_runs:
            parameters[name] = reader.runs(word, skips_bad=True)
        else:
            parameters[name] = reader.merged(word, with_times=True)
    if "function" in parameters and not options.output:
        parameters["function"] = session.call("pprof_demangle", parameters["function"])


def _named(value: Any) -> Any:
    """A cell, with the name of a stored profile in place of its address."""
    if isinstance(value, str) and value.startswith("pprof_store:"):
        return reworded(value)
    return value
