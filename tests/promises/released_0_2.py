"""A project as a user of version 0.2.0 had it, and the commands whose output is in 0.2.0/.

That folder has what the release wrote, its C header, and programs written against it. None of them
is ever written again.
"""

SETTINGS = """\
baseline = "baseline.json"
deny-warnings = true
require-schemas = true
show-notes = true
statistics = false
select = ["call-mismatch", "unknown-operator", "kernel-mismatch", "fake-mismatch", "unmarked-write",
  "no-effect", "misread-number", "aliased-return", "impl-without-def", "gradient-count"]
exclude = ["/vendor/"]
registry = ["vendor/host.txt"]
per-file-ignores = { "tests/" = ["calls"] }
namespaces = { "csrc/" = "_C" }

[[python-operators]]
function = "register_op"
name = "op_name"
kernel = "op_func"
namespace = "lab"
"""

FILES = {
    "csrc/ops.cpp": """\
at::Tensor blur(const at::Tensor& x, double radius);
void tick(at::Tensor& clock) { clock.add_(1); }

TORCH_LIBRARY(TORCH_EXTENSION_NAME, m) {
  m.def("blur(Tensor x, int radius) -> Tensor");
  m.def("tick(Tensor clock) -> ()");
  m.def("view(Tensor(a) x) -> Tensor(a)");
  m.def("crop(Tensor x, int64_t left, int64_t top) -> Tensor");
  m.impl("blur", torch::kCPU, &blur);
  m.impl("tick", torch::kCPU, &tick);
  m.impl("bulr", torch::kCUDA, &blur);
}
""",
    "lab/ops.py": """\
import torch
from elsewhere import register_op

@torch.library.custom_op("lab::scale", mutates_args=())
def scale(x: torch.Tensor, by: float) -> torch.Tensor:
    return x * by

@scale.register_fake
def _(x):
    return torch.empty_like(x)

def backward(ctx, grad):
    return grad, None, None

scale.register_autograd(backward)

def shift(x: torch.Tensor, by: int) -> torch.Tensor:
    return x + by

register_op(op_name="shift", op_func=shift)

def run(x):
    return torch.ops._C.blur(x), torch.ops._C.tcik(x), torch.ops.host.load(x, 1)
""",
    "tests/use.py": "import torch\ntorch.ops._C.blur()\n",
    "examples/ops.py": 'import torch\ntorch.library.define("lab::demo", "(Tensor x) -> Tensor")\n',
    "vendor/host.txt": "host::load(Tensor x) -> Tensor\n",
    "ops.txt": "lab::hash(Tensor keys, int seed=0x2A) -> Tensor\nlab::log(Tensor x) -> ()\n",
    "schemacheck.toml": SETTINGS,
}

RUNS = [
    ("snapshot.txt", 1, ["list"]),
    ("list.json", 1, ["list", "--format=json"]),
    ("check.json", 1, ["--format=json", "--baseline", "", "--statistics", "--show-skipped"]),
]
