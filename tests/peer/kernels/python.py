"""Python kernels, which are run on PyTorch."""

import importlib
import itertools
import re
import sys
import textwrap

import torch

from . import claims, grammar

HELPERS = """
import functools
import itertools

import torch

import reading
import writing

lib = torch.library.Library("generated", "FRAGMENT")
ONE = torch.ones(2, 2)
ENABLED = True
DISABLED = False
faults = iter(())

def risky():
    if next(faults):
        raise ValueError
def same(x): return x
def fresh(x): return x.clone()
def second(x, y): return y
def chosen(x, y, first=True): return x if first else y
def apply(function, x): function(x)
def bump(x, really=True):
    if really:
        x.add_(1)
def bump_in_mode(x, mode):
    if mode == 1:
        x.add_(1)
def bump_all(*items):
    for item in items:
        bump(item)
def bump_last(items): items[1].add_(1)
def bump_named(**items): items["y"].add_(1)
def bumped(x):
    x.add_(1)
    return True

class Box:
    def __init__(self, item): self.item = item
    def __getitem__(self, key): return self.item[key]
    def __setitem__(self, key, value): self.item[key] = value
    def __lshift__(self, value): self.item.add_(value)
    def __call__(self): self.item.add_(1)
    def get(self): return self.item
    def visit(self): self.item += 1

class Reader(Box):
    def visit(self): self.item.sum()
"""


class Generator(grammar.Generator):
    # Each tensor keeps the shape (2, 2). A conversion is made only where the runs do not copy.
    GRAMMAR = {
        "kernel": """
            t, u = $start, $start;;$block;;$statement;;$leave
        """,
        "start": "$argument | torch.zeros(2, 2)",
        "variable": "t | u | t | u | a",
        "tensor": "$variable | $variable | $argument | b | torch.zeros(2, 2)",
        "tensor+": """
            $tensor.t() | $tensor.T | $tensor.view(2, 2) | $tensor[:] | $tensor[0:2, ...]
            $tensor.detach() | $tensor.data | $tensor.unsqueeze(0)[0] | $tensor.narrow(0, 0, 2)
            torch.transpose($tensor, 0, 1) | $tensor.split(2)[0] | $tensor.expand(2, 2)
            $tensor.reshape(2, 2) | $tensor.to(torch.float32) | $tensor.clone() | ($tensor + 1)
            $tensor.contiguous()
            $tensor.abs() | $tensor[torch.tensor([0, 1])] | $tensor[:, [0, 1]]
            torch.zeros_like($tensor) | torch.stack([$tensor, $tensor])[0] | ($tensor, $tensor)[0]
            [$tensor, $tensor][1] | {"k": $tensor, "j": $tensor}["k"] | same($tensor)
            fresh($tensor) | second($tensor, $tensor) | second(y=$tensor, x=$tensor)
            Box($tensor).item | Box($tensor).get() | Box($tensor)[:] | chosen($tensor, $tensor)
            chosen($tensor, $tensor, first=$condition) | ($tensor if $condition else $tensor)
        """,
        "condition": """
            $flag | $flag | $flag | not $flag | $integer == $small | $integer > $small
            True | False | ENABLED | DISABLED | $small < $small
        """,
        "condition+": """
            ($condition and $condition) | ($condition or $condition) | (not $condition)
            $flag | $integer != $small | $integer + 1 == 2 | $integer in (0, 2) | $flag
        """,
        "binding": "$variable = $tensor | $variable = $tensor | t, u = $tensor, $tensor",
        "action": """
            $tensor.sum() | $tensor.add_(1) | $tensor[0] = 1 | $tensor[[0]] += 1 | $variable += 1
            torch.add(ONE, 1, out=$tensor) | bump($tensor) | bump(x=$tensor, really=$condition)
            bump_in_mode($tensor, $small) | bump_in_mode($tensor, $integer) | $tensor.detach().t_()
            Box($tensor).visit() | Reader($tensor).visit() | Box($tensor)[0] = 1 | Box($tensor) << 1
            Box($tensor)() | (lambda x: x.add_(1))($tensor) | bump_all($tensor, $tensor)
            [x.add_(1) for x in ($tensor, $tensor)] | torch._foreach_add_([$tensor], 1)
            bump_last([$tensor, $tensor]) | bump_named(x=$tensor, y=$tensor)
            apply(reading.visit, $tensor) | apply(writing.visit, $tensor)
            functools.partial(bump, really=$condition)($tensor)
            $condition and bumped($tensor) | $condition or bumped($tensor)
        """,
        "simple": "$binding | $action",
        "statement": "$simple | $simple | $simple | $simple | if $condition: $jump",
        "statement+": """
            if $condition:$suite | if $condition:$suite;;else:$suite
            if $condition:$suite;;elif $condition:$suite;;else:$suite
            for _ in range($integer):$loop | for _ in range($small):$loop
            for _ in range($integer):$loop;;else:$suite | for t in ($tensor, $tensor):$loop
            i# = 0;;while True:;;    i# += 1;;    if i# > 2: break$loop
            i# = 0;;while i# < $integer:;;    i# += 1$loop
            try:$attempt;;except ValueError:$suite | try:$attempt;;finally:;;    $simple
            try:$attempt;;except ValueError:$suite;;else:$suite
            with torch.no_grad():$suite
            match $integer:;;    case 0: $simple;;    case 1|2: $simple;;    case _: $simple
            def inner#():;;    nonlocal t, u, a$function;;$simple;;inner#()
            items# = [$tensor];;items#.append($tensor);;$variable = items#[-1]
            box# = Box($tensor);;other# = box#;;other#.item = $tensor;;$variable = box#.item
            maybe# = $tensor if $condition else None;;if maybe# is not None:;;    maybe#.add_(1)
        """,
        # Any call may raise, so the runs raise between all the statements of a `try`.
        "attempt": ";;    risky();;    $simple;;    risky();;    $simple;;    risky()",
        "leave": "return $tensor",
    }

    def expand_suite(self, depth):
        return "\n" + textwrap.indent(self.expand("block", depth), "    ")

    def expand_loop(self, depth):
        return self.with_jumps(["break", "continue"], "suite", depth)

    def expand_function(self, depth):
        return self.with_jumps([], "suite", depth)

    def kernel(self, number, depth):
        arguments = ", ".join(grammar.TENSORS + grammar.FLAGS + grammar.INTEGERS)
        body = "out.fill_(a.numel() + b.numel() + c.numel())\n" + self.expand("kernel", depth)
        return f"def kernel{number}(out, {arguments}):\n{textwrap.indent(body, '    ')}\n"


