"""Which files a run over a folder reads."""

import os
import random
import shutil
import subprocess
import unittest

import harness

SCHEMA = "lab::f(Tensor x) -> Tensor\n"


class WalkTest(harness.FolderTest):
    def fill(self, *names):
        for name in names:
            self.write(name, SCHEMA)

    def listed(self, *arguments, below="."):
        found = harness.run_json("list", *arguments, cwd=self.folder / below)
        return [schema["file"] for schema in found["schemas"]]

    def test_passes_over_environments_and_unknown_endings(self):
        self.fill(
            "b/ops.txt", "a.txt", ".ci/ops.txt", "ops.md", ".git/a.txt", "x/site-packages/a.txt"
        )
        self.fill("env/pyvenv.cfg", "env/a.txt", "base/conda-meta/history", "base/a.txt")
        self.assertEqual(self.listed("."), [".ci/ops.txt", "a.txt", "b/ops.txt"])
        self.assertEqual(self.listed("./env/", "ops.md"), ["env/a.txt", "ops.md"])

    def test_reads_each_file_once_and_survives_odd_entries(self):
        self.fill("src/ops.txt", "src/MORE.TXT")
        (self.folder / "src/loop").symlink_to("..")
        (self.folder / "alias.txt").symlink_to("src/ops.txt")
        (self.folder / "dangling.txt").symlink_to("nowhere")
        (self.folder / "self.txt").symlink_to("self.txt")
        os.mkfifo(self.folder / "pipe.txt")
        os.mkfifo(self.folder / ".gitignore")
        self.assertEqual(self.listed(".", "src", "./src/"), ["src/MORE.TXT", "src/ops.txt"])

    def test_reports_a_folder_that_cannot_be_read_and_goes_on(self):
        self.fill("ops.txt")
        # Unlike a permission, a path that is too long also stops the superuser.
        name = "d" * 200
        parent = os.open(self.folder, os.O_RDONLY)
        for _ in range(22):
            os.mkdir(name, dir_fd=parent)
            child = os.open(name, os.O_RDONLY, dir_fd=parent)
            os.close(parent)
            parent = child
        os.close(parent)
        result = self.command("list", ".")
        self.assertEqual((result.returncode, result.stdout), (2, SCHEMA))
        self.assertIn("too long", result.stderr)

    def test_excludes(self):
        self.fill("a/gen/x.txt", "a/y.txt", "gen/z.txt", "b/a/y.txt")
        self.assertEqual(self.listed(".", "--exclude=gen"), ["a/y.txt", "b/a/y.txt"])
        self.assertEqual(self.listed("a", "--exclude=./a/y.txt"), ["a/gen/x.txt"])
        self.assertEqual(self.listed("a/y.txt", "--exclude=*.txt"), ["a/y.txt"])

    def test_takes_the_rules_of_parents_up_to_the_repository(self):
        self.write(".gitignore", "kept.txt\n")
        self.write("repo/.git/info/exclude", "private.txt\n")
        self.write("repo/.gitignore", "/src/made.txt\n/out/\n/out/*\nold.txt\n")
        self.fill(*(f"repo/src/{name}.txt" for name in ("kept", "private", "made", "old")))
        self.fill("repo/out/a.txt", "repo/src/module/.git", "repo/src/module/old.txt")
        self.assertEqual(self.listed(".", below="repo/src"), ["kept.txt", "module/old.txt"])
        self.assertEqual(self.listed("repo/out"), ["repo/out/a.txt"])

    @unittest.skipUnless(shutil.which("git"), "git is not installed")
    def test_ignores_what_git_ignores(self):
        globs = ["a", "b", "ab", "*", "**", "a*", "*b", "?", "[ab]", "[!a]*", "[a-b]?", "[", "\\a"]
        globs += ["*.txt", "a.txt", "?.t*t", "[[:alpha:]].txt", "[]a].txt", "a b.txt", "\\#.txt"]
        folders = ["", "a/", "b/", "ab/", "a/a/", "a/b/", "b/ab/", "a/b/a/"]
        names = ["a.txt", "b.txt", "ab.txt", "a b.txt", "#.txt"]
        chance = random.Random(1)

        def pattern():
            body = "/".join(chance.choices(globs, k=chance.choice([1, 1, 2, 3])))
            start = chance.choice(["", "", "", "/", "!", "!/", "#"])
            return start + body + chance.choice(["", "", "", "/", " ", "\\ ", "\r"]) + "\n"

        paths = []
        for tree in range(40):
            paths += [f"{tree}/{folder}{name}" for folder in folders for name in names]
            for folder in ("", "a/"):
                self.write(f"{tree}/{folder}.gitignore", "".join(pattern() for _ in range(4)))
        self.fill(*paths)
        git = ["git", "-C", self.folder, "-c", f"core.excludesFile={os.devnull}"]
        subprocess.run([*git, "init", "--quiet"], check=True, capture_output=True)
        ignored = subprocess.check_output(
            [*git, "check-ignore", "--stdin", "-z"], input="\0".join(paths), text=True
        ).split("\0")
        self.assertTrue(200 < len(ignored) < 1400)
        self.assertEqual(self.listed("."), sorted(set(paths) - set(ignored)))


if __name__ == "__main__":
    harness.main()
