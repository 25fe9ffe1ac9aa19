"""A command's connection."""

from __future__ import annotations

import sqlite3
import warnings
from typing import Any

from .._load import connect
from .._parameters import with_raw_paths
from .._warnings import Connection
from .arguments import Options

Row = dict[str, Any]


class Session:
    """It lasts until the process ends. `settings` are those of `sqlite3.connect`."""

    def __init__(self, options: Options, **settings: Any):
        self.options = options
        database = options.database or ":memory:"
        # URIs are on for attaching read-only, but the user's word is a path.
        path = f"./{database}" if database.startswith("file:") else database
        settings = {"isolation_level": None, "uri": True, "timeout": 30, **settings}
        self.conn = connect(path, **settings)
        self.conn.text_factory = lambda text: text.decode(errors="surrogateescape")
        if options.max_bytes:
            self.value("SELECT pprof_config('max_bytes', :limit)", limit=options.max_bytes)

    def execute(self, sql: str, /, **parameters: object) -> sqlite3.Cursor:
        """Parameters that are left out are NULL."""
        return self.conn.execute(*with_raw_paths(sql, parameters))

    def rows(self, sql: str, /, **parameters: object) -> list[Row]:
        cursor = self.execute(sql, **parameters)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row)) for row in cursor.fetchall()]

    def tell_warnings(self) -> None:
        """A statement that returns no rows and names no table of ours leaves them untold."""
        if isinstance(self.conn, Connection):
            self.conn.warn_of_news()

    def probe(self, sql: str, /, **parameters: object) -> list[Row]:
        """Rows about profiles that the user did not ask for, and so without their warnings."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            rows = self.rows(sql, **parameters)
            self.call("pprof_clear_warnings")
        return rows

    def value(self, sql: str, /, **parameters: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.execute(sql, **parameters).fetchall()
        return rows[0][0] if rows else None

    def call(self, function: str, *arguments: object) -> Any:
        """The result of an SQL function."""
        parameters = {f"a{at}": argument for at, argument in enumerate(arguments)}
        marks = ", ".join(f":{name}" for name in parameters)
        return self.value(f"SELECT {function}({marks})", **parameters)

    def type_name(self, source: str | bytes, sample_type: object) -> str:
        """The name of a sample type that may have been given by its position."""
        query = "SELECT type FROM pprof_sample_types(:source) WHERE :type IN (type, position)"
        return str(self.value(query, source=source, type=sample_type))

    def humanize(self, value: float, unit: str, *, signed: bool = False) -> str:
        return "+" * (signed and value > 0) + str(self.call("pprof_humanize", value, unit))
