"""Verdicts on writes and aliases never contradict what running the kernels shows."""

import importlib.util
import random
import re

import harness

torch = harness.require_torch()

KERNELS = 400
ARGUMENTS = ("a", "b", "c")
# Every expression keeps the shape (2, 2).
EXPRESSIONS = """
    {}|{}.t()|{}.T|{}.view(2, 2)|{}[:]|{}[0:2, ...]|{}.detach()|{}.data|{}.unsqueeze(0)[0]
    {}.narrow(0, 0, 2)|torch.transpose({}, 0, 1)|{}.split(2)[0]|{}.expand(2, 2)|{}.reshape(2, 2)
    {}.clone()|({} + 1)|({} * 2)|{}.abs()|{}[torch.tensor([0, 1])]|{}[:, [0, 1]]|{}.contiguous()
    {}.double().float()|{}.to(torch.float32)|torch.zeros_like({})|torch.stack([{}, {}])[0]
    ({}, {})[0]|[{}, {}][1]|{{"k": {}, "j": {}}}["k"]|same({})|fresh({})|second({}, {})
    second(y={}, x={})|Box({}).item|Box({}).get()|chosen({}, {})|chosen({}, {}, first=False)
"""
STATEMENTS = """
    {v} = {}|{v} = {}|{v}, {w} = {}, {}|{}.sum()|{}.add_(1)|{}[0] = next(NEW)|{}[[0]] += 1|{v} += 1
    torch.add(ONE, next(NEW), out={})|bump({})|bump({}, really=False)|bump(x={}, really=True)
    Box({}).bump()|(lambda t: t.add_(1))({})|[t.add_(1) for t in ({}, {})]|bump_all({}, {})
    torch._foreach_add_([{}], 1)|{}.detach().t_()|{v} = {v} + 1|bump_last([{}, {}])
"""
HELPERS = """
import itertools
import torch

lib = torch.library.Library("generated", "FRAGMENT")
NEW = itertools.count(1000, 1000)
ONE = torch.ones(2, 2)

def same(x): return x
def fresh(x): return x.clone()
def second(x, y): return y
def chosen(x, y, first=True): return x if first else y
def bump(x, really=True):
    if really:
        x.add_(1)
def bump_all(*items):
    for item in items:
        bump(item)
def bump_last(items): items[1].add_(1)

class Box:
    def __init__(self, item): self.item = item
    def get(self): return self.item
    def bump(self): self.item += 1
"""


def choices(text):
    return [choice for line in text.strip().splitlines() for choice in line.strip().split("|")]


class Generator(random.Random):
    def expression(self, depth):
        if depth == 0 or self.random() < 0.3:
            return self.choice(ARGUMENTS)
        form = self.choice(choices(EXPRESSIONS))
        return form.format(*(self.expression(depth - 1) for _ in range(2)))

    def statement(self):
        v, w = self.sample(ARGUMENTS, 2)
        form = self.choice(choices(STATEMENTS))
        return form.format(self.expression(2), self.expression(2), v=v, w=w)

    def kernel(self, number):
        """Each branch has a flag of its own, so that every path can run."""
        lines = [self.statement() for _ in range(self.randrange(3))]
        for flag in ("p", "q"):
            if self.random() < 0.5:
                lines += [f"if {flag}:", f"    {self.statement()}"]
                lines += ["else:", f"    {self.statement()}"] * self.randrange(2)
        lines += ["out.zero_()", f"return {self.expression(2)}"]
        text = f"def kernel{number}(out, a, b, c, p, q):\n" + "".join(f"    {x}\n" for x in lines)
        for name, mark in (("plain", ""), ("marked", "!")):
            tensors = "".join(f"Tensor{mark} {argument}, " for argument in ARGUMENTS)
            text += (
                f'lib.define("{name}{number}(Tensor! out, {tensors}bool p, bool q) -> Tensor")\n'
            )
            text += f'lib.impl("{name}{number}", kernel{number}, "CPU")\n'
        return text


def observed(kernel):
    """The arguments that some run changes, and those that some run returns."""
    written, returned = set(), set()
    for flags in ((False, False), (False, True), (True, False), (True, True)):
        tensors = {name: torch.zeros(2, 2) for name in ARGUMENTS}
        result = kernel(torch.zeros(1), *tensors.values(), *flags)
        written |= {name for name, tensor in tensors.items() if tensor.any()}
        returned |= {
            name for name, tensor in tensors.items() if torch._C._is_alias_of(tensor, result)
        }
    return written, returned


class Writes(harness.FolderTest):
    def claims(self):
        """The rule, operator and argument of each warning."""
        for found in self.json(".", "--select=kernel")["diagnostics"]:
            if found["severity"] != "note":
                operator, argument = re.findall("`([^`]+)`", found["message"])[:2]
                yield found["code"], operator, argument

    def test_generated_kernels(self):
        generator = Generator(2026)
        texts = [generator.kernel(number) for number in range(KERNELS)]
        path = self.write("kernels.py", HELPERS + "".join(texts))
        spec = importlib.util.spec_from_file_location("kernels", path)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        facts = [observed(getattr(module, f"kernel{number}")) for number in range(KERNELS)]
        counts = dict.fromkeys(("unmarked-write", "needless-write", "undeclared-alias"), 0)
        for code, operator, argument in self.claims():
            number = int(re.search(r"\d+", operator)[0])
            written, returned = facts[number]
            is_true = {
                "unmarked-write": argument in written,
                "needless-write": argument not in written,
                "undeclared-alias": argument in returned,
            }
            self.assertTrue(is_true[code], f"{code} of {argument} in\n{texts[number]}")
            counts[code] += 1
        # Silence would contradict nothing.
        self.assertGreater(counts["unmarked-write"], 0.8 * sum(len(w) for w, _ in facts))
        self.assertGreater(counts["undeclared-alias"], 0.7 * 2 * sum(len(r) for _, r in facts))
        self.assertGreater(counts["needless-write"], KERNELS)

    def test_the_table_of_methods(self):
        """Each name that the table calls a view, in place or harmless is so in PyTorch."""
        table = (harness.ROOT / "src/torch/tensor_methods.cpp").read_text()
        rows = {
            use: " ".join(re.findall('"([^"]*)"', names)).split()
            for use, names in re.findall(r"\{TensorUse::(\w+),([^}]*)\}", table)
        }
        schemas = {}
        for schema in torch._C._jit_get_all_schemas():
            if schema.name.startswith("aten::") and schema.arguments:
                schemas.setdefault(schema.name[6:], []).append(schema)
        for name in set(rows["View"] + rows["Views"] + rows["Reshape"]) & schemas.keys() - {"data"}:
            self.assertTrue(any(s.returns[0].alias_info for s in schemas[name]), name)
        restriding = {
            name
            for name, overloads in schemas.items()
            for s in overloads
            if name.endswith("_")
            and torch.Tag.inplace_view
            in getattr(getattr(torch.ops.aten, name), s.overload_name or "default").tags
        }
        self.assertEqual(restriding - set(rows["Restride"]), {"detach_"})
        in_place = {name for name in schemas if re.fullmatch(r"[a-z]\w*[^_]_", name)}
        self.assertEqual(in_place - {name for names in rows.values() for name in names}, set())
        for name in set(rows["InPlace"]) & schemas.keys():
            self.assertTrue(any(s.is_mutable for s in schemas[name]), name)


harness.main()
