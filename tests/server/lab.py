"""The small project that the server's tests edit, and what they need of a client."""

import sys

import harness

sys.path.append(str(harness.ROOT / "bench"))  # for `lsp`

OPS = """\
#include "kernels.h"
TORCH_LIBRARY(lab, m) {
  m.def("blur(Tensor x, int radius=1, *, bool wrap=False) -> Tensor");
  m.impl("blur", torch::kCPU, &blur_cpu);
}
"""
KERNELS = "at::Tensor blur_cpu(const at::Tensor& x, int64_t radius, bool wrap) { return x + 1; }\n"
FAKES = """\
import torch

@torch.library.register_fake("lab::blur")
def blur_fake(x, radius=1, *, wrap=False):
    return torch.empty_like(x)

@torch.library.custom_op("lab::scale", mutates_args=())
def scale(x: torch.Tensor, by: float = 2.0) -> torch.Tensor:
    return x * by
"""
MODEL = """\
import torch

def forward(x):
    return torch.ops.lab.blur(x, 2)
"""
FILES = {"ops.cpp": OPS, "kernels.h": KERNELS, "fakes.py": FAKES, "model.py": MODEL}


def position_of(text, needle, unit="utf-16"):
    """The position of `needle` in `text`, or of the `|` in it."""
    before = text[: text.index(needle.replace("|", "")) + max(needle.find("|"), 0)]
    width = {"utf-8": 1, "utf-16": 2, "utf-32": 4}[unit]
    last_line = before.rpartition("\n")[2].encode(unit if width == 1 else f"{unit}-le")
    return {"line": before.count("\n"), "character": len(last_line) // width}


def apply_edits(text, edits):
    """For ASCII text with LF line ends."""
    lines = text.split("\n")

    def offset(position):
        return sum(len(line) + 1 for line in lines[: position["line"]]) + position["character"]

    for edit in reversed(edits):
        start, end = offset(edit["range"]["start"]), offset(edit["range"]["end"])
        text = text[:start] + edit["newText"] + text[end:]
    return text
