#!/usr/bin/env python3
"""Measures the lines that the committed corpus reaches. Exits with 1 if a part misses its goal."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import corpus
from target import Target

# Each part, the least percentage of its lines, and the start of its paths.
PARTS = [
    ("grammar", 95, "grammar/"),
    ("syntax trees", 90, "src/syntax/"),
    ("facts", 90, "src/registration/"),
    ("model", 90, "src/project/"),
    ("lowering", 0, "src/ir/"),
    ("analysis", 0, "src/analysis/"),
    ("rules", 90, "src/rules/"),
    ("compatibility", 0, "src/schema/compatibility/"),
    ("renderers", 0, "src/report/"),
    ("C API", 90, "src/c_api/"),
]
NAMES = [name for name in corpus.TARGETS if name != "differential"]


def build_targets(build: Path) -> None:
    flags = "-O0 -fprofile-instr-generate -fcoverage-mapping"
    configure = ["cmake", "-S", str(corpus.ROOT), "-B", str(build), "-DCMAKE_BUILD_TYPE=Coverage"]
    configure += ["-DCMAKE_CXX_COMPILER=clang++", f"-DCMAKE_CXX_FLAGS={flags}"]
    subprocess.run(configure, check=True, stdout=subprocess.DEVNULL)
    targets = [f"fuzz_{name}" for name in NAMES]
    jobs = f"-j{os.cpu_count()}"
    subprocess.run(["cmake", "--build", str(build), jobs, "--target", *targets], check=True)


def measure(build: Path) -> dict[str, tuple[int, int]]:
    """For each source file, the lines that ran and all its lines of code."""
    programs = [build / "fuzz" / f"fuzz_{name}" for name in NAMES]
    profile = str(build / "corpus.profdata")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LLVM_PROFILE_FILE"] = f"{scratch}/%p.profraw"
        for name, program in zip(NAMES, programs):
            failure = Target(name, program, build / "fuzz" / "work" / name, []).replay().failure
            if failure:
                raise SystemExit(failure)
        raw = map(str, Path(scratch).iterdir())
        subprocess.run(["llvm-profdata", "merge", "-o", profile, *raw], check=True)
    objects = [str(programs[0]), *(f"-object={program}" for program in programs[1:])]
    export = ["llvm-cov", "export", "-summary-only", f"-instr-profile={profile}", *objects]
    lines = {}
    for file in json.loads(subprocess.check_output(export))["data"][0]["files"]:
        counts = file["summary"]["lines"]
        lines[os.path.relpath(file["filename"], corpus.ROOT)] = (counts["covered"], counts["count"])
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=corpus.ROOT / "build" / "coverage")
    build = parser.parse_args().build.resolve()
    build_targets(build)
    lines = measure(build)
    status = 0
    for part, goal, start in PARTS:
        reached, total = map(sum, zip(*(n for path, n in lines.items() if path.startswith(start))))
        is_short = 100 * reached < goal * total
        status |= is_short
        verdict = f"  below the goal of {goal}%" if is_short else ""
        print(f"{part:<15}{reached:>6} of {total:>5} lines {reached / total:>7.1%}{verdict}")
    return status


if __name__ == "__main__":
    sys.exit(main())
