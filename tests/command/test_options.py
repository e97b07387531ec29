"""The command line, exit statuses, settings files and suppression comments."""

import harness

CLEAN = "lab::blur(Tensor x) -> Tensor\n"
WARNING = "lab::log(Tensor x) -> ()\n"  # no-effect
ERROR = "lab::mix(Tensor x, Tensor x) -> Tensor\n"  # duplicate-argument
BROKEN = "lab::crop(Tensor x, int64_t n) -> Tensor\n"


class Base(harness.FolderTest):
    def codes(self, *arguments, **options):
        found = self.json(*arguments, **options)["diagnostics"]
        return ["parse" if d["group"] == "parse" else d["code"] for d in found]

    def assert_refused(self, arguments, message):
        result = self.command(*arguments)
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertIn(message, result.stderr)


class CommandLineTest(Base):
    def test_exit_status(self):
        for text, flags, status in [
            (CLEAN, [], 0),
            ("", [], 0),
            (WARNING, [], 0),
            (WARNING, ["--deny-warnings"], 1),
            (ERROR, [], 1),
            (BROKEN, ["--select=style"], 1),
            (BROKEN, ["--ignore=all"], 1),
            ("f(t x) -> t", [], 1),
            ("f(t x) -> t", ["--dialect", "script"], 0),
        ]:
            with self.subTest(text=text, flags=flags):
                self.assertEqual(self.command(*flags, "-", stdin=text).returncode, status)

    def test_rule_selection(self):
        for flags, codes in [
            (["--select=no-effect"], ["no-effect", "parse"]),
            (["--ignore", "correctness"], ["parse"]),
            (["--ignore=no-effect, duplicate-argument"], ["parse"]),
            (["--ignore=no-effect", "--ignore=duplicate-argument"], ["parse"]),
            (["--extend-select=no-effect", "--select=compile"], ["no-effect", "parse"]),
        ]:
            with self.subTest(flags=flags):
                self.assertEqual(self.codes(*flags, "-", stdin=WARNING + ERROR + BROKEN), codes)

    def test_bad_usage_exits_with_2(self):
        self.write("ops.txt", CLEAN)
        for argument, message in [
            ("--format=xml", "found `xml`"),
            ("--format=markdown", "only `schemacheck diff`"),
            ("--dialect=c", "`library`, `script`, `native`"),
            ("--torch=9.9", "from 1.13 to 2.14"),
            ("--select=no-efect", "did you mean `no-effect`?"),
            ("--jobs=0", "a number from 1"),
            ("--jobs=2x", "a number from 1"),
            ("--color=red", "found `red`"),
            ("--frobnicate", "--frobnicate"),
            ("--config=absent.toml", "absent.toml: No such file"),
            ("lsit", "did you mean `list`?"),
        ]:
            with self.subTest(argument=argument):
                self.assert_refused([argument, "ops.txt"], message)
        self.assert_refused(["explain", "no-efect"], "did you mean `no-effect`?")

    def test_no_path_means_the_current_folder(self):
        self.write("deep/ops.txt", ERROR)
        self.assertEqual(self.command().returncode, 1)
        self.assertEqual(self.codes("check"), ["duplicate-argument"])
        self.assertEqual(self.command("list").stdout, ERROR)

    def test_options_may_precede_the_command_and_a_file_may_be_named_like_one(self):
        self.write("list", CLEAN)
        self.write("rules", ERROR)
        self.assertEqual(self.command("--jobs", "1", "list", "list").stdout, CLEAN)
        self.assertEqual(self.codes("check", "rules"), ["duplicate-argument"])
        self.assertEqual(self.command("--", "rules").returncode, 1)

    def test_a_missing_file_does_not_stop_the_others(self):
        self.write("ops.txt", ERROR)
        result = self.command("absent.txt", "ops.txt")
        self.assertEqual(result.returncode, 2)
        self.assertIn("absent.txt: No such file or directory", result.stderr)
        self.assertIn("duplicate-argument", result.stdout)

    def test_stdin_filename_chooses_the_language(self):
        source = 'TORCH_LIBRARY(lab, m) { m.def("log(Tensor x) -> ()"); }'
        [found] = self.findings("--stdin-filename=a.cpp", "-", stdin=source)
        self.assertEqual(found[:3], ("no-effect", "a.cpp", 1))

    def test_native_functions_default_to_the_native_dialect(self):
        for name, status in [("native_functions.yaml", 1), ("functions.yaml", 0)]:
            self.write(name, "- func: blur(Tensor x)->Tensor\n")
            self.assertEqual(self.command(name).returncode, status)

    def test_skipped_definitions_are_counted_and_listed_on_request(self):
        self.write("a.cpp", "TORCH_LIBRARY(lab, m) {\n  m.def(computed());\n}\n")
        self.assertIn("no schemas found in 1 file (1 skipped", self.command(".").stdout)
        self.assertIn("a.cpp:2:", self.command(".", "--show-skipped", "--format=short").stdout)
        [skipped] = self.json(".", "--show-skipped")["skipped"]
        self.assertEqual(skipped["line"], 2)
        self.assertTrue(skipped["reason"])

    def test_help_version_rules_and_explain(self):
        self.assertRegex(self.command("--version").stdout, r"^schemacheck \d+\.\d+\.\d+\n$")
        for word in ("--fix", "--torch", "explain"):
            self.assertIn(word, self.command("--help").stdout)
        self.assertIn("--check", self.command("fmt", "--help").stdout)
        self.assertRegex(self.command("rules").stdout, r"(?m)^prefer-symint +style +off ")
        [rule] = self.json("explain", "no-effect")["rules"]
        self.assertIn(rule["good"], self.command("explain", "no-effect").stdout)


