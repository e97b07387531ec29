"""Turns Python's values into the bytes that the library takes."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias, TypedDict

from . import _core

Path: TypeAlias = str | os.PathLike[str]
Setting: TypeAlias = bool | int | Path | Iterable[Path] | Mapping[str, str | Iterable[str]] | None
Dialect: TypeAlias = Literal["library", "script", "native"]


class ParseSettings(TypedDict, total=False):
    torch: str | None
    opaque_types: Iterable[str] | None
    max_schema_bytes: int | None
    max_depth: int | None
    max_repeat: int | None
    max_union_members: int | None


class ValidateSettings(ParseSettings, total=False):
    select: Iterable[str] | None
    extend_select: Iterable[str] | None
    ignore: Iterable[str] | None


def encode(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    return text.encode("utf-8", "surrogateescape")


def encode_path(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError(f"embedded null byte in {path!r}")
    return encoded


def _flag_values(key: str, value: object) -> tuple[bytes, ...]:
    """What would be typed after the flag, once for each item."""
    if isinstance(value, int):
        return (str(value).lower().encode(),)
    if isinstance(value, str | os.PathLike):
        return (encode_path(value),)
    if isinstance(value, Mapping):
        joined = ((k, v if isinstance(v, str) else ",".join(v)) for k, v in value.items())
        return tuple(encode_path(f"{pattern}={items}") for pattern, items in joined)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return tuple(map(encode_path, value))
    raise TypeError(f"`{key}` cannot be a {type(value).__name__}; write it as a str")


def flags_of(settings: Mapping[str, object]) -> dict[bytes, tuple[bytes, ...]]:
    given = ((key, value) for key, value in settings.items() if value is not None)
    return {encode(key.replace("_", "-")): _flag_values(key, value) for key, value in given}


@functools.lru_cache
def _load(flags: tuple[tuple[bytes, tuple[bytes, ...]], ...]) -> _core.Options:
    return _core.options(dict(flags))


def options_of(settings: Mapping[str, object]) -> _core.Options:
    """For one schema, which no settings file concerns."""
    return _load(tuple(flags_of(settings).items()))
