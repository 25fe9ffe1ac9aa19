"""`sqlite-pprof view SOURCE...`: serves the viewer until it is interrupted."""

from __future__ import annotations

import os
import signal
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from urllib.parse import urlencode

from .._view import browser
from .._view.engine import Engine
from .._view.server import Server
from .._view.site import site
from .arguments import Options, refuse
from .filters import Reader
from .listing import check_source_path
from .messages import complain
from .session import Session
from .sources import Sources

Input = dict[str, str]  # ext/js/viewer/engine.d.ts describes it.

_CACHE_BYTES = 1 << 30  # The views go back and forth between a profile and its filtered forms.


def run(options: Options) -> None:
    check_source_path(options)
    # The viewer shows warnings, so this connection issues none.
    session = Session(options, factory=sqlite3.Connection, check_same_thread=False)
    session.call("pprof_config", "cache_bytes", _CACHE_BYTES)
    reader = Reader(session, options.words)
    inputs = _inputs(reader.sources, options.words)
    _check_one_shows(session, inputs)
    settings = {"inputs": inputs, "sourceFolder": _spelt(options.source_path or "") or None}
    contents = site(session.call("pprof_version"), settings)
    state = [("filter", option) for option in reader.filters]
    state += [("type", options.type)] if options.type is not None else []

    _handle_signals()
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        engine = stack.enter_context(closing(Engine(session.conn)))
        try:
            server = stack.enter_context(Server(options.port or 0, contents, engine))
        except OSError as error:
            raise OSError(f"cannot listen on port {options.port or 0}: {error.strerror}") from None
        url = server.url + "#" * bool(state) + urlencode(state, errors="replace")
        print(url, flush=True)
        if not options.no_browser and browser.has_browser():
            stack.enter_context(browser.opened(url))
        if os.isatty(2):
            complain("the viewer is at that address until you press Ctrl-C")
        server.serve_forever()


def _handle_signals() -> None:
    """An end is orderly, and a browser that hangs up is no end."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)


def _inputs(sources: Sources, words: list[str]) -> list[Input]:
    """What is given twice is open once. Two fetches of a URL are two profiles."""
    named: dict[str, Input] = {}
    for word in words:
        for name, fields in _named_by(sources, word):
            unique, count = name, 1
            while named.setdefault(unique, fields) != fields:
                count += 1
                unique = f"{name} ({count})"
    return [{"name": name, **fields} for name, fields in named.items()]


def _named_by(sources: Sources, word: str) -> Iterator[tuple[str, Input]]:
    options = sources.session.options
    if store := sources.store(word):
        for flag in ("symbols", "binary"):
            refuse(options, flag, "does not apply to a store; give it to `add`")
        latest = store.profiles(options.type, of_all_kinds=True)[-1]  # It fails if there is none.
        if options.type is not None:
            _check_shows(sources.session, latest.source)
        yield _spelt(word), {"store": store.view}
    else:
        for profile in sources.profiles(word):
            yield _spelt(profile.name), {"source": _spelt(sources.item(profile))}


def _spelt(path: str) -> str:
    r"""A byte that is not UTF-8 becomes \xNN, by which the extension finds the file too."""
    return path.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _check_one_shows(session: Session, inputs: list[Input]) -> None:
    """The viewer lists bad files beside good ones. With no good one, the terminal is the place."""
    failures = []
    for each in inputs:
        try:
            return _check_shows(session, each["source"]) if "source" in each else None
        except sqlite3.OperationalError as failure:
            failures.append(failure)
    raise failures[0]


def _check_shows(session: Session, source: str | bytes) -> None:
    """Fails unless it loads and has the sample type, for which the viewer would take another."""
    query = "SELECT 1 FROM pprof_samples(:source, :type) LIMIT 1"
    session.value(query, source=source, type=session.options.type)
