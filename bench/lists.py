"""The schema lists that the benchmarks read."""

from __future__ import annotations

import itertools
import re
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ONE_LINE_SCHEMA = re.compile(r"(?:(\w+)::)?(\w+)((?:\.\w+)?\(.*\) -> .*)")


def write_list(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def lines_of(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8", errors="replace").splitlines()


def usual_lists(python: Path | None, reference: Path, scratch: Path) -> list[Path]:
    """As many as are at hand of: PyTorch's registry, its native schemas, and extensions' lists."""
    found = []
    if python:
        dump = subprocess.check_output([python, ROOT / "examples/dump_registry.py"], text=True)
        found.append(write_list(scratch / "registry.txt", dump.splitlines()))
        yaml = next(python.parents[1].glob("lib/*/site-packages/torchgen/**/native_functions.yaml"))
        native = re.findall(r"(?m)^- func: (.*)", yaml.read_text(encoding="utf-8"))
        found.append(write_list(scratch / "native.txt", native))
    recorded = sorted(reference.glob("registries/*.txt"))
    extensions = [path for path in recorded if not re.match(r"torch-\d", path.name)]
    if extensions:
        lines = itertools.chain.from_iterable(map(lines_of, extensions))
        found.append(write_list(scratch / "extensions.txt", lines))
    return found or [ROOT / "examples/ops.txt"]


def distinct_schemas(path: Path, count: int, namespace: str | None = None) -> Iterator[str]:
    """The schemas of a list, again and again under new names, and perhaps in another namespace."""
    matches = [match for match in map(ONE_LINE_SCHEMA.fullmatch, lines_of(path)) if match]
    for number, match in zip(range(count), itertools.cycle(matches)):
        written, name, rest = match.groups()
        yield f"{namespace or written or 'lab'}::op{number}_{name}{rest}"
