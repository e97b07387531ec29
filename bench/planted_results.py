"""Makes one result of each fake and Meta kernel wrong, and sees which are reported.

Each `return` gets a call around its first tensor, so the fault is there on every path.
"""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from planted_tree import Edit, Json, PlantedTree, offset_of, span_of

Span = tuple[int, int]

# What goes before and after a tensor, in Python and in C++. No real kernel returns complex128.
CHANGES = {
    "rank": (("(", ").unsqueeze(0)"), ("(", ").unsqueeze(0)")),
    "size": (("torch.nn.functional.pad(", ", (0, 1))"), ("at::constant_pad_nd(", ", {0, 1})")),
    "dtype": (("(", ").to(torch.complex128)"), ("(", ").to(at::kComplexDouble)")),
}
RULES = "fake-shape,fake-dtype,fake-device,fake-strides,fake-alias"
COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(\\.|[^"\\\n])*"|\'(\\.|[^\'\\\n])\'', re.S)
LAMBDA = re.compile(r"\[[^\[\]]*\]\s*(\([^{};]*\))?[^{};(),=\[]*\{")
SCALAR = re.compile(r"\s*[\w.:]+\(\s*(\[\]|\(\)|\{\})")  # it has no size to change
TUPLE = re.compile(r"\s*((std::)?(make_tuple|tuple|tie|vector)\s*(<[^(){}]*>)?\s*[({]|\{)")


@dataclass
class Body:
    text: str
    returns: list[
        list[Span]
    ]  # each whole expression, and then its elements if they are written out


def python_returns(node: ast.AST) -> Iterator[ast.expr]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return) and child.value:
            yield child.value
        elif not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield from python_returns(child)


def python_body(tree: PlantedTree, binding: Json) -> Body | None:
    text, module = tree.read(binding["file"]), tree.module(binding["file"])
    for node in ast.walk(module) if module else ():
        if isinstance(node, ast.FunctionDef | ast.Lambda) and node.lineno == binding["line"]:
            values = [node.body] if isinstance(node, ast.Lambda) else python_returns(node)
            parts = [[v, *(v.elts if isinstance(v, ast.Tuple | ast.List) else [])] for v in values]
            lines = text.split("\n")[node.lineno : node.end_lineno]
            return Body("\n".join(lines), [[span_of(text, one) for one in p] for p in parts])
    return None


def end_of(code: str, start: int, stops: str) -> int:
    """The first of the stops, or of the closing brackets, that is outside all brackets."""
    depth = 0
    for at in range(start, len(code)):
        if depth == 0 and code[at] in stops + ")]}":
            return at
        depth += (code[at] in "([{") - (code[at] in ")]}")
    return len(code)


def cpp_body(tree: PlantedTree, binding: Json) -> Body | None:
    text = tree.read(binding["file"])
    code = COMMENT_OR_STRING.sub(lambda found: " " * len(found[0]), text)
    start = end_of(code, offset_of(text, binding["line"], binding["column"]), "{;")
    if code[start : start + 1] != "{":
        return None
    end = end_of(code, start + 1, "")
    lambdas = [range(m.end(), end_of(code, m.end(), "")) for m in LAMBDA.finditer(code, start, end)]
    returns = []
    for found in re.compile(r"\breturn\b").finditer(code, start, end):
        if any(found.start() in inner for inner in lambdas):
            continue
        parts = [(found.end(), end_of(code, found.end(), ";"))]
        listed = TUPLE.match(code, found.end())
        at = listed.end() - 1 if listed else len(code)
        while at < len(code) and code[at] in "({,":
            parts.append((at + 1, at := end_of(code, at + 1, ",")))
        returns.append(parts)
    return Body(code[start:end], returns)


def body_of(tree: PlantedTree, binding: Json) -> Body | None:
    return (python_body if binding["file"].endswith(".py") else cpp_body)(tree, binding)


