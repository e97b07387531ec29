"""Making and editing a schema."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from . import _core
from ._diagnostics import refusal
from ._schema import Schema
from ._settings import Setting, encode, options_of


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

    def build(self, **settings: Setting) -> Schema:
        """A schema with just these parts, under the settings of `parse`. Raises `SchemaError`."""
        text, built = _core.build(
            encode(self.name),
            encode(self.overload),
            [argument._encoded() for argument in self.arguments],
            [result._encoded() for result in self.returns],
            bool(self.is_vararg),
            bool(self.is_varret),
            options_of(settings),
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


def infer_schema(
    source: str | Callable[..., object],
    *,
    function: str = "",
    name: str = "",
    mutates_args: Iterable[str] = (),
    torch: str | None = None,
) -> Schema:
    """What `torch.library.infer_schema` makes of a function's type hints. Raises `SchemaError`.

    `source` is a function at the top of its module, or the text of a module, which is never run.
    There `function` chooses one, by default the last. `name` is the operator's.
    """
    if not isinstance(source, str):
        if source.__qualname__ != source.__name__:
            raise ValueError(f"`{source.__qualname__}` is not at the top of its module")
        function, source = source.__name__, "".join(inspect.findsource(inspect.unwrap(source))[0])
    mutated = [mutates_args] if isinstance(mutates_args, str) else mutates_args
    inferred = _core.infer(
        encode(source),
        encode(function),
        encode(name),
        list(map(encode, mutated)),
        options_of({"torch": torch}),
    )
    if isinstance(inferred, list):
        raise refusal(source, inferred)
    return Schema(inferred)
