"""The C library from a strict C99 program."""

import harness
import toolchain


class FromC(harness.FolderTest):
    def test_every_function(self):
        source, program = harness.ROOT / "tests/c_api/api.c", self.folder / "api"
        library = toolchain.link(toolchain.C_LIBRARY)
        toolchain.succeed(*toolchain.c_compiler(), source, "-o", program, *library)
        toolchain.succeed(program, toolchain.BUILD["version"])


harness.main()
