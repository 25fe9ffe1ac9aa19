"""`sqlite-pprof add DB SOURCE...`."""

from __future__ import annotations

import os
import signal
import sqlite3
from datetime import datetime, timezone
from typing import TYPE_CHECKING

from .._databases import is_database
from .._output import printable
from .archive import Archive, BadProfile, digest_of, version_of
from .arguments import Options, refuse
from .messages import Misuse, complain, counted, name_source, progress, reworded, without_secrets
from .session import Session
from .sources import Profile, Sources, is_url, split_database
from .values import stored_time

if TYPE_CHECKING:
    from .collector import Arrival


def run(options: Options) -> int:
    path, *words = options.words
    words = [word for word in words if not _is_itself(word, path)]  # as in `add h.db *`
    urls = list(dict.fromkeys(filter(is_url, words)))
    _check(options, path, words, urls)
    sources = Sources(Session(options), words, store_flags="since until type")
    job = _Job(sources, path)
    profiles = [each for word in words if not is_url(word) for each in job.profiles(word)]
    if not profiles and not urls:
        return 1
    job.open()
    if urls:
        from .collector import Collector

        collector = Collector(urls, options.every, options.timeout, sources.max_bytes())
    for done, profile in enumerate(profiles):
        if job.stop_signal:
            break
        progress(f"{done} of {len(profiles)}: {profile.name}")
        job.add_file(profile)
    job.archive.commit()
    if urls:
        progress(f"fetching {counted(len(urls), 'URL')}")
        for arrival in collector.arrivals(lambda: bool(job.stop_signal)):
            job.add_arrival(arrival)
    return job.finish()


def _check(options: Options, path: str, words: list[str], urls: list[str]) -> None:
    """Mistakes in the command line are found before the database is touched."""
    if is_url(path) or path == "-" or (os.path.exists(path) and not _can_be_database(path)):
        raise Misuse(f"{path}: not a database; the usage is `sqlite-pprof add DB SOURCE...`")
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise OSError(f"{path}: its folder does not exist")
    if not words:
        raise Misuse(f"{path} cannot be added to itself")
    if len(dict(options.tags or [])) < len(options.tags or []):
        raise Misuse("--tag gives one key twice")
    if not all(map(is_url, words)):
        refuse(options, "every", "is for URLs alone")
    if urls:
        from .fetch import check

        for url in urls:
            check(url)


def _is_itself(word: str, path: str) -> bool:
    database = split_database(word)
    return bool(database and os.path.realpath(database[0]) == os.path.realpath(path))


def _can_be_database(path: str) -> bool:
    return is_database(path) or (os.path.isfile(path) and not os.path.getsize(path))


class _Job:
    def __init__(self, sources: Sources, path: str):
        self._sources = sources
        self._session = sources.session
        self._options = sources.session.options
        self._path = path
        self._failed = self._deleted = 0
        self._deleted_before = ""
        self._failures: dict[str, str] = {}  # It has the latest of each URL that is failing.
        self.stop_signal = 0

    def profiles(self, word: str) -> list[Profile]:
        """A folder may hold the database itself."""
        path = os.path.realpath(self._path)
        own_files = {path + ending for ending in ("", "-journal", "-wal", "-shm")}
        own_names = set(map(os.path.basename, own_files))
        try:
            if store := self._sources.store(word):
                return store.profiles(self._options.type, of_all_kinds=True)
            return [
                each
                for each in self._sources.loose_profiles(word)
                if os.path.basename(each.name) not in own_names
                or os.path.realpath(each.name) not in own_files
            ]
        except (OSError, ValueError, sqlite3.Error) as error:
            self._fail(str(error))
            return []

    def open(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._stop)
        self.archive = Archive(self._session, self._path)

    def _stop(self, number: int, _frame: object) -> None:
        """The first signal lets what is in hand be committed, and a second ends the process."""
        self.stop_signal = number
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, signal.SIG_DFL)

    def add_file(self, profile: Profile) -> None:
        """A file that changes meanwhile is refused, as its digest may not be that of its row."""
        try:
            before = version_of(profile)
            if self._add(profile, digest_of(profile)) and version_of(profile) != before:
                self.archive.take_back_last()
                self._fail(f"{profile.name}: it is still being written; add it once it is whole")
        except BadProfile as error:
            self._fail(str(error))
        self.archive.commit_if_due()

    def add_arrival(self, arrival: Arrival) -> None:
        """A URL that keeps failing for one cause is reported once, and again when it is back."""
        name = without_secrets(arrival.url)
        try:
            if isinstance(arrival.result, OSError):
                raise BadProfile(str(arrival.result))
            self._add_fetched(Profile(arrival.result, name), arrival.time)
            if self._failures.pop(arrival.url, None):
                complain(f"{arrival.time[:19]} UTC: {name}: it works again")
            self._expire()
        except BadProfile as error:
            cause = reworded(str(error))
            if self._failures.get(arrival.url) != cause:
                complain(f"{arrival.time[:19]} UTC: {cause}" if self._options.every else cause)
            self._failures[arrival.url] = cause
            self._failed += 1
        self.archive.commit()
        progress(self._summary())

    def _add_fetched(self, profile: Profile, time: str) -> None:
        self.archive.begin()
        has_time = self._has_time(profile)
        # Each turn is an observation, even if nothing has changed. Only its time can show a repeat.
        digest = digest_of(profile) if has_time or not self._options.every else None
        self._add(profile._replace(time=None if has_time else time), digest)

    def _add(self, profile: Profile, digest: bytes | None) -> bool:
        """Tells whether the profile was new."""
        if digest and self.archive.passes_over(digest):
            return False
        if self._options.symbols or self._options.binary:
            profile = self._with_symbols(profile)
        name_source(profile.source, profile.name)
        self.archive.add(profile, digest)
        return True

    def _has_time(self, profile: Profile) -> bool:
        name_source(profile.source, profile.name)
        try:
            timed = "SELECT time_nanos NOT NULL FROM pprof_info(:source)"
            return bool(self._session.value(timed, source=profile.source))
        except sqlite3.OperationalError as error:
            raise BadProfile(str(error)) from None

    def _with_symbols(self, profile: Profile) -> Profile:
        """The result is no longer a file, so the store could not fall back on the file's time."""
        try:
            named = self._sources.with_symbols(profile)
        except sqlite3.OperationalError as error:
            raise BadProfile(str(error)) from None
        if profile.time or not os.path.isfile(profile.name) or self._has_time(named):
            return named
        modified = datetime.fromtimestamp(os.path.getmtime(profile.name), timezone.utc)
        return named._replace(time=stored_time(modified))

    def _fail(self, message: str) -> None:
        self._failed += 1
        complain(message)

    def _expire(self) -> None:
        if self._options.keep:
            count, self._deleted_before = self.archive.expire(self._options.keep)
            self._deleted += count

    def finish(self) -> int:
        """The exit status. A run that was stopped, or found nothing to add, deletes nothing."""
        if (self.archive.added or self.archive.had) and not self.stop_signal:
            self._expire()
        self.archive.commit()
        progress("")
        print(printable(self._summary()))
        if self._options.every:
            return 0
        return 128 + self.stop_signal if self.stop_signal else int(self._failed > 0)

    def _summary(self) -> str:
        facts = [
            (True, f"{self._path}: added {counted(self.archive.added, 'profile')}"),
            (self.archive.had, f"passed over {self.archive.had} that it had"),
            (self._failed, f"{self._failed} failed"),
            (self._deleted, f"deleted {self._deleted} from before {self._deleted_before[:19]} UTC"),
        ]
        return "; ".join(text for count, text in facts if count)
