"""Writes a plan as a function, and picks one of several spellings for each of its parts."""

import itertools
import textwrap

from pairs.plans import DTYPES, LEADING, Result


class Writer:
    """In the tables, each spelling is a format string, and ` | ` stands between them."""

    def __init__(self, random):
        self.random, self.numbers = random, itertools.count()

    def say(self, what, *parts, **named):
        return self.random.choice(self.FORMS[what].split(" | ")).format(*parts, **named)

    def name(self, value):
        """Gives the value a variable."""
        variable = f"v{next(self.numbers)}"
        self.lines.append(self.say("bind", variable, value))
        return variable

    def size(self, size):
        if isinstance(size, int) or size == "n":
            return str(size)
        if len(size) == 3:
            return self.say(size[0], self.size(size[1]), self.size(size[2]))
        tensor, at = size
        rank = 2 if tensor == "w" else self.plan.rank
        at = self.random.choice([at % rank, at % rank - rank]) if rank else at
        text = self.say("size" if at >= 0 else "size from the end", tensor, at)
        return self.name(text) if self.random.random() < 0.3 else text

    def sizes(self, sizes):
        if sizes[0] == LEADING and self.plan.rank and self.random.random() < 0.5:
            sizes = (*(("x", at) for at in range(self.plan.rank - 1)), *sizes[1:])
        spelt = [self.size(one) for one in sizes if one != LEADING]
        if sizes[0] != LEADING and self.random.random() < 0.8:
            return self.say("list", ", ".join(spelt))
        variable = f"v{next(self.numbers)}"
        self.lines += self.say("leading" if sizes[0] == LEADING else "no sizes", variable).split(
            "\n"
        )
        self.lines += [self.say("append", variable, one) for one in spelt]
        return variable

    def dtype(self, dtype):
        return self.say("dtype of", dtype) if dtype in "xw" else self.DTYPES[dtype]

    def allocation(self, sizes, one):
        form = "allocate" if one.has_device else "allocate anywhere"
        return self.say(form, sizes=self.sizes(sizes), dtype=self.dtype(one.dtype))

    def tensor(self, one):
        sizes, chance = one.sizes, self.random.random()
        if one.layout == "itself":
            return "x"
        if one.layout == "like":
            return self.say("like x" if one.dtype == "x" else "like", dtype=self.dtype(one.dtype))
        if one.layout == "columns":
            if chance < 0.5:
                return self.say("turned", self.allocation(sizes[::-1], one))
            rows, columns = map(self.size, sizes)
            return self.say("strided", rows, columns, dtype=self.dtype(one.dtype))
        if chance < 0.1:
            wide = self.allocation(sizes, Result(sizes, "float32", has_device=one.has_device))
            return self.say("cast", wide, self.dtype(one.dtype))
        if chance < 0.2:
            return self.say("drop the last", self.allocation((*sizes, 1), one))
        if chance < 0.35 and len(sizes) == 2 and LEADING not in sizes:
            flat = self.allocation((("*", *sizes),), one)
            return self.say("view", flat, *map(self.size, sizes))
        if chance < 0.45 and sizes == (LEADING,) and one.has_device:
            return self.say("reduce", dtype=self.dtype(one.dtype))
        if chance < 0.6 and sizes == (LEADING, ("w", 0)) and one.has_device:
            return self.say("product", dtype=self.dtype(one.dtype))
        return self.allocation(sizes, one)

    def block(self, one):
        """The lines that make a result and return it."""
        outer, self.lines = self.lines, []
        value = self.tensor(one)
        if self.random.random() < 0.5:
            value = self.name(value)
            if self.is_kernel and one.layout != "itself":
                self.lines.append(self.say("fill", value))
        if self.plan.second:
            value = self.say("pair", value, self.tensor(self.plan.second))
        inner, self.lines = [*self.lines, self.say("return", value)], outer
        return "\n".join(inner)

    def function(self, name, plan, is_kernel):
        self.plan, self.is_kernel, self.lines = plan, is_kernel, []
        if is_kernel:
            self.lines.append(
                self.say("check", self.say("rank" if plan.rank else "any rank", plan.rank))
            )
            self.lines.append(self.say("check", self.say("other checks")))
        first = plan.results[0]
        has_rows = first.sizes[0] == ("x", 0) and first.layout == "contiguous"
        if is_kernel and has_rows and not plan.condition and self.random.random() < 0.5:
            empty = self.block(Result((0, *first.sizes[1:]), first.dtype))
            self.lines.append(self.say("if", self.size(("x", 0)) + " == 0", indented(empty)))
        blocks = [self.block(one) for one in plan.results]
        if plan.condition:
            is_turned = self.random.random() < 0.5
            test = self.say(("not " if is_turned else "") + plan.condition)
            self.lines.append(self.say("if", test, indented(blocks.pop(is_turned))))
        body = indented("\n".join(self.lines + blocks))
        return self.say("pair function" if plan.second else "function", name, body)


