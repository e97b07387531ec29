"""Our Python package beside PyTorch."""

import json
import os
import sys
import unittest
import warnings
from pathlib import Path

import harness
import test_inferred_schemas as signatures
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

# What PyTorch prints in a form that it refuses or misreads.
MISPRINTED = r"""
f(Tensor! x, Tensor!? y, Tensor![] z, int! n) -> ()
f(int[] k=[1, 1], int[3] m=[2, 2], int[2] n=3, int[] e=[], SymInt[] s=[1, 1]) -> ()
f(Device d="cpu", Device e="cuda:1", Device? o="cpu", Scalar s="a, b=(c)", int n=1) -> ()
f(Tensor(a!)?[] x, Tensor!?[] y, Tensor(b)?[]? z) -> Tensor(b)?[]
f(str s="é\015\001 t=\"\\", str? t='($0! -> )', str u="[](a)[") -> ()
f(complex z=-2j, complex[] w=[1j, -1e-5j], float eps=1e-5, float[] p=[1, 1]) -> ()
f(Union(Scalar, Tensor) x, Union(int, float, complex, str) y, Union(Scalar, int[]) z) -> ()
f(Tensor[](a)[] x, Tensor(b|*) y, int[2000] n=1, float m=Mean, float t=0x1p-1074) -> Tensor a
""".strip().splitlines()


def recorded_schemas():
    folder = Path(os.environ["SCHEMACHECK_REFERENCE_DATA"])
    for path in sorted(folder.glob("registries/*.txt")):
        yield from path.read_text().splitlines()
    for path in folder.glob("cases/edge-cases.jsonl"):
        yield from (json.loads(line)["schema"] for line in path.read_text().splitlines())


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
            parsed = sc.parse(schema)
            again = sc.parts_of(parsed).build(dialect="script", opaque_types=["PyObject"])
            self.assertEqual(again, parsed)

    def test_the_release_as_pytorch_spells_it(self):
        self.assertEqual(sc.parse("f() -> ()", torch=torch.__version__).name, "f")


class LiveOperators(unittest.TestCase):
    def test_defined_operators(self):
        library = torch.library.Library("live", "DEF")
        for number, text in enumerate(MISPRINTED):
            library.define(f"f{number}{text[1:]}")
            expected = sc.parse(f"live::f{number}{text[1:]}", max_repeat=2000)
            self.assertEqual(sc.parse(getattr(torch.ops.live, f"f{number}").default), expected)

    def test_recorded_schemas(self):
        equal, untold = 0, []
        for text in [*MISPRINTED, "f(Tensor(a)[](b)[] x) -> ()", *recorded_schemas()]:
            try:
                live, expected = torch._C.parse_schema(text), sc.parse(text, "script")
            except Exception:
                continue
            try:
                if "$" in str(live) and "$0" not in str(live):
                    continue  # a `!` that PyTorch drops took the first number, which means nothing
                self.assertEqual(sc.parse(live), expected, text)
                equal += 1
            except UnicodeDecodeError:  # PyTorch's own, for a default that is not UTF-8
                self.assertIn("\\3", text)
            except ValueError as error:
                self.assertIn("inside a list of lists", str(error), text)
                untold.append(text)
        print(f"{equal} are equal; PyTorch does not tell {untold}")
        self.assertIn("f(Tensor(a)[](b)[] x) -> ()", untold)
        self.assertEqual([text for text in untold if text.count("[]") < 2], [])

    def test_tags(self):
        for tags in ([torch.Tag.out], torch.Tag.out, {torch.Tag.pointwise, "out"}):
            found = sc.validate("f(Tensor x) -> Tensor", tags=tags)
            self.assertEqual([one.code for one in found], ["tag-mismatch"])
        self.assertEqual(sc.validate(torch.ops.aten.add.out), [])
        found = sc.validate(torch.ops.aten.add.out, tags=[torch.Tag.inplace])
        self.assertEqual([one.code for one in found], ["tag-mismatch"])

    def test_a_custom_op(self):
        @torch.library.custom_op("live::fill", mutates_args=["x"])
        def fill(x: torch.Tensor, y: torch.Tensor, mode: str = "a") -> None: ...

        expected = '%s(Tensor(a0!) x, Tensor y, str mode="a") -> ()'
        self.assertEqual(sc.parse(fill).text, expected % "live::fill")
        self.assertEqual(sc.infer_schema(fill).text, expected % "live::fill")
        self.assertEqual(sc.infer_schema(fill, name="g").text, expected % "g")
        self.assertTrue(sc.infer_schema(fill, mutates_args=["y"]).arguments[1].is_write)

    def test_generated_functions(self):
        warnings.simplefilter("ignore")
        torch._logging.set_logs(all=50)
        accepted = 0
        for header in ("", "from __future__ import annotations\n"):
            generator, scope = signatures.Generator(1, bool(header)), {}
            exec(header + signatures.PRELUDE, scope)
            for _ in range(600):
                definition, call = generator.line_pair("lab", 1)
                try:
                    exec(header + definition, scope)
                except Exception:
                    continue
                options = eval(f"dict({call.partition('infer_schema(f1, ')[2][:-1]}", scope)
                if "tags" in options or options["mutates_args"] in ("out", "x", ""):
                    continue  # here a str names one parameter
                try:
                    text = torch.library.infer_schema(scope["f1"], op_name="f1", **options)
                    torch._C.parse_schema(text, False)
                except Exception:
                    with self.assertRaises(sc.SchemaError, msg=definition):
                        sc.infer_schema(scope["f1"], **options)
                else:
                    self.assertEqual(sc.infer_schema(scope["f1"], **options).source, text)
                    accepted += 1
        self.assertGreater(accepted, 300)


harness.main()
