"""The built-in models agree with PyTorch's schemas, and with what its functions do when run."""

import collections
import inspect
import re
import warnings

import harness

torch = harness.require_torch()

from kernels import claims  # noqa: E402

MODULES = [
    "torch",
    *(f"torch.{x}" for x in ("nn.functional", "nn.init", "linalg", "special", "fft")),
]
TENSORS = ("a", "b", "c")
# Among these are the arguments with which a composite operator gives its input back.
CALLS = """
    a|a, b|a, b, c|a, 0|a, 1|a, 2|a, True|a, 0.0|a, 0, 0|a, 0, 1|a, 1, 1|a, 0, 0, 1|a, 0, 1, 1
    a, 0.5, False|a, 1.0, True|a, 0.5, True, True|a, b, 0|a, b, 1|a, b, b, b|a, 0, b|a, 0, b, c
    a, 0, b, 1|a, ()|a, (1,)|a, (2,)|a, (0, 0)|a, (0, 1)|a, (1, 1)|a, (2, 2)|a, (2, 2), (2, 1)
    a, 0, (1, 2)|a, [b]|a, [b], c|a, b, 1.0|[a]|[a, b]|[a], 1|[a], [b]|'ij', a|a, torch.float32
    a, inplace=True|a, out=b|a, b, out=c|a, 0, out=b|a, 0, out=(b, c)|a, b, c, training=True
    a, b, max_norm=0.1|a, b, c, use_input_stats=True
"""
SHAPES = ((2, 2), (2,), (), (1, 2, 2), (2, 2, 2, 2))
TYPES = (torch.float32, torch.int64, torch.bool, torch.complex64)
CONVERSIONS = ("double", "half", "bfloat16", "int", "short", "char", "byte", "cdouble", "chalf")
# PyTorch's schemas mark these, though they change only what autograd or the allocator knows.
BOOKKEEPING = {"record_stream", "retain_grad", "requires_grad_", "detach_", "_coalesced_"}
# A kernel has no use for these, or they hand memory to code that cannot be followed.
UNMODELLED = r"""
    (cudnn|fbgemm|has_torch|rnn|sparse)_\w+ | assert_int_or_pair | manual_seed | hash_tensor | name
    | grad(_dtype|_fn)? | output_nr | volatile | module_load | new | (untyped_)?storage(_type)?
    | is_(distributed|vulkan_available) | native_channel_shuffle | norm_except_dim | slice_inverse
    | resize(_as)? | to_mkldnn
"""
# These are private or rare, or give memory whose sharing depends on the tensor.
UNCERTAIN = r"""
    _\w+ | \w+_outf | \w*(backward|forward|batch_norm|cachemask|miopen|mkldnn|sparse|noise)\w*
    | \w*indices | values | coalesce | pin_memory | matrix_H | numpy_T | \w+_data_? | fused_\w+
    | (linalg_lstsq|unique_dim_consecutive)_out | fbgemm_\w+ | slice_inverse
    | contiguous | to | resolve_(conj|neg)
"""


def public_functions():
    """Each as the start of a call, which `a` may follow."""
    for module in MODULES:
        for name, value in sorted(vars(eval(module)).items()):
            is_operator = {
                "torch": hasattr(torch.ops.aten, name) or name in torch.functional.__all__,
                "torch.nn.init": name.endswith("_"),
            }.get(module, True)
            if inspect.isroutine(value) and is_operator and re.match("[a-z]|_foreach", name):
                yield f"{module}.{name}"
    # `index` belongs to functorch's dimensions, and does not end for two integers.
    yield from (f"a.{name}" for name in dir(torch.Tensor) if not re.match("_|index$", name))


def expressions(function):
    if function.startswith("a.") and not callable(getattr(torch.Tensor, function[2:])):
        yield function
        return
    for arguments in re.split(r"\s*[|\n]\s*", CALLS.strip()):
        if not function.startswith("a."):
            yield f"{function}({arguments})"
        elif arguments.startswith("a"):
            yield f"{function}({arguments[3:]})"


def inputs(function):
    """The shape and type of `a`, and the type of `b`, which may be an index or a mask."""
    if function[2:] in CONVERSIONS:
        yield (2, 2), eval(f"torch.ones(1).{function[2:]}()").dtype, torch.float32
    if function == "a.to":  # a Python number stands for its dtype
        yield (2, 2), torch.float64, torch.float32
    for shape in SHAPES:
        yield shape, torch.float32, torch.float32
    for other in TYPES[1:]:
        yield (2, 2), other, other
        yield (2, 2), torch.float32, other
    yield (2,), torch.float32, torch.int64
    yield (2, 2), torch.int64, torch.float32


def filled(shape, dtype):
    """An integer must serve as an index and as a divisor."""
    return torch.full(shape, 0.5 if dtype.is_floating_point else 1, dtype=dtype)


