"""Each formula of metadata.toml gives the dtype, sizes, strides and sharing that PyTorch gives.

A call of each function is the kernel of one operator and the fake of another. On the other side
stands what PyTorch returned for that call, written out with `empty_strided`.
"""

import collections
import math
import os
import random
import re
import warnings
from pathlib import Path

import harness
import tomllib

torch = harness.require_torch()

MODELS = Path(__file__).parents[2] / "src/models/metadata.toml"
SEED = int(os.environ.get("SCHEMACHECK_KERNEL_SEED", "0"))
CALLS_OF_EACH = 8
ATTEMPTS = 400
DTYPES = ["float32", "int64"] * 2 + [
    "float16",
    "bfloat16",
    "float64",
    "int32",
    "int8",
    "uint8",
    "bool",
]
TENSORS = "self input tensor x obj other weight mat1 mat2 vec2 condition mask src query key value"
TENSORS += " tensor1 tensor2 x1 x2"
# These run only in C++, on a GPU, or under tracing.
NOT_RUN = r"""
    \w+_symint | sym_\w+ | sizes | strides | defined | expect_contiguous | toType | scalar_type
    | options | device | dtype | layout | memory_format | pinned_memory | requires_grad | itemsize
    | device_index | is_(cpu|cuda|hip|xpu|mps|meta) | cuda | mT | _scaled_mm | _int_mm | item
    | suggest_memory_format | nbytes | \w*data_ptr | \w*accessor\w* | slice | alias | _unsafe_view
"""
# Random arguments are too rarely right for these, or they take no tensor.
WRITTEN = {
    "conv1d": "torch.conv1d(torch.zeros(2, 3, 9), torch.zeros(4, 3, 2), None, 2, 1, 3)",
    "conv2d": "torch.conv2d(torch.zeros(2, 3, 9, 8), torch.zeros(4, 3, 2, 3), stride=(2, 3))",
    "conv3d": "torch.conv3d(torch.zeros(2, 3, 5, 6, 7), torch.zeros(4, 3, 2, 3, 4), padding=1)",
    "mv": "torch.zeros(2, 3).mv(torch.zeros(3))",
    "values": "torch.zeros(2, 3).max(1).values",
    "indices": "torch.zeros(2, 3).topk(2).indices",
    "broadcast_shapes": "torch.broadcast_shapes((2, 1, 3), torch.Size([4, 1]))",
    "linspace": "torch.linspace(0, 1, 5, dtype=torch.float64)",
    "eye": "torch.eye(3, dtype=torch.int8)",
    "randperm": "torch.randperm(4)",
    "randint": "torch.randint(0, 5, (2, 3))",
    "promote_types": "torch.promote_types(torch.int8, torch.uint8)",
    "rms_norm": "torch.rms_norm(torch.zeros(2, 3), (3,), eps=0.1)",
    "group_norm": "torch.group_norm(torch.zeros(2, 4, 3), 2)",
    "batch_norm": "torch.nn.functional.batch_norm(torch.zeros(2, 4), None, None, training=True)",
    "instance_norm": "torch.nn.functional.instance_norm(torch.zeros(2, 4, 3))",
    "lerp": "torch.lerp(torch.zeros(2, 3), torch.zeros(3), 0.5)",
    "index_fill": "torch.zeros(2, 3).index_fill(0, torch.tensor([1]), 1)",
    "index_put": "torch.zeros(2, 3).index_put((torch.tensor([1]),), torch.zeros(3))",
    "scatter_reduce": "torch.zeros(3).scatter_reduce(0, torch.tensor([1]), torch.zeros(1), 'sum')",
    "searchsorted": "torch.searchsorted(torch.zeros(4), torch.zeros(2, 3))",
    "bucketize": "torch.bucketize(torch.zeros(2, 3), torch.zeros(4))",
    "one_hot": "torch.nn.functional.one_hot(torch.tensor([[0, 1]]), 5)",
    "einsum": "torch.einsum('...ij, kj -> k...i', torch.zeros(5, 2, 3), torch.zeros(4, 3))",
    "abs": "abs(3 - sum((2, 4, 1)))",
    "divmod": "divmod(17, 5)",
    "prod": "math.prod((2, 3, math.ceil(7 / 2), math.floor(float(5) / 2)))",
}
# The model leaves a part of their results unknown on purpose.
PARTLY_KNOWN = {"scaled_dot_product_attention", "einsum"}
PARTLY_KNOWN |= {"nonzero", "argwhere", "masked_select", "bincount", "unique"}


