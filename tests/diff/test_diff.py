"""`diff OLD NEW`: verdicts, positions, repeated and unreadable definitions, and the formats."""

import json

import harness

FOUR = "lab::detect(Tensor x) -> (Tensor, Tensor, Tensor, Tensor)\n"
THREE = "lab::detect(Tensor x) -> (Tensor, Tensor, Tensor)\n"


def library(*schemas, opening="TORCH_LIBRARY_FRAGMENT(lab, m)"):
    lines = [line if line.startswith("#") else f'  m.def("{line}");' for line in schemas]
    return "\n".join([opening + " {", *lines, "}\n"])


def place(where):
    return where and (where["file"], where["line"], where["column"], where["end_column"])


class DiffTest(harness.FolderTest):
    def lists(self, old, new):
        self.write("old.txt", old)
        self.write("new.txt", new)
        return "diff", "old.txt", "new.txt"

    def trees(self, old, new):
        for side, files in {"old": old, "new": new}.items():
            for name, content in files.items():
                self.write(f"{side}/{name}", content)
        return "diff", "old", "new"

    def outline(self, *arguments, **options):
        """The exit status, each operator with its codes, and the other diagnostics' codes."""
        result = self.command(*arguments, "--format=json", **options)
        report = json.loads(result.stdout)
        operators = [(o["name"], *(c["code"] for c in o["changes"])) for o in report["operators"]]
        return result.returncode, operators, [d["code"] for d in report["diagnostics"]]


class VerdictTest(DiffTest):
    def test_an_untouched_line_still_stands_in_for_a_twin(self):
        kept, other = "lab::f(int n) -> int\n", "lab::g() -> int\n"
        expected = [("lab::f", "argument-renamed")]
        for twin in ("lab::f(int m) -> int\n", "lab :: f (int m) -> int\n"):
            arguments = self.lists(other + twin + kept, kept + other)
            self.assertEqual(self.outline(*arguments)[1], expected)
            summary = self.json(*arguments)["summary"]
            self.assertEqual((summary["old_schemas"], summary["new_schemas"]), (3, 2))

    def test_four_outputs_to_three(self):
        arguments = self.lists(FOUR, THREE)
        self.assertEqual(self.command(*arguments).returncode, 1)
        [operator] = self.json(*arguments)["operators"]
        keys = ["name", "status", "breaking", "torch_backward", "torch_forward"]
        self.assertEqual(
            [operator[k] for k in keys], ["lab::detect", "changed", True, False, False]
        )
        [change] = operator["changes"]
        self.assertEqual((change["code"], change["severity"]), ("return-removed", "error"))
        self.assertEqual(place(change), ("new.txt", 1, 26, 50))
        self.assertEqual(place(change["new"]), place(change))
        self.assertEqual(place(change["old"]), ("old.txt", 1, 51, 57))

    def test_four_outputs_to_three_through_a_stale_call(self):
        self.write("ops.cpp", library(THREE.strip()))
        self.write("use.py", "import torch\na, b, c, d = torch.ops.lab.detect(x)\n")
        self.assertEqual([f[:3] for f in self.findings(".")], [("call-mismatch", "use.py", 2)])

    def test_added_and_removed(self):
        added, removed = "lab::b.x() -> ()\n", "\nlab::a() -> ()\n"
        gone, fresh = self.json(*self.lists(removed, added))["operators"]
        self.assertEqual((gone["status"], gone["breaking"]), ("removed", True))
        self.assertEqual(place(gone["changes"][0]), ("old.txt", 2, 1, 7))
        self.assertEqual((fresh["status"], fresh["breaking"]), ("added", False))
        self.assertEqual(place(fresh["changes"][0]), ("new.txt", 1, 1, 9))
        self.assertEqual(self.command(*self.lists("", added)).returncode, 0)

    def test_forward_breaks_fail_only_on_request(self):
        arguments = self.lists("f() -> Tensor?", "f() -> Tensor")
        self.assertEqual(self.outline(*arguments), (0, [("f", "return-retyped")], []))
        self.assertEqual(self.command(*arguments, "--forward").returncode, 1)
        arguments = self.lists("f() -> ()", "f(int n=1) -> ()")
        self.assertEqual(self.command(*arguments, "--forward").returncode, 0)

    def test_ignore_drops_a_code_but_a_select_for_check_drops_none(self):
        arguments = self.lists(FOUR, THREE)
        self.assertEqual(self.outline(*arguments, "--ignore=return-removed"), (0, [], []))
        self.assertEqual(self.command(*arguments, "--select=correctness").returncode, 1)

    def test_a_snapshot_equals_its_sources(self):
        self.write("src/a.cpp", library("blur(Tensor x,int r=Mean)->Tensor"))
        self.write("src/b.cpp", library("fwd() -> ()", opening="TORCH_LIBRARY_EXPAND(NAME, m)"))
        snapshot = self.command("list", "src").stdout
        self.assertEqual(self.outline("diff", "-", "src", stdin=snapshot), (0, [], []))
        self.write("src/a.cpp", library("blur(Tensor x, int r=1, int s=1) -> Tensor"))
        [operator] = self.json("diff", "-", "src", stdin=snapshot)["operators"]
        self.assertEqual((operator["name"], operator["torch_backward"]), ("lab::blur", True))
        self.assertEqual(place(operator["changes"][0]), ("src/a.cpp", 2, 34, 41))

    def test_misuse_exits_2(self):
        self.lists(FOUR, THREE)
        for arguments in [[], ["old.txt"], ["-", "-"], ["old.txt", "nowhere"], ["old.txt"] * 3]:
            result = self.command("diff", *arguments)
            self.assertEqual((result.returncode, result.stdout), (2, ""), arguments)


