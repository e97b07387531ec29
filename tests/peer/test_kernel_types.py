"""Loads every pairing of some kernels and schemas into libtorch, and compares the verdicts."""

import itertools
import os
import subprocess
from pathlib import Path

import harness

harness.require_torch()
PREFIX = Path(os.environ["SCHEMACHECK_TORCH_PREFIX"])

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
int main() { %s }
"""


class KernelTypes(harness.FolderTest):
    def verdicts_of_pytorch(self):
        signatures = ", ".join(f'"{signature}"' for signature in SIGNATURES)
        loads = "".join(
            f'load([](torch::Library& m) {{ m.impl("op", &kernel{i}); }});\n'
            for i in range(len(KERNELS))
        )
        source = self.write("loader.cpp", LOADER % (DEFINITIONS, signatures, loads))
        program, lib = self.folder / "loader", PREFIX / "lib"
        flags = ["-std=c++20", "-O0", "-w", "-idirafter", PREFIX / "include"]
        libraries = [f"-L{lib}", f"-Wl,-rpath,{lib}", "-ltorch_cpu", "-lc10"]
        subprocess.run(["g++", *flags, source, "-o", program, *libraries], check=True)
        return subprocess.run([program], capture_output=True, check=True, text=True).stdout.split()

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
        theirs, ours = self.verdicts_of_pytorch(), self.verdicts_of_command()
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


harness.main()
