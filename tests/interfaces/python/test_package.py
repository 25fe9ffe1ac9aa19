"""The wheel and the sdist, and each way to install them."""

import json
import os
import re
import shutil
import subprocess
import zipfile
from importlib import metadata
from pathlib import Path

import pyarrow
import pytest
import sqlite_pprof
from support import CPU, DATA, HOTTEST, ROOT, examples, hottest, lines, run, run_python

DIST = Path(os.environ["PPROF_DIST"])
(WHEEL,) = DIST.glob("*.whl")
(SDIST,) = DIST.glob("*.tar.gz")

# Debian's Python with its setuptools 66, offline. The wheel under test came from the newest.
DEBIAN = {
    "PATH": "/usr/bin:/bin",
    "PIP_NO_INDEX": "1",
    "PIP_FIND_LINKS": "/usr/share/python-wheels",
    "PIP_NO_CACHE_DIR": "1",
    "CFLAGS": "-O0",  # to save time
}


def test_the_tests_run_on_the_installed_wheel():
    assert DIST.parent in Path(sqlite_pprof.loadable_path()).parents


def test_the_wheel_is_for_a_platform_and_any_python(conn):
    ((version,),) = conn.execute("SELECT pprof_version()")
    assert re.fullmatch(rf"sqlite_pprof-{version}-py3-none-linux_\w+\.whl", WHEEL.name)
    assert "Root-Is-Purelib: false" in metadata.distribution("sqlite-pprof").read_text("WHEEL")
    assert "sqlite_pprof/py.typed" in zipfile.ZipFile(WHEEL).namelist()


def test_nothing_else_is_required():
    assert all('extra == "dask"' in each for each in metadata.requires("sqlite-pprof"))
    dynamic = run("readelf", "--dynamic", sqlite_pprof.loadable_path())
    assert set(re.findall(r"\[lib(\w+)\.so", dynamic)) <= {"c", "dl", "m", "pthread", "z"}


def test_only_the_entry_point_is_exported():
    symbols = run("nm", "-D", "--defined-only", "-j", sqlite_pprof.loadable_path())
    assert symbols.split() == ["sqlite3_pprof_init"]


@pytest.mark.parametrize("codec", ["zstd", "lz4"])
def test_a_bundled_library_works_and_has_its_licence(conn, codec):
    assert hottest(conn, pyarrow.compress(CPU.read_bytes(), codec, asbytes=True)) == HOTTEST
    notice = Path(sqlite_pprof.loadable_path()).with_name(f"lib{codec}.copyright")
    assert "Redistributions in binary form" in notice.read_text()


def test_every_recipe_is_there_and_compiles(conn):
    for file in (ROOT / "sql").glob("*.sql"):
        assert sqlite_pprof.recipe(file.stem) == file.read_text()
        conn.execute(f"EXPLAIN {sqlite_pprof.recipe(file.stem)}", sqlite_pprof.Parameters())
    with pytest.raises(ValueError, match="no recipe 'hot'; there are .*hot_functions"):
        sqlite_pprof.recipe("hot")


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """A new perf.data of a C++ program, which has to be unwound."""
    folder = tmp_path_factory.mktemp("recording")
    run("g++", "-O2", "-g", DATA / "perf/orders.cc", "-o", "app", cwd=folder)
    run(
        *"perf record -N -o perf.data -e cpu-clock:u -F 999 --call-graph dwarf ./app".split(),
        cwd=folder,
    )
    return folder / "perf.data"


def assert_it_gives_names(command, recording, **options):
    rows = json.loads(run(command, recording, "--json", **options))
    assert {"main", "shop::price", "shop::Catalog::find"} <= {row["name"] for row in rows}
    rust = "SELECT pprof_demangle('_RNvC1a1b'), pprof_demangle('_ZN1a1c17h0123456789abcdefE')"
    assert run(command, "sql", rust, "--csv", **options).endswith("a::b,a::c\n")


def test_the_wheel_names_a_recording(recording):
    assert_it_gives_names("sqlite-pprof", recording)
    assert Path(sqlite_pprof.loadable_path()).with_name("libiberty.copyright").exists()


def test_without_elfutils_one_warning_names_the_package(recording, tmp_path):
    (tmp_path / "libdw.so.1").touch()  # The loader gives up at this one.
    environment = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    command = ["sqlite-pprof", recording]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert "[app]" in done.stdout
    (warning,) = [line for line in done.stderr.splitlines() if "libdw" in line]
    assert "install the package libdw1 (Debian, Ubuntu), elfutils-libs (Fedora)" in warning


def test_the_advice_of_a_build_without_elfutils_gives_a_file_with_names(recording, tmp_path):
    run(
        "sqlite-pprof", "sql", f"SELECT pprof_encode('{recording}')", "-o", tmp_path / "named.pb.gz"
    )
    (tmp_path / "libdw.so.1").touch()
    environment = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    assert_it_gives_names("sqlite-pprof", tmp_path / "named.pb.gz", env=environment)


def assert_the_first_example_runs(folder):
    code, output = examples("python.md", "python")[0]
    printed = run_python(code, folder / "venv/bin/python", cwd=folder, env=DEBIAN)
    assert lines(printed) == lines(output)


def test_installing_from_git_and_from_a_wheel_as_the_docs_say(folder):
    repository = folder / "repository"
    shutil.copytree(
        ROOT, repository, ignore=shutil.ignore_patterns(".git", "build", "node_modules")
    )
    commit = "git init && git add . && git -c user.name=test -c user.email=test commit -m test"
    run("sh", "-c", commit, cwd=repository)
    environment = {**DEBIAN, "REPO": repository.as_uri()}
    activate = ""
    for commands, _ in examples("python.md", "sh"):
        run("sh", "-ec", activate + commands, cwd=folder, env=environment)
        assert_the_first_example_runs(folder)
        activate = ". venv/bin/activate\n"
    assert [file.name for file in (folder / "wheels").iterdir()] == [WHEEL.name]


def test_installing_the_sdist_without_the_optional_libraries(folder, recording):
    headers = folder / "absent"
    for name in "elfutils/libdw.h", "dwarf.h", "gelf.h", "libelf.h", "lzma.h":
        (headers / name).parent.mkdir(parents=True, exist_ok=True)
        (headers / name).write_text("#error\n")
    compiler = folder / "cc"
    compiler.write_text('#!/bin/sh\ncase "$*" in *-l:lib*) exit 1;; esac\nexec cc "$@"\n')
    compiler.chmod(0o755)
    commands = f"python3 -m venv venv && venv/bin/pip install {SDIST}"
    run(
        "sh",
        "-c",
        commands,
        cwd=folder,
        env={**DEBIAN, "CC": str(compiler), "CPPFLAGS": f"-I{headers}"},
    )
    assert_the_first_example_runs(folder)
    assert_it_gives_names(folder / "venv/bin/sqlite-pprof", recording, env=DEBIAN)
    assert not list(folder.glob("venv/lib/*/site-packages/sqlite_pprof/bundled/*.copyright"))

    script = "try: import sqlite_pprof.dask\nexcept ImportError as error: print(error)"
    advice = run_python(script, folder / "venv/bin/python", env=DEBIAN)
    assert advice.endswith("sqlite_pprof.dask needs the extra sqlite-pprof[dask]\n")
