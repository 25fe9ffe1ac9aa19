"""The commands, the flags that each takes, and reading the command line."""

from __future__ import annotations

import argparse
import os
import sys
from typing import Any, NamedTuple, NoReturn

from .._bundled import recipe_names
from . import values
from .messages import Misuse

Options = argparse.Namespace


class Flag(NamedTuple):
    spellings: str  # Messages use the first.
    value: str  # This is empty for a flag that takes none.
    help: str
    read: Any = str
    repeats: bool = False


class Command(NamedTuple):
    module: str  # It has `run(options)`, which returns the exit status or None.
    words: str
    help: str
    flags: str
    least: int = 1  # These two bound the number of words.
    most: int = sys.maxsize
    details: str = ""  # The command's own --help adds this.


def _pattern(spellings: str, help: str, value: str = "RE") -> Flag:
    return Flag(spellings, value, help, repeats=True)


# These are options of pprof_filter, in the order in which pprof applies them.
FILTERS = {
    "between": Flag("--between", "FROM,TO", "keep these seconds of a recording"),
    "noidle": Flag("--noidle --no-idle", "", "drop idle time, such as Node's (idle)"),
    "focus": _pattern("--focus", "keep the stacks that have a matching function"),
    "ignore": _pattern("--ignore", "drop those stacks"),
    "hide": _pattern("--hide", "take matching functions out of the stacks"),
    "show": _pattern("--show", "take the others out"),
    "show_from": _pattern("--show-from --show_from", "start each stack at its first match"),
    "tagfocus": _pattern("--tagfocus", "keep the samples with that label", "KEY=VALUES"),
    "tagignore": _pattern("--tagignore", "drop those samples", "KEY=VALUES"),
    "prune_from": _pattern("--prune-from --prune_from", "end each stack at its last match"),
    "noinlines": Flag("--noinlines", "", "charge inlined calls to their callers"),
}

FLAGS = {
    "type": Flag("-t --type --sample_index", "TYPE", "the sample type", values.typed),
    "limit": Flag("-n --nodecount", "N", "how many rows to print; 0 for all", values.count),
    "top": Flag("--top --text", "", "pprof's name for this report"),
    "cum": Flag("--cum", "", "go by the cost with callees"),
    "lines": Flag("--lines", "", "go by lines of source, not by functions"),
    "csv": Flag("--csv", "", "print CSV, with exact numbers"),
    "json": Flag("--json", "", "print JSON, with exact numbers"),
    "markdown": Flag("--markdown", "", "print a comment for a pull request"),
    "output": Flag("-o --output", "FILE", "save the graph, or a query's last value; - prints it"),
    "base": Flag("--base", "SOURCE", "colour the graph by the change from this"),
    "title": Flag("--title", "TEXT", "the graph's heading"),
    "static": Flag("--static", "", "draw only the picture, for reports and converters"),
    "absolute": Flag("--absolute", "", "colour by the change in cost, not in share"),
    "measure": Flag("--measure", "NAME", "cum or flat; cum_pct if runs differ in length"),
    "min_pct": Flag("--min-pct", "PERCENT", "the least growth that counts (2)", values.percent),
    "source_path": Flag("--source-path --source_path", "FOLDER", "where the source files are (.)"),
    "every": Flag("--every", "DURATION", "fetch the URLs again and again: 60s", values.seconds),
    "keep": Flag("--keep", "DURATION", "delete the store's older profiles: 30d", values.duration),
    "no_browser": Flag("--no-browser", "", "only print the address"),
    "port": Flag("--port", "N", "the port to listen on (any that is free)", values.port),
    **FILTERS,
    "tags": Flag(
        "--tag",
        "KEY=VALUE",
        "choose a store's profiles; `add` gives it to the new ones",
        values.tag,
        repeats=True,
    ),
    "since": Flag("--since", "TIME", "a store's profiles from this time or age on", values.moment),
    "until": Flag("--until", "TIME", "a store's profiles from before it", values.moment),
    "symbols": Flag("--symbols", "FOLDER", "where to look for binaries", repeats=True),
    "binary": Flag("--binary", "FILE", "the program that was profiled"),
    "timeout": Flag("--timeout", "DURATION", "the time limit of a fetch", values.seconds),
    "max_bytes": Flag("--max-bytes --max_bytes", "SIZE", "the memory limit (1GB)", values.size),
    "database": Flag("--database", "FILE", "the database that queries see"),
}

SOURCES = "type tags since until symbols binary timeout max_bytes"
READING = f"{SOURCES} database {' '.join(FILTERS)}"
ROWS = "limit csv json"

