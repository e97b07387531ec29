"""The server with a client that we did not write."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import harness
from lab import FILES

SCRIPT = Path(__file__).with_name("neovim.lua")


class NeovimTest(harness.FolderTest):
    def test_a_session(self):
        for name, text in FILES.items():
            self.write(name, text)
        self.write("c++/quiet.txt", "far::log(Tensor x) -> ()\n")
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "LANG": "C.UTF-8"}
        result = subprocess.run(
            ["nvim", "--headless", "--clean", "-n", "-S", SCRIPT],
            cwd=self.folder,
            env={**environment, "SCHEMACHECK": str(harness.COMMAND)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            check=True,
        )
        seen = json.loads(result.stdout)
        self.assertIn("lab::blur(Tensor x, int radius=1", seen.pop("hover", ""), seen)
        self.assertEqual(
            seen,
            {
                "definition": "blur",
                "typed": ["unknown-type"],
                "underlined": "int64_t",
                "fixed": FILES["ops.cpp"].split("\n")[2].replace("def(", "def(/* 😀 */ "),
                "elsewhere": ["call-mismatch"],
                "closed": ["no-effect"],
            },
        )


if __name__ == "__main__":
    if not shutil.which("nvim"):
        harness.skip_file("Neovim is not installed")
    harness.main()
