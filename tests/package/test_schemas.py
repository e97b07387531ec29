"""The Python package, on one schema."""

import copy
import dataclasses
import doctest
import gc
import inspect
import pickle
import random
import re
import typing
import unittest

import harness

sc = harness.require_package()

POOL = "lab::pool.out( Tensor x,SymInt[2] size=0x3,*,Tensor(a!) out )->Tensor(a!)"


def scale(by: float, sizes: list[int], *, clip: bool = True) -> int:
    raise NotImplementedError


if True:

    def twice(n: int) -> int: ...
else:

    def twice(n: float) -> float: ...


def untyped(n: int, m) -> int: ...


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


class Model(unittest.TestCase):
    def test_types_annotations_and_spans(self):
        schema = sc.parse(
            " ns::f.o(str s='é', *, SymInt[]? n, Tensor(a! -> *)[] out) -> Dict(str, t)", "script"
        )
        _, sizes, out = pickle.loads(pickle.dumps(schema.arguments))
        item = sizes.type_tree.elements[0].elements[0]
        self.assertEqual((sizes.type_tree.kind, str(sizes.type_tree)), ("Optional", sizes.type))
        self.assertEqual((item.kind, item.fake_kind), ("SymInt", "Int"))
        self.assertEqual(schema.returns[0].type_tree.elements[1].name, "t")
        element = out.alias_info.element
        self.assertEqual((element.before, element.after, element.is_write), (("a",), ("*",), True))
        self.assertEqual((out.is_out, sizes.alias_info, sizes.default_span), (True, None, None))
        spans = [schema.name_span, item.span, sizes.span, out.name_span, element.span]
        self.assertEqual(
            [span.text_in(schema.source) for span in spans],
            ["ns::f.o", "SymInt", "SymInt[]? n", "out", "(a! -> *)"],
        )
        self.assertEqual(schema.arguments[0].default_span.text_in(schema.source), "'é'")
        self.assertEqual(
            (schema.span.offset, schema.dialect, schema.is_mutable), (1, "script", True)
        )

    def test_defaults(self):
        schema = sc.parse(
            "f(int a=Mean, float b=1, bool c=True, int[2] d=3, str e='a\\tb', Device f='cuda:1',"
            " complex g=2j, Tensor? h=None, int i=0x10) -> ()"
        )
        values = [argument.default_value for argument in schema.arguments]
        self.assertEqual(repr(values), repr([1, 1.0, True, [3, 3], "a\tb", "cuda:1", 2j, None, 0]))

    def test_kinds_are_those_of_the_headers(self):
        for header, enum, kinds in (
            ("type", "TypeKind", sc._arguments.TypeKind),
            ("call", "Kind", sc._calls.MismatchKind),
        ):
            text = (harness.ROOT / f"include/schemacheck/{header}.hpp").read_text()
            body = text.split(f"enum class {enum} ")[1].partition("}")[0]
            self.assertEqual(re.findall(r"(?m)^ +(\w+),", body), list(typing.get_args(kinds)))

    def test_registries_and_calls(self):
        by, plain = (
            "gain.by(Tensor x, Tensor by) -> Tensor",
            "gain(Tensor x, float by, *, bool clip=True) -> Tensor",
        )
        registry = pickle.loads(pickle.dumps(sc.Registry([by, plain], namespace="lab")))
        self.assertEqual((registry.add(f"lab::{plain}"), len(registry)), (False, 2))
        self.assertEqual(("lab::gain.by" in registry, "gain" in registry), (True, False))
        self.assertRaisesRegex(ValueError, "twice", sc.Registry, [by, by])
        bound = sc.bind_call(registry.overloads("lab::gain"), [None], {"by": "int"}, results=1)
        self.assertIs(bound.schema, registry.find("lab::gain", "default"))
        self.assertEqual(bound.arguments, {"x": 0, "by": "by", "clip": None})
        (missed,) = bound.mismatches
        self.assertEqual(
            (missed.kind, missed.argument, missed.parameter), ("WrongType", "by", "by")
        )
        refused = sc.bind_call(plain, ["Tensor", "float"], results=2)
        self.assertEqual((bool(refused), refused.mismatches[0].kind), (False, "ResultCount"))

        newer = sc.Registry(["lab::new() -> int", f"lab::{plain}".replace("True", "True, int n=1")])
        self.assertEqual(
            [
                (one.name, one.status, one.breaking, one.torch_backward)
                for one in registry.compare(newer)
            ],
            [
                ("lab::gain.by", "removed", True, None),
                ("lab::gain", "changed", False, True),
                ("lab::new", "added", False, None),
            ],
        )


