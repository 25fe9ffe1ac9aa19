"""`sqlite-pprof list PATTERN SOURCE...`: pprof_source."""

from __future__ import annotations

import os
from itertools import groupby

from .._output import printable
from .arguments import Options
from .display import first, is_exact, show_columns, table, write
from .filters import Reader
from .messages import warn
from .session import Row, Session

_LINES = "SELECT * FROM pprof_source(:profile, :pattern, :sample_type, :folder)"
_FUNCTIONS = "SELECT * FROM pprof_top(:profile, :sample_type)"


def run(options: Options) -> None:
    pattern, *words = options.words
    check_source_path(options)
    session = Session(options)
    arguments = {"profile": Reader(session, words).merged(*words), "sample_type": options.type}
    rows = session.rows(_LINES, **arguments, pattern=pattern, folder=options.source_path)
    lines = {name: list(group) for name, group in groupby(rows, lambda row: row["name"])}
    functions = [row for row in session.rows(_FUNCTIONS, **arguments) if row["name"] in lines]
    if options.cum:
        functions.sort(key=lambda function: -abs(function["cum"]))
    shown = first(functions, options.limit)
    rows = [row for function in shown for row in lines[function["name"]]]
    if is_exact(options):
        return show_columns(options, "name filename line flat cum unit text", rows)
    listings = [_listing(session, function, lines[function["name"]]) for function in shown]
    write("\n".join(listings) or "The functions that match have no samples.\n")
    if rows and not any(row["line"] for row in rows):
        warn("the profile has no line numbers for these functions")
    elif rows and all(row["text"] is None for row in rows):
        warn("no source file was found; give their folder with --source-path FOLDER")


def check_source_path(options: Options) -> None:
    if options.source_path and not os.path.isdir(os.path.expanduser(options.source_path)):
        raise OSError(f"--source-path {options.source_path}: no such folder")


def _listing(session: Session, function: Row, lines: list[Row]) -> str:
    def cost(row: Row, measure: str) -> str:
        return session.humanize(row[measure], row["unit"]) if row[measure] else "."

    flat, cum = (
        f"{session.humanize(function[each], function['unit'])} {each} ({function[f'{each}_pct']:.1f}%)"
        for each in ("flat", "cum")
    )
    text = f"{printable(function['name'])}: {flat}, {cum}\n"
    for filename, rows in groupby(lines, lambda row: row["filename"]):
        heading = f"in {filename or 'an unknown file'}"
        cells = [
            {
                "flat": cost(row, "flat"),
                "cum": cost(row, "cum"),
                "line": str(row["line"] or "?"),
                heading: (row["text"] or "").expandtabs(4),
            }
            for row in rows
        ]
        text += table(cells, [heading])
    return text
