"""Call graphs that show themselves in a notebook, if Graphviz is installed."""

from __future__ import annotations

import base64
import os
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from ._load import Source
from ._session import Database, drawing


@dataclass(frozen=True)
class CallGraph:
    """A result of `pprof_dot`."""

    dot: str = field(repr=False)

    def render(self, format: str = "svg") -> bytes:
        """The picture, in one of Graphviz's formats."""
        if not shutil.which("dot"):
            raise OSError("drawing a call graph needs Graphviz, whose `dot` is not on the PATH")
        done = subprocess.run(["dot", f"-T{format}"], input=self.dot.encode(), capture_output=True)
        if done.returncode:
            raise ValueError(f"dot: {done.stderr.decode(errors='replace').strip()}")
        return done.stdout

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the format that the name ends in. All but .dot and .gv need Graphviz."""
        format = Path(path).suffix[1:].lower()
        is_source = format in ("dot", "gv", "")
        Path(path).write_bytes(self.dot.encode() if is_source else self.render(format))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if not shutil.which("dot"):
            return {"text/plain": "A call graph. Install Graphviz to see it, or read its `dot`."}
        # As an image, it keeps its ids to itself and shrinks to fit the cell.
        url = "data:image/svg+xml;base64," + base64.b64encode(self.render()).decode()
        return {"text/html": f'<img alt="Call graph" style="max-width:100%" src="{url}">'}


def callgraph(
    source: Source,
    sample_type: str | int | None = None,
    nodes: int = 80,
    *,
    conn: Database | None = None,
) -> CallGraph:
    """The calls among the `nodes` costliest functions of a file, a glob or a profile's bytes.

    `conn` is a connection whose cache and settings to use, in place of the thread's own.
    """
    arguments = {"source": source, "type": sample_type, "nodes": nodes}
    return CallGraph(drawing("pprof_dot(pprof_readable(:source), :type, :nodes)", arguments, conn))
