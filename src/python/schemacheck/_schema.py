"""One schema: parsing and validating."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, get_args

from . import _core
from ._arguments import Argument, Span
from ._diagnostics import Diagnostic, SchemaError, in_text, refusal
from ._settings import Dialect, ParseSettings, ValidateSettings, encode, options_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

_DIALECTS: tuple[Dialect, ...] = get_args(Dialect)
_USUAL_OPTIONS = {dialect: options_of({"dialect": dialect}) for dialect in (None, *_DIALECTS)}
_NO_LIMITS = {
    "max_schema_bytes": 16 << 20,
    "max_depth": 256,
    "max_repeat": 1 << 30,
    "max_union_members": 4096,
}


class FunctionSchema(Protocol):
    @property
    def overload_name(self) -> str: ...


class OpOverload(Protocol):
    @property
    def _schema(self) -> FunctionSchema: ...


class CustomOp(Protocol):
    @property
    def _opoverload(self) -> OpOverload: ...


class Tag(Protocol):
    @property
    def name(self) -> str: ...


class Schema:
    """A parsed schema, which `parse` makes. It is immutable, hashable and can be pickled.

    `==` is PyTorch's equality, which ignores spelling and takes `SymInt` for `int`.
    """

    __slots__ = ("_parsed",)

    def __init__(self, parsed: _core.Schema) -> None:
        if type(parsed) is not _core.Schema:
            raise TypeError("a Schema comes from `schemacheck.parse`")
        self._parsed = parsed

    @property
    def source(self) -> str:
        """The text that was parsed, into which all offsets point."""
        return self._parsed.source()

    @property
    def dialect(self) -> Dialect:
        """The one in which it was parsed."""
        return _DIALECTS[self._parsed.dialect()]

    @property
    def span(self) -> Span:
        """From the first token to the last."""
        return Span(*self._parsed.spans()[0])

    @property
    def name_span(self) -> Span:
        """The name with its namespace and overload."""
        return Span(*self._parsed.spans()[1])

    @property
    def name(self) -> str:
        """With the namespace, if there is one: `aten::add`."""
        return self._parsed.name()

    @property
    def overload(self) -> str:
        """`Tensor` in `aten::add.Tensor`, or empty."""
        return self._parsed.overload()

    @property
    def arguments(self) -> list[Argument]:
        """In their written order."""
        return self._parsed.arguments(False, Argument, self)

    @property
    def returns(self) -> list[Argument]:
        """Empty for `-> ()`."""
        return self._parsed.arguments(True, Argument, self)

    @property
    def is_vararg(self) -> bool:
        """Whether the arguments end in `...`."""
        return self._parsed.flags()[0]

    @property
    def is_varret(self) -> bool:
        """Whether the returns end in `...`."""
        return self._parsed.flags()[1]

    @property
    def is_mutable(self) -> bool:
        """Whether any argument is written."""
        return self._parsed.flags()[2]

    @property
    def text(self) -> str:
        """Canonical spacing with the author's spelling, which reparses to an equal schema."""
        return self._parsed.format()

    @property
    def torch_string(self) -> str:
        """What PyTorch's `str(schema)` gives."""
        return self._parsed.torch_string()

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.text}>"

    def __eq__(self, other: object) -> bool:
        return self._parsed.equals(other._parsed) if isinstance(other, Schema) else NotImplemented

    def __hash__(self) -> int:
        return self._parsed.hash()

    def __reduce__(self) -> tuple[Callable[..., Schema], tuple[Any, ...]]:
        return _restore, (self.source, self.dialect, *self._reading())

    def _reading(self) -> tuple[str, list[str]]:
        """A release and the opaque types with which `source` gives this schema."""
        major, minor, opaque_types = self._parsed.reading()
        return f"{major}.{minor}", opaque_types


SchemaLike: TypeAlias = str | Schema | FunctionSchema | OpOverload | CustomOp


def _restore(text: str, dialect: Dialect, torch: str, opaque_types: list[str]) -> Schema:
    """Stored pickles name this function."""
    return _parse(text, {"dialect": dialect, "torch": torch, "opaque_types": opaque_types}, {})


def _parse(text: str, usual: Mapping[str, object], given: Mapping[str, object]) -> Schema:
    """For a text that was a schema before, which no limit need guard."""
    chosen = {key: value for key, value in given.items() if value is not None}
    parsed = _core.parse(encode(text), options_of({**_NO_LIMITS, **usual, **chosen}))
    if isinstance(parsed, list):
        raise refusal(text, parsed)
    return Schema(parsed)


