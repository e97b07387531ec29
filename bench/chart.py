"""Draws the parsers' times on one list as an SVG bar chart."""

from __future__ import annotations

from html import escape
from pathlib import Path

from library import ListResult

OURS, PEER = "#2a78d6", "#8a8f98"
BARS = [
    ("parse", "schemacheck", OURS),
    ("parse_reused", "schemacheck, reused parser", OURS),
    ("libtorch", "libtorch", PEER),
    ("invalid", "schemacheck, invalid input", OURS),
    ("libtorch_invalid", "libtorch, invalid input", PEER),
]
WIDTH, LEFT, LONGEST_BAR, ROW = 720, 210, 430, 30


def write_chart(path: Path, result: ListResult, hardware: str) -> None:
    bars = [
        (result.costs[name].nanoseconds, label, colour)
        for name, label, colour in BARS
        if name in result.costs
    ]
    scale = LONGEST_BAR / max(bars)[0]
    title = escape(f"Nanoseconds a schema: {result.name}, {result.schemas:,} schemas; {hardware}")
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{ROW * (len(bars) + 2)}"'
        ' font-family="sans-serif" font-size="13" fill="#1f2328">',
        '<rect width="100%" height="100%" fill="#ffffff"/>',
        f'<text x="12" y="24" font-weight="bold">{title}</text>',
    ]
    for row, (nanoseconds, label, colour) in enumerate(bars):
        top, length = 44 + row * ROW, round(nanoseconds * scale)
        parts += [
            f'<text x="{LEFT - 8}" y="{top + 15}" text-anchor="end">{label}</text>',
            f'<rect x="{LEFT}" y="{top}" width="{length}" height="20" fill="{colour}"/>',
            f'<text x="{LEFT + length + 6}" y="{top + 15}">{nanoseconds:,.0f}</text>',
        ]
    path.write_text("\n".join([*parts, "</svg>\n"]), encoding="utf-8")
