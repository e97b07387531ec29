"""Diagnostics and rules, as plain values."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias

from . import _core
from ._settings import encode

Severity: TypeAlias = Literal["error", "warning", "note"]
# The texts that the fixes of one text suit, each with the offset up to which it is as it was.
Texts: TypeAlias = dict[tuple[int, int], int]


class LineColumn(NamedTuple):
    """Both count from 1. A column counts code points, and a tab as one."""

    line: int
    column: int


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

    _texts: ClassVar[Texts | None] = None  # each fix of ours has its own

    def apply(self, text: str) -> str:
        """Repairs the `source` of the schema, or the UTF-8 file, that the diagnostic is about.

        Several fixes of one text go from the last to the first. Any other text raises `ValueError`.
        """
        data = encode(text)
        if self._texts is None or not self.edits:
            return _core.apply_fix(data, self._described())
        intact, last = self._texts.get(_fingerprint(data), -1), self.edits[-1]
        if last.offset >= intact or last.end_offset > intact:
            raise ValueError(
                "the fix was made for another text: a schema's `source`, or a file as it is stored"
            )
        fixed = _core.apply_fix(data, self._described())
        self._texts.setdefault(_fingerprint(encode(fixed)), self.edits[0].offset)
        return fixed

    def _described(self) -> _core._Fix:
        return self.safe, [(edit.offset, edit.end_offset, edit.text) for edit in self.edits]


@dataclass(frozen=True, kw_only=True, repr=False)
class Diagnostic(Place):
    """One finding. `str` gives it in the command's `short` format."""

    code: str
    group: str
    severity: Severity
    message: str
    notes: tuple[str, ...]
    related: tuple[Related, ...]
    fix: Fix | None

    _notes: ClassVar[list[_core._Note] | None] = None  # with their kinds, where they are known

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
        return "\n".join(render(self.text, one) for one in self.diagnostics).rstrip("\n")


@dataclass(frozen=True)
class Rule:
    """One kind of diagnostic, as `schemacheck explain` describes it."""

    code: str
    group: str
    severity: Severity
    on_by_default: bool
    summary: str
    harm: str
    bad: str
    good: str
    limits: str


def rules() -> list[Rule]:
    """Every rule, group by group."""
    return [Rule(*rule) for rule in _core.rules()]


def locate(text: str, offset: int) -> LineColumn:
    """Where a byte offset lies in a text. One past the end counts as the end."""
    if offset < 0:
        raise ValueError(f"an offset cannot be {offset}")
    return LineColumn(*_core.locate(encode(text), offset))


def render(text: str, diagnostic: Diagnostic, *, file: str = "", color: bool = False) -> str:
    """The command's display of a diagnostic of `text`, with carets. It ends with a line break."""
    one = diagnostic
    span, fix = (one.offset, one.end_offset), one.fix._described() if one.fix else None
    notes = one._notes or [(note, None, False) for note in one.notes]
    described = (one.code, one.group, one.severity, one.message, span, notes, fix)
    return _core.render(encode(text), described, encode(file or one.file or ""), bool(color))


def apply_fix(text: str, fix: Fix) -> str:
    """The same as `fix.apply(text)`."""
    return fix.apply(text)


def _fingerprint(text: bytes) -> tuple[int, int]:
    return len(text), zlib.crc32(text)


def texts_of(original: bytes) -> Texts:
    return {_fingerprint(original): len(original) + 1}


def place_in(text: bytes, span: tuple[int, int]) -> dict[str, Any]:
    """The members of a `Place` in one schema's text."""
    numbers = (*_core.locate(text, span[0]), *_core.locate(text, span[1]), *span)
    return dict(zip(Place.__annotations__, (None, *numbers), strict=True))


def in_text(text: str, found: list[_core._Diagnostic]) -> list[Diagnostic]:
    data, diagnostics = encode(text), []
    texts = texts_of(data)
    for code, group, severity, message, span, notes, fix in found:
        diagnostic = Diagnostic(
            code=code,
            group=group,
            severity=severity,
            message=message,
            notes=tuple(note for note, _, _ in notes),
            related=tuple(
                Related(message=note, **place_in(data, at)) for note, at, _ in notes if at
            ),
            fix=Fix(fix[0], tuple(Edit(*edit) for edit in fix[1])) if fix else None,
            **place_in(data, span),
        )
        object.__setattr__(diagnostic, "_notes", notes)
        if diagnostic.fix:
            object.__setattr__(diagnostic.fix, "_texts", texts)
        diagnostics.append(diagnostic)
    return diagnostics


def refusal(text: str, errors: list[_core._Diagnostic]) -> SchemaError:
    return SchemaError(text, in_text(text, errors))
