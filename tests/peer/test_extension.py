"""An extension that uses <schemacheck/torch.hpp> and the kernels of the C++ example, in PyTorch."""

import ctypes
import locale
import os
import shutil

import harness
import toolchain
from toolchain import succeed

torch = harness.require_torch()

MORE_SCHEMAS = """\
lab::drop(Tensor x, float p=0.5) -> Tensor
lab::fill.out(Tensor? mask, SymInt[] size, str mode, ScalarType? dtype, *, Tensor(a!) out) -> ()
lab::split(Tensor x, Device device, int? parts) -> (Tensor[], float, str)
"""
EXTENSION = """\
#include <torch/library.h>
#include <schemacheck/torch.hpp>
#include "kernels.hpp"

template <typename Signature> struct Unwritten;
template <typename Result, typename... Parameters> struct Unwritten<Result(Parameters...)> {
  static Result call(Parameters...) { throw std::logic_error("the kernel ran"); }
};

TORCH_LIBRARY(lab, m) {
  m.def("libtorch_drop(Tensor x, float p=0.5) -> Tensor");
%s
}

extern "C" const char* refusal(const char* text) {
  static std::string message;
  try {
    schemacheck::torch_schema(text);
    message.clear();
  } catch (const c10::Error& error) {
    message = error.what_without_backtrace();
  }
  return message.c_str();
}
"""


class Extension(harness.FolderTest):
    def write_sources(self):
        listed = harness.run("list", harness.ROOT / "examples/ops.txt").stdout + MORE_SCHEMAS
        example = harness.BUILD_DIR / "tests/kernel_declarations"
        self.write("kernels.hpp", succeed(example, input=listed))
        lines = []
        for schema in listed.splitlines():
            name = schema.removeprefix("lab::").partition("(")[0]
            kernel = f"&Unwritten<decltype({name.replace('.', '_')}_kernel)>::call"
            lines += [f'm.def(schemacheck::torch_schema("{schema}"));']
            lines += [f'm.impl("{name}", c10::DispatchKey::CPU, {kernel});']
        self.write("extension.cpp", EXTENSION % "\n".join(lines))

    def build(self):
        prefix = os.environ["SCHEMACHECK_TORCH_PREFIX"]
        # With no path of the checkout in the command, the compiler's cache serves any checkout.
        shutil.copytree(harness.ROOT / "include", self.folder / "include")
        compiler = [*toolchain.BUILD["launcher"].split(), toolchain.BUILD["cxx"]]
        flags = ["-std=c++20", "-fPIC", "-Iinclude", "-idirafter", f"{prefix}/include"]
        succeed(*compiler, *flags, "-c", "extension.cpp", cwd=self.folder)
        libraries = toolchain.link(toolchain.CXX_LIBRARY)
        libraries += [f"-L{prefix}/lib", "-ltorch_cpu", "-lc10"]
        succeed(compiler[-1], "-shared", "extension.o", *libraries, "-o", "lab.so", cwd=self.folder)

    def load_under_a_decimal_comma(self):
        succeed("localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.folder / "de_DE")
        os.environ["LOCPATH"] = str(self.folder)
        locale.setlocale(locale.LC_ALL, "de_DE")
        self.addCleanup(locale.setlocale, locale.LC_ALL, "C")
        return ctypes.CDLL(self.folder / "lab.so")

    def test_extension(self):
        self.write_sources()
        self.build()
        extension = self.load_under_a_decimal_comma()  # a kernel that does not fit would abort
        lab = torch.ops.lab
        self.assertEqual(lab.drop.default._schema.arguments[1].default_value, 0.5)
        self.assertEqual(lab.libtorch_drop.default._schema.arguments[1].default_value, 0)
        with self.assertRaisesRegex(RuntimeError, "the kernel ran"):
            lab.blur(torch.ones(1))

        extension.refusal.restype = ctypes.c_char_p
        self.assertEqual(
            extension.refusal(b"f(int64_t n) -> ()").decode(),
            "cannot parse the schema `f(int64_t n) -> ()`\n"
            "error[unknown-type] at byte 2: unknown type `int64_t`\n  help: write `int`",
        )
        unknown = extension.refusal(b"f(__torch__.torch.classes.lab.Queue q) -> ()")
        self.assertIn(b"`__torch__.torch.classes.lab.Queue` is not registered", unknown)


harness.main()
