"""The store that `add` writes to, and its memory of what it has been given."""

from __future__ import annotations

import hashlib
import json
import math
import os
import re
import sqlite3
import time
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from pathlib import Path

from .._databases import stores_in
from .messages import complain
from .session import Session
from .sources import Profile
from .values import stored_time

_COMMIT_SECONDS = 1
_PATIENCE_SECONDS = 60

# The digests are beside the store, so that its tags stay the user's. One whose row has been
# deleted counts for nothing.
_TABLES = (
    "CREATE VIRTUAL TABLE IF NOT EXISTS archive.profiles USING pprof_store",
    """CREATE TABLE IF NOT EXISTS archive.added_profiles(
         digest BLOB PRIMARY KEY, profile TEXT NOT NULL) WITHOUT ROWID""",
)
_HAS = """SELECT 1 FROM archive.added_profiles AS added CROSS JOIN archive.profiles AS stored
WHERE digest = :digest AND stored.profile = added.profile"""
_INSERT = """INSERT INTO archive.profiles(profile, name, time, tags)
VALUES (:source, :name, :time, json_patch(:own_tags, :tags))"""
# Where either row has no digest, having come by SQL or from a store, its time and stacks must tell.
_TWINS = """SELECT new.id, new.profile, CASE WHEN :last_old NOT NULL THEN (
  SELECT old.profile FROM archive.profiles AS old
  WHERE old.time = new.time AND +old.id <= :last_old AND old.total = new.total
    AND (new.id NOT IN (SELECT value FROM json_each(:with_digest))
         OR old.profile NOT IN (SELECT profile FROM archive.added_profiles))
    AND pprof_folded(old.profile) = pprof_folded(new.profile)) END AS twin
FROM archive.profiles AS new WHERE new.id >= :first"""
_DELETE = "DELETE FROM archive.profiles WHERE id = :id"
_LAST = "SELECT id FROM archive.profiles ORDER BY id DESC LIMIT 1"


class BadProfile(Exception):
    """This profile was not stored, but others can be."""