class UnreadTest(DiffTest):
    def test_a_syntax_error_is_neither_removed_nor_added(self):
        good = "lab::f(int a) -> ()\n"
        for broken in ["lab::f(itn a) -> ()", "lab:f(int a) -> ()", "lab::f int a) -> ()"]:
            for old, new in [(good, broken), (broken, good), (broken, broken)]:
                arguments = self.lists(old, new)
                self.assertEqual(self.outline(*arguments)[:2], (1, []), (old, new))
                self.assertGreater(self.json(*arguments)["summary"]["errors"], 0)

    def test_a_syntax_error_hides_no_other_removal(self):
        arguments = self.lists("f(int a) -> ()\ng() -> ()", "f(itn a) -> ()")
        self.assertEqual(self.outline(*arguments)[1], [("g", "operator-removed")])

    def test_a_list_in_a_folder_that_no_longer_looks_like_one(self):
        arguments = self.trees({"a.txt": "lab::f(int a) -> ()"}, {"a.txt": "lab::f(int a)"})
        self.assertEqual(self.outline(*arguments)[:2], (1, []))

    def test_a_schema_that_is_no_longer_static(self):
        static = 'torch.library.define("lab::{}", "() -> ()")\n'.format
        computed = 'torch.library.define("lab::f", make())\n'
        arguments = self.trees({"a.py": static("f") + static("g")}, {"a.py": computed})
        expected = (1, [("lab::g", "operator-removed")], ["operator-not-compared"])
        self.assertEqual(self.outline(*arguments), expected)
        self.assertIn("skipped", self.outline(*arguments, "--show-skipped")[2])

    def test_a_nameless_definition_hides_removals_only_when_it_is_new(self):
        start = 'lib = torch.library.Library("lab", "DEF")\n'
        static, computed = 'lib.define("f() -> ()")\n', "lib.define(make())\n"
        arguments = self.trees({"a.py": start + static}, {"a.py": start + computed})
        self.assertEqual(self.outline(*arguments), (0, [], ["operator-not-compared"]))
        self.write("old/a.py", start + static + computed)
        self.assertEqual(self.outline(*arguments), (1, [("lab::f", "operator-removed")], []))

    def test_a_wrapper_that_has_lost_its_last_caller_hides_no_removal(self):
        kit = 'lib = torch.library.Library("lab", "DEF")\ndef put(name): lib.define(name)\n'
        use = 'from kit import put\nput("f() -> ()")\n'
        arguments = self.trees({"kit.py": kit, "use.py": use}, {"kit.py": kit, "use.py": ""})
        self.assertEqual(self.outline(*arguments), (1, [("lab::f", "operator-removed")], []))
        self.write("new/use.py", "from kit import put\nfrom other import run\nrun(put)\n")
        self.assertEqual(self.outline(*arguments), (0, [], ["operator-not-compared"]))


