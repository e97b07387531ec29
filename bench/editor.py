#!/usr/bin/env python3
"""Types in a project through `schemacheck server`, and times each edit against a full run.

No file is changed: the edits are to unsaved buffers. docs/editor.md gives the method.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from lsp import Client, Message

TYPED = "Tensor y, "
FILES_OF_A_KIND = 10
Spot = tuple[str, int, int]  # a file, and a line and a column from 0


def full_run_seconds(command: Path, tree: Path) -> float:
    def once() -> float:
        start = time.perf_counter()
        subprocess.run([command, "--format=json"], cwd=tree, capture_output=True, check=False)
        return time.perf_counter() - start

    return min(once() for _ in range(7))


def spots_to_edit(command: Path, tree: Path) -> dict[str, list[Spot]]:
    """In schemas, in callers of operators and in C++ without schemas: a few files of each."""
    listed = subprocess.run(
        [command, "list", "--format=json"], cwd=tree, capture_output=True, check=False
    )
    schemas = {
        schema["file"]: (schema["file"], schema["line"] - 1, schema["column"] - 1)
        for schema in json.loads(listed.stdout)["schemas"]
    }
    kinds: dict[str, list[Spot]] = {"schemas": list(schemas.values()), "callers": [], "C++": []}
    for path in sorted(tree.rglob("*")):
        name = str(path.relative_to(tree))
        if name in schemas or path.suffix not in (".py", ".cu", ".cpp", ".h", ".cuh"):
            continue
        kind, mark = ("callers", "torch.ops.") if path.suffix == ".py" else ("C++", "Tensor")
        lines = path.read_text(errors="replace").split("\n") if path.is_file() else []
        marked = [number for number, line in enumerate(lines) if mark in line]
        if marked:
            kinds[kind].append((name, marked[0], lines[marked[0]].find("(") + 1))
    chance = random.Random(1)
    return {k: chance.sample(v, min(len(v), FILES_OF_A_KIND)) for k, v in kinds.items() if v}


def keystrokes(line: int, column: int) -> Iterator[Message]:
    """Types some characters, and deletes them again."""

    def change(start: int, end: int, text: str) -> Message:
        ends = [{"line": line, "character": column + offset} for offset in (start, end)]
        return {"range": {"start": ends[0], "end": ends[1]}, "text": text}

    yield from (change(at, at, character) for at, character in enumerate(TYPED))
    yield from (change(at, at + 1, "") for at in reversed(range(len(TYPED))))


def resident_mib(client: Client) -> float:
    found = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{client.process.pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0


def measure(command: Path, tree: Path, edits: int) -> None:
    full_run = full_run_seconds(command, tree)
    kinds = spots_to_edit(command, tree)
    spots = [(kind, spot) for kind, some in kinds.items() for spot in some]
    client = Client(command, tree)
    client.initialize()
    for _, (name, _, _) in spots:
        client.open(name, (tree / name).read_text(errors="replace"))
        client.settle()  # or else both pipes may fill up

    seconds: dict[str, list[float]] = {kind: [] for kind in [*kinds, "all"]}
    memory: list[float] = []
    while spots and len(seconds["all"]) < edits:
        for kind, (name, line, column) in spots:
            for change in keystrokes(line, column):
                start = time.perf_counter()
                client.change(name, change)
                client.settle()
                seconds[kind].append(time.perf_counter() - start)
                seconds["all"].append(seconds[kind][-1])
        memory.append(resident_mib(client))
    client.close()

    print(f"{tree.name}: a full run takes {full_run * 1e3:.0f} ms\n")
    print("| Edits in | Count | Median, ms | 95th percentile, ms | Share of a full run |")
    print("|---|--:|--:|--:|--:|")
    for kind, times in seconds.items():
        median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        cells = f"{median * 1e3:.1f} | {slow * 1e3:.1f} | {slow / full_run:.0%}"
        print(f"| {kind} | {len(times):,} | {cells} |")
    print(f"\nResident MiB after each round: {', '.join(f'{mib:.0f}' for mib in memory)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="a Release build of schemacheck")
    parser.add_argument("tree", type=Path, help="a project that defines operators")
    parser.add_argument("--edits", type=int, default=10_000, help="at least this many")
    options = parser.parse_args()
    measure(options.command.resolve(), options.tree.resolve(), options.edits)


if __name__ == "__main__":
    main()
