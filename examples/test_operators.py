"""A pytest test that fails when a project's operators break their stored snapshot.

Store the snapshot at each release, with `schemacheck list csrc lab > operators.txt`.
"""

from pathlib import Path

import schemacheck

ROOT = Path(__file__).parent
SOURCES = [ROOT / "csrc", ROOT / "lab"]


def test_operators_still_serve_their_callers() -> None:
    report = schemacheck.diff(ROOT / "operators.txt", SOURCES, require_schemas=True)
    assert report.passed, report.render()
