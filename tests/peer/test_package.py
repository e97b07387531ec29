"""Our Python package beside PyTorch."""

import sys
import unittest

import harness
from toolchain import succeed

torch = harness.require_torch()
sc = harness.require_package()

FIRST = """
import sys, schemacheck as sc
assert "torch" not in sys.modules
import torch
assert not sc.check(texts={"ops.txt": "f(Tensr x) -> ()"}, isolated=True).passed
print(sc.parse(torch.ops.aten.relu.default))
"""


class BesideTorch(unittest.TestCase):
    def test_imported_first(self):
        self.assertEqual(
            succeed(sys.executable, "-c", FIRST), "aten::relu(Tensor self) -> Tensor\n"
        )

    def test_imported_second(self):
        self.assertFalse(sc.check(texts={"ops.txt": "f(Tensr x) -> ()"}, isolated=True).passed)
        self.assertRaisesRegex(ValueError, "a release", sc.parse, "f() -> ()", torch="0.4")
        add = torch.ops.aten.add
        self.assertEqual(sc.parse(add.Tensor).torch_string, str(add.Tensor._schema))
        self.assertEqual(sc.parse(add.Tensor._schema), sc.parse(add.Tensor))
        self.assertRaisesRegex(TypeError, r"`aten\.add\.default`", sc.parse, add)

    def test_the_parts_of_the_registry_build_it_again(self):
        for schema in torch._C._jit_get_all_schemas():
            if "PyObject" not in str(schema):
                parsed = sc.parse(schema, "script")
                self.assertEqual(sc.parts_of(parsed).build(dialect="script"), parsed)


harness.main()
