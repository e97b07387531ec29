#!/usr/bin/env python3
"""Plants faults in copies of source trees, and prints how many of them are reported.

Fakes and calls are found with Python's own parser, so that one which the command overlooks counts
as a miss. A missed fake is "unbound" if the sources show that it has no operator in the tree, and
the last column leaves those out. For a wrong rank, size or dtype, the fakes are those that `show`
lists, and "unbound" means that the operator has no kernel in the tree.
"""

from __future__ import annotations

import argparse
import ast
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from planted_fakes import KEYWORDS, REGISTRARS, Fake, fakes_in, has_no_operator
from planted_results import CHANGES, change_results
from planted_tree import Edit, Json, PlantedTree, offset_of, span_of

Outcomes = dict[str, str]  # for each fault, the severity of its finding, "missed" or "unbound"

MARK = re.compile(r"(?<=Tensor)\s*(\([\w|]*!\)|!(?!=))|(?<=Tensor\[\])(\(\w*!\)|!)")
END_OF_ARGUMENTS = re.compile(r"\)[\s\"'\\]*->")
QUOTED = re.compile(r"`([^`]+)`")


def local_name(name: str, overload: str = "") -> str:
    return name.rpartition("::")[2] + (f".{overload}" if overload else "")


def marks_of(schemas: list[Json]) -> set[str]:
    return {
        f"{schema['file']} {local_name(schema['name'], schema['overload'])} {argument['name']}"
        for schema in schemas
        for argument in schema["arguments"]
        if argument["is_write"]
    }


def strip_marks(tree: PlantedTree) -> Outcomes:
    """Every `!` of a schema, and every name in a `mutates_args`."""
    schemas = tree.schemas()
    for file in {schema["file"] for schema in schemas}:
        tree.edit(file, [(*mark.span(), " ") for mark in MARK.finditer(tree.read(file))])
    for file, text, module in tree.modules("mutates_args"):
        values = [
            node.value
            for node in ast.walk(module)
            if isinstance(node, ast.keyword) and node.arg == "mutates_args"
        ]
        listed = [value for value in values if isinstance(value, ast.Tuple | ast.List | ast.Set)]
        tree.edit(file, [(*span_of(text, value), "[]") for value in listed])
    outcomes = dict.fromkeys(marks_of(schemas) - marks_of(tree.schemas()), "missed")
    for finding in tree.findings("unmarked-write"):
        operator, argument = QUOTED.findall(finding["message"])[:2]
        tail = f" {local_name(operator)} {argument}"
        top = finding["file"].partition("/")[0]
        namesakes = [mark for mark in outcomes if mark.startswith(top) and mark.endswith(tail)]
        # Behind a wrapper, the schema and its `mutates_args` are in different files.
        mark = namesakes[0] if len(namesakes) == 1 else finding["file"] + tail
        if outcomes.get(mark) in ("missed", "note"):
            outcomes[mark] = finding["severity"]
    return outcomes


def append_argument(
    tree: PlantedTree, is_wanted: Callable[[str], bool], required: bool
) -> list[Json]:
    """Gives each written schema in the wanted files a last argument, and returns those changed."""
    edits: dict[str, dict[int, Edit]] = defaultdict(dict)
    for schema in tree.schemas():
        if schema.get("origin", "written") != "written" or not is_wanted(schema["file"]):
            continue
        text, arguments = tree.read(schema["file"]), schema["arguments"]
        end = END_OF_ARGUMENTS.search(text, offset_of(text, schema["line"], schema["column"]))
        needs_star = required and not any(argument["kwarg_only"] for argument in arguments)
        added = ", " * bool(arguments) + "*, " * needs_star + "int planted" + "=0" * (not required)
        if end:
            edits[schema["file"]][end.start()] = (end.start(), end.start(), added)
    for file, in_file in edits.items():
        tree.edit(file, list(in_file.values()))
    return [s for s in tree.schemas() if any(a["name"] == "planted" for a in s["arguments"])]


def extend_schemas(tree: PlantedTree) -> Outcomes:
    """An argument in each C++ schema that its kernel does not take."""
    other_suffixes = (".py", ".pyi", ".yaml", ".yml", ".txt")
    changed = append_argument(tree, lambda file: not file.endswith(other_suffixes), required=False)
    reported = {
        local_name(name): finding["severity"]
        for finding in tree.findings("kernel-mismatch")
        for name in QUOTED.findall(finding["message"])[:2]
    }
    names = [(s["file"], local_name(s["name"], s["overload"])) for s in changed]
    return {f"{file} {name}": reported.get(name, "missed") for file, name in names}