class RepeatedDefinitionTest(DiffTest):
    INT, STR, NONE = "f(int a) -> ()", "f(str a) -> ()", "f() -> ()"

    def test_branches_in_any_order(self):
        old = library("#if GPU", self.INT, "#else", self.STR, "#endif")
        new = library("#if !GPU", self.STR, "#else", self.INT, "#endif")
        self.assertEqual(self.outline(*self.trees({"a.cpp": old}, {"a.cpp": new})), (0, [], []))
        self.write("new/a.cpp", new.replace(self.STR, self.NONE))
        expected = (1, [("lab::f", "argument-removed")], [])
        self.assertEqual(self.outline("diff", "old", "new"), expected)

    def test_twins(self):
        same, changed = library(self.INT), library(self.STR)
        retyped = [("lab::f", "argument-retyped")]
        for new, expected in [
            ((same, ""), []),
            ((same, changed), retyped),
            ((changed,) * 2, retyped),
        ]:
            arguments = self.trees(
                {"a.cpp": same, "b.cpp": same}, dict(zip(["a.cpp", "b.cpp"], new))
            )
            self.assertEqual(self.outline(*arguments)[1], expected)

    def test_unlike_twins_are_removed_once(self):
        old = {"a.cpp": library(self.INT), "b.cpp": library(self.STR)}
        arguments = self.trees(old, {"a.cpp": ""})
        self.assertEqual(self.outline(*arguments)[1], [("lab::f", "operator-removed")])

    def test_a_dropped_twin_is_held_against_the_other_unless_it_is_only_not_static(self):
        old = {"a.cpp": library(self.INT), "b.cpp": library(self.STR)}
        arguments = self.trees(old, {**old, "b.cpp": ""})
        self.assertEqual(self.outline(*arguments), (1, [("lab::f", "argument-retyped")], []))
        self.write("new/b.cpp", 'TORCH_LIBRARY_FRAGMENT(lab, m) { m.def("f", &f); }')
        self.assertEqual(self.outline(*arguments), (0, [], ["operator-not-compared"]))

    def test_a_new_branch_matters_only_where_it_takes_callers_over(self):
        new = library("#if GPU", self.INT, "#else", self.STR, "#endif")
        for old, status in [(library("#if GPU", self.INT, "#endif"), 0), (library(self.INT), 1)]:
            self.assertEqual(self.outline(*self.trees({"a.cpp": old}, {"a.cpp": new}))[0], status)

    def test_sub_projects_with_a_namespace_from_the_build(self):
        def project(*schemas):
            return library(*schemas, opening="TORCH_LIBRARY_EXPAND(TORCH_EXTENSION_NAME, m)")

        old = {"p/a.cpp": project(self.INT), "q/a.cpp": project(self.STR)}
        new = {"o/a.cpp": project(self.NONE), "p/b.cpp": old["p/a.cpp"], "q/a.cpp": old["q/a.cpp"]}
        self.assertEqual(self.outline(*self.trees(old, new)), (0, [("f", "operator-added")], []))
        self.assertEqual(self.outline("diff", "new", "old"), (1, [("f", "operator-removed")], []))

    def test_a_namespace_that_only_one_side_tells(self):
        self.assertEqual(self.outline(*self.lists(self.INT, "lab::" + self.INT)), (0, [], []))
        self.assertEqual(self.outline(*self.lists("a::" + self.INT, "b::" + self.INT))[0], 1)


class AllowListTest(DiffTest):
    def allow(self, entry):
        self.write("schemacheck.toml", f"[[allow-breaking]]\n{entry}\n")
        return self.lists(FOUR, THREE)

    def test_an_entry_accepts_a_break(self):
        for more in ["", "expires = 2999-01-01", 'changes = ["return-removed"]']:
            arguments = self.allow(f'operator = "lab::det*"\nreason = "unused"\n{more}')
            self.assertEqual(self.outline(*arguments), (0, [("lab::detect", "return-removed")], []))
        [operator] = self.json(*arguments)["operators"]
        self.assertEqual((operator["breaking"], operator["allowed"]), (True, True))
        self.assertEqual(operator["changes"][0]["allowed_because"], "unused")

    def test_stale_and_expired_entries_allow_nothing_and_are_reported(self):
        for entry, words in [
            ('operator = "lab::det"', "matches no break"),
            ('operator = "*"\nchanges = ["return-added"]', "matches no break"),
            ('operator = "*"\nexpires = 2001-02-03', "expired on 2001-02-03"),
        ]:
            arguments = self.allow(entry + '\nreason = "unused"')
            self.assertEqual(self.command(*arguments).returncode, 1)
            [stale] = self.json(*arguments)["diagnostics"]
            self.assertEqual(place(stale)[:3], ("schemacheck.toml", 2, 12))
            self.assertIn(words, stale["message"])
        unchanged = self.lists(FOUR, FOUR)
        self.assertEqual(self.outline(*unchanged), (0, [], ["stale-allowance"]))
        self.assertEqual(self.command(*unchanged, "--deny-warnings").returncode, 1)

    def test_an_entry_is_placed_however_the_file_is_saved(self):
        text = '# é\r\n[tool.schemacheck]\r\nallow-breaking = [{reason="é", operator="f"}]'
        for encoding in ["utf-8", "utf-8-sig", "utf-16"]:
            self.write("pyproject.toml", text.encode(encoding))
            [stale] = self.json(*self.lists(FOUR, FOUR))["diagnostics"]
            self.assertEqual(place(stale), ("pyproject.toml", 3, 41, 44))

    def test_a_malformed_entry_exits_2(self):
        whole = 'operator = "f"\nreason = "x"\n'
        for entry, words in [
            ('operator = "f"', "reason"),
            ('operator = "f"\nreason = ""', "reason"),
            ('reason = "x"', "operator"),
            (whole + "expires = 5", "expires"),
            (whole + "expire = 2030-01-01", "expire"),
            (whole + 'changes = ["retrun-removed"]', "retrun-removed"),
        ]:
            result = self.command(*self.allow(entry))
            self.assertEqual(result.returncode, 2, entry)
            self.assertIn(words, result.stderr)


