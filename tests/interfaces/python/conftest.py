from contextlib import closing

import pytest
import sqlite_pprof
from commands import Server
from support import DATA


@pytest.fixture
def conn():
    with closing(sqlite_pprof.connect()) as connection:
        yield connection


@pytest.fixture
def folder(tmp_path):
    """Where a reader of the docs works: it has the profiles, and nothing else."""
    (tmp_path / "testdata").symlink_to(DATA)
    return tmp_path


@pytest.fixture
def here(folder, monkeypatch):
    """That folder, as the current one."""
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def server():
    with Server() as own:
        yield own
