"""Inputs built to be slow or large end with a verdict and bounded output, under a 1 GiB cap."""

import itertools
import os

import harness
from capped import MIB, CappedTest

# The times in docs/fuzzing.md are for the full sizes. A sanitized build takes a smaller share.
SHARE = 16 if os.environ.get("SCHEMACHECK_SANITIZE") else 1
PYTHON = 'import torch\nlib = torch.library.Library("lab", "DEF")\n'
BLOCK = "TORCH_LIBRARY(lab, m) {\n"


def filled(start, part, end="", size=65536):
    """As many parts as fit, each with its number in place of `@`."""
    parts, room = [], size // SHARE - len(start) - len(end)
    if "@" not in part:
        return start + part * (room // len(part.encode())) + end
    for number in itertools.count():
        parts.append(part.replace("@", str(number)))
        room -= len(parts[-1].encode())
        if room < 0:
            return start + "".join(parts[:-1]) + end
    return None


TUPLES = ",".join(
    f"({','.join(t)})" for t in itertools.permutations(["int", "str", "bool", "Tensor", "()"])
)
DEEP = "Union(" * 30 + "int" + "".join(f",int{'[]' * i})" for i in range(1, 31))
LISTS = "Union(int," * 30 + "str" + ")[]" * 30
PAIRS = "(Union(int," * 30 + "str" + "))" * 30

VALID_SCHEMAS = {
    "arguments": ("f(", "Tensor(a@!) x@,", "int n) -> ()"),
    "one name": ("f(", "int x,", "int n) -> ()"),
    "one alias set": ("f(", "Tensor(a!) x@,", "int n) -> ()"),
    "names in a set": ("f(Tensor(", "a@|", "b!) x) -> ()"),
    "returns in sets": ("f(Tensor(a!) x) -> (", "Tensor(a@!),", "int)"),
    "repeated defaults": ("f(", "int[1024] x@=1,", "int n=1) -> ()"),
    "full unions": ("f(", f"Union({TUPLES}) x@,", "int n) -> ()"),
    "a union's repeats": (f"f(Union({TUPLES},", "(str,Tensor,(),int,bool),", "int) x) -> ()"),
    "nested unions": ("f(", DEEP + " x@,", "int n) -> ()"),
    "twin unions of lists": ("f(", f"Union({LISTS},{LISTS},str) x@,", "int n) -> ()"),
    "twin unions of tuples": ("f(", f"Union({PAIRS},{PAIRS},str) x@,", "int n) -> ()"),
    "escapes": ('f(str s="', "\\n", '") -> ()'),
    "line breaks": ("f(\n", " \n", ") -> ()"),
}
BROKEN_SCHEMAS = {
    "open tuples": ("f(", "("),
    "optional unions": ("f(", f"Union({TUPLES}){'?' * 60} x@,", "int n) -> ()"),
    "rewrapped unions": ("f(", f"{'Union(' * 60}{TUPLES}{')' * 60} x@,", "int n) -> ()"),
    "commas": ("f(", ",", ") -> ()"),
    "words": ("f(", "Tensr ", ") -> ()"),
    "unknown types": ("f(", "Tensr x,", ") -> ()"),
    "unknown constants": ("f(", "ScalarType x=flaot1,", ") -> ()"),
    "templates": ("f(", "vector<", ") -> ()"),
    "open templates": ("f(", "a<b,", ") -> ()"),
    "open annotations": ("f(", "Tensor(a! x,", ") -> ()"),
    "missing commas": ("f(", "int x ", ") -> ()"),
    "marks": ("f(", "?,", ") -> ()"),
    "sizes": ("f(", "int[2][],", ") -> ()"),
    "open comments": ("f(", "/*/ ", ") -> ()"),
    "typographic quotes": ("f(", "str s=“a”,", ") -> ()"),
    "odd spaces": ("f(", "\u00a0", ") -> ()"),
    "bad escapes": ('f(str s="', "\\q", '") -> ()'),
    "required after default": ("f(int a=1,", "int b,", ") -> ()"),
}
# Each ends in a definition, which shows that the reader got that far.
CPP_END = '\nSTABLE_TORCH_LIBRARY(end, m) { m.def("f(Gizmo x) -> ()"); }'
PYTHON_END = '\nlib.define("f(Gizmo x) -> ()")'
SOURCE_FILES = {
    "levels of #if": ("a.cpp", BLOCK, '#if A\nm.def("f@() -> int");\n', "}" + CPP_END),
    "arms of #if": ("a.cpp", BLOCK + "#if A\n", '#elif B\nm.def("f() -> int");\n', "}" + CPP_END),
    "one C++ line": ("a.cpp", BLOCK, 'm.def("f(Tensr x) -> int");', "}" + CPP_END),
    "braces": ("a.cpp", BLOCK, "{", CPP_END),
    "kernels": ("a.cpp", BLOCK, 'm.def("f@() -> ()"); m.impl("f@", k@);\n', "}" + CPP_END),
    "macro uses": ("a.cpp", f"#define M {'x ' * 8000}\n{BLOCK}", "m.def(M);\n", "}" + CPP_END),
    "one Python line": ("a.py", PYTHON, 'lib.define("f() -> int");', PYTHON_END),
    "constant uses": ("a.py", f"{PYTHON}{PYTHON_END}\ns = '{'x' * 9999}'\n", "lib.define(s)\n", ""),
    "calls": ("a.py", PYTHON, 'lib.define("f@() -> int"); torch.ops.lab.f@(1)\n', PYTHON_END),
    "YAML entries": ("a.yaml", "", "- func: f() -> int\n", "- func: f(Gizmo x) -> ()"),
    "suppressions": ("a.txt", "", "f@() -> int # schemacheck: ignore[a]\n", "f(Gizmo x) -> ()"),
}


class WorstCaseTest(CappedTest):
    def test_the_longest_valid_schemas(self):
        for label, parts in VALID_SCHEMAS.items():
            with self.subTest(label):
                self.assertEqual(self.check(label, "a.txt", filled(*parts), "--select=parse"), "")
                output = self.check(label + ", all rules", "a.txt", filled(*parts), "--select=all")
                self.assertLess(len(output), 4 * MIB)

    def test_the_longest_broken_schemas(self):
        for label, parts in BROKEN_SCHEMAS.items():
            with self.subTest(label):
                output = self.check(label, "a.txt", filled(*parts))
                self.assertIn("error[", output)
                self.assertNotIn("schema-too-long", output)
                self.assertLess(len(output), 4 * MIB)

    def test_large_source_files(self):
        for label, (name, *parts) in SOURCE_FILES.items():
            with self.subTest(label):
                text = filled(*parts, size=MIB)
                self.assertIn("`Gizmo`", self.check(label, name, text, "--max-findings=0"))


if __name__ == "__main__":
    harness.main()
