"""SOURCEs as a query's argument: demangled, and filtered as the flags say."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress

from .arguments import FILTERS
from .messages import name_source, warn, without_secrets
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
        self._demangles = demangles
        self.sources = Sources(session, words)
        self.filters = _filters(session) + ["lines"] * by_lines
        self.counts: list[int] = []  # It has the number of profiles in each source that was made.
        self.tags: dict[object, str] = {}  # It has the tags of each run, by its item in the list.

    def merged(self, *words: str, with_times: bool = False) -> str | bytes:
        """One source for all of `words`. Without times, a filtered copy is far smaller."""
        profiles, name = self._profiles(words)
        source = profiles[0].source if len(profiles) == 1 else self.sources.listed(profiles, name)
        if filters := self._filters_for(source):
            sums = [] if with_times else ["taghide=^timestamp$", "sum"]
            source = self._session.call("pprof_filter", source, *filters, *sums)
            name_source(source, name)
            self._warn_if_empty(source, name)
        return source

    def runs(self, *words: str, skips_bad: bool = False) -> str:
        """A list of the profiles, each filtered by itself and with its own time and name.

        With `skips_bad`, one that does not load is passed on for the query to report.
        """
        profiles, name = self._profiles(words)
        profiles = self._as_items(profiles)
        runs = self._list(profiles, name)
        if filters := self._filters_for(runs, may_fail=True):
            filtered = (self._filtered(each, filters, runs, skips_bad) for each in profiles)
            runs = self._list(self._as_items(filtered), name)
        return runs

    def runs_and_options(self, *words: str) -> tuple[str, str]:
        """The same for a table that takes `options`, which saves a copy of each run."""
        profiles, name = self._profiles(words)
        profiles = self._as_items(profiles)
        self.tags.update((each.source, each.tags) for each in profiles)
        return self._list(profiles, name), json.dumps(
            ["demangle", *self.filters], ensure_ascii=False
        )

    def _as_items(self, profiles: Iterable[Profile]) -> list[Profile]:
        return [each._replace(source=self.sources.item(each)) for each in profiles]

    def _list(self, items: Sequence[Profile], name: str) -> str:
        """A lone profile is passed as it is, since it holds its runs in the label `run`."""
        return str(items[0].source) if len(items) == 1 else self.sources.listed(items, name)

    def _profiles(self, words: Sequence[str]) -> tuple[list[Profile], str]:
        profiles = [each for word in words for each in self.sources.profiles(word)]
        self.counts.append(len(profiles))
        name = profiles[0].name if len(profiles) == 1 else without_secrets(words[0])
        return profiles, name + " and the rest" * (len(words) > 1)

    def _filters_for(self, source: str | bytes, *, may_fail: bool = False) -> list[str]:
        """Names are demangled first, so that patterns match what is shown."""
        if not self._demangles:
            return self.filters
        if self.filters:
            return ["demangle", *self.filters]
        try:
            return ["demangle"] if self._session.value(_MANGLED, source=source) else []
        except sqlite3.OperationalError:
            if not may_fail:
                raise
            return ["demangle"]  # The runs cannot be merged, so each is asked by itself.

    def _filtered(self, run: Profile, filters: list[str], runs: str, skips_bad: bool) -> Profile:
        if skips_bad and self._session.call("pprof_error", run.source):
            return run
        filters = [self._for_run(each, run, runs) for each in filters]
        return run._replace(source=self._session.call("pprof_filter", run.source, *filters))

    def _for_run(self, option: str, run: Profile, runs: str) -> str:
        """An idle run may lack a label that the others have, which is no mistake of the user's."""
        name, *key_and_values = option.split("=", 2)
        if name in ("tagfocus", "tagignore") and len(key_and_values) == 2:
            key = key_and_values[0]
            value = self._session.value
            with suppress(sqlite3.OperationalError):
                if not value(_HAS_LABEL, source=run.source, key=key):
                    if value(_HAS_LABEL, source=runs, key=key):
                        return "ignore=^" if name == "tagfocus" else "ignore="
        return option

    def _warn_if_empty(self, source: str | bytes, name: str) -> None:
        if self.filters and self._session.value(_IS_EMPTY, source=source):
            warn(f"{name}: no sample passes the filters")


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
