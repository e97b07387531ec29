"""What each rule warns of does happen in PyTorch, and the command reports that very schema."""

import itertools
import unittest

import harness

torch = harness.require_torch()

LIBRARY = torch.library.Library("harms", "DEF")
NUMBERS = itertools.count()
NOT_FUNCTIONALIZED = "alias annotations"
BACKENDS = ["aot_eager", "inductor"]


def define(signature, kernel=None, tags=()):
    name = f"op{next(NUMBERS)}"
    LIBRARY.define(name + signature, tags=tags)
    if kernel:
        LIBRARY.impl(name, kernel, "CompositeExplicitAutograd")
    return getattr(torch.ops.harms, name).default


def incrementing(result=lambda x: None):
    """A kernel that adds 1 to its first argument in place."""
    return lambda x, *_: result(x.add_(1))


def compiled(operator, *rest, backend):
    """What a compiled call leaves in a tensor that starts at 0.

    The graph holds only the call, so that Inductor has no C++ to compile.
    """

    def call(x):
        operator(x, *rest)

    torch._dynamo.reset()
    x = torch.zeros(1)
    torch.compile(call, backend=backend, fullgraph=True)(x)
    return x.item()


def compiled_result(operator, *rest, backend):
    torch._dynamo.reset()
    call = torch.compile(lambda x: operator(x, *rest), backend=backend, fullgraph=True)
    return call(torch.zeros(1)).item()


