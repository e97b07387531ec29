"""Compiles and runs programs against the libraries of the build under test."""

import shlex
import subprocess
from pathlib import Path

from harness import BUILD_DIR, ROOT

BUILD = dict(line.split("=", 1) for line in (BUILD_DIR / "toolchain.txt").read_text().splitlines())
C_LIBRARY = Path(BUILD["c_library"])
CXX_LIBRARY = Path(BUILD["cxx_library"])
FMT_LIBRARY = Path(BUILD["fmt_library"])


def attempt(*command, **options):
    """The finished process, with both of its streams in `stdout`."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(list(map(str, command)), encoding="utf-8", **streams, **options)


def succeed(*command, **options):
    """The output of a command that must exit with 0."""
    result = attempt(*command, **options)
    assert result.returncode == 0, f"{result.args} gave {result.returncode}:\n{result.stdout}"
    return result.stdout


def link(library):
    libraries = [library] if library == C_LIBRARY else [library, FMT_LIBRARY]
    return [*libraries, *(f"-Wl,-rpath,{one.parent}" for one in libraries)]


def c_compiler():
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    flags = [*shlex.split(BUILD["c_flags"]), "-O0", "-UNDEBUG", f"-I{ROOT}/include"]
    return [BUILD["cc"], *strict, *flags]


def cxx_compiler():
    fmt = [f"-I{folder}" for folder in BUILD["fmt_headers"].split(";")]
    flags = [*shlex.split(BUILD["cxx_flags"]), "-O0", "-UNDEBUG", f"-I{ROOT}/include"]
    return [BUILD["cxx"], "-std=c++20", *flags, *fmt]


def symbols(binary, *options):
    return [line.split()[-1] for line in succeed("nm", *options, binary).splitlines()]
