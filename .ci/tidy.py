"""Runs clang-tidy on every C and C++ file of the project, and fails on any finding.

It reads the build's unity units, so that heavy headers are parsed once for many files.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build" / "lint"
NEED_TORCH = {"libtorch_peer.cpp", "differential.cpp", "agreement_probe.cpp", "oracle"}


def units_of_the_build() -> set[Path]:
    subprocess.run(["cmake", "--preset", "lint"], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    # A file that several targets compile is read once.
    unique = {command["file"]: command for command in commands}
    (BUILD / "tidy").mkdir(exist_ok=True)
    (BUILD / "tidy" / "compile_commands.json").write_text(json.dumps(list(unique.values())))
    return set(map(Path, unique))


def files_outside(units: set[Path]) -> list[Path]:
    """The programs that tests compile on their own."""
    included = (re.findall(r'#include "(/.*)"', unit.read_text()) for unit in units)
    covered = units | {Path(name) for names in included for name in names}
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.cpp", "*.c"]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()
    return [ROOT / name for name in names if ROOT / name not in covered]


def tidy(arguments: list[str]) -> bool:
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    units = units_of_the_build()
    # Skipping the templates that a unit never uses saves a sixth of the time.
    flags = ["-p", str(BUILD / "tidy"), "--extra-arg=-fdelayed-template-parsing"]
    jobs = [[*flags, str(unit)] for unit in sorted(units)]
    for file in files_outside(units):
        if NEED_TORCH & {file.name, file.parent.name}:
            print(f"skipped: {file.relative_to(ROOT)} needs PyTorch; run `./task peer`")
            if os.environ.get("CI"):
                return 1
            continue
        standard = "-std=c99" if file.suffix == ".c" else "-std=c++20"
        jobs.append([str(file), "--", standard, f"-I{ROOT / 'include'}"])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(tidy, jobs))
    print(f"clang-tidy: {sum(results)} of {len(results)} units are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
