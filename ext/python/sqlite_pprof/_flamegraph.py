"""Flame graphs that show themselves in a notebook."""

from __future__ import annotations

import html
import os
import re
import sqlite3
from contextlib import closing, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Union

from ._load import connect

Source = Union[str, "os.PathLike[str]", bytes, bytearray, memoryview]


@dataclass(frozen=True)
class FlameGraph:
    """A result of `pprof_flamegraph`."""

    svg: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the SVG, which any browser opens."""
        Path(path).write_text(self.svg, "utf-8")

    def _repr_html_(self) -> str:
        # A frame of its own lets its script run, and keeps its ids and styles from other graphs.
        height = re.search(r'<svg\b[^>]*\sheight="([\d.]+)', self.svg)
        page = f"<!DOCTYPE html><style>body{{margin:0}}body>svg{{display:block}}</style>{self.svg}"
        return (
            '<iframe title="Flame graph" sandbox="allow-scripts" style="width:100%;border:0"'
            f' height="{height[1] if height else 500}" srcdoc="{html.escape(page)}"></iframe>'
        )


def flamegraph(
    source: Source,
    sample_type: str | int | None = None,
    base: Source | None = None,
    *,
    conn: sqlite3.Connection | None = None,
) -> FlameGraph:
    """Draws a file, a glob or a profile's bytes; with `base`, coloured by the change from that.

    `conn` is a connection whose cache and settings to use, in place of a new one.
    """
    arguments = [
        os.fspath(each) if isinstance(each, os.PathLike) else each
        for each in (source, sample_type, base)
    ]
    with nullcontext(conn) if conn else closing(connect()) as db:
        cursor = db.cursor()
        cursor.row_factory = None
        (svg,) = cursor.execute("SELECT pprof_flamegraph(?, ?, ?)", arguments).fetchone()
    if svg is None:
        raise ValueError("there is no profile to draw: the source is None")
    return FlameGraph(svg)
