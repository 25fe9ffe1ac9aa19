"""What each binary is, exports and needs. For macOS, nothing more can be checked here."""

import re

import pytest
from hosts import ALL, DIST, TOOLS, run

pytestmark = pytest.mark.parametrize("target", ALL)

GLIBC = r"lib(c\.so\.6|dl\.so\.2|m\.so\.6|pthread\.so\.0)|ld-linux-.*"
MACOS = r"/usr/lib/lib(System\.B|iconv\.2)\.dylib|@rpath/pprof\.dylib"
EXPECTED = {  # the format, and the libraries that are the system's own
    "linux-x86_64": ("elf64-x86-64", GLIBC),
    "linux-aarch64": ("elf64-littleaarch64", GLIBC),
    "linux-musl-x86_64": ("elf64-x86-64", r"libc\.so"),
    "macos-arm64": ("Mach-O arm64", MACOS),
    "macos-x86_64": ("Mach-O 64-bit x86-64", MACOS),
    "windows-x86_64": ("COFF-x86-64", r"KERNEL32\.dll|api-ms-win-crt-[-\w]+\.dll"),
}


def llvm(tool, option, target):
    return run(TOOLS / f"cross/bin/llvm-{tool}", *option.split(), target.extension)


def test_it_needs_only_the_systems_libraries(target):
    format, own = EXPECTED[target.name]
    about = llvm("readobj", "--needed-libs", target)
    assert f"Format: {format}\n" in about
    needed = re.search(r"NeededLibraries \[(.*)\]", about, re.DOTALL)[1].split()
    assert needed
    assert [name for name in needed if not re.fullmatch(own, name)] == []


def test_it_exports_one_symbol(target):
    if target.name.startswith("windows"):
        names = re.findall(r"Name: (\S+)", llvm("readobj", "--coff-exports", target))
    elif target.name.startswith("macos"):
        names = re.findall(
            r"^0x\w+ +_(\S+)", llvm("objdump", "--macho --exports-trie", target), re.M
        )
    else:
        names = llvm("nm", "--dynamic --defined-only -j", target).split()
    assert names == ["sqlite3_pprof_init"]


def test_it_is_for_the_oldest_system_that_the_docs_name(target):
    if target.name.startswith("macos"):
        headers = llvm("objdump", "--macho --private-headers", target)
        assert " DYLIB " in headers and "minos 11.0\n" in headers
        # Apple's own processors run only signed code.
        assert "LC_CODE_SIGNATURE" in headers or target.name != "macos-arm64"
    elif target.name.startswith("windows"):
        assert "IMAGE_FILE_DLL" in llvm("readobj", "--file-headers", target)
    else:
        versions = re.findall(r"@GLIBC_2\.(\d+)", llvm("nm", "--dynamic", target))
        assert not versions if "musl" in target.name else max(map(int, versions)) <= 17


def test_its_checksum_and_notices_are_there(target):
    checked = run("sha256sum", "--check", "SHA256SUMS", cwd=DIST)
    assert f"{target.extension.relative_to(DIST)}: OK" in checked
    notices = target.extension.with_name("NOTICES.txt").read_text()
    for holder in ["Mark Adler", "Eric Biggers", "Meta Platforms", "Yann Collet"]:
        assert holder in notices
    assert notices.count("gives you unlimited permission") == 2
    assert ("Zig contributors" in notices) != target.name.startswith("macos")
    assert ("mingw" in notices) == target.name.startswith("windows")
