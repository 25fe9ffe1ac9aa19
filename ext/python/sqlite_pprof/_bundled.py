"""The files that come with the package: the extension and the ready queries."""

import os
import sys
from typing import Callable, TypeVar

T = TypeVar("T")

# pathlib would add a tenth to the time that the command takes to start.
FOLDER = os.path.join(os.path.dirname(os.path.realpath(__file__)), "bundled")
EXTENSION = {"darwin": "pprof.dylib", "win32": "pprof.dll"}.get(sys.platform, "pprof.so")


def loadable_path() -> str:
    """The extension's file, for whatever loads extensions by path."""
    return os.path.join(FOLDER, EXTENSION)


def recipe(name: str) -> str:
    """The text of a ready query, such as "hot_functions". Its head comment lists its parameters."""
    if name not in recipe_names():
        raise ValueError(f"no recipe {name!r}; there are {', '.join(recipe_names())}")
    with open(os.path.join(FOLDER, f"{name}.sql"), encoding="utf-8") as file:
        return file.read()


def recipe_names() -> list[str]:
    return sorted(name.removesuffix(".sql") for name in os.listdir(FOLDER) if name.endswith(".sql"))


def use_extension(load_file: Callable[[str], T]) -> T:
    """Calls `load_file` with the extension's path, or that of a copy if the file is taken.

    A loaded file serves one copy of SQLite, and a process can have several: apsw brings its own.
    """
    try:
        return load_file(loadable_path())
    except Exception as error:  # each driver has its own classes
        if "another copy of SQLite" not in str(error):
            raise
    import shutil
    import tempfile

    folder = tempfile.mkdtemp(prefix="sqlite-pprof-")
    try:
        return load_file(shutil.copy(loadable_path(), folder))
    finally:
        shutil.rmtree(folder, ignore_errors=True)  # Windows cannot remove a file that is loaded
