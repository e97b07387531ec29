"""Splits the project's Markdown pages into fenced blocks, headings and links."""

import re
from dataclasses import dataclass

FENCE = re.compile(r"^( *)(`{3,})([^`\n]*)\n(.*?)^\1\2[ ]*$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    line: int  # of its first line of text
    language: str
    title: str
    text: str


def blocks(page):
    for match in FENCE.finditer(page):
        indent, _, info, text = match.groups()
        title = re.search(r'title="([^"]+)"', info)
        yield Block(
            line=page.count("\n", 0, match.start(4)) + 1,
            language=info.partition(" ")[0],
            title=title[1] if title else "",
            text=re.sub(f"(?m)^{indent}", "", text),
        )


def commands(console):
    """Each `$` line of a console block, with the output shown after it."""
    before, *parts = re.split(r"(?m)^\$ (.*)\n", console)
    assert not before, "a console block starts with `$ `"
    return list(zip(parts[::2], parts[1::2]))


def anchors(page):
    """What GitHub makes of the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", FENCE.sub("", page))
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def relative_links(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose) if ":" not in link]
