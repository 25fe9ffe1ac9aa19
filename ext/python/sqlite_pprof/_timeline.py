"""A picture of a profile's cost over time, with a lane for each of its hottest functions."""

from __future__ import annotations

import json
import math
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, cycle
from typing import Any, NamedTuple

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

LEFT, RIGHT = 24, WIDTH - 24
LANE, BARS = 62, 36  # A lane's height includes its bars and its label.

# An interval has several samples, or the bars would show the sampler's beat.
INTERVALS = """
SELECT slot, from_second, to_second, timeline.total, timeline.unit, last_slot
FROM pprof_info(pprof_readable(:profile)) AS info
CROSS JOIN pprof_timeline(info.profile, NULL, :type, max(10, min(samples / 3, 200)), :options) AS timeline
"""
HOTTEST = "SELECT name FROM pprof_top({}, :type) WHERE flat <> 0 LIMIT :limit"
CHECKED = """
SELECT pprof_check_name('functions', pprof_demangle(:name), json_group_array(name)) AS name
FROM pprof_top(pprof_readable(:profile), :type)
"""


class Lane(NamedTuple):
    name: str
    totals: list[int]  # It has one for each interval.


def timeline(
    source: Source,
    sample_type: str | int | None = None,
    *,
    functions: int | str | Iterable[str] = 6,
    idle: bool = True,
    between: tuple[float | None, float | None] | None = None,
    conn: Database | None = None,
) -> Picture:
    """The total over time, and below it the cost of some functions, with what they call.

    `functions` are their names, or how many of the hottest to take. `idle=False` leaves out the
    samples of frames such as Node's (idle), and `between` zooms in on the seconds from and to.
    """
    options = [] if idle else ["noidle"]
    if between:
        options.append("between=" + ",".join("" if end is None else f"{end:f}" for end in between))
    profile = {"profile": plain(source), "type": sample_type}
    with session(conn) as db:

        def intervals(*more: str) -> Result:
            return fetch(db, INTERVALS, {**profile, "options": json.dumps([*options, *more])})

        whole = intervals()
        if not whole.rows:
            left = f" are left by {' and '.join(options)}" if options else ""
            raise ValueError(f"there is no timeline to draw: no samples with a timestamp{left}")
        edges, unit = _edges(whole), whole["unit"][0]
        lanes = [_lane("total" if idle else "total, without idle time", whole, edges)]
        for name in _names(db, profile, functions, options):
            lanes.append(_lane(name, intervals(f"callees={name}"), edges))
        svg = document("Timeline", 48 + LANE * len(lanes), _parts(db, lanes, edges, unit))
    names = ["second", "total", *(lane.name for lane in lanes[1:])]
    return Picture(svg, Result.of(names, list(zip(edges, *(lane.totals for lane in lanes)))))


def _edges(intervals: Result) -> list[float]:
    """The second at which each interval starts, and that at which the last one ends."""
    slot, start, end, _, _, last = intervals.rows[0]
    width = round(end - start, 9)
    return [round(start + (each - slot) * width, 9) for each in range(last + 2)]


def _lane(name: str, intervals: Result, edges: Sequence[float]) -> Lane:
    totals = dict(zip(intervals["slot"], intervals["total"]))
    return Lane(name, [totals.get(slot, 0) for slot in range(len(edges) - 1)])


def _names(
    db: sqlite3.Connection,
    profile: dict[str, Any],
    wanted: int | str | Iterable[str],
    options: Sequence[str],
) -> list[str]:
    if not isinstance(wanted, int):
        names = [wanted] if isinstance(wanted, str) else wanted
        return [fetch(db, CHECKED, {**profile, "name": name})["name"][0] for name in names]
    if wanted < 0:
        raise ValueError("functions must be names, or a number that is 0 or more")
    values = {f"option{position}": option for position, option in enumerate(options)}
    source = "pprof_readable(:profile)"
    if options:
        source = f"pprof_filter({source}, :{', :'.join(values)}, 'taghide=.', 'sum')"
    return fetch(db, HOTTEST.format(source), {**profile, **values, "limit": wanted})["name"]


def _parts(
    db: sqlite3.Connection, lanes: Sequence[Lane], edges: Sequence[float], unit: str
) -> Iterator[str]:
    x = Scale(edges[0], edges[-1], LEFT, RIGHT)
    bottom = LANE * len(lanes)
    step = x.round_step(8)
    decimals = max(0, -math.floor(math.log10(step)))
    for tick in x.ticks(step):
        yield rule(x(tick), bottom, x(tick), bottom + 5)
        yield text(x(tick), bottom + 18, f"{tick:.{decimals}f}s", text_anchor="middle")
    width = humanized(db, round((edges[1] - edges[0]) * 1e9), "nanoseconds")
    caption = f"A bar is {width}. Functions include what they call, and share one scale."
    yield text(LEFT, bottom + 40, caption, font_size=11)

    whole = sum(map(abs, lanes[0].totals)) or 1
    of_functions = [total for lane in lanes[1:] for total in lane.totals]
    for place, (lane, colour) in enumerate(zip(lanes, chain([GREY], cycle(COLOURS)))):
        base = LANE * (place + 1)
        y = value_scale(of_functions if place else lane.totals, base, base - BARS)
        cost = humanized(db, sum(lane.totals), unit)
        share = f", {sum(lane.totals) / whole:.1%}" if place else ""
        peak = humanized(db, max(lane.totals, key=abs), unit)
        yield element("rect", x=LEFT, y=base - BARS - 14, width=9, height=9, fill=colour)
        yield text(LEFT + 14, base - BARS - 5, lane.name, room=64)
        yield text(RIGHT, base - BARS - 5, f"{cost}{share}; peak {peak}", text_anchor="end")
        yield rule(LEFT, y(0), RIGHT, y(0))
        tops = "".join(f"V{y(total)}H{x(end)}" for total, end in zip(lane.totals, edges[1:]))
        yield element("path", lane.name, d=f"M{LEFT},{y(0)}{tops}V{y(0)}Z", fill=colour)
