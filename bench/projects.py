"""Writes projects that grow in one way each, to show that the cost grows no faster."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

Files = dict[str, str]


def library(lines: list[str]) -> str:
    return "TORCH_LIBRARY_FRAGMENT(lab, m) {\n" + "\n".join(lines) + "\n}\n"


def kernel(name: str, body: str = "out.copy_(x);") -> str:
    return f"void {name}(at::Tensor& out, const at::Tensor& x) {{ {body} }}\n"


def registration(name: str, mark: str = "!") -> str:
    schema = f"{name}(Tensor{mark} out, Tensor x) -> ()"
    return f'm.def("{schema}"); m.impl("{name}", torch::kCPU, &{name});'


def python_operator(name: str) -> str:
    return (
        f'@torch.library.custom_op("lab::{name}", mutates_args=())\n'
        f"def {name}(x: torch.Tensor) -> torch.Tensor:\n    return x + 1\n"
        f"@{name}.register_fake\ndef _(x):\n    return torch.empty_like(x)\n"
        f"def use_{name}(x):\n    return torch.ops.lab.{name}(x)\n"
    )


def many_files(count: int) -> Files:
    files = {}
    for i in range(count // 2):
        files[f"csrc/d{i // 50}/f{i}.cpp"] = kernel(f"f{i}") + library([registration(f"f{i}")])
        files[f"pkg/d{i // 50}/g{i}.py"] = "import torch\n" + python_operator(f"g{i}")
    return files


def many_operators(count: int, mark: str = "!") -> Files:
    numbers = range(count // 2)
    registrations = [registration(f"f{i}", mark) for i in numbers]
    return {
        "ops.cpp": "".join(kernel(f"f{i}") for i in numbers) + library(registrations),
        "ops.py": "import torch\n" + "".join(python_operator(f"g{i}") for i in numbers),
    }


def many_includes(count: int) -> Files:
    files = {f"h{i}.h": f"#pragma once\n#define M{i} {i}\n{kernel(f'f{i}')}" for i in range(count)}
    includes = "".join(f'#include "{name}"\n' for name in files)
    return {**files, "ops.cpp": includes + library([registration(f"f{i}") for i in range(count)])}


def deep_calls(depth: int) -> Files:
    files = {}
    for chain in range(200):
        names = [f"f{chain}_{level}" for level in range(depth + 1)]
        calls = [kernel(name, f"{callee}(out, x);") for callee, name in zip(names, names[1:])]
        text = kernel(names[0]) + "".join(calls) + library([registration(names[-1])])
        files[f"c{chain}.cpp"] = text
    return files


def many_fakes(count: int) -> Files:
    names = [f"f{i}" for i in range(count)]
    body = "return at::empty({x.size(0), 2 * x.size(1)}, x.options());"
    kernels = "".join(f"at::Tensor {name}(const at::Tensor& x) {{ {body} }}\n" for name in names)
    registrations = [
        f'm.def("{name}(Tensor x) -> Tensor"); m.impl("{name}", torch::kCPU, &{name});'
        for name in names
    ]
    fakes = "".join(
        f'@torch.library.register_fake("lab::{name}")\n'
        "def _(x):\n    return x.new_empty(x.shape[0], x.shape[1] * 2)\n"
        for name in names
    )
    return {"ops.cpp": kernels + library(registrations), "fakes.py": "import torch\n" + fakes}


def many_paths(count: int) -> Files:
    """Each kernel and each fake has that many ways to return."""
    exits = (f"    if n == {i}:\n        return x.new_empty(len(x) + {i})\n" for i in range(count))
    body = "".join(exits) + "    return x.new_empty(len(x))\n"
    return {
        f"g{i}.py": f'import torch\n@torch.library.custom_op("lab::g{i}", mutates_args=())\n'
        f"def g(x: torch.Tensor, n: int) -> torch.Tensor:\n{body}"
        f"@g.register_fake\ndef _(x, n):\n{body}"
        for i in range(100)
    }


def many_models(count: int) -> Files:
    numbers = range(count)
    entries = (
        f'[[models]]\nfunctions = "acme::fill{i} acme::fill{i}_*"\nparameters = "to!, from"\n'
        for i in numbers
    )
    kernels = "".join(kernel(f"f{i}", f"acme::fill{i}_f32(out, x);") for i in numbers)
    return {
        "schemacheck.toml": "".join(entries),
        "ops.cpp": kernels + library([registration(f"f{i}") for i in numbers]),
    }


def many_folders(count: int) -> Files:
    """Each is a package of its own, and the files in all of them have the same names."""
    files = {}
    for i in range(count):
        files[f"p{i}/pyproject.toml"] = f'[project]\nname = "p{i}"\n'
        files[f"p{i}/csrc/kernels.h"] = kernel("run")
        files[f"p{i}/csrc/ops.cpp"] = (
            f'#include "kernels.h"\nTORCH_LIBRARY(p{i}, m) {{ {registration("run")} }}\n'
        )
        files[f"p{i}/p{i}/__init__.py"] = "from .ops import run\n"
        files[f"p{i}/p{i}/ops.py"] = (
            f"import torch\ndef run(out, x):\n    torch.ops.p{i}.run(out, x)\n"
        )
    return files


def many_callers(count: int) -> Files:
    files = {"ops.cpp": kernel("f") + library([registration("f")])}
    for i in range(count // 10):
        calls = "".join(f"def use{j}(out, x):\n    torch.ops.lab.f(out, x)\n" for j in range(10))
        files[f"pkg/d{i // 50}/c{i}.py"] = "import torch\n" + calls
    return files


# Each with the size from which it grows.
GROWTHS: list[tuple[str, Callable[[int], Files], int]] = [
    ("Source files", many_files, 1_000),
    ("Operators in two files", many_operators, 1_000),
    ("Fakes", many_fakes, 500),
    ("Paths in a kernel and its fake", many_paths, 4),
    ("Models", many_models, 500),
    ("Folders", many_folders, 200),
    ("Callers", many_callers, 5_000),
    ("Includes", many_includes, 200),
    ("Depth of calls", deep_calls, 3),
    ("Findings in a project", lambda count: many_operators(2 * count, mark=""), 500),
]


def write_project(folder: Path, files: Files) -> Path:
    for name, text in {"schemacheck.toml": "", **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder
