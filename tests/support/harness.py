"""What the Python tests share: the built command, scratch folders and honest skipping."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD_DIR = Path(os.environ["SCHEMACHECK_BUILD_DIR"])
COMMAND = BUILD_DIR / "schemacheck"
os.environ.pop("GITHUB_STEP_SUMMARY", None)  # which `--format=github` would append to
SKIPPED = 77  # CTest's SKIP_RETURN_CODE


def skip_file(reason):
    print(f"skipped: {reason}")
    sys.exit(SKIPPED)


def require_reference_data():
    """The folder with registries/ and cases/. Without it the whole file is skipped."""
    folder = Path(os.environ.get("SCHEMACHECK_REFERENCE_DATA", ""))
    if not (folder / "registries").is_dir():
        skip_file("no reference data; set SCHEMACHECK_REFERENCE_DATA")
    return folder


def require_torch():
    """The peer's `torch` module. Without it the whole file is skipped."""
    if not os.environ.get("SCHEMACHECK_TORCH_PREFIX"):
        skip_file("no PyTorch; run `./task peer`, or set SCHEMACHECK_TORCH_PREFIX")
    import torch

    return torch


def require_package():
    """Our Python package. Without it the whole file is skipped."""
    if not os.environ.get("SCHEMACHECK_PYTHON"):
        skip_file("no Python package; run `./task peer`, or set SCHEMACHECK_PYTHON")
    import schemacheck

    return schemacheck


def attempt(*command, **options):
    """The finished process, with both of its streams in `stdout`."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(list(map(str, command)), encoding="utf-8", **streams, **options)


def succeed(*command, **options):
    """The output of a command that must exit with 0."""
    result = attempt(*command, **options)
    assert result.returncode == 0, f"{result.args} gave {result.returncode}:\n{result.stdout}"
    return result.stdout


def build_with_libtorch(source, output, *options):
    prefix = Path(os.environ["SCHEMACHECK_TORCH_PREFIX"])
    flags = ["-std=c++20", "-O0", "-w", "-idirafter", prefix / "include", *options]
    libraries = [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-ltorch_cpu", "-lc10"]
    succeed("g++", *flags, "-xc++", "-", "-o", output, *libraries, input=source)


def run(*arguments, stdin="", **options):
    return subprocess.run(
        [COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=False,
        **options,
    )


def run_json(*arguments, **options):
    result = run(*arguments, "--format=json", **options)
    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)


class FolderTest(unittest.TestCase):
    """Runs the command in a folder of its own."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def command(self, *arguments, **options):
        return run(*arguments, cwd=self.folder, **options)

    def json(self, *arguments, **options):
        return run_json(*arguments, cwd=self.folder, **options)

    def findings(self, *arguments, **options):
        """Each diagnostic as (code, file, line, column)."""
        found = self.json(*arguments, **options)["diagnostics"]
        return [(d["code"], d["file"], d["line"], d["column"]) for d in found]


def main():
    """Runs the file's tests. A skip in any of them shows in CTest as a skip, never as a pass."""
    result = unittest.main(exit=False).result
    if not result.wasSuccessful() or result.testsRun == 0:
        sys.exit(1)
    if result.skipped:
        skip_file("; ".join(sorted({reason for _, reason in result.skipped})))
