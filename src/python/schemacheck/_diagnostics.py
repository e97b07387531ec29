"""Diagnostics and rules, as plain values."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from . import _core
from ._settings import encode

Record = TypeVar("Record", bound="Place")


@dataclass(frozen=True, kw_only=True)
class Place:
    """Lines and columns count from 1, and offsets are bytes from 0. Ends are exclusive."""

    file: str | None  # None in a schema that was given as text
    line: int
    column: int
    end_line: int
    end_column: int
    offset: int
    end_offset: int


@dataclass(frozen=True, kw_only=True)
class Related(Place):
    """Another place that explains a diagnostic."""

    message: str


@dataclass(frozen=True)
class Edit:
    """Replaces the bytes from `offset` to `end_offset` with `text`."""

    offset: int
    end_offset: int
    text: str


@dataclass(frozen=True)
class Fix:
    """A repair. A safe one has a single sensible reading; any other is a guess."""

    safe: bool
    edits: tuple[Edit, ...]

    def apply(self, text: str) -> str:
        """Repairs the text of the schema, or of the UTF-8 file, that the diagnostic is about."""
        data = bytearray(encode(text))
        for edit in reversed(self.edits):
            data[edit.offset : edit.end_offset] = encode(edit.text)
        return data.decode("utf-8", "surrogateescape")


@dataclass(frozen=True, kw_only=True, repr=False)
class Diagnostic(Place):
    """One finding. `str` gives it in the command's `short` format."""

    code: str
    group: str
    severity: str  # "error", "warning" or "note"
    message: str
    notes: tuple[str, ...]
    related: tuple[Related, ...]
    fix: Fix | None

    def __str__(self) -> str:
        file = "" if self.file is None else f"{self.file}:"
        return f"{file}{self.line}:{self.column}: {self.severity}[{self.code}]: {self.message}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"


@dataclass(frozen=True, kw_only=True, repr=False)
class Change(Diagnostic):
    """One difference between two versions of an operator, placed in the new one if there is one."""

    breaking: bool  # callers of the old version fail, or change meaning, on the new
    breaks_forward: bool  # callers of the new version do so on the old
    old: Place | None
    new: Place | None
    allowed_because: str | None


class SchemaError(ValueError):
    """PyTorch would refuse `text`, and `diagnostics` say why."""

    __module__ = "schemacheck"

    def __init__(self, text: str, diagnostics: list[Diagnostic]) -> None:
        super().__init__(text, diagnostics)
        self.text = text
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        lines = ("\n  ".join([str(one), *one.notes]) for one in self.diagnostics)
        return "\n".join(lines)


@dataclass(frozen=True)
class Rule:
    """One kind of diagnostic, as `schemacheck explain` describes it."""

    code: str
    group: str
    severity: str
    on_by_default: bool
    summary: str
    harm: str
    bad: str
    good: str
    limits: str


def rules() -> list[Rule]:
    """Every rule, group by group."""
    return [Rule(*rule) for rule in _core.rules()]


def from_json(kind: type[Record], members: Mapping[str, Any]) -> Record:
    values = {field.name: members[field.name] for field in fields(kind)}
    if "notes" in values:
        values["notes"] = tuple(values["notes"])
        values["related"] = tuple(from_json(Related, place) for place in values["related"])
    if fix := values.get("fix"):
        values["fix"] = Fix(fix["safe"], tuple(Edit(**edit) for edit in fix["edits"]))
    for side in ("old", "new"):
        if values.get(side):
            values[side] = from_json(Place, values[side])
    return kind(**values)


def locate(text: bytes, span: tuple[int, int]) -> dict[str, Any]:
    """The members of a `Place` in one schema's text."""
    place: dict[str, Any] = {"file": None}
    for prefix, offset in zip(("", "end_"), span, strict=True):
        on_line = text[text.rfind(b"\n", 0, offset) + 1 : offset]
        place[f"{prefix}line"] = text.count(b"\n", 0, offset) + 1
        place[f"{prefix}column"] = len(on_line.decode("utf-8", "surrogateescape")) + 1
        place[f"{prefix}offset"] = offset
    return place


def in_text(text: bytes, found: _core._Diagnostic) -> Diagnostic:
    code, group, severity, message, span, notes, fix = found
    return Diagnostic(
        code=code,
        group=group,
        severity=severity,
        message=message,
        notes=tuple(note for note, _ in notes),
        related=tuple(Related(message=note, **locate(text, at)) for note, at in notes if at),
        fix=Fix(fix[0], tuple(Edit(*edit) for edit in fix[1])) if fix else None,
        **locate(text, span),
    )


def refusal(text: str, errors: list[_core._Diagnostic]) -> SchemaError:
    encoded = encode(text)
    return SchemaError(text, [in_text(encoded, error) for error in errors])
