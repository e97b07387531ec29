"""Binding a call to a schema."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias, cast, get_args

from . import _core
from ._schema import Schema, SchemaLike, parse
from ._settings import Dialect, ParseSettings, encode, options_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

# In the order of the C++ `CallMismatch::Kind`.
MismatchKind: TypeAlias = Literal[
    "TooManyArguments", "KeywordOnly", "UnknownKeyword", "GivenTwice", "MissingArgument",
    "WrongType", "InvalidType", "ResultCount",
]  # fmt: skip


@dataclass(frozen=True)
class CallMismatch:
    """Why one schema cannot take a call."""

    schema: Schema
    kind: MismatchKind
    message: str
    argument: int | str | None  # the position or the keyword at fault in the call
    parameter: str | None  # the name of the schema's argument that is concerned


@dataclass(frozen=True)
class Binding:
    """The outcome of `bind_call`. It is true if a schema takes the call."""

    schema: Schema | None
    # For each of the schema's arguments: the call's position or keyword, or None for the default.
    arguments: dict[str, int | str | None]
    mismatches: list[CallMismatch]  # one for each schema that was tried and failed

    def __bool__(self) -> bool:
        return self.schema is not None


def bind_call(
    overloads: SchemaLike | Iterable[SchemaLike],
    arguments: Iterable[str | None] = (),
    keywords: Mapping[str, str | None] | None = None,
    *,
    results: int | None = None,
    dialect: Dialect | None = None,
    **settings: Unpack[ParseSettings],
) -> Binding:
    """Binds a call, as `torch.ops` does, to a schema or to the first of several that takes it.

    `arguments` and `keywords` have the types that are passed, as a schema writes them, or None for
    an unknown one. `results` is how many returns the caller expects.
    """
    if isinstance(arguments, str):
        raise TypeError("`arguments` is a list of types, not one str")
    if results is not None and results < 0:
        raise ValueError(f"a call cannot have {results} results")
    is_several = isinstance(overloads, Iterable) and not isinstance(overloads, str)
    listed = cast("Iterable[SchemaLike]", overloads if is_several else [overloads])
    schemas = [
        one if isinstance(one, Schema) else parse(one, dialect, **settings) for one in listed
    ]
    call: dict[int | str, str | None] = dict([*enumerate(arguments), *(keywords or {}).items()])
    sources, refusals = _core.bind(
        [schema._parsed for schema in schemas],
        [(b"" if isinstance(key, int) else encode(key), encode(call[key] or "")) for key in call],
        results,
        options_of({"dialect": dialect, **settings}),
    )
    keys: dict[int | None, int | str] = dict(enumerate(call))
    mismatches = []
    for schema, (kind, message, argument, position) in zip(schemas, refusals):
        name = None if position is None else schema.arguments[position].name
        kind_name = get_args(MismatchKind)[kind]
        mismatches.append(CallMismatch(schema, kind_name, message, keys.get(argument), name))
    if sources is None:
        return Binding(None, {}, mismatches)
    bound = schemas[len(mismatches)]
    names = (argument.name for argument in bound.arguments)
    return Binding(bound, dict(zip(names, map(keys.get, sources))), mismatches)
