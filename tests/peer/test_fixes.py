"""PyTorch runs what the fixer writes, and refuses the edits that it holds back."""

import harness

torch = harness.require_torch()

HEAD = "import torch\nfrom torch import Tensor\n"
FAKE = "@torch.library.register_fake('NS::f')\ndef _(x): return %s\n"
OPTIONAL = (
    "torch.library.define('NS::f', '(Tensor x) -> (Tensor, Tensor?)')\n"
    "@torch.library.impl('NS::f', 'cpu')\ndef f(x): x.clamp_(-1, 1); return x + 1, None\n"
) + FAKE % "x + 1, None"
WRITING = (
    "@torch.library.custom_op('NS::f', mutates_args=())\n"
    "def f(x: Tensor) -> Tensor: x.clamp_(-1, 1); return x + 1\n"
) + FAKE % "x + 1"
BACKWARD = WRITING + "f.register_autograd(lambda ctx, grad: grad)\n"
KEYWORD = (
    "torch.library.define('NS::f', '(Tensor x, float lambda) -> Tensor')\n"
    "torch.library.impl('NS::f', 'cpu', lambda x, by: x * by)\n"
) + FAKE % "x + 1"
TUPLES = (
    "@torch.library.custom_op('NS::f', mutates_args='x_')\n"
    "def f(x_: Tensor, by: tuple[int, int], n=1) -> tuple[Tensor, ...]:\n"
    "    x_.add_(n); return x_ * by[0], x_ * by[1]\n"
)


class FixTest(harness.FolderTest):
    spaces = 0

    def load(self, text):
        FixTest.spaces += 1
        space = f"fixed{FixTest.spaces}"
        exec(HEAD + text.replace("NS", space), {})
        return getattr(torch.ops, space).f

    def compiled(self, text, *arguments):
        """The argument after a compiled call."""
        op, x = self.load(text), torch.full((2,), 3.0)
        torch.compile(lambda x: op(x, *arguments), backend="aot_eager", fullgraph=True)(x)
        return x.tolist()

    def fixed(self, text):
        path = self.write("ops.py", HEAD + text)
        self.json("--fix", "--unsafe-fixes")
        return path.read_text().removeprefix(HEAD)

    def test_a_mark_that_pytorch_would_refuse_is_not_added(self):
        for text, marked, refusal in [
            (OPTIONAL, OPTIONAL.replace("(Tensor x", "(Tensor(a!) x"), "functionaliz|alias"),
            (BACKWARD, BACKWARD.replace("args=()", "args=['x']"), "non-functional"),
        ]:
            with self.subTest(text=text):
                self.compiled(text)
                with self.assertRaisesRegex(Exception, refusal):
                    self.compiled(marked)
                self.assertEqual(self.fixed(text), text)

    def test_a_fixed_operator_compiles(self):
        self.assertEqual(self.compiled(self.fixed(WRITING)), [1, 1])
        with self.assertRaisesRegex(Exception, "positional argument"):
            self.compiled(KEYWORD, 2.0)
        self.assertEqual(self.compiled(self.fixed(KEYWORD), 2.0), [3, 3])

    def test_fixed_hints_load_and_run(self):
        with self.assertRaises(ValueError):
            self.load(TUPLES)
        results = self.load(self.fixed(TUPLES))(torch.ones(1), (2, 3))
        self.assertEqual([result.item() for result in results], [4, 6])


if __name__ == "__main__":
    harness.main()
