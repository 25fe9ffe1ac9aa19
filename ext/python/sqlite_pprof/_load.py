"""Loading the extension into a connection."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Callable, Union

from ._bundled import use_extension
from ._warnings import Connection

if TYPE_CHECKING:
    import apsw

Source = Union[
    str, "os.PathLike[str]", Iterable[Union[str, "os.PathLike[str]"]], bytes, bytearray, memoryview
]


def connect(database: str | os.PathLike[str] = ":memory:", **kwargs: Any) -> sqlite3.Connection:
    """`sqlite3.connect`, with the extension loaded.

    Unless a `factory` is given, it binds a Path or a list of them as a source, and a defect in a
    profile that a query uses is a ProfileWarning.
    """
    conn: sqlite3.Connection = sqlite3.connect(database, **{"factory": Connection, **kwargs})
    try:
        load(conn)
    except BaseException:
        conn.close()
        raise
    return conn


def load(conn: sqlite3.Connection | apsw.Connection) -> None:
    """Adds the tables and functions to a connection. Doing so again changes nothing.

    Whether the connection may load other extensions stays as it was.
    """
    if hasattr(conn, "load_extension"):
        _load_by_driver(conn.load_extension, conn.enable_load_extension)
    elif hasattr(conn, "loadextension"):  # an older apsw
        _load_by_driver(conn.loadextension, conn.enableloadextension)  # type: ignore[union-attr]
    elif isinstance(conn, sqlite3.Connection):
        from ._fallback import load_by_ctypes  # not every Python has ctypes

        load_by_ctypes(conn)
    else:
        raise TypeError(f"expected a sqlite3 or apsw connection, not {type(conn).__name__}")


def _load_by_driver(load_file: Callable[[str], None], allow: Callable[[bool], None]) -> None:
    try:
        return use_extension(load_file)
    except Exception as error:  # the only way to learn that loading is off
        if "not authorized" not in str(error):
            raise
    allow(True)
    try:
        use_extension(load_file)
    finally:
        allow(False)


def configure(conn: sqlite3.Connection, settings: Mapping[str, int]) -> None:
    """Applies pprof_config's settings; the sandbox last, as it freezes the others."""
    for key in sorted(settings, key=lambda key: key == "sandbox"):
        conn.execute("SELECT pprof_config(?, ?)", (key, settings[key])).fetchall()
