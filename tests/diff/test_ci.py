"""The CI recipe through a sequence of pull requests: the action, ranges and the pre-commit hook."""

import json
import os
import re
import shlex
import shutil

import harness
from repository import ENVIRONMENT, RepositoryTest

OPS = "my ops/ops.txt"
BLUR = "lab::blur(Tensor x, int n=1) -> Tensor\n"
CROP = "lab::crop(Tensor x) -> Tensor\n"
BROKEN = "lab::pad(Tensor x, int64_t n) -> Tensor\n"
QUIET = "lab::log(Tensor x) -> ()\n"
SETTINGS = 'deny-warnings = true\nbaseline = "known.json"\n'
ALLOWANCE = '[[allow-breaking]]\noperator = "lab::blur"\nreason = "planned"\n'
PATH = f"{harness.BUILD_DIR}:{os.environ['PATH']}"


class ForgeTest(RepositoryTest):
    """The folder is the repository on the forge, and each job runs in a clone of one commit."""

    def setUp(self):
        super().setUp()
        self.write(OPS, BLUR + BROKEN)
        self.command("--write-baseline=known.json")
        self.release({"schemacheck.toml": SETTINGS})
        self.git("branch", "--move", "main")
        self.git("config", "uploadpack.allowAnySHA1InWant", "true")

    def commit(self, branch, files, start="main"):
        self.git("checkout", "--quiet", "-B", branch, start)
        for name, text in files.items():
            self.write(name, text)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message=change")

    def job(self, branch, base=None, merged=True):
        """The status and the annotations of the action, for a pull request into main."""
        opened_at = (
            self.git("merge-base", "main", branch) if merged else self.git("rev-parse", "main")
        )
        self.git("checkout", "--quiet", "-B", "job", "main" if merged else branch)
        if merged:
            self.git("merge", "--quiet", "--no-ff", "--message=merge", branch)
        clone, self.summary = self.folder / ".git/clone", self.folder / ".git/summary"
        shutil.rmtree(clone, ignore_errors=True)
        self.summary.write_text("")
        self.git("clone", "--quiet", "--depth=1", "--no-tags", self.folder.as_uri(), clone)
        variables = {
            "BASE": opened_at if base is None else base,
            "PULL_REQUEST_BASE": opened_at,
            "PULL_REQUEST_HEAD": self.git("rev-parse", branch),
            "PATHS": "my ops\n",
            "GITHUB_STEP_SUMMARY": self.summary,
            "PATH": PATH,
        }
        script = harness.ROOT / ".github/actions/check/check.sh"
        result = harness.attempt(script, cwd=clone, env={**ENVIRONMENT, **variables})
        found = re.findall(r"^::(error|warning) file=(.*?),.*?\((.*?)\)::", result.stdout, re.M)
        return result.returncode, found

    def merge(self):
        self.git("branch", "--force", "main", "job")

    def test_a_week_of_pull_requests(self):
        self.commit("slow", {"README": "text"})
        self.assertEqual(self.job("slow"), (0, []))

        changed = BLUR.replace("n=1", "n=2")
        self.commit("change", {OPS: changed + BROKEN + CROP})
        self.assertEqual(self.job("change"), (1, [("error", OPS, "default-changed")]))
        self.assertIn("lab::blur", self.summary.read_text())
        self.assertEqual(self.job("change", base=""), (0, []))
        self.commit("change", {"schemacheck.toml": SETTINGS + ALLOWANCE}, "change")
        self.assertEqual(self.job("change"), (0, []))
        self.merge()

        # Neither what main gained nor the merged allowance is held against an older branch.
        self.assertEqual(self.job("slow", merged=False), (0, []))
        self.assertEqual(self.job("slow", base="main...", merged=False), (0, []))
        self.assertEqual(self.job("slow"), (0, []))
        self.merge()

        needless = ALLOWANCE.replace("blur", "crop")
        self.commit("needless", {"schemacheck.toml": SETTINGS + ALLOWANCE + needless})
        stale = ("warning", "schemacheck.toml", "stale-allowance")
        self.assertEqual(self.job("needless"), (1, [stale]))

        mended = changed + BROKEN.replace("int64_t", "int") + CROP
        self.commit("mend", {OPS: mended, "known.json": '{"version":2,"findings":[]}'})
        self.assertEqual(self.job("mend"), (0, []))
        self.merge()

        self.commit("again", {OPS: changed + BROKEN + CROP})
        self.assertEqual(self.job("again"), (1, [("error", OPS, "unknown-type")] * 2))
        self.commit("drop", {OPS: mended.replace(CROP, "")})
        self.assertEqual(self.job("drop"), (1, [("error", OPS, "operator-removed")]))
        self.assertEqual(self.job("drop", base="v1"), (0, []))
        self.assertEqual(self.job("drop", base="no-such-branch")[0], 2)

    def test_the_worst_come_first_and_the_summary_has_all(self):
        warnings = "".join(QUIET.replace("log", f"log{n}") for n in range(12))
        errors = "".join(f"lab::f{n}(int n=0x10) -> int\n" for n in range(12))
        self.commit("many", {OPS: warnings + errors + BROKEN})
        status, found = self.job("many")
        codes = ["operator-removed", *["misread-number"] * 12, *["no-effect"] * 12]
        self.assertEqual((status, [code for _, _, code in found]), (1, codes))
        self.assertEqual(re.findall(r"`(\w+-\w+)`:", self.summary.read_text()), codes)

    def diff(self, against, **options):
        return harness.run(
            "diff", "--format=short", f"--against={against}", env=ENVIRONMENT, **options
        )

    def test_ranges(self):
        self.commit("main", {OPS: BLUR + BROKEN + CROP})
        self.commit("topic", {"README": "text"}, "v1")
        self.write(OPS, "")
        for against, status in [
            ("v1..main", 0),
            ("main..v1", 1),
            ("main..topic", 1),
            ("main...topic", 0),
            ("topic...main", 0),
            ("main...", 1),
            ("v1..nothing", 2),
        ]:
            with self.subTest(against):
                self.assertEqual(self.diff(against, cwd=self.folder).returncode, status)
        added = self.diff("v1..main", cwd=self.folder).stdout
        self.assertIn(f"main:{OPS}:3:1: note[operator-added]", added)

    def test_a_shallow_clone_is_told_what_it_needs(self):
        self.commit("main", {OPS: BLUR + BROKEN + CROP})
        self.commit("topic", {"README": "text"}, "v1")
        self.git("clone", "--quiet", "--depth=1", "--no-single-branch", self.folder.as_uri(), "job")
        result = self.diff("origin/main...", cwd=self.folder / "job")
        self.assertEqual(result.returncode, 2)
        self.assertIn("`git fetch --unshallow`, or `fetch-depth: 0`", result.stderr)

    def test_the_hook_fails_on_warnings_in_tracked_files(self):
        hooks = (harness.ROOT / ".pre-commit-hooks.yaml").read_text()
        entry = shlex.split(re.search("entry: (.*)", hooks)[1])

        def hook():
            result = harness.attempt(*entry, cwd=self.folder, env={**ENVIRONMENT, "PATH": PATH})
            return result.returncode, "no-effect" in result.stdout

        self.write("schemacheck.toml", 'baseline = "known.json"')
        self.write("scratch.txt", BROKEN)
        self.write("my ops/new.txt", QUIET)
        self.assertEqual(hook(), (0, False))
        self.git("add", "my ops")
        self.assertEqual(hook(), (1, True))
        self.write("schemacheck.toml", SETTINGS.replace("true", "false"))
        self.assertEqual(hook(), (0, True))
        self.assertIn("verbose: true", hooks)

    def test_fingerprints_survive_edits_and_tell_findings_apart(self):
        def fingerprints(text):
            self.write(OPS, text)
            [run] = json.loads(self.command("--isolated", "--format=sarif").stdout)["runs"]
            return [one["partialFingerprints"]["primaryLocationLineHash"] for one in run["results"]]

        first = fingerprints(BROKEN + BROKEN.replace("pad", "crop") + BROKEN)
        self.assertEqual(len(set(first)), 3)
        wrapped = BROKEN.replace("pad", "crop").replace(", ", ",\n  int more, ")
        self.assertEqual(fingerprints("# moved\n" + BLUR + wrapped), first[1:2])


harness.main()
