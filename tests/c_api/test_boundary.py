"""The libraries in hosts that are built differently, or that have no memory left."""

import json
import re
import sys

import harness
import toolchain
from toolchain import C_LIBRARY, succeed, symbols

HERE = harness.ROOT / "tests/c_api"


class Boundary(harness.FolderTest):
    def build(self, *command):
        succeed(*command, "-o", self.folder / "host", *toolchain.link(C_LIBRARY))
        return self.folder / "host"

    def test_exports_are_the_functions_of_the_header(self):
        header = (harness.ROOT / "include/schemacheck/schemacheck.h").read_text()
        declared = re.findall(r"\b(schemacheck_\w+)\(", header)
        self.assertCountEqual(symbols(C_LIBRARY, "--dynamic", "--defined-only"), declared)
        self.assertRegex(succeed("readelf", "-d", C_LIBRARY), r"\[libschemacheck_c\.so\.\d")

    def test_a_host_cannot_replace_any_cpp_symbol(self):
        # This host exports a trap under the name of each one that the library has or imports.
        names = {name.split("@")[0] for name in symbols(C_LIBRARY) if name.startswith("_Z")}
        self.assertGreater(len(names), 100)
        aliases = "".join(f'__asm__(".globl {name}; .set {name}, trap");\n' for name in names)
        traps = self.write("traps.c", "void trap(void) { __builtin_trap(); }\n" + aliases)
        host = self.build(
            *toolchain.c_compiler(),
            "-rdynamic",
            harness.ROOT / "tests/promises/released/program.c",
            traps,
        )
        self.assertLessEqual(names, set(symbols(host, "--dynamic", "--defined-only")))
        succeed(host, toolchain.BUILD["version"])

    def test_old_abi_host_parses_before_main(self):
        flags = ["-std=c++11", "-D_GLIBCXX_USE_CXX11_ABI=0", "-rdynamic"]
        host = self.build(*toolchain.cxx_compiler(), *flags, HERE / "static_constructor.cpp")
        expected = "lab::blur(Tensor x, int radius=1) -> Tensor\nunknown type `Tensr`\n"
        self.assertEqual(succeed(host), expected)

    def test_ctypes(self):
        example = harness.ROOT / "examples/with_ctypes.py"
        printed = succeed(sys.executable, example, C_LIBRARY, "f(int n=Mean)->()", "f(Tensr x)->()")
        expected = "f(int n=1) -> ()\nunknown-type at byte 2: unknown type `Tensr`\n"
        self.assertEqual(printed, expected)

    def test_each_allocation_fails_in_turn(self):
        schemas = [
            "lab::f(Tensor(b!) x, int n=0x10, int n=1.5, int[] size=[1, 2]) -> Tensor(c)",
            "f(Union(int, str, Tensor[])? u, Dict(str, Tensor(a!)) d, str s='a\\tb') -> None",
            "f(lab.queues.PriorityQueue q, Tensor(a|b -> *)[] from, Device d='cuda:1') -> ...",
            "f(" + ", ".join(f"Tensor(a{i})? argument{i}=None" for i in range(100)) + ") -> ()",
            "f(const at::Tensor& x, Optional[int] n=none, bool b=true,) => Tensr",
            "f(Tensor x\N{FULLWIDTH COMMA} str s=\N{LEFT DOUBLE QUOTATION MARK}a\n -> (Tensor",
            "",
        ]
        host = self.build(*toolchain.c_compiler(), HERE / "out_of_memory.c")
        failures = int(succeed(host, *schemas))
        self.assertGreater(failures, 200)
        print(f"{failures} runs ran out of memory")

    def test_each_allocation_of_a_project_fails_in_turn(self):
        self.write(
            "lab/ops.cpp",
            "void fill(at::Tensor& x, double n) { x.zero_(); }\n"
            'TORCH_LIBRARY(lab, m) { m.def("fill(Tensor x, int n) -> ()");\n'
            '  m.impl("fill", fill); }\n',
        )
        self.write("lab/use.py", "import torch\ntorch.ops.lab.fill(x)\n")
        self.write("lab/ops.yaml", "- func: lab::pad(int n=0x10) -> Tensor\n")
        host = self.build(*toolchain.c_compiler(), HERE / "project_out_of_memory.c")
        failures, report = succeed(host, self.folder / "lab").split("\n", 1)
        self.assertGreater(int(failures), 200)
        codes = {found["code"] for found in json.loads(report)["diagnostics"]}
        expected = "kernel-mismatch unmarked-write call-mismatch misread-number duplicate-argument"
        self.assertEqual(codes, set(expected.split()))

    def test_cpp_library_does_not_link_with_another_abi(self):
        code = '#include <schemacheck/parse.hpp>\nint main() { return !schemacheck::parse(""); }'
        command = [*toolchain.cxx_compiler(), self.write("host.cpp", code), "-o", self.folder / "a"]
        command += toolchain.link(toolchain.CXX_LIBRARY)
        tags = {
            "-D_GLIBCXX_USE_CXX11_ABI=0": "libstdcxx_old",
            "-D_GLIBCXX_DEBUG": "libstdcxx_debug",
        }
        for flag, tag in tags.items():
            result = toolchain.attempt(*command, flag)
            self.assertNotEqual(result.returncode, 0)
            self.assertRegex(result.stdout, rf"undefined .*schemacheck::parse.*abi:{tag}")


harness.main()
