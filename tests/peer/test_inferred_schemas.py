"""Generated Python signatures get the verdict and the text of the PyTorch that runs this file.

SCHEMACHECK_SIGNATURES sets their number, as for a run by hand under an older release.
"""

import os
import random
import warnings

import harness

torch = harness.require_torch()

RELEASE = tuple(int(part) for part in torch.__version__.split(".")[:2])
COUNT = int(os.environ.get("SCHEMACHECK_SIGNATURES", "20000"))
PER_FILE = 250
# Registering is slow, so only every so many go through `custom_op` too.
CUSTOM_OP_EVERY = 10

PRELUDE = """\
import collections.abc, typing, torch
import typing as t
from typing import Any, Dict, List, Literal, Optional, Sequence, Tuple, Union
from torch import Tensor, device, dtype
from torch import Tensor as T
from torch.types import Number
from torch.library import Library, custom_op
from torch._library.infer_schema import infer_schema
if typing.TYPE_CHECKING:
    from torch import Tensor as OnlyChecked
MaybeTensor = Optional[Tensor]
Sizes = List[int]
Pair = Tuple[int, int]
EPS = 1e-6
class Plain: pass
"""
TENSORS = ["Tensor", "Tensor", "torch.Tensor", "torch.Tensor", "T"]
SCALARS = ["int", "float", "bool", "str", "Number", "torch.types.Number", "dtype", "torch.device"]
SCALARS += ["int", "float", "Union[bool, int, float]", "Sizes", "MaybeTensor", "torch.types._int"]
REFUSED = ["Any", "Dict[str, int]", "dict", "list", "List", "tuple", "Tuple", "complex", "bytes"]
REFUSED += [
    "torch.Size",
    "torch.SymInt",
    "torch.layout",
    "torch.LongTensor",
    "Plain",
    "Pair",
    "None",
]
REFUSED += ["Union[int, float]", "Literal[1]", "torch.nn.Module", "torch.types.Device", "Tuple[()]"]
LISTS = ["List[{}]", "list[{}]", "Sequence[{}]", "t.List[{}]", "collections.abc.Sequence[{}]"]
OPTIONALS = ["Optional[{}]", "{} | None", "None | {}", "Union[None, {}]", "typing.Optional[{}]"]
ODD = ["Tuple[{}, ...]", "tuple[{}]", "Union[{}]", "typing.Annotated[{}, 1]", "set[{}]"]
DEFAULTS = [
    "None",
    "0",
    "-3",
    "0x10",
    "1_000",
    "True",
    "False",
    "1.0",
    "-0.5",
    "1e-5",
    "1e16",
    "EPS",
]
DEFAULTS += ["2**10", "1 / 3", "'mean'", "''", "torch.float", "torch.long", "torch.bfloat16"]
DEFAULTS += ["torch.device('cpu')", "[]", "(1, 2)", "b'x'", "1j", "float('inf')", "'a\"b'", "None"]
NAMES = ["x", "y", "out", "weight", "n", "scale"]


