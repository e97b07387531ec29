"""Runs schemacheck_bench and the Python peers, and tabulates the cost of one schema."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

PYTHON_PEERS = Path(__file__).with_name("python_peers.py")
# Each benchmark, its label, and the one that it is a multiple of.
ROWS = [
    ("parse", "`parse`", "libtorch"),
    ("parse_reused", "`Parser`, reused", "libtorch"),
    ("invalid", "`parse`, invalid", "libtorch_invalid"),
    ("alternating", "`parse`, in passes that alternate", "libtorch_alternating"),
    ("torch_schema", "`torch_schema`, to a `c10::FunctionSchema`", "libtorch"),
    ("validate", "`validate`", ""),
    ("format", "`format`", ""),
    ("torch_string", "`torch_string`", ""),
    ("unchanged", "`is_backward_compatible`, unchanged", "libtorch_unchanged"),
    ("extended", "`is_backward_compatible`, one more argument", "libtorch_extended"),
    ("token_floor", "Token boundaries only", "libtorch"),
    ("libtorch", "libtorch", ""),
    ("libtorch_invalid", "libtorch, invalid", ""),
    ("libtorch_alternating", "libtorch, in passes that alternate", ""),
    ("libtorch_unchanged", "libtorch's verdict, unchanged", ""),
    ("libtorch_extended", "libtorch's verdict, one more argument", ""),
]


@dataclass
class Cost:
    nanoseconds: float
    megabytes_per_second: float
    allocations: float | None = None


@dataclass
class ListResult:
    name: str
    schemas: int = 0
    left_out: int = 0
    costs: dict[str, Cost] = field(default_factory=dict)


def measure_one(
    build: Path, file: Path, quick: bool, only: str = ".", rounds: int = 31
) -> ListResult:
    repetitions, seconds = (1, 0.01) if quick else (rounds, 0.03)
    flags = [f"repetitions={repetitions}", f"min_time={seconds}", f"filter={only}", "format=json"]
    flags += ["enable_random_interleaving=true"]
    command = [str(build / "schemacheck_bench"), *(f"--benchmark_{f}" for f in flags), str(file)]
    runs = defaultdict(list)
    result = ListResult(file.stem)
    for run in json.loads(subprocess.check_output(command))["benchmarks"]:
        if run["run_type"] == "iteration":
            runs[run["run_name"].rpartition("/")[2]].append(run)
            result.schemas, result.left_out = int(run["schemas"]), int(run["left_out"])
    for name, repeats in runs.items():
        items, size, allocations = (
            statistics.median(run[key] for run in repeats)
            for key in ("items_per_second", "bytes_per_second", "allocations")
        )
        result.costs[name] = Cost(1e9 / items, size / 1e6, allocations)
    return result


def measure(build: Path, files: list[Path], quick: bool) -> list[ListResult]:
    results = [measure_one(build, file, quick) for file in files]
    program = build / "schemacheck_alternating"
    for result, file in zip(results, files if program.exists() else []):
        costs = json.loads(subprocess.check_output([program, str(3 if quick else 101), file]))
        result.costs.update({name: Cost(*figures) for name, figures in costs.items()})
    return results


def print_python_table(build: Path, files: list[Path], python: Path, quick: bool) -> None:
    command = [str(word) for word in (python, PYTHON_PEERS, 1 if quick else 15, *files)]
    output = subprocess.check_output(command, env={**os.environ, "PYTHONPATH": f"{build}/python"})
    rows = [
        [label, f"{ours:,.0f}", f"{theirs:,.0f}", f"{theirs / ours:.1f}"]
        for label, ours, theirs in json.loads(output)
    ]
    print_table("From Python", ["", "ns", "PyTorch, ns", "Times as fast"], rows)


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    print("\n".join(f"| {' | '.join(row)} |" for row in rows), flush=True)


def print_tables(results: list[ListResult]) -> None:
    for result in results:
        rows = []
        for name, label, peer_name in ROWS:
            cost, peer = result.costs.get(name), result.costs.get(peer_name)
            if cost is None:
                continue
            speed = [f"{cost.nanoseconds:,.0f}", f"{cost.megabytes_per_second:,.0f}"]
            allocations = "" if cost.allocations is None else f"{cost.allocations:.1f}"
            ratio = f"{peer.nanoseconds / cost.nanoseconds:.1f}" if peer else ""
            rows.append([label, *speed, allocations, ratio])
        title = f"{result.name}: {result.schemas:,} schemas; lines left out: {result.left_out:,}"
        print_table(title, ["", "ns a schema", "MB/s", "Allocations", "Times libtorch"], rows)
