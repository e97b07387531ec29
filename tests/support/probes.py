"""Runs the programs of tests/probe on schemas that a list file could not hold."""

import re
import subprocess

from harness import BUILD_DIR


def probe(program, schemas, *arguments):
    """One (verdict, detail) for each schema."""
    as_bytes = (s if isinstance(s, bytes) else s.encode() for s in schemas)
    output = subprocess.run(
        [BUILD_DIR / "tests" / program, *arguments],
        input="".join(f"{schema.hex()}\n" for schema in as_bytes),
        stdout=subprocess.PIPE,
        encoding="ascii",
        check=True,
    ).stdout
    rows = [line.split() for line in output.splitlines()]
    assert len(rows) == len(schemas)
    return [(verdict, bytes.fromhex(word[1:]).decode(errors="replace")) for verdict, word in rows]


def allocation_counts(lines):
    """The distinct pairs "allocations of `parse`, of a reused `Parser`" among the valid schemas."""
    results = probe("allocation_probe", lines)
    return {counts for verdict, counts in results if verdict == "accepted"}


def with_sorted_sets(printed):
    """PyTorch prints the names of `a|b` in hash order."""
    return re.sub(r"[\w*]+(\|[\w*]+)+", lambda m: "|".join(sorted(m[0].split("|"))), printed)
