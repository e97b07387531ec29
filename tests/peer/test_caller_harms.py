"""One C++ file is compiled against PyTorch and checked by the command, and the verdicts agree."""

import ctypes
import os

import harness
import toolchain
from toolchain import succeed

torch = harness.require_torch()

HEAD = """\
#include <ATen/core/Tensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/ones.h>
#include <torch/csrc/autograd/custom_function.h>
#include <torch/csrc/inductor/aoti_torch/c/shim.h>
#include <torch/library.h>
using at::Tensor;
using namespace torch::autograd;
Tensor blur(const Tensor& x, at::IntArrayRef radii) { return x.clone(); }
Tensor blur_by_value(Tensor x, at::IntArrayRef radii) { return x.clone(); }
Tensor minus(const Tensor& bias, const Tensor& x) { return x.sub(bias); }
Tensor pad(const Tensor& x, c10::SymInt size) { return x.clone(); }
TORCH_LIBRARY(callers, m) {
  m.def("pad(Tensor x, SymInt size) -> Tensor", pad);
  m.def("blur(Tensor x, int[] radii) -> Tensor");
  m.impl("blur", c10::kCPU, blur);
  m.def("copy(Tensor x, int[] radii) -> Tensor", blur);
  m.def("minus(Tensor x, Tensor bias) -> Tensor", minus);
}
c10::Dispatcher& all = c10::Dispatcher::singleton();
template <typename F> void train() { F::apply(at::ones({1}).requires_grad_(), 2.0).backward(); }
"""
FUNCTION = (
    "struct F%d : Function<F%d> { "
    "static Tensor forward(AutogradContext*, Tensor x, double a, int b = 1) { return x.clone(); } "
    "static variable_list backward(AutogradContext*, variable_list g) { return {%s}; } };"
)
TYPES = [
    "decltype(blur)",
    "decltype(blur_by_value)",
    "Tensor(const Tensor&, c10::ArrayRef<int64_t>)",
    "Tensor(const Tensor&, const at::IntArrayRef)",
    "Tensor(Tensor&, at::IntArrayRef)",
    "Tensor(const Tensor&, std::vector<int64_t>)",
    "Tensor(const Tensor&, int64_t)",
    "Tensor(const Tensor&)",
    "void(const Tensor&, at::IntArrayRef)",
]
STATEMENTS = [
    *(f'all.findSchemaOrThrow("callers::blur", "").typed<{one}>();' for one in TYPES),
    'all.findSchemaOrThrow("callers::pad", "").typed<Tensor(const Tensor&, const c10::SymInt&)>()'
    ".call(at::ones({1}), 1);",
    'all.findSchemaOrThrow("callers::soften", "");',
    'all.findSchemaOrThrow("callers::blur", "out");',
    'StableIValue stack[2]; if (aoti_torch_call_dispatcher("callers::soften", "", stack)) throw 0;',
    'auto m = MAKE_TORCH_LIBRARY_IMPL(callers, CUDA); m.impl("copy", blur_by_value);',
    'auto m = MAKE_TORCH_LIBRARY_IMPL(callers, XPU); m.impl("copy", blur);',
]


class Callers(harness.FolderTest):
    def build(self):
        prefix = os.environ["SCHEMACHECK_TORCH_PREFIX"]
        compiler = [*toolchain.BUILD["launcher"].split(), toolchain.BUILD["cxx"]]
        flags = ["-std=c++20", "-fPIC", "-idirafter", f"{prefix}/include"]
        succeed(*compiler, *flags, "-c", "ops.cpp", cwd=self.folder)
        libraries = [f"-L{prefix}/lib", "-ltorch_cpu", "-lc10"]
        succeed(compiler[-1], "-shared", "ops.o", *libraries, "-o", "ops.so", cwd=self.folder)
        return ctypes.CDLL(self.folder / "ops.so")

    def test_each_line_that_throws_is_reported(self):
        lines = [f"void run{n}() {{ {one} }}" for n, one in enumerate(STATEMENTS)]
        for gradients in ["g[0]", "g[0], {}", "g[0], {}, {}", "g[0], {}, {}, {}"]:
            n = len(lines)
            lines.append(FUNCTION % (n, n, gradients) + f" void run{n}() {{ train<F{n}>(); }}")
        runs = ", ".join(f"run{n}" for n in range(len(lines)))
        tail = f"void (*runs[])() = {{{runs}}};\n"
        tail += 'extern "C" int throws(int n) '
        tail += "{ try { runs[n](); } catch (...) { return 1; } return 0; }"
        text = HEAD + "\n".join([*lines, tail])
        self.write("ops.cpp", text)
        throws = self.build().throws
        expected = [line for n, line in enumerate(lines) if throws(n)]
        self.assertEqual(len(expected), 11)

        # With its names swapped, the kernel passes `opcheck` and subtracts the wrong way round.
        x, bias = torch.tensor([5.0]), torch.tensor([2.0])
        torch.library.opcheck(torch.ops.callers.minus, (x, bias))
        self.assertEqual(torch.ops.callers.minus(x=x, bias=bias).item(), -3)
        expected.insert(0, next(line for line in HEAD.splitlines() if "x.sub(bias)" in line))

        found = self.json(".", "--select=calls,kernel")["diagnostics"]
        self.assertEqual([text.splitlines()[d["line"] - 1] for d in found], expected)


harness.main()
