"""Loading on a Python that was built without `enable_load_extension`, as pyenv's are.

We call the entry point ourselves, which takes the connection's handle and SQLite's table of
functions. SQLite shows both to an automatic extension. One is registered just while we open a
connection of our own, and it only watches: other threads' connections gain nothing from it.
"""

from __future__ import annotations

import _sqlite3
import ctypes
import functools
import sqlite3
import sys
import threading
from contextlib import closing
from typing import Callable

from ._bundled import use_extension

ADVICE = (
    "this Python cannot load SQLite extensions; install one that can (from Homebrew, conda-forge,"
    " uv or your Linux distribution), or `pip install apsw` and pass an apsw connection to load()"
)

EntryPoint = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)
_lock = threading.Lock()
_api_of_handle: dict[int | None, int | None] = {}


def _note(handle: int, _error: int, api: int | None) -> int:
    _api_of_handle[handle] = api
    return 0


# Never freed: another thread may be about to call it when it is cancelled.
_watcher = EntryPoint(_note)


def load_by_ctypes(conn: sqlite3.Connection) -> None:
    conn.cursor().close()  # fails if the connection is closed, or another thread's
    with _lock:
        load = _loader()
    load(conn)


def _handle(conn: sqlite3.Connection) -> int | None:
    """CPython keeps the `sqlite3 *` in the object's first field, which _loader() verifies."""
    return ctypes.c_void_p.from_address(id(conn) + object.__basicsize__).value


def _sqlite_library() -> ctypes.CDLL:
    library = ctypes.CDLL(getattr(_sqlite3, "__file__", None))
    if sys.implementation.name != "cpython" or not hasattr(library, "sqlite3_auto_extension"):
        raise sqlite3.NotSupportedError(ADVICE)
    return library


@functools.cache
def _loader() -> Callable[[sqlite3.Connection], None]:
    sqlite = _sqlite_library()
    sqlite.sqlite3_auto_extension(_watcher)
    try:
        probe = sqlite3.connect(":memory:")
    finally:
        sqlite.sqlite3_cancel_auto_extension(_watcher)
    with closing(probe):
        # NULL if SQLite itself was built without extensions, as Apple's is.
        api = _api_of_handle.get(_handle(probe))
        if not api:
            raise sqlite3.NotSupportedError(ADVICE)

        def open_file(path: str) -> Callable[[sqlite3.Connection], None]:
            entry_point = EntryPoint(("sqlite3_pprof_init", ctypes.CDLL(path)))
            load = functools.partial(_call, sqlite, entry_point, api)
            load(probe)  # claims the file for this copy of SQLite
            return load

        return use_extension(open_file)


def _call(
    sqlite: ctypes.CDLL, entry_point: Callable[..., int], api: int, conn: sqlite3.Connection
) -> None:
    error = ctypes.c_char_p()
    if entry_point(_handle(conn), ctypes.byref(error), api):
        message = (error.value or b"out of memory").decode()
        sqlite.sqlite3_free(error)
        raise sqlite3.OperationalError(message)
