"""Loads every pairing of some kernels and schemas into libtorch, and compares the verdicts."""

import functools
import itertools
import os
import resource
import signal
import subprocess
import tempfile
from pathlib import Path

import harness

torch = harness.require_torch()

PARAMETERS = [
    "",
    "const at::Tensor& a",
    "at::Tensor& a",
    "c10::DispatchKeySet keys, at::Tensor a",
    "const std::optional<at::Tensor>& a",
    "at::TensorList a",
    "const at::ITensorListRef& a",
    "const c10::List<std::optional<at::Tensor>>& a",
    "int64_t a",
    "c10::DeviceIndex a",
    "double a",
    "bool a",
    "const at::Scalar& a",
    "c10::complex<double> a",
    "std::string a",
    "std::string_view a",
    "at::ScalarType a",
    "std::optional<at::ScalarType> a",
    "at::Layout a",
    "at::MemoryFormat a",
    "at::Device a",
    "at::Storage a",
    "at::Stream a",
    "at::QScheme a",
    "at::Generator a",
    "std::optional<at::Generator> a",
    "c10::IValue a",
    "at::IntArrayRef a",
    "std::vector<int64_t> a",
    "std::array<bool, 2> a",
    "at::OptionalIntArrayRef a",
    "std::optional<int64_t> a",
    "c10::Dict<std::string, at::Tensor> a",
    "std::tuple<int64_t, double> a",
    "c10::SymBool a",
    "c10::SymInt a",
    "const c10::SymInt& a",
    "std::optional<c10::SymInt> a",
    "const std::optional<c10::SymInt>& a",
    "c10::SymIntArrayRef a",
    "std::vector<c10::SymInt> a",
    "at::OptionalSymIntArrayRef a",
    "std::optional<c10::SymIntArrayRef> a",
    "c10::SymInt a, int64_t b",
    "c10::SymInt a, const c10::SymInt& b",
    "int64_t a, int64_t b",
    "std::vector<std::vector<c10::SymInt>> a",
    "std::vector<std::optional<c10::SymInt>> a",
    "std::vector<std::vector<int64_t>> a",
]
RETURNS = [
    "at::Tensor",
    "std::tuple<at::Tensor>",
    "std::tuple<at::Tensor, at::Tensor>",
    "std::vector<at::Tensor>",
    "int64_t",
    "c10::SymInt",
]
ARGUMENT_TYPES = """
    Tensor Tensor(a!) Tensor? Tensor[] Tensor?[] int int? int[] int[2] int[]? float bool bool[3]
    Scalar complex str ScalarType ScalarType? Layout MemoryFormat Device Storage Stream QScheme
    Generator Generator? Any Dict(str,Tensor) (int,float) SymBool SymInt SymInt? SymInt[] SymInt[]?
    SymInt[][] SymInt?[] int[][]
"""
RETURN_TYPES = "() None Tensor (Tensor,Tensor) ((Tensor,Tensor)) Tensor[] int SymInt"

KERNELS = [f"void kernel{i}({p})" for i, p in enumerate(PARAMETERS)]
KERNELS += [f"{r} kernel{i}()" for i, r in enumerate(RETURNS, len(KERNELS))]
SIGNATURES = [f"({t} a) -> ()" for t in ARGUMENT_TYPES.split()] + [
    f"() -> {t}" for t in RETURN_TYPES.split()
]
SIGNATURES += [f"({a} a, {b} b) -> ()" for a in ("int", "SymInt") for b in ("int", "SymInt")]
DEFINITIONS = "".join(f"{kernel} {{ std::abort(); }}\n" for kernel in KERNELS)
PAIRS = list(itertools.product(range(len(KERNELS)), SIGNATURES))

LOADER = """
#include <ATen/core/Tensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/library.h>
#include <cstdio>
%s
void load(void (*bind)(torch::Library&)) {
  for (const char* signature : {%s}) {
    torch::Library library(torch::Library::FRAGMENT, "peer", std::nullopt, "", 0);
    library.def((std::string("op") + signature).c_str());
    try {
      bind(library);
      std::puts("loads");
    } catch (const c10::Error&) {
      std::puts("refused");
    }
  }
}
void infer(void (*define)(torch::Library&)) {
  torch::Library library(torch::Library::FRAGMENT, "peer", std::nullopt, "", 0);
  try {
    define(library);
    const auto op = c10::Dispatcher::singleton().findSchemaOrThrow("peer::op", "");
    std::puts(toString(op.schema()).c_str());
  } catch (const c10::Error&) {
    std::puts("refused");
  }
}
int main() { %s }
"""


@functools.cache
def lines_of_libtorch():
    """For each kernel its verdict on each signature, and then the schemas that are inferred."""
    signatures = ", ".join(f'"{signature}"' for signature in SIGNATURES)
    calls = "".join(
        f'{function}([](torch::Library& m) {{ m.{method}("op", &kernel{i}); }});\n'
        for function, method in (("load", "impl"), ("infer", "def"))
        for i in range(len(KERNELS))
    )
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "loader"
        harness.build_with_libtorch(LOADER % (DEFINITIONS, signatures, calls), program)
        return subprocess.check_output([program], text=True).splitlines()


