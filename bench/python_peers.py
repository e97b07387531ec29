"""usage: python_peers.py REPETITIONS LIST...

Times PyTorch's Python parsers. Prints JSON: for each list and parser, [ns a schema, MB/s].
"""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torchgen.model import FunctionSchema

Parse = Callable[[str], object]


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
    costs = {}
    for name, parse in (("python", torch._C.parse_schema), ("torchgen", FunctionSchema.parse)):
        schemas = [line for line in lines if accepts(parse, line)]
        # torchgen reads another dialect. On a small share of a list, its figure would mislead.
        if 10 * len(schemas) > 9 * len(lines):
            seconds = min(seconds_for(parse, schemas) for _ in range(repetitions))
            costs[name] = (seconds / len(schemas) * 1e9, sum(map(len, schemas)) / seconds / 1e6)
    return costs


if __name__ == "__main__":
    print(json.dumps([measure(Path(name), int(sys.argv[1])) for name in sys.argv[2:]]))
