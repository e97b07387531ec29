"""`kernel-mismatch` and `unmarked-write` for C++ kernels."""

import harness


def library(signature, kernel="&run"):
    return f'TORCH_LIBRARY(demo, m) {{\n  m.def("op{signature}");\n  m.impl("op", {kernel});\n}}\n'


class Kernels(harness.FolderTest):
    def check(self, text):
        self.write("ops.cpp", text)
        return self.findings(".", "--select=parse,kernel")


class Mismatch(Kernels):
    def test_a_binding_that_is_guessed_from_a_macro_is_no_error(self):
        text = "Tensor run(Tensor x, double n);" + library("(Tensor x, int n) -> Tensor")
        for binder, severity in [("m.impl(", "error"), ("REGISTER_IMPL(m, ", "warning")]:
            self.write("ops.cpp", text.replace("m.impl(", binder))
            [found] = self.json()["diagnostics"]
            self.assertEqual((found["code"], found["severity"]), ("kernel-mismatch", severity))

    def test_declarations(self):
        bad = "Tensor run(Tensor x, double n);"
        cases = {
            bad: True,
            "Tensor run(Tensor x, int n);": True,
            "static inline at::Tensor run(const Tensor&) { return {}; }": True,
            "API void run(Tensor x, int64_t n = f(1, 2));": True,
            "auto run(Tensor x, int64_t n) -> std::tuple<Tensor, Tensor>;": True,
            'namespace a::b { extern "C" { ' + bad + " } }": True,
            "template <class T> Tensor run(Tensor x, T n);": False,
            "template <class Scalar> Tensor run(Tensor x, Scalar n);": False,
            "using Stream = int64_t; Tensor run(Tensor x, Stream n);": False,
            "Result run(Alias x, long long n);": False,
            "Tensor run(COMMON_PARAMETERS);": False,
            "Tensor run(Tensor x\n#if A\n, double n\n#endif\n);": False,
            bad + "Tensor run(Tensor x, int64_t n);": False,
            "void run(StableIValue* stack, uint64_t inputs, uint64_t outputs);": False,
            "struct Other { " + bad + " }; void f() { Tensor run(a); }": False,
        }
        for declaration, is_refused in cases.items():
            with self.subTest(declaration):
                found = self.check(library("(Tensor x, int n) -> Tensor") + declaration)
                self.assertEqual(found, [("kernel-mismatch", "ops.cpp", 3, 17)] * is_refused)

    def test_kernel_expressions(self):
        cases = {
            "TORCH_FN(a::run)": True,
            "torch::dispatch(c10::kCPU, &run)": True,
            "[](double n) {}": True,
            "[](int64_t n) { return 1.0; }": False,
            "b::run": False,
            "TORCH_BOX(&run)": True,
            "adapt(&run)": False,
        }
        for kernel, is_refused in cases.items():
            with self.subTest(kernel):
                found = self.check(library("(int n) -> ()", kernel) + "namespace a { void run(); }")
                self.assertEqual([code for code, *_ in found], ["kernel-mismatch"] * is_refused)

    def test_other_files_are_searched_and_shown(self):
        self.write("include/ops.h", "void run(\n  double n);\n")
        self.assertEqual(len(self.check(library("(int n) -> ()"))), 1)
        output = self.command(".").stdout
        self.assertIn("`n` is `int` in the schema but `double` in the kernel", output)
        self.assertIn("include/ops.h:2:3", output)
        self.write("include/more.h", "void run(int64_t n);\n")
        self.assertEqual(self.check(library("(int n) -> ()")), [])

    def test_a_comment_covers_a_wrapped_impl(self):
        text = library("(int n) -> ()", "\n    run") + "void run();"
        self.assertEqual(self.check(text), [("kernel-mismatch", "ops.cpp", 4, 5)])
        comment = "// schemacheck: ignore[kernel-mismatch]\n"
        self.assertEqual(self.check(text.replace("m.impl", comment + "m.impl")), [])

    def test_a_function_in_an_unrelated_namespace_is_not_the_kernel(self):
        self.write("other.h", "namespace unrelated { void run(double n); }")
        self.assertEqual(self.check(library("(int n) -> ()")), [])

    def test_a_cpp_type_in_a_lenient_schema_is_a_mismatch(self):
        text = 'TORCH_LIBRARY(demo, m) { m.def("op(double x) -> ()", run); }\n'
        for declaration in ("void run(double x);", ""):
            found = self.check(text + declaration)
            self.assertEqual(found, [("kernel-mismatch", "ops.cpp", 1, 36)])


