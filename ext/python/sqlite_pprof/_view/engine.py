"""The one connection, on which queries from any thread take turns."""

from __future__ import annotations

import sqlite3
import threading
import time
from collections import defaultdict
from contextlib import closing
from itertools import islice
from typing import Callable

from .._parameters import statements_in
from .wire import Query, Table

_INSTRUCTIONS_PER_POLL = 1000  # The extension counts 10 ms of its own work as about that many.
_SECONDS_PER_LOOK = 0.005
_SECONDS_TO_CLOSE = 2


class Engine:
    def __init__(self, conn: sqlite3.Connection):
        """`conn` must allow any thread."""
        conn.text_factory = lambda text: text.decode(errors="replace")
        self._conn = conn
        self._turn = threading.Lock()
        self._is_closing = False

    def run(self, query: Query, is_abandoned: Callable[[], bool]) -> Table:
        """The rows of the last statement that has columns. An abandoned query is interrupted."""
        next_look = 0.0

        def should_stop() -> bool:
            nonlocal next_look
            if time.monotonic() < next_look:
                return False
            if self._is_closing or is_abandoned():
                return True
            next_look = time.monotonic() + _SECONDS_PER_LOOK
            return False

        values = defaultdict(lambda: None, query.values)
        table = Table()
        # A transaction ends with its query, as it would keep `add` from writing to the store.
        with self._turn, self._conn:
            # Unlike interrupt(), a handler can neither come too early nor reach the next query.
            self._conn.set_progress_handler(should_stop, _INSTRUCTIONS_PER_POLL)
            for sql in statements_in(query.sql):
                if should_stop():
                    raise sqlite3.OperationalError("interrupted")
                # A cursor that was left at its limit would keep the database locked.
                with closing(self._conn.execute(sql, values)) as cursor:
                    rows = list(islice(cursor, query.limit))
                    if cursor.description:
                        table = Table([column[0] for column in cursor.description], rows, sql)
        return table

    def close(self) -> None:
        """Stops the running query. One that waits for a locked database is left behind."""
        self._is_closing = True
        if self._turn.acquire(timeout=_SECONDS_TO_CLOSE):
            self._conn.close()
            self._turn.release()
