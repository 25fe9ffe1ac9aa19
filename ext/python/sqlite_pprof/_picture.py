"""Charts as SVG: what the timeline and the history share."""

from __future__ import annotations

import html
import math
import os
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ._output import printable
from ._result import PLAIN_TEXT, Result
from ._session import fetch

WIDTH = 760
# Each of these has a contrast of 3 or more on both white and black.
COLOURS = ["#2f7ed8", "#d9640f", "#1a9960", "#b054c9", "#b08900", "#159aad", "#dc4a7a"]
GREY = "#787878"

# A file of one of these names would be taken for what it is not.
_OTHER_FORMATS = ".avif .bmp .eps .gif .ico .jpeg .jpg .pdf .png .ps .svgz .tif .tiff .webp".split()


@dataclass(frozen=True)
class Picture:
    """A chart that shows itself in a notebook. `data` has the numbers that it draws."""

    svg: str = field(repr=False)
    data: Result = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the SVG, which any browser opens. Refuses the name of another kind of picture."""
        save_svg(path, self.svg, "the picture is SVG;")

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_html_(self) -> str:
        # As a part of the page, it has tooltips and takes the theme's colour for its text.
        themed = self.svg.replace(
            "<svg", '<svg style="color:inherit;max-width:100%;height:auto"', 1
        )
        return f"<div {PLAIN_TEXT}>{themed}</div>"


def save_svg(path: str | os.PathLike[str], svg: str, refusal: str) -> None:
    target = Path(path)
    if target.suffix.lower() in _OTHER_FORMATS:
        raise ValueError(
            f"{target}: {refusal} save it as .svg, and convert that with rsvg-convert or ImageMagick"
        )
    target.write_bytes(svg.encode())


@dataclass(frozen=True)
class Scale:
    """Maps the values from `low` to `high` onto the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(self.start + share * (self.end - self.start), 1)

    def round_step(self, most: int) -> float:
        """The least of 1, 2 or 5 times a power of ten that gives at most `most` intervals."""
        least = (self.high - self.low) / most or 1
        power: float = 10 ** math.floor(math.log10(least))
        return next(each * power for each in (1, 2, 5, 10) if each * power >= least)

    def ticks(self, step: float) -> list[float]:
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [count * step for count in range(first, last + 1)]


def value_scale(values: Sequence[float], bottom: float, top: float) -> Scale:
    """A vertical scale that includes 0."""
    low, high = min([0, *values]), max([0, *values])
    return Scale(low, high if high > low else 1, bottom, top)


def humanized(db: sqlite3.Connection, value: float, unit: str) -> str:
    return str(fetch(db, "SELECT pprof_humanize(?, ?) AS text", [value, unit])["text"][0])


def document(title: str, height: float, parts: Iterable[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        f' viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{_escaped(title)}" color="{GREY}"'
        f' fill="currentColor" font-family="sans-serif" font-size="12">{"".join(parts)}</svg>'
    )


def element(tag: str, tooltip: str = "", content: str = "", **attributes: object) -> str:
    """`content` and `tooltip` are text, whatever they hold. An `_` in an attribute stands for `-`."""
    listed = "".join(f' {name.replace("_", "-")}="{value}"' for name, value in attributes.items())
    title = f"<title>{_escaped(tooltip)}</title>" if tooltip else ""
    return f"<{tag}{listed}>{title}{_escaped(content)}</{tag}>"


def text(x: float, y: float, words: str, room: int = 100, **attributes: object) -> str:
    """Words of over `room` characters lose their middle, and have a tooltip with the whole."""
    shown = printable(words)
    if len(shown) <= room:
        return element("text", "", shown, x=x, y=y, **attributes)
    short = f"{shown[: room // 2 - 1]}…{shown[-room // 2 :]}"
    return element("text", words, short, x=x, y=y, **attributes)


def rule(x1: float, y1: float, x2: float, y2: float) -> str:
    """A faint line, for a grid."""
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=GREY, stroke_opacity=0.3)


def _escaped(words: str) -> str:
    # XML has no way to write the last two code points of the plane.
    return html.escape(printable(words)).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
