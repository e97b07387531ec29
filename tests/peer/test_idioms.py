"""Ways to rebind, copy and compare tensors that no generator writes. PyTorch runs each one."""

import itertools
import re
import runpy
import textwrap

import harness

torch = harness.require_torch()

from kernels import claims  # noqa: E402

# Each body has the tensors `x` and `y` and the number `n`. At its end a new tensor is returned.
PYTHON = [
    'd = {str(x.dim()): x}; d["o"] = x.clone(); d["o"].add_(1)',
    'd = {"a": x, "b": y}\nfor k in d: d[k] = d[k].clone()\nd["a"].add_(1)',
    "l = [x]\nfor k in range(x.dim()): l.append(l[-1] * 2)\nreturn l[-1]",
    "l = [x]; l[:] = [x.clone()]; l[0].add_(1)",
    "[x, x.clone()][::-1][0].add_(1)",
    "l = [x, x.clone()]; l[x.dim() - 1].add_(1)",
    "t = x.contiguous()\nif t is not x: t.add_(1)",
    "t = x.float()\nif t is x: t = t.clone()\nt.add_(1)",
    "t = x.contiguous()\nif t.data_ptr() == x.data_ptr(): t = t.clone()\nreturn t",
    'h = Holder(); h.t = x; setattr(h, "t", x.clone()); h.t.add_(1)',
    "a = x.numpy(); a += 1",
    "a = x.numpy()[[0, 1]]; a[0] = 5",
    "a = x.numpy()[0, 0]; a += 1",
    "x.numpy().T.reshape(-1)[0] = 5; x.numpy().T.reshape(-1)[1] = 5",
    "x.numpy().fill(5)",
    "a = x.numpy().copy(); a += 1",
    "t = x.view_as(x); t.data = y.clone(); t.add_(1)",
    """def copy():
    nonlocal x
    try: x = x.clone()
    except ValueError: x = y.clone()
    else: x.sum()
copy(); return x""",
    """def fill(d):
    for k, v in d.items():
        if isinstance(v, float): d[k] = torch.tensor(v)
d = {"x": x, "n": 1.5}; fill(d); d["o"] = x.clone(); pickle.dumps(d); return d["o"]""",
    "t = x.detach(); t.set_(y.clone()); t.add_(1)",
]
CPP = [
    "std::optional<Tensor> o = x; *o = x.clone(); o->add_(1);",
    "std::optional<Tensor> o = x; o.value() = x.clone(); o->add_(1);",
    "std::optional<Tensor> o = x; o.emplace(x.clone()); o->add_(1);",
    "std::optional<Tensor> o = x; o.reset(); if (o) o->add_(1);",
    "Tensor t = x; std::exchange(t, x.clone()); t.add_(1);",
    "std::vector<Tensor> l{x}, m{x.clone()}; l.swap(m); l[0].add_(1);",
    "std::deque<Tensor> l{x}; l.push_front(x.clone()); l[0].add_(1);",
    "std::vector<Tensor> l{x, x.clone()}; std::reverse(l.begin(), l.end()); l[0].add_(1);",
    """std::vector<Tensor> l{x};
       std::transform(l.begin(), l.end(), l.begin(), [](Tensor t) { return t.clone(); });
       l[0].add_(1);""",
    'std::map<std::string, Tensor> d; d["a"] = x; d["b"] = x.clone(); d["b"].add_(1);',
    "Tensor t = x.contiguous(); if (t.is_same(x)) t = x.clone(); t.add_(1);",
    "Tensor t = x.contiguous(); if (t.data_ptr() == x.data_ptr()) t = t.clone(); return t;",
    "Tensor t = x.contiguous(); t.add_(1); if (!t.is_same(x)) x.copy_(t);",
    """if (n == 0) { int i = 0; again: if (++i < 2) goto again; }
       else if (n == 1) { if (n < 1) y.add_(1); }""",
    "if (x.dim() > 1) look(n); if (n < 1) { if (n == 1) x.add_(1); }",
]
# A kernel, the dtype and the sizes of a right fake, and which of them can be told from wrong ones.
PYTHON_RESULTS = [
    ("t = torch.empty(0); t.data = x.double(); return t", "float64", "x.shape", ""),
    ("return torch.einsum('ij,kj->ik', x, y)", "float32", "[len(x), len(y)]", "dtype shape"),
    ("return x.new_zeros(sum(x.shape))", "float32", "[x.size(0) + x.size(1)]", "dtype shape"),
]
CPP_RESULTS = [
    ("return at::zeros(x.sizes(), x.options().dtype<int>());", "int32", "x.shape", "dtype shape"),
    ("return x.new_zeros(x.sizes(), at::dtype<double>());", "float64", "x.shape", "dtype shape"),
    ("return at::tensor({1, 2, 3}).to(x.device());", "int32", "[3]", "shape"),
    ("return at::tensor(1.5).to(x.device());", "float64", "[1]", "shape"),
    ("std::vector<int64_t> s(2); return x.new_zeros(s);", "float32", "[0, 0]", "dtype shape"),
]
SIGNATURE = (["x", "y"], ", int n", "Tensor")


