#!/usr/bin/env python3
"""Runs every benchmark and prints the figures as Markdown. docs/performance.md gives the method."""

from __future__ import annotations

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import front_ends
import library
import lists
import whole_command
from chart import write_chart

PARTS = ["library", "command", "front-ends", "scaling", "trees"]


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("lists", nargs="*", type=Path, metavar="LIST", help="measure these instead of the usual")
    add("--build", type=Path, required=True, metavar="DIR", help="a Release build folder")
    add("--tree", type=Path, action="append", default=[], metavar="DIR", help="race Ruff here")
    add("--only", choices=PARTS, action="append", help="run only this part")
    add("--chart", type=Path, metavar="FILE", help="write an SVG chart of the first list")
    add("--quick", action="store_true", help="only show that all of it runs; the figures are rough")
    options = parser.parse_args()
    for path in [options.build / "schemacheck_bench", *options.lists, *options.tree]:
        if not path.exists():
            parser.error(f"there is no {path}")
    return options


def build_setting(build: Path, name: str) -> str:
    found = re.search(rf"(?m)^{name}:\w+=(.*)", (build / "CMakeCache.txt").read_text())
    return found[1] if found else ""


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores"


def run_all(options: argparse.Namespace, scratch: Path) -> None:
    build = options.build.resolve()
    prefix = build_setting(build, "SCHEMACHECK_TORCH_PREFIX")
    python = Path(prefix) / "bin/python" if prefix else None
    print(f"{hardware()}; {build_setting(build, 'CMAKE_BUILD_TYPE')} build")
    if python is None:
        print("The peer is missing, so there are no ratios. `./task peer` installs PyTorch.")
    reference = Path(build_setting(build, "SCHEMACHECK_REFERENCE_DATA"))
    files = options.lists or lists.usual_lists(python, reference, scratch)
    package_python = build_setting(build, "SCHEMACHECK_PYTHON")
    parts = options.only or PARTS

    if "library" in parts:
        results = library.measure(build, files, options.quick)
        library.print_tables(results)
        if python and package_python:
            library.print_python_table(build, files, python, options.quick)
        if options.chart:
            write_chart(options.chart, results[0], hardware())

    command = whole_command.Benchmarks(build, scratch, options.quick)
    if "command" in parts:
        command.against_python(files[0], python)
        command.million(files[0])
    if "front-ends" in parts:
        front_ends.print_tables(command, package_python, options.tree[:1])
    if "scaling" in parts:
        command.scaling(files[0])
    if "trees" in parts and options.tree:
        command.against_ruff(options.tree)


def main() -> int:
    options = read_arguments()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            run_all(options, Path(scratch))
    except (subprocess.CalledProcessError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
