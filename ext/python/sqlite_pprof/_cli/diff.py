"""`sqlite-pprof diff OLD NEW`: pprof_diff."""

from __future__ import annotations

from .._output import printable
from .arguments import Options
from .display import is_exact, show_columns, table, with_place, write
from .filters import Reader
from .messages import counted, warn
from .session import Row, Session

_CHANGED = """SELECT *, sample_type FROM pprof_diff(:base, :profile, :sample_type, :granularity)
WHERE flat_delta <> 0 OR cum_delta <> 0"""
_BY_CUM = "ORDER BY abs(1.0 * cum_delta) DESC, name, filename, line"
_TOTAL = "SELECT total, unit FROM pprof_sample_types(:source) WHERE type = :type"
_COLUMNS = """name flat_delta cum_delta base_flat flat base_cum cum
base_flat_pct flat_pct base_cum_pct cum_pct unit"""


def run(options: Options) -> None:
    session = Session(options)
    reader = Reader(session, options.words)
    reader.sources.check_sides(*options.words)
    base, profile = map(reader.merged, options.words)
    rows = session.rows(
        f"{_CHANGED} {_BY_CUM if options.cum else ''} LIMIT :limit",
        base=base,
        profile=profile,
        sample_type=options.type,
        granularity="lines" if options.lines else None,
        limit=options.limit or (-1 if is_exact(options) else 20),
    )
    old_count, new_count = map(len, reader.found)
    if old_count != new_count:
        warn(
            f"OLD is the sum of {counted(old_count, 'profile')} and NEW of {new_count};"
            " `sqlite-pprof compare` goes by the mean of each side"
        )
    if is_exact(options):
        show_columns(options, _COLUMNS + " filename line" * bool(options.lines), rows)
    elif not rows:
        write("No function differs.\n")
    else:
        sample_type = session.type_name(profile, rows[0]["sample_type"])
        totals = (
            session.rows(_TOTAL, source=side, type=sample_type)[0] for side in (base, profile)
        )
        old, new = (session.humanize(total["total"], total["unit"]) for total in totals)
        write(printable(f"Total {sample_type}: {old} -> {new}") + "\n\n")
        write(table([_for_people(session, row) for row in rows]))


def _for_people(session: Session, row: Row) -> dict[str, str]:
    def cells(measure: str) -> dict[str, str]:
        return {
            measure: session.humanize(row[f"{measure}_delta"], row["unit"], signed=True),
            f"old {measure}": session.humanize(row[f"base_{measure}"], row["unit"]),
            f"new {measure}": session.humanize(row[measure], row["unit"]),
        }

    return {**cells("flat"), **cells("cum"), "name": with_place(row)}
