"""Times each job through the command and the three libraries, on a tiny and a large project."""

from __future__ import annotations

import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from library import print_table
from projects import many_files, many_operators, write_project
from whole_command import Benchmarks, Command, seconds_for

JOBS_OF_C = ("check", "show", "baseline")
# As front_ends.cpp. A report makes its Python values when they are first read.
PACKAGE_ROUTE = """
import sys, time
package, job, project, baseline = sys.argv[1:]
sys.path.insert(0, package)
import schemacheck as sc
started = time.perf_counter()
{
    "check": lambda: sc.check(project, isolated=True).diagnostics,
    "list": lambda: sc.snapshot(project, isolated=True),
    "show": lambda: sc.show(project, isolated=True).operators,
    "diff": lambda: sc.diff(project, project, isolated=True).operators,
    "fix": lambda: sc.fix(project, isolated=True).changes,
    "baseline": lambda: sc.check(project, isolated=True, baseline=baseline).diagnostics,
}[job]()
print(time.perf_counter() - started)
"""


def printed_seconds(command: Command) -> float:
    return float(subprocess.check_output(list(map(str, command))))


def print_jobs(bench: Benchmarks, python: str, title: str, project: Path) -> None:
    baseline = bench.scratch / "baseline.json"
    jobs: dict[str, Command] = {
        "check": ["check"],
        "list": ["list"],
        "show": ["show", "--path"],
        "diff": ["diff", project],
        "fix": ["check", "--diff"],
        "baseline": ["check", f"--baseline={baseline}"],
    }
    command, driver = bench.build / "schemacheck", bench.build / "schemacheck_front_ends"
    seconds_for([command, "--isolated", f"--write-baseline={baseline}", project])
    rows = []
    for job, words in jobs.items():
        through = {
            "C++": [driver, "c++"],
            "C": [driver, "c"] if job in JOBS_OF_C else [],
            "Python": [python, "-c", PACKAGE_ROUTE, bench.build / "python"] if python else [],
        }
        routes: dict[str, Callable[[], float]] = {
            name: partial(printed_seconds, [*start, job, project, baseline])
            for name, start in through.items()
            if start
        }
        routes["Command"] = partial(seconds_for, [command, *words, project, "--isolated"])
        rounds = [[run() for run in routes.values()] for _ in range(1 if bench.quick else 7)]
        cells = {name: f"{median(times) * 1000:,.1f}" for name, *times in zip(routes, *rounds)}
        rows.append([f"`{job}`", *(cells.get(name, "") for name in ("Command", *through))])
    print_table(f"Milliseconds on {title}", ["", "Command", "C++", "C", "Python"], rows)


def print_tables(bench: Benchmarks, python: str, trees: list[Path]) -> None:
    """The large project is generated unless a tree is given."""
    tiny = write_project(bench.scratch / "tiny", many_operators(2, mark=""))
    print_jobs(bench, python, "two operators", tiny)
    for tree in trees:
        print_jobs(bench, python, tree.resolve().name, tree)
    if not trees:
        count = 40 if bench.quick else 2_000
        large = write_project(bench.scratch / "large", many_files(count))
        print_jobs(bench, python, f"{count:,} source files", large)
