"""A project as a user of version 0.1.0 had it, and the commands whose output is in stored/.

The files in stored/ come from that version, and released/ has its C header and programs written
against it. None of them is ever written again.
"""

SETTINGS = """\
format = "short"
dialect = "library"
torch = "2.4..2.14"
select = ["correctness", "compile", "registration", "kernel"]
extend-select = ["prefer-symint"]
ignore = ["no-effect"]
exclude = ["vendor/", "/generated/*.cpp"]
deny-warnings = true
unsafe-fixes = false
show-skipped = false
color = "never"
jobs = 2
python-wrappers = ["define_op"]
opaque-types = []
max-findings = 50
max-union-members = 64
max-file-bytes = 1000000
max-schema-bytes = 4096
max-depth = 8
max-repeat = 16

[[allow-breaking]]
operator = "lab::legacy_*"
changes = ["operator-removed"]
reason = "deprecated"
expires = 2999-06-30
"""

FILES = {
    "csrc/ops.cpp": """\
#include <torch/library.h>

at::Tensor blur(const at::Tensor& x, double radius) { return x.clone(); }

TORCH_LIBRARY(lab, m) {
  m.def("blur(Tensor x, int radius=1) -> Tensor");
  m.def("hash(Tensor keys, int seed=0x2A) -> Tensor");
  m.def("pool.out(Tensor x, SymInt[2] size=3, *, Tensor(a!) out) -> Tensor(a!)");
  m.def("pad(Tensor x, int width=1.5) -> Tensor");  // schemacheck: ignore[default-type]
#ifdef WITH_CUDA
  m.def("scale(Tensor x, float by, int stream) -> Tensor");
#else
  m.def("scale(Tensor x, float by) -> Tensor");
#endif
}

TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("blur", &blur); }
""",
    "lab/ops.py": """\
import torch
from elsewhere import define_op

lib = torch.library.Library("lab", "FRAGMENT")
lib.define("crop(Tensor x, str mode='é\\\\t', bool wrap=1) -> (Tensor a, Tensor b)")
torch.library.define("lab::mix", "(Tensor(a!)[] xs, Scalar alpha=1e-5) -> ()")
define_op("lab::wrapped(Tensor x, Tensor x) -> Tensor")
""",
    "vendor/ops.cpp": 'TORCH_LIBRARY(other, m) { m.def("f(Tensr x) -> Tensor"); }\n',
    "generated/ops.cpp": 'TORCH_LIBRARY(made, m) { m.def("f(Tensr x) -> Tensor"); }\n',
    "native_functions.yaml": "- func: soften(Tensor self, int[2] size=[1,2]) -> Tensor\n",
    "mistakes.txt": """\
# mistakes
lab::a(int64_t n) -> Tensor
lab::b(Tensor x,
  bool b=true) -> ()
""",
    "old.txt": """\
lab::blur(Tensor x, int radius=1) -> Tensor
lab::crop(Tensor x) -> Tensor
lab::legacy_blur(Tensor x) -> Tensor
lab::resize(Tensor x) -> Tensor
""",
    "new.txt": """\
lab::blur(Tensor x, int radius=2) -> Tensor
lab::crop(Tensor x, bool wrap=False) -> Tensor
lab::sharpen(Tensor x) -> Tensor
""",
    "schemacheck.toml": SETTINGS,
}

EVERY_FLAG = """--isolated --dialect=script --torch=2.8 --select=correctness --ignore=default-type
    --extend-select=none-return --exclude=vendor/ --deny-warnings --unsafe-fixes --show-skipped
    --color=never --jobs=1 --python-wrappers=define_op --opaque-types=lab.Queue --max-findings=1
    --max-union-members=8 --max-file-bytes=100000 --max-schema-bytes=999 --max-depth=4
    --max-repeat=4 --stdin-filename=input.txt"""

# The stored file, the exit status and the arguments.
RUNS = [
    ("snapshot.txt", 0, ["list", "csrc", "lab", "native_functions.yaml"]),
    ("check.json", 1, ["check", "--format=json", ".", "mistakes.txt"]),
    ("flags.json", 1, ["--format=json", *EVERY_FLAG.split(), "csrc", "lab", "mistakes.txt"]),
    ("list.json", 0, ["list", "--format=json", "csrc", "lab"]),
    ("diff.json", 1, ["diff", "--format=json", "--forward", "old.txt", "new.txt"]),
]