def severity_within(findings: list[Json], file: str, first: int, last: int) -> str:
    hits = (f["severity"] for f in findings if f["file"] == file and first <= f["line"] <= last)
    return next(hits, "missed")


def extend_fakes(tree: PlantedTree) -> Outcomes:
    """A first parameter in each fake that the schema does not pass."""
    planted: list[tuple[str, Fake]] = []
    for file, text, module in tree.modules(*REGISTRARS, *KEYWORDS):
        fakes = [f for f in fakes_in(module) if f.function.args.args and not f.function.args.vararg]
        starts = [span_of(text, fake.function.args.args[0])[0] for fake in fakes]
        tree.edit(file, [(start, start, "planted, ") for start in starts])
        planted += [(file, fake) for fake in fakes]
    findings = tree.findings("fake-mismatch")
    outcomes = {}
    for file, fake in planted:
        function = fake.function
        first = min([function.lineno, *(one.lineno for one in function.decorator_list)])
        outcome = severity_within(findings, file, first, function.body[0].lineno)
        is_unbound = outcome == "missed" and has_no_operator(tree, file, fake)
        outcomes[f"{file}:{first}"] = "unbound" if is_unbound else outcome
    return outcomes


def starve_calls(tree: PlantedTree) -> Outcomes:
    """A required argument in each written schema, which no `torch.ops` call passes."""
    names = {schema["name"] for schema in append_argument(tree, lambda _: True, required=True)}
    findings = tree.findings("call-mismatch")
    outcomes = {}
    for file, _, module in tree.modules("torch.ops."):
        for call in ast.walk(module):
            if not isinstance(call, ast.Call):
                continue
            callee = re.fullmatch(r"torch\.ops\.(\w+)\.(\w+)(\.\w+)?", ast.unparse(call.func))
            is_planted = (
                callee and callee[1] != "aten" and {callee[2], f"{callee[1]}::{callee[2]}"} & names
            )
            # A `**` may pass anything.
            if is_planted and all(keyword.arg for keyword in call.keywords):
                last = call.end_lineno or call.lineno
                outcomes[f"{file}:{call.lineno}"] = severity_within(
                    findings, file, call.lineno, last
                )
    return outcomes


FAULTS: dict[str, Callable[[PlantedTree], Outcomes]] = {
    "marks": strip_marks,
    "schemas": extend_schemas,
    "fakes": extend_fakes,
    "calls": starve_calls,
    **{fault: partial(change_results, fault=fault) for fault in CHANGES},
}


def print_row(fault: str, tree: str, counts: Counter[str]) -> None:
    planted, notes, unbound = counts.total(), counts["note"], counts["unbound"]
    caught = counts["error"] + counts["warning"]
    ratios = [(caught, planted), (caught + notes, planted), (caught, planted - unbound)]
    shares = [f"{part / whole:.0%}" if whole else "" for part, whole in ratios]
    cells = [fault, tree, planted, caught, notes, unbound, *shares]
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="the schemacheck program")
    parser.add_argument("trees", type=Path, nargs="+")
    parser.add_argument("--fault", choices=FAULTS, action="append", help="by default, all")
    parser.add_argument("--misses", action="store_true", help="also list what is not a warning")
    options = parser.parse_args()
    totals: dict[str, Counter[str]] = {fault: Counter() for fault in options.fault or FAULTS}
    misses = []
    counts = "Planted | Warnings and errors | Notes | Unbound"
    print(f"| Fault | Tree | {counts} | Caught | With notes | Of the bound |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    for source in options.trees:
        with tempfile.TemporaryDirectory() as scratch:
            tree = PlantedTree.copy_of(options.command, source, Path(scratch))
            for fault, total in totals.items():
                outcomes = FAULTS[fault](tree)
                tree.restore()
                print_row(fault, tree.root.name, Counter(outcomes.values()))
                total.update(outcomes.values())
                misses += [
                    f"{fault} {outcome} {tree.root.name}/{place}"
                    for place, outcome in sorted(outcomes.items())
                    if outcome not in ("error", "warning")
                ]
    for fault, total in totals.items():
        print_row(fault, "all", total)
    if options.misses:
        print("", *misses, sep="\n")


if __name__ == "__main__":
    main()
