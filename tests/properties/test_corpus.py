"""The fuzz targets hold on their corpus and on every past failure, with any compiler."""

import os
import re
import subprocess
import sys

import harness

FUZZ = harness.ROOT / "fuzz"


def campaign(*arguments, build=harness.BUILD_DIR):
    command = [sys.executable, FUZZ / "campaign.py", "--build", build]
    return subprocess.run([*command, *arguments], capture_output=True, text=True, check=False)


class CorpusTest(harness.FolderTest):
    def test_every_target_replays_clean(self):
        result = campaign("--replay", "--work", self.folder)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        targets = re.findall(r"(?m)^ *add_fuzz_target", (FUZZ / "CMakeLists.txt").read_text())
        has_torch = bool(os.environ.get("SCHEMACHECK_TORCH_PREFIX"))
        self.assertEqual(result.stdout.count(" clean"), len(targets) - (not has_torch))
        self.assertEqual("differential: skipped" in result.stdout, not has_torch)

    def test_a_failure_is_reported_with_its_input(self):
        self.write("CMakeCache.txt", "")
        script = '#!/bin/sh\necho "Running: $1"; echo "property failed: planted"; exit 1\n'
        self.write("fuzz/fuzz_parse", script).chmod(0o755)
        result = campaign("--replay", "parse", build=self.folder)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"planted\nlog: .*\ninput: .+\nreplay: .*fuzz_parse ")

    def test_a_build_without_libfuzzer_cannot_fuzz(self):
        self.write("CMakeCache.txt", "SCHEMACHECK_BUILD_FUZZERS:BOOL=OFF\n")
        result = campaign(build=self.folder)
        self.assertEqual(result.returncode, 2)
        self.assertIn("-DSCHEMACHECK_BUILD_FUZZERS=ON", result.stderr)


if __name__ == "__main__":
    harness.main()
