"""A picture of one function's cost in a series of profiles, with the changes marked."""

from __future__ import annotations

import glob
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ._bundled import recipe
from ._databases import is_database, store_table
from ._load import Source
from ._picture import (
    COLOURS,
    GREY,
    WIDTH,
    Picture,
    Scale,
    document,
    element,
    humanized,
    rule,
    text,
    value_scale,
)
from ._result import Result
from ._session import Database, fetch, plain, session
from ._warnings import warn

LEFT, RIGHT, PLOT = 72, WIDTH - 36, 200
LEAST_RUNS = 10  # pprof_changes needs so many.
MOST_DOTS = 200
MOST_LABELS = 5
MEASURES = {
    "cum": "with what it calls",
    "flat": "by itself",
    "cum_pct": "share, with what it calls",
    "flat_pct": "share, by itself",
}
DAY = 86400
CLOCK_STEPS = [1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 7200, 21600, 43200, DAY]

# A kind is a default sample type, and its latest profile says which other types it has.
STORED = """
WITH kinds(kind) AS (
  SELECT latest.type FROM (SELECT type, profile, max(id) FROM {store} GROUP BY type) AS latest
  CROSS JOIN pprof_sample_types(latest.profile) AS its WHERE :sample_type = its.type)
SELECT profile AS path FROM {store} WHERE type IN kinds OR NOT EXISTS (SELECT 1 FROM kinds)
"""
FILES = """
SELECT path FROM pprof_files(CASE WHEN EXISTS (SELECT 1 FROM pprof_files(:files)) THEN :files
                                  ELSE pprof_raise(pprof_error(:files)) END)
"""
FAULTS = """
SELECT path, its.type, CASE WHEN its.type IS NULL THEN coalesce(error, path || ': no such sample type') END AS fault
FROM pprof_files(:files) LEFT JOIN pprof_sample_types(CASE WHEN error IS NULL THEN path END) AS its
  ON coalesce(:sample_type IN (its.type, position), is_default)
"""
RUNS = "SELECT source, time_nanos, total, unit FROM pprof_runs(:files, :sample_type)"
# A mangled name stands for one symbol, and a demangled one for all its overloads.
CUMS = """
SELECT total FROM pprof_runs(:files, :sample_type,
  CASE pprof_demangle(:function) WHEN :function THEN json_array('demangle', 'callees=' || :function)
                                 ELSE json_array('callees=' || :function) END)
"""
CHECK_NAME = """
SELECT pprof_check_name('function', pprof_demangle(:function), json_group_array(name))
FROM pprof_functions(pprof_readable(:files))
"""
# The function's own changes come first, and then the largest.
CHANGES = """
SELECT run, pprof_demangle(name) AS name, verdict, base_pct, pct,
       pprof_demangle(:function) IN (SELECT pprof_demangle(value) FROM json_each(alike)
                                     UNION SELECT pprof_demangle(name)) AS is_own
FROM pprof_changes(:files, :sample_type)
ORDER BY is_own DESC, abs(impact_pct) DESC, run
"""


class Run(NamedTuple):
    source: str
    time_nanos: int | None
    value: float
    unit: str


class Change(NamedTuple):
    run: int  # The first is 1.
    name: str
    verdict: str
    base_pct: float
    pct: float
    is_own: bool


