"""Profiles as SQLite tables: loads the extension, and offers its ready queries and pictures."""

from importlib import import_module
from typing import TYPE_CHECKING

# Each name's module is imported when the name is first used, so that the command starts quickly.
_MODULES = {
    "CallGraph": "_callgraph",
    "FlameGraph": "_flamegraph",
    "Parameters": "_parameters",
    "Picture": "_picture",
    "ProfileWarning": "_warnings",
    "Result": "_result",
    "callgraph": "_callgraph",
    "connect": "_load",
    "flamegraph": "_flamegraph",
    "history": "_history",
    "load": "_load",
    "loadable_path": "_bundled",
    "query": "_query",
    "recipe": "_query",
    "timeline": "_timeline",
}

if TYPE_CHECKING:
    from ._bundled import loadable_path as loadable_path
    from ._callgraph import CallGraph as CallGraph
    from ._callgraph import callgraph as callgraph
    from ._flamegraph import FlameGraph as FlameGraph
    from ._flamegraph import flamegraph as flamegraph
    from ._history import history as history
    from ._load import connect as connect
    from ._load import load as load
    from ._parameters import Parameters as Parameters
    from ._picture import Picture as Picture
    from ._query import query as query
    from ._query import recipe as recipe
    from ._result import Result as Result
    from ._timeline import timeline as timeline
    from ._warnings import ProfileWarning as ProfileWarning
else:
    __all__ = list(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_MODULES[name]}", __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULES})