def indented(text):
    return textwrap.indent(text, "    ")


class Python(Writer):
    HEAD = """import math
import torch

STEP = 4

def cdiv(a, b):
    return (a + b - 1) // b

def ensure(holds):
    if not holds:
        raise ValueError("bad input")

def made(like, sizes, dtype=None):
    return torch.zeros(sizes, dtype=dtype or like.dtype, device=like.device)

"""
    DTYPES = {name: f"torch.{name}" for name in DTYPES}
    FORMS = {
        "function": "def {0}(x, w, bias, n, flag):\n{1}\n",
        "pair function": "def {0}(x, w, bias, n, flag):\n{1}\n",
        "bind": "{0} = {1}",
        "return": "return {0}",
        "pair": "{0}, {1}",
        "if": "if {0}:\n{1}",
        "check": "assert {0} | torch._check({0}) | ensure({0})",
        "rank": "x.dim() == {0} | x.ndim == {0} | len(x.shape) == {0}",
        "any rank": "x.dim() >= 2 | x.ndim > 1",
        "other checks": "w.dim() == 2 and n > 0",
        "flag": "flag",
        "not flag": "not flag",
        "bias": "bias is not None",
        "not bias": "bias is None",
        "wide": "n > 3 | n >= 4 | 3 < n",
        "not wide": "n <= 3 | n < STEP | not n > 3",
        "size": "{0}.size({1}) | {0}.shape[{1}] | {0}.size()[{1}]",
        "size from the end": "{0}.size({1}) | {0}.shape[{1}] | {0}.size({0}.dim() + {1})",
        "+": "({0} + {1}) | ({1} + {0})",
        "*": "({0} * {1}) | ({1} * {0}) | math.prod([{0}, {1}])",
        "floor": "({0} // {1}) | divmod({0}, {1})[0] | int({0} / {1})",
        "ceil": "cdiv({0}, {1}) | (-(-{0} // {1})) | math.ceil({0} / {1}) | (({0} - 1) // {1} + 1)",
        "round": "(cdiv({0}, {1}) * {1}) | ({0} + -{0} % {1}) | (({0} + {1} - 1) & ~({1} - 1))",
        "list": "({0},) | [{0}] | torch.Size([{0}])",
        "no sizes": "{0} = []",
        "leading": "{0} = list(x.shape[:-1]) | {0} = [*x.shape]\n{0}.pop() | *{0}, _ = x.shape"
        " | {0} = [x.size(at) for at in range(x.dim() - 1)]",
        "append": "{0}.append({1}) | {0} += [{1}] | {0} = {0} + [{1}]",
        "dtype of": "{0}.dtype",
        "allocate": "torch.empty({sizes}, dtype={dtype}, device=x.device)"
        " | torch.zeros(*{sizes}, device=x.device, dtype={dtype}) | made(x, {sizes}, {dtype})"
        " | x.new_empty({sizes}, dtype={dtype}) | x.new_full({sizes}, 1, dtype={dtype})"
        ' | torch.ones({sizes}, **{{"dtype": {dtype}, "device": x.device}})',
        "allocate anywhere": "torch.empty({sizes}, dtype={dtype})",
        "like x": "torch.empty_like(x) | x.clone() | torch.zeros_like(x) | (x * 2) | x.neg()",
        "like": "torch.empty_like(x, dtype={dtype}) | torch.zeros_like(x).to({dtype})",
        "turned": "{0}.t() | {0}.T | {0}.transpose(0, 1) | {0}.permute(1, 0)",
        "strided": "torch.empty_strided(({0}, {1}), (1, {0}), dtype={dtype}, device=x.device)",
        "cast": "{0}.to({1}) | {0}.to(dtype={1}) | {0}.type({1})",
        "drop the last": "{0}.squeeze(-1) | {0}[..., 0] | {0}.select(-1, 0)",
        "view": "{0}.view({1}, {2}) | {0}.reshape({1}, -1) | {0}.unflatten(0, ({1}, {2}))",
        "reduce": "x.sum(-1).to({dtype}) | x.amax(dim=-1, keepdim=True).squeeze(-1).to({dtype})",
        "product": "(x.float() @ x.new_ones(x.shape[-1], w.shape[0]).float()).to({dtype})",
        "fill": "{0}.zero_() | {0}[...] = 1",
    }