def observe(expression, function):
    """What the runs write, and what their first result aliases. None if no run works."""
    code = compile(expression, "<call>", "eval")
    seen, first = None, ""
    for shape, own, other in inputs(function):
        tensors = {name: filled(shape, other if name == "b" else own) for name in TENSORS}
        try:
            result = eval(code, {"torch": torch, **tensors})
        except TypeError:
            if own == other == torch.float32:
                break
            continue
        except Exception:
            continue
        seen = seen or claims.Facts()
        if isinstance(result, (list, tuple)) and result:
            result, first = result[0], "[0]"
        for name, tensor in tensors.items():
            if tensor._version > 0 or not tensor.eq(filled((), tensor.dtype)).all():
                seen.written.add(name)
            if isinstance(result, torch.Tensor) and torch._C._is_alias_of(tensor, result):
                seen.returned.add(name)
    return seen, first


class Models(harness.FolderTest):
    def judge(self, kernels):
        """Each kernel is its text, what may be called written, and what may not be called read."""
        claimed = claims.claims(self.folder)
        wrong = [
            f"{text}: `{name}` is called {verdict}"
            for number, (text, may_write, writes) in enumerate(kernels)
            for verdict, names in (
                ("written", claimed[number].written - may_write),
                ("read", claimed[number].read & writes),
            )
            for name in names
        ]
        self.assertEqual(wrong, [])
        return claimed

    def test_runs_in_python(self):
        """Each call stands alone, and then with a store to its result."""
        warnings.simplefilter("ignore")
        kernels, calls = [], collections.defaultdict(list)
        for function in public_functions():
            kinds = set()
            # With some arguments an in-place function has nothing to do.
            in_place = {"a"} if function.endswith("_") else set()
            for expression in expressions(function):
                seen, first = observe(expression, function)
                kind = seen and (*sorted(seen.written), "/", *sorted(seen.returned))
                if kind and kind not in kinds:
                    kinds.add(kind)
                    calls[function].append(len(kernels))
                    kernels.append((expression, seen.written | in_place, seen.written))
                    both = seen.written | seen.returned
                    kernels.append((f"{expression}{first}.zero_()", both, both))
        texts = [
            f"def kernel{number}(out, a, b, c):\n    out.zero_()\n    {text}\n"
            + claims.python_registration(number, TENSORS)
            for number, (text, _, _) in enumerate(kernels)
        ]
        start = 'import torch\nlib = torch.library.Library("generated", "DEF")\n'
        self.write("generated.py", start + "".join(texts))
        claimed = self.judge(kernels)
        self.assertGreater(len(calls), 1200)
        unknown = [
            function
            for function, numbers in calls.items()
            if not any("a" in claimed[i].written | claimed[i].read for i in numbers)
            and not re.fullmatch(UNMODELLED, function.rpartition(".")[2], re.VERBOSE)
        ]
        self.assertEqual(unknown, [], "these have no model")

    def test_schemas_in_cpp(self):
        """Every overload is called as C++ spells it, alone and then with a store to its result."""
        kernels, texts, registrations = [], [], []
        for schema in aten_schemas():
            name = schema.name[len("aten::") :]
            tensors = [x.name + "_" for x in schema.arguments if "Tensor" in str(x.type)]
            marked = {x.name + "_" for x in schema.arguments if x.is_write}
            viewed = {x.name + "_" for x in schema.arguments if x.alias_info}
            if not tensors or name in BOOKKEEPING:
                continue
            for call in cpp_calls(name, schema):
                statements = [(call, marked, marked)]
                if viewed - marked and len(schema.returns) == 1:
                    first = "[0]" if str(schema.returns[0].type) == "List[Tensor]" else ""
                    statements.append((f"{call}{first}.zero_()", viewed, viewed))
                for text, *truth in statements:
                    number = len(kernels)
                    kernels.append((text, *truth))
                    parameters = "".join(f", at::Tensor {tensor}" for tensor in tensors)
                    body = f"out.zero_(); {text};"
                    texts.append(f"void kernel{number}(at::Tensor out{parameters}) {{ {body} }}\n")
                    registrations.append(claims.cpp_registration(number, tensors))
        library = f"TORCH_LIBRARY(generated, m) {{\n{''.join(registrations)}}}\n"
        self.write("generated.cpp", "".join(texts) + library)
        claimed = self.judge(kernels)
        missed = {
            re.match(r"at::(\w+)", text)[1]
            for number, (text, _, writes) in enumerate(kernels)
            if claimed[number].written != writes
        }
        missed = [name for name in sorted(missed) if not re.fullmatch(UNCERTAIN, name, re.VERBOSE)]
        self.assertEqual(missed, [], "no model finds these writes")


def aten_schemas():
    for full_name in sorted(torch._C._dispatch_get_all_op_names()):
        name, _, overload = full_name.partition(".")
        if name.startswith("aten::"):
            yield torch._C._get_schema(name, overload)


def cpp_calls(name, schema):
    def spelt(arguments):
        return ", ".join(x.name + "_" if "Tensor" in str(x.type) else "{}" for x in arguments)

    outputs = [x for x in schema.arguments if x.is_out]
    if not outputs:
        return [f"at::{name}({spelt(schema.arguments)})"]
    others = [x for x in schema.arguments if not x.is_out]
    return [
        f"at::{name}_out({spelt(outputs + others)})",
        f"at::{name}_outf({spelt(others + outputs)})",
    ]


harness.main()
