"""--help and --version."""

from __future__ import annotations

import re
from contextlib import closing

from .._bundled import recipe, recipe_names
from .._load import connect
from .arguments import COMMANDS, FLAGS, RECIPE, TOP, Command, Options, command_named, usage
from .messages import Misuse

_SOURCES = """A SOURCE is a file, a folder, a quoted glob, - for standard input, an http(s) URL, or a store's
database. DB@KEY=VALUE and DB@SINCE..UNTIL are parts of a store: h.db@version=v7, h.db@2h..1h."""

_FILTERS = "Percentages are of what the filters leave."

_STATUS = """The exit status is 0 on success, 1 on an error, 2 on misuse, and 3 if `compare` finds a regression.
`sqlite-pprof COMMAND --help` gives a command's flags, or a recipe's parameters."""

_RECIPES = """Write :name as name=VALUE. SOURCEs go to :base, :profile and :files, in that order."""


def run(options: Options) -> None:
    if options.version:
        with closing(connect()) as conn:
            print("sqlite-pprof", *conn.execute("SELECT pprof_version()").fetchone())
    elif not options.help:
        raise Misuse(f"{_every_usage()}\n`sqlite-pprof --help` says more.")
    elif options.command:
        print(_help_of(options.command))
    else:
        recipes = "".join(f"\n  {name:24}{_summary(name)}" for name in recipe_names())
        print(_every_usage(), _SOURCES, _flags(TOP), f"recipes:{recipes}", _STATUS, sep="\n\n")


def _help_of(name: str) -> str:
    command = command_named(name)
    if command is RECIPE:
        about = f"{_head_comment(name)}\n\n{_RECIPES}"
    else:
        about = f"{command.help[0].upper()}{command.help[1:]}. {command.details}".rstrip()
    sources = _SOURCES if "since" in command.flags else ""
    flags = _flags(command) if command.flags else ""
    return "\n\n".join(filter(None, [f"usage: {usage(name)}", about, sources, flags]))


def _every_usage() -> str:
    commands = {**COMMANDS, "RECIPE": RECIPE}.items()
    forms = ((f"{'[top]' if each is TOP else name} {each.words}", each) for name, each in commands)
    return "usage:" + "".join(f"\n  sqlite-pprof {form:33}{each.help}" for form, each in forms)


def _flags(command: Command) -> str:
    flags = (flag for name, flag in FLAGS.items() if name in command.flags.split())
    lines = (f"{f'{flag.spellings.split()[0]} {flag.value}':24}{flag.help}" for flag in flags)
    note = f"\n{_FILTERS}" if "focus" in command.flags else ""
    return "flags:" + "".join(f"\n  {line}" for line in lines) + note


def _head_comment(name: str) -> str:
    head = re.split(r"^(?!--)", recipe(name), maxsplit=1, flags=re.MULTILINE)[0]
    return re.sub(r"^-- ?", "", head, flags=re.MULTILINE).rstrip()


def _summary(name: str) -> str:
    """A recipe's first sentence."""
    return re.split(r"(?<=[.?])\s", _head_comment(name))[0].replace("\n", " ")
