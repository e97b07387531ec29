"""What a project needs to adopt the command: per-file ignores and the summary."""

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
            "saw 2 operators: compared the kernels of 1 and the fakes of 1 by signature\n"
            "followed 0 of 2 to the end, trusting `const`; see `schemacheck show`\n",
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
