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
        self.assertEqual(
            self.reasons(shim + "at::Tensor run(at::Tensor, int);", "shim(&run)"),
            ["the schema has 0 returns but the adapted function returns `at::Tensor`"],
        )

    def test_a_class_template_that_forwards_keeps_the_signature(self):
        for passed in ("a...", "std::forward<A>(a)..."):
            text = (
                "template <auto F> struct Wrap;\n"
                "template <class R, class... A, R (*F)(A...)> struct Wrap<F> {\n"
                f"  static R call(A... a) {{ return F({passed}); }}\n}};\n"
                "void run(at::Tensor, double);"
            )
            self.assertEqual(
                self.reasons(text, "&Wrap<&run>::call"),
                ["`n` is `int` in the schema but `double` in the kernel"],
            )

    def test_a_template_with_parameters_of_its_own_is_the_kernel(self):
        text = "template <auto F> struct Wrap { static void call(%s) { F(x, 1, 2); } };\n"
        text += "void run(at::Tensor, int64_t, int64_t);"
        self.assertEqual(self.reasons(text % "at::Tensor x, int64_t n", "Wrap<&run>::call"), [])
        self.assertEqual(
            self.reasons(text % "at::Tensor x", "Wrap<&run>::call"),
            ["the schema has 2 arguments but the kernel takes 1"],
        )

    def test_a_converting_template_keeps_what_pytorch_knows(self):
        wrap = (
            "template <class T, T F> struct Wrap;\n"
            "template <class... A, void (*F)(A...)> struct Wrap<void (*)(A...), F> {\n"
            "  static void call(Wide<A>... a) { F(narrow<A>(a)...); }\n};\n"
            "template <auto F> constexpr auto wrap = &Wrap<decltype(F), F>::call;\n"
        )
        too = "the schema has 2 arguments but the adapted function takes "
        cases = {
            "at::Tensor, int": [],
            "Options": [],
            "at::Tensor, cudaStream_t, int64_t": [],
            "at::Tensor": [too + "1"],
            "at::Tensor, Options, int, int": [too + "at least 3"],
            "Options, float": ["`n` is `int` in the schema but `float` in the adapted function"],
            "bool, Options": ["`x` is `Tensor` in the schema but `bool` in the adapted function"],
        }
        for parameters, reasons in cases.items():
            for kernel in ("wrap<&run>", "Wrap<decltype(&run), &run>::call"):
                with self.subTest(parameters=parameters, kernel=kernel):
                    self.assertEqual(
                        self.reasons(f"{wrap}void run({parameters});", kernel), reasons
                    )

    def test_a_template_that_may_add_arguments_is_not_followed(self):
        text = (
            "template <auto F> struct Wrap {\n"
            "  template <class... A> static void call(at::Tensor x, A... a) { F(a...); }\n};\n"
            "void run(int64_t);"
        )
        for kernel in ("Wrap<&run>::call", "Unseen<&run>::call", "bind<&run, 1>"):
            self.assertEqual(self.reasons(text, kernel), [])


harness.main()
