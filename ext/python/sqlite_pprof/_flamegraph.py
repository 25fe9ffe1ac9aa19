"""Flame graphs that show themselves in a notebook."""

from __future__ import annotations

import html
import os
import re
from dataclasses import dataclass, field

from ._load import Source
from ._picture import save_svg
from ._session import Database, drawing


@dataclass(frozen=True)
class FlameGraph:
    """A result of `pprof_flamegraph`."""

    svg: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the SVG, which any browser opens. Refuses the name of another kind of picture."""
        save_svg(path, self.svg, "a flame graph is SVG; draw it with static=True,")

    def _repr_html_(self) -> str:
        # A frame of its own lets its script run. A tall graph scrolls inside it, where its controls
        # can follow.
        height = re.search(r'<svg\b[^>]*\sheight="([\d.]+)', self.svg)
        page = f"<!DOCTYPE html><style>body{{margin:0}}body>svg{{display:block}}</style>{self.svg}"
        return (
            '<iframe title="Flame graph" sandbox="allow-scripts"'
            ' style="width:100%;max-height:800px;border:0"'
            f' height="{height[1] if height else 500}" srcdoc="{html.escape(page)}"></iframe>'
        )


def flamegraph(
    source: Source,
    sample_type: str | int | None = None,
    base: Source | None = None,
    *,
    title: str | None = None,
    width: int | None = None,
    static: bool = False,
    absolute: bool = False,
    conn: Database | None = None,
) -> FlameGraph:
    """Draws a file, a glob or a profile's bytes; with `base`, coloured by the change from that.

    Without a `width`, in pixels, it fills the page. A `static` graph has no script or controls.
    With `absolute`, the colours go by the change in cost, not in share.
    `conn` is a connection whose cache and settings to use, in place of the thread's own.
    """
    settings = {"title": title, "width": width}
    options = {name: f"{name}={value}" for name, value in settings.items() if value is not None}
    flags = {"static": static, "absolute": absolute}
    options.update({name: name for name, is_set in flags.items() if is_set})
    rest = "".join(f", :{name}" for name in options)
    call = f"pprof_flamegraph(pprof_readable(:source), :type, pprof_readable(:base){rest})"
    arguments = {"source": source, "type": sample_type, "base": base, **options}
    return FlameGraph(drawing(call, arguments, conn))
