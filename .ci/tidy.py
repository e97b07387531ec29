"""usage: tidy.py CACHE_FOLDER

Runs clang-tidy on every C and C++ file of the project, and fails on any finding. It reads the
build's unity units, so that heavy headers are parsed once for many files. A unit that was clean is
not read again until its flags, the checks or the text of a file that it includes have changed.
"""

from __future__ import annotations

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Skipping the templates that a unit never uses saves a sixth of the time.
TIDY = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy"]
TIDY += ["--extra-arg=-fdelayed-template-parsing"]
# Under clang-tidy 14, Python's headers do not find the atomic built-ins by themselves.
TIDY += ["--extra-arg=-D_Py_USE_GCC_BUILTIN_ATOMICS=1"]
NEEDS_PEER = re.compile(
    r"#include <(torch/|ATen/|nanobind/|schemacheck/torch)|tests/oracle/|python/"
)


@dataclass
class Unit:
    file: Path
    flags: list[str]


def units_of_the_build() -> list[Unit]:
    subprocess.run(["cmake", "--preset", "lint"], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    units = {}  # a file that several targets compile is read once
    for entry in json.loads((ROOT / "build/lint/compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        file = Path(entry["file"])
        if file.is_relative_to(ROOT):
            units[file] = Unit(file, words[1 : words.index("-o")])
    return list(units.values())


def files_outside(units: list[Unit]) -> list[Path]:
    """The programs that tests compile on their own."""
    included = (re.findall(r'#include "(/.*)"', unit.file.read_text()) for unit in units)
    covered = {unit.file for unit in units} | {Path(n).resolve() for ns in included for n in ns}
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.cpp", "*.c"]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()
    return [ROOT / name for name in names if ROOT / name not in covered]


def digest(text: bytes) -> str:
    """The same for a checkout in any folder."""
    return hashlib.sha256(text.replace(bytes(ROOT), b"")).hexdigest()


@functools.cache
def file_digest(path: str) -> str:
    return digest(path.encode() + Path(path).read_bytes())


@functools.cache
def tidy_digest() -> str:
    version = subprocess.check_output([TIDY[0], "--version"]).partition(b"Host CPU")[0]
    return digest(version + (ROOT / ".clang-tidy").read_bytes() + shlex.join(TIDY).encode())


def key_of(unit: Unit) -> str | None:
    """Covers all that the verdict depends on. None if the unit does not preprocess."""
    command = ["clang", *unit.flags, "-M", str(unit.file)]
    rule = subprocess.run(command, capture_output=True, text=True, check=False)
    if rule.returncode != 0:
        return None
    files = shlex.split(rule.stdout.replace("\\\n", " ").partition(": ")[2])
    return digest("\n".join([tidy_digest(), *unit.flags, *map(file_digest, files)]).encode())


def examine(cache: Path, unit: Unit) -> str:
    key = key_of(unit)
    if key and (cache / key).exists():
        return "unchanged"
    command = [*TIDY, str(unit.file), "--", *unit.flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return "failed"
    if key:
        (cache / key).touch()
    return "clean"


def main(cache: Path) -> int:
    cache.mkdir(parents=True, exist_ok=True)
    units = units_of_the_build()
    skipped = False
    for file in files_outside(units):
        if NEEDS_PEER.search(file.read_text()):
            print(f"skipped: {file.relative_to(ROOT)} needs PyTorch; run `./task peer`")
            skipped = True
        else:
            standard = "-std=c99" if file.suffix == ".c" else "-std=c++20"
            units.append(Unit(file, [standard, f"-I{ROOT}/include"]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(functools.partial(examine, cache), units))
    counts = (f"{verdicts.count(word)} {word}" for word in ("clean", "unchanged", "failed"))
    print(f"clang-tidy: {', '.join(counts)}")
    return int("failed" in verdicts or (skipped and "CI" in os.environ))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
