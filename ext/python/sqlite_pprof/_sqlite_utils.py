"""The sqlite-utils plugin."""

import sqlite3
import warnings

from sqlite_utils import hookimpl

from ._load import load


@hookimpl
def prepare_connection(conn: sqlite3.Connection) -> None:
    try:
        load(conn)
    except sqlite3.NotSupportedError as error:  # no reason to break every other use of sqlite-utils
        warnings.warn(f"sqlite-pprof is not loaded: {error}", stacklevel=1)
