"""Parameters: which a query has, and how their values are bound."""

from __future__ import annotations

import functools
import json
import os
import re
import sqlite3
from collections.abc import Iterator, Mapping
from typing import Any

from ._bundled import recipe, recipe_names

# Only the last two alternatives are parameters; the others pass over comments and quotes.
_TOKEN = re.compile(
    r"""--.*|/\*[\s\S]*?\*/|'[^']*'|"[^"]*"|`[^`]*`|\[[^]]*]|(?<!\w)[:@$](\w+)|\?\d*""",
)
_UNDECODED = re.compile("[\udc80-\udcff]")
_NATIVE = frozenset([str, int, float, bytes, type(None)])


def bindable(value: Any) -> Any:
    """A Path as its text, and several sources as a JSON list. The user's own adapters come first."""
    if type(value) in _NATIVE or (type(value), sqlite3.PrepareProtocol) in sqlite3.adapters:
        return value
    if isinstance(value, os.PathLike):
        return _spelled(value)
    if isinstance(value, (set, frozenset)):
        value = sorted(value, key=str)
    if isinstance(value, (list, tuple, Iterator)):
        return json.dumps([_spelled(item) for item in value], ensure_ascii=False)
    return value


def _spelled(item: Any) -> Any:
    """The extension takes \\xNN for a byte of a file's name that is not UTF-8."""
    if isinstance(item, (str, os.PathLike)):
        return os.fsencode(item).decode(errors="backslashreplace")
    if isinstance(item, bytes):
        raise TypeError("a list of sources holds paths or stored profiles, not bytes")
    return item


def bindable_row(values: Any) -> Any:
    """The values for one execution of a statement."""
    if type(values) is dict:
        return {name: bindable(value) for name, value in values.items()}
    if isinstance(values, (list, tuple)) and not _NATIVE.issuperset(map(type, values)):
        return [bindable(value) for value in values]
    return values


class Parameters(dict[str, Any]):
    """Named parameters of which those left out are NULL, as a recipe's optional ones may be.

    A misspelt name is refused, since its parameter would silently keep its default. A Path or a
    list of them is bound as a source.
    """

    def __getitem__(self, name: str) -> Any:
        return bindable(super().__getitem__(name))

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


def statements_in(sql: str) -> Iterator[str]:
    """sqlite3 takes one at a time. The last may be empty."""
    start = 0
    for semicolon in re.finditer(";", sql):
        if sqlite3.complete_statement(statement := sql[start : semicolon.end()]):
            yield statement
            start = semicolon.end()
    yield sql[start:]


def names_in(sql: str) -> list[str]:
    """The query's named parameters, each once and without its colon."""
    return list(dict.fromkeys(filter(None, _TOKEN.findall(sql))))


def taking_filters(recipe: str) -> str:
    """The recipe with `:filters` in place of each `NULL /* or :filters */`, and so on.

    A ready query cannot gain a parameter, since drivers make their callers bind every one.
    """
    return re.sub(r":?\w+ /\* or (:\w+) \*/", r"\1", recipe)


def count_positions(sql: str) -> int:
    """How many values the query's `?` and `?N` take."""
    count = 0
    for token in _TOKEN.finditer(sql):
        if token[0].startswith("?"):
            count = max(count, int(token[0][1:] or count + 1))
    return count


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
