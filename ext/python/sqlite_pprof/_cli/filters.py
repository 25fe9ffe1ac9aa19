"""SOURCEs as a query's arguments: demangled, and filtered as the flags say."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress

from .arguments import FILTERS
from .messages import name_of, name_source, warn, without_secrets
from .session import Session
from .sources import Profile, Sources

_MANGLED = """SELECT EXISTS (
  SELECT 1 FROM pprof_functions(:source) WHERE pprof_demangle(name) <> name)"""
_HAS_LABEL = "SELECT EXISTS (SELECT 1 FROM pprof_labels(:source) WHERE key = :key)"
_IS_EMPTY = "SELECT samples = 0 FROM pprof_info(:source)"


class Reader:
    def __init__(
        self,
        session: Session,
        words: Sequence[str],
        *,
        demangles: bool = True,
        by_lines: bool = False,
    ):
        """`words` are all the command's SOURCEs. `by_lines` makes each line a function."""
        self._session = session
        self.sources = Sources(session, words)
        self.filters = _filters(session) + ["lines"] * by_lines
        # Names are demangled first, so that patterns match what is shown.
        self._options = ["demangle"] * demangles + self.filters
        self.found: list[list[Profile]] = []  # It has the profiles of each source that was made.

    def whole(self, *words: str) -> str | bytes:
        """One source for all of `words`, unfiltered."""
        profiles = self._find(words)
        if len(profiles) == 1:
            return profiles[0].source
        return self.sources.listed(profiles, _name(words))

    def filtered(self, source: str | bytes, *, with_times: bool = False) -> str | bytes:
        """What the filters leave of a source. Without times, the copy is far smaller."""
        session = self._session
        if not self.filters and not (self._options and session.value(_MANGLED, source=source)):
            return source
        sums = [] if with_times else ["taghide=^timestamp$", "sum"]
        copy: bytes = session.call("pprof_filter", source, *self._options, *sums)
        if self.filters and session.value(_IS_EMPTY, source=copy):
            warn(f"{name_of(source)}: no sample passes the filters")
        name_source(copy, name_of(source))
        return copy

    def merged(self, *words: str) -> str | bytes:
        return self.filtered(self.whole(*words))

    def runs(self, *words: str) -> str:
        """A list of the profiles, unfiltered, for a table that takes `run_filters`."""
        runs = self.found[-1] = self._as_items(self._find(words))
        tags = map(json.loads, {each.tags for each in runs})
        services = sorted({str(each["service"]) for each in tags if "service" in each})
        if len(services) > 1:
            warn(
                f"{_name(words)}: the runs are of the services {', '.join(services)};"
                f" choose one, as with --tag service={services[0]}"
            )
        return self._list(runs, words)

    @property
    def run_filters(self) -> str:
        """The argument `filter_options` of the tables of runs."""
        return json.dumps(self._options, ensure_ascii=False)

    def filtered_files(self, word: str) -> str:
        """A list of the profiles, each filtered by itself and with its own time and name.

        One that does not load is passed on for the query to report.
        """
        files = self._as_items(self._find([word]))
        if self.filters:
            whole = self._list(files, [word])
            files = self._as_items(self._filtered_file(each, whole) for each in files)
        return self._list(files, [word])

    def _find(self, words: Sequence[str]) -> list[Profile]:
        self.found.append([each for word in words for each in self.sources.profiles(word)])
        return self.found[-1]

    def _as_items(self, profiles: Iterable[Profile]) -> list[Profile]:
        return [each._replace(source=self.sources.item(each)) for each in profiles]

    def _list(self, items: Sequence[Profile], words: Sequence[str]) -> str:
        """A lone profile is passed as it is, since it holds its runs in the label `run`."""
        return str(items[0].source) if len(items) == 1 else self.sources.listed(items, _name(words))

    def _filtered_file(self, file: Profile, whole: str) -> Profile:
        if self._session.call("pprof_error", file.source):
            return file
        options = [self._for_file(each, file, whole) for each in self._options]
        return file._replace(source=self._session.call("pprof_filter", file.source, *options))

    def _for_file(self, option: str, file: Profile, whole: str) -> str:
        """An idle run may lack a label that the others have, which is no mistake of the user's."""
        name, *key_and_values = option.split("=", 2)
        if name in ("tagfocus", "tagignore") and len(key_and_values) == 2:
            key = key_and_values[0]
            value = self._session.value
            with suppress(sqlite3.OperationalError):
                if not value(_HAS_LABEL, source=file.source, key=key):
                    if value(_HAS_LABEL, source=whole, key=key):
                        # Then no sample matches: the first drops all, and the second none.
                        return "ignore=^" if name == "tagfocus" else "ignore="
        return option


def _name(words: Sequence[str]) -> str:
    return without_secrets(words[0]) + " and the rest" * (len(words) > 1)


def _filters(session: Session) -> list[str]:
    """The options of pprof_filter that the flags stand for."""
    options = []
    for name in FILTERS:
        given = getattr(session.options, name)
        if given is True:
            options.append(name)
        elif given is not None:
            options += [
                f"{name}={value}" for value in ([given] if isinstance(given, str) else given)
            ]
    return options
