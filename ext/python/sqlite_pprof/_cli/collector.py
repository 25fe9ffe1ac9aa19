"""Fetching URLs side by side, once or again and again."""

from __future__ import annotations

import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timezone
from typing import NamedTuple

from .fetch import fetch
from .messages import described
from .values import stored_time


class Arrival(NamedTuple):
    url: str
    time: str  # This is when it was asked for.
    result: bytes | OSError


class Collector:
    def __init__(
        self, urls: Sequence[str], every: float | None, timeout: float | None, max_bytes: int
    ):
        self._every = every
        self._limits = timeout, max_bytes
        self._count = len(urls)
        # While the database is busy, profiles wait here. Once it is full, fetching waits too.
        self._arrivals: queue.Queue[Arrival] = queue.Queue(60 * len(urls))
        for url in urls:
            threading.Thread(target=self._follow, args=[url], daemon=True).start()

    def arrivals(self, is_stopped: Callable[[], bool]) -> Iterator[Arrival]:
        """Those that have come when it is stopped are still given, but no other is waited for."""
        given = 0
        while not is_stopped() and (self._every or given < self._count):
            try:
                yield self._arrivals.get(timeout=0.1)
                given += 1
            except queue.Empty:
                pass
        for _ in range(self._arrivals.qsize()):
            yield self._arrivals.get()

    def _follow(self, url: str) -> None:
        due = time.monotonic()
        while True:
            now = stored_time(datetime.now(timezone.utc))
            try:
                self._arrivals.put(Arrival(url, now, fetch(url, *self._limits)))
            except Exception as error:  # Nothing may end the thread in silence.
                self._arrivals.put(Arrival(url, now, OSError(described(error))))
            if not self._every:
                return
            due = max(due + self._every, time.monotonic())  # Turns that were missed are dropped.
            time.sleep(max(0, due - time.monotonic()))
