"""`diff --against REF`, in repositories made for each test."""

import harness
from repository import ENVIRONMENT, RepositoryTest


class AgainstTest(RepositoryTest):
    def failure(self, *arguments, **variables):
        result = self.command("diff", *arguments, env={**ENVIRONMENT, **variables})
        self.assertEqual(result.returncode, 2)
        return result.stderr

    def snapshot(self):
        files = (path for path in self.folder.rglob("*") if path.is_file())
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}

    def test_changed_added_deleted_and_moved_files(self):
        odd = "src/é $(x) '\n.txt"
        self.release({"src/a.txt": "a() -> ()", odd: "b() -> ()", "top.txt": "top() -> ()"})
        self.write("src/a.txt", "a(int n) -> ()")
        (self.folder / odd).unlink()
        self.write("src/c.txt", "c() -> ()")
        (self.folder / "top.txt").rename(self.folder / "moved.txt")
        before = self.snapshot()
        changed, added = ("argument-added", "src/a.txt"), ("operator-added", "src/c.txt")
        removed = ("operator-removed", "v1:" + odd)
        self.assertEqual(self.changes(), [changed, removed, added])
        self.assertEqual(self.changes("./src/", "src/a.txt"), [changed, removed, added])
        self.assertEqual(self.changes("src/c.txt"), [added])
        self.assertEqual(self.changes(odd), [removed])
        self.assertEqual(self.snapshot(), before)

    def test_from_a_subfolder_and_from_a_hook(self):
        self.release({"src/a.txt": "a() -> ()", "gone/b.txt": "b() -> ()"})
        self.write("src/a.txt", "a() -> int")
        (self.folder / "gone/b.txt").unlink()
        (self.folder / "gone").rmdir()
        expected = [("return-added", "a.txt")]
        self.assertEqual(self.changes(within="src"), expected)
        self.assertEqual(self.changes(within="src", GIT_DIR=str(self.folder / ".git")), expected)
        removed = [("operator-removed", "v1:../gone/b.txt")]
        self.assertEqual(self.changes("../gone", within="src"), removed)

    def test_both_sides_leave_out_the_same_files(self):
        names = ["vendor/a.txt", "vendor/b.txt", "made/c.txt", "node_modules/d.txt", "e.md"]
        files = {name: f"op{index}() -> ()" for index, name in enumerate(names)}
        self.release({**files, ".gitignore": "made/", "CMakeLists.txt": "project(x)"})
        (self.folder / "vendor/b.txt").unlink()
        self.assertEqual(self.changes("--exclude=vendor"), [])
        self.assertEqual(self.changes(), [("operator-removed", "v1:vendor/b.txt")])

    def test_a_submodule_is_on_neither_side(self):
        self.release({"a.txt": "a() -> ()"})
        self.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},third")
        self.git("commit", "--quiet", "--message=submodule")
        self.git("tag", "--force", "v1")
        self.write("third/b.txt", "b() -> ()")
        self.assertEqual(self.changes(), [])

    def test_what_cannot_be_done_exits_2(self):
        ceiling = str(self.folder.parent)
        self.assertIn("repository", self.failure("--against=v1", GIT_CEILING_DIRECTORIES=ceiling))
        self.release({"a.txt": "a() -> ()"})
        for ref in ["v2", "--all", "-h", "v1; true"]:
            self.assertIn("unknown git ref", self.failure(f"--against={ref}", "a.txt"))
        self.assertIn("unknown git ref", self.failure("--against", ""))
        self.assertIn("neither", self.failure("--against=v1", "b.txt"))
        self.assertIn("outside", self.failure("--against=v1", "a.txt", ".."))
        self.assertIn("standard input", self.failure("--against=v1", "-"))
        self.assertIn("cannot run `git`", self.failure("--against=v1", PATH=str(self.folder)))
        blob = self.git("rev-parse", "v1:a.txt")
        (self.folder / ".git/objects" / blob[:2] / blob[2:]).unlink()
        self.assertIn("cannot read v1:a.txt", self.failure("--against=v1"))


if __name__ == "__main__":
    harness.main()
