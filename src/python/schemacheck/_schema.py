"""One schema: parsing, validating and comparing."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from . import _core
from ._diagnostics import Change, Diagnostic, Place, in_text, locate, refusal
from ._settings import Setting, encode, options_of

_DIALECTS = ("library", "script", "native")
_USUAL_OPTIONS = {dialect: options_of({"dialect": dialect}) for dialect in _DIALECTS}
_NO_LIMITS = {
    "max_schema_bytes": 16 << 20,
    "max_depth": 256,
    "max_repeat": 1 << 30,
    "max_union_members": 4096,
}


@dataclass(frozen=True)
class Argument:
    """An argument or a return."""

    name: str  # empty for an unnamed return
    type: str  # as PyTorch prints it, without annotations and sizes: `SymInt[]?`
    list_size: int | None  # the N of `int[N]`
    kwarg_only: bool
    is_write: bool
    alias: str | None  # the annotation without its parentheses: `a!`
    default: str | None  # as it is spelt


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
        return [Argument(*argument) for argument in self._parsed.arguments()]

    @property
    def returns(self) -> list[Argument]:
        """Empty for `-> ()`."""
        return [Argument(*result) for result in self._parsed.returns()]

    @property
    def is_vararg(self) -> bool:
        """Whether the arguments end in `...`."""
        return self._parsed.flags()[0]

    @property
    def is_varret(self) -> bool:
        """Whether the returns end in `...`."""
        return self._parsed.flags()[1]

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
        dialect, major, minor, opaque_types = self._parsed.reading()
        reading = (_DIALECTS[dialect], f"{major}.{minor}", opaque_types)
        return _restore, (self._parsed.source(), *reading)


def _restore(text: str, dialect: str, torch: str, opaque_types: list[str]) -> Schema:
    """Stored pickles name this function."""
    return parse(text, dialect, torch=torch, opaque_types=opaque_types, **_NO_LIMITS)


def _text_of(value: object) -> str:
    """The text of a schema of ours or of PyTorch's, which is never imported."""
    schema = getattr(value, "_schema", value)
    if isinstance(schema, Schema):
        return schema.text
    if type(schema).__name__ == "FunctionSchema":
        return str(schema)
    if type(value).__name__ == "OpOverloadPacket":
        raise TypeError(f"name one overload, such as `{value}.default`")
    raise TypeError(
        f"expected a str, a FunctionSchema or an OpOverload, not {type(value).__name__}"
    )


def parse(text: object, dialect: str = "library", **settings: Setting) -> Schema:
    """Gives PyTorch's verdict on a `str`, a `torch.FunctionSchema` or an `OpOverload`.

    `dialect` is "library" for what `m.def` accepts, "script" to add type variables, or "native" for
    torchgen's. The settings that apply are `torch`, `opaque_types` and the `max_...` limits.
    Raises `SchemaError`, which has the diagnostics, or `ValueError` for a bad setting.
    """
    if not isinstance(text, str):
        text = _text_of(text)
    options = None if settings else _USUAL_OPTIONS.get(dialect)
    parsed = _core.parse(
        text.encode("utf-8", "surrogateescape"),
        options or options_of({"dialect": dialect, **settings}),
    )
    if isinstance(parsed, list):
        raise refusal(text, parsed)
    return Schema(parsed)


def _parsed_of(schema: object, **settings: Setting) -> _core.Schema:
    if isinstance(schema, Schema):
        return schema._parsed
    return parse(schema, str(settings.pop("dialect", "library")), **settings)._parsed


def validate(
    schema: object, *, namespace: str = "", tags: Iterable[str] = (), **settings: Setting
) -> list[Diagnostic]:
    """Finds what PyTorch's parser lets through, in a `Schema` or anything that `parse` takes.

    `namespace` is the defining library's, and `tags` names the operator's, such as "out". The
    settings that apply are `select`, `extend_select`, `ignore` and `torch`.
    """
    options, names = options_of(settings), {tags} if isinstance(tags, str) else set(tags)
    parsed = _parsed_of(schema, **settings)
    found = parsed.validate(options, encode(namespace), "out" in names, "inplace" in names)
    text = encode(parsed.source())
    return [in_text(text, one) for one in found]


def compare(old: object, new: object) -> list[Change]:
    """The differences between two versions of an operator. Those that break callers are errors."""
    before, after = _parsed_of(old), _parsed_of(new)
    old_text, new_text = encode(before.source()), encode(after.source())
    changes = []
    for code, message, advice, old_span, new_span, breaking, forward in before.compare(after):
        old_place = locate(old_text, old_span) if old_span else {}
        new_place = locate(new_text, new_span) if new_span else {}
        changes.append(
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
    return changes
