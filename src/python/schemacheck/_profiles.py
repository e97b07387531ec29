"""What is known about each operator of a project."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, cast

from ._diagnostics import Place
from ._reports import Origin, _BasicReport


@dataclass(frozen=True)
class Position:
    """Where something starts. Lines and columns count from 1."""

    file: str
    line: int
    column: int


@dataclass(frozen=True)
class Reason(Position):
    """The store that proves a write, or the place where following stopped."""

    message: str


@dataclass(frozen=True)
class BoundFunction(Position):
    """A function that is bound to an operator. One that was not found has the binding's place."""

    role: Literal["kernel", "fake", "backward", "effect", "other"]
    key: str | None
    function: str | None


@dataclass(frozen=True)
class ArgumentProfile:
    """What the kernels do to an argument. The `verdict` is None if it is no tensor."""

    name: str
    verdict: Literal["written", "probably-written", "read", "unknown"] | None
    reason: Reason | None
    unmodelled: str | None


@dataclass(frozen=True)
class TensorProfile:
    """A result, as Python expressions over the arguments. Each is None if it is not known."""

    dtype: str | None
    device: str | None
    shape: str | None
    strides: str | None


@dataclass(frozen=True)
class ResultProfile:
    """Whether the fake makes a result as the kernel does. The `verdict` is None with no fake."""

    kernel: TensorProfile | None
    fake: TensorProfile | None
    verdict: Literal["same", "different", "unknown"] | None
    reason: Reason | None


@dataclass(frozen=True)
class OperatorProfile(Position):
    """One definition of an operator, with all that is bound to it and all that calls it."""

    name: str
    overload: str
    text: str
    origin: Origin
    bindings: tuple[BoundFunction, ...]
    callers: tuple[Position, ...]
    arguments: tuple[ArgumentProfile, ...]
    results: tuple[ResultProfile, ...]
    suggested_fake: str | None


@dataclass(frozen=True)
class SkippedDefinition(Place):
    """Code that may define or bind an operator and cannot be read. `*` is an unknown name."""

    name: str
    reason: str


class ShowReport(_BasicReport):
    """The `operators` and what was `skipped`, with `diagnostics` for what could not be parsed."""

    _classes: ClassVar[dict[str, type]] = {
        **_BasicReport._classes,
        "operators": OperatorProfile,
        "bindings": BoundFunction,
        "callers": Position,
        "arguments": ArgumentProfile,
        "results": ResultProfile,
        "kernel": TensorProfile,
        "fake": TensorProfile,
        "reason": Reason,
        "skipped": SkippedDefinition,
    }

    @cached_property
    def operators(self) -> list[OperatorProfile]:
        """By name, and then by file and offset."""
        return cast("list[OperatorProfile]", self._document["operators"])

    @cached_property
    def skipped(self) -> list[SkippedDefinition]:
        """By file and offset."""
        return cast("list[SkippedDefinition]", self._document["skipped"])
