"""`sc.show`, and the example that writes a reference with it."""

import dataclasses
import json
import pickle
import sys

import harness

sc = harness.require_package()

OPS = """\
import torch, acme
@torch.library.custom_op("lab::fill", mutates_args=["out"])
def fill(out: torch.Tensor, x: torch.Tensor, n: int) -> torch.Tensor:
    out.zero_()
    return acme.mix(x)
torch.library.define(acme.name(), acme.schema())
torch.ops.lab.fill(a, b, 1)
"""


class ShowTest(harness.FolderTest):
    def test_the_values_are_those_of_the_command(self):
        path = self.write("ops.py", OPS)
        report = pickle.loads(pickle.dumps(sc.show(path, patterns="lab::*")))
        document = self.json("show", "--path", path)
        for key in ("operators", "skipped"):
            self.assertEqual(len(document[key]), 1)
            values = [dataclasses.asdict(one) for one in getattr(report, key)]
            self.assertEqual(json.loads(json.dumps(values)), document[key])
        self.assertEqual(report.render(), self.command("show", "fill", "--path", path).stdout)
        with self.assertRaisesRegex(sc.CheckError, "no operator matches `nope`"):
            sc.show(path, patterns=["nope"])

    def test_the_example(self):
        self.write("ops.py", OPS)
        example = harness.ROOT / "examples/operator_reference.py"
        lines = harness.succeed(sys.executable, example, cwd=self.folder).splitlines()
        expected = [
            "# Operators",
            "## `lab::fill`",
            "    lab::fill(Tensor(a0!) out, Tensor x, SymInt n) -> Tensor",
            "- Defined at `ops.py:2`",
            "- Kernel for `CompositeExplicitAutograd`: `fill` at `ops.py:3`",
            "- Called at `ops.py:7`",
            "- `out` is written: ",
            "- `x` is unknown: `x` goes into `acme.mix`",
            "## Not read",
            "- `ops.py:6`: ",
        ]
        for line, start in zip(filter(None, lines), expected, strict=True):
            self.assertEqual(line[: len(start)], start)


harness.main()
