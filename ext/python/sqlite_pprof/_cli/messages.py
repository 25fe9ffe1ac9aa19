"""What goes to standard error, in the command's own terms and without secrets."""

from __future__ import annotations

import os
import re
import sys

from .._output import printable

# The extension advises in SQL. Each pattern is followed by the same advice for the command.
_ADVICE = {
    r"pprof_config\('max_bytes', N\)": "--max-bytes",
    r"\bmax_bytes\b": "--max-bytes",
    r"pprof_symbolize\(source, 'path=FOLDER'\)": "--symbols FOLDER",
    r"call pprof_symbolize\(\)": "give --symbols FOLDER",
    r"'binary=FILE'": "--binary FILE",
    r"give a glob or a list, as from .*": (
        "give a quoted glob, a folder or a store's database, with one profile for each run"
    ),
    r"pprof_top lists the names": "`sqlite-pprof SOURCE -n 0` lists the names",
    r"merge them with a glob or pprof_merge\(\)": "give them as separate files",
    r", or in the sqlite3 shell: .*": "",
    r"; pass a profile's contents as a BLOB, not as TEXT": "",
    r"write the option as 'between=FROM,TO'": "write --between FROM,TO",
    r"such as 'between=([\d.,]+)'": r"such as --between \1",
    r"\bsample_type must be": "-t must be",
    r"static=True": "--static",
    r"attach it, and pass the column .*": "name it as a SOURCE of its own",
    r"(no label key|parameter :key:) 'timestamp'.*": "its samples have no times",
}
# The extension calls a source by its text, cut short if it is a list, or else by its size.
_LIST = r'\[".*?(?:"\]|\.\.\.\])(?=: )'
_SOURCE = rf"{_LIST}|pprof_store:\d+:\w+@\w+|BLOB of \d+ bytes"
_LOGIN = r"[^\s/?#]*@|[^\s/?#:[]*:(?![0-9]+[/?#])\S*@"  # A password may have an unescaped / too.
_URL = rf"""(\b\w+://)(?:{_LOGIN})?([^\s?#]*)([?#]\S*?(?=['"]?[:;,]?(?:\s|$)))?"""
_HARMLESS_PARAMETER = r"(?:seconds|debug|gc|hz)=[\d.]+"
_MOST_REPEATS = 3

_names: dict[str, str] = {}
_warned: dict[str, set[str]] = {}
_progress_width = 0


class Misuse(Exception):
    """The command line is at fault."""


def keep_advice_in_sql() -> None:
    """For a user who is writing SQL."""
    _ADVICE.clear()


def name_source(source: str | bytes, name: str) -> None:
    """Has messages and rows call `source` by that name."""
    _names[_as_the_extension_calls(source)] = name


def name_of(source: str | bytes) -> str:
    key = _as_the_extension_calls(source)
    return _names.get(key, key)


def _as_the_extension_calls(source: str | bytes) -> str:
    return source if isinstance(source, str) else f"BLOB of {len(source)} bytes"


def _named(match: re.Match[str]) -> str:
    if not match[0].endswith("...]"):
        return name_of(match[0])
    start = match[0].removesuffix("...]")
    return " or ".join({_names[key]: 0 for key in _names if key.startswith(start)}) or match[0]


def without_secrets(text: str) -> str:
    """`text` with no user, password or token in its URLs."""

    def public(url: re.Match[str]) -> str:
        parameters = (url[3] or "").partition("#")[0][1:].split("&")
        query = "&".join(each for each in parameters if re.fullmatch(_HARMLESS_PARAMETER, each))
        return url[1] + url[2] + "?" * bool(query) + query

    return re.sub(_URL, public, text)


def reworded(message: str) -> str:
    for pattern, advice in _ADVICE.items():
        message = re.sub(pattern, advice, message)
    return without_secrets(re.sub(_SOURCE, _named, message))


def described(error: BaseException) -> str:
    """An error as its place and its cause, without the number that Python gives the system's."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error) or "out of memory"


def progress(text: str) -> None:
    """A line on a terminal, which the next one or any message replaces."""
    global _progress_width
    if sys.stderr.isatty() and (text or _progress_width):
        line = printable(text)[: (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1]
        print(f"\r{' ' * _progress_width}\r{line}", end="", file=sys.stderr, flush=True)
        _progress_width = len(line)


def complain(message: str) -> None:
    progress("")
    print("sqlite-pprof:", printable(reworded(message).rstrip(), keep="\n"), file=sys.stderr)


def warn(message: str) -> None:
    """Says each thing once, though the copies and merges of a profile repeat its warnings."""
    message = reworded(re.sub(f"^{_LIST}: ", "", message))  # The part's name follows a list's.
    source, _, defect = message.partition(": ")
    sources = _warned.setdefault(defect, set())
    if source not in sources and len(sources) < _MOST_REPEATS:
        sources.add(source)
        note = " (other profiles with this warning go unlisted)" * (len(sources) == _MOST_REPEATS)
        complain(f"warning: {message}{note}")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
