"""What a run over files finds."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal, TypeAlias, cast, get_args

from . import _core
from ._compatibility import OperatorDiff
from ._diagnostics import Change, Diagnostic, Edit, Fix, Place, Related, Texts, texts_of
from ._schema import Schema
from ._settings import encode_path

Format: TypeAlias = Literal["human", "short", "json", "sarif", "github", "markdown"]
Origin: TypeAlias = Literal["written", "hints", "kernel"]

_FORMATS: tuple[Format, ...] = get_args(Format)
# The arrays of the JSON document that become tuples.
_TUPLES = {"notes", "related", "edits", "bindings", "callers", "arguments", "results"}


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

    def __init__(self, schema: Schema, origin: Origin, file: str, *numbers: int) -> None:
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


class _BasicReport:
    """Its values are made when they are first read. A pickle holds them all, and every format."""

    # What the objects under each key of the JSON document become.
    _classes: ClassVar[dict[str, type]] = {
        "diagnostics": Diagnostic,
        "related": Related,
        "fix": Fix,
        "edits": Edit,
        "operators": OperatorDiff,
        "changes": Change,
        "old": Place,
        "new": Place,
    }

    def __init__(self, report: _core.BasicReport) -> None:
        if failures := report.failures():
            raise CheckError(failures)
        self._report, self._lock = report, threading.RLock()
        self._rendered: dict[tuple[Format, bool], str] = {}
        self.passed: bool = report.passed()

    @cached_property
    def _document(self) -> dict[str, Any]:
        with self._lock:
            document = self._report.document(self._classes, _TUPLES)
            fixable = [one for one in document["diagnostics"] if one.fix]
            texts: dict[str, Texts] = {one.file: {} for one in fixable}
            for path, stored in self._report.files(set(texts)):
                texts[path].update(texts_of(stored))
        for one in fixable:
            object.__setattr__(one.fix, "_texts", texts[one.file] or None)
        return document

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        """By file, offset and code."""
        return cast("list[Diagnostic]", self._document["diagnostics"])

    @cached_property
    def summary(self) -> dict[str, int]:
        """The counts of the JSON document."""
        return cast("dict[str, int]", self._document["summary"])

    def render(self, format: Format = "human", *, color: bool = False) -> str:
        """What the command prints: "human", "short", "json", "sarif", "github" or "markdown"."""
        if format not in _FORMATS:
            raise ValueError(f"expected one of {', '.join(_FORMATS)}, found {format!r}")
        if self._rendered:
            return self._rendered[format, bool(color)]
        with self._lock:
            return self._report.render(_FORMATS.index(format), bool(color))

    def __getstate__(self) -> dict[str, Any]:
        same: dict[str, str] = {}  # most formats have no colours, and equal texts are stored once
        rendered = {}
        for name, color in itertools.product(_FORMATS, (False, True)):
            text = self.render(name, color=color)
            rendered[name, color] = same.setdefault(text, text)
        state = {**vars(self), "_document": self._document, "_rendered": rendered}
        return {key: value for key, value in state.items() if key not in ("_report", "_lock")}

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        counts = "".join(f", {count} {name}" for name, count in self.summary.items() if count)
        return f"<{type(self).__name__}: {'passed' if self.passed else 'failed'}{counts}>"


class Report(_BasicReport):
    """The `diagnostics`, `schemas` and `summary` of a check, and after `fix` its `changes`.

    `passed` says whether the command would exit with 0.
    """

    _report: _core.Report

    def __init__(self, report: _core.Report) -> None:
        super().__init__(report)
        self.changes = [FileChange(*change) for change in report.changes()]

    @cached_property
    def schemas(self) -> list[PlacedSchema]:
        """By file and offset."""
        with self._lock:
            _ = self._document  # while the check lives, which listing the schemas ends
            return self._report.operators(PlacedSchema, get_args(Origin))

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "schemas": self.schemas}


class DiffReport(_BasicReport):
    """The `operators` that differ, with `diagnostics` for what could not be compared.

    `passed` says whether the command would exit with 0.
    """

    @cached_property
    def operators(self) -> list[OperatorDiff]:
        """Those that were added, removed or changed."""
        return cast("list[OperatorDiff]", self._document["operators"])
