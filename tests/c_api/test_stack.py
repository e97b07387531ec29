"""The deepest inputs fit the stack that docs/cpp-library.md states."""

import harness
import toolchain
from harness import attempt, succeed

USUAL_KIB, DEEPEST_KIB, PROJECT_KIB = 128, 512, 2048
NESTINGS = [("(", ")"), ("Dict(str,", ")"), ("Union(str[],", ")"), ("Future(", ")"), ("", "[]")]
BLOCK = 'TORCH_LIBRARY(lab, m) { m.def("f(Tensor x) -> Tensor", &f); }\n'
CUSTOM_OP = 'import torch\n@torch.library.custom_op("lab::g", mutates_args=())\n'


def schemas(depth):
    """Each starts with a blank, without which it is another text of the same schema."""
    for opening, closing in NESTINGS:
        for levels in (depth - 1, depth + 1):
            nested = f"{opening * levels}int{closing * levels}"
            yield f" f({nested} x) -> ({nested})"


def deep_sources():
    for levels in (90, 190, 10_000):
        for opening, closing in (("(", ")"), ("g(", ")"), ("x[", "]"), ("-", "")):
            nested = f"{opening * levels}x{closing * levels}"
            yield "ops.cpp", f"at::Tensor f(at::Tensor x) {{ return {nested}; }}\n{BLOCK}"
            function = f"def g(x: torch.Tensor) -> torch.Tensor:\n return {nested}\n"
            yield "ops.py", f"{CUSTOM_OP}{function}x = {nested}\n"
    chain = "".join(
        f"at::Tensor f{i}(at::Tensor x) {{ return f{i + 1}(x); }}\n" for i in range(999, -1, -1)
    )
    yield "ops.cpp", chain + BLOCK.replace("&f", "&f0")
    chain = "".join(f"def f{i}(x):\n torch.library.define(x, f{i + 1}(x))\n" for i in range(1000))
    yield "ops.py", f"import torch\n{chain}f0('lab::f')\n"


class Stack(harness.FolderTest):
    def setUp(self):
        super().setUp()
        self.program = self.folder / "stack"
        source, library = harness.ROOT / "tests/c_api/stack.c", toolchain.link(toolchain.C_LIBRARY)
        succeed(*toolchain.c_compiler(), source, "-o", self.program, *library, "-pthread")

    def test_one_schema(self):
        for kib, depth in ((USUAL_KIB, 64), (DEEPEST_KIB, 256)):
            for schema in schemas(depth):
                succeed(self.program, kib, depth, schema)

    def test_a_project(self):
        for name, text in deep_sources():
            succeed(self.program, PROJECT_KIB, 0, self.write(name, text))

    def test_too_small_a_stack_shows(self):
        self.assertEqual(attempt(self.program, 16, 256, next(schemas(256))).returncode, -11)


if __name__ == "__main__":
    harness.main()
