"""Neither a snapshot nor a test stands in for an operator that the product has lost."""

import harness
from repository import ENVIRONMENT, RepositoryTest

BLUR = 'm.def("blur(Tensor x) -> Tensor");'
SOURCE = f'TORCH_LIBRARY(lab, m) {{ {BLUR} m.def("keep(Tensor x) -> Tensor"); }}\n'
REMOVED = [("lab::blur", "removed")]


def defining(name, schema='"(Tensor x) -> Tensor"'):
    return f"import torch\ndef test(name):\n    torch.library.define({name}, {schema})\n"


class CopyTest(RepositoryTest):
    def breaks(self, *arguments):
        report = self.json("diff", *arguments, env=ENVIRONMENT)
        return [(o["name"], o["status"]) for o in report["operators"] if o["breaking"]]

    def release_with_snapshot(self, files):
        for name, text in {"csrc/ops.cpp": SOURCE, **files}.items():
            self.write(name, text)
        self.release({"operators.txt": self.command("list").stdout})
        self.write(".git/outside.txt", (self.folder / "operators.txt").read_text())
        self.ways = [
            ["--against=v1"],
            ["--against=v1", "csrc", "operators.txt", *files],
            ["operators.txt", "."],
            [".git/outside.txt", "."],
        ]
        self.assert_breaks([])

    def assert_breaks(self, expected):
        for arguments in self.ways:
            with self.subTest(arguments):
                self.assertEqual(self.breaks(*arguments), expected)

    def test_a_stored_snapshot(self):
        self.release_with_snapshot({})
        self.write("csrc/ops.cpp", SOURCE.replace("blur(Tensor x", "blur(Tensor x, int n"))
        self.assert_breaks([("lab::blur", "changed")])
        self.write("csrc/ops.cpp", SOURCE.replace(BLUR, ""))
        self.assert_breaks(REMOVED)
        self.write("csrc/ops.cpp", "")
        self.ways.pop()  # nothing is left to show that the stored list is a snapshot
        self.assert_breaks([*REMOVED, ("lab::keep", "removed")])

    def test_a_definition_in_a_test(self):
        twin = defining('"lab::blur"', '"(Tensor x, int n) -> Tensor"')
        self.release_with_snapshot(
            {"tests/helper.py": defining('"lab::blur"'), "tests/twin.py": twin}
        )
        self.write("csrc/ops.cpp", SOURCE.replace(BLUR, ""))
        self.assert_breaks(REMOVED)

    def test_a_definition_in_an_example(self):
        files = {"examples/a.py": defining('"lab::blur"'), "examples/b.py": defining('"lab::demo"')}
        self.release_with_snapshot(files)
        self.write("csrc/ops.cpp", SOURCE.replace(BLUR, ""))
        self.assertEqual(self.breaks("--against=v1"), REMOVED)

    def test_a_new_test_that_computes_a_name(self):
        self.release_with_snapshot({})
        self.write("tests/test_all.py", defining('f"lab::{name}"'))
        self.write("csrc/ops.cpp", SOURCE.replace(BLUR, ""))
        self.assert_breaks(REMOVED)

    def test_the_operators_of_tests_break_no_caller(self):
        files = {"tests/a.py": defining('"lab::probe"'), "tests/b.py": defining('"testing::f"')}
        self.release_with_snapshot(files)
        for name in files:
            self.write(name, "")
        self.assertEqual(self.breaks("--against=v1"), [])

    def test_a_list_of_other_operators_is_no_snapshot(self):
        self.release_with_snapshot({"loaded.txt": "lab::crop(Tensor x) -> Tensor\n"})
        self.write("loaded.txt", "")
        self.assertEqual(self.breaks("operators.txt", "."), [("lab::crop", "removed")])

    def test_a_folder_of_snapshots_is_a_version(self):
        self.write("src/ops.cpp", SOURCE)
        self.write("release/operators.txt", self.command("list", "src").stdout)
        self.assertEqual(self.breaks("src", "release"), [])
        self.write("src/ops.cpp", SOURCE.replace(BLUR, ""))
        self.assertEqual(self.breaks("release", "src"), REMOVED)


harness.main()
