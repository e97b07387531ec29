"""The fake that `show` writes for a kernel reads well and passes `opcheck`, or there is none."""

import runpy

import harness

torch = harness.require_torch()

HEAD = """import os
import torch
import torch.nn.functional as F
lib = torch.library.Library("{space}", "DEF")
"""
SIGNATURE = "x, w, dims, dtype=None, *, keep=False"
SCHEMA = "(Tensor x, Tensor w, int[] dims, ScalarType? dtype=None, *, bool keep=False) -> Tensor"

# What the kernel returns, and what the fake then does. With None, any fake that is right will do.
WRITTEN = {
    "torch.relu(x)": "torch.empty_like(x)",
    "torch.zeros_like(x.contiguous())": "x.new_empty(x.shape)",
    "torch.zeros(len(x))": 'torch.empty((x.shape[0],), device="cpu")',
    "torch.ones(dims, dtype=dtype)": None,
    "x.new_zeros(dims, dtype=dtype)": (
        "x.new_empty(dims, dtype=x.dtype if dtype is None else dtype)"
    ),
    "w.new_ones(x.shape[:-1] + (3,)).long()": "w.new_empty((*x.shape[:-1], 3), dtype=torch.int64)",
    "x.new_ones(x.numel()).view(x.size(1), x.size(0))": "x.new_empty((x.shape[1], x.shape[0]))",
    "x.new_zeros((x.size(x.dim() - 1) + 8 - 1) // 8)": "x.new_empty(((x.shape[-1] + 7) // 8,))",
    "torch.softmax(x, -1)": "x.new_empty(x.shape)",
    "torch.sum(x, dim=0, keepdim=keep)": "torch.sum(x, 0, keepdim=keep)",
    "torch.matmul(x, w.t()) * 2": "x @ w.t() * 2",
    "1 - x.exp()": "1 - x.exp()",
    "x // 2": None,
    "x > 0": None,
    "F.linear(x, w)": "torch.nn.functional.linear(x, w)",
    "F.pad(x.contiguous(), (0, 1))": None,
    "torch.cat([x, w], dim=0)": "torch.cat((x, w))",
    "torch.where(x > 0, x, 0.5)": None,
    "torch.linalg.vector_norm(x, dim=-1)": None,
    "F.scaled_dot_product_attention(x[None], w[None], w[None])": None,
    "x.unbind(0)[0].clone()": None,
    "x.argmax(-1)": "x.argmax(-1)",
    "x.max(1)[1]": None,
    "x[:, ::2].clone()": "torch.empty_like(x[:, ::2])",
    "x.clone().mT": "torch.empty_like(x).mT",
    "x.to(torch.float64).unsqueeze(0)": "x.to(torch.float64).unsqueeze(0)",
}
GUESSES = [
    "x.new_zeros(os.cpu_count())",
    "x.new_zeros(int(x.sum().item()))",
    "x.nonzero()",
    "x.new_zeros(2) if os.getenv('SMALL') else x.new_zeros(3)",
    "torch.zeros(2, device=torch.device('cuda', torch.cuda.current_device()))",
    "x.new_zeros([size + 1 for size in x.shape])",
]


class SuggestedFakes(harness.FolderTest):
    def fakes(self, space, results):
        source = HEAD.format(space=space)
        for at, result in enumerate(results):
            source += f"def kernel{at}({SIGNATURE}):\n    return {result}\n"
            source += f'lib.define("op{at}{SCHEMA}")\nlib.impl("op{at}", kernel{at}, "CPU")\n'
        self.write("ops.py", source)
        shown = {one["name"]: one["suggested_fake"] for one in self.json("show")["operators"]}
        return [shown[f"{space}::op{at}"] for at in range(len(results))]

    def test_written(self):
        fakes = self.fakes("written", WRITTEN)
        scope = runpy.run_path(self.folder / "ops.py")
        x, w = torch.ones(3, 4), torch.ones(5, 4)
        for at, (result, fake) in enumerate(zip(WRITTEN, fakes)):
            with self.subTest(result, fake=fake):
                if WRITTEN[result]:
                    head = f'@torch.library.register_fake("written::op{at}")\ndef _({SIGNATURE}):'
                    self.assertEqual(fake, f"{head}\n    return {WRITTEN[result]}\n")
                exec(fake or "", scope)
                operator = getattr(torch.ops.written, f"op{at}").default
                calls = [
                    ((x, w, [2]), {}),
                    ((torch.ones(4, 3).t(), w, [], torch.int8), {"keep": True}),
                ]
                for arguments, keywords in calls if fake else []:
                    torch.library.opcheck(
                        operator, arguments, keywords, test_utils="test_faketensor"
                    )

    def test_no_guess(self):
        self.assertEqual(self.fakes("guessed", GUESSES), [None] * len(GUESSES))


harness.main()
