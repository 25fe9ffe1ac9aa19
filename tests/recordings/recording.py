"""What the tests share that run real compilers and profilers, and compare with their readers."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path


def output_of(*command, script="", check=True, **options):
    options |= {"input": script} if script else {"stdin": subprocess.DEVNULL}
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", check=False, timeout=600, **options
    )
    assert not (check and done.returncode), f"{command}: {done.stderr}"
    return done.stdout


def rows_of(sql, **options):
    shell = [os.environ["SQLITE3"], "-init", os.devnull, "-bail", "-json", ":memory:"]
    text = output_of(*shell, script=f".load '{os.environ['PPROF_EXTENSION']}'\n{sql};", **options)
    return [tuple(row.values()) for row in json.loads(text or "[]")]


class Recording(unittest.TestCase):
    """Each test runs its commands in a folder of its own."""

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.folder)
        self.environment = dict(os.environ)

    def output(self, *command, **options):
        return output_of(*command, cwd=self.folder, env=self.environment, **options)

    def rows(self, sql):
        return rows_of(sql, cwd=self.folder, env=self.environment)
