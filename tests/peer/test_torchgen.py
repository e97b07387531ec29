"""The native dialect accepts a schema exactly when torchgen and PyTorch read it alike."""

import os
import random
import re
from pathlib import Path

import harness

torch = harness.require_torch()

import torchgen  # noqa: E402
from torchgen.model import FunctionSchema  # noqa: E402

MUTANTS = int(os.environ.get("SCHEMACHECK_MUTANTS", "4000"))
SEED = int(os.environ.get("SCHEMACHECK_SEED", "1"))

TOKEN = re.compile(r"\w+|->|.")
WORDS = "a b c ab A 0 2 02 self out None Tensor int SymInt complex Any DimVector GraphModule"
SUFFIXES = "(a) (a!) (b!) (a|b) (a|b|c) (*) [] [2] [0] =1 =[1,2] _out _functional .functional"
PIECES = [
    *"()[]?!*,= |._",
    *WORDS.split(),
    *SUFFIXES.split(),
    *[", ", " -> ", " -> *", " -> a|b", ", *", ", ...", "*, ", " name", '="a, b"', '="a=b"'],
    *["Tensor(b!) extra, ", ", Tensor(b!) _scratch_0", ", Tensor(b!)[] more", ", Tensor(a!)"],
]
RETURNS = ["()", "Tensor", "Tensor(a!)", "Tensor(b!)", "(Tensor(a!), Tensor)", "(Tensor)", "..."]
NAMES = ["f", "f_", "__if__", "__ior__", "__i_f__", "f_functional_", "f.functional", "n::f_", "__"]


def real_schemas():
    path = Path(torchgen.__file__).parent / "packaged/ATen/native/native_functions.yaml"
    return re.findall(r"^- func: (.*?)\s*(?:#.*)?$", path.read_text(encoding="utf-8"), re.MULTILINE)


def mutate(text, rng):
    tokens = TOKEN.findall(text)
    at = rng.randrange(len(tokens))
    move = rng.randrange(7)
    if move == 0:
        del tokens[at]
    elif move == 1:
        tokens[at] = rng.choice(PIECES)
    elif move == 2:
        return f"{text.rpartition(' -> ')[0]} -> {rng.choice(RETURNS)}"
    elif move == 3:
        return f"{rng.choice(NAMES)}({text.partition('(')[2]}"
    elif move == 4:
        items = text.split(", ")
        items.insert(rng.randrange(len(items)), items.pop(rng.randrange(len(items))))
        return ", ".join(items)
    else:
        tokens.insert(at + 1, rng.choice(PIECES))
    return "".join(tokens)


def loadable(text):
    # These two exist only in torchgen. `Stream` likewise takes any suffix and no default.
    return re.sub(r"\b(DimVector|GraphModule)\b", "Stream", text)


def runtime_reading(text):
    """The names and keyword-only flags that PyTorch reads, or None if it refuses."""
    try:
        schema = torch._C.parse_schema(loadable(text), False)
    except (RuntimeError, IndexError, ValueError):
        return None
    return [(a.name, a.kwarg_only) for a in schema.arguments], [r.name for r in schema.returns]


def torchgen_reading(text):
    try:
        schema = FunctionSchema.parse(text)
    except Exception:
        return None
    if any((a.default or "").rstrip().endswith("*") for a in schema.arguments.flat_all):
        return [], []  # `n=1,*` read as the default `1,*`
    positional = len(schema.arguments.flat_positional)
    arguments = [
        (loadable(a.name), i >= positional) for i, a in enumerate(schema.arguments.flat_all)
    ]
    return arguments, [loadable(r.name or "") for r in schema.returns]


class Torchgen(harness.FolderTest):
    def refused(self, schemas):
        self.write("ops.txt", "".join(f"{schema}\n" for schema in schemas))
        found = self.findings("ops.txt", "--dialect=native", "--select=parse,native")
        return {schemas[line - 1] for _, _, line, _ in found}

    def test_accepts_all_of_native_functions(self):
        schemas = real_schemas()
        self.assertGreater(len(schemas), 2000)
        self.assertEqual(self.refused(schemas), set())

    def test_agrees_on_mutants(self):
        rng = random.Random(SEED)
        seeds = real_schemas()
        mutants = set()
        while len(mutants) < MUTANTS:
            text = mutate(rng.choice(seeds), rng)
            text = mutate(text, rng) if rng.random() < 0.25 else text
            # In a list, these would continue the line before.
            mutants.add(text.lstrip(") ").rstrip())
        schemas = sorted(mutants)
        loading = {text: read for text in schemas if (read := runtime_reading(text))}
        generating = {text: read for text in loading if (read := torchgen_reading(text))}
        # torchgen takes `Tensor ?x` for a `Tensor` named `?x`, which is no acceptance to rely on.
        accepted = {text for text, read in generating.items() if read == loading[text]}
        print(f"{len(loading)} load, {len(generating)} pass torchgen, {len(accepted)} read alike")
        self.assertGreater(min(len(accepted), len(loading) - len(accepted)), MUTANTS // 20)
        self.assertEqual(self.refused(schemas), mutants - accepted)


if __name__ == "__main__":
    harness.main()