class Display(unittest.TestCase):
    def test_a_fix_takes_only_its_own_text(self):
        schema = sc.parse("lab::f(Tensor x,float a,int m=0x2,int n=0x10)->int")
        first, second = (one.fix for one in pickle.loads(pickle.dumps(sc.validate(schema))))
        fixed = sc.apply_fix(schema.source, second)
        self.assertEqual(first.apply(fixed), "lab::f(Tensor x,float a,int m=2,int n=16)->int")
        for other in (schema.text, schema.source + " ", "", fixed, first.apply(schema.source)):
            self.assertRaisesRegex(ValueError, "another text", second.apply, other)
        self.assertRaises(ValueError, sc.Fix(True, (sc.Edit(2, 9, ""),)).apply, "short")

    def test_render_is_the_commands_display(self):
        text = "f(str s='漢e\u0301\u202e', *,\tint n, int n) -> ()"
        (found,) = sc.validate(text, select="duplicate-argument")
        printed = harness.run("--select=duplicate-argument", "-", stdin=text).stdout
        self.assertIn(sc.render(text, found, file="-") + "\n", printed)
        self.assertEqual(sc.locate(text, found.offset), (found.line, found.column))
        self.assertEqual(sc.locate("é\né", 99), (2, 2))


class Operations(unittest.TestCase):
    def test_settings_apply_to_a_parsed_schema(self):
        schema = sc.parse("f(SymBool on,int n) -> Tensor")
        self.assertRaisesRegex(
            sc.SchemaError, "not-in-release", sc.validate, schema, torch="2.8.0+cu128"
        )
        plain = sc.parse("f(Tensor x,int n) -> Tensor")
        self.assertEqual(sc.validate(plain), [])
        found = sc.validate(plain, dialect="native")
        self.assertEqual(
            (found, found[0].group), (sc.validate(plain.source, dialect="native"), "native")
        )
        self.assertEqual(sc.validate(sc.parse("f(t x) -> t", "script"), torch="2.8"), [])

    def test_verdicts(self):
        old, new = "f(t x) -> t", "f(t x, int[] n=[]) -> t"
        changes = sc.compare(old, new, dialect="script")
        self.assertEqual(
            (changes.torch_backward, changes.torch_forward, changes.breaking), (True, False, False)
        )
        pair = sc.parse(old, "script"), sc.parse(new, "script")
        self.assertEqual(
            (sc.is_backward_compatible(*pair), sc.is_forward_compatible(*pair)), (True, False)
        )
        self.assertFalse(sc.is_backward_compatible("f() -> ()", "g() -> ()"))

    def test_inference_reads_the_live_function(self):
        from typing import Optional as Maybe

        def nested(n: Maybe[int] = 2 * 3) -> float: ...

        def refused(n: dict[str, Display] = ()) -> int: ...

        self.assertEqual(sc.infer_schema(twice).text, "twice(SymInt n) -> SymInt")
        self.assertEqual(sc.infer_schema(nested).text, "nested(SymInt? n=6) -> float")
        self.assertRaisesRegex(
            sc.SchemaError, r"from `dict\[str, Display\]`", sc.infer_schema, refused
        )
        line = untyped.__code__.co_firstlineno
        self.assertRaisesRegex(sc.SchemaError, f"--> {line}:21", sc.infer_schema, untyped)
        self.assertRaises(TypeError, sc.infer_schema, 42)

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
            str(harness.ROOT / "docs/python-library.md"), module_relative=False, encoding="utf-8"
        )
        self.assertEqual((result.failed, result.attempted > 0), (0, True))

    def test_every_public_name_is_documented(self):
        names = [name for name in sc.__all__ if name != "__version__"]
        self.assertEqual([name for name in names if not inspect.getdoc(getattr(sc, name))], [])


harness.main()
