"""`kernel-mismatch` across headers, `#if` arms, adaptors and other files."""

import harness

BLOCK = 'TORCH_LIBRARY(demo, m) {\n  m.def("op(Tensor x, int n) -> ()");\n  m.impl("op", %s);\n}\n'
GOOD = "void run(at::Tensor x, int64_t n)"
BAD = "void run(at::Tensor x, double n)"
MISFIT = "`n` is `int` in the schema but `double` in the kernel"


class Fit(harness.FolderTest):
    def reasons(self, text, kernel="&run", path="."):
        self.write("ops.cpp", f"{text}\n{BLOCK % kernel}")
        found = self.json(path, "--select=parse,kernel-mismatch")["diagnostics"]
        return [d["message"].partition("its schema: ")[2] for d in found]

    def test_each_arm_stands_alone(self):
        cases = {
            f"#if A\n{GOOD};\n#else\n{BAD};\n#endif": [MISFIT],
            f"#if A\n{GOOD};\n#endif\n#if B\n{BAD};\n#endif": [],
            f"#ifdef A\n{BAD};\n#else\n{GOOD};\n#endif\n#if !defined(A)": [],
            f"#ifdef A\n{BAD};\n#else\n{GOOD};\n#endif\n#if PERHAPS_NOT_A": [],
            f"#if A\n{GOOD};\n#else\n{BAD};\n#error no\n#endif": [],
        }
        for text, reasons in cases.items():
            with self.subTest(text):
                self.assertEqual(self.reasons(text), reasons)

    def test_a_declaration_against_its_definition(self):
        cases = {
            (GOOD, BAD): [MISFIT],
            (BAD, GOOD): [MISFIT],
            (GOOD, GOOD): [],
            (GOOD, f"static {BAD}"): [],
            (GOOD, "void run(const char* path)"): [],
            (f"{BAD} {{}} {GOOD}", "void other()"): [],
        }
        for (declaration, definition), reasons in cases.items():
            with self.subTest(declaration=declaration, definition=definition):
                self.write("kernel.cu", definition + " {}")
                self.assertEqual(self.reasons(declaration + ";"), reasons)

    def test_a_named_file_sees_its_headers(self):
        self.write("kernels.h", BAD + ";")
        self.assertEqual(self.reasons('#include "kernels.h"', path="ops.cpp"), [MISFIT])

    def test_aliases_and_macros(self):
        cases = {
            "using N = double; void run(at::Tensor x, N n);": [MISFIT.replace("double", "N")],
            "#define REST double n\nvoid run(at::Tensor x, REST);": [MISFIT],
            "void run(FIRST_PARAMETERS double n);": [],
            "void run(at::Tensor x, int n);": [
                "`n` is `int` in the schema, which is `int64_t` in C++, but the kernel has `int`"
            ],
        }
        for text, reasons in cases.items():
            with self.subTest(text):
                self.assertEqual(self.reasons(text), reasons)

    def test_an_adaptor_that_converts_each_argument_keeps_their_number(self):
        shim = (
            "template <class R, class... A> auto shim(R (*f)(A...)) {\n"
            "  return [f](Wide<A>... a) { return f(narrow<A>(a)...); };\n}\n"
        )
        self.assertEqual(self.reasons(shim + "void run(at::Tensor, int);", "shim(&run)"), [])
        self.assertEqual(
            self.reasons(shim + "void run(at::Tensor);", "shim(&run)"),
            ["the schema has 2 arguments but the kernel takes 1"],
        )


harness.main()
