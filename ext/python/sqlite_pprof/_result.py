"""The rows of a query, in the form that pandas takes and a notebook shows."""

from __future__ import annotations

import html
from collections.abc import Sequence
from typing import Any, NoReturn

from ._output import as_table, table_cell

SHOWN_ROWS = 50
# Without these classes, Jupyter takes what lies between two dollar signs for mathematics.
PLAIN_TEXT = 'class="tex2jax_ignore mathjax_ignore"'


class Result(dict[str, list[Any]]):
    """A list of values for each column's name. `pandas.DataFrame` takes it as it is."""

    @classmethod
    def of(cls, names: Sequence[str], rows: Sequence[Sequence[Any]]) -> Result:
        """A name that repeats gets `:1`, `:2` and so on, as it does in a subquery."""
        result = cls()
        for position, name in enumerate(names):
            key, repeats = name, 0
            while key in result:
                repeats += 1
                key = f"{name}:{repeats}"
            result[key] = [row[position] for row in rows]
        return result

    @property
    def rows(self) -> list[tuple[Any, ...]]:
        return list(zip(*self.values()))

    def __missing__(self, name: object) -> NoReturn:
        raise KeyError(f"no column {name!r}; there are {', '.join(self)}, and .rows has the rows")

    def __repr__(self) -> str:
        return (as_table(list(self), self._shown_rows()) if self else "") + self._extent()

    def _repr_html_(self) -> str:
        rows = self._shown_rows()
        sides = [
            "left" if any(isinstance(row[position], str) for row in rows) else "right"
            for position in range(len(self))
        ]

        def line(tag: str, values: Sequence[Any]) -> str:
            cells = (
                f'<{tag} style="text-align:{side}">{html.escape(table_cell(value))}</{tag}>'
                for side, value in zip(sides, values)
            )
            return f"<tr>{''.join(cells)}</tr>"

        return (
            f"<div {PLAIN_TEXT}><table><thead>{line('th', list(self))}</thead>"
            f"<tbody>{''.join(line('td', row) for row in rows)}</tbody></table>"
            f"<small>{self._extent()}</small></div>"
        )

    def _shown_rows(self) -> list[list[Any]]:
        return [
            [f"({len(value)} bytes)" if isinstance(value, bytes) else value for value in row]
            for row in zip(*(column[:SHOWN_ROWS] for column in self.values()))
        ]

    def _extent(self) -> str:
        count = max(map(len, self.values()), default=0)
        if count > SHOWN_ROWS:
            return f"the first {SHOWN_ROWS} of {count:,} rows"
        return "1 row" if count == 1 else f"{count} rows"