class Archive:
    def __init__(self, session: Session, path: str):
        """Makes the database and its store if need be."""
        self._session = session
        self._path = path
        self._tags = json.dumps(dict(session.options.tags or []), ensure_ascii=False)
        self._began = 0.0
        self._new_ids: list[int] = []  # These two are of the rows of this transaction.
        self._new_digests: dict[bytes, int] = {}
        self.added = self.had = 0
        session.execute("PRAGMA busy_timeout = 500")
        self._patiently("ATTACH :uri AS archive", uri=Path(path).resolve().as_uri())
        # The file is then written only by a commit, so readers wait less and a kill rarely hits it.
        self._patiently("PRAGMA archive.cache_spill = OFF")
        self.begin()
        is_taken = "SELECT 1 FROM archive.sqlite_master WHERE name = 'profiles' COLLATE NOCASE"
        stores = [name.lower() for name in stores_in(session.conn, "archive", path)]
        if session.value(is_taken) and "profiles" not in stores:
            raise ValueError(f"{path}: its `profiles` is not a store; give another database")
        for statement in _TABLES:
            session.execute(statement)
        self._last_old = session.value(_LAST)
        self.commit()

    def passes_over(self, digest: bytes) -> bool:
        """Tells whether it has that profile, and counts it if so."""
        self.begin()
        has = digest in self._new_digests or bool(self._session.value(_HAS, digest=digest))
        self.had += has
        return has

    def add(self, profile: Profile, digest: bytes | None) -> None:
        self.begin()
        try:
            row = self._session.execute(
                _INSERT,
                source=profile.source,
                name=profile.name,
                time=profile.time,
                own_tags=profile.tags,
                tags=self._tags,
            ).lastrowid
        except sqlite3.Error as error:
            if not self._session.conn.in_transaction:  # The database has failed, as on a full disk.
                raise OSError(f"{self._path}: {error}") from None
            raise BadProfile(str(error).removeprefix("profiles: ")) from None
        self._session.tell_warnings()
        self.added += 1
        self._new_ids.append(row or 0)
        if digest:
            self._new_digests[digest] = self._new_ids[-1]

    def take_back_last(self) -> None:
        """Undoes the `add` that came just before."""
        last = self._new_ids.pop()
        self._new_digests = {digest: id for digest, id in self._new_digests.items() if id != last}
        self._session.execute(_DELETE, id=last)
        self.added -= 1

    def _settle(self) -> None:
        """Saves the new rows' digests, and takes back the rows that prove to have been there."""
        if not self._new_ids:
            return
        session = self._session
        digests = {id: digest for digest, id in self._new_digests.items()}
        arguments = {"first": self._new_ids[0], "last_old": self._last_old}
        rows = session.probe(_TWINS, **arguments, with_digest=json.dumps(list(digests)))
        for row in rows:
            if row["twin"]:
                session.execute(_DELETE, id=row["id"])
                self.added -= 1
                self.had += 1
        known = [
            (digests[row["id"]], row["twin"] or row["profile"])
            for row in rows
            if row["id"] in digests
        ]
        session.conn.executemany("REPLACE INTO archive.added_profiles VALUES (?, ?)", known)
        self._new_ids.clear()
        self._new_digests.clear()

    def expire(self, seconds: float) -> tuple[int, str]:
        """Deletes what is older. Returns how many that were, and from before which time."""
        self.begin()
        self._settle()
        execute = self._session.execute
        limit = stored_time(datetime.now(timezone.utc) - timedelta(seconds=seconds))
        old = "FROM archive.profiles WHERE time < :limit"
        if count := self._session.value(f"SELECT count(*) {old}", limit=limit):
            forget = f"DELETE FROM archive.added_profiles WHERE profile IN (SELECT profile {old})"
            execute(forget, limit=limit)
            execute(f"DELETE {old}", limit=limit)
        return count, limit

    def commit_if_due(self) -> None:
        if time.monotonic() - self._began >= _COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        if self._session.conn.in_transaction:
            self._settle()
            self._patiently("COMMIT")

    def begin(self) -> None:
        if not self._session.conn.in_transaction:
            self._patiently("BEGIN IMMEDIATE")
            self._began = time.monotonic()

    def _patiently(self, sql: str, **parameters: object) -> None:
        """Waits while another process has the database: for a minute, or with --every for good."""
        start = time.monotonic()
        patience = math.inf if self._session.options.every else _PATIENCE_SECONDS
        has_told = False
        while True:
            try:
                self._session.execute(sql, **parameters)
                return
            except sqlite3.Error as error:
                if "database is locked" not in str(error) or time.monotonic() > start + patience:
                    raise OSError(f"{self._path}: {error}") from None
            if not has_told and time.monotonic() > start + 2:
                complain(f"{self._path} is busy; waiting for it (Ctrl-C twice gives up)")
                has_told = True
            time.sleep(0.05)


def digest_of(profile: Profile) -> bytes | None:
    """What tells a file from all others, by whichever path it comes. A stored profile has none."""
    digest = hashlib.sha256()
    if isinstance(profile.source, bytes):
        digest.update(profile.source)
    elif profile.time:
        return None
    else:
        try:
            with open(_real_path(profile.source), "rb", buffering=0) as file:
                while piece := file.read(1 << 18):
                    digest.update(piece)
        except OSError as error:
            raise BadProfile(f"{profile.name}: {error.strerror}") from None
    return digest.digest()[:16]


def version_of(profile: Profile) -> tuple[int, int] | None:
    """What changes as a file is written to. Anything but a file has None."""
    with suppress(OSError):
        if isinstance(profile.source, str):
            status = os.stat(_real_path(profile.source))
            return status.st_size, status.st_mtime_ns
    return None


def _real_path(path: str) -> bytes:
    """pprof_files spells the bytes of a name that are not UTF-8 as \\xNN."""
    spelled = os.fsencode(os.path.expanduser(path))
    if os.path.exists(spelled):
        return spelled
    return re.sub(rb"\\x([0-9a-fA-F]{2})", lambda byte: bytes([int(byte[1], 16)]), spelled)
