"""`sqlite-pprof sql QUERY name=value ...`."""

from __future__ import annotations

import sqlite3
import sys

from .._parameters import statements_in
from .arguments import Options
from .file_functions import FileFunctions
from .messages import keep_advice_in_sql
from .queries import deliver, parameters_of
from .session import Session
from .values import typed


def run(options: Options) -> None:
    sql, *words = options.words
    if sql == "-":
        sql = sys.stdin.buffer.read().decode("utf-8-sig")
    if options.type is not None:
        words.append(f"sample_type={options.type}")
    parameters = {
        name: "/dev/stdin" if value == "-" else typed(value)
        for name, value in parameters_of(sql, words, "a database goes after --database").items()
    }
    keep_advice_in_sql()
    session = Session(options)
    files = FileFunctions(session.conn)
    for statement in statements_in(sql):
        try:
            cursor = session.execute(files.enabled_in(statement), **parameters)
            rows = cursor.fetchall()
        except sqlite3.Error as error:
            raise files.failure or ValueError(files.as_typed(str(error))) from None
        if cursor.description:
            deliver(options, [files.as_typed(column[0]) for column in cursor.description], rows)
