"""Each documented limit holds at its value and applies one past it, under a 1 GiB memory cap."""

import harness
from capped import MIB, CappedTest

# The reader gets as far as a schema with `Gizmo` in it if the command reports that type.
BAD = '"f(Gizmo x) -> ()"'
PYTHON = 'import torch\nlib = torch.library.Library("lab", "DEF")\n'


def block(body, before=""):
    return f"{before}\nTORCH_LIBRARY(lab, m) {{\n{body}\n}}\n"


def lines(pattern, count):
    return "".join(pattern.format(i, i + 1) + "\n" for i in range(count))


def union_of(count):
    classes = "".join(f", __torch__.torch.classes.n.C{i}" for i in range(1, count))
    return f"f(Union(int{classes}) x) -> int"


def python_kernel(arguments=1, definitions=1):
    more = "".join(f", int p{i}" for i in range(1, arguments))
    defined = lines('if c{0}: lib.define("f(Tensor x' + more + ') -> Tensor")', definitions)
    return f'{PYTHON}{defined}def k(x, *rest):\n    x.add_(1)\nlib.impl("f", k, "CPU")\n'


def nested_ifs(levels):
    """Two definitions, the second in one more level than the first."""
    define = 'm.def("f() -> int");\n'
    return block(lines("#if A{0}", levels - 1) + f"{define}#if B\n{define}" + "#endif\n" * levels)


def kernel(declarations):
    return block('m.def("f(Tensor x) -> ()"); m.impl("f", torch::kCPU, k);', declarations)


# What is limited, the limit, the file, its text for a size, and a code that is reported only...
PAST_THE_LIMIT = [
    ("schema bytes", 65536, "a.txt", lambda n: "f(".ljust(n - 8) + ") -> int", "schema-too-long"),
    ("type depth", 64, "a.txt", lambda n: f"f({'(' * n}int{')' * n} x) -> int", "nesting-too-deep"),
    ("repeated default", 1024, "a.txt", lambda n: f"f(int[{n}] x=1) -> int", "repeat-too-large"),
    ("union members", 128, "a.txt", union_of, "union-too-large"),
    (
        "YAML depth",
        64,
        "a.yaml",
        lambda n: f"- func: f() -> int\n- {'[' * (n - 1)}{']' * (n - 1)}",
        "invalid-yaml",
    ),
]
WITHIN_THE_LIMIT = [
    ("tokens in a call", 65536, "a.cpp", lambda n: block("m.def(" + '""' * (n - 2) + BAD + ");")),
    (
        "tokens in a #define",
        65536,
        "a.cpp",
        lambda n: block("m.def(S);", "#define S " + '"" ' * (n - 2) + BAD),
    ),
    (
        "tokens in all #defines",
        MIB,
        "a.cpp",
        lambda n: block(
            "m.def(S);",
            f"#define A{' 1' * 1023}\n" * 1023 + f"#define B{' 1' * (n - 1023 * 1024 - 3)}\n"
            f"#define S {BAD}",
        ),
    ),
    (
        "depth of macros",
        64,
        "a.cpp",
        lambda n: block(f"m.def(M{n - 1});", f"#define M0 {BAD}\n" + lines("#define M{1} M{0}", n)),
    ),
    (
        "arms in a call",
        8,
        "a.cpp",
        lambda n: block("m.def(\n#if A\n" + f"{BAD}\n#elif B\n" * (n - 1) + f"{BAD}\n#endif\n);"),
    ),
    ("levels of #if", 16, "a.cpp", nested_ifs, "duplicate-operator"),
    (
        "tokens in a body",
        32768,
        "a.cpp",
        lambda n: kernel("void k(at::Tensor x) {" + ";" * (n - 7) + "x.zero_(); }"),
        "unmarked-write",
    ),
    (
        "declarations of a kernel",
        64,
        "a.cpp",
        lambda n: kernel("void k(double x);\n" * n),
        "kernel-mismatch",
    ),
    (
        "items of a range",
        256,
        "a.py",
        lambda n: f"{PYTHON}for i in range({n}): pass\nlib.define(f'f{{i}}(Gizmo x) -> ()')",
    ),
    (
        "values of a variable",
        8,
        "a.py",
        lambda n: PYTHON + lines("if a: s = 'f{0}(Gizmo x) -> ()'", n) + "lib.define(s)",
    ),
    ("arguments", 255, "a.py", lambda n: python_kernel(arguments=n), "unmarked-write"),
    ("kernel's definitions", 256, "a.py", lambda n: python_kernel(definitions=n), "unmarked-write"),
    (
        "call's definitions",
        64,
        "a.py",
        lambda n: PYTHON + lines('lib.define("f.o{0}(int a) -> int")', n) + "torch.ops.lab.f()",
        "call-mismatch",
    ),
]


class BoundaryTest(CappedTest):
    def reported_at_and_past(self, label, limit, name, text_of, code="unknown-type"):
        sizes = (limit, limit + 1)
        reported = [f"[{code}]" in self.check(f"{label}: {n}", name, text_of(n)) for n in sizes]
        # The whole folder confirms some findings, so no case may leave definitions to the next.
        (self.folder / name).unlink()
        return reported

    def test_one_past_a_limit_is_an_error(self):
        for case in PAST_THE_LIMIT:
            with self.subTest(case[0]):
                self.assertEqual(self.reported_at_and_past(*case), [False, True])

    def test_one_past_a_limit_of_a_reader_is_passed_over(self):
        for case in WITHIN_THE_LIMIT:
            with self.subTest(case[0]):
                self.assertEqual(self.reported_at_and_past(*case), [True, False])

    def test_size_of_a_gitignore(self):
        self.write("ops.txt", "f(Gizmo x) -> ()\n")
        for size, status in [(MIB, 0), (MIB + 1, 1)]:
            self.write(".gitignore", "ops.txt\n".ljust(size, "#"))
            self.assertEqual(self.command(".").returncode, status)


if __name__ == "__main__":
    harness.main()
