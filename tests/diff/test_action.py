"""The script of the GitHub Action, in a shallow clone like a workflow's."""

import os

import harness
from harness import attempt, succeed

GIT = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]


class Action(harness.FolderTest):
    def commit(self, schemas):
        origin = self.write("origin/my ops/ops.txt", schemas).parents[1]
        for arguments in (["init"], ["add", "."], ["commit", "--message=Change"]):
            succeed(*GIT, *arguments, cwd=origin)
        return succeed("git", "rev-parse", "HEAD", cwd=origin).strip()

    def run_action(self, base):
        if not (self.folder / "clone").exists():
            succeed(
                "git",
                "clone",
                "--depth=1",
                (self.folder / "origin").as_uri(),
                "clone",
                cwd=self.folder,
            )
        inputs = {"BASE": base, "PATHS": "my ops\n", "GITHUB_STEP_SUMMARY": self.folder / "summary"}
        environment = {**os.environ, **inputs, "PATH": f"{harness.BUILD_DIR}:{os.environ['PATH']}"}
        script = harness.ROOT / ".github/actions/check/check.sh"
        return attempt(script, cwd=self.folder / "clone", env=environment)

    def test_a_break_against_the_base_fails(self):
        base = self.commit("lab::f(Tensor x, int n=1) -> Tensor\n")
        self.commit("lab::f(Tensor x, int n=2) -> Tensor\n")
        self.assertEqual(self.run_action("").returncode, 0)
        result = self.run_action(base)
        self.assertEqual(result.returncode, 1, result.stdout)
        self.assertRegex(result.stdout, r"::error .*file=my ops/ops.txt,line=1,.*default-changed")
        self.assertIn("lab::f", (self.folder / "summary").read_text())
        self.assertEqual(self.run_action("no-such-branch").returncode, 2)

    def test_a_finding_fails_though_nothing_breaks(self):
        result = self.run_action(self.commit("lab::f(Tensor x, int n=0x10) -> Tensor\n"))
        self.assertEqual(result.returncode, 1, result.stdout)
        self.assertRegex(result.stdout, r"::error .*misread-number")


harness.main()
