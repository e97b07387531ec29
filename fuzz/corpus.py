"""The inputs that a campaign starts from, and the text form in which git holds them."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKS = ROOT / "fuzz" / "corpus"
# The kind of input that each target takes, which names its files in corpus/.
TARGETS = {
    "parse": "schemas",
    "fixes": "schemas",
    "sources": "sources",
    "python": "python",
    "cpp": "cpp",
    "project": "project",
    "bodies": "bodies",
    "results": "results",
    "models": "models",
    "settings": "settings",
    "baseline": "baseline",
    "server": "server",
    "diff": "diff",
    "c_api": "schemas",
    "differential": "schemas",
}
LINES_IN_A_LIST = 8


def pack(data: bytes) -> str:
    """One line of ASCII, with the escapes of a Python bytes literal."""
    return data.decode("latin-1").encode("unicode_escape").decode("ascii")


def unpack(line: str) -> bytes:
    return line.encode("ascii").decode("unicode_escape").encode("latin-1")


def read_pack(path: Path) -> list[bytes]:
    return [unpack(line) for line in path.read_text(encoding="ascii").splitlines()]


def grammar_cases() -> list[bytes]:
    """The schemas in the tables of the grammar's tests."""
    cases = []
    for name, column in (("accepted.tsv", 0), ("refused.tsv", 1)):
        table = (ROOT / "tests" / "grammar" / name).read_text(encoding="utf-8")
        for row in table.split("\n"):
            if row and not row.startswith("#"):
                case = re.sub("[«»]", "", row.split("\t")[column])
                cases.append(b"0" + case.translate(str.maketrans("⏎␍␀", "\n\r\0")).encode())
    return cases


def fixture_projects() -> list[bytes]:
    """The small projects of the rules' fixtures, each with its fault."""
    projects = []
    for fixture in sorted((ROOT / "tests" / "rules").rglob("*.txt")):
        for case in re.split(r"(?m)^=== ", fixture.read_text(encoding="utf-8"))[1:]:
            faulty = re.sub(r"(?m)^-\||^\+\|.*\n", "", case)
            files = re.split(r"(?m)^--- ", faulty)[1:]
            projects.append(b"0\f" + "\f".join(files).encode())
    return projects


def registry_inputs(kind: str, registry: Path) -> list[bytes]:
    """A file with one schema a line, cut into inputs for a kind of target."""
    lines = [line for line in registry.read_bytes().splitlines() if line]
    if kind == "schemas":
        return [b"1" + line for line in lines]
    if kind not in ("sources", "diff"):
        return []
    starts = range(0, len(lines), LINES_IN_A_LIST)
    lists = [b"\n".join(lines[start : start + LINES_IN_A_LIST]) for start in starts]
    return [b"1\fl" + text + b"\fl" + text for text in lists]


def fixed_inputs(kind: str) -> list[bytes]:
    """The inputs that stay whether or not they reach anything new."""
    from_tests = {"schemas": grammar_cases, "project": fixture_projects}.get(kind)
    return read_pack(PACKS / f"{kind}.failures") + (from_tests() if from_tests else [])


def write_pack(kind: str, inputs: Iterable[bytes]) -> None:
    lines = sorted(f"{pack(data)}\n" for data in set(inputs) - set(fixed_inputs(kind)))
    (PACKS / f"{kind}.inputs").write_text("".join(lines), encoding="ascii")


def seeds(target: str, registries: Iterable[Path]) -> list[bytes]:
    """The committed corpus and every past failure, with the schemas of the registries."""
    kind = TARGETS[target]
    inputs = read_pack(PACKS / f"{kind}.inputs") + fixed_inputs(kind)
    for registry in registries:
        inputs += registry_inputs(kind, registry)
    return inputs


def write_inputs(folder: Path, inputs: Iterable[bytes]) -> None:
    """One file for each input, named by its hash as libFuzzer names them."""
    folder.mkdir(parents=True, exist_ok=True)
    for data in inputs:
        (folder / hashlib.sha1(data).hexdigest()).write_bytes(data)