def edits_of(
    text: str, body: Body, fault: str, is_python: bool, position: int | None
) -> Iterator[Edit]:
    """`position` is that of the tensor, if the function returns a tuple or a list."""
    before, after = CHANGES[fault][not is_python]
    for whole, *elements in body.returns:
        (start, end), opening, closing = whole, before, after
        if position is not None:
            spelt = [text[slice(*one)].strip() for one in elements[: position + 1]]
            if len(spelt) > position and not any(one.startswith("*") for one in spelt):
                start, end = elements[position]
            elif is_python:
                kept = "".join(f"r[{at}], " for at in range(position))
                opening = f"(lambda r: ({kept}{before}r[{position}]{after}, *r[{position + 1}:]))(("
                closing = "))"
            else:
                one = f"std::get<{position}>(r)"
                opening, closing = (
                    f" [](auto r) {{ {one} = {before}{one}{after}; return r; }}(",
                    ")",
                )
        if fault == "size" and SCALAR.match(text, start):
            continue
        if text[start:end].strip() not in ("None", "", "{}", "std::nullopt"):
            yield start, start, " " + opening
            yield end, end, closing


def is_fake(binding: Json) -> bool:
    return bool(binding["role"] == "fake" or binding["key"] == "Meta")


def name_of(operator: Json) -> str:
    return ".".join(filter(None, [operator["name"], operator["overload"]]))


def is_part_of_kernel(tree: PlantedTree, fake: Json, kernels: list[Json]) -> bool:
    """Whether a kernel is the fake or calls it, so that a change would make neither wrong."""
    if any((k["file"], k["line"]) == (fake["file"], fake["line"]) for k in kernels):
        return True
    bodies = filter(None, (body_of(tree, kernel) for kernel in kernels))
    call = rf"(?<![\w.]){re.escape(fake['function'] or 'lambda')}\s*[(<]"
    return any(re.search(call, body.text) for body in bodies)


def reported(tree: PlantedTree) -> set[tuple[str, str, str, str]]:
    """A message holds an example, so a finding that the fault changes counts as a new one."""
    return {
        (f["file"], f["code"], f["severity"], f["message"])
        for f in tree.run("check", f"--select={RULES}")["diagnostics"]
    }


def change_results(tree: PlantedTree, fault: str) -> dict[str, str]:
    """An outcome for each fake. What is no warning has the reason that `show` gives in its key."""
    before = reported(tree)
    edits: dict[str, list[Edit]] = defaultdict(list)
    planted: dict[tuple[str, int], list[tuple[Json, int]]] = defaultdict(list)
    for operator in tree.run("show")["operators"]:
        types = re.findall(r"(?:^|,)\s*\(?(\w+)", operator["text"].rpartition(") -> ")[2])
        kernels = [b for b in operator["bindings"] if b["role"] == "kernel" and not is_fake(b)]
        # A Python fake takes the place of a Meta kernel.
        fakes = [b for b in operator["bindings"] if b["role"] == "fake"]
        for fake in fakes or filter(is_fake, operator["bindings"]):
            body = body_of(tree, fake) if "Tensor" in types else None
            if not body or is_part_of_kernel(tree, fake, kernels):
                continue
            file, position = fake["file"], types.index("Tensor")
            is_nested = len(types) > 1 or "[]" in operator["text"].rpartition(") -> ")[2]
            at = position if is_nested else None
            changes = list(edits_of(tree.read(file), body, fault, file.endswith(".py"), at))
            if changes:
                edits[file] += [] if planted[file, fake["line"]] else changes
                planted[file, fake["line"]].append((operator, position))
    for file, changes in edits.items():
        end = len(tree.read(file))
        needs_torch = file.endswith(".py") and not re.search(
            r"^import torch$", tree.read(file), re.M
        )
        tree.edit(file, changes + [(end, end, "\nimport torch\n")] * needs_torch)

    severities: dict[str, set[str]] = defaultdict(set)
    for _, _, severity, message in reported(tree) - before:
        for name in re.findall(r"`([^`]+)`", message):
            severities[name].add(severity)
    shown = {(o["file"], o["line"], name_of(o)): o for o in tree.run("show")["operators"]}
    outcomes = {}
    for (file, line), operators in planted.items():
        found = set().union(*(severities[name_of(operator)] for operator, _ in operators))
        operator, position = operators[0]
        has_kernel = any(b["role"] == "kernel" and not is_fake(b) for b in operator["bindings"])
        outcome = max(found, default="missed" if has_kernel else "unbound")
        result = shown[operator["file"], operator["line"], name_of(operator)]["results"][position]
        reason = "{file}:{line}: {message}".format(**result["reason"]) if result["reason"] else ""
        outcomes[f"{file}:{line} {name_of(operator)} {result['verdict']} {reason}"] = outcome
    return outcomes
