"""Merging as a tree of tasks."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from dask.delayed import Delayed, delayed

from ._files import File, Paths, ProfileError, Reader, batches, blame, find_files

FAN_IN = 8


class Part(NamedTuple):
    """A profile, and the file that it is or starts with."""

    name: str
    data: bytes


def merge(
    paths: Paths,
    *,
    skip_bad: bool = False,
    files_per_task: int | None = None,
    settings: Mapping[str, int] | None = None,
    storage_options: Mapping[str, Any] | None = None,
) -> Delayed:
    """The sum of the profiles. Its `compute()` gives bytes, which are a source for any query."""
    reader = Reader(skip_bad, settings or {})
    files = find_files(paths, storage_options)
    parts = [delayed(merge_files)(reader, batch) for batch in batches(files, files_per_task)]
    while len(parts) > 1:
        parts = [delayed(merge_parts)(reader, batch) for batch in batches(parts, FAN_IN)]
    result: Delayed = delayed(merged_profile)(parts[0])
    return result


def merge_files(reader: Reader, files: Sequence[File]) -> Part | None:
    with reader.connect() as conn:
        return _sum(conn, [Part(*each) for each in reader.read(conn, files)])


def merge_parts(reader: Reader, parts: Iterable[Part | None]) -> Part | None:
    with reader.connect() as conn:
        return _sum(conn, [part for part in parts if part])


def merged_profile(part: Part | None) -> bytes:
    if not part:
        raise ProfileError("nothing to merge: every file was skipped")
    return part.data


def _sum(conn: sqlite3.Connection, parts: Sequence[Part]) -> Part | None:
    if not parts:
        return None
    current = parts[0]  # the one to blame if SQLite stops

    def take(position: int) -> bytes:
        nonlocal current
        current = parts[position]
        return current.data

    conn.create_function("take", 1, take)
    try:
        ((data,),) = conn.execute(
            "SELECT pprof_merge(take(value)) FROM json_each(?)", (str(list(range(len(parts)))),)
        )
    except sqlite3.Error as error:
        raise ProfileError(blame(current.name, error)) from error
    return Part(parts[0].name, data)
