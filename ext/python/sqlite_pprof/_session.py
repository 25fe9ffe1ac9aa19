"""The connection on which `query`, `recipe` and the pictures do their work."""

from __future__ import annotations

import datetime
import os
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Union

from ._load import connect
from ._parameters import bindable, with_raw_paths
from ._result import Result
from ._warnings import Connection, warn, warnings_of

Database = Union[sqlite3.Connection, str, "os.PathLike[str]"]

_threads = threading.local()


class _Own:
    """A thread's own connection, whose cache keeps profiles decoded from one call to the next."""

    def __init__(self) -> None:
        self.process = os.getpid()
        # The thread that closes it need not be the one that used it.
        self.conn = connect(
            factory=sqlite3.Connection, isolation_level=None, check_same_thread=False
        )

    def __del__(self) -> None:
        if hasattr(self, "conn"):
            self.conn.close()


def _own_connection() -> sqlite3.Connection:
    own: _Own | None = getattr(_threads, "own", None)
    if own is None or own.process != os.getpid():  # SQLite's connections do not survive a fork.
        own = _threads.own = _Own()
    own.conn.execute("SELECT pprof_clear_warnings()").fetchall()
    return own.conn


@contextmanager
def session(conn: Database | None) -> Iterator[sqlite3.Connection]:
    """Gives `conn`, or else the thread's own connection, and issues its warnings afterwards.

    A database's path is opened read-only for the while.
    """
    with ExitStack() as stack:
        if isinstance(conn, (str, os.PathLike)):
            uri = f"{Path(conn).expanduser().resolve(strict=True).as_uri()}?mode=ro"
            conn = stack.enter_context(closing(connect(uri, uri=True)))
        db = conn or _own_connection()
        try:
            yield db
        finally:
            if not isinstance(db, Connection):
                warn(warnings_of(db))


def plain(value: Any) -> Any:
    """A value as it is bound, also one out of a DataFrame: sqlite3 takes NumPy's for BLOBs."""
    if isinstance(value, datetime.date):
        return str(value)
    is_array = hasattr(value, "tolist") and not isinstance(value, memoryview)
    return bindable(value.tolist() if is_array else value)


def fetch(db: sqlite3.Connection, sql: str, values: Mapping[str, Any] | Sequence[Any]) -> Result:
    """Runs one statement, whatever row factory `db` has. Named values that are left out are NULL."""
    with closing(db.cursor()) as cursor:
        cursor.row_factory = None
        if isinstance(values, Mapping):
            cursor.execute(*with_raw_paths(sql, {name: plain(values[name]) for name in values}))
        else:
            cursor.execute(sql, [plain(value) for value in values])
        return Result.of([column[0] for column in cursor.description or ()], cursor.fetchall())


def drawing(call: str, arguments: Mapping[str, object], conn: Database | None) -> str:
    """What the SQL `call` of a drawing function gives."""
    with session(conn) as db:
        text: str | None = fetch(db, f"SELECT {call} AS text", arguments)["text"][0]
    if text is None:
        raise ValueError("there is no profile to draw: the source is None")
    return text
