"""Teaches setuptools to build the extension with make, and to bundle it, sql/ and the viewer.

`make wheels` has built it already: it names that folder in SQLITE_PPROF_BINARY, and the wheel's
platform in SQLITE_PPROF_PLATFORM.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import setuptools.command
from setuptools.command.build_py import build_py
from setuptools.command.install import install

if Path(setuptools.command.__file__).with_name("bdist_wheel.py").exists():
    from setuptools.command.bdist_wheel import bdist_wheel
else:
    from wheel.bdist_wheel import bdist_wheel

(VERSION,) = re.findall(r'SQLITE_PPROF_VERSION "(.+)"', Path("ext/pprof.h").read_text("utf-8"))
EXTENSION = "build/wheel/pprof." + ("dylib" if sys.platform == "darwin" else "so")
SOURCES = ["Makefile", "codec/**/*.*", "ext/**/*.[ch]", "ext/*.txt", "ext/python/*.py", "sql/*.sql"]
VIEWER = ["js/viewer/*.*", "js/served/*.js", "js/wasm/base64.js"]  # below ext/


class Library(NamedTuple):
    """An optional library, which a wheel either contains or does without."""

    name: str
    header: str
    function: str

    @property
    def notice(self) -> Path:
        """Its licence, which must go wherever its code does."""
        return Path(f"/usr/share/doc/lib{self.name}-dev/copyright")

    @property
    def archive(self) -> str:
        return f"-l:lib{self.name}.a"

    def can_be_bundled(self) -> bool:
        """Not every static archive is compiled to be part of a shared library."""
        if not self.notice.exists():
            return False
        program = f"#include <{self.header}>\nvoid *used = (void *){self.function};"
        with tempfile.TemporaryDirectory() as folder:
            command = [*shlex.split(os.environ.get("CC", "cc")), "-shared", "-fPIC", "-xc", "-"]
            command += ["-o", f"{folder}/probe", self.archive]
            linked = subprocess.run(command, input=program, text=True, capture_output=True)
        return linked.returncode == 0


def linked_libraries() -> list[Library]:
    lines = Path("ext/libraries.txt").read_text("utf-8").splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    return [Library(*row[:3]) for row in rows if row[3] == "linked"]


def make_extension() -> dict[str, Path]:
    """The extension and the licences of what it contains, by their names in the package."""
    if binary := os.environ.get("SQLITE_PPROF_BINARY"):
        return {file.name: file for file in Path(binary).iterdir()}
    if sys.platform == "win32":
        sys.exit("sqlite-pprof is not built on Windows; install the wheel that `make wheels` gives")
    if not shutil.which("make"):
        sys.exit("building sqlite-pprof needs make, a C compiler, and SQLite's and zlib's headers")
    libraries = [each for each in linked_libraries() if each.can_be_bundled()]
    archives = [each.archive for each in libraries]
    variables = {
        "BUILD": str(Path(EXTENSION).parent),
        "WITH": " ".join([*(each.name for each in libraries), "$(LOADABLE)"]),
        "LIBS": " ".join([*archives, "-lz -lm $(PLATFORM_LIBS) $(LDLIBS)"]),
        "LDFLAGS": "-Wl,-S " + os.environ.get("LDFLAGS", ""),  # no debugging information
        "SANITIZE": "",
    }
    settings = [f"{name}={value}" for name, value in variables.items()]
    subprocess.run(["make", f"-j{os.cpu_count() or 1}", *settings, EXTENSION], check=True)
    notices = {f"lib{each.name}.copyright": each.notice for each in libraries}
    return {Path(EXTENSION).name: Path(EXTENSION), **notices}


def viewer_files() -> list[Path]:
    return [file for pattern in VIEWER for file in Path("ext").glob(pattern)]


class BuildPackage(build_py):
    """Adds the folder `bundled` to the package."""

    def run(self) -> None:
        super().run()
        files = make_extension() | {file.name: file for file in Path("sql").glob("*.sql")}
        files |= {str(file.relative_to("ext")): file for file in viewer_files()}
        root = "ext/python" if self.editable_mode else self.build_lib
        bundled = Path(root, "sqlite_pprof", "bundled")
        shutil.rmtree(bundled, ignore_errors=True)
        for name, file in files.items():
            (bundled / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, bundled / name)

    def get_source_files(self) -> list[str]:
        """What goes into an sdist."""
        ours = [str(file) for pattern in SOURCES for file in Path().glob(pattern)]
        return [*super().get_source_files(), *ours, *map(str, viewer_files())]


class Install(install):
    """Debian's setuptools reads these options, which only Debian's own Python defines."""

    install_layout = prefix_option = None


class BuildWheel(bdist_wheel):
    """The extension is tied to a platform, but to no version of Python."""

    def finalize_options(self) -> None:
        self.distribution.has_ext_modules = lambda: True
        super().finalize_options()

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", os.environ.get("SQLITE_PPROF_PLATFORM") or super().get_tag()[2]
