"""What a project needs to adopt the command: the baseline, per-file ignores and the summary."""

import json
import shutil

import harness

QUIET = "lab::log(Tensor x) -> ()\n"  # no-effect
SOURCE = """\
at::Tensor blur(const at::Tensor& x, double radius);
TORCH_LIBRARY(lab, m) {
  m.def("blur(Tensor x, int radius) -> Tensor");
  m.def("crop(Tensor x, int64_t n) -> Tensor");
  m.impl("blur", torch::kCPU, &blur);
}
"""
USE = "--baseline=known.json"


class BaselineTest(harness.FolderTest):
    def setUp(self):
        super().setUp()
        self.write("csrc/ops.cpp", SOURCE)
        self.write("ops.txt", QUIET)
        result = self.command("--write-baseline=known.json")
        self.assertEqual(result.returncode, 0)
        self.assertIn("stored 3 findings in the baseline", result.stdout)
        self.stored = self.folder / "known.json"

    def counts(self, *arguments):
        summary = self.json(USE, *arguments)["summary"]
        return summary["baselined"], summary["stale"]

    def test_the_file_is_versioned_sorted_and_has_a_line_for_each_finding(self):
        text = self.stored.read_text()
        self.assertEqual(json.loads(text)["version"], 1)
        self.assertEqual(
            [(e["file"], e["operator"], e["code"]) for e in json.loads(text)["findings"]],
            [
                ("csrc/ops.cpp", "blur", "kernel-mismatch"),
                ("csrc/ops.cpp", "crop", "unknown-type"),
                ("ops.txt", "log", "no-effect"),
            ],
        )
        self.assertEqual(len(text.splitlines()), 5)

    def test_entries_survive_moves_and_reformatting(self):
        lines = SOURCE.splitlines(keepends=True)
        lines[2], lines[3] = lines[3], lines[2]
        moved = "// new\n\n" + "".join(lines).replace("Tensor x, int", 'Tensor x, "\n   "int')
        self.write("csrc/ops.cpp", moved.replace("\n", "\r\n"))
        self.write("ops.txt", "# logging\nlab::log(\n    Tensor  x\n)->( )\n")
        result = self.command(USE, "--deny-warnings")
        self.assertEqual(result.returncode, 0)
        self.assertIn("no new problems", result.stdout)
        self.assertEqual(self.counts(), (3, 0))

    def test_entries_hold_in_another_place_and_from_another_folder(self):
        copy = self.folder / "copy"
        shutil.copytree(self.folder, copy)
        for arguments in (["--baseline=../known.json"], [copy, f"--baseline={copy}/known.json"]):
            report = harness.run_json(*arguments, cwd=copy / "csrc")
            self.assertEqual((report["diagnostics"], report["summary"]["stale"]), ([], 0))

    def test_the_same_mistake_in_another_operator_or_once_more_is_new(self):
        self.write("csrc/ops.cpp", SOURCE.replace('"crop', '"pad'))
        self.assertEqual(self.findings(USE), [("unknown-type", "csrc/ops.cpp", 4, 24)])
        self.write("csrc/ops.cpp", SOURCE.replace("int64_t n", "int64_t n, int64_t m"))
        self.assertEqual(self.findings(USE), [("unknown-type", "csrc/ops.cpp", 4, 36)])

    def test_stale_entries_are_counted_and_pruned(self):
        (self.folder / "ops.txt").unlink()
        self.write("csrc/ops.cpp", SOURCE.replace("int64_t n", "int n, int n"))
        self.assertEqual(self.counts(), (1, 2))
        self.assertIn("has 2 stale findings", self.command(USE).stdout)
        result = self.command(USE, "--prune-baseline")
        self.assertEqual(result.returncode, 1)
        self.assertIn("pruned 2 stale findings", result.stdout)
        self.assertEqual(self.counts(), (1, 0))
        self.assertEqual([found[0] for found in self.findings(USE)], ["duplicate-argument"])

    def test_what_a_run_did_not_check_is_neither_stale_nor_lost(self):
        before = self.stored.read_text()
        for part in (["ops.txt"], ["csrc"], ["--select=compile"]):
            self.assertEqual(self.counts(*part)[1], 0)
            self.command(USE, "--prune-baseline", *part)
            self.command("--write-baseline=known.json", *part)
            self.assertEqual(self.stored.read_text(), before)

    def test_fixes_leave_known_findings_alone(self):
        self.command(USE, "--fix")
        self.assertEqual((self.folder / "csrc/ops.cpp").read_text(), SOURCE)

    def test_the_setting_starts_at_its_file(self):
        self.write("schemacheck.toml", 'baseline = "known.json"')
        self.assertEqual(harness.run_json(cwd=self.folder / "csrc")["diagnostics"], [])
        self.assertEqual(len(self.findings("--baseline", "")), 3)

    def test_it_opens_as_people_save_it(self):
        text = json.dumps(json.loads(self.stored.read_text()), indent=2).replace("\n", "\r\n")
        for encoding in ("utf-8-sig", "utf-16"):
            self.stored.write_bytes(text.encode(encoding))
            self.assertEqual(self.counts(), (3, 0))

    def test_damage_is_a_clear_error(self):
        good = self.stored.read_text()
        for text, cause in [
            ("", "not valid JSON at line 1"),
            (good[:-4], "not valid JSON at line 4"),
            (good.replace("\n,", "\n<<<<<<< ours\n,"), "merge conflict"),
            (good.replace('"version":1', '"version":2'), "it has version 2"),
            ("[]", "no `version`"),
            ('{"version":1}', "no array `findings`"),
            (good.replace('"code":"no-effect"', '"code":1'), "finding 3 needs `code`"),
            (good.replace('"code"', '"count":-1,"code"'), "finding 1 needs `count`"),
        ]:
            with self.subTest(cause=cause):
                self.stored.write_text(text)
                result = self.command(USE)
                self.assertEqual((result.returncode, result.stdout), (2, ""))
                self.assertRegex(result.stderr, f"baseline known.json: .*{cause}")
        self.assertEqual(self.command("--write-baseline=known.json").returncode, 0)
        self.assertEqual(self.stored.read_text(), good)
        self.assertIn("no such file", self.command("--baseline=absent.json").stderr)

    def test_another_file_is_never_overwritten(self):
        result = self.command("--write-baseline", "ops.txt")
        self.assertEqual((result.returncode, (self.folder / "ops.txt").read_text()), (2, QUIET))
        self.assertIn("it is not a baseline", result.stderr)


