"""Each line of a module is run by PyTorch and checked by the command, and the verdicts agree."""

import gc
import importlib
import itertools
import os

import harness

torch = harness.require_torch()
OpCheckError = importlib.import_module("torch.testing._internal.optests").OpCheckError

PRELUDE = ["import torch", 'lib = torch.library.Library("bound", "FRAGMENT")']
NUMBERS = itertools.count()
X = torch.ones(2)


def raises(action):
    try:
        action()
    except (RuntimeError, TypeError, ValueError, AttributeError, IndexError, OpCheckError):
        return True
    return False


def holds_in_a_child(claim):
    """For what may crash the process."""
    if os.fork() == 0:
        try:
            os._exit(0 if claim() else 1)
        finally:
            os._exit(1)
    return os.wait()[1] == 0


def shape_of(result):
    if isinstance(result, (tuple, list)):
        return [shape_of(part) for part in result]
    return type(result).__name__


class Agreement(harness.FolderTest):
    def setUp(self):
        super().setUp()
        self.scope, self.lines, self.expected = {}, list(PRELUDE), []
        exec("\n".join(PRELUDE), self.scope)

    def define(self, signature):
        name = f"op{next(NUMBERS)}"
        self.run_line(f'lib.define("{name}{signature}")')
        return name, getattr(torch.ops.bound, name).default

    def run_line(self, text):
        self.lines += text.split("\n")
        exec(text, self.scope)

    def expect(self, is_faulty, severity="warning"):
        """Of the latest line."""
        if is_faulty:
            self.expected.append((self.lines[-1], severity))

    def compare(self, code):
        self.write("ops.py", "\n".join(self.lines) + "\n")
        found = self.json(".", f"--select={code}")["diagnostics"]
        self.assertTrue(self.expected)
        self.assertEqual([(self.lines[d["line"] - 1], d["severity"]) for d in found], self.expected)

    def parameter_verdicts(self, bind, device):
        """For each pairing, whether each of the calls that the schema allows raises."""
        calls = {
            "Tensor x, int a": [{"a": 5}],
            "Tensor x, int a=1": [{}, {"a": 1}, {"a": 5}],
            "Tensor x, *, int a": [{"a": 5}],
            "Tensor x, *, int a=1": [{}, {"a": 5}],
            "Tensor x, int a, int b=1": [{"a": 5}, {"a": 5, "b": 5}],
        }
        lists = "x|x, a|x, a=1|x, n|x, n=1|x, *, a|x, *, a=1|x, a, /|x, a, b|x, a, b=1|*args"
        lists += "|x, **options|*args, **options|x, a, *, n|x, a, *, n=1"
        for arguments, parameters in itertools.product(calls, lists.split("|")):
            name, operator = self.define(f"({arguments}) -> Tensor")
            self.run_line(bind.format(name, f"lambda {parameters}: torch.empty(2)"))
            yield [
                raises(lambda f=operator, k=keywords: f(X.to(device), **k))
                for keywords in calls[arguments]
            ]

    def test_parameters_of_kernels(self):
        for failures in self.parameter_verdicts('lib.impl("{}", {}, "CPU")', "cpu"):
            self.expect(any(failures), "error" if all(failures) else "warning")
        self.compare("kernel-mismatch")

    def test_parameters_of_fakes(self):
        bind = 'torch.library.register_fake("bound::{}", {})'
        for failures in self.parameter_verdicts(bind, "meta"):
            self.expect(any(failures))
        self.compare("fake-mismatch")

    def test_results_of_kernels(self):
        allowed = {
            "()": ["NoneType"],
            "Tensor": ["Tensor", "NoneType"],
            "Tensor?": ["Tensor", "NoneType"],
            "Tensor[]": [["Tensor"] * count for count in (1, 2, 3)],
            "(Tensor, Tensor)": [["Tensor", "Tensor"]],
        }
        values = ["None", "1", "T", "(T,)", "[T, T]", "(T, T)", "(T, T, T)"]
        for returns, value in itertools.product(allowed, values):
            name, operator = self.define(f"(Tensor x) -> {returns}")
            self.run_line(
                f'lib.impl("{name}", lambda x: {value.replace("T", "torch.empty(2)")}, "CPU")'
            )
            works = holds_in_a_child(lambda f=operator, r=returns: shape_of(f(X)) in allowed[r])
            self.expect(not works and (returns, value) != ("Tensor[]", "1"), "error")
        self.compare("kernel-mismatch")

    def test_results_of_fakes(self):
        for returns, value in itertools.product(["()", "Tensor", "int", "bool"], ["x", "x * 2"]):
            name, operator = self.define(f"(Tensor x) -> {returns}")
            self.run_line(f'torch.library.register_fake("bound::{name}", lambda x: {value})')
            self.expect(raises(lambda f=operator: f(X.sum().to("meta"))))
        self.compare("fake-mismatch")

    def backpropagate(self, function, *rest):
        return raises(lambda: function(torch.ones(2, requires_grad=True), *rest).sum().backward())

    def test_gradients_of_an_operator(self):
        signatures = ["int a", "int a, int b=1", "int a, *, int b=1"]
        lists = ["grad", "grad * 2", *("grad," + " None," * count for count in range(4))]
        for arguments, gradients in itertools.product(signatures, lists):
            name, operator = self.define(f"(Tensor x, {arguments}) -> Tensor")
            self.run_line(f'lib.impl("{name}", lambda x, *_: x + 1, "CPU")')
            self.run_line(
                f'torch.library.register_autograd("bound::{name}", lambda ctx, grad: ({gradients}))'
            )
            self.expect(self.backpropagate(operator, 5))
        self.compare("gradient-count")

    def test_gradients_of_a_function(self):
        forwards = [
            "def forward(ctx, x, a): return x + 1",
            "def forward(ctx, x, a, b=1): return x + 1",
            "def forward(x, a, b=1): return x + 1\n    @staticmethod\n"
            "    def setup_context(ctx, inputs, output): pass",
        ]
        lists = ["grad," + " None," * count for count in range(4)]
        lists += ["grad, None, None, grad", "grad, None, None, None, grad * 2, None"]
        for forward, gradients in itertools.product(forwards, lists):
            name = f"F{next(NUMBERS)}"
            self.run_line(
                f"class {name}(torch.autograd.Function):\n    @staticmethod\n    {forward}\n"
                f"    @staticmethod\n    def backward(ctx, grad): return ({gradients})  # {name}"
            )
            self.expect(self.backpropagate(self.scope[name].apply, 5))
        self.compare("gradient-count")

    def register_backward(self, signature, setup, backward):
        """Each line has the operator's name, so that it is unlike any other."""
        name, operator = self.define(f"({signature}) -> Tensor")
        self.run_line(f'lib.impl("{name}", lambda x, *_, **__: x + 1, "CPU")')
        keyword = f", setup_context={setup}" if setup else ""
        self.run_line(f'torch.library.register_autograd("bound::{name}", {backward}{keyword})')
        self.expect(self.backpropagate(operator, 5))

    def test_setup_context_and_backward(self):
        plain = "lambda ctx, grad: (grad, None)"
        lists = ["ctx, inputs, output", "ctx, inputs, outputs", "output, inputs, ctx"]
        lists += ["ctx, inputs, keyword_only_inputs, output", "ctx, /, inputs, output", "ctx, **_"]
        for more, parameters in itertools.product(["", ", *, int b=1"], lists):
            self.register_backward(f"Tensor x, int a{more}", f"lambda {parameters}: 0", plain)
        for more, index in itertools.product(["", ", int b=1"], [1, 2, 3, -3]):
            setup = f"lambda ctx, inputs, output: inputs[{index}]"
            self.register_backward(f"Tensor x, int a{more}", setup, plain)
        setups = ["ctx.save_for_backward(output, output)", "setattr(ctx, 'a', 1)", None]
        reads = ["ctx.saved_tensors[1]", "ctx.saved_tensors[2]", "ctx.a", "ctx.needs_input_grad[0]"]
        for setup, read in itertools.product(setups, reads):
            self.register_backward(
                "Tensor x, int a",
                setup and f"lambda ctx, inputs, output: {setup}",
                f"lambda ctx, grad: (grad * {read}, None)",
            )
        self.register_backward("Tensor x, int a", None, "lambda ctx, grad: (None, grad)")
        self.compare("autograd-mismatch")

    def test_attributes_that_every_context_has(self):
        self.run_line(
            "class Probe(torch.autograd.Function):\n    @staticmethod\n"
            "    def forward(ctx, x): return torch.ones(1, requires_grad=True) + x"
        )
        context = self.scope["Probe"].apply(torch.ones(1, requires_grad=True)).grad_fn
        for name in [*dir(context), "saved_tensor"]:
            if name.startswith("_") or name in ("to_save", "save_for_backward"):
                continue
            self.run_line(
                f"class F_{name}(Probe):\n    @staticmethod\n"
                f"    def backward(ctx, grad): return ctx.{name}"
            )
            self.expect(name not in dir(context))
        self.compare("autograd-mismatch")

    def test_samples_and_spreads(self):
        name, _ = self.define("(Tensor x, float a, *, int b=1) -> Tensor")
        self.run_line(f'lib.impl("{name}", lambda x, a, b=1: x + 1)\nx = torch.ones(2)')
        samples = ["(x,)", "(x, 2)", "[x, 2, 3]", "(x, torch.ones(3))", "(x, torch.ones(1))"]
        for sample, keywords in itertools.product(samples, ["{}", "{'b': 2}", "{'c': 2}"]):
            self.expect_raising(f"torch.ops.bound.{name}(*{sample}, **{keywords})", "warning")
            if "ones" not in sample:
                call = f"torch.ops.bound.{name}, {sample}, {keywords}, test_utils='test_schema'"
                self.expect_raising(f"torch.library.opcheck({call})", "warning")
        self.compare("call-mismatch")

    def expect_raising(self, line, severity):
        self.expect(raises(lambda: self.run_line(line)), severity)

    def test_keys_and_device_types(self):
        keys = [key for key in torch._C.DispatchKey.__members__ if key != "Undefined"]
        words = ["cpu", "cuda", "meta", "xpu", "Cuda", "CUDA", "cuda:0", "cdua", "Autogard"]
        for key in [*keys, *words]:
            name, _ = self.define("(Tensor x) -> Tensor")
            self.expect_raising(f'lib.impl("{name}", torch.neg, "{key}")', "error")
        for word in [*words, "default"]:
            name, _ = self.define("(Tensor x) -> Tensor")
            self.expect_raising(
                f'torch.library.impl("bound::{name}", "{word}", torch.neg)', "error"
            )
        self.compare("invalid-binding")

    def test_operators_that_can_have_a_backward(self):
        for signature in [
            "(Tensor x) -> Tensor",
            "(Tensor x, *, int n) -> Tensor",
            "(Tensor x) -> ()",
            "(Tensor(a!) x) -> Tensor",
            "(Tensor(a) x) -> Tensor(a)",
            "(Tensor x, *, Tensor? y) -> Tensor",
        ]:
            name, _ = self.define(signature)
            self.expect_raising(f'torch.library.register_autograd("bound::{name}", max)', "error")
        self.compare("invalid-binding")

    def test_what_the_dispatcher_can_reach(self):
        arguments = {"int n": 1, "Device d": "cpu", "Tensor x": X, "Tensor[] xs": [X]}
        for argument, key in itertools.product(arguments, ["CPU", "BackendSelect", ""]):
            name, operator = self.define(f"({argument}) -> int")
            definition = self.lines[-1]
            self.run_line(f'lib.impl("{name}", lambda _: 1, "{key}")')
            if raises(lambda f=operator, a=argument: f(arguments[a])):
                self.expected.append((definition, "warning"))
        self.compare("unreachable-operator")

    def test_literals_in_calls(self):
        types = "Tensor Tensor? int int? SymInt float bool Scalar str int[] int[2] float[] Device"
        literals = ["None", "1", "1.5", "True", "'cpu'", "[1, 2]", "[1.5, 2.5]"]
        for kind in types.split():
            name, _ = self.define(f"({kind} a) -> int")
            self.run_line(f'lib.impl("{name}", lambda _: 1)')
            for literal in literals:
                self.expect_raising(f"torch.ops.bound.{name}({literal})", "warning")
        self.compare("call-mismatch")


