"""In a checkout, `check` and both sides of `diff` see the files that git sees."""

import json

import harness
from repository import ENVIRONMENT, RepositoryTest

KEPT = "lab::kept() -> int\n"
BOTH = KEPT + "lab::gone() -> int\n"


class CheckoutTest(RepositoryTest):
    def assert_removed(self, name, *arguments, **options):
        self.assertEqual(self.changes(*arguments, **options), [("operator-removed", f"v1:{name}")])

    def listed(self, within="."):
        report = harness.run_json("list", cwd=self.folder / within, env=ENVIRONMENT)
        return sorted({schema["file"] for schema in report["schemas"]})

    def test_a_nested_work_tree_or_clone_hides_no_removal(self):
        self.release({"ops.txt": BOTH})
        self.git("worktree", "add", "--quiet", "--detach", "trees/other")
        self.git("clone", "--quiet", ".", "trees/clone")
        self.write("ops.txt", KEPT)
        self.assert_removed("ops.txt")
        self.assertEqual(self.listed(), ["ops.txt"])
        self.assertEqual(self.listed("trees"), ["clone/ops.txt", "other/ops.txt"])

    def test_a_tracked_file_counts_though_it_is_ignored(self):
        self.release(
            {".gitignore": "made/\n*.txt\n", "made/deep/ops.txt": BOTH, "a.txt": "a() -> ()"}
        )
        self.write("made/deep/ops.txt", KEPT)
        self.write("made/deep/untracked.txt", BOTH)
        self.assert_removed("made/deep/ops.txt")
        self.assertEqual(self.listed(), ["a.txt", "made/deep/ops.txt"])

    def test_a_tracked_link_is_followed_on_both_sides(self):
        self.write("shared/ops.data", BOTH)
        (self.folder / "src").mkdir()
        (self.folder / "src/ops.txt").symlink_to("../shared/ops.data")
        (self.folder / "src/dangling.txt").symlink_to("nowhere")
        self.release({"shared/other.data": KEPT})
        self.assertEqual(self.changes("src"), [])
        self.write("shared/ops.data", KEPT)
        self.assert_removed("src/ops.txt", "src")
        self.write("shared/ops.data", BOTH)
        (self.folder / "src/ops.txt").unlink()
        (self.folder / "src/ops.txt").symlink_to("../shared/other.data")
        self.assert_removed("src/ops.txt", "src/ops.txt")

    def test_a_submodule_is_checked_but_on_neither_side(self):
        self.release({"ops.txt": BOTH})
        self.write("third/ops.txt", "third::f() -> int\nthird::broken(Tensor x\n")
        self.git("-C", "third", "init", "--quiet")
        self.git("-C", "third", "add", ".")
        self.git("-C", "third", "commit", "--quiet", "--message=third")
        self.git("submodule", "--quiet", "add", "./third", "third")
        self.assertEqual(self.command("diff", "--against=v1", env=ENVIRONMENT).returncode, 0)
        self.assertEqual(self.listed(), ["ops.txt", "third/ops.txt"])

    def test_a_sparse_checkout_compares_what_it_left_out(self):
        self.release({"in/a.txt": "a() -> ()", "out/ops.txt": BOTH})
        self.git("sparse-checkout", "set", "in")
        self.assertEqual(self.changes(), [])
        self.git("sparse-checkout", "disable")
        self.write("out/ops.txt", KEPT)
        self.git("commit", "--quiet", "--all", "--message=remove")
        self.git("sparse-checkout", "set", "in")
        self.assert_removed("out/ops.txt")
        self.assert_removed("out/ops.txt", "out")

    def test_a_file_that_git_is_told_not_to_look_at_is_still_compared(self):
        self.release({"ops.txt": BOTH})
        for flag in ("assume-unchanged", "skip-worktree"):
            self.git("update-index", f"--{flag}", "ops.txt")
            self.write("ops.txt", KEPT)
            self.assert_removed("ops.txt")
            self.write("ops.txt", BOTH)
            self.git("update-index", f"--no-{flag}", "ops.txt")

    def test_a_named_file_has_the_headers_of_its_own_version(self):
        source = '#include "ops.h"\nTORCH_LIBRARY(lab, m) { m.def(SCHEMA); }\n'
        self.release({"ops.cpp": source, "ops.h": '#define SCHEMA "f(int a) -> int"\n'})
        self.assertEqual(self.changes("ops.cpp"), [])
        self.write("ops.h", '#define SCHEMA "f(int a, int b) -> int"\n')
        self.assertEqual(self.changes("ops.cpp"), [("argument-added", "ops.h")])

    def test_a_linked_work_tree_has_the_main_ones_excludes(self):
        self.release({"ops.txt": BOTH})
        self.write(".git/info/exclude", "backup.txt\n")
        self.git("worktree", "add", "--quiet", "--detach", "other")
        self.write("other/backup.txt", BOTH)
        self.write("other/ops.txt", KEPT)
        self.assert_removed("ops.txt", within="other")
        self.assertEqual(self.listed("other"), ["ops.txt"])

    def test_a_ref_may_search_the_messages(self):
        self.release({"ops.txt": BOTH})
        self.write("ops.txt", KEPT)
        self.assertEqual(self.command("diff", "--against=:/releas", env=ENVIRONMENT).returncode, 1)

    def test_git_is_needed_only_to_tell_whether_an_ignored_file_is_tracked(self):
        self.release({"ops.txt": BOTH, ".gitignore": "made.txt"})
        no_git = {"PATH": str(self.folder)}
        self.assertEqual(self.json(env=no_git)["summary"]["files"], 1)
        self.write("made.txt", BOTH)
        result = self.command(env=no_git)
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, "which files in .* are tracked.*cannot run `git`")
        self.assertIn("in 1 file", result.stdout)
        self.assertEqual(self.command("--exclude=made.txt", env=no_git).returncode, 0)

    def test_a_checkout_that_git_refuses_does_not_pass(self):
        self.release({"ops.txt": BOTH, ".gitignore": "ops.txt"})
        self.write(".git/index", "damaged")
        result = self.command(env=ENVIRONMENT)
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, "git refuses: .*index")

    def test_a_forge_gets_real_paths_from_the_root(self):
        self.release({"src/ops.txt": BOTH})
        self.write("src/ops.txt", KEPT + "lab::new(int n={}) -> int\n")
        options = {"cwd": self.folder / "src", "env": ENVIRONMENT}
        for command in (["diff", "--against=v1"], ["check", self.folder]):
            lines = harness.run(*command, "--format=github", **options).stdout.splitlines()
            self.assertEqual(
                {line.split()[1].split(",")[0] for line in lines}, {"file=src/ops.txt"}
            )
            [run] = json.loads(harness.run(*command, "--format=sarif", **options).stdout)["runs"]
            places = [result["locations"][0]["physicalLocation"] for result in run["results"]]
            self.assertEqual(
                {place["artifactLocation"]["uri"] for place in places}, {"src/ops.txt"}
            )
        self.assertIn("{{", run["results"][0]["message"]["text"])
        self.assertTrue(all(rule["help"]["text"] for rule in run["tool"]["driver"]["rules"]))