def observe(module, kernel, text):
    """Runs the kernel with all the inputs that it looks at, and with each choice of faults."""
    body = text.partition("\n")[2]
    ranges = [
        values if re.search(rf"\b{name}\b", body) else values[:1]
        for names, values in ((grammar.FLAGS, (False, True)), (grammar.INTEGERS, range(-1, 4)))
        for name in names
    ]
    seen = claims.Facts()
    for scalars in itertools.product(*ranges):
        for faults in fault_choices():
            tensors = {name: torch.zeros(2, 2) for name in grammar.TENSORS}
            module.faults = faults
            try:
                result = kernel(torch.zeros(1), *tensors.values(), *scalars)
            except ValueError:
                result = module.ONE
            for name, tensor in tensors.items():
                if tensor.any():
                    seen.written.add(name)
                if torch._C._is_alias_of(tensor, result):
                    seen.returned.add(name)
    return seen


def fault_choices():
    """For each run, which calls of `risky` raise: up to two, or a third after two in a row."""
    pending = [()]
    while pending:
        chosen, calls = pending.pop(), itertools.count()
        yield (call in chosen for call in calls)  # noqa: B023
        if len(chosen) < 2 or (len(chosen) == 2 and chosen[1] == chosen[0] + 1):
            pending += [(*chosen, call) for call in range(max(chosen, default=-1) + 1, next(calls))]


def run(folder, seed, count, depth):
    """Writes a project of kernels, and gives each one's text with what its runs show."""
    generator = Generator(seed)
    texts = [generator.kernel(number, depth) for number in range(count)]
    signature = (grammar.TENSORS, grammar.SCALARS, "Tensor")
    registrations = [claims.python_registration(number, *signature) for number in range(count)]
    (folder / "reading.py").write_text("def visit(x):\n    x.sum()\n")
    (folder / "writing.py").write_text("def visit(x):\n    x.add_(1)\n")
    (folder / "generated.py").write_text("".join([HELPERS, *texts, *registrations]))
    sys.path.insert(0, str(folder))
    module = importlib.import_module("generated")
    sys.path.pop(0)
    del sys.modules["generated"]
    module.lib._destroy()
    return [
        (text, observe(module, vars(module)[f"kernel{i}"], text)) for i, text in enumerate(texts)
    ]
