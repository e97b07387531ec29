"""Finds a tree's fakes, and those that are bound to nothing, without asking the command."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from planted_tree import PlantedTree

REGISTRARS = ("register_fake", "impl_abstract")
KEYWORDS = ("fake_impl", "gen_fake")
OTHER_SOURCES = re.compile(r"\.(c|cc|cpp|cu|cuh|h|hpp|hip|inc|inl|mm|sycl|ya?ml|jinja|in)$")


@dataclass
class Fake:
    function: ast.FunctionDef
    registration: ast.expr  # the decorator, or the call that is given the function


def last_name(node: ast.expr) -> str:
    """The `c` of `a.b.c` and of `a.b.c(...)`."""
    while isinstance(node, ast.Call):
        node = node.func
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def registers(node: ast.expr) -> bool:
    return last_name(node).endswith(REGISTRARS)


def fakes_in(module: ast.Module) -> Iterator[Fake]:
    given: dict[str, ast.Call] = {}
    for call in ast.walk(module):
        if isinstance(call, ast.Call):
            values = [keyword.value for keyword in call.keywords if keyword.arg in KEYWORDS]
            values += call.args if registers(call) else []
            given.update({value.id: call for value in values if isinstance(value, ast.Name)})
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef):
            registration = next(filter(registers, node.decorator_list), given.get(node.name))
            if registration:
                yield Fake(node, registration)


def strings_in(node: ast.AST) -> list[str]:
    """Less those that only ask about a name, export it, or give it a fake."""
    if isinstance(node, ast.Constant):
        return [node.value] if isinstance(node.value, str) else []
    if isinstance(node, ast.Call) and (registers(node) or last_name(node) == "hasattr"):
        return []
    if isinstance(node, ast.Assign) and last_name(node.targets[0]) == "__all__":
        return []
    return [text for child in ast.iter_child_nodes(node) for text in strings_in(child)]


def may_be_defined(tree: PlantedTree, name: str) -> bool:
    """Whether a string starts with the operator's name, or a decorated function has it."""
    start = rf"\s*(\w+::)?{re.escape(name)}\b"
    for _, _, module in tree.modules(name):
        functions = (node for node in ast.walk(module) if isinstance(node, ast.FunctionDef))
        if any(function.name == name and function.decorator_list for function in functions):
            return True
        if any(re.match(start, text) for text in strings_in(module)):
            return True
    files = (path for path in tree.root.rglob("*") if OTHER_SOURCES.search(path.name))
    texts = (path.read_text(errors="replace") for path in files if path.is_file())
    return any(name in text and re.search(f'("|func:){start}', text) for text in texts)


def drops_argument(tree: PlantedTree, file: str, wrapper: str, keyword: str) -> bool:
    """Whether the file's top folder defines the wrapper, and never reads that parameter in it."""
    definitions = [
        node
        for other, _, module in tree.modules(f"def {wrapper}(")
        if other.partition("/")[0] == file.partition("/")[0]
        for node in ast.walk(module)
        if isinstance(node, ast.FunctionDef) and node.name == wrapper
    ]
    return bool(definitions) and all(
        keyword in [parameter.arg for parameter in node.args.args + node.args.kwonlyargs]
        and not any(isinstance(name, ast.Name) and name.id == keyword for name in ast.walk(node))
        for node in definitions
    )


def has_no_operator(tree: PlantedTree, file: str, fake: Fake) -> bool:
    """Whether nothing spells the name that it is for, or its wrapper throws it away."""
    call = fake.registration
    if not isinstance(call, ast.Call):
        return False
    for keyword in call.keywords:
        if keyword.arg in KEYWORDS:
            return drops_argument(tree, file, last_name(call), keyword.arg)
    names = strings_in(call.args[0]) if call.args else []
    return len(names) == 1 and not may_be_defined(tree, names[0].rpartition("::")[2].split(".")[0])
