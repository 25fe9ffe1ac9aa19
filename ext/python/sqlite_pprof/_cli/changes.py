"""`sqlite-pprof changes SOURCE...`: pprof_changes."""

from __future__ import annotations

import json

from .arguments import Options
from .display import is_exact, show_columns, table, write
from .filters import Reader
from .messages import name_of
from .session import Row, Session

# -n keeps the largest changes, which then come in order of time.
_CHANGES = """SELECT * FROM (
  SELECT rowid AS place, *, datetime(time_nanos / 1000000000, 'unixepoch') AS since
  FROM pprof_changes(:runs, :sample_type, :filters)
  ORDER BY abs(impact_pct) DESC, rowid LIMIT :limit
) ORDER BY place"""
_HAS_SAMPLES = "SELECT max(total <> 0) FROM pprof_runs(:runs, :sample_type, :filters)"
_COLUMNS = """run source tags since time_nanos runs
name verdict base_mean mean unit base_pct pct impact_pct p alike"""


def run(options: Options) -> None:
    session = Session(options)
    reader = Reader(session, options.words, by_lines=bool(options.lines))
    runs = reader.runs(*options.words)
    arguments = {"runs": runs, "sample_type": options.type, "filters": reader.run_filters}
    rows = session.rows(_CHANGES, **arguments, limit=options.limit or -1)
    if not rows and reader.filters and not session.value(_HAS_SAMPLES, **arguments):
        raise ValueError("no sample passes the filters")
    tags = {each.source: each.tags for each in reader.found[0]}
    for row in rows:
        row.update(source=name_of(row["source"]), tags=tags.get(row["source"], "{}"))
        if not options.csv:
            row.update(tags=json.loads(row["tags"]), alike=json.loads(row["alike"]))
    if is_exact(options):
        show_columns(options, _COLUMNS, rows)
    elif rows:
        cells = [_for_people(session, row) for row in rows]
        write(table(cells, ("since (UTC)", "verdict", "name", "first run")))
    else:
        write("No function's share changed by more than noise.\n")


def _for_people(session: Session, row: Row) -> dict[str, str]:
    tags = " ".join(f"{key}={value}" for key, value in row["tags"].items())
    return {
        "since (UTC)": row["since"] or f"run {row['run']}",
        "runs": str(row["runs"]),
        "verdict": row["verdict"],
        "before": session.humanize(row["base_mean"], row["unit"]),
        "after": session.humanize(row["mean"], row["unit"]),
        "of total": "" if row["impact_pct"] is None else f"{row['impact_pct']:+.1f}%",
        "name": row["name"],
        "first run": f"{row['source']} {tags}".rstrip(),
    }