class SelectionTest(harness.FolderTest):
    def test_per_file_ignores(self):
        for name in ("a.txt", "tests/a.txt", "tests/deep/b.txt", "src/tests.txt"):
            self.write(name, QUIET + "lab::mix(int n, int n) -> int\n")
        self.write(
            "pyproject.toml",
            '[tool.schemacheck.per-file-ignores]\n"tests/" = ["no-effect"]\n'
            '"b.txt" = ["correctness"]\n"/a.txt" = "duplicate-argument"\n',
        )
        self.assertEqual(
            [found[:2] for found in self.findings()],
            [
                ("no-effect", "a.txt"),
                ("no-effect", "src/tests.txt"),
                ("duplicate-argument", "src/tests.txt"),
                ("duplicate-argument", "tests/a.txt"),
            ],
        )
        below = harness.run_json(cwd=self.folder / "tests")["diagnostics"]
        self.assertEqual([(d["code"], d["file"]) for d in below], [("duplicate-argument", "a.txt")])
        kept = self.findings("--per-file-ignores=!src/=all")
        self.assertEqual({found[1] for found in kept}, {"src/tests.txt"})

    def test_mistakes_in_the_new_settings_have_positions(self):
        for text, message in [
            ('per-file-ignores = {"a" = ["no-efect"]}', ":1:27: invalid `per-file-ignores`"),
            ('per-file-ignores = ["a"]', ":1:20: `per-file-ignores` must be a table"),
            ('namespaces = {"a" = "b-c"}', ":1:21: invalid `namespaces`"),
            ("[[python-operators]]\nkernal = 'f'", ":2:1: unknown key `kernal`; did you mean"),
            ("[[python-operators]]\nname = 'n'", ":1:1: an entry of `python-operators` needs"),
        ]:
            with self.subTest(text=text):
                self.write("schemacheck.toml", text)
                self.assertIn("schemacheck.toml" + message, self.command().stderr)

    def test_misspelt_settings_are_named(self):
        for table in ("tool.schema-check", "tool.SchemaCheck", "tools.schemacheck", "schemacheck"):
            self.write("pyproject.toml", f'[project]\nname = "lab"\n[{table}]\njobs = 1\n')
            result = self.command()
            self.assertEqual(result.returncode, 2)
            expected = f"pyproject.toml:3:1: `[{table}]` is not read; did you mean `[tool.schemac"
            self.assertIn(expected, result.stderr)
        self.write("pyproject.toml", 'a = {\n b = "schemacheck",\n}\n[tool.typecheck]\n')
        self.assertEqual(self.command().returncode, 0)
        self.write(".schemacheck.toml", "jobs = 1\n")
        self.assertIn("did you mean `schemacheck.toml`?", self.command().stderr)
        self.assertEqual(self.command("--isolated").returncode, 0)


