"""The Datasette plugin. Visitors type the SQL, so the sandbox is on unless configured otherwise."""

import sqlite3
from typing import Any

from datasette import hookimpl

from ._load import configure, load


@hookimpl  # type: ignore[untyped-decorator]
def prepare_connection(conn: sqlite3.Connection, datasette: Any) -> None:
    # Not by database: one connection can see them all, under --crossdb.
    settings = datasette.plugin_config("sqlite-pprof") or {}
    load(conn)
    configure(conn, {"sandbox": True, **settings})