class ManyPatternsTest(harness.FolderTest):
    def test_the_last_of_many_ignore_patterns_decides(self):
        forms = ["f{}.txt", "*{}.txt", "/f{}.*", "[e-g]{}.txt", "**/\\f{}.t?t"]
        patterns = [forms[i % 5].format(i) for i in range(1000, 1600)]
        self.write(".gitignore", "\n".join([*patterns, "!f10?7.txt", "!f15?7.txt", "f1507.txt"]))
        for i in range(995, 1605):
            self.write(f"f{i}.txt", KEPT)
        kept = [
            *range(995, 1000),
            *range(1007, 1100, 10),
            *range(1517, 1600, 10),
            *range(1600, 1605),
        ]
        found = {schema["file"] for schema in self.json("list")["schemas"]}
        self.assertEqual(found, {f"f{i}.txt" for i in kept})

    def test_each_of_many_allowances_finds_its_break(self):
        forms = ["lab::op{}", "*::op{}", "lab::[a-z]p{}*", "???::op{}"]
        entries = [
            f"{{operator='{forms[i % 4].format(i)}', reason='r'}}" for i in range(1000, 1400)
        ]
        self.write("schemacheck.toml", f"allow-breaking = [{','.join(entries)}]")
        self.write("old.txt", "".join(f"lab::op{i}() -> ()\n" for i in range(1000, 1401)))
        self.write("new.txt", KEPT)
        summary = self.json("diff", "old.txt", "new.txt")["summary"]
        self.assertEqual([summary[key] for key in ("allowed", "breaking", "warnings")], [400, 1, 0])


if __name__ == "__main__":
    harness.main()
