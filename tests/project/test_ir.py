"""The IR of a kernel in each language, which the probe prints with what the verifier finds.

SCHEMACHECK_UPDATE_SNAPSHOTS=1 stores the output.
"""

import os
from pathlib import Path

import harness

FOLDER = Path(__file__).parent / "ir"
PROBE = harness.BUILD_DIR / "tests" / "analysis_probe"


class Lowering(harness.FolderTest):
    def expect_snapshot(self, name):
        self.write(name, (FOLDER / f"{name}.txt").read_text())
        printed = harness.succeed(PROBE, "ir", name, cwd=self.folder)
        snapshot = FOLDER / f"{name}.ir"
        if os.environ.get("SCHEMACHECK_UPDATE_SNAPSHOTS"):
            snapshot.write_text(printed)
        self.assertEqual(printed, snapshot.read_text())
        self.assertNotIn("(unknown", printed)

    def test_cpp(self):
        self.expect_snapshot("jumps.cu")

    def test_python(self):
        self.expect_snapshot("handlers.py")


harness.main()
