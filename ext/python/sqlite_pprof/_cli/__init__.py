"""The command `sqlite-pprof`. Each of its commands is a module, imported only when it is used."""

from __future__ import annotations

import os
import signal
import sqlite3
import sys
import warnings
from importlib import import_module

from .._warnings import ProfileWarning
from .arguments import parse
from .messages import Misuse, complain, described, warn


def main() -> int:
    # A stream that was closed, as for a daemon, is None.
    sys.stdout = sys.stdout or open(os.devnull, "w")
    sys.stderr = sys.stderr or open(os.devnull, "w")
    # Python's own handlers would wait for a query to end, and complain of `| head`.
    for name in {"SIGINT", "SIGPIPE"} & set(dir(signal)):
        signal.signal(getattr(signal, name), signal.SIG_DFL)
    warnings.simplefilter("always", ProfileWarning)
    warnings.showwarning = lambda message, *_: warn(str(message))
    try:
        module, options = parse(sys.argv[1:])
        status: int | None = import_module(f".{module}", __name__).run(options)
    except (Misuse, sqlite3.Error, OSError, ValueError, OverflowError, MemoryError) as error:
        complain(described(error))
        return 2 if isinstance(error, Misuse) else 1
    return status or 0