def python_project(bodies):
    text = (
        'import pickle, torch\nlib = torch.library.Library("python", "DEF")\nclass Holder: pass\n'
    )
    for number, body in enumerate(bodies):
        text += f"def kernel{number}(out, x, y, n):\n"
        text += "    assert x.dim() == 2\n    out.fill_(x.numel() + y.numel())\n"
        text += textwrap.indent(f"{body}\nreturn out.clone()\n", "    ")
        text += claims.python_registration(number, *SIGNATURE)
    return text


def cpp_project(bodies):
    headers = ["ATen/ATen.h", "torch/library.h", "algorithm", "deque", "map", "utility"]
    text = "".join(f"#include <{name}>\n" for name in headers) + "using at::Tensor;\n"
    text += "void look(int64_t) {}\n"
    for number, body in enumerate(bodies):
        text += f"Tensor kernel{number}(Tensor out, Tensor x, Tensor y, int64_t n) {{\n"
        text += f"  out.fill_(x.numel() + y.numel());\n  {body}\n  return out.clone();\n}}\n"
    defined = (claims.cpp_registration(number, *SIGNATURE) for number in range(len(bodies)))
    return f"{text}TORCH_LIBRARY(cpp, m) {{\n{''.join(defined)}}}\n"


def inputs():
    dtypes = (torch.float32, torch.float64)
    for transposed, dtype, n in itertools.product((False, True), dtypes, range(3)):
        x = torch.zeros(6, 4, dtype=dtype).T if transposed else torch.zeros(4, 6, dtype=dtype)
        yield {"out": torch.zeros(1), "x": x, "y": torch.zeros(3, 6, dtype=dtype), "n": n}


def observe(operator):
    seen = claims.Facts()
    for arguments in inputs():
        result = operator(**arguments)
        for name in ("x", "y"):
            if arguments[name].any():
                seen.written.add(name)
            if torch._C._is_alias_of(result, arguments[name]):
                seen.returned.add(name)
    return seen


class Idioms(harness.FolderTest):
    def judge(self, namespace, bodies, results):
        """The results are those of the last bodies."""
        claimed = claims.claims(self.folder)
        operators = getattr(torch.ops, namespace)
        for number, body in enumerate(bodies):
            with self.subTest(body):
                seen = observe(getattr(operators, f"plain{number}"))
                self.assertEqual(claims.contradictions(claimed[number], seen), [])
                # Silence would contradict nothing.
                self.assertTrue("y" in claimed[number].read or re.search(r"\by\b", body))
        for number, (body, dtype, sizes, known) in enumerate(results, len(bodies) - len(results)):
            with self.subTest(body):
                arguments = next(inputs())
                result = getattr(operators, f"plain{number}")(**arguments)
                self.assertEqual(result.dtype, getattr(torch, dtype))
                self.assertEqual(list(result.shape), list(eval(sizes, arguments)))
                name = f"{namespace}::plain{number}"
                self.assertEqual(self.faults_of_fake(name, dtype, sizes), [])
                wrong = self.faults_of_fake(name, "uint8", f"[7, *{sizes}]")
                self.assertEqual(wrong, [f"fake-{part}" for part in known.split()])

    def faults_of_fake(self, name, dtype, sizes):
        stated = "" if dtype == "float32" else f", dtype=torch.{dtype}"
        fake = f"def fake(out, x, y, n):\n    return x.new_empty({sizes}{stated})\n"
        self.write("fake.py", f'import torch\n@torch.library.register_fake("{name}")\n{fake}')
        return sorted(code for code, *_ in self.findings(".", "--select=fake-shape,fake-dtype"))

    def test_python(self):
        bodies = PYTHON + [body for body, *_ in PYTHON_RESULTS]
        self.loaded = runpy.run_path(self.write("ops.py", python_project(bodies)))
        self.judge("python", bodies, PYTHON_RESULTS)

    def test_cpp(self):
        bodies = CPP + [body for body, *_ in CPP_RESULTS]
        source = self.write("ops.cpp", cpp_project(bodies)).read_text()
        harness.build_with_libtorch(source, self.folder / "ops.so", "-shared", "-fPIC")
        torch.ops.load_library(self.folder / "ops.so")
        self.judge("cpp", bodies, CPP_RESULTS)


harness.main()
