"""Times the command as a process, from start to exit, and reads its peak memory."""

from __future__ import annotations

import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import library
from library import print_table
from lists import distinct_schemas, write_list
from projects import GROWTHS, Files, write_project

MIB = 1 << 20
PYTHON_ROUTE = """
import sys, torch
for line in open(sys.argv[1], errors="replace"):
    try:
        torch._C.parse_schema(line)
    except Exception as error:
        print(error)
"""
Command = list[object]


@dataclass
class Usage:
    seconds: float
    peak_bytes: int

    def cells(self) -> list[str]:
        return [f"{self.seconds * 1000:,.1f}", f"{self.peak_bytes / MIB:,.1f}"]


def seconds_for(command: Command) -> float:
    words = list(map(str, command))
    started = time.perf_counter()
    result = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if result.returncode not in (0, 1):  # 1 stands for findings
        raise OSError(f"{' '.join(words)} failed: {result.stderr.decode(errors='replace')}")
    return time.perf_counter() - started


@dataclass
class Benchmarks:
    build: Path
    scratch: Path
    quick: bool

    def ours(self, *arguments: object) -> Command:
        return [self.build / "schemacheck", *arguments, "--isolated", "--dialect=script"]

    def peak_bytes(self, command: Command) -> int:
        # A child of this process would count this process's memory as its own.
        report = self.scratch / "peak"
        seconds_for(["/usr/bin/time", "--quiet", "--format=%M", f"--output={report}", *command])
        return int(report.read_text()) * 1024

    def race(self, *commands: Command, rounds: int = 5) -> list[Usage]:
        """Runs the commands in turn, so that a busy moment slows them alike. Gives medians."""
        peaks = list(map(self.peak_bytes, commands))  # this also warms the file cache
        times = [list(map(seconds_for, commands)) for _ in range(1 if self.quick else rounds)]
        return list(map(Usage, map(median, zip(*times)), peaks))

    def against_python(self, file: Path, python: Path | None) -> None:
        peer: list[Command] = [[python, "-c", PYTHON_ROUTE, file]] if python else []
        ours, *theirs = self.race(self.ours(file), *peer)
        ratio = f"{theirs[0].seconds / ours.seconds:,.0f}" if theirs else ""
        rows = [["`schemacheck`, default rules", *ours.cells(), ratio]]
        rows += [["`import torch`, then parse", *usage.cells(), ""] for usage in theirs]
        print_table(f"The whole command on {file.stem}", ["", "ms", "MiB", "Times as fast"], rows)

    def million(self, file: Path) -> None:
        count = 20_000 if self.quick else 1_000_000
        rows = []
        for label, namespace in (("Own namespaces", None), ("As custom operators", "lab")):
            many = write_list(self.scratch / "many.txt", distinct_schemas(file, count, namespace))
            usages = self.race(self.ours(many), self.ours(many, "--jobs=1"))
            peer = library.measure_one(self.build, many, self.quick, "libtorch$|floor", 3).costs
            for threads, usage in zip(("", ", one thread"), usages):
                cost = peer.get("libtorch")
                ratio = f"{cost.nanoseconds * count / 1e9 / usage.seconds:.1f}" if cost else ""
                per_byte = f"{usage.peak_bytes / many.stat().st_size:.2f}"
                rows.append([label + threads, *usage.cells(), per_byte, ratio])
        header = ["", "ms", "MiB", "Bytes for each input byte", "Times libtorch's parsing"]
        print_table(f"{count:,} distinct schemas, default rules", header, rows)

    def scaling(self, file: Path) -> None:
        def schemas(count: int) -> Command:
            path = self.scratch / f"schemas{count}.txt"
            return self.ours(write_list(path, distinct_schemas(file, count)))

        def arguments(count: int) -> Command:
            schema = f"f({', '.join(f'Tensor(s{i}!) x{i}' for i in range(count))}) -> ()"
            path = write_list(self.scratch / f"arguments{count}.txt", [schema])
            return self.ours(path, "--max-schema-bytes=16000000")

        def errors(count: int) -> Command:
            lines = (f"lab::op{i}(Tensr x) -> Tensor" for i in range(count))
            return self.ours(write_list(self.scratch / f"errors{count}.txt", lines))

        def changes(count: int) -> Command:
            old = write_list(self.scratch / f"old{count}.txt", distinct_schemas(file, count))
            lines = (line.replace(" self", " input") for line in distinct_schemas(file, count))
            return self.ours("diff", old, write_list(self.scratch / f"new{count}.txt", lines))

        def project(label: str, files_for: Callable[[int], Files], count: int) -> Command:
            folder = write_project(self.scratch / f"{label}{count}", files_for(count))
            return [self.build / "schemacheck", folder]

        cases: list[tuple[str, Callable[[int], Command], int]] = [
            ("Schemas", schemas, 100_000),
            ("Arguments in one schema", arguments, 50_000),
            ("Errors", errors, 100_000),
            ("Operators in a `diff`", changes, 10_000),
            *((label, partial(project, label, files), size) for label, files, size in GROWTHS),
        ]
        rows = []
        for label, command_for, size in cases:
            count = max(size // 50, 1) if self.quick else size
            small, large = self.race(command_for(count), command_for(10 * count), rounds=3)
            growth = (large.seconds / small.seconds, large.peak_bytes / small.peak_bytes)
            rows.append([label, f"{count:,}", *(f"{factor:.1f}" for factor in growth)])
        print_table("Ten times the input", ["", "From", "Times the time", "Times the memory"], rows)

    def against_ruff(self, trees: list[Path]) -> None:
        rows = []
        total = peers_total = 0.0
        for tree in trees:
            check: Command = [self.build / "schemacheck", "--isolated", tree]
            peer: Command = ["ruff", "check", "--isolated", "--no-cache", tree]
            ours, ruff = self.race(check, peer, rounds=21)
            total, peers_total = total + ours.seconds, peers_total + ruff.seconds
            ratio = f"{ours.seconds / ruff.seconds:.2f}"
            rows.append([tree.resolve().name, *ours.cells(), ruff.cells()[0], ratio])
        times = [f"{seconds * 1000:,.1f}" for seconds in (total, peers_total)]
        rows.append(["Together", times[0], "", times[1], f"{total / peers_total:.2f}"])
        version = subprocess.check_output(["ruff", "--version"], text=True).strip()
        header = ["", "ms", "MiB", "Ruff, ms", "Times Ruff's time"]
        print_table(f"Whole trees, beside {version}", header, rows)