class UnmarkedWrite(Kernels):
    def test_bodies(self):
        cases = {
            "y.copy_(x);": True,
            "y.view({-1})[0].fill_(1);": True,
            "launch(y.mutable_data_ptr<float>());": True,
            "at::add_out(y, x, x);": True,
            "at::add_outf(x, x, 1, y);": True,
            "torch::stable::zero_(y);": True,
            "y[0] = 1;": True,
            "if (a) y += x;": True,
            "*y.data_ptr<float>() = 1;": True,
            "float* p = y.data_ptr<float>(); p[i] += 1;": True,
            "if (n > y.numel()) y.resize_({n});": True,
            "": False,
            "y.detach().unsqueeze_(0);": False,
            "y.clone().add_(x); y.requires_grad_(); other.y.zero_();": False,
            "y = y.contiguous(); y.zero_();": True,
            "{ auto y = x.clone(); y.zero_(); }": False,
            "at::add_out(z, y, y); at::native::add_out(y, x, z);": False,
            "float* p = y.data_ptr<float>(); p += 1; z[0] = p[0] == 1;": False,
            "// y.zero_();\n": False,
        }
        for body, writes in cases.items():
            with self.subTest(body):
                kernel = f"void run(const Tensor& x, Tensor& y) {{ {body} }}"
                found = self.check(library("(Tensor x, Tensor y) -> ()") + kernel)
                self.assertEqual(found, [("unmarked-write", "ops.cpp", 2, 23)] * writes)

    def test_mutable_pointers_to_everything_say_nothing(self):
        launch = "Tensor z = empty(); launch(%s, y.mutable_data_ptr(), z.mutable_data_ptr());"
        for first, count in (("x.mutable_data_ptr()", 0), ("x.const_data_ptr()", 1)):
            kernel = f"Tensor run(Tensor x, Tensor y) {{ {launch % first} return z; }}"
            found = self.check(library("(Tensor x, Tensor y) -> Tensor") + kernel)
            self.assertEqual(found, [("unmarked-write", "ops.cpp", 2, 23)] * count)

    def test_the_fix_marks_the_argument_with_a_fresh_set(self):
        self.write("k.cu", "void run(Tensor x, std::optional<Tensor> y) { x.zero_(); y->zero_(); }")
        self.assertEqual(len(self.check(library("(Tensor(a!) x, Tensor? y) -> ()"))), 1)
        self.command(".", "--fix", "--unsafe-fixes")
        fixed = (self.folder / "ops.cpp").read_text()
        self.assertEqual(fixed, library("(Tensor(a!) x, Tensor(b!)? y) -> ()"))
        self.assertEqual(self.check(fixed), [])

    def test_a_named_file_may_register_only_through_a_macro_of_its_header(self):
        self.write("ops.h", "#define OP(s) TORCH_LIBRARY_FRAGMENT(demo, m) { m.def(s); }\n")
        self.write("one.cpp", '#include "ops.h"\nOP("f(Gizmo x) -> ()")\n')
        found = self.json("one.cpp")["diagnostics"]
        self.assertEqual(
            [(d["code"], d["line"], d["column"]) for d in found], [("unknown-type", 2, 7)]
        )

    def test_an_object_that_is_named_like_its_class_is_not_constructed(self):
        stub = "struct stub : Base { stub() = default; }; extern struct stub stub;"
        kernel = "Tensor run(Tensor x, Tensor y) { return stub(kCPU, x, y); }"
        self.assertEqual(self.check(library("(Tensor x, Tensor y) -> Tensor") + stub + kernel), [])

    def test_an_inferred_schema_marks_nothing(self):
        text = 'TORCH_LIBRARY(demo, m) { m.def("op", run); }\nvoid run(Tensor x) { x.zero_(); }'
        self.assertEqual(self.check(text), [("unmarked-write", "ops.cpp", 1, 33)])


harness.main()
