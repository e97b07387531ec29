"""Writes pairs as a project, and runs both sides of each."""

import itertools
import runpy
from dataclasses import dataclass
from random import Random

import harness

import torch
from pairs import plans, spellings

SIGNATURE = "(Tensor x, Tensor w, Tensor? bias, int n, bool flag) -> "
REFUSALS = (AssertionError, IndexError, RuntimeError, ValueError)
LOADED = []  # a `Library` takes its operators with it


@dataclass
class Pair:
    name: str
    schema: str
    texts: dict  # of the kernel and the fake
    writers: dict
    is_spoilt: bool
    rank: int | None
    functions: dict = None  # once it is loaded

    def takes(self, arguments):
        return self.rank in (None, arguments[0].dim())

    def __str__(self):
        return "".join(self.texts.values())


def generate(seed, counts):
    """`counts` says how many pairs each two writers make. Every second one has a fault."""
    random, pairs = Random(seed), []
    for (kernel, fake), count in counts.items():
        for at in range(count):
            name, right = f"op{len(pairs)}", plans.plan(random)
            traced = plans.spoilt(random, right) if at % 2 else right
            texts = {
                "kernel": kernel(random).function(f"{name}_kernel", right, True),
                "fake": fake(random).function(f"{name}_fake", traced, False),
            }
            schema = SIGNATURE + ("(Tensor, Tensor)" if right.second else "Tensor")
            writers = {"kernel": kernel, "fake": fake}
            pairs.append(Pair(name, schema, texts, writers, at % 2 == 1, right.rank))
    return pairs


def sources(pairs, space, is_direct=False, sides=("kernel", "fake")):
    """Python and C++. If it `is_direct`, each function is an operator for any device."""
    python, cpp = [spellings.Python.HEAD], [spellings.Cpp.HEAD]
    python.append(f'lib = torch.library.Library("{space}", "FRAGMENT")\n')
    for pair, side in itertools.product(pairs, sides):
        writer, function = pair.writers[side], f"{pair.name}_{side}"
        name = function if is_direct else pair.name
        key = "CompositeExplicitAutograd" if is_direct or side == "kernel" else "Meta"
        is_defining = is_direct or side == "kernel"
        if writer is spellings.Python:
            python.append(pair.texts[side])
            if is_defining:
                python.append(f'lib.define("{name}{pair.schema}")')
                python.append(f'lib.impl("{name}", {function}, "{key}")\n')
            else:
                python.append(f'torch.library.register_fake("{space}::{name}", {function})\n')
            continue
        cpp.append(pair.texts[side])
        prefix, bound = "", f"&{function}"
        if writer is spellings.StableAbi:
            prefix, bound = "STABLE_", f"TORCH_BOX({bound})"
        if is_defining:
            cpp.append(
                f'{prefix}TORCH_LIBRARY_FRAGMENT({space}, m) {{ m.def("{name}{pair.schema}"); }}'
            )
        cpp.append(
            f'{prefix}TORCH_LIBRARY_IMPL({space}, {key}, m) {{ m.impl("{name}", {bound}); }}\n'
        )
    return "\n".join(python), "\n".join(cpp)


def load(pairs, folder):
    python, cpp = sources(pairs, "direct", is_direct=True)
    harness.build_with_libtorch(cpp, folder / "direct.so", "-shared", "-fPIC")
    torch.ops.load_library(folder / "direct.so")
    (folder / "direct.py").write_text(python)
    LOADED.append(runpy.run_path(folder / "direct.py"))
    for pair in pairs:
        pair.functions = {s: getattr(torch.ops.direct, f"{pair.name}_{s}") for s in pair.texts}


def inputs(seed, count):
    """Small numbers often coincide, so a pair that differs for all of these nearly always does."""
    random = Random(seed)
    for at in range(count):
        rank, is_uniform = 2 + at % 3, at < 6
        sizes = [4 if is_uniform else random.choice([2, 3, 4, 4, 7]) for _ in range(rank + 3)]
        dtypes = [torch.float32, torch.float16, torch.int32, torch.int64, torch.uint8]
        x_dtype = random.choice(dtypes[:2] if at % 4 else dtypes)
        device = "meta" if at % 5 == 4 else "cpu"
        x = torch.ones(sizes[:rank], dtype=x_dtype, device=device)
        w = x.new_ones(sizes[-3:-1], dtype=random.choice([x_dtype, x_dtype, torch.float64]))
        if random.random() < 0.3:
            x = x.mT.contiguous().mT
        yield x, w, random.choice([None, w]), sizes[-1], random.random() < 0.5


def aspects(tensor, x):
    """As `opcheck` compares them."""
    steps = [step for step, size in zip(tensor.stride(), tensor.shape) if size > 1]
    return {
        "fake-shape": tensor.shape,
        "fake-dtype": tensor.dtype,
        "fake-device": tensor.device,
        "fake-strides": steps if tensor.numel() else None,
        "fake-alias": tensor is x,
    }


def accepts(pair, arguments):
    try:
        return pair.takes(arguments) and pair.functions["kernel"](*arguments) is not None
    except REFUSALS:
        return False


def differences(pair, arguments):
    """The rules that the call breaks, or None if a side refuses it."""
    try:
        results = [function(*arguments) for function in pair.functions.values()]
    except REFUSALS:
        return None
    found = set()
    for both in zip(*(one if isinstance(one, tuple) else [one] for one in results)):
        real, traced = (aspects(tensor, arguments[0]) for tensor in both)
        broken = {code for code in real if real[code] != traced[code]}
        found |= broken - {"fake-strides"} if "fake-shape" in broken else broken
    return found
