"""Kernels that a dispatch stub, a YAML file or one of several modules stands before."""

import harness

STUB_CALLER = """
{declaration}
void fill(at::Tensor x, at::Tensor y) {{ fill_stub(at::kCPU, x, y); }}
TORCH_LIBRARY(lab, m) {{ m.def("fill(Tensor x, Tensor y) -> ()", fill); }}
"""
STUB_KERNEL = """
namespace lab {{ namespace {{
void fill_kernel(const at::Tensor& x, const at::Tensor& y) {{ y.copy_(x); }}
}}
{}
}}
"""
WRITES_Y = "void {}(const at::Tensor& x, at::Tensor& y) {{ y.copy_(x); }}\n"


class IndirectKernels(harness.FolderTest):
    def verdicts(self):
        operators = self.json("show")["operators"]
        return [[argument["verdict"] for argument in op["arguments"]] for op in operators]

    def test_a_stub_calls_what_is_registered_for_it(self):
        for declaration in ["DEFINE_DISPATCH(fill_stub);", "struct fill_stub : Stub {} fill_stub;"]:
            for registration, expected in [
                ("REGISTER_DISPATCH(fill_stub, &fill_kernel);", ["read", "written"]),
                ("REGISTER_ARCH_DISPATCH(fill_stub, AVX2, lab::fill_kernel);", ["read", "written"]),
                ("// REGISTER_DISPATCH(fill_stub, &fill_kernel);", ["unknown", "unknown"]),
                ("REGISTER_DISPATCH(other_stub, &fill_kernel);", ["unknown", "unknown"]),
                (
                    "REGISTER_DISPATCH(fill_stub, &fill_kernel);"
                    "REGISTER_CUDA_DISPATCH(fill_stub, &elsewhere);",
                    ["unknown", "unknown"],
                ),
            ]:
                with self.subTest(declaration=declaration, registration=registration):
                    self.write("ops.cpp", STUB_CALLER.format(declaration=declaration))
                    self.write("kernel.cpp", STUB_KERNEL.format(registration))
                    self.assertEqual(self.verdicts(), [expected])

    def test_a_yaml_entry_names_its_kernel(self):
        context = "void fill_out(Context& c, const Tensor& x, Tensor& y) { y.copy_(x); }"
        for entry, code, is_found in [
            ("dispatch:\n    CPU, CUDA: fill_any", WRITES_Y.format("fill_any"), True),
            ("dispatch:\n    CPU: fill_any", WRITES_Y.format("fill"), False),
            ("variants: function", f"namespace api {{ {WRITES_Y.format('fill')} }}", True),
            ("variants: function", WRITES_Y.format("fill_symint"), True),
            ("variants: function", "static " + WRITES_Y.format("fill"), False),
            ("variants: function", "void fill(at::Tensor& x, int64_t y) { x.zero_(); }", False),
            (
                "kernels:\n  - kernel_name: lab::fill_out",
                f"namespace lab::native {{ {context} }}",
                True,
            ),
            ("kernels:\n  - kernel_name: lab::fill_out", f"namespace other {{ {context} }}", False),
        ]:
            with self.subTest(entry=entry, code=code):
                self.write("ops.yaml", f"- func: lab::fill(Tensor x, Tensor y) -> ()\n  {entry}\n")
                self.write("kernel.cpp", code)
                expected = ["read", "written"] if is_found else ["unknown", "unknown"]
                self.assertEqual(self.verdicts(), [expected])
                self.assertEqual(self.findings(".", "--select=kernel-mismatch"), [])

    def test_a_launch_finds_the_kernel_that_its_host_function_hides(self):
        self.write("kernel.cpp", 'extern "C" __global__ void fill(GM_ADDR y) { y[0] = 1; }')
        self.write(
            "ops.cpp",
            "namespace lab { void fill(at::Tensor x, at::Tensor y) {"
            " ACLRT_LAUNCH_KERNEL(fill)(8, stream, y.data_ptr()); } }\n"
            'TORCH_LIBRARY(lab, m) { m.def("fill(Tensor x, Tensor y) -> ()", lab::fill); }',
        )
        self.assertEqual(self.verdicts(), [["read", "written"]])

    def test_an_include_may_start_with_the_name_of_the_project(self):
        self.write("setup.py", "")
        self.write("kernels/util/clear.h", "#define CLEAR(t) t.zero_()\n")
        for path, expected in [("lab/kernels/util", "written"), ("lab/util", "unknown")]:
            with self.subTest(path):
                self.write(
                    "ops/ops.cpp",
                    f"#include <{path}/clear.h>\nvoid f(at::Tensor y) {{ CLEAR(y); }}\n"
                    'TORCH_LIBRARY(lab, m) { m.def("f(Tensor y) -> ()", f); }',
                )
                self.assertEqual(self.verdicts(), [[expected]])

    def test_each_module_that_may_be_imported_counts(self):
        for other, expected in [("torch", ["read", "written"]), ("acme", ["unknown", "written"])]:
            with self.subTest(other):
                self.write(
                    "ops.py",
                    "import torch\n"
                    f"try:\n    from {other} import neg as step\n"
                    "except ImportError:\n    from torch import abs as step\n"
                    '@torch.library.custom_op("lab::f", mutates_args=())\n'
                    "def f(x: torch.Tensor, y: torch.Tensor) -> None:\n    step(x, out=y)\n",
                )
                self.assertEqual(self.verdicts(), [expected])


harness.main()
