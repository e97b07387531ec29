"""Comparing two versions of an operator, or of a registry."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from . import _core
from ._diagnostics import Change, Place, place_in
from ._schema import Schema, SchemaLike, schema_of
from ._settings import Dialect, ParseSettings, encode

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Comparison(list[Change]):
    """The changes of one operator, with PyTorch's two verdicts, which are false if it raises."""

    torch_backward: bool = False
    torch_forward: bool = False

    @property
    def breaking(self) -> bool:
        """Whether callers of the old version fail, or change meaning, on the new."""
        return any(change.breaking for change in self)

    @property
    def breaks_forward(self) -> bool:
        """Whether callers of the new version do so on the old."""
        return any(change.breaks_forward for change in self)


@dataclass(frozen=True)
class OperatorDiff:
    """An operator that was added, removed or changed."""

    name: str  # `ns::op.overload`
    status: Literal["added", "removed", "changed"]
    breaking: bool
    breaks_forward: bool
    allowed: bool  # `allow-breaking` covers each of its breaks
    old_text: str | None
    new_text: str | None
    changes: list[Change]
    torch_backward: bool | None = None  # PyTorch's own verdicts on a changed operator
    torch_forward: bool | None = None


def _comparison(found: _core._Comparison, old: Schema | None, new: Schema | None) -> Comparison:
    comparison = Comparison()
    changes, comparison.torch_backward, comparison.torch_forward = found
    old_text, new_text = (encode(side.source) if side and changes else b"" for side in (old, new))
    for code, message, advice, old_span, new_span, breaking, forward in changes:
        old_place = place_in(old_text, old_span) if old_span else {}
        new_place = place_in(new_text, new_span) if new_span else {}
        comparison.append(
            Change(
                code=code,
                group="compatibility",
                severity="error" if breaking else "note",
                message=message,
                notes=(advice,),
                related=(),
                fix=None,
                breaking=breaking,
                breaks_forward=forward,
                old=Place(**old_place) if old_place else None,
                new=Place(**new_place) if new_place else None,
                allowed_because=None,
                **(new_place or old_place),
            )
        )
    return comparison


def compare(
    old: SchemaLike,
    new: SchemaLike,
    *,
    dialect: Dialect | None = None,
    **settings: Unpack[ParseSettings],
) -> Comparison:
    """The differences between two versions of an operator. Those that break callers are errors."""
    before, after = schema_of(old, dialect, settings), schema_of(new, dialect, settings)
    return _comparison(before._parsed.compare(after._parsed), before, after)


def is_backward_compatible(old: SchemaLike, new: SchemaLike) -> bool:
    """`compare(old, new).torch_backward` alone, which is much faster."""
    if type(old) is not Schema or type(new) is not Schema:
        old, new = schema_of(old, None, {}), schema_of(new, None, {})
    return _core.is_backward_compatible(old._parsed, new._parsed)


def is_forward_compatible(old: SchemaLike, new: SchemaLike) -> bool:
    """`compare(old, new).torch_forward` alone, which is much faster."""
    if type(old) is not Schema or type(new) is not Schema:
        old, new = schema_of(old, None, {}), schema_of(new, None, {})
    return _core.is_forward_compatible(old._parsed, new._parsed)


class Registry:
    """Operators by name and overload, in the order of adding. It can be iterated and pickled."""

    def __init__(self, schemas: Iterable[SchemaLike] = (), *, namespace: str = "") -> None:
        """Raises `ValueError` if two of `schemas` define one operator."""
        self._overloads: dict[str, list[Schema]] = {}
        self._schemas: dict[str, Schema] = {}
        for schema in schemas:
            if not self.add(schema, namespace=namespace):
                raise ValueError(f"the operator of `{schema}` is defined twice")

    def add(self, schema: SchemaLike, *, namespace: str = "") -> bool:
        """`namespace` serves a schema that writes none. False, with no change, if it is taken."""
        added = schema_of(schema, None, {})
        name = f"{namespace}::{added.name}" if namespace and "::" not in added.name else added.name
        full_name = f"{name}.{added.overload}".rstrip(".")
        if full_name in self._schemas:
            return False
        self._schemas[full_name] = added
        self._overloads.setdefault(name, []).append(added)
        return True

    def find(self, name: str, overload: str = "") -> Schema | None:
        """As in `torch.ops`, "default" also names the empty overload."""
        return self._schemas.get(f"{name}.{overload}".rstrip(".").removesuffix(".default"))

    def overloads(self, name: str) -> list[Schema]:
        """In the order in which PyTorch tries them."""
        return list(self._overloads.get(name, ()))

    def compare(self, new: Registry) -> list[OperatorDiff]:
        """The removed and changed operators in this one's order, then those that `new` adds."""
        operators = []
        for name in self._schemas | new._schemas:
            old, now = self._schemas.get(name), new._schemas.get(name)
            sides = (old._parsed if old else None, now._parsed if now else None)
            if changes := _comparison(_core.compare_operator(encode(name), *sides), old, now):
                operators.append(
                    OperatorDiff(
                        name,
                        "changed" if old and now else "removed" if old else "added",
                        changes.breaking,
                        changes.breaks_forward,
                        False,
                        old.text if old else None,
                        now.text if now else None,
                        changes,
                        changes.torch_backward if old and now else None,
                        changes.torch_forward if old and now else None,
                    )
                )
        return operators

    def __contains__(self, name: str) -> bool:
        return self.find(name) is not None

    def __iter__(self) -> Iterator[Schema]:
        return iter(self._schemas.values())

    def __len__(self) -> int:
        return len(self._schemas)