class SettingsTest(Base):
    def setUp(self):
        super().setUp()
        self.write("deep/er/ops.txt", WARNING + ERROR)

    def test_the_nearest_file_is_used_and_flags_win(self):
        self.write("schemacheck.toml", 'ignore = ["duplicate-argument"]')
        self.write("deep/pyproject.toml", '[tool.schemacheck]\nignore = ["no-effect"]')
        self.write("deep/er/pyproject.toml", "[tool.other")
        both = ["no-effect", "duplicate-argument"]
        self.assertEqual(self.codes("."), ["no-effect"])
        self.assertEqual(self.codes("deep/er/ops.txt"), ["duplicate-argument"])
        self.assertEqual(self.codes("deep", "--config", "schemacheck.toml"), ["no-effect"])
        self.assertEqual(self.codes("deep", "--isolated"), both)
        self.assertEqual(self.codes("deep", "--extend-select=no-effect"), both)

    def test_exclude_starts_from_the_settings_file(self):
        self.write("deep/schemacheck.toml", 'exclude = ["er/ops.txt"]')
        self.assertEqual(self.codes("deep/er"), [])
        self.assertEqual(self.codes(".", "--exclude", "er"), [])

    def test_a_flag_turns_a_switch_off(self):
        self.write("schemacheck.toml", "deny-warnings = true")
        self.assertEqual(self.command("-", stdin=WARNING).returncode, 1)
        self.assertEqual(self.command("-", "--deny-warnings=false", stdin=WARNING).returncode, 0)

    def test_mistakes_have_positions(self):
        for text, message in [
            ("\nselet = []", ":2:1: unknown setting `selet`; did you mean `select`?"),
            ('ignore = ["style", "nope"]', ":1:20: invalid `ignore`: unknown rule `nope`"),
            ('ignore = "style"', ":1:10: `ignore` must be an array of strings"),
            ("ignore = [1]", ":1:11: `ignore` must be an array of strings"),
            ("torch = 2.10", ":1:9: `torch` must be a string"),
            ("deny-warnings = 1", ":1:17: `deny-warnings` must be `true` or `false`"),
            ("jobs = -1", ":1:8: invalid `jobs`"),
            ("jobs = = 1", ":1:8: invalid TOML"),
        ]:
            with self.subTest(text=text):
                self.write("schemacheck.toml", text)
                self.assert_refused(["."], "schemacheck.toml" + message)


class SuppressionTest(Base):
    def test_what_a_comment_covers(self):
        comment = "# schemacheck: ignore[no-effect]"
        other = "lab::note(Tensor x) -> ()\n"
        for text in [
            f"{WARNING.strip()}  {comment} because\n",
            f"{comment}\n# why\n{WARNING}",
            f"lab::log(\n  Tensor x  {comment}\n) -> ()\n",
            f"{comment}\nlab::log(\n  Tensor x\n) -> ()\n",
            "# schemacheck: ignore[ correctness ]\n" + WARNING,
            "# schemacheck: ignore[no-effect, duplicate-argument]\nf(Tensor x, int x) -> ()\n",
        ]:
            with self.subTest(text=text):
                [found] = self.findings("-", stdin=text + other)
                self.assertEqual((found[0], found[2]), ("no-effect", text.count("\n") + 1))

    def test_comments_work_in_every_language(self):
        comment = "schemacheck: ignore[no-effect]"
        for name, text in [
            ("a.cpp", f'TORCH_LIBRARY(l, m) {{\n// {comment}\nm.def(\n"f(Tensor x) -> ()");}}'),
            ("b.cpp", f'TORCH_LIBRARY(l, m) {{ m.def(/* {comment} */\n"f(Tensor x) -> ()"); }}'),
            ("c.py", f'import torch\ntorch.library.define("l::f", "(Tensor x) -> ()") # {comment}'),
            ("d.yaml", f"# {comment}\n- func: l::f(Tensor x) -> ()\n"),
        ]:
            with self.subTest(name=name):
                self.write(name, text)
                self.assertEqual(self.codes(name), [])
                self.write(name, text.replace(comment, "plain"))
                self.assertEqual(self.codes(name), ["no-effect"])

    def test_faulty_comments_are_reported(self):
        for comment, expected in [
            ("ignore[no-effect]", [("unused-suppression", "-", 1, 23)]),
            ("ignore[nope]", [("invalid-suppression", "-", 1, 23)]),
            ("ignore", [("invalid-suppression", "-", 1, 16)]),
            ("ignore[no-effect", [("invalid-suppression", "-", 1, 16)]),
            ("ignore[prefer-symint]", []),  # the rule is off, so nothing is known
            ("a fine tool", []),
        ]:
            with self.subTest(comment=comment):
                text = f"# schemacheck: {comment}\n{CLEAN}"
                self.assertEqual(self.findings("-", stdin=text), expected)


if __name__ == "__main__":
    harness.main()
