"""`needs-real-data` and `concrete-size` report the code that PyTorch cannot trace, and no other."""

import logging
import re

import harness

torch = harness.require_torch()

from torch._dynamo.testing import CompileCounterWithBackend  # noqa: E402

logging.disable()  # PyTorch logs each failure at length

# Each runs before the function returns a tensor of `size` elements.
PYTHON_LINES = """
    pass | size = int(n.max()) | size = int(n[0].item()) | size = n.max().item()
    float(x.sum()) | bool(n.any()) | assert (n > 0).all()
    size = 1 if n[0].item() > 1 else 2 | size = len(range(n[0])) | x.detach().cpu().numpy()
    x.data_ptr() | torch.equal(x, x) | size = int(x.shape[0]) + len(x) + x.numel()
"""
BACKWARD_LINES = "pass | int(n[0].item()) | assert n.any() | x.detach().numpy() | x.data_ptr()"
CPP_LINES = """
    x.dim() | x.sym_size(0), x.sym_numel(), x.sym_strides() | x.is_contiguous() | x.size(1)
    x.sizes() | x.stride(0) | x.strides() | x.numel() | x.nbytes() | x.storage_offset()
    x.data_ptr() | x.storage().is_alias_of(x.storage()) | x.accessor<float, 2>()
    x.sum().item<float>()
    x.new_empty({4}).data_ptr()
"""
CPP_HEAD = """#include <ATen/core/Tensor.h>
#include <ATen/ops/empty_like.h>
#include <torch/library.h>
at::Tensor real(const at::Tensor& x) { return at::empty_like(x); }
"""


def listed(text):
    return re.split(r" \| |\n +", text.strip())


def compilations(function, *calls):
    """How often it is compiled for the calls, or None if that raises."""
    torch._dynamo.reset()
    counter = CompileCounterWithBackend("aot_eager")
    compiled = torch.compile(function, backend=counter, fullgraph=True, dynamic=True)
    try:
        for arguments in calls:
            compiled(*arguments)
    except (RuntimeError, AssertionError):
        return None
    return counter.frame_count


class Tracing(harness.FolderTest):
    def kinds(self, space):
        """By the number of the operator, what its warning says."""
        found = self.json("--select=needs-real-data,concrete-size")["diagnostics"]
        return {
            int(re.search(rf"`{space}::op(\d+)`", one["message"])[1]): next(
                word for word in ("needs", "raises", "pins") if word in one["message"]
            )
            for one in found
            if one["severity"] == "warning"
        }

    def judge_python(self, space, lines, binding):
        source = f'import torch\nlib = torch.library.Library("{space}", "DEF")\n'
        for at, line in enumerate(lines):
            source += f"""
def traced{at}(x, n):
    size = 4
    {line}
    return x.new_empty(size)
@torch.compile
def model{at}(x, n):
    return torch.ops.{space}.op{at}(x, n)
lib.define("op{at}(Tensor x, Tensor n) -> Tensor")
{binding.replace("#", str(at))}
"""
        self.write("ops.py", source)
        scope = {}
        exec(source.replace("@torch.compile\n", ""), scope)
        arguments = (torch.ones(4, requires_grad=space == "backward"), torch.tensor([4, 2]))
        failing = [
            at for at in range(len(lines)) if not compilations(scope[f"model{at}"], arguments)
        ]
        self.assertTrue(0 < len(failing) < len(lines))
        self.assertEqual(
            *([lines[at] for at in sorted(some)] for some in (self.kinds(space), failing))
        )

    REAL = 'lib.impl("op#", lambda x, n: x.new_zeros(4), "CPU")\n'

    def test_fake(self):
        binding = 'torch.library.register_fake("fake::op#", traced#, lib=lib)'
        constant = "size = int(torch.tensor(3) + 1)"
        self.judge_python("fake", [*listed(PYTHON_LINES), constant], self.REAL + binding)

    def test_meta_kernel(self):
        binding = 'lib.impl("op#", traced#, "Meta")'
        self.judge_python("meta", listed(PYTHON_LINES), self.REAL + binding)

    def test_composite_kernel(self):
        binding = 'lib.impl("op#", traced#, "CompositeImplicitAutograd")'
        self.judge_python("composite", listed(PYTHON_LINES), binding)

    def test_backward(self):
        binding = """
def backward#(ctx, grad):
    x, n = ctx.saved_tensors
    return grad + traced#(x, n), None
def keep#(ctx, inputs, output):
    ctx.save_for_backward(*inputs)
torch.library.register_fake("backward::op#", lambda x, n: x.new_empty(4), lib=lib)
torch.library.register_autograd("backward::op#", backward#, setup_context=keep#, lib=lib)
"""
        self.judge_python("backward", listed(BACKWARD_LINES), self.REAL + binding)

    def test_cpp(self):
        forms = [(line, key) for line in listed(CPP_LINES) for key in ("Meta", "Autograd")]
        functions, bindings = [], []
        for at, (line, key) in enumerate(forms):
            functions.append(
                f"at::Tensor traced{at}(const at::Tensor& x) {{ {line}; return real(x); }}"
            )
            bindings.append(f'm.def("op{at}(Tensor x) -> Tensor");')
            for bound, function in {"CPU": "real", "Meta": "real", key: f"traced{at}"}.items():
                bindings.append(f'm.impl("op{at}", c10::DispatchKey::{bound}, {function});')
        source = "\n".join([CPP_HEAD, *functions, "TORCH_LIBRARY(cpp, m) {", *bindings, "}"])
        self.write("ops.cpp", source)
        harness.build_with_libtorch(source, self.folder / "ops.so", "-shared", "-fPIC")
        torch.ops.load_library(self.folder / "ops.so")
        reported = self.kinds("cpp")
        for at, form in enumerate(forms):
            operator = getattr(torch.ops.cpp, f"op{at}")
            count = compilations(operator, [torch.ones(4, 5)], [torch.ones(6, 7)])
            expected = {None: ("needs", "raises"), 1: (None,), 2: ("pins",)}[count]
            self.assertIn(reported.get(at), expected, form)


harness.main()