class Harms(harness.FolderTest):
    def test_a_wrong_fake_fails_only_when_compiled(self):
        library = torch.library.Library("faked", "DEF")
        for number, fake in enumerate([lambda x: x + 1, lambda x, n: (x + 1, x + 1)]):
            library.define(f"op{number}(Tensor x, int n) -> Tensor")
            library.impl(f"op{number}", torch.add, "CPU")
            torch.library.register_fake(f"faked::op{number}", fake, lib=library)
            operator = getattr(torch.ops.faked, f"op{number}")
            self.assertFalse(raises(lambda f=operator: f(X, 1)))
            call = torch.compile(lambda x, f=operator: f(x, 1), fullgraph=True)
            self.assertRaisesRegex(RuntimeError, "fake tensor", call, X)

    def test_a_local_library_takes_its_operators_with_it(self):
        torch.library.Library("local", "FRAGMENT").define("blur(Tensor x) -> Tensor")
        gc.collect()
        self.assertFalse(hasattr(torch.ops.local, "blur"))

    def test_a_fake_needs_a_definition_and_no_keyless_kernel(self):
        with self.assertRaisesRegex(RuntimeError, "does not exist"):
            torch.library.register_fake("absent::blur", torch.empty_like)
        with self.assertRaisesRegex(RuntimeError, "CompositeImplicitAutograd"):
            torch.library.register_fake("_test::cat", torch.empty_like)  # `def` with a C++ lambda

    def test_a_plug_in_adds_a_key(self):
        def is_added():
            torch.utils.rename_privateuse1_backend("npu")
            return torch._C._parse_dispatch_key("AutogradNPU") is not None

        self.assertTrue(holds_in_a_child(is_added))

    def test_a_meta_tensor_has_no_memory(self):
        self.assertEqual(X.to("meta").data_ptr(), 0)
        self.assertRaises(RuntimeError, X.sum().to("meta").item)


if __name__ == "__main__":
    harness.main()
