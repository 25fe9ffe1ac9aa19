"""Telling the user what `pprof_warnings` holds."""

from __future__ import annotations

import sqlite3
import sys
import warnings
from collections.abc import Iterator, Sequence
from types import FrameType
from typing import Any

from ._output import printable
from ._parameters import Parameters, bindable_row

_END = object()


class ProfileWarning(UserWarning):
    """A profile has a defect that was tolerated, such as missing symbols or a cut-off end."""


def warnings_of(conn: sqlite3.Connection) -> list[tuple[str, str]]:
    """Each warning's source and message, whatever factories the connection has."""
    cursor = sqlite3.Cursor(conn)
    rows = cursor.execute("SELECT source, message FROM pprof_warnings")
    return [(_text(source), _text(message)) for source, message in rows]


def _text(value: str | bytes) -> str:
    return value.decode() if isinstance(value, bytes) else str(value)


def _is_ours(frame: FrameType) -> bool:
    module = frame.f_globals
    return module.get("__package__") == __package__ or module.get("__name__") == "contextlib"


def warn(found: Sequence[tuple[str, str]]) -> None:
    """Issues the warnings in the name of the code that called this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and _is_ours(frame):
        frame, level = frame.f_back, level + 1
    for source, message in found:
        warnings.warn(printable(f"{source}: {message}"), ProfileWarning, stacklevel=level)


class Cursor(sqlite3.Cursor):
    """Warns after a statement's first row, and after its last, for which it may read more files."""

    def execute(self, sql: str, parameters: Any = (), /) -> Cursor:
        if isinstance(parameters, Parameters):
            parameters.check_against(sql)
        try:
            return super().execute(sql, bindable_row(parameters))
        finally:
            if self.description or "pprof_" in str(sql).lower():  # a plain INSERT stays quick
                self._warn()

    def executemany(self, sql: str, rows: Any, /) -> Cursor:
        try:
            return super().executemany(sql, map(bindable_row, rows))
        finally:
            self._warn()

    def fetchall(self) -> list[Any]:
        rows = super().fetchall()
        self._warn()
        return rows

    def fetchmany(self, size: int | None = None) -> list[Any]:
        rows = super().fetchmany(self.arraysize if size is None else size)
        if not rows:
            self._warn()
        return rows

    def fetchone(self) -> Any:
        row = super().fetchone()
        if row is None:
            self._warn()
        return row

    def __iter__(self) -> Iterator[Any]:  # type: ignore[override]
        yield from iter(self.__next__, _END)
        self._warn()

    def _warn(self) -> None:
        if isinstance(self.connection, Connection):
            self.connection.warn_of_news()


class Connection(sqlite3.Connection):
    """Issues each of its profiles' warnings once, as a ProfileWarning."""

    _told: frozenset[tuple[str, str]] = frozenset()

    def cursor(self, factory: Any = Cursor) -> Any:
        return super().cursor(factory)

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        cursor: Cursor = self.cursor()
        return cursor.execute(sql, parameters)

    def executemany(self, sql: str, rows: Any, /) -> sqlite3.Cursor:
        cursor: Cursor = self.cursor()
        return cursor.executemany(sql, rows)

    def executescript(self, script: str, /) -> sqlite3.Cursor:
        try:
            return super().executescript(script)
        finally:
            self.warn_of_news()

    def warn_of_news(self) -> None:
        try:
            found = warnings_of(self)
        except sqlite3.Error:  # An authorizer or an interrupt must not cost the query its result.
            return
        news = [each for each in found if each not in self._told]
        self._told = frozenset(found)
        warn(news)
