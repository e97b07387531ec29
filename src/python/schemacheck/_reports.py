"""What a run over files finds."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from . import _core
from ._diagnostics import Change, Diagnostic, from_json
from ._schema import Schema
from ._settings import encode_path

_FORMATS = ("human", "short", "json", "sarif", "github", "markdown")
_ORIGINS = ("written", "hints", "kernel")


class CheckError(Exception):
    """The job could not be done, as with the command's exit status 2. `failures` say why."""

    __module__ = "schemacheck"

    def __init__(self, failures: list[str]) -> None:
        super().__init__(failures)
        self.failures = failures

    def __str__(self) -> str:
        return "\n".join(self.failures)


class PlacedSchema(Schema):
    """A schema with the place that defines it. Its `origin` is "written", "hints" or "kernel"."""

    __slots__ = (
        "origin",
        "file",
        "line",
        "column",
        "end_line",
        "end_column",
        "offset",
        "end_offset",
    )

    def __init__(self, schema: Schema, origin: str, file: str, *numbers: int) -> None:
        super().__init__(schema._parsed)
        self.origin, self.file = origin, file
        self.line, self.column, self.end_line, self.end_column, self.offset, self.end_offset = (
            numbers
        )

    def __repr__(self) -> str:
        return f"<PlacedSchema {self.file}:{self.line}:{self.column}: {self.text}>"

    def __reduce__(self) -> tuple[Callable[..., Schema], tuple[Any, ...]]:
        place = (getattr(self, name) for name in PlacedSchema.__slots__)
        return PlacedSchema, (Schema(self._parsed), *place)


@dataclass(frozen=True)
class FileChange:
    """A file's bytes before and after its fixes."""

    file: str
    before: bytes = field(repr=False)
    after: bytes = field(repr=False)
    fixes: int

    def patch(self) -> str:
        """The change for `git apply` or `patch -p1`."""
        return _core.patch(encode_path(self.file), self.before, self.after)

    def write(self) -> None:
        """Rewrites the file in one step. Raises `CheckError` if it no longer holds `before`."""
        if failure := _core.write(encode_path(self.file), self.before, self.after):
            raise CheckError([failure])


@dataclass(frozen=True)
class OperatorDiff:
    """An operator that was added, removed or changed."""

    name: str  # `ns::op.overload`
    status: str
    breaking: bool
    breaks_forward: bool
    allowed: bool  # `allow-breaking` covers each of its breaks
    old_text: str | None
    new_text: str | None
    changes: list[Change]
    torch_backward: bool | None  # PyTorch's own verdicts on a changed operator
    torch_forward: bool | None


class _BasicReport:
    def __init__(self, report: _core.BasicReport) -> None:
        if failures := report.failures():
            raise CheckError(failures)
        self._report = report
        self._document = json.loads(self.render("json"))
        self.passed: bool = report.passed()
        self.summary: dict[str, int] = self._document["summary"]
        self.diagnostics = [from_json(Diagnostic, one) for one in self._document["diagnostics"]]

    def render(self, format: str = "human", *, color: bool = False) -> str:
        """What the command prints: "human", "short", "json", "sarif", "github" or "markdown"."""
        if format not in _FORMATS:
            raise ValueError(f"expected one of {', '.join(_FORMATS)}, found {format!r}")
        return self._report.render(_FORMATS.index(format), bool(color))

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        counts = "".join(f", {count} {name}" for name, count in self.summary.items() if count)
        return f"<{type(self).__name__}: {'passed' if self.passed else 'failed'}{counts}>"


class Report(_BasicReport):
    """The `diagnostics`, `schemas` and `summary` of a check, and after `fix` its `changes`.

    `passed` says whether the command would exit with 0.
    """

    def __init__(self, report: _core.Report) -> None:
        super().__init__(report)
        self.schemas = [
            PlacedSchema(Schema(parsed), _ORIGINS[origin], file, *numbers)
            for parsed, origin, file, *numbers in report.operators()
        ]
        self.changes = [FileChange(*change) for change in report.changes()]


class DiffReport(_BasicReport):
    """The `operators` that differ, with `diagnostics` for what could not be compared.

    `passed` says whether the command would exit with 0.
    """

    def __init__(self, report: _core.DiffReport) -> None:
        super().__init__(report)
        self.operators = [_operator_of(members) for members in self._document["operators"]]


def _operator_of(members: dict[str, Any]) -> OperatorDiff:
    values: dict[str, Any] = {name: members.get(name) for name in OperatorDiff.__annotations__}
    values["changes"] = [from_json(Change, change) for change in members["changes"]]
    return OperatorDiff(**values)
