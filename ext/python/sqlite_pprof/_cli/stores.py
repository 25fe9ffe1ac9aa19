"""A store's database as a SOURCE. It is opened read-only, and may be a stranger's."""

from __future__ import annotations

import os
import sqlite3
from argparse import ArgumentTypeError
from collections import Counter
from pathlib import Path

from .._databases import store_table
from . import values
from .messages import Misuse, counted
from .session import Row, Session
from .sources import Profile

_LEFT_MIDWAY = (
    "a writer was killed midway, and a reader may not undo its work;"
    " the next `add` does, or `sqlite-pprof sql 'PRAGMA quick_check' --database {}`"
)
_TAG_VALUE = (
    "CASE WHEN tag.type IN ('true', 'false') THEN tag.type ELSE CAST(tag.value AS TEXT) END"
)


class Store:
    """`view` names a TEMP view of the rows that the flags and DB@PART choose, of all kinds."""

    def __init__(self, session: Session, word: str, path: str, part: str, *, by_tag: bool):
        self._session = session
        self.name = word
        self.path = path
        conditions = self._conditions(part, by_tag)
        try:
            self._table = self._attach()
        except sqlite3.Error as error:
            cause = (
                _LEFT_MIDWAY.format(path)
                if "readonly" in str(error) and os.path.exists(f"{path}-journal")
                else error
            )
            raise ValueError(f"{path}: {cause}") from None
        self.view = f"temp.store_{session.value('SELECT count(*) FROM temp.sqlite_master')}"
        where = " AND ".join(conditions) or "TRUE"
        session.execute(f"CREATE VIEW {self.view} AS SELECT * FROM {self._table} WHERE {where}")

    def _attach(self) -> str:
        path = Path(self.path).resolve()
        schemas = self._session.rows("PRAGMA database_list")
        schema = next((each["name"] for each in schemas if each["file"] == str(path)), None)
        if not schema:
            schema = f"db{len(schemas)}"
            self._session.execute(f"ATTACH :uri AS {schema}", uri=f"{path.as_uri()}?mode=ro")
        return store_table(self._session.conn, schema, self.path)

    def _conditions(self, part: str, by_tag: bool) -> list[str]:
        options = self._session.options
        tags = list(options.tags or []) if by_tag else []
        limits = [(">=", options.since), ("<", options.until)]
        try:
            for term in filter(None, part.split(",")):
                since, dots, until = term.partition("..")
                if "=" in term:
                    tags.append(values.tag(term))
                elif dots:
                    limits += [(">=", since and values.moment(since))]
                    limits += [("<", until and values.moment(until))]
                else:
                    raise ArgumentTypeError(f"expected KEY=VALUE or SINCE..UNTIL, not {term!r}")
        except ArgumentTypeError as error:
            raise Misuse(f"{self.name}: {error}") from None
        conditions = [f"time {operator} '{time}'" for operator, time in limits if time]
        for key in dict(tags):
            wanted = ", ".join(self._session.call("quote", value) for k, value in tags if k == key)
            conditions.append(
                f"""EXISTS (SELECT 1 FROM json_each(tags) AS tag
                    WHERE tag.key = {self._session.call("quote", key)} AND {_TAG_VALUE} IN ({wanted}))"""
            )
        return conditions

    def profiles(self, sample_type: object, *, of_all_kinds: bool = False) -> list[Profile]:
        """The chosen profiles that have the sample type, oldest first."""
        rows = self._session.rows(f"SELECT * FROM {self.view} ORDER BY time, id")
        if not rows:
            raise ValueError(f"{self.name}: {self._why_none()}")
        if isinstance(sample_type, str) or not of_all_kinds:
            kinds = self._kinds_with(sample_type, rows)
            rows = [row for row in rows if row["type"] in kinds]
        return [
            Profile(
                row["profile"], row["name"] or f"{self.path}#{row['id']}", row["tags"], row["time"]
            )
            for row in rows
        ]

    def _kinds_with(self, sample_type: object, rows: list[Row]) -> list[object]:
        """A kind is a default sample type. Its latest profile says which other types it has."""
        # A profile without a type has no samples, so it is only taken where there is no other.
        typed = [row for row in rows if row["type"] is not None] or rows
        latest = {row["type"]: row["profile"] for row in typed}
        if len(latest) == 1:
            return list(latest)
        if sample_type in latest:
            return [sample_type]
        query = "SELECT type FROM pprof_sample_types(:profile) WHERE NOT is_default"
        others = {
            kind: [row["type"] for row in self._session.probe(query, profile=profile)]
            for kind, profile in latest.items()
        }
        if kinds := [kind for kind in others if sample_type in others[kind]]:
            return kinds
        counts = Counter(row["type"] for row in rows)
        listed = "".join(
            f"\n  -t {kind}: {counted(counts[kind], 'profile')}"
            + (f", also with {', '.join(types)}" if types else "")
            for kind, types in others.items()
        )
        problem = "it holds several kinds of profile"
        if isinstance(sample_type, str):
            problem = f"no sample type {sample_type!r}"
        raise ValueError(f"{self.name}: {problem}; choose one:{listed}")

    def _why_none(self) -> str:
        session = self._session
        whole = session.rows(f"SELECT min(time) AS first, max(time) AS last FROM {self._table}")[0]
        if not whole["first"]:
            return "the store is empty"
        tags = session.rows(
            f"""SELECT tag.key || '=' || {_TAG_VALUE} AS tag FROM {self._table}, json_each(tags) AS tag
                WHERE tag.type <> 'null' GROUP BY 1 ORDER BY max(time) DESC, 1 LIMIT 21"""
        )
        listed = ", ".join([row["tag"] for row in tags[:20]] + ["..."] * (len(tags) > 20))
        return (
            f"no profile is chosen; the store's are from {whole['first'][:19]} to"
            f" {whole['last'][:19]} UTC, with {f'the tags {listed}' if tags else 'no tags'}"
        )