def _parse_again(schema: Schema, text: str, given: Mapping[str, object]) -> Schema:
    torch, opaque_types = schema._reading()
    usual = {"dialect": schema.dialect, "torch": torch, "opaque_types": opaque_types}
    return _parse(text, usual, given)


def _operator_of(value: object) -> Any:
    """A packet of overloads takes any attribute for the name of one."""
    if type(value).__name__ == "OpOverloadPacket":
        raise TypeError(f"name one overload, such as `{value}.default`")
    return getattr(value, "_opoverload", value)


def _parse_live(value: object, given: Mapping[str, object]) -> Schema:
    """Reads an object of PyTorch's, which the caller has imported."""
    from .dump_registry import readable

    operator = _operator_of(value)
    live = getattr(operator, "_schema", operator)
    if type(live).__name__ != "FunctionSchema":
        raise TypeError(
            f"expected a str, a FunctionSchema or an OpOverload, not {type(value).__name__}"
        )
    text = readable(live)
    nested = re.search(r"\[\](\([^()]*\))\??\[", re.sub(r'"(\\.|[^"])*"', "", text))
    if nested and (
        nested[1] in ("()", "(!)") or sys.modules["torch"]._C.parse_schema(text) != live
    ):
        raise ValueError(
            f"PyTorch does not tell the annotation inside a list of lists in `{live}`; "
            "parse the text that defines it"
        )
    usual: dict[str, object] = {"opaque_types": ["PyObject"] if "PyObject" in text else []}
    try:
        return _parse(text, usual, given)
    except SchemaError:
        # PyTorch's own registry has type variables in several namespaces.
        return _parse(text, {**usual, "dialect": "script"}, given)


def parse(
    text: SchemaLike, dialect: Dialect | None = None, **settings: Unpack[ParseSettings]
) -> Schema:
    """Gives PyTorch's verdict on a `str`, or reads a `FunctionSchema`, `OpOverload` or `custom_op`.

    `dialect` is "library", the default, for what `m.def` accepts, "script" to add type variables,
    or "native" for torchgen's. Raises `SchemaError`, which has the diagnostics, or `ValueError`
    for a bad setting.
    """
    if not isinstance(text, str):
        given = {"dialect": dialect, **settings}
        if isinstance(text, Schema):
            return _parse_again(text, text.text, given)
        return _parse_live(text, given)
    options = None if settings else _USUAL_OPTIONS.get(dialect)
    parsed = _core.parse(
        text.encode("utf-8", "surrogateescape"),
        options or options_of({"dialect": dialect, **settings}),
    )
    if isinstance(parsed, list):
        raise refusal(text, parsed)
    schema = object.__new__(Schema)  # calling the class would add a fifth to the time
    schema._parsed = parsed
    return schema


def schema_of(schema: SchemaLike, dialect: Dialect | None, settings: Mapping[str, Any]) -> Schema:
    """A `Schema` is held to the settings as its text would be, and keeps its offsets."""
    if not isinstance(schema, Schema):
        return parse(schema, dialect, **settings)
    if dialect is None and not settings.keys() & ParseSettings.__annotations__:
        return schema
    return _parse_again(schema, schema.source, {"dialect": dialect, **settings})


def validate(
    schema: SchemaLike,
    *,
    namespace: str = "",
    tags: str | Tag | Iterable[str | Tag] | None = None,
    dialect: Dialect | None = None,
    **settings: Unpack[ValidateSettings],
) -> list[Diagnostic]:
    """Finds what PyTorch's parser lets through, in anything that `parse` takes.

    `namespace` is the defining library's. `tags` are the operator's, as `torch.Tag.out` or "out";
    a live operator has its own. Raises `SchemaError` if the dialect or a release refuses it.
    """
    options, checked = options_of(settings), schema_of(schema, dialect, settings)
    if tags is None:
        tags = getattr(_operator_of(schema), "tags", ())
    listed = tags if isinstance(tags, Iterable) and not isinstance(tags, str) else [tags]
    names = {tag if isinstance(tag, str) else tag.name for tag in listed}
    found = checked._parsed.validate(options, encode(namespace), "out" in names, "inplace" in names)
    return in_text(checked.source, found) if found else []
