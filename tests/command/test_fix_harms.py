"""No fix makes a project worse."""

import harness

FIX = ("--fix", "--unsafe-fixes")
TORCH = "import torch\nfrom torch import Tensor\n"
KERNEL = "at::Tensor %s(const at::Tensor& x, int64_t n) { return x + n; }\n"


def custom_op(mutates_args, body, head="f(x: Tensor, out: Tensor) -> None"):
    decorator = f'@torch.library.custom_op("lab::f", mutates_args={mutates_args})'
    return f"{TORCH}{decorator}\ndef {head}:\n    {body}\n"


def defined(schema, rest=""):
    return f'{TORCH}torch.library.define("lab::f", "{schema}")\n{rest}'


class HarmTest(harness.FolderTest):
    def fixed(self, text, *flags, name="ops.py"):
        path = self.write(name, text)
        self.report = self.json(*FIX, *flags)
        return path.read_text()

    def test_a_harmful_edit_is_not_even_offered(self):
        fake = '@torch.library.register_fake("lab::f")\ndef _(%s): return torch.empty(1)\n'
        kernel = '@torch.library.impl("lab::f", "cpu")\ndef f(x): %s\n'
        writing = "out.zero_(); return x * 2"
        for code, text in [
            ("mutates-args-mismatch", custom_op('("outs",)', "ext.f(x, out)")),
            ("fake-mismatch", defined("(Tensor a, int b, int c) -> Tensor", fake % "c, other")),
            ("kernel-mismatch", defined("(Tensor x, int n) -> Tensor", kernel % "return x * 2")),
            (
                "unmarked-write",
                custom_op("()", writing, "f(x: Tensor, out: Tensor) -> Tensor")
                + "f.register_autograd(lambda ctx, grad: (grad, None))\n",
            ),
            (
                "unmarked-write",
                custom_op(
                    "()", "out.zero_(); return [x * 2]", "f(x: Tensor, out: Tensor) -> list[Tensor]"
                ),
            ),
            ("output-name", defined("(Tensor out) -> Tensor?", fake % "out")),
            ("invalid-hint", custom_op("()", "pass", "f(x: tuple[int,  # rows\n int]) -> None")),
        ]:
            with self.subTest(text=text):
                self.write("ops.py", text)
                found = self.json(f"--select={code}")["diagnostics"]
                self.assertEqual([(one["code"], one["fix"]) for one in found], [(code, None)])

    def test_a_fake_gets_a_name_that_python_takes(self):
        fake = 'torch.library.register_fake("lab::f", lambda x%s: x + 1)\n'
        schema = "(Tensor x, float lambda) -> Tensor"
        self.assertEqual(
            self.fixed(defined(schema, fake % "")), defined(schema, fake % ", lambda_")
        )

    def test_a_fix_that_does_not_mend_its_finding_is_left_out(self):
        fake = '@torch.library.register_fake("lab::f")\ndef _(x: (Tensor)): return x + 1\n'
        text = defined("(Tensor x, int n) -> Tensor", fake)
        self.assertEqual(self.fixed(text), text)

    def test_mutates_args_keeps_its_layout_and_comments(self):
        both = "x.zero_(); out.zero_()"
        for before, after in [
            ("()", '("out", "x")'),
            ("{}", '{"out", "x"}'),
            ("['out']", '["out", "x"]'),
            ('(\n    "out",  # why\n)', '(\n    "out", "x",  # why\n)'),
            ("[  # none\n]", '["out", "x",  # none\n]'),
        ]:
            with self.subTest(before=before):
                self.assertEqual(self.fixed(custom_op(before, both)), custom_op(after, both))
        text = custom_op('("x",  # why\n "out")', "out.copy_(x)")
        self.assertEqual(self.fixed(text), text)
        self.assertEqual([one["code"] for one in self.report["diagnostics"]], ["needless-write"])

    def test_a_comment_inside_a_schema_stays(self):
        for schema in ("(Optional[  # why\\n int] n) -> int", "(int n /* why */) -> int"):
            self.assertEqual(self.fixed(defined(schema)), defined(schema))
            self.assertIsNone(self.report["diagnostics"][0]["fix"])

    def test_harm_in_another_file_counts_whatever_is_selected_or_known(self):
        self.write("kernels.h", KERNEL % "bound")
        self.write(
            "bind.cpp",
            '#include "kernels.h"\nTORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("f", bound); }\n',
        )
        text = (
            'TORCH_LIBRARY(lab, m) {\n  m.def("f(Tensor x, int n=None) -> Tensor");\n'
            '  m.def("free(Tensor x, int n=None) -> Tensor");\n}\n'
        )
        for flags in ([], ["--select=default-type"], ["--ignore=kernel-mismatch"]):
            with self.subTest(flags=flags):
                after = self.fixed(text, *flags, name="ops.cpp")
                self.assertEqual(after, text.replace("free(Tensor x, int", "free(Tensor x, int?"))
                [left] = self.report["diagnostics"]
                self.assertEqual((left["code"], left["fix"]), ("default-type", None))
                self.assertIn("the fix is left out", left["notes"][-1])

    def test_harm_counts_in_a_file_that_is_not_named(self):
        binding = 'TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("f", bound); }\n'
        self.write("b.cpp", KERNEL % "bound" + binding)
        text = (
            'TORCH_LIBRARY(lab, m) {\n  m.def("f(Tensor x, int n=None) -> Tensor");\n'
            '  m.def("free(Tensor x, int n=None) -> Tensor");\n}\n'
        )
        for part in ("csrc/ops.cpp", "csrc"):
            after = self.fixed(text, part, name="csrc/ops.cpp")
            self.assertEqual(after, text.replace("free(Tensor x, int", "free(Tensor x, int?"))
            [left] = self.report["diagnostics"]
            self.assertIn("the kernel of `lab::f` does not fit", left["notes"][-1])

    def test_twin_definitions_are_fixed_together_or_refused_for_the_real_reason(self):
        text = (
            "TORCH_LIBRARY_FRAGMENT(lab, m) {\n"
            '  m.def("f(Tensor x, int n=None, bool b=1) -> Tensor");\n'
            '  m.def("free(Tensor x, int n=None) -> Tensor");\n}\n'
        )
        twins = [self.write(name, text) for name in ("a.cpp", "b.cpp", "c.cpp")]
        self.write(
            "kernel.cpp",
            "at::Tensor k(at::Tensor x, int64_t n, bool b);\n"
            'TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("f", k); }\n',
        )
        left = self.json(*FIX)["diagnostics"]
        expected = text.replace("free(Tensor x, int", "free(Tensor x, int?").replace("=1", "=True")
        self.assertEqual([twin.read_text() for twin in twins], [expected] * 3)
        self.assertEqual(len(left), 3)
        for found in left:
            self.assertIn("the kernel of `lab::f` does not fit", found["notes"][-1])

    def test_many_harmful_fixes_do_not_hold_up_the_others(self):
        lines = [
            f'm.def("f{i}(Tensor x, int n=None, bool b=1) -> Tensor"); m.impl("f{i}", k);\n'
            for i in range(500)
        ]
        kernel = "at::Tensor k(at::Tensor x, int64_t n, bool b);\n"
        text = f"{kernel}TORCH_LIBRARY(lab, m) {{\n{''.join(lines)}}}\n"
        self.assertEqual(self.fixed(text, name="ops.cpp"), text.replace("b=1", "b=True"))

    def test_a_fix_for_one_operator_does_not_break_another(self):
        text = defined(
            "(Tensor x, int n) -> Tensor",
            'torch.library.define("lab::g", "(Tensor x) -> Tensor")\ndef fake(x): return x + 1\n'
            'torch.library.register_fake("lab::f", fake)\n'
            'torch.library.register_fake("lab::g", fake)\n',
        )
        self.assertEqual(self.fixed(text), text)

    def test_what_a_fault_was_hiding_is_not_new(self):
        text = defined("(int64_t n, int n) -> int")
        self.assertEqual(self.fixed(text), text.replace("int64_t", "int"))
        both = "x.zero_(); out.zero_()"
        self.assertEqual(self.fixed(custom_op('"out"', both)), custom_op('("out", "x")', both))

    def test_a_mended_mark_reaches_the_operators_that_call_it(self):
        text = defined(
            "(Tensor x) -> Tensor",
            '@torch.library.impl("lab::f", "cpu")\ndef f(x): x.zero_(); return x + 1\n'
            '@torch.library.custom_op("lab::g", mutates_args=())\n'
            "def g(y: Tensor) -> Tensor: return torch.ops.lab.f(y)\n",
        )
        expected = text.replace("(Tensor x)", "(Tensor(a!) x)").replace("args=()", 'args=("y",)')
        self.assertEqual(self.fixed(text), expected)


if __name__ == "__main__":
    harness.main()
