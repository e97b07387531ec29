"""Compiles and runs programs against the libraries of the build under test."""

import shlex
from pathlib import Path

from harness import BUILD_DIR, ROOT, succeed
from harness import attempt as attempt

BUILD = dict(line.split("=", 1) for line in (BUILD_DIR / "toolchain.txt").read_text().splitlines())
C_LIBRARY = Path(BUILD["c_library"])
CXX_LIBRARY = Path(BUILD["cxx_library"])
FMT_LIBRARY = Path(BUILD["fmt_library"])
CHECKER_LIBRARIES = [BUILD["checker_library"], FMT_LIBRARY, *BUILD["checker_needs"].split(";")]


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
