"""An index changes speed and never a result, so the output is the same with the indexes off."""

import os
import re

import harness

CASE_FILES = sorted((harness.ROOT / "tests/rules").glob("[fp]*/*.txt"))

BINDING = """\
at::Tensor drain_cpu(at::Tensor x);
TORCH_LIBRARY(lab, m) {
  m.def("drain(Tensor x) -> Tensor");
  m.impl("drain", &drain_cpu);
}
"""
REST = "(at::Tensor x) { x.zero_(); return x.clone(); }"
MACROS = f"""\
#define JOIN(a, b) a##b
#define DEFINE(name) at::Tensor name{REST}
#define DEFINE_CPU(name) at::Tensor name##_cpu{REST}
#define EACH(apply) apply(drain)
#define FILL_1(name) DEFINE(name##_cpu)
#define PICK(n) JOIN(FILL_, n)
#define define_all at::Tensor drain_cpu{REST}
#define KERNEL drain_cpu
#define NOTHING
#define LINKAGE(language) extern language
"""
HIDDEN_KERNELS = [
    "  DEFINE(drain_cpu)",
    "DEFINE_CPU(drain)",
    "DEFINE(JOIN(drain, _cpu))",
    "EACH(DEFINE_CPU)",
    "PICK(1)(drain)",
    "define_all",
    f"template void f<int>(int); template <class T> at::Tensor drain_cpu{REST}",
    f"template <bool B = (1 < 2)> at::Tensor drain_cpu{REST}",
    f"at::Tensor KERNEL{REST}",
    f"at::Tensor drain_cpu NOTHING {REST}",
    f"at::Tensor  // The old values.\ndrain_cpu /* = */ {REST}",
    f'LINKAGE("C++") {{ at::Tensor drain_cpu{REST} }}',
    f"void f() {{\n#if A\nif (a) {{\n#else\nif (b) {{\n#endif\n}} }}\nat::Tensor drain_cpu{REST}",
    f'PUSH_WARNINGS(all) extern "C++" {{ at::Tensor drain_cpu{REST} }}',
    f"#if 0\nvoid f() {{\n#endif\nat::Tensor drain_cpu{REST}",
    f"#if A\nat::Tensor other\n#else\nat::Tensor drain_cpu\n#endif\n{REST}",
    f'const char* s = R"(void f() {{)"; at::Tensor drain_cpu{REST}',
]


def projects(case_file):
    """The files of each case, with its fault and with its repair."""
    for case in re.split(r"(?m)^=== ", case_file.read_text())[1:]:
        for side in ("-|", "+|") if "\n+|" in case else ("-|",):
            files = {}
            for part in re.split(r"(?m)^--- ", case)[1:]:
                name, *lines = part.splitlines(keepends=True)
                kept = [line for line in lines if line[:2] == side or line[:2] not in ("-|", "+|")]
                files[name.strip()] = "".join(line.removeprefix(side) for line in kept)
            yield case.split()[0], files


class IndexTest(harness.FolderTest):
    def same_output(self, *arguments):
        flags = [*arguments, "--select=all", "--show-skipped", "--show-notes", "--format=short"]
        on = self.command(*flags)
        off = self.command(*flags, env={**os.environ, "SCHEMACHECK_NO_INDEX": "1"})
        self.assertEqual((on.returncode, on.stdout), (off.returncode, off.stdout))
        return on.stdout

    def test_every_case_of_the_rules(self):
        count = 0
        for case_file in CASE_FILES:
            for name, files in projects(case_file):
                count += 1
                for path, text in files.items():
                    self.write(f"{count}/{path}", text)
                with self.subTest(name):
                    self.same_output(str(count))
        self.assertGreater(count, 200)

    def test_a_kernel_is_found_however_it_is_spelt(self):
        self.write("binding.cpp", BINDING)
        self.write("macros.h", MACROS)
        for source in HIDDEN_KERNELS:
            self.write("kernel.cpp", f'#include "macros.h"\n{source}\n')
            for paths in (["."], ["binding.cpp", "kernel.cpp"]):
                with self.subTest(source, paths=paths):
                    self.assertIn("unmarked-write", self.same_output(*paths))

    def test_a_macro_with_many_definitions_has_the_one_that_is_included(self):
        self.write("binding.cpp", BINDING)
        for i in range(20):
            self.write(f"k{i}/ops.h", f"#define KERNEL {'drain_cpu' if i == 7 else f'other_{i}'}\n")
            self.write(f"k{i}/kernel.cpp", f'#include "ops.h"\nat::Tensor KERNEL{REST}\n')
        self.assertIn("unmarked-write", self.same_output("."))

    def test_a_block_may_come_from_a_macro_of_any_included_file(self):
        self.write("open.cu", "#define OPEN TORCH_LIBRARY(lab, m)\n")
        self.write("ops.cpp", '#include "open.cu"\nOPEN { m.def("f(int64_t n) -> ()"); }\n')
        self.assertIn("unknown-type", self.same_output("."))


if __name__ == "__main__":
    harness.main()