def history(
    source: Source,
    function: str,
    sample_type: str | int | None = None,
    *,
    measure: str = "cum",
    conn: Database | None = None,
) -> Picture:
    """What `function` cost in each profile of a folder, a glob, a list or a store's database.

    `measure` is cum, flat, cum_pct or flat_pct. The changes that `pprof_changes` finds are marked:
    all of the function's own, and the largest of the others.
    """
    if measure not in MEASURES:
        raise ValueError(f"no measure {measure!r}; there are {', '.join(MEASURES)}")
    files = plain(source)
    if not isinstance(files, str):
        raise TypeError("a history needs a folder, a glob, a list or a store's database")
    files = os.path.expanduser(files)
    is_store = is_database(files)
    if os.path.isdir(files):
        files = os.path.join(glob.escape(files), "**")
    with session(files if is_store else conn) as db:
        listing = STORED.format(store=store_table(db, "main", files)) if is_store else FILES
        values: dict[str, Any] = {"files": files, "function": function, "sample_type": sample_type}
        values["files"] = fetch(db, listing, values)["path"]
        if not values["files"]:
            raise ValueError(f"there is no profile to draw: {files} has none")
        try:
            totals = fetch(db, RUNS, values)
        except sqlite3.OperationalError as error:
            # Only now is it worth reading each profile by itself.
            values["files"] = _usable(db, values, error)
            totals = fetch(db, RUNS, values)
        runs = _runs(db, values, totals, measure)
        changes = []
        if len(runs) >= LEAST_RUNS:
            changes = [Change(*row) for row in fetch(db, CHANGES, values).rows]
        changes = [each for at, each in enumerate(changes) if each.is_own or at < MOST_LABELS]
        top = 54 + 16 * min(len(changes), MOST_LABELS)
        parts = [
            text(8, 16, function, room=80, font_weight="bold", font_size=13),
            text(8, 33, f"{MEASURES[measure]}; {_summary(runs, changes)}"),
            *_plot(db, runs, changes, top),
        ]
    svg = document(f"History of {function}", top + PLOT + 42, parts)
    return Picture(svg, Result.of(["source", "time_nanos", measure, "unit"], runs))


def _usable(db: sqlite3.Connection, values: dict[str, Any], error: Exception) -> list[str]:
    """The files that load and have the sample type. The others are left out with a warning."""
    files = fetch(db, FAULTS, values)
    faults = [fault for fault in files["fault"] if fault]
    types = sorted(set(files["type"]) - {None})
    if not types:
        raise ValueError(f"there is no profile to draw: {error}")
    if len(types) > 1:
        raise ValueError(f"the profiles are of {' and '.join(types)}; choose a sample_type")
    if faults:
        warn([(faults[0], f"the history leaves out {len(faults)} of {len(files['path'])} files")])
    return [path for path, _, fault in files.rows if not fault]


def _runs(
    db: sqlite3.Connection, values: dict[str, Any], totals: Result, measure: str
) -> list[Run]:
    """The function's measure in each of the runs, whose `totals` give their order."""
    if measure.startswith("flat"):  # No filter gives this, so each profile is read by itself.
        trend = fetch(db, recipe("function_trend"), {**values, "files": totals["source"]})
        costs, units = trend["flat"], set(trend["unit"])
        if len(units) > 1:
            raise ValueError(f"the profiles are in {' and '.join(sorted(units))}; measure cum")
    else:
        costs = fetch(db, CUMS, values)["total"]
        if not any(costs):
            fetch(db, CHECK_NAME, values)
    return [
        Run(source, time_nanos, 100 * cost / (total or 1), "percent")
        if measure.endswith("_pct")
        else Run(source, time_nanos, cost, unit)
        for (source, time_nanos, total, unit), cost in zip(totals.rows, costs)
    ]


def _summary(runs: Sequence[Run], changes: Sequence[Change]) -> str:
    count = "1 profile" if len(runs) == 1 else f"{len(runs):,} profiles"
    if len(runs) < LEAST_RUNS:
        return f"{count}, and finding changes takes {LEAST_RUNS}"
    return count if any(each.is_own for each in changes) else f"{count}, and no change of its own"


