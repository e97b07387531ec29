"""The command on Python and YAML sources. Each finding's text stands between « and »."""

import re
import textwrap

import harness

PRELUDE = 'import torch\nlib = torch.library.Library("lab", "DEF")\n'


class MarkedTest(harness.FolderTest):
    def expect(self, code, marked, name="ops.py", prelude=PRELUDE):
        """Asserts that a run over the folder finds `code` at the marks, and nothing else."""
        marked = prelude + textwrap.dedent(marked)
        expected = []
        for match in re.finditer("«([^»]*)»", marked):
            begin = len(re.sub("[«»]", "", marked[: match.start()]).encode())
            expected.append((code, name, begin, begin + len(match[1].encode())))
        self.write(name, re.sub("[«»]", "", marked))
        found = self.json(".", f"--select={code},parse")["diagnostics"]
        actual = [(d["code"], d["file"], d["offset"], d["end_offset"]) for d in found]
        self.assertEqual(actual, expected, marked)
        return found


class DefinitionTest(MarkedTest):
    def test_positions_pass_through_joins_escapes_and_constants(self):
        self.expect(
            "misread-number",
            """
            TAIL = "int n=«0x10») -> Tensor"
            lib.define("f(*, str s='\\x41é', "  # é
                       f"Tensor x, {TAIL}")
            torch.library.define("lab::g", "(int n=«\\x30x10») -> Tensor")
            """,
        )

    def test_fixes_and_suppressions_work_in_place(self):
        quiet = 'lib.define("g(int n=0x10) -> int")  # schemacheck: ignore[misread-number]\n'
        path = self.write("ops.py", PRELUDE + "lib.define('f(bool b=' \"true) -> int\")\n" + quiet)
        self.assertEqual(self.command("--fix", "ops.py").returncode, 0)
        self.assertEqual(
            path.read_text(), PRELUDE + "lib.define('f(bool b=' \"True) -> int\")\n" + quiet
        )

    def test_duplicates_are_those_that_run_together(self):
        self.expect(
            "duplicate-operator",
            """
            if new:
                lib.define("f() -> int")
            else:
                lib.define("f() -> float")
            def one(): lib.define("g() -> int")
            def two(): lib.define("g() -> int")
            lib.define("h() -> int")
            if not hasattr(torch.ops.lab, "h"):
                lib.define("h() -> int")
            lib.define("«h»() -> int")
            from .base import one_lib, other_lib
            one_lib.define("i() -> int")
            other_lib.define("i() -> int")
            one_lib.define("«i»() -> int")
            lib._destroy()
            lib.define("h() -> int")
            """,
        )

    def test_libraries_of_scripts_do_not_clash(self):
        self.write("a.py", PRELUDE)
        self.write("script.py", PRELUDE + 'if __name__ == "__main__": run()')
        self.expect("duplicate-library", PRELUDE.replace('"lab"', '«"lab"»'), prelude="")

    def test_mutates_args(self):
        for names in ('["x", «"y"»]', '{«"z"»}', "«()»", '«"unknown"»', '("x",)', "compute()"):
            self.expect(
                "mutates-args-mismatch",
                f"""
                @torch.library.custom_op("lab::f", mutates_args={names},
                                         schema="(Tensor(a!) x, Tensor y) -> ()")
                def f(x, y): pass
                """,
            )

    def test_form_of_name_and_signature(self):
        self.expect(
            "definition-form",
            """
            torch.library.define("«f»", "(Tensor x) -> Tensor")
            torch.library.define("lab::g", "«g(Tensor x) -> Tensor»")
            torch.library.define("lab::h", "«(Tensor x)->Tensor»")
            torch.library.custom_op("lab::i", f, mutates_args=(), schema="(Tensor x)->Tensor")
            """,
        )

    def test_tags(self):
        self.write("ops.py", PRELUDE + 'lib.define("f(Tensor x) -> int", tags=[torch.Tag.out])')
        self.assertEqual([found[0] for found in self.findings(".")], ["tag-mismatch"])

    def test_kernels_of_no_operator(self):
        self.expect(
            "impl-without-def",
            """
            lib.define("blur(Tensor x) -> Tensor")
            lib.define(f"tile_{size()}(Tensor x) -> Tensor")
            lib.impl("blur", f, "CPU")
            lib.impl("tile_8", f, "CPU")
            lib.impl("«bulr»", f, "CPU")
            torch.library.register_kernel("«lab::blurr»", "cpu", f)
            @torch.library.impl(lib, "«blur.out»", "CPU")
            def f(x): pass
            """,
        )


