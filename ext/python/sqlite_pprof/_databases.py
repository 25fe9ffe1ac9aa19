"""Finding the store in a database, which may be a stranger's."""

from __future__ import annotations

import os
import re
import sqlite3

# The whole statement must match: any other table could have paths in its column `profile`.
_STORE = (
    r"""CREATE VIRTUAL TABLE (?:\w+|"(?:[^"]|"")*"|'(?:[^']|'')*'|`[^`]*`|\[[^]]*])"""
    r"""\s*USING\s*["'`[]?pprof_store["'`\]]?\s*(?:\(\s*\))?"""
)


def is_database(path: str) -> bool:
    """Only a regular file is looked into, since a pipe can be read but once."""
    try:
        if not os.path.isfile(path):
            return False
        with open(path, "rb") as file:
            return file.read(16) == b"SQLite format 3\0"
    except OSError:  # The extension gives the cause when it meets the file.
        return False


def stores_in(conn: sqlite3.Connection, schema: str, path: str) -> list[str]:
    """Refuses a database whose own tables would answer in place of those that we ask."""
    tables = conn.execute(
        f"SELECT name, sql FROM {schema}.sqlite_master WHERE type IN ('table', 'view')"
    ).fetchall()
    modules = [name for (name,) in conn.execute("PRAGMA module_list")]
    ours = {"json_each", *(name for name in modules if name.startswith("pprof_"))} - {"pprof_store"}
    for name, _ in tables:
        if str(name).lower() in ours:
            raise ValueError(f"{path}: its table {name} would hide the one of that name")
    return [name for name, sql in tables if re.fullmatch(_STORE, str(sql), re.IGNORECASE)]


def store_table(conn: sqlite3.Connection, schema: str, path: str) -> str:
    """The store called `profiles`, or else the only one, as a query names it."""
    names = stores_in(conn, schema, path)
    if not names:
        raise ValueError(f"{path}: the database has no store; `sqlite-pprof add` makes one")
    if len(names) > 1 and "profiles" not in names:
        raise ValueError(
            f"{path}: the database has the stores {', '.join(names)}, and none is called"
            " profiles; choose their rows in SQL"
        )
    name = "profiles" if "profiles" in names else names[0]
    return f'''{schema}."{name.replace('"', '""')}"'''
