"""The C library from strict C99 programs. tests/promises has the one for its first functions."""

import harness
import toolchain


class FromC(harness.FolderTest):
    def run_program(self, name):
        source, program = harness.ROOT / "tests/c_api" / name, self.folder / "program"
        library = toolchain.link(toolchain.C_LIBRARY)
        toolchain.succeed(*toolchain.c_compiler(), source, "-o", program, *library)
        toolchain.succeed(program, cwd=self.folder)

    def test_rules_registries_and_calls(self):
        self.run_program("registries.c")

    def test_display_and_verdicts(self):
        self.run_program("display.c")

    def test_projects(self):
        self.write("csrc/ops.cpp", 'TORCH_LIBRARY(lab, m) { m.def("f(int n=0x10) -> Tensor"); }\n')
        self.run_program("projects.c")


harness.main()
