"""Programs written against versions 0.1.0 and 0.2.0 still compile and run."""

from pathlib import Path

import harness
import toolchain
from toolchain import BUILD, C_LIBRARY, succeed

RELEASED = Path(__file__).with_name("released")


class Programs(harness.FolderTest):
    def run_c_program(self, *flags):
        compiler, *usual = toolchain.c_compiler()
        command = [compiler, *flags, *usual, RELEASED / "program.c"]
        succeed(*command, "-o", self.folder / "program", *toolchain.link(C_LIBRARY))
        succeed(self.folder / "program", BUILD["version"])
        return succeed(*command, "-M", "-Wno-unused-command-line-argument")

    def test_c_with_the_current_header(self):
        self.run_c_program()

    def test_c_with_the_released_header(self):
        included = self.run_c_program(f"-I{RELEASED}")
        self.assertIn("released/schemacheck/schemacheck.h", included)
        self.assertIn("[libschemacheck_c.so.0.1]", succeed("readelf", "-d", C_LIBRARY))

    def test_cpp(self):
        succeed(harness.BUILD_DIR / "tests/released_program")


class Programs02(harness.FolderTest):
    stored = RELEASED.with_name("0.2.0")

    def build_and_run(self, *command):
        succeed(*command, "-o", self.folder / "program")
        succeed(self.folder / "program", cwd=self.folder)

    def test_c_with_the_current_and_the_released_header(self):
        self.write("csrc/ops.cpp", 'TORCH_LIBRARY(lab, m) { m.def("f(int n=0x10) -> Tensor"); }\n')
        compiler, *usual = toolchain.c_compiler()
        for name in ("registries.c", "projects.c"):
            for flags in ([], [f"-I{self.stored}"]):
                with self.subTest(name=name, flags=flags):
                    library = toolchain.link(C_LIBRARY)
                    self.build_and_run(compiler, *flags, *usual, self.stored / name, *library)

    def test_cpp(self):
        source = self.stored / "manual.cpp"
        self.build_and_run(*toolchain.cxx_compiler(), source, *toolchain.CHECKER_LIBRARIES)


harness.main()
