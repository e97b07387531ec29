#!/usr/bin/env python3
"""Prints src/display/unicode_ranges.hpp from the Unicode database of this Python."""

import textwrap
from collections.abc import Callable
from unicodedata import category, east_asian_width, unidata_version


def print_table(name: str, has: Callable[[str], bool]) -> None:
    """An unassigned code point is left in the range before it only where that goes on after it."""
    bounds: list[int] = []
    last = 0
    for code in (code for code in range(0x110000) if category(chr(code)) != "Cn"):
        if has(chr(code)) != len(bounds) % 2:
            bounds.append(last + 1 if len(bounds) % 2 else code)
        last = code
    print(f"inline constexpr char32_t {name}[] = {{")
    print(textwrap.fill(",".join(f" 0x{code:X}" for code in bounds) + "};", 100))


print(f"// Made by cmake/unicode_ranges.py from Unicode {unidata_version}.\n#pragma once\n")
print("/// Each table has the first code point of a range, then the one after its last, and so on.")
print("namespace schemacheck::display {\n// clang-format off")
print_table("control_ranges", lambda c: category(c) in ("Cc", "Cf", "Zl", "Zp"))
print_table("mark_ranges", lambda c: category(c).startswith("M"))
print_table("wide_ranges", lambda c: east_asian_width(c) in "WF")
print("// clang-format on\n}  // namespace schemacheck::display")