class KernelTest(MarkedTest):
    def expect_writes(self, argument, body):
        self.expect(
            "unmarked-write",
            f"""
            lib.define("f(int n, {argument}) -> ()")
            @torch.library.impl(lib, "f", "CPU")
            def f(n, t):
                {body}
            """,
        )

    def test_writes(self):
        for body in (
            "t.add_(1)",
            "t[n] = 0",
            "t *= 2",
            "t = t.view(-1)[:n].data.zero_()",
            "torch.add(n, n, out=t)",
            "torch.nn.init.zeros_(t)",
            "torch.ops.aten.add_.Tensor(t, 1)",
        ):
            self.expect_writes("«Tensor x»", body)
            self.expect_writes("Tensor(a!) x", body)
        self.expect_writes("«Tensor[] x»", "t[0].add_(1)")

    def test_look_alikes(self):
        for body in (
            "t = t.clone(); t.add_(1)",
            "t.clone().add_(1)",
            "y = t[mask].add_(1)",
            "t.requires_grad_()",
            "y[t] = other.t.add_(t)",
            "helper(out=t)",
            "torch.ops.aten.blur_backward(out=t)",
            "[t.zero_() for t in fresh()]",
            "n += t[0] == 1",
        ):
            self.expect_writes("Tensor x", body)
        self.expect_writes("Tensor[] x", "t[0] = n; t += [n]")

    def test_imported_kernels(self):
        self.write("kit/cpu.py", "def fill(a, b):\n    b.copy_(a)\n")
        for statement in ("from .cpu import fill", "from kit.cpu import fill"):
            self.expect(
                "unmarked-write",
                f"""
                {statement}
                lib.define("f(Tensor x, «Tensor y») -> ()")
                lib.impl("f", fill, "CPU")
                lib.impl("f", fill, "CUDA")
                """,
                name="kit/ops.py",
            )

    def test_inferred_schemas(self):
        self.expect(
            "unmarked-write",
            """
            @torch.library.custom_op("lab::f", mutates_args=«["x"]»)
            def f(x: torch.Tensor, y: torch.Tensor, n: int) -> None:
                n += 1
                x.zero_()
            @f.register_kernel("cuda")
            def _(x: torch.Tensor, y: torch.Tensor, n: int) -> None:
                y.zero_()
            """,
        )