class SummaryTest(harness.FolderTest):
    def test_it_says_what_was_compared(self):
        self.write("ops.cpp", SOURCE.replace("double", "int64_t").replace("int64_t n", "int n"))
        self.write(
            "fakes.py",
            "import torch\n@torch.library.register_fake('lab::blur')\n"
            "def _(x, radius):\n    return torch.empty_like(x)\n",
        )
        self.assertEqual(
            self.command().stdout,
            "checked 2 schemas in 2 files: no problems\n"
            "saw 2 operators: compared the kernels of 1 and the fakes of 1\n",
        )
        summary = self.json()["summary"]
        keys = ("operators", "kernels_compared", "fakes_compared")
        self.assertEqual([summary[key] for key in keys], [2, 1, 1])

    def test_a_finding_without_schemas_is_not_called_nothing(self):
        self.write("a.py", "x = 1  # schemacheck: ignore[nope]\n")
        self.assertTrue(self.command().stdout.endswith("\nchecked 1 file: 1 warning\n"))
        self.assertEqual(self.command("--format=short").stderr, "")

    def test_require_schemas(self):
        self.write("a.py", "x = 1\n")
        self.write("empty.txt", "")
        self.write("full/ops.txt", QUIET)
        for arguments, status in [
            (["a.py"], 2),
            (["list", "a.py"], 2),
            (["full"], 0),
            (["diff", "empty.txt", "full"], 2),
            (["diff", "full", "empty.txt"], 2),
            (["diff", "full", "full"], 0),
        ]:
            with self.subTest(arguments=arguments):
                result = self.command(*arguments, "--require-schemas")
                self.assertEqual(result.returncode, status)
                self.assertEqual("no schemas were found" in result.stderr, status == 2)

    def test_an_empty_old_version_warns(self):
        self.write("old.txt", "")
        self.write("new.txt", QUIET)
        for form in ("human", "json", "markdown"):
            result = self.command("diff", "old.txt", "new.txt", f"--format={form}")
            self.assertEqual(result.returncode, 0)
            self.assertIn("warning: no schemas found in the old version", result.stderr)
        self.assertEqual(
            self.command("diff", "old.txt", "new.txt", "--deny-warnings").returncode, 1
        )

    def test_notes_are_counted_until_they_are_asked_for(self):
        self.write("a.cpp", 'TORCH_LIBRARY(lab, m) { m.def("f(Tensor(a) x) -> Tensor(a)"); }')
        [note] = self.json()["diagnostics"]
        self.assertEqual((note["code"], note["severity"]), ("aliased-return", "note"))
        result = self.command("--deny-warnings")
        self.assertEqual(result.returncode, 0)
        self.assertTrue(result.stdout.startswith("checked 1 schema in 1 file: no problems, 1 note"))
        short = self.command("--format=short")
        self.assertEqual((short.stdout, short.stderr[:16]), ("", "1 note not shown"))
        for flag, is_shown in [
            ("--show-notes", True),
            ("--extend-select=aliased-return", True),
            ("--select=compile", False),
        ]:
            self.assertEqual("note[aliased-return]" in self.command(flag).stdout, is_shown)

    def test_statistics(self):
        self.write("ops.txt", "a(int64_t n) -> int\nb(double x) -> int\n" + QUIET)
        result = self.command("--statistics", "--format=short")
        self.assertEqual(result.returncode, 1)
        self.assertEqual(
            result.stdout, "2  error    unknown-type (2 fixable)\n1  warning  no-effect\n"
        )
        self.assertEqual(
            self.json("--statistics")["statistics"][1],
            {"code": "no-effect", "severity": "warning", "count": 1, "fixable": 0},
        )

    def test_of_one_schemas_many_errors_a_few_are_shown(self):
        for separator in (", ", ",\n  "):
            text = f"f({separator.join(['int n'] * 500)}) -> int\ng(int n, int n) -> int\n"
            lines = self.command("-", "--format=short", stdin=text).stdout.splitlines()
            self.assertEqual(len(lines), 12)
            self.assertTrue(lines[-1].startswith("489 more findings not shown"))
            self.assertEqual(len(self.findings("-", stdin=text)), 500)

    def test_list_gives_the_origin(self):
        self.write("a.txt", QUIET)
        self.write("b.cpp", 'int64_t f(int64_t n);\nTORCH_LIBRARY(lab, m) { m.def("f", &f); }')
        self.write(
            "c.py",
            "import torch\n@torch.library.custom_op('lab::g', mutates_args=())\n"
            "def g(x: torch.Tensor) -> torch.Tensor:\n    return x + 1\n",
        )
        origins = [schema["origin"] for schema in self.json("list")["schemas"]]
        self.assertEqual(origins, ["written", "kernel", "hints"])


if __name__ == "__main__":
    harness.main()
