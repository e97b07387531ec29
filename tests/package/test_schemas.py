"""The Python package, on one schema."""

import copy
import dataclasses
import doctest
import gc
import inspect
import pickle
import random
import unittest

import harness

sc = harness.require_package()

POOL = "lab::pool.out( Tensor x,SymInt[2] size=0x3,*,Tensor(a!) out )->Tensor(a!)"


def scale(by: float, sizes: list[int], *, clip: bool = True) -> int:
    raise NotImplementedError


class Parsing(unittest.TestCase):
    def test_attributes_are_the_json_keys(self):
        schema = sc.parse(POOL)
        (listed,) = harness.run_json("list", "-", stdin=POOL)["schemas"]
        for key in ("name", "overload", "text", "torch_string", "is_vararg", "is_varret"):
            self.assertEqual(getattr(schema, key), listed[key])
        for key in ("arguments", "returns"):
            self.assertEqual(list(map(dataclasses.asdict, getattr(schema, key))), listed[key])
        self.assertEqual(repr(schema), f"<Schema {schema}>")

    def test_a_refusal_has_placed_diagnostics(self):
        with self.assertRaises(sc.SchemaError) as raised:
            sc.parse("f(str s='é',\n  str t='é', int64_t n=1) -> ()")
        (error,) = pickle.loads(pickle.dumps(raised.exception)).diagnostics
        self.assertEqual(
            (error.line, error.column, error.end_column, error.offset), (2, 14, 21, 28)
        )
        self.assertEqual(error.group, "parse")
        self.assertEqual(sc.parse(error.fix.apply(raised.exception.text)).arguments[2].type, "int")
        self.assertEqual(str(raised.exception) + "\n", sc.render(raised.exception.text, error))
        self.assertIn("--> 2:14", str(raised.exception))

    def test_settings(self):
        self.assertEqual(sc.parse("f(t x) -> t", dialect="script").returns[0].type, "t")
        self.assertRaises(sc.SchemaError, sc.parse, "f(t x) -> t")
        self.assertRaises(sc.SchemaError, sc.parse, "f(SymBool b) -> ()", torch="1.13..2.14")
        self.assertRaises(sc.SchemaError, sc.parse, "f(int[][] n) -> ()", max_depth=1)
        self.assertRaisesRegex(ValueError, "one of `library`", sc.parse, POOL, dialect="jit")
        self.assertRaisesRegex(ValueError, "did you mean `torch`", sc.parse, POOL, torsh="2.8")
        self.assertRaisesRegex(TypeError, "write it as a str", sc.parse, POOL, torch=2.10)

    def test_equality_and_pickling(self):
        spellings = {sc.parse("f(int n=Mean) -> ()"), sc.parse("f(SymInt n=1)->()")}
        self.assertEqual(len(spellings), 1)
        self.assertNotEqual(sc.parse(POOL), POOL)
        for schema in (
            sc.parse(POOL),
            sc.parse("f(t x, str s='\udcff') -> t", "script"),
            sc.parse("f(Dimname d) -> ()", torch="2.4"),
            sc.parse(
                "f(lab.Queue q, int[2000] n=1) -> ()", opaque_types=["lab.Queue"], max_repeat=2000
            ),
        ):
            for again in (pickle.loads(pickle.dumps(schema)), copy.deepcopy(schema)):
                self.assertEqual((again, again.text), (schema, schema.text))

    def test_parts_outlive_their_schema(self):
        argument = sc.parse(POOL).arguments[2]
        gc.collect()
        self.assertEqual((argument.name, argument.alias), ("out", "a!"))

    def test_any_input_gives_a_value_or_an_exception(self):
        for value in (None, 3, b"f() -> ()", object()):
            self.assertRaises(TypeError, sc.parse, value)
        self.assertRaises(TypeError, sc.Schema, "f() -> ()")
        self.assertRaises(AttributeError, lambda: sc.Schema.__new__(sc.Schema).name)
        self.assertRaises(UnicodeEncodeError, sc.parse, "\ud800")
        self.assertRaises(sc.SchemaError, sc.parse, "f(" * 30_000)
        chance, refused = random.Random(1), 0
        for _ in range(3000):
            at = chance.randrange(len(POOL))
            text = POOL[:at] + chance.choice("\0\n#'(),!é\udcc3\ufeff9 ") + POOL[at + 1 :]
            try:
                sc.validate(text, select="all"), sc.compare(POOL, text)
            except sc.SchemaError as error:
                refused += all(one.offset <= one.end_offset for one in error.diagnostics)
        self.assertGreater(refused, 2000)


class Operations(unittest.TestCase):
    def test_validate(self):
        def codes(schema, **settings):
            return [one.code for one in sc.validate(schema, **settings)]

        self.assertEqual(codes(sc.parse(POOL), select="correctness"), ["misread-number"])
        self.assertEqual(codes(POOL, ignore=["correctness", "compile"]), [])
        self.assertEqual(codes("lab::f() -> int", namespace="shop"), ["namespace-mismatch"])
        self.assertEqual(codes("f(Tensor x) -> Tensor", tags=["out"]), ["tag-mismatch"])

    def test_compare(self):
        (change,) = sc.compare(sc.parse("f(int n=1) -> ()"), sc.parse("f( int n=2) -> ()"))
        self.assertEqual((change.code, change.severity), ("default-changed", "error"))
        self.assertEqual((change.breaking, change.old.column, change.column), (True, 9, 10))
        self.assertEqual(sc.compare(POOL, sc.parse(POOL).text), [])

    def test_editing(self):
        parts = sc.parts_of(sc.parse("f(Tensor x, *, bool b=True) -> ()"))
        parts.argument("x").alias = "a!"
        parts.arguments.append(sc.ArgumentParts("int[2]", "size", "1"))
        self.assertEqual(parts.build().text, "f(Tensor(a!) x, int[2] size=1, *, bool b=True) -> ()")
        parts.argument("x").name = "x, int y"
        self.assertRaisesRegex(sc.SchemaError, r"error\[syntax-error\].*\n --> 1:3", parts.build)

    def test_inference(self):
        expected = "lab::f(float by, SymInt[] sizes, *, bool clip=True) -> SymInt"
        self.assertEqual(sc.infer_schema(scale, name="lab::f").text, expected)
        source = "import torch\ndef fill(x: torch.Tensor) -> None: ...\ndef bare(x) -> None: ...\n"
        inferred = sc.infer_schema(source, function="fill", mutates_args=["x"])
        self.assertEqual(inferred.text, "fill(Tensor(a0!) x) -> ()")
        self.assertRaisesRegex(
            sc.SchemaError, r"^error\[invalid-hint.*\n --> 3:10", sc.infer_schema, source
        )

    def test_rules(self):
        listed = harness.run_json("rules")["rules"]
        self.assertEqual([rule.code for rule in sc.rules()], [rule["code"] for rule in listed])
        self.assertLessEqual(dataclasses.asdict(sc.rules()[0]).items(), listed[0].items())

    def test_the_manual(self):
        result = doctest.testfile(
            str(harness.ROOT / "docs/library.md"), module_relative=False, encoding="utf-8"
        )
        self.assertEqual((result.failed, result.attempted > 0), (0, True))

    def test_every_public_name_is_documented(self):
        names = [name for name in sc.__all__ if name != "__version__"]
        self.assertEqual([name for name in names if not inspect.getdoc(getattr(sc, name))], [])


harness.main()
