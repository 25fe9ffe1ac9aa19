"""`sqlite-pprof SOURCE...`: pprof_top."""

from __future__ import annotations

import os
import re

from .._bundled import recipe_names
from .arguments import Options
from .display import is_exact, show, show_columns, with_place
from .filters import Reader
from .messages import Misuse
from .session import Session

_TOP = "SELECT * FROM pprof_top(:profile, :sample_type, :granularity)"
_BY_CUM = "ORDER BY abs(1.0 * cum) DESC, name, filename, line"
_COLUMNS = "name flat flat_pct cum cum_pct unit"


def run(options: Options) -> None:
    first, *rest = options.words
    if re.fullmatch(r"\w+", first) and not os.path.exists(first):
        if any(re.match(r"\w+=", word) for word in rest):
            raise Misuse(f"no recipe {first!r}; there are {', '.join(recipe_names())}")
        if rest and not options.command:
            raise OSError(f"{first}: no such file or command; `sqlite-pprof --help` lists those")
    session = Session(options)
    rows = session.rows(
        f"{_TOP} {_BY_CUM if options.cum else ''} LIMIT :limit",
        profile=Reader(session, options.words).merged(*options.words),
        sample_type=options.type,
        granularity="lines" if options.lines else None,
        limit=options.limit or (-1 if is_exact(options) else 20),
    )
    if is_exact(options):
        return show_columns(options, _COLUMNS + " filename line" * bool(options.lines), rows)
    columns = []
    for measure in ("flat", "cum"):
        texts = [session.humanize(row[measure], row["unit"]) for row in rows]
        width = max(map(len, texts), default=0)
        columns.append([text.rjust(width) for text in texts])
        columns.append([f"{row[f'{measure}_pct']:5.1f}%" for row in rows])
    lines = list(zip(*columns, map(with_place, rows)))
    show(options, ["flat", "flat%", "cum", "cum%", "name"], lines)