TOP = Command("top", "SOURCE...", "print the hot functions", f"{READING} {ROWS} top cum lines")
COMMANDS = {
    "top": TOP,
    "diff": Command(
        "diff", "OLD NEW", "what grew and shrank", f"{READING} {ROWS} cum lines", least=2, most=2
    ),
    "compare": Command(
        "compare",
        "BASE NEW",
        "the verdict over repeated runs, with the causes",
        f"{READING} {ROWS} cum lines markdown measure min_pct",
        least=2,
        most=2,
        details="Each profile is a run; give five a side.\n"
        "The exit status is 0 without a regression, 3 with one, and 1 on an error.",
    ),
    "changes": Command(
        "changes",
        "SOURCE...",
        "when it changed, and who did it",
        f"{READING} {ROWS} cum lines",
        details="Each profile is a run; it takes ten or more.",
    ),
    "list": Command(
        "listing",
        "PATTERN SOURCE...",
        "the annotated source of functions",
        f"{READING} {ROWS} cum lines source_path",
        least=2,
    ),
    "flamegraph": Command(
        "flamegraph",
        "SOURCE... -o OUT.svg",
        "draw a flame graph",
        f"{READING} lines output base title static absolute",
    ),
    "view": Command(
        "view",
        "SOURCE...",
        "open the viewer in a browser",
        f"{SOURCES} {' '.join(FILTERS)} source_path no_browser port",
    ),
    "add": Command(
        "add",
        "DB SOURCE...",
        "add profiles to a store",
        f"{SOURCES} every keep",
        least=2,
        details="It makes DB if need be, and passes over what that has already.",
    ),
    "sql": Command(
        "sql",
        "QUERY [name=value ...]",
        "run any SQL",
        f"type database max_bytes {ROWS} output",
        details="In QUERY, :name is that value. It has readfile() and writefile().",
    ),
    "shell": Command("shell", "[ARGUMENT ...]", "open sqlite3 with the extension loaded", "", 0),
}
RECIPE = Command(
    "recipes",
    "SOURCE [name=value ...]",
    "run a ready query",
    f"{READING} {ROWS} cum lines output",
    0,
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Misuse(message)


def parse(arguments: list[str]) -> tuple[str, Options]:
    """The module to run, and its options: each flag, `command`, and the `words` after that."""
    if arguments[:1] == ["shell"]:
        return "shell", Options(words=arguments[1:])
    if arguments[:1] == ["help"] and not os.path.exists("help"):
        arguments = [*arguments[1:], "--help"]
    options = _make_parser().parse_intermixed_args([_with_two_dashes(word) for word in arguments])
    first = options.words[0] if options.words else ""
    options.command = options.words.pop(0) if first in (*COMMANDS, *recipe_names()) else ""
    if options.help or options.version or not first:
        return "about", options
    command = command_named(options.command)
    _check(command, options)
    return command.module, options


def command_named(name: str) -> Command:
    """`name` is that of a command or a recipe, or empty."""
    return COMMANDS.get(name or "top", RECIPE)


def usage(name: str) -> str:
    return " ".join(filter(None, ["sqlite-pprof", name, command_named(name).words]))


def _check(command: Command, options: Options) -> None:
    form = usage(options.command)
    if len(options.words) < command.least:
        raise Misuse(f"usage: {form}")
    if len(options.words) > command.most:
        raise Misuse(f"usage: {form}; put a glob in quotes, or give its folder")
    for flag in FLAGS:
        if given(options, flag) and flag not in command.flags.split():
            commands = {**COMMANDS, "recipes": RECIPE}.items()
            takers = ", ".join(name for name, each in commands if flag in each.flags.split())
            refuse(options, flag, f"does not apply to `{form}`, but to {takers}")
    formats = [
        spelling(name) for name in ("csv", "json", "markdown", "output") if given(options, name)
    ]
    if len(formats) > 1:
        raise Misuse(f"{formats[1]} is not allowed with {formats[0]}")


def _make_parser() -> argparse.ArgumentParser:
    parser = _Parser("sqlite-pprof", usage="", add_help=False)
    # The parser's own add_argument makes a help formatter, whose imports would slow each start.
    add = parser.add_argument_group().add_argument
    add("words", nargs="*")
    add("-h", "--help", action="store_true")
    add("--version", action="store_true")
    for name, flag in FLAGS.items():
        if flag.value:
            action = "append" if flag.repeats else "store"
            add(*flag.spellings.split(), dest=name, action=action, type=flag.read)
        else:
            add(*flag.spellings.split(), dest=name, action="store_const", const=True)
    return parser


# We lack these flags of pprof's, which would pass for -t, -n or -h with a value.
_LACKING = """--tags --tagroot --tagleaf --taghide --tagshow --traces --tree --trim --trim_path
--nodefraction --normalize --http"""
_SPELLINGS = " ".join(
    ["--help --version", _LACKING, *(f.spellings for f in FLAGS.values())]
).split()


def _with_two_dashes(word: str) -> str:
    """pprof's flags have one dash, and -tagfocus must not be taken for -t agfocus."""
    return f"-{word}" if word[:1] == "-" and f"-{word}".partition("=")[0] in _SPELLINGS else word


def spelling(name: str) -> str:
    return FLAGS[name].spellings.split()[0]


def given(options: Options, name: str) -> bool:
    return getattr(options, name) is not None


def refuse(options: Options, name: str, why: str) -> None:
    """A flag that cannot apply is an error, since its user would misread the result."""
    if given(options, name):
        raise Misuse(f"{spelling(name)} {why}")