class Cpp(Writer):
    HEAD = """#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/empty_strided.h>
#include <ATen/ops/full.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/ops.h>
#include <torch/csrc/stable/tensor.h>
#include <torch/library.h>

#define ENSURE(holds) TORCH_CHECK(holds, #holds)
using Stable = torch::stable::Tensor;
using torch::headeronly::ScalarType;
constexpr int64_t kStep = 4;

template <typename T>
T cdiv(T a, int b) { return (a + b - 1) / b; }

static at::Tensor made(const at::Tensor& like, at::IntArrayRef sizes, at::ScalarType dtype) {
  return at::zeros(sizes, like.options().dtype(dtype));
}

"""
    PARAMETERS = "{t} x, {t} w, const std::optional<{t}>& bias, int64_t n, bool flag"
    TYPED = PARAMETERS.format(t="at::Tensor")
    NAMES = {
        "float32": "Float",
        "float16": "Half",
        "int32": "Int",
        "int64": "Long",
        "uint8": "Byte",
        "bool": "Bool",
    }
    DTYPES = {name: f"at::k{its}" for name, its in NAMES.items()}
    FORMS = {
        "function": "at::Tensor {0}(" + TYPED + ") {{\n{1}\n}}\n",
        "pair function": "std::tuple<at::Tensor, at::Tensor> {0}(" + TYPED + ") {{\n{1}\n}}\n",
        "bind": "auto {0} = {1};",
        "return": "return {0};",
        "pair": "{{{0}, {1}}} | std::make_tuple({0}, {1})",
        "if": "if ({0}) {{\n{1}\n}}",
        "check": 'TORCH_CHECK({0}); | ENSURE({0}); | if (!({0})) throw std::runtime_error("no");',
        "rank": "x.dim() == {0} | x.sizes().size() == {0}",
        "any rank": "x.dim() >= 2 | x.dim() > 1",
        "other checks": "w.dim() == 2 && n > 0",
        "flag": "flag",
        "not flag": "!flag",
        "bias": "bias.has_value() | bias",
        "not bias": "!bias.has_value() | !bias | bias == std::nullopt",
        "wide": "n > 3 | n >= kStep",
        "not wide": "n <= 3 | n < kStep",
        "size": "{0}.size({1}) | {0}.sizes()[{1}]",
        "size from the end": "{0}.size({1}) | {0}.size({0}.dim() + {1})",
        "+": "({0} + {1}) | ({1} + {0})",
        "*": "({0} * {1}) | ({1} * {0})",
        "floor": "({0} / {1}) | (({0} - {0} % {1}) / {1})",
        "ceil": "cdiv({0}, {1}) | ({0} / {1} + ({0} % {1} != 0))"
        " | int64_t(std::ceil({0} / double({1})))",
        "round": "(cdiv({0}, {1}) * {1}) | (({0} + {1} - 1) & ~({1} - 1))",
        "list": "{{{0}}}",
        "no sizes": "std::vector<int64_t> {0};",
        "leading": "auto {0} = x.sizes().vec();\n{0}.pop_back();"
        " | std::vector<int64_t> {0}(x.sizes().begin(), x.sizes().end() - 1);"
        " | std::vector<int64_t> {0};\n"
        "for (int at = 0; at < x.dim() - 1; ++at) {0}.push_back(x.size(at));",
        "append": "{0}.push_back({1}); | {0}.emplace_back({1}); | {0}.insert({0}.end(), {1});",
        "dtype of": "{0}.scalar_type()",
        "allocate": "at::empty({sizes}, x.options().dtype({dtype})) | made(x, {sizes}, {dtype})"
        " | at::zeros({sizes}, at::TensorOptions().dtype({dtype}).device(x.device()))"
        " | x.new_empty({sizes}, {dtype})"
        " | at::full({sizes}, 1, at::dtype({dtype}).device(x.device()))",
        "allocate anywhere": "at::empty({sizes}, at::dtype({dtype}))",
        "like x": "at::empty_like(x) | x.clone() | x.mul(2)",
        "like": "at::empty_like(x, {dtype}) | at::empty_like(x, x.options().dtype({dtype}))",
        "turned": "{0}.t() | {0}.transpose(0, 1) | {0}.permute({{1, 0}})",
        "strided": "at::empty_strided({{{0}, {1}}}, {{1, {0}}}, x.options().dtype({dtype}))",
        "cast": "{0}.to({1}) | {0}.toType({1})",
        "drop the last": "{0}.squeeze(-1) | {0}.select(-1, 0)",
        "view": "{0}.view({{{1}, {2}}}) | {0}.reshape({{{1}, -1}})",
        "reduce": "x.sum(-1).to({dtype})",
        "product": "x.to(at::kFloat)"
        ".matmul(x.new_ones({{x.size(-1), w.size(0)}}, at::kFloat)).to({dtype})",
        "fill": "{0}.zero_();",
    }


