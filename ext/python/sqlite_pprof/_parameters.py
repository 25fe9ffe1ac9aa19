"""Named parameters: which a query has, and how their values are bound."""

from __future__ import annotations

import functools
import os
import re
import sqlite3
from collections.abc import Mapping
from typing import Any

from ._bundled import recipe, recipe_names

# Only the last alternative is a parameter; the others pass over comments and quotes.
_TOKEN = re.compile(
    r"""--.*|/\*[\s\S]*?\*/|'[^']*'|"[^"]*"|`[^`]*`|\[[^]]*]|(?<!\w)[:@$](\w+)""",
)
_UNDECODED = re.compile("[\udc80-\udcff]")


class Parameters(dict[str, Any]):
    """Named parameters of which those left out are NULL, as a recipe's optional ones may be.

    A misspelt name is refused, since its parameter would silently keep its default.
    """

    def __missing__(self, name: str) -> None:
        # Any driver calls this, but none shows us the query, so only a near miss can be told.
        if name in _names_in_recipes():
            import difflib  # which is slow to import

            for near in difflib.get_close_matches(name, self.keys() - _names_in_recipes(), 1, 0.8):
                raise sqlite3.ProgrammingError(f"no parameter {near!r}; did you mean {name!r}?")
        return None

    def check_against(self, sql: str) -> None:
        """Refuses a name that `sql` lacks, if one that it has is left out."""
        known = names_in(sql)
        if not all(name in self for name in known):
            for name in self:
                if name not in known:
                    raise sqlite3.ProgrammingError(no_parameter(name, known))


def names_in(sql: str) -> list[str]:
    """The query's named parameters, each once and without its colon."""
    return list(dict.fromkeys(filter(None, _TOKEN.findall(sql))))


@functools.cache
def _names_in_recipes() -> frozenset[str]:
    return frozenset(name for each in recipe_names() for name in names_in(recipe(each)))


def no_parameter(name: str, known: list[str]) -> str:
    return f"no parameter {name!r}; there are: {', '.join(known) or 'none'}"


def with_raw_paths(sql: str, values: Mapping[str, Any]) -> tuple[str, Parameters]:
    """The same query and values, in a form that can bind file names that are not UTF-8.

    sqlite3 refuses such a str, and takes bytes for a BLOB, so the query casts them back to TEXT.
    """
    raw = {
        name: os.fsencode(value)
        for name, value in values.items()
        if isinstance(value, str) and _UNDECODED.search(value)
    }
    cast = _TOKEN.sub(
        lambda token: f"CAST({token[0]} AS TEXT)" if token[1] in raw else token[0], sql
    )
    return cast, Parameters({**dict.fromkeys(names_in(sql)), **values, **raw})