def expand(pattern):
    choice = re.search(r"\{(.*?)\}", pattern)
    if not choice:
        return [pattern]
    start, end = pattern[: choice.start()], pattern[choice.end() :]
    return [name for one in choice[1].split(",") for name in expand(start + one + end)]


def formulas():
    """The last name of each function or attribute of tensors, with its parameters."""
    for entry in tomllib.loads(MODELS.read_text())["models"]:
        for kind in ("functions", "attributes") if "metadata" in entry else ():
            for pattern in re.sub(r",\s+", ",", entry.get(kind, "")).split():
                for name in expand(pattern):
                    if re.match(r"aten::|Tensor\.|torch\.nn", name):
                        parameters = [one.strip() for one in entry["parameters"].split(",")]
                        yield kind, re.split(r"::|\.", name)[-1], name, parameters


class Calls:
    """Makes up arguments, of which PyTorch accepts some."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def start(self):
        self.shape = [self.random.choice((1, 2, 2, 3, 4)) for _ in range(self.random.randint(0, 5))]
        self.dtype = self.random.choice(DTYPES)

    def tensor(self, shape=None, dtype=None):
        pick = self.random.choice
        shape = (
            pick([self.shape] * 3 + [self.shape[1:], self.shape[::-1]]) if shape is None else shape
        )
        dtype = dtype or pick([self.dtype] * 3 + [pick(DTYPES)])
        order = self.random.sample(range(len(shape)), len(shape))
        back = [order.index(at) for at in range(len(shape))]
        forms = [(shape, ""), (shape, ""), ([shape[at] for at in order], f".permute({back})")]
        if shape:
            forms.append(([*shape[:-1], shape[-1] * 2], "[..., ::2]"))
            forms.append(([1, *shape[1:]], f".expand({shape})"))
        sizes, view = pick(forms)
        return f"torch.zeros({sizes}, dtype=torch.{dtype}){view}"

    def options(self):
        dtype = f"dtype=torch.{self.random.choice(DTYPES)}"
        layout = self.random.choice(["contiguous_format", "preserve_format", "channels_last"])
        return self.random.choice(["", "", dtype, dtype, f"memory_format=torch.{layout}"])

    def sizes(self):
        pick = self.random.choice
        shape = self.shape
        merged = [shape[0] * shape[1], *shape[2:]] if len(shape) > 1 else [1, *shape]
        order = self.random.sample(range(len(shape)), len(shape))
        return pick([shape, merged, [-1, *shape[-1:]], [2, *shape], order, [1, -1], [pick((1, 3))]])

    def argument(self, name, is_variadic):
        pick = self.random.choice
        number = pick([0, 1, 1, 2, 2, 3])
        dim = pick([0, 1, 2, -1, -2])
        if name in ("index", "indices"):
            return pick([self.tensor(dtype="int64"), self.tensor([2], "int64"), "0"])
        if name in ("condition", "mask"):
            return self.tensor(dtype="bool")
        # Python's parser of arguments takes a tensor without dimensions for a number there.
        if name in ("min", "max"):
            return pick([self.tensor(self.shape or [1]), "2", "0.5"])
        if name in ("other", "value", "fill_value"):
            return pick([self.tensor(), self.tensor([]), "2", "0.5", "True"])
        if name == "weight":
            return self.tensor(pick([self.shape[-1:], [3, *self.shape[-1:]], [3, *self.shape[1:]]]))
        if name in TENSORS.split():
            return self.tensor()
        if name == "..." or (name == "size" and is_variadic):
            sizes = self.sizes()
            first = pick(["", str(sizes), str(sizes)[1:-1], "2, 9, 3", f"torch.{pick(DTYPES)}"])
            return ", ".join(filter(None, [first, self.options()]))
        return str(
            {
                "tensors": f"[{self.tensor(self.shape)}, {self.tensor(self.shape)}]",
                "data": pick([1, 0.5, [], [1, 2.5], [[True], [False]]]),
                "first": pick([f"torch.{pick(DTYPES)}", self.tensor(), "'cpu'"]),
                "dtype": f"torch.{pick(DTYPES)}",
                "memory_format": pick(["torch.contiguous_format", "torch.channels_last"]),
                "normalized_shape": self.shape[-1:],
                "size": self.sizes(),
                "sizes": pick([[1, -1], [2, -1]]),
                "stride": pick([1, 2, [1] * len(self.shape)]),
                "pad": pick([[0, 1], [1, 1, 2, 0]]),
                "split_size": pick([1, 2, [1, 1], [1, 2]]),
                "rounding_mode": pick(["None", "'floor'"]),
                "keepdim": pick([True, False]),
                "dim": pick([dim, dim, dim, [0, -1], self.tensor(self.shape or [1])]),
            }.get(name, dim if re.search("dim|source|destination", name) else number)
        )

    def call(self, function, parameters):
        arguments = []
        by_name = False
        for parameter in parameters:
            name, is_optional, default = parameter.lstrip("*").partition("=")
            if not name:
                by_name = True
                continue
            # A parameter without a default value does not matter to the formula.
            if is_optional and (self.random.random() < 0.4 or not (default or "format" in name)):
                by_name = True
                continue
            by_name |= name in ("dtype", "memory_format", "rounding_mode")
            arguments.append(
                f"{name}=" * (by_name and name != "...") + self.argument(name, "*" in parameter)
            )
        arguments = [one for one in arguments if one]
        if not function.startswith("."):
            return f"{function}({', '.join(arguments)})", arguments[:1]
        rest = "" if function.endswith("@") else f"({', '.join(arguments[1:])})"
        return f"({arguments[0]}){function.rstrip('@')}{rest}", arguments[:1]


def spellings(kind, name, full_name):
    if kind == "attributes":
        return [f".{name}@"]
    if full_name.startswith("torch.nn"):
        return [full_name]
    modules = ["torch", "torch.nn.functional"] if full_name.startswith("aten") else []
    found = [f"{module}.{name}" for module in modules if hasattr(eval(module), name)]
    if name.startswith("linalg_"):
        found.append(f"torch.linalg.{name.removeprefix('linalg_')}")
    return found + [f".{name}"] * callable(getattr(torch.Tensor, name, None))


def as_tensor(value):
    """Code that turns the value into a tensor whose metadata shows it."""
    if isinstance(value, torch.Tensor):
        return "r"
    if isinstance(value, torch.dtype | torch.device):
        return f"torch.empty(2, {'dtype' if isinstance(value, torch.dtype) else 'device'}=r)"
    if isinstance(value, int):
        return "torch.empty(int(r))"
    if isinstance(value, tuple) and value and isinstance(value[-1], torch.Tensor):
        return "r[-1]"
    return "torch.empty(r)" if isinstance(value, tuple) else None


def written_out(tensor):
    return (
        f"torch.empty_strided({list(tensor.shape)}, {list(tensor.stride())}, dtype={tensor.dtype})"
    )


def run(call, first):
    """The call and the truth as two bodies, each returning a result and the first argument."""
    is_tensor = bool(first) and first[0].startswith("torch.zeros")
    given = first[0] if is_tensor else "torch.empty(2)"
    call = call.replace(given, "a", 1) if is_tensor else call
    scope = {"torch": torch, "math": math, "a": eval(given)}
    scope["r"] = eval(call, scope)
    if ".stride(" in call and 1 in scope["a"].shape:
        raise ValueError("the stride of a dimension of one means nothing")
    shown = as_tensor(scope["r"])
    result, a = eval(shown, scope), scope["a"]
    shares = result.untyped_storage()._cdata == a.untyped_storage()._cdata
    view = f"a.as_strided({list(result.shape)}, {list(result.stride())})"
    same_size = result.dtype == a.dtype
    truth = view if shares and same_size else written_out(result)
    is_changed = written_out(a) != written_out(eval(given))
    second = "a" if (same_size or not shares) and not is_changed else "torch.empty(2)"
    start = f"a = {given}"
    return f"{start}; r = {call}; return {shown}, {second}", f"{start}; return {truth}, {second}"


def cases():
    for kind, name, full_name, parameters in formulas():
        for function in spellings(kind, name, full_name):
            calls = Calls(f"{SEED} {function} {parameters}")
            found = set()
            for _ in range(ATTEMPTS):
                calls.start()
                try:
                    with warnings.catch_warnings(action="ignore"):
                        found.add(run(*calls.call(function, parameters)))
                except (
                    RuntimeError,
                    TypeError,
                    ValueError,
                    IndexError,
                    ZeroDivisionError,
                    SyntaxError,
                    AssertionError,
                    AttributeError,
                ):
                    continue
                if len(found) == CALLS_OF_EACH:
                    break
            yield from ((name, *bodies) for bodies in sorted(found))


def subscripts():
    calls = Calls(SEED)
    parts = [
        "0",
        "-1",
        ":",
        "1:",
        ":-1",
        "::2",
        "None",
        "...",
        "torch.zeros(2, 3, dtype=torch.int64)",
        "torch.ones(2, dtype=torch.bool)",
    ]
    for _ in range(300):
        calls.start()
        tensor = calls.tensor()
        subscript = ", ".join(calls.random.choices(parts, k=calls.random.randint(1, 3)))
        try:
            yield ("[]", *run(f"({tensor})[{subscript}]", [tensor]))
        except IndexError:
            continue


OPERATOR = """
@torch.library.custom_op("peer::op{number}", mutates_args=(), device_types="cpu")
def op{number}(x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]: {kernel}
@op{number}.register_fake
def _(x): {fake}
"""


class FormulaTest(harness.FolderTest):
    def verdicts(self, pairs):
        text = "".join(
            OPERATOR.format(number=at, kernel=a, fake=b) for at, (a, b) in enumerate(pairs)
        )
        self.write("ops.py", "import math, torch\n" + text)
        operators = self.json("show")["operators"]
        results = {one["name"]: one["results"] for one in operators}
        return [results[f"peer::op{at}"] for at in range(len(pairs))]

    def test_each_formula_gives_what_pytorch_gives(self):
        all_cases = [
            *cases(),
            *subscripts(),
            *((name, *run(call, [])) for name, call in WRITTEN.items()),
        ]
        pairs = [pair for _, model, truth in all_cases for pair in ((model, truth), (truth, model))]
        verdicts = self.verdicts(pairs)
        wrong = [
            f"{pairs[at][at % 2]}\n    {result['reason']['message']}"
            for at, results in enumerate(verdicts)
            for result in results
            if result["verdict"] == "different"
        ]
        self.assertFalse(wrong, "\n" + "\n".join(wrong))
        known = collections.Counter(
            all_cases[at // 2][0]
            for at, results in enumerate(verdicts)
            if results[0]["verdict"] == "same"
        )
        names = {
            name for _, name, _, _ in formulas() if not re.fullmatch(NOT_RUN, name, re.VERBOSE)
        }
        self.assertEqual((names | set(WRITTEN)) - set(known), PARTLY_KNOWN)
        self.assertGreater(known.total(), 0.85 * len(pairs))

    def test_a_wrong_truth_is_noticed(self):
        model, truth = run("torch.zeros(2, 3).t()", [])
        verdicts = self.verdicts([(model, truth), (model, truth.replace("[1, 3]", "[2, 1]"))])
        self.assertEqual([results[0]["verdict"] for results in verdicts], ["same", "different"])


harness.main()
