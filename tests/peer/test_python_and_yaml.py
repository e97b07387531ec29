"""The Python and YAML readers, held against what PyTorch does with the same text."""

import itertools
from pathlib import Path

import harness

torch = harness.require_torch()


def raises(code):
    try:
        exec(code, {"torch": torch})
    except (AttributeError, RuntimeError, TypeError, ValueError, IndexError):
        return True
    return False


class PeerTest(harness.FolderTest):
    def test_native_functions(self):
        import torchgen
        import yaml

        path = Path(torchgen.__file__).parent / "packaged/ATen/native/native_functions.yaml"
        entries = yaml.load(path.read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        names = [s["name"] + "." + s["overload"] for s in self.json("list", path)["schemas"]]
        self.assertEqual(
            [name.rstrip(".") for name in names],
            ["aten::" + entry["func"].split("(")[0] for entry in entries],
        )
        summary = self.json(path)["summary"]
        self.assertEqual((summary["schemas"], summary["errors"]), (len(entries), 0))

    def assert_flags_what_raises(self, prelude, lines, *arguments):
        self.write("ops.py", "\n".join([*lines, prelude]))
        flagged = {line for _, _, line, _ in self.findings("ops.py", *arguments)}
        exec(prelude, {"torch": torch})
        for number, line in enumerate(lines, 1):
            self.assertEqual(number in flagged, raises(line), line)

    def test_definitions_that_are_refused(self):
        signatures = [
            "(Tensor x) -> ()",
            "(Tensor! x) -> ()",
            "(Tensor x)->()",
            "g(Tensor x) -> ()",
        ]
        signatures += ["(Tensor x,\\n Tensor(a!)[] y) -> ()", " (Tensor x) -> ()"]
        forms = ["define({}, {})"] + [
            f"custom_op({{}}, print, mutates_args={names}, schema={{}})"
            for names in ("()", "['x']", "('y',)", "'unknown'")
        ]
        lines = [
            "torch.library." + form.format(f"'{space}f{number}'", f"'{signature}'")
            for number, (form, signature, space) in enumerate(
                itertools.product(forms, signatures, ["forms::", ""])
            )
        ]
        self.assert_flags_what_raises("", lines, "--select=parse,registration")

    def test_calls_that_fail(self):
        prelude = (
            "torch.library.define('calls::f', '(int a, int b=1, *, int c=2) -> (int, int, int)')\n"
            "torch.library.impl('calls::f', 'default', lambda *a, **k: (1, 2, 3))"
        )
        arguments = ["", "1", "1, 2", "1, 2, 3", "1, c=3", "b=1, a=2", "b=1", "1, a=1", "1, d=1"]
        uses = ["{}", "a, b, c = {}", "a, b, c, d = {}", "a, *b = {}", "{}[2]", "{}[3]", "{}[-4]"]
        lines = [
            use.format(f"torch.ops.calls.{name}({passed})")
            for use, name, passed in itertools.product(uses, ["f", "f.default"], arguments)
        ]
        self.assert_flags_what_raises(prelude, lines, "--select=call-mismatch")


if __name__ == "__main__":
    harness.main()
