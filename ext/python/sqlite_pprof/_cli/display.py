"""Printing rows: exactly for programs, or laid out for people."""

from __future__ import annotations

import sys
from collections.abc import Collection, Sequence
from typing import TypeVar

from .._output import Rows, as_csv, as_json, as_table
from .arguments import Options
from .session import Row

T = TypeVar("T")


def write(text: str) -> None:
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()


def save(path: str, data: bytes) -> None:
    """Writes the file of -o, which is standard output for `-`."""
    with open(sys.stdout.fileno() if path == "-" else path, "wb", closefd=path != "-") as file:
        file.write(data)


def is_exact(options: Options) -> bool:
    return bool(options.csv or options.json)


def show(options: Options, names: Sequence[str], rows: Rows) -> None:
    write((as_csv if options.csv else as_json if options.json else as_table)(names, rows))


def show_columns(options: Options, names: str, rows: Sequence[Row]) -> None:
    show(options, names.split(), [[row[name] for name in names.split()] for row in rows])


def table(rows: Sequence[dict[str, str]], left: Collection[str] = ("name",)) -> str:
    """Quantities that are already text, aligned to the right. `left` are the other columns."""
    names = list(rows[0])
    widths = {name: max(len(name), *(len(row[name]) for row in rows)) for name in names}

    def cell(name: str, text: str) -> str:
        return text if name in left else text.rjust(widths[name])

    header = [cell(name, name) for name in names]
    return as_table(header, [[cell(name, row[name]) for name in names] for row in rows])


def first(rows: Sequence[T], limit: int | None) -> Sequence[T]:
    """The rows that -n leaves."""
    return rows if limit in (None, -1) else rows[:limit]


def with_place(row: Row) -> str:
    """A function's name, and its line if the row is of one."""
    return f"{row['name']} {row['filename']}:{row['line']}" if row["line"] else str(row["name"])