class Harms(harness.FolderTest):
    def flagged(self, code, signature, kernel=None):
        found = self.json("-", f"--extend-select={code}", stdin=f"harms::f{signature}\n")
        self.assertEqual([d["code"] for d in found["diagnostics"]], [code])
        return define(signature, kernel)

    def test_a_marked_write_compiles(self):
        operator = define("(Tensor(a!) x) -> ()", incrementing())
        for backend in BACKENDS:
            self.assertEqual(compiled(operator, backend=backend), 1)

    def test_misread_number(self):
        for argument, read in [
            ("int n=0x2A", 0),
            ("int n=2E3", 2),
            ("int n=0644", 644),
            ("complex n=25", 2j),
            ("Device n='cuda:256'", torch.device("cuda:0")),
            ("int[4294967298] n=7", [7, 7]),
        ]:
            schema = self.flagged("misread-number", f"({argument}) -> int")._schema
            self.assertEqual(schema.arguments[0].default_value, read)

    def test_duplicate_argument(self):
        operator = self.flagged("duplicate-argument", "(int n, int n) -> int", max)
        self.assertRaisesRegex(RuntimeError, "positional and keyword", operator, n=1)

    def test_default_type(self):
        for argument, received in [
            ("int n=1.5", 1.5),
            ("int[2]? n=1", 1),
            ("Device? n='cpu'", "cpu"),
            ("ScalarType n=strided", torch.uint8),
            ("Layout n=long", torch.sparse_csc),
            ("Layout n=8", torch.uint8),
            ("MemoryFormat n=4", torch.per_tensor_affine),
        ]:
            signature = f"({argument}, int k=0) -> str"
            operator = self.flagged("default-type", signature, lambda n, k: repr(n))
            self.assertEqual(operator(k=1), repr(received))

    def test_required_after_default(self):
        operator = self.flagged("required-after-default", "(int n=1, int[] shape) -> int", max)
        self.assertRaises(RuntimeError, operator, [2, 3])

    def test_dropped_annotation(self):
        for argument in ["(Tensor(a!), int) x", "Dict(str, Tensor!) x", "Tensor(a!)[](b) x"]:
            operator = self.flagged("dropped-annotation", f"({argument}) -> ()")
            self.assertFalse(operator._schema.is_mutable)

    def test_unbound_and_shared_alias(self):
        def may_alias(operator, kind, index):
            argument, kinds = torch._C._SchemaArgument, torch._C._SchemaArgType
            info = torch._C._SchemaInfo(operator._schema)
            return info.may_alias(argument(kinds.input, 0), argument(getattr(kinds, kind), index))

        unbound = self.flagged("unbound-alias", "(Tensor! x) -> Tensor!")
        self.assertFalse(may_alias(unbound, "output", 0))
        self.assertTrue(may_alias(define("(Tensor(a!) x) -> Tensor(a!)"), "output", 0))
        shared = self.flagged("shared-alias", "(Tensor(a!) x, Tensor(a!) y) -> ()")
        self.assertTrue(may_alias(shared, "input", 1))
        self.assertFalse(may_alias(define("(Tensor(a!) x, Tensor(b!) y) -> ()"), "input", 1))

    def test_an_unmarked_write_is_lost(self):
        void = self.flagged("no-effect", "(Tensor x) -> ()", incrementing())
        named = self.flagged("output-name", "(Tensor out) -> Tensor", incrementing(torch.clone))
        for operator, backend in itertools.product([void, named], BACKENDS):
            self.assertEqual(compiled(operator, backend=backend), 0)

    def test_a_device_kernel_without_a_fake_is_not_dropped(self):
        LIBRARY.define("on_cpu(Tensor x) -> ()")
        LIBRARY.impl("on_cpu", incrementing(), "CPU")
        x = torch.zeros(1)
        torch.compile(lambda x: torch.ops.harms.on_cpu(x), backend="aot_eager")(x)
        self.assertEqual(x.item(), 1)

    def test_a_composite_kernel_is_traced_through(self):
        LIBRARY.define("composite(Tensor x) -> ()")
        LIBRARY.impl("composite", incrementing())
        self.assertEqual(compiled(torch.ops.harms.composite.default, backend="aot_eager"), 1)

    def test_none_return(self):
        self.assertEqual(len(self.flagged("none-return", "(int n) -> None")._schema.returns), 1)

    def test_python_keyword(self):
        operator = self.flagged("python-keyword", "(Tensor! x, int from) -> ()", incrementing())
        self.assertRaises(SyntaxError, compiled, operator, 1, backend="aot_eager")
        for arguments in ["Tensor x, int from", "Tensor x, int lambda", "Tensor self, int input"]:
            operator = self.flagged("python-keyword", f"({arguments}) -> Tensor", torch.add)
            self.assertEqual(compiled_result(operator, 1, backend="aot_eager"), 1)
            with self.assertRaisesRegex(RuntimeError, "LoweringException"):
                compiled_result(operator, 1, backend="inductor")
        plain = define("(Tensor self, int from_) -> Tensor", torch.add)
        self.assertEqual(compiled_result(plain, 1, backend="inductor"), 1)

    def test_compile_refuses(self):
        for code, signature, kernel, *rest in [
            ("aliased-return", "(Tensor(a!) x) -> Tensor(a!)", incrementing(lambda x: x)),
            ("aliased-return", "(Tensor(a) x) -> Tensor(a)", lambda x: x.view(1)),
            ("aliased-return", "(Tensor(a) x) -> Tensor", torch.clone),
            ("unsupported-mutation", "(Tensor! x, int! n) -> ()", incrementing(), 1),
            ("unsupported-mutation", "(Tensor! x) -> Tensor[]", incrementing(lambda x: [x + 1])),
        ]:
            operator = self.flagged(code, signature, kernel)
            for backend in BACKENDS:
                with self.assertRaisesRegex(RuntimeError, NOT_FUNCTIONALIZED):
                    compiled(operator, *rest, backend=backend)

    def test_an_int_size_compiles_again_for_each_value(self):
        def graphs(operator):
            traced = []
            torch._dynamo.reset()
            call = torch.compile(
                lambda x: operator(x, x.shape[0]),
                backend=lambda graph, _: traced.append(graph) or graph,
                dynamic=True,
            )
            for size in (3, 4):
                call(torch.zeros(size))
            return len(traced)

        plain = self.flagged("prefer-symint", "(Tensor x, int size) -> Tensor", lambda x, _: x + 1)
        symbolic = define("(Tensor x, SymInt size) -> Tensor", lambda x, _: x + 1)
        self.assertEqual((graphs(plain), graphs(symbolic)), (2, 1))

    def test_registration(self):
        LIBRARY.define("twice() -> ()")
        self.assertRaisesRegex(RuntimeError, "multiple times", LIBRARY.define, "twice() -> ()")
        self.assertRaisesRegex(RuntimeError, "namespace", LIBRARY.define, "other::f() -> ()")

    def test_libtorch_loads_any_tagged_schema_and_the_compiler_trusts_it(self):
        LIBRARY.m.define("tagged(Tensor(a!) x) -> Tensor", "", (torch.Tag.out,))  # not Python's
        LIBRARY.impl("tagged", lambda x: x.fill_(1) + 5, "CompositeExplicitAutograd")
        for backend in BACKENDS:
            self.assertEqual(compiled(torch.ops.harms.tagged.default, backend=backend), 6)  # not 1

    def test_a_second_custom_op_replaces_the_first(self):
        for step in (1, 2):
            torch.library.custom_op(
                "harms::again",
                lambda x, n=step: x + n,
                mutates_args=(),
                schema="(Tensor x) -> Tensor",
            )
        self.assertEqual(torch.ops.harms.again(torch.zeros(1)).item(), 2)

    @unittest.skipUnless(hasattr(torch.Tag, "out"), "this PyTorch has no Tag.out")
    def test_tags_get_pytorchs_verdict(self):
        slots = ["Tensor", "Tensor!", "Tensor(a)", "Tensor(a!)", "Tensor(a!)?", "Tensor(a!)[]"]
        others = ["", ", int y", ", Tensor(b!) y", ", *, Tensor(b!) y"]
        returns = [*slots, "()", "int(a!)", "Tensor(b!)", "(Tensor(a!), Tensor(b!))"]
        source, refused = ['lib = torch.library.Library("harms", "DEF")'], []
        for tag, star, slot, other, returned in itertools.product(
            ["out", "inplace"], ["", "*, "], slots, others, returns
        ):
            signature = f"({star}{slot} x{other}) -> {returned}"
            source.append(f'lib.define("f{len(source)}{signature}", tags=[torch.Tag.{tag}])')
            try:
                define(signature, tags=[getattr(torch.Tag, tag)])
            except ValueError:
                refused.append(len(source))
        self.write("ops.py", "\n".join(source))
        found = self.findings("ops.py", "--select=tag-mismatch")
        self.assertEqual([line for _, _, line, _ in found], refused)


if __name__ == "__main__":
    harness.main()
