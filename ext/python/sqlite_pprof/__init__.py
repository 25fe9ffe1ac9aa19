"""Profiles as SQLite tables: loads the extension, and offers its ready queries and flame graphs."""

from ._bundled import Parameters, loadable_path, recipe
from ._flamegraph import FlameGraph, flamegraph
from ._load import connect, load

__all__ = ["FlameGraph", "Parameters", "connect", "flamegraph", "load", "loadable_path", "recipe"]
