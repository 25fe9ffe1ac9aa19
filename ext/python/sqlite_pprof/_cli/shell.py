"""`sqlite-pprof shell`: sqlite3 with the extension loaded."""

import json
import os
import shutil
import signal
import subprocess
import sys

from .._bundled import loadable_path
from .arguments import Options


def run(options: Options) -> None:
    shell = shutil.which("sqlite3")
    if not shell:
        raise OSError("sqlite3 is not on the PATH; `sqlite-pprof sql` works without it")
    load = f".load {json.dumps(loadable_path(), ensure_ascii=False)}"  # quoted as in C
    command = [shell, "-cmd", load, *options.words]
    if sys.platform == "win32":  # where exec neither waits nor keeps arguments whole
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the shell
        sys.exit(subprocess.call(command))
    os.execv(shell, command)
