"""An argument or a return, with its type, annotation and default."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, TypeAlias, get_args

from . import _core
from ._settings import encode

if TYPE_CHECKING:
    from ._schema import Schema

# In the order of the C++ `TypeKind`.
TypeKind: TypeAlias = Literal[
    "AnyEnum", "Tensor", "Storage", "Tuple", "List", "Dict", "Float", "Complex", "Future", "Await",
    "RRef", "Scalar", "Int", "None", "Str", "Generator", "Quantizer", "Bool", "Optional",
    "Variable", "Device", "Stream", "Class", "Opaque", "Capsule", "QScheme", "Layout", "ScalarType",
    "Any", "AnyClass", "SymInt", "SymBool", "Union", "MemoryFormat",
]  # fmt: skip
_KINDS: tuple[TypeKind, ...] = get_args(TypeKind)


class Span(NamedTuple):
    """Byte offsets into a schema's `source`, from 0, with an exclusive end."""

    offset: int
    end_offset: int

    def text_in(self, source: str) -> str:
        """The part of `source` that it covers."""
        return encode(source)[self.offset : self.end_offset].decode("utf-8", "surrogateescape")


@dataclass(frozen=True)
class Type:
    """A type as PyTorch understands it. Types are equal if they are the same but for their span."""

    kind: TypeKind
    fake_kind: TypeKind  # what PyTorch compares: "Int" for "SymInt"
    name: str  # of a variable, a class or an opaque type
    text: str  # as PyTorch prints it
    span: Span = field(compare=False)
    elements: tuple[Type, ...]  # one for a list or an optional, key and value for a `Dict`

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Alias:
    """An alias annotation. In `Tensor(a!)[]` the list's has no sets, and `element` is `(a!)`."""

    is_write: bool
    before: tuple[str, ...]  # a bare `!` has a fresh set, such as `$0`
    after: tuple[str, ...]
    element: Alias | None
    span: Span = field(compare=False)


def _type_of(described: _core._Type) -> Type:
    kind, fake_kind, name, text, span, elements = described
    inner = tuple(map(_type_of, elements))
    return Type(_KINDS[kind], _KINDS[fake_kind], name, text, Span(*span), inner)


def _alias_of(described: _core._Alias | None) -> Alias | None:
    if described is None:
        return None
    is_write, before, after, element, span = described
    return Alias(is_write, tuple(before), tuple(after), _alias_of(element), Span(*span))


@dataclass(frozen=True)
class Argument:
    """An argument or a return. Its fields are the JSON keys, and its properties go deeper."""

    name: str  # empty for an unnamed return
    type: str  # as PyTorch prints it, without annotations and sizes: `SymInt[]?`
    list_size: int | None  # the N of `int[N]`
    kwarg_only: bool
    is_write: bool
    alias: str | None  # the annotation without its parentheses: `a!`
    default: str | None  # as it is spelt

    _schema: ClassVar[Schema]  # each that a schema gives has its own of these two
    _position: ClassVar[int]

    def _details(self) -> _core._Details:
        return self._schema._parsed.details(self._position)

    @property
    def span(self) -> Span:
        """From the start of the type to the end of the name or default."""
        return Span(*self._details()[0])

    @property
    def name_span(self) -> Span:
        """Empty for an unnamed return."""
        return Span(*self._details()[1])

    @property
    def type_tree(self) -> Type:
        """`type`, taken apart."""
        return _type_of(self._details()[2])

    @property
    def alias_info(self) -> Alias | None:
        """The outermost annotation, taken apart."""
        return _alias_of(self._details()[3])

    @property
    def default_value(self) -> _core._Value:
        """What PyTorch reads from `default`, with a device as a `str`. None if there is none."""
        return self._details()[4]

    @property
    def default_span(self) -> Span | None:
        """None if there is no default."""
        span = self._details()[5]
        return Span(*span) if span else None

    @property
    def is_out(self) -> bool:
        """PyTorch takes every written keyword-only argument for an out argument."""
        return self.kwarg_only and self.is_write
