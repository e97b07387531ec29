"""The schema of a Python function's type hints."""

from __future__ import annotations

import functools
import inspect
import types
import typing
from collections.abc import Callable, Iterable
from typing import Any

from . import _core
from ._diagnostics import SchemaError, refusal
from ._schema import CustomOp, Schema, parse
from ._settings import encode, options_of

# The kinds of a hint, a default and a parameter, as the C++ `HintedSignature` numbers them.
_MISSING, _NAMED, _SUBSCRIPT, _QUOTED, _OTHER = 0, 2, 3, 4, 6
_NUMBER, _STRING, _DTYPE, _OTHER_DEFAULT = 2, 3, 4, 5
_PASSING: dict[int, int] = {
    inspect.Parameter.POSITIONAL_OR_KEYWORD: 0,
    inspect.Parameter.KEYWORD_ONLY: 1,
}
_EMPTY = inspect.Parameter.empty
_NEWEST = options_of({})


@functools.lru_cache(1024)
def _compiled(hint: str) -> types.CodeType:
    return compile(hint.strip(), "<hint>", "eval")


def _hint(value: Any, names: dict[str, Any], depth: int = 0) -> _core._Hint:
    """The value of an annotation. A string is evaluated among `names`, as PyTorch does."""
    if isinstance(value, str) and depth < 16:
        try:
            inner = _hint(eval(_compiled(value), names), names, depth + 1)
        except Exception:  # whatever it raises, PyTorch refuses the hint
            inner = _OTHER, value, ()
        return _QUOTED, "", (inner, inner)
    if value is _EMPTY:
        return _MISSING, "", ()
    if value is None or value is types.NoneType:
        return _NAMED, "None" if value is None else "types.NoneType", ()
    if type(value) is not type and (arguments := getattr(value, "__args__", None)) is not None:
        is_union = typing.get_origin(value) in (typing.Union, types.UnionType)
        name = "typing.Union" if is_union else f"{value.__module__}.{value.__name__}"
        return _SUBSCRIPT, name, tuple([_hint(one, names, depth + 1) for one in arguments])
    if hasattr(value, "__qualname__") and hasattr(value, "__module__"):
        return _NAMED, f"{value.__module__}.{value.__qualname__}", ()
    return _OTHER, repr(value), ()


def _default(value: object) -> tuple[int, str]:
    if value is _EMPTY:
        return _MISSING, ""
    if value is None or isinstance(value, int | float):
        return _NUMBER, str(value)
    kind = f"{type(value).__module__}.{type(value).__name__}"
    if isinstance(value, str) or kind == "torch.device":
        return _STRING, f"{value}"
    return (_DTYPE, str(value)[6:]) if kind == "torch.dtype" else (_OTHER_DEFAULT, "")


def _spelt(hint: _core._Hint, needs: set[str]) -> str:
    """The hint as an expression. `needs` gets the statements that must go before that."""
    kind, name, arguments = hint
    if kind == _QUOTED:
        return repr(_spelt(arguments[0], needs))
    if kind == _OTHER:
        return name if name.isidentifier() else "object"
    module, _, last = name.rpartition(".")
    if module.partition(".")[0] in ("collections", "numpy", "torch", "types", "typing"):
        needs.add(f"import {module}\n")
    else:
        name = last
        needs.add("" if module in ("", "builtins") else f"class {last}: ...\n")
    inner = ", ".join(_spelt(one, needs) for one in arguments) or "()"
    return f"{name}[{inner}]" if kind == _SUBSCRIPT else name


class _Expression(str):
    def __repr__(self) -> str:
        return str(self)


def _as_module(signature: inspect.Signature, names: dict[str, Any]) -> str:
    """A module whose one function has this signature, with each hint spelt in full."""
    needs = {"import torch\n"}

    def hint(value: object) -> object:
        return value if value is _EMPTY else _Expression(_spelt(_hint(value, names), needs))

    def default(value: object) -> object:
        is_spelt = _default(value)[0] != _OTHER_DEFAULT or isinstance(value, list | tuple | dict)
        return value if is_spelt else _Expression(f"[{type(value).__name__}]")

    parameters = [
        one.replace(annotation=hint(one.annotation), default=default(one.default))
        for one in signature.parameters.values()
    ]
    spelt = inspect.Signature(parameters, return_annotation=hint(signature.return_annotation))
    return f"{''.join(sorted(needs))}def function{spelt}: ...\n"


def _from_text(
    text: str, function: str, name: str, mutated: list[bytes], options: _core.Options
) -> Schema:
    inferred = _core.infer(encode(text), encode(function), encode(name), mutated, options)
    if isinstance(inferred, list):
        raise refusal(text, inferred)
    return Schema(inferred)


def _from_function(
    function: Any, name: str, mutated: list[bytes], options: _core.Options
) -> Schema:
    signature, names = inspect.signature(function), function.__globals__
    parameters = [
        (one.name, _PASSING.get(one.kind, 2), _hint(one.annotation, names), *_default(one.default))
        for one in signature.parameters.values()
    ]
    result = _hint(signature.return_annotation, names)
    if inferred := _core.infer_hinted(encode(name), parameters, result, mutated, options):
        return Schema(inferred)
    # The reader of source code explains a refusal, if it can in the function's own lines.
    try:
        lines, first = inspect.getsourcelines(function)
        module = "".join(inspect.findsource(inspect.unwrap(function))[0])
        _from_text(module, function.__name__, name, mutated, options)
    except SchemaError as error:
        if (
            first <= error.diagnostics[0].line < first + len(lines)
            and function.__name__ == function.__qualname__
        ):
            raise
    except (OSError, TypeError):  # it has no source
        pass
    return _from_text(_as_module(signature, names), "", name, mutated, options)


def infer_schema(
    source: str | Callable[..., object] | CustomOp,
    *,
    function: str = "",
    name: str = "",
    mutates_args: Iterable[str] | None = None,
    torch: str | None = None,
) -> Schema:
    """What `torch.library.infer_schema` makes of a function's type hints. Raises `SchemaError`.

    `source` is a function, a `custom_op`, or the text of a module, which is never run. There
    `function` chooses one, by default the last. `name` is the operator's.
    """
    options = _NEWEST if torch is None else options_of({"torch": torch})
    if hasattr(source, "_init_fn"):
        defined = parse(typing.cast(CustomOp, source))
        if not name and mutates_args is None and torch is None:
            return defined
        if mutates_args is None:
            mutates_args = [argument.name for argument in defined.arguments if argument.is_write]
        source, name = source._init_fn, name or defined.name
    listed = [mutates_args] if isinstance(mutates_args, str) else mutates_args or ()
    mutated = list(map(encode, listed))
    if isinstance(source, str):
        return _from_text(source, function, name, mutated, options)
    if not callable(source) or not hasattr(source, "__globals__"):
        raise TypeError(f"expected a function or a str, not {type(source).__name__}")
    return _from_function(source, name or source.__name__, mutated, options)
