"""Making and editing a schema."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from . import _core
from ._diagnostics import refusal
from ._schema import Schema
from ._settings import Dialect, ParseSettings, encode, options_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass
class ArgumentParts:
    """An argument or a return. Each part is spelt as in a schema."""

    type: str  # `Tensor?`, `int[2]`
    name: str = ""
    default: str | None = None
    alias: str = ""  # `a!` makes `Tensor(a!)[]` of `Tensor[]`
    kwarg_only: bool = False

    def _encoded(self) -> _core._GivenParts:
        default = None if self.default is None else encode(self.default)
        return (
            encode(self.type),
            encode(self.name),
            default,
            encode(self.alias),
            bool(self.kwarg_only),
        )


@dataclass
class SchemaParts:
    """A schema to make or to edit. Keyword-only arguments are put last, in their order."""

    name: str
    overload: str = ""
    arguments: list[ArgumentParts] = field(default_factory=list)
    returns: list[ArgumentParts] = field(default_factory=list)
    is_vararg: bool = False
    is_varret: bool = False

    def argument(self, name: str) -> ArgumentParts:
        """The argument of that name. Raises `KeyError` if there is none."""
        return {argument.name: argument for argument in self.arguments}[name]

    def build(self, *, dialect: Dialect | None = None, **settings: Unpack[ParseSettings]) -> Schema:
        """A schema with just these parts, under the settings of `parse`. Raises `SchemaError`."""
        text, built = _core.build(
            encode(self.name),
            encode(self.overload),
            [argument._encoded() for argument in self.arguments],
            [result._encoded() for result in self.returns],
            bool(self.is_vararg),
            bool(self.is_varret),
            options_of({"dialect": dialect, **settings}),
        )
        if isinstance(built, list):
            raise refusal(text, built)
        return Schema(built)


def parts_of(schema: Schema) -> SchemaParts:
    """The parts of a schema, with the author's spelling."""
    arguments, returns = schema._parsed.parts()
    return SchemaParts(
        schema.name,
        schema.overload,
        [ArgumentParts(*argument) for argument in arguments],
        [ArgumentParts(*result) for result in returns],
        schema.is_vararg,
        schema.is_varret,
    )