class CallTest(MarkedTest):
    def setUp(self):
        super().setUp()
        self.write(
            "ops.cpp",
            """TORCH_LIBRARY(lab, m) {
              m.def("stats(Tensor x, int dim=0, *, bool exact=False) -> (Tensor, Tensor, Tensor)");
              m.def("blur(Tensor x) -> Tensor");
              m.def("blur.sized(Tensor x, int radius) -> Tensor[]");
              m.def("tile(Tensor x) -> Tensor");
            }
            TORCH_LIBRARY_FRAGMENT(aten, m) { m.def("add.ours(Tensor x) -> Tensor"); }""",
        )
        self.write("more.py", PRELUDE + 'lib.define(f"tile.{kind()}(Tensor x, int n) -> Tensor")')

    def expect_calls(self, marked):
        return self.expect("call-mismatch", marked, "use.py", "import torch\n")

    def test_a_stale_call_unpacks_four_results_of_three(self):
        (found,) = self.expect_calls("«low, high, mean, spread» = torch.ops.lab.stats(x)")
        self.assertEqual(
            found["message"], "`lab::stats` returns 3 values, but the caller unpacks 4"
        )
        self.assertEqual(found["severity"], "warning")

    def test_mismatches(self):
        self.expect_calls("""
            «torch.ops.lab.stats»()
            torch.ops.lab.stats(x, 1, «True»)
            torch.ops.lab.stats(x, «dims»=1)
            torch.ops.lab.stats(x, «x»=x)
            torch.ops.lab.stats(x)[«3»] + torch.ops.lab.stats(x)[«-4»]
            «(a, b)» = torch.ops.lab.stats.default(*arguments)
            results = torch.ops.lab.stats(x)
            spread = results[«3»]
            torch.ops.lab.blur.default(x, «1»)
            ours = torch.ops.lab
            «ours.blur»(x, 1, 2)
        """)

    def test_a_nameless_definition_may_be_an_overload_in_its_own_file(self):
        self.write("more.py", PRELUDE + 'lib.define("pad(Tensor x) -> Tensor")\nlib.define(made())')
        self.expect_calls("""
            torch.ops.lab.pad(x, 1)
            torch.ops.lab.pad.default(x, «1»)
            «torch.ops.lab.stats»()
        """)

    def test_quiet_when_right_or_uncertain(self):
        self.expect_calls("""
            a, *rest = torch.ops.lab.stats(x, dim=1, exact=a == b)
            a, b = torch.ops.lab.stats(x)[:2]
            a, b = torch.ops.lab.stats(x), torch.ops.lab.stats(x)[-3]
            a, b = torch.ops.lab.blur(lambda a, b: 1, radius=sizes[1, 2])
            torch.ops.lab.blur(a for a, b, c in d)
            torch.ops.lab.stats(*arguments)
            torch.ops.lab.stats(**options)
            results = torch.ops.lab.stats(x)
            if len(results) > 3:
                print(results[3])
            torch.ops.lab.tile(x, 1)
            torch.ops.lab.unknown(x)
            torch.ops.aten.add(x, x)
            other.torch.ops.lab.stats()
            try:
                torch.ops.lab.stats()
            except RuntimeError:
                pass
            def test(self):
                def bad(): torch.ops.lab.stats()
                with self.assertRaises(RuntimeError):
                    torch.ops.lab.stats()
            torch.ops.lab.stats()  # schemacheck: ignore[call-mismatch]
        """)


class YamlTest(MarkedTest):
    def test_duplicates_are_in_one_section_and_for_the_same_versions(self):
        marked = """
            custom:
              - func: f(Tensor x) -> Tensor
                api: [v2.1, v2.4]
              - func: f(Tensor x, int n) -> Tensor
                api: [v2.5, newest]
              - func: g(Tensor x) -> Tensor
              - func: «g»(Tensor x) -> Tensor
            symint:
              - func: g(Tensor x) -> Tensor
            """
        self.expect("duplicate-operator", marked, "ops.yaml", "")

    def test_a_gated_entry_is_parsed_as_its_last_release_does(self):
        entry = "- func: {}(Tensor x, Dimname d) -> Tensor\n  api: [v2.1, {}]\n"
        self.write("ops.yaml", entry.format("f", "v2.8") + entry.format("g", "newest"))
        self.assertEqual(self.findings("."), [("not-in-release", "ops.yaml", 3, 21)])

    def test_suppressions(self):
        marked = """
            # é
            - func: lab::f(int n=«0x10») -> int
            - func: lab::g(int n=0x10) -> int  # schemacheck: ignore[misread-number]
            # schemacheck: ignore[misread-number]
            - func: >
                lab::h(
                int n=0x10) -> int
            """
        self.expect("misread-number", marked, "ops.yaml", "")

    def test_broken_yaml_is_reported_only_where_it_holds_schemas(self):
        self.write("chart.yaml", "a: {{ b\n")
        self.write("ops.yaml", "- func: f(Tensor x) -> Tensor\n- func: g() -> int\n  a: @b\n")
        self.assertEqual(self.findings("."), [("invalid-yaml", "ops.yaml", 3, 6)])


if __name__ == "__main__":
    harness.main()
