"""The Python parser finds what CPython's `ast` finds, at the same positions.

It reads a sample of the standard library and of PyTorch. `SCHEMACHECK_PYTHON_FILES=all` reads
every file, and any interpreter can run it.
"""

import ast
import collections
import importlib.util
import os
import pathlib
import random
import subprocess
import sysconfig
import tokenize
import unittest
import warnings

PROBE = pathlib.Path(os.environ["SCHEMACHECK_BUILD_DIR"]) / "tests" / "python_probe"
SAMPLE = 60
OPERATORS = [
    "Add",
    "Sub",
    "Mult",
    "MatMult",
    "Div",
    "FloorDiv",
    "Mod",
    "Pow",
    "LShift",
    "RShift",
    "BitAnd",
    "BitOr",
    "BitXor",
]


def checksum(text):
    return int.from_bytes(text.encode("utf-8", "surrogatepass"), "big") % 1_000_000_007


class Expected(ast.NodeVisitor):
    """The lines of the probe, from CPython's tree."""

    def __init__(self, source):
        self.source = source
        self.lines = []
        self.starts = [None, 3 if source.startswith(b"\xef\xbb\xbf") else 0]
        offset = 0
        for line in source.splitlines(keepends=True):
            offset += len(line)
            self.starts.append(offset)
        self.visit(ast.parse(source))

    def begin(self, node):
        return self.starts[node.lineno] + node.col_offset

    def end(self, node):
        return self.starts[node.end_lineno] + node.end_col_offset if node else 0

    def add(self, what, node, detail):
        self.lines.append(f"{what} {self.begin(node)} {self.end(node)} {detail}")

    def add_string(self, node, value):
        if b"\\N" not in self.source[self.begin(node) : self.end(node)]:
            self.add("string", node, checksum(value))

    def visit(self, node):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            word = "class" if isinstance(node, ast.ClassDef) else "def"
            self.lines.append(f"{word} {node.name} {self.end(node)}")
            for decorator in node.decorator_list:
                self.add("decorator", decorator, 0)
        elif isinstance(node, ast.arguments):
            self.add_parameters(node)
        elif isinstance(node, ast.Call):
            self.add("call", node, len(node.args) + len(node.keywords))
        elif isinstance(node, ast.BinOp):
            self.add("binary", node, OPERATORS.index(type(node.op).__name__) + 1)
        elif isinstance(node, ast.Compare):
            self.add("compare", node, len(node.comparators) + 1)
        elif isinstance(node, ast.IfExp):
            self.add("conditional", node, 0)
        elif isinstance(node, ast.Subscript):
            self.add("subscript", node, 0)
        elif isinstance(node, ast.Assign):
            self.add("assign", node, len(node.targets))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            self.add_string(node, node.value)
        elif isinstance(node, ast.JoinedStr) and all(map(is_constant, node.values)):
            self.add_string(node, "".join(part.value for part in node.values))
        for child in children(node):
            self.visit(child)

    def add_parameters(self, node):
        positional = node.posonlyargs + node.args
        defaults = dict(zip(reversed(positional), reversed(node.defaults)))
        defaults.update(zip(node.kwonlyargs, node.kw_defaults))
        groups = [node.posonlyargs, node.args, node.kwonlyargs, [node.vararg], [node.kwarg]]
        for passing, group in enumerate(groups):
            for one in filter(None, group):
                ends = f"{self.end(one.annotation)} {self.end(defaults.get(one))}"
                self.lines.append(f"parameter {one.arg} {self.begin(one)} {passing} {ends}")


def is_constant(node):
    return isinstance(node, ast.Constant)


def children(node):
    """Without patterns, and without the pieces of text in an f-string or its formats."""
    kind = type(node).__name__
    if kind in ("JoinedStr", "TemplateStr"):
        return [part for part in node.values if not is_constant(part)]
    if kind in ("FormattedValue", "Interpolation"):
        return [node.value, *(children(node.format_spec) if node.format_spec else [])]
    return list(ast.iter_child_nodes(node))[kind == "match_case" :]


def library_files():
    library = pathlib.Path(sysconfig.get_path("stdlib"))
    return [path for path in library.rglob("*.py") if "site-packages" not in path.parts]


def torch_files():
    torch = importlib.util.find_spec("torch")
    return list(pathlib.Path(torch.origin).parent.rglob("*.py")) if torch else []


def expected_lines(path):
    """None for a file that is not UTF-8, or that CPython refuses."""
    try:
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if tokenize.detect_encoding(file.readline)[0].startswith("utf-8"):
                return Expected(path.read_bytes()).lines
    except (SyntaxError, ValueError, RecursionError):
        pass
    return None


class PythonSyntax(unittest.TestCase):
    def test_agrees_with_cpython(self):
        paths = []
        for files in sorted(library_files()), sorted(torch_files()):
            is_whole = os.environ.get("SCHEMACHECK_PYTHON_FILES") == "all" or not files
            paths += files if is_whole else random.Random(1).sample(files, SAMPLE)
        compared = 0
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen([PROBE], **pipes) as probe:
            for path in paths:
                lines = expected_lines(path)
                if lines is None:
                    continue
                print(path, file=probe.stdin, flush=True)
                found = collections.Counter(iter(lambda: probe.stdout.readline().strip(), ""))
                found.subtract(lines)
                compared += len(lines)
                with self.subTest(path=str(path)):
                    self.assertEqual({line: n for line, n in found.items() if n}, {})
        print(f"{compared} nodes in {len(paths)} files")
        self.assertGreater(compared, 10_000)


if __name__ == "__main__":
    unittest.main()
