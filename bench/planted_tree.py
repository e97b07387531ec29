"""A copy of a source tree, in which faults are planted and then taken out again."""

from __future__ import annotations

import ast
import functools
import json
import shutil
import subprocess
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Edit = tuple[int, int, str]  # the start and the end of what is replaced, and the new text


def offset_of(text: str, line: int, column: int) -> int:
    """Both count from 1."""
    return sum(len(earlier) + 1 for earlier in text.split("\n")[: line - 1]) + column - 1


def span_of(text: str, node: ast.expr | ast.arg) -> tuple[int, int]:
    lines = text.split("\n")

    def offset(line: int | None, byte: int | None) -> int:
        assert line is not None
        return offset_of(text, line, len(lines[line - 1].encode()[:byte].decode()) + 1)

    return offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)


@functools.lru_cache(maxsize=256)
def parsed(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError):
        return None


@dataclass
class PlantedTree:
    command: Path
    root: Path
    originals: dict[str, bytes] = field(default_factory=dict)
    answers: dict[tuple[str, ...], Json] = field(default_factory=dict)

    @classmethod
    def copy_of(cls, command: Path, tree: Path, scratch: Path) -> PlantedTree:
        root = scratch / tree.resolve().name
        shutil.copytree(tree, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        return cls(command.resolve(), root)

    def run(self, *arguments: str) -> Json:
        """Runs the command in the tree. Its answer for the unchanged tree is kept."""
        if not self.originals and arguments in self.answers:
            return self.answers[arguments]
        words = [str(self.command), *arguments, "--format=json", "--isolated"]
        done = subprocess.run(words, cwd=self.root, capture_output=True, check=False)
        if done.returncode not in (0, 1):
            raise OSError(f"{' '.join(words)} failed: {done.stderr.decode(errors='replace')}")
        document: Json = json.loads(done.stdout)
        if not self.originals:
            self.answers[arguments] = document
        return document

    def schemas(self) -> list[Json]:
        return list(self.run("list", ".")["schemas"])

    def findings(self, code: str) -> list[Json]:
        found = self.run("check", f"--select={code}")["diagnostics"]
        return [finding for finding in found if finding["code"] == code]

    def read(self, file: str) -> str:
        return (self.root / file).read_text(encoding="utf-8-sig", errors="surrogateescape")

    def modules(self, *words: str) -> Iterator[tuple[str, str, ast.Module]]:
        """The Python files that hold one of the words and parse, with their texts and trees."""
        for path in sorted(self.root.rglob("*.py")):
            file = str(path.relative_to(self.root))
            text = self.read(file) if path.is_file() and not path.is_symlink() else ""
            if any(word in text for word in words) and (module := parsed(text)):
                yield file, text, module

    def module(self, file: str) -> ast.Module | None:
        return parsed(self.read(file))

    def edit(self, file: str, edits: list[Edit]) -> None:
        if not edits:
            return
        path, text = self.root / file, self.read(file)
        self.originals.setdefault(file, path.read_bytes())
        for start, end, new in sorted(set(edits), reverse=True):
            text = text[:start] + new + text[end:]
        path.unlink()  # it may be read-only
        path.write_text(text, encoding="utf-8", errors="surrogateescape")

    def restore(self) -> None:
        for file, content in self.originals.items():
            (self.root / file).write_bytes(content)
        self.originals.clear()