class Meta(Cpp):
    """C++ with symbolic sizes."""

    FORMS = Cpp.FORMS | {
        "size": "{0}.sym_size({1}) | {0}.sym_sizes()[{1}]",
        "size from the end": "{0}.sym_size({1})",
        "ceil": "cdiv({0}, {1})",
        "round": "(cdiv({0}, {1}) * {1})",
        "no sizes": "std::vector<c10::SymInt> {0};",
        "leading": "auto {0} = x.sym_sizes().vec();\n{0}.pop_back();",
        "allocate": "at::empty_symint({sizes}, x.options().dtype({dtype}))"
        " | x.new_empty_symint({sizes}, {dtype})",
        "allocate anywhere": "at::empty_symint({sizes}, at::dtype({dtype}))",
        "strided": "at::empty_strided_symint({{{0}, {1}}}, {{1, {0}}}, x.options().dtype({dtype}))",
        "view": "{0}.view_symint({{{1}, {2}}})",
    }


class StableAbi(Cpp):
    TYPED = Cpp.PARAMETERS.format(t="Stable").replace("const ", "").replace("&", "")
    DTYPES = {name: f"ScalarType::{its}" for name, its in Cpp.NAMES.items()}
    FORMS = Cpp.FORMS | {
        "function": "Stable {0}(" + TYPED + ") {{\n{1}\n}}\n",
        "pair function": "std::tuple<Stable, Stable> {0}(" + TYPED + ") {{\n{1}\n}}\n",
        "check": "STD_TORCH_CHECK({0});",
        "size from the end": "{0}.size({0}.dim() + {1})",
        "allocate": "torch::stable::new_empty(x, {sizes}, {dtype})"
        " | torch::stable::new_zeros(x, {sizes}, {dtype})"
        " | torch::stable::empty({sizes}, {dtype}, std::nullopt, x.device())",
        "fill": "torch::stable::zero_({0});",
    }

    def tensor(self, one):
        if one.layout == "like":
            return f"torch::stable::to(torch::stable::empty_like(x), {self.dtype(one.dtype)})"
        if one.layout == "columns":
            return f"torch::stable::transpose({self.allocation(one.sizes[::-1], one)}, 0, 1)"
        return self.allocation(one.sizes, one)
