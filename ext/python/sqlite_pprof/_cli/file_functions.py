"""The shell's readfile() and writefile(), for the SQL that the user typed and no other.

Python cannot mark a function as direct-only, and trusted_schema stops neither every CHECK nor
FTS4's `uncompress`. So the functions have names that no database can know, and the user's calls
are rewritten to those.
"""

from __future__ import annotations

import os
import re
import sqlite3
from typing import Any, Callable

# Only the last alternative is a call; the others pass over comments and quotes.
_CALL = re.compile(
    r"""--.*|/\*[\s\S]*?\*/|'[^']*'|"[^"]*"|`[^`]*`|\[[^]]*]|\b(readfile|writefile)(?=\s*\()""",
    re.IGNORECASE,
)


class FileFunctions:
    def __init__(self, conn: sqlite3.Connection):
        self.failure: OSError | None = None  # sqlite3 only says that a function has failed.
        self._suffix = f"_{os.urandom(16).hex()}"
        conn.create_function(f"readfile{self._suffix}", 1, self._noting_failure(_read))
        conn.create_function(f"writefile{self._suffix}", 2, self._noting_failure(_write))

    def enabled_in(self, sql: str) -> str:
        return _CALL.sub(lambda token: token[0] + self._suffix * bool(token[1]), sql)

    def as_typed(self, text: str) -> str:
        return text.replace(self._suffix, "")

    def _noting_failure(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(path: object, *rest: object) -> Any:
            try:
                return None if path is None else function(str(path), *rest)
            except OSError as error:
                self.failure = error
                raise

        return call


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def _write(path: str, value: object) -> int:
    data = value if isinstance(value, bytes) else b"" if value is None else str(value).encode()
    with open(path, "wb") as file:
        return file.write(data)