class FormatTest(DiffTest):
    def test_every_format_has_the_finding(self):
        arguments = self.lists(FOUR, THREE)
        for name in ["human", "short", "github", "sarif", "markdown"]:
            result = self.command(*arguments, f"--format={name}")
            self.assertEqual(result.returncode, 1, name)
            self.assertIn("return-removed", result.stdout)
        [run] = json.loads(self.command(*arguments, "--format=sarif").stdout)["runs"]
        self.assertIn("return-removed", [rule["id"] for rule in run["tool"]["driver"]["rules"]])

    def test_markdown_is_release_notes(self):
        self.write(
            "schemacheck.toml",
            'private-operators = ["_*"]\nallow-breaking = [\n'
            '{operator="lab::f", reason="unused", expires=2999-01-01},\n'
            '{operator="lab::old", reason="gone"}]',
        )
        described = (
            "import torch\nfrom elsewhere import Config\n"
            '@torch.library.custom_op("lab::g", mutates_args=())\n'
            "def g(x: torch.Tensor, config: Config) -> torch.Tensor: return x + 1\n"
        )
        arguments = self.trees(
            {"a.txt": "lab::f(int a) -> int\nlab::_hidden() -> int\n"},
            {"a.txt": "lab::f() -> int\nlab::h(int n) -> int\n", "g.py": described},
        )
        result = self.command(*arguments, "--format=markdown")
        self.assertEqual(
            result.stdout,
            "## Operator schemas\n\n### Breaking changes\n\n- `lab::f`\n"
            "  - `argument-removed`: argument `a` of `lab::f` was removed\\\n"
            "    callers that pass it fail\\\n    reason: unused\n\n"
            "### New operators\n\n- `lab::h(int n) -> int`\n- `lab::g`\n",
        )
        self.assertIn("`lab::old` is stale", result.stderr)

    def test_a_private_operator_has_no_breaks(self):
        for name, pattern, status in [
            ("lab::_f", "_*", 0),
            ("_C::f", "_*", 1),
            ("_C::f", "_C::*", 0),
            ("lab::f.out", "lab::f", 0),
            ("lab::f", "lab::f.out", 1),
            ("lab::fast", "lab::f", 1),
            ("_f", "*::_*", 0),
        ]:
            for new in (f"{name}(str a) -> int", ""):
                with self.subTest(name=name, pattern=pattern, new=new):
                    arguments = self.lists(f"{name}(int a) -> int", new)
                    found = self.outline(*arguments, f"--private-operators={pattern}")
                    self.assertEqual((found[0], len(found[1])), (status, 1))

    def test_markdown_keeps_users_text_as_text(self):
        self.write("schemacheck.toml", 'allow-breaking = [{operator="f", reason="<b>\\n# [x](y)"}]')
        arguments = self.lists('f(str s="a") -> ()', 'f(str s="`<i>``") -> ()')
        text = self.command(*arguments, "--format=markdown").stdout
        self.assertIn(r"\<i\>", text)
        self.assertIn(r"\<b\>", text)
        self.assertIn(r"\# \[x\](y)", text)
        self.assertNotRegex(text, r"(?<!\\)<")


if __name__ == "__main__":
    harness.main()
