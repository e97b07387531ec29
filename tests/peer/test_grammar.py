"""The parser against live libtorch: verdict, structure, values and printed form."""

import os
import random
import re
import subprocess
import sys
import unittest
from collections import Counter

import harness
from probes import probe

torch = harness.require_torch()
REGISTRY = sorted({str(schema) for schema in torch._C._jit_get_all_schemas()})
MUTANTS = int(os.environ.get("SCHEMACHECK_MUTANTS", "5000"))


def table(name):
    text = (harness.ROOT / "tests/grammar" / name).read_text(encoding="utf-8")
    symbols = str.maketrans({"⏎": "\n", "␍": "\r", "␀": "\0", "«": None, "»": None})
    return [row.translate(symbols).split("\t") for row in text.splitlines() if row[0] != "#"]


ACCEPTED = [row[0] for row in table("accepted.tsv")]
REFUSED = [row[1] for row in table("refused.tsv")]
REPAIRED = [row[3] for row in table("refused.tsv") if len(row) == 4]


def mutants(count):
    generator = random.Random(1)
    seeds = [re.findall(r"\w+|->|\.\.\.|\s+|.", s) for s in ACCEPTED * 4 + REPAIRED + REFUSED]
    tokens = [token for seed in seeds for token in seed]
    for _ in range(count):
        seed = list(generator.choice(seeds))
        at = generator.randint(0, len(seed))
        seed[at : at + generator.randint(0, 1)] = generator.sample(tokens, generator.randint(0, 2))
        yield "".join(seed)


class Agreement(unittest.TestCase):
    maxDiff = None

    def compare(self, schemas, dialect):
        results = probe("agreement_probe", schemas, dialect)
        differing = [(s, why) for s, (kind, why) in zip(schemas, results) if kind == "disagree"]
        self.assertEqual(differing[:20], [])
        return Counter(kind for kind, _ in results)

    def test_the_whole_registry(self):
        self.assertGreater(len(REGISTRY), 4000)
        # Python registers a custom class that libtorch alone does not have.
        plain = [schema for schema in REGISTRY if "__torch__" not in schema]
        self.assertEqual(self.compare(plain, "script"), {"accepted": len(plain)})
        self.assertNotIn("intended", self.compare(plain, "library"))
        self.assertNotIn("refused", self.compare(sorted({*REGISTRY} - {*plain}), "script"))

    def test_our_own_cases(self):
        valid = ACCEPTED + REPAIRED
        self.assertNotIn("refused", self.compare(valid, "library"))
        self.assertEqual(self.compare(REFUSED, "library"), {"refused": len(REFUSED)})
        self.compare(valid + REFUSED, "script")

    def test_seeded_mutants(self):
        schemas = list(mutants(MUTANTS))
        for dialect in ("library", "script"):
            self.assertGreater(self.compare(schemas, dialect)["accepted"], MUTANTS / 10)


class DumpRegistry(harness.FolderTest):
    def test_an_extension_is_dumped_as_a_list_that_checks(self):
        self.write(
            "lab_ops.py",
            "import torch\nprint('loading')\nlib = torch.library.Library('lab', 'DEF')\n"
            "lib.define('fill(Tensor! x, Tensor(a!)?[] ys, str s=\"?(a)[\") -> ()')\n",
        )
        script = harness.ROOT / "examples/dump_registry.py"
        dumped = subprocess.run(
            [sys.executable, script, "--import", "lab_ops"],
            env={**os.environ, "PYTHONPATH": str(self.folder)},
            capture_output=True,
            text=True,
            check=True,
        ).stdout
        self.assertIn('\nlab::fill(Tensor! x, Tensor(a!)?[] ys, str s="?(a)[") -> ()\n', dumped)
        self.write("ops.txt", dumped)
        listed = self.json("list", "--dialect=script", "ops.txt")
        self.assertEqual(listed["diagnostics"], [])
        self.assertEqual(len(listed["schemas"]), len(REGISTRY) + 1)


if __name__ == "__main__":
    harness.main()