def _plot(
    db: sqlite3.Connection, runs: Sequence[Run], changes: Sequence[Change], top: int
) -> Iterator[str]:
    unit, bottom = runs[0].unit, top + PLOT

    def spelled(value: float) -> str:
        return f"{value:g}%" if unit == "percent" else humanized(db, value, unit)

    is_timed = all(run.time_nanos for run in runs) and runs[0].time_nanos != runs[-1].time_nanos
    places = [(run.time_nanos or 0) / 1e9 if is_timed else at for at, run in enumerate(runs, 1)]
    x = Scale(places[0], places[-1], LEFT + 8, RIGHT)
    y = value_scale([run.value * 1.05 for run in runs], bottom, top)
    # Sizes are written in multiples of 1024, so only a power of two is a round one.
    step = 2 ** int((y.high - y.low) / 6).bit_length() if unit == "bytes" else y.round_step(7)
    for tick in y.ticks(step):
        yield rule(LEFT, y(tick), RIGHT + 8, y(tick))
        yield text(LEFT - 6, y(tick) + 4, spelled(tick), text_anchor="end")
    for tick, label in _clock_ticks(x) if is_timed else _run_ticks(x):
        yield rule(x(tick), bottom, x(tick), bottom + 5)
        yield text(x(tick), bottom + 18, label, text_anchor="middle")
    axis = f"UTC, from {_utc(x.low, '%Y-%m-%d %H:%M:%S')}" if is_timed else "profile"
    yield text((LEFT + RIGHT) / 2, bottom + 36, axis, text_anchor="middle", font_size=11)

    points = [(x(place), y(run.value)) for place, run in zip(places, runs)]
    yield from _line(points)
    if len(runs) <= MOST_DOTS:
        for (cx, cy), run in zip(points, runs):
            tooltip = f"{run.source}: {spelled(run.value)}"
            yield element("circle", tooltip, cx=cx, cy=cy, r=2.5, fill=COLOURS[0])
    for rank, change in enumerate(changes):
        yield from _mark(change, points[change.run - 1][0], rank, top)


def _line(points: Sequence[tuple[float, float]]) -> Iterator[str]:
    """Points that share a column of pixels are drawn as their mean, on a band of their range."""
    means, ranges = [], []
    for x, column in groupby(points, key=lambda point: round(point[0])):
        ys = [y for _, y in column]
        means.append(f"{x},{sum(ys) / len(ys):.1f}")
        ranges.append(f"M{x},{min(ys)}V{max(ys)}" if len(ys) > 1 else "")
    if any(ranges):
        yield element("path", d="".join(ranges), stroke=COLOURS[0], stroke_opacity=0.35)
    yield element("polyline", points=" ".join(means), fill="none", stroke=COLOURS[0])


def _mark(change: Change, x: float, rank: int, top: int) -> Iterator[str]:
    """Each of the first few changes has a row of its own above the plot, for its label."""
    facts = f" {change.verdict}: {change.base_pct:.1f}% → {change.pct:.1f}%"
    colour = COLOURS[1] if change.is_own else GREY
    style: dict[str, Any] = {
        "stroke": colour,
        "stroke_width": 1.5,
        "stroke_dasharray": "none" if change.is_own else 4,
    }
    yield element("line", change.name + facts, x1=x, y1=top, x2=x, y2=top + PLOT, **style)
    if rank < MOST_LABELS:
        y = top - 8 - 16 * rank
        side, anchor, room = (-8, "end", x) if x > WIDTH / 2 else (8, "start", WIDTH - x)
        yield element("path", d=f"M{x - 4},{y - 8}h8l-4,8z", fill=colour)
        yield text(x + side, y, change.name + facts, room=int(room / 7), text_anchor=anchor)


def _run_ticks(x: Scale) -> list[tuple[float, str]]:
    return [(tick, f"{tick:,.0f}") for tick in x.ticks(max(1, x.round_step(9)))]


def _clock_ticks(x: Scale) -> list[tuple[float, str]]:
    span = x.high - x.low
    days = Scale(0, span / DAY, 0, 1).round_step(7)
    step = next((each for each in CLOCK_STEPS if span <= 7 * each), days * DAY)
    if step >= DAY:
        form = "%Y-%m-%d"
    else:
        form = "%H:%M:%S" if step < 60 else "%H:%M" if span < DAY else "%m-%d %H:%M"
    return [(tick, _utc(tick, form)) for tick in x.ticks(step)]


def _utc(seconds: float, form: str) -> str:
    return time.strftime(form, time.gmtime(seconds))