class KernelTypes(harness.FolderTest):
    def verdicts_of_command(self):
        lines = [
            f'm.def("op{n}{s}"); m.impl("op{n}", &kernel{k});' for n, (k, s) in enumerate(PAIRS)
        ]
        self.write("ops.cpp", DEFINITIONS + "\n".join(["TORCH_LIBRARY(peer, m) {", *lines, "}"]))
        found = self.findings("ops.cpp", "--select=parse,kernel-mismatch")
        self.assertEqual({code for code, *_ in found}, {"kernel-mismatch"})
        refused = {line - len(KERNELS) - 2 for _, _, line, _ in found}
        return ["refused" if n in refused else "loads" for n in range(len(PAIRS))]

    def test_the_command_refuses_what_pytorch_refuses(self):
        theirs, ours = lines_of_libtorch()[: len(PAIRS)], self.verdicts_of_command()
        self.assertEqual(len(theirs), len(PAIRS))
        self.assertGreater(theirs.count("loads"), len(KERNELS))
        differences = [
            f"{KERNELS[kernel]} for {signature}: PyTorch says {verdict}"
            for (kernel, signature), verdict, our_verdict in zip(PAIRS, theirs, ours)
            if verdict != our_verdict
        ]
        self.assertEqual(differences, [])
        by_reference = PAIRS.index((PARAMETERS.index("const c10::SymInt& a"), "(SymInt a) -> ()"))
        self.assertEqual(theirs[by_reference], "refused")
        print(f"{len(PAIRS)} pairs, of which {theirs.count('loads')} load")

    def test_a_bare_name_gets_the_schema_that_libtorch_infers(self):
        lines = "".join(f'm.def("op{i}", &kernel{i});\n' for i in range(len(KERNELS)))
        self.write("ops.cpp", f"{DEFINITIONS}TORCH_LIBRARY(peer, m) {{\n{lines}}}")
        listed = {s["name"]: s["torch_string"] for s in self.json("list", "ops.cpp")["schemas"]}
        ours = [listed[f"peer::op{i}"].replace(f"op{i}", "op") for i in range(len(KERNELS))]
        for _, _, line, _ in self.findings("ops.cpp", "--select=kernel-mismatch"):
            ours[line - len(KERNELS) - 2] = "refused"
        theirs = lines_of_libtorch()[len(PAIRS) :]
        self.assertEqual(len(theirs), len(KERNELS))
        self.assertEqual(ours, theirs)


BOXED_TYPES = [
    "Tensor",
    "std::optional<Tensor>",
    "int64_t",
    "int",
    "bool",
    "double",
    "float",
    "std::string",
    "std::optional<int64_t>",
    "std::optional<double>",
    "std::vector<int64_t>",
    "std::vector<double>",
    "torch::headeronly::IntHeaderOnlyArrayRef",
]
# A value of each schema type, with the digest that a kernel which reads it rightly returns.
SAMPLES = {
    "Tensor": (torch.zeros(7), 7),
    "Tensor?": (torch.zeros(7), 7),
    "int": (258, 258),
    "SymInt": (258, 258),
    "bool": (True, 1),
    "float": (2.5, 2.5),
    "str": ("abcde", 5),
    "int?": (258, 258),
    "float?": (2.5, 2.5),
    "int[]": ([3, 258], 258),
    "float[]": ([3.0, 2.5], 2.5),
}
BOXED_PAIRS = list(itertools.product(range(len(BOXED_TYPES)), SAMPLES))
BOXED_KERNELS = """
#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/tensor.h>
using torch::stable::Tensor;
double digest(double a) { return a; }
double digest(const Tensor& a) { return a.numel(); }
double digest(const std::string& a) { return a.size(); }
double digest(torch::headeronly::IntHeaderOnlyArrayRef a) { return a.back(); }
template <class T> double digest(const std::vector<T>& a) { return a.back(); }
template <class T> double digest(const std::optional<T>& a) { return digest(a.value()); }
"""


def reads_rightly(op, value, digest):
    """Calls in a process of its own, since a misread pointer may end it."""
    child = os.fork()
    if child == 0:
        try:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            os.close(2)
            signal.alarm(10)
            os._exit(int(op(value) != digest))
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0


class StableAbi(harness.FolderTest):
    def test_the_command_reports_what_a_boxed_kernel_misreads(self):
        source = BOXED_KERNELS + "".join(
            f"double kernel{k}({t} a) {{ return digest(a); }}\n" for k, t in enumerate(BOXED_TYPES)
        )
        source += "STABLE_TORCH_LIBRARY(boxed, m) {\n"
        source += "".join(
            f'm.def("op{n}({s} a) -> float");' for n, (_, s) in enumerate(BOXED_PAIRS)
        )
        source += "}\nSTABLE_TORCH_LIBRARY_IMPL(boxed, CompositeExplicitAutograd, m) {\n"
        first_line = source.count("\n") + 1
        for n, (k, _) in enumerate(BOXED_PAIRS):
            source += f'm.impl("op{n}", TORCH_BOX(&kernel{k}));\n'
        self.write("ops.cpp", source + "}")
        harness.build_with_libtorch(source + "}", self.folder / "boxed.so", "-shared", "-fPIC")
        torch.ops.load_library(self.folder / "boxed.so")

        found = self.findings("ops.cpp", "--select=parse,kernel-mismatch")
        ours = {BOXED_PAIRS[line - first_line] for _, _, line, _ in found}
        theirs = {
            (k, s)
            for n, (k, s) in enumerate(BOXED_PAIRS)
            if not reads_rightly(getattr(torch.ops.boxed, f"op{n}"), *SAMPLES[s])
        }
        self.assertEqual([(BOXED_TYPES[k], s, (k, s) in ours) for k, s in ours ^ theirs], [])
        self.assertIn((BOXED_TYPES.index("int64_t"), "float"), theirs)
        self.assertNotIn((BOXED_TYPES.index("int"), "int"), theirs)


harness.main()
