"""What any installed copy of the command must do."""

import json
import re

import harness
from harness import attempt, succeed

GIT = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
# One mistake in each language, so that every dependency of the command is used.
PROJECT = {
    "schemacheck.toml": 'ignore = ["no-effect"]\n',
    "ops.cpp": 'TORCH_LIBRARY(lab, m) { m.def("blur(Tensr x) -> Tensor"); }\n',
    "ops.py": 'import torch\ntorch.library.define("lab::é", "(Tensor x) -> Tensor")\n',
    "ops.txt": "lab::log(Tensor x, int n=0x10) -> ()\n",
    "ops.yaml": "- func: lab::crop(Tensor x, int64_t n) -> Tensor\n",
}
MISTAKES = [("ops.cpp", 1, 37), ("ops.py", 2, 28), ("ops.txt", 1, 26), ("ops.yaml", 1, 29)]


def needed_libraries(binary):
    return set(re.findall(r"NEEDED.*\[([^.]+)\.", succeed("readelf", "-d", binary)))


def commit_all(folder):
    succeed(*GIT, "init", "--initial-branch=main", cwd=folder)
    succeed(*GIT, "add", ".", cwd=folder)
    succeed(*GIT, "commit", "--message=Snapshot", cwd=folder)


class InstalledTest(harness.FolderTest):
    def write_project(self):
        for name, text in PROJECT.items():
            self.write(f"project/{name}", text)
        return self.folder / "project"

    def check_command(self, *command, **options):
        result = attempt(*command, "--format=json", ".", cwd=self.write_project(), **options)
        self.assertEqual(result.returncode, 1, result.stdout)
        found = json.loads(result.stdout)["diagnostics"]
        self.assertEqual([(d["file"], d["line"], d["column"]) for d in found], MISTAKES)

    def check_self_contained(self, command):
        needed = {name for name in needed_libraries(command) if not name.startswith("ld-")}
        self.assertLessEqual(needed, {"libc", "libdl", "libm", "libpthread"})
        self.assertNotRegex(succeed("readelf", "-d", command), r"\((RPATH|RUNPATH)\)")
        self.check_command(command, env={})

    def check_hook(self, python, config, **options):
        self.write("hooked/.pre-commit-config.yaml", config)
        self.write("hooked/ops.txt", "lab::blur(Tensor x) -> Tensor\n")
        self.write("hooked/vendor/ops.txt", "lab::crop(Tensr x) -> Tensor\n")
        self.write("hooked/schemacheck.toml", 'exclude = ["vendor/"]\n')
        folder = self.folder / "hooked"
        commit_all(folder)
        succeed(python, "-m", "pre_commit", "install", cwd=folder, **options)

        def commit():
            return attempt(*GIT, "commit", "--all", "--message=Change", cwd=folder, **options)

        self.write("hooked/ops.txt", "lab::blur(Tensr x) -> Tensor\n")
        refused = commit()
        self.assertEqual(
            (refused.returncode, refused.stdout.count("ops.txt:1:11")), (1, 1), refused.stdout
        )
        self.write("hooked/ops.txt", "lab::blur(Tensor y) -> Tensor\n")
        self.assertRegex(commit().stdout, r"schemacheck\.+Passed")
        # pre-commit has no file to offer a hook when a commit only deletes.
        (folder / "schemacheck.toml").unlink()
        refused = commit()
        self.assertEqual(refused.returncode, 1, refused.stdout)
        self.assertIn("vendor/ops.txt:1:11", refused.stdout)
