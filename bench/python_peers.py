"""usage: python_peers.py REPETITIONS LIST...

Times calls of the Python package beside PyTorch's own, in passes that alternate.
Prints JSON: for each row, its label and the ns of our call and of theirs.
"""

from __future__ import annotations

import importlib
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import schemacheck as sc
from torchgen.model import FunctionSchema

import torch

Pass = Callable[[], object]
Race = tuple[str, int, Pass, Pass]  # the label, the calls in a pass, our pass and theirs

HEADER = "from typing import Optional\nimport torch\n"
FUNCTION = """
def op{}(x: torch.Tensor, bias: Optional[torch.Tensor], sizes: list[int], *, eps: float = 1e-5
        ) -> tuple[torch.Tensor, torch.Tensor]:
    return x * {}, x
"""


def accepts(parse: Callable[[str], object], text: str) -> bool:
    try:
        parse(text)
    except Exception:  # they refuse with many kinds, assertions among them
        return False
    return True


def parse_all(parse: Callable[..., object], texts: list[str], option: object) -> None:
    for text in texts:
        parse(text, option)


def read_all(parse: Callable[..., Any], texts: list[str], option: object) -> None:
    for text in texts:
        for argument in parse(text, option).arguments:
            _ = argument.name, argument.type, argument.kwarg_only


def with_one_more_argument(schema: sc.Schema) -> str:
    parts = sc.parts_of(schema)
    outs = [index for index, argument in enumerate(schema.arguments) if argument.is_out]
    added = sc.ArgumentParts("bool", "added", "False", kwarg_only=True)
    parts.arguments.insert(min(outs, default=len(parts.arguments)), added)
    return parts.build(dialect="script").text


def verdict_race(label: str, pairs: list[tuple[str, str]]) -> Race:
    ours = [(sc.parse(old, "script"), sc.parse(new, "script")) for old, new in pairs]
    theirs = [(torch._C.parse_schema(old), torch._C.parse_schema(new)) for old, new in pairs]

    def our_pass() -> list[bool]:
        return [sc.is_backward_compatible(old, new) for old, new in ours]

    def their_pass() -> list[bool]:
        return [new.is_backward_compatible_with(old) for old, new in theirs]

    if our_pass() != their_pass():
        raise AssertionError("the verdicts differ from PyTorch's")
    return f"`is_backward_compatible`, {label}", len(pairs), our_pass, their_pass


def schema_races(texts: list[str]) -> Iterator[Race]:
    for label, work in (("`parse`", parse_all), ("`parse`, then read each argument", read_all)):
        ours = partial(work, sc.parse, texts, "script")
        yield label, len(texts), ours, partial(work, torch._C.parse_schema, texts, True)
    yield verdict_race("unchanged", [(text, text) for text in texts])
    fixed = [
        schema for schema in (sc.parse(one, "script") for one in texts) if not schema.is_vararg
    ]
    if fixed:
        pairs = [(schema.source, with_one_more_argument(schema)) for schema in fixed]
        yield verdict_race("one more argument", pairs)


def inference_race(folder: Path) -> Race:
    source = HEADER + "".join(FUNCTION.format(number, number) for number in range(500))
    (folder / "long_module.py").write_text(source)
    sys.path.insert(0, str(folder))
    module = importlib.import_module("long_module")
    functions = [getattr(module, f"op{number}") for number in range(500)]
    return (
        "`infer_schema`, in a module of 2,000 lines",
        len(functions),
        lambda: [sc.infer_schema(one, mutates_args=()) for one in functions],
        lambda: [torch.library.infer_schema(one, mutates_args=()) for one in functions],
    )


def races(paths: list[Path], folder: Path) -> Iterator[Race]:
    parsers = (partial(sc.parse, dialect="script"), torch._C.parse_schema)
    lists = [path.read_text(encoding="utf-8", errors="replace").splitlines() for path in paths]
    valid = [[one for one in lines if all(accepts(p, one) for p in parsers)] for lines in lists]
    yield from schema_races(valid[0])
    yield inference_race(folder)
    # torchgen reads another dialect. On a small share of a list, its figure would mislead.
    for path, texts in zip(paths, valid):
        native = [text for text in texts if accepts(FunctionSchema.parse, text)]
        if len(native) > 0.9 * len(texts):
            ours = partial(parse_all, sc.parse, native, "native")
            theirs = partial(parse_all, lambda text, _: FunctionSchema.parse(text), native, None)
            yield f"`parse` of {path.stem}, against torchgen", len(native), ours, theirs


def seconds_for(work: Pass) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for label, calls, *passes in races(list(map(Path, sys.argv[2:])), Path(folder)):
            rounds = [list(map(seconds_for, passes)) for _ in range(int(sys.argv[1]))]
            rows.append([label, *(statistics.median(one) / calls * 1e9 for one in zip(*rounds))])
    print(json.dumps(rows))


if __name__ == "__main__":
    main()
