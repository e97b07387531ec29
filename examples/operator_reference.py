"""Writes a Markdown reference of a project's operators.

usage: python operator_reference.py [PATH...] > operators.md
"""

import re
import sys
from collections.abc import Iterator

import schemacheck as sc


def code(text: str) -> str:
    """A code span that holds any text."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def at(place: sc.Position | sc.Place) -> str:
    return code(f"{place.file}:{place.line}")


def section(op: sc.OperatorProfile) -> Iterator[str]:
    yield f"\n## {code(f'{op.name}.{op.overload}' if op.overload else op.name)}\n"
    yield f"    {op.text}\n"
    yield f"- Defined at {at(op)}"
    for bound in op.bindings:
        key = f" for {code(bound.key)}" if bound.key else ""
        function = code(bound.function) if bound.function else "bound"
        yield f"- {bound.role.capitalize()}{key}: {function} at {at(bound)}"
    if op.callers:
        yield f"- Called at {', '.join(map(at, op.callers))}"
    for argument in op.arguments:
        if argument.verdict:
            why = f": {argument.reason.message} ({at(argument.reason)})" if argument.reason else ""
            yield f"- {code(argument.name)} is {argument.verdict.replace('-', ' ')}{why}"


def main(paths: list[str]) -> int:
    try:
        report = sc.show(paths or None)
    except sc.CheckError as error:
        print(error, file=sys.stderr)
        return 2
    print("# Operators")
    for op in report.operators:
        print(*section(op), sep="\n")
    if report.skipped:
        print("\n## Not read\n")
    for skipped in report.skipped:
        print(f"- {at(skipped)}: {skipped.reason}")
    for diagnostic in report.diagnostics:
        print(diagnostic, file=sys.stderr)
    return 0 if report.passed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
