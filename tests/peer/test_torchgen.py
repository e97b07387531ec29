"""The native dialect accepts a schema exactly when torchgen and the runtime parser both do."""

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


def accepts(parser, *arguments):
    try:
        parser(*arguments)
    except Exception:
        return False
    return True


def loads(text):
    # These two exist only in torchgen. `Stream` likewise takes any suffix and no default.
    return accepts(
        torch._C.parse_schema, re.sub(r"\b(DimVector|GraphModule)\b", "Stream", text), False
    )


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
        loading = set(filter(loads, schemas))
        accepted = {text for text in loading if accepts(FunctionSchema.parse, text)}
        print(f"{len(schemas)} mutants: {len(loading)} load, {len(accepted)} pass both")
        self.assertGreater(min(len(accepted), len(loading - accepted)), MUTANTS // 20)
        self.assertEqual(self.refused(schemas), mutants - accepted)


if __name__ == "__main__":
    harness.main()
