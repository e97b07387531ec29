"""usage: python_peers.py REPETITIONS LIST...

Times PyTorch's Python parsers, and ours if it is built.
Prints JSON: for each list and parser, [ns a schema, MB/s].
"""

from __future__ import annotations

import importlib.util
import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from torchgen.model import FunctionSchema

import torch

Parse = Callable[[str], object]

PARSERS: dict[str, Parse] = {"python": torch._C.parse_schema, "torchgen": FunctionSchema.parse}
if importlib.util.find_spec("schemacheck"):
    import schemacheck

    PARSERS["package"] = lambda text: schemacheck.parse(text, "script")


def accepts(parse: Parse, text: str) -> bool:
    try:
        parse(text)
    except Exception:  # they refuse with many kinds, assertions among them
        return False
    return True


def seconds_for(parse: Parse, schemas: list[str]) -> float:
    started = time.perf_counter()
    for schema in schemas:
        parse(schema)
    return time.perf_counter() - started


def measure(path: Path, repetitions: int) -> dict[str, tuple[float, float]]:
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines()
    accepted = {name: [s for s in lines if accepts(parse, s)] for name, parse in PARSERS.items()}
    # torchgen reads another dialect. On a small share of a list, its figure would mislead.
    work = {name: schemas for name, schemas in accepted.items() if len(schemas) > 0.9 * len(lines)}
    rounds = [
        {name: seconds_for(PARSERS[name], work[name]) for name in work} for _ in range(repetitions)
    ]
    costs = {}
    for name, schemas in work.items():
        seconds = statistics.median(times[name] for times in rounds)
        costs[name] = (seconds / len(schemas) * 1e9, sum(map(len, schemas)) / seconds / 1e6)
    return costs


if __name__ == "__main__":
    print(json.dumps([measure(Path(name), int(sys.argv[1])) for name in sys.argv[2:]]))