class Generator:
    def __init__(self, seed, quotes_all):
        self.random = random.Random(seed)
        self.quotes_all = quotes_all

    def chance(self, probability):
        return self.random.random() < probability

    def quoted(self, hint, probability):
        return repr(hint) if self.chance(probability) else hint

    def hint(self, depth=0):
        if self.chance(0.35 / (depth + 1)):
            forms = ODD if self.chance(0.06) else self.random.choice([LISTS, OPTIONALS])
            form, inner = self.random.choice(forms), self.hint(depth + 1)
            if "|" in form and inner == "None":
                return inner
            return form.format(inner if "|" in form else self.quoted(inner, 0.05))
        return self.random.choice(
            REFUSED if self.chance(0.03) else self.random.choice([TENSORS, SCALARS])
        )

    def annotation(self, hint):
        if self.chance(0.005):
            return "OnlyChecked" if self.quotes_all else "'OnlyChecked'"
        return self.quoted(hint, 0.01 if self.quotes_all else 0.08)

    def result(self):
        def one():
            usual = [*TENSORS, "int", "float", "bool", "Number", "List[Tensor]", "list[Tensor]"]
            return self.hint() if self.chance(0.1) else self.random.choice(usual)

        if self.chance(0.3):
            items = [self.quoted(one(), 0.03) for _ in range(self.random.randint(1, 3))]
            return f"{self.random.choice(['Tuple', 'tuple'])}[{', '.join(items)}]"
        return "None" if self.chance(0.25) else one()

    def parameters(self, names):
        star = self.random.randrange(len(names)) if names and self.chance(0.2) else None
        parameters, has_default = [], False
        for index, name in enumerate(names):
            if index == star:
                parameters.append("*rest: int" if self.chance(0.05) else "*")
            has_default = has_default or self.chance(0.12)
            hint = "" if self.chance(0.01) else ": " + self.annotation(self.hint())
            default = " = " + self.random.choice(DEFAULTS) if has_default else ""
            parameters.append(name + hint + default)
            if index == 0 and star is None and self.chance(0.01):
                parameters.append("/")
        return parameters + ["**options: int"] * self.chance(0.01)

    def mutates_args(self, names):
        if self.chance(0.1):
            return repr(self.random.choice(["unknown", "unknown", "out", "x", ""]))
        chosen = [name for name in names if self.chance(0.1)] + ["gone"] * self.chance(0.02)
        kind = self.random.choice([tuple, list, set])
        return repr(kind(chosen)) if kind is not set else "{" + repr(chosen)[1:-1] + "}"

    def tagged(self):
        """Signatures near those that `Tag.out` and `Tag.inplace` take."""
        pick = self.random.choice
        tensor = ["Tensor"] * 6 + ["Optional[Tensor]", "int"]
        parameters = [f"x: {pick(tensor)}", f"out: {pick(tensor)}", f"y: {pick(tensor)}"]
        parameters.insert(pick([0, 1, 1, 1, 2]), "*")
        names = pick(["['x']", "['out']", "['out', 'y']", "['y']", "()", "'unknown'"])
        result = pick(["Tensor", "Tensor", "None", "tuple[Tensor]", "tuple[Tensor, Tensor]"])
        tags = pick(["torch.Tag.out", "[torch.Tag.inplace]", "(torch.Tag.out, torch.Tag.inplace)"])
        return parameters, result, f"mutates_args={names}, tags={tags}"

    def line_pair(self, space, number):
        """A function on one line, and its registration on the next."""
        names = self.random.sample(NAMES, self.random.randint(0, 4))
        parameters, result = self.parameters(names), self.annotation(self.result())
        options = f"mutates_args={self.mutates_args(names)}"
        if RELEASE >= (2, 13) and self.chance(0.08):
            parameters, result, options = self.tagged()
        arrow = "" if self.chance(0.01) else f" -> {result}"
        name = f"f{number}"
        definition = f"def {name}({', '.join(parameters)}){arrow}: pass"
        if number % CUSTOM_OP_EVERY == 0:
            return definition, f"op = custom_op('{space}::{name}', {name}, {options})"
        return definition, f"lib.define('{name}' + infer_schema({name}, {options}))"


def run_in_torch(header, space, pairs):
    """For each pair, the inferred text and PyTorch's own print of it, or None if it raises."""
    scope = {}
    exec(header + PRELUDE, scope)
    texts = []

    class Recording:
        @staticmethod
        def define(text):
            texts.append(text)
            return torch._C.parse_schema(f"{space}::{text}")

    scope["lib"] = Recording
    for definition, call in pairs:
        try:
            exec(f"{header}{definition}\nresult = {call}", scope)
        except Exception:
            yield None
            continue
        result = scope["result"]
        if call.startswith("op"):
            yield result._name + result._schema, str(result._opoverload._schema)
        else:
            yield texts[-1], str(result)


class InferenceTest(harness.FolderTest):
    def test_generated_signatures(self):
        warnings.simplefilter("ignore")
        torch._logging.set_logs(all=50)
        expected, sources = {}, {}
        for index in range(-(-COUNT // PER_FILE)):
            header = "from __future__ import annotations\n" * (index % 4 == 1)
            generator, space = Generator(index, bool(header)), f"g{index}"
            pairs = [generator.line_pair(space, number) for number in range(PER_FILE)]
            start = f"{header}{PRELUDE}lib = Library('{space}', 'FRAGMENT')\n"
            self.write(f"{space}.py", start + "".join(f"{a}\n{b}\n" for a, b in pairs))
            for number, outcome in enumerate(run_in_torch(header, space, pairs)):
                expected[space, number] = outcome
                sources[space, number] = header + "\n".join(pairs[number])

        release = "--torch={}.{}".format(*RELEASE)
        found = {}
        for schema in self.json("list", ".", release)["schemas"]:
            space, name = schema["name"].split("::")
            found[space, int(name[1:])] = schema["text"].split("::", 1)[1], schema["torch_string"]
        rules = "--select=parse,invalid-hint,mutates-args-mismatch,definition-form"
        report = self.json(".", release, rules)
        for finding in report["diagnostics"]:
            space = finding["file"].removesuffix(".py")
            first_line = PRELUDE.count("\n") + 2 + (int(space[1:]) % 4 == 1)
            found[space, (finding["line"] - first_line) // 2] = None

        wrong = [
            f"{sources[key]}\n  PyTorch: {outcome}\n  we: {found.get(key, 'skipped')}"
            for key, outcome in expected.items()
            if found.get(key, "skipped") != outcome
        ]
        self.assertFalse(wrong, f"{len(wrong)} differ:\n" + "\n".join(wrong[:20]))
        self.assertEqual(report["summary"]["skipped"], 0)
        accepted = sum(outcome is not None for outcome in expected.values())
        print(f"PyTorch {torch.__version__} accepts {accepted} of {len(expected)}")
        self.assertTrue(0.15 < accepted / len(expected) < 0.85)


if __name__ == "__main__":
    harness.main()
