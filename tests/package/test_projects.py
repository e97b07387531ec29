"""The Python package, on whole projects."""

import dataclasses
import json
import os
import pickle
import shutil
import sys
import threading

import harness
from harness import attempt, succeed

sc = harness.require_package()

OPS = """\
at::Tensor blur(const at::Tensor& x, double radius);
TORCH_LIBRARY(lab, m) { m.def("blur(Tensor x, int radius=0x2) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("blur", &blur); }
"""
CROP = """\
import torch

@torch.library.custom_op("lab::crop", mutates_args=())
def crop(x: torch.Tensor, size: int = 1) -> torch.Tensor:
    return x.clone()
"""


class Projects(harness.FolderTest):
    def setUp(self):
        super().setUp()
        self.write("csrc/ops.cpp", OPS)
        self.write("lab/crop.py", CROP)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)

    def test_check_equals_the_command(self):
        report = sc.check(["csrc", self.folder / "lab"], select=["kernel"])
        arguments = ["--select=kernel", "csrc", self.folder / "lab"]
        expected = self.json(*arguments)
        found = json.loads(json.dumps([dataclasses.asdict(one) for one in report.diagnostics]))
        self.assertEqual((found, report.summary), (expected["diagnostics"], expected["summary"]))
        self.assertEqual(
            ([one["code"] for one in found], report.passed), (["kernel-mismatch"], False)
        )
        for name in ("human", "short", "json", "sarif", "github"):
            self.assertEqual(
                report.render(name), self.command(f"--format={name}", *arguments).stdout
            )

    def test_schemas_equal_the_list(self):
        schemas = pickle.loads(pickle.dumps(sc.check().schemas))
        listed = self.json("list", ".")["schemas"]
        self.assertEqual([schema.origin for schema in schemas], ["written", "hints"])
        for schema, members in zip(schemas, listed):
            for key in members.keys() - {"arguments", "returns"}:
                self.assertEqual(getattr(schema, key), members[key], key)
        self.assertEqual(sc.snapshot(), self.command("list", ".").stdout)

    def test_reports_can_be_pickled(self):
        stored = {"operators.txt": "lab::crop(Tensor x) -> Tensor"}
        for make, member in ((sc.check, "schemas"), (lambda: sc.diff(stored, "."), "operators")):
            report, again = make(), pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(make()))))
            for name in (member, "diagnostics", "summary", "passed"):
                self.assertEqual(getattr(again, name), getattr(report, name))
            self.assertEqual(again.render("sarif"), report.render("sarif"))
            self.assertEqual(again.render(color=True), report.render(color=True))

    def test_a_report_keeps_the_files_as_they_were(self):
        report, expected = sc.check(), self.command(".").stdout
        self.write("csrc/ops.cpp", "")
        self.assertEqual([schema.name for schema in report.schemas], ["lab::blur", "lab::crop"])
        self.assertEqual(report.render(), expected)

    def test_a_fix_takes_only_its_own_file(self):
        stored = OPS.replace("\n", "\r\n")
        (found,) = sc.check(texts={"a.cpp": stored}, select="misread-number").diagnostics
        self.assertEqual(found.fix.apply(stored), stored.replace("0x2", "2"))
        self.assertRaisesRegex(ValueError, "another text", found.fix.apply, OPS)
        self.assertIn("--> a.cpp:2:58", sc.render(stored, found))

    def test_settings(self):
        self.write("schemacheck.toml", 'ignore = ["kernel", "misread-number"]\n')
        self.assertTrue(sc.check("csrc").passed)
        self.assertFalse(sc.check("csrc", isolated=True, jobs=1).passed)
        self.assertTrue(sc.check(isolated=True, per_file_ignores={"csrc/": ["all"]}).passed)

    def test_what_cannot_be_done_raises(self):
        self.assertRaisesRegex(sc.CheckError, "absent", sc.check, ["csrc", "absent"])
        self.assertRaisesRegex(sc.CheckError, "no files were named", sc.check, [])
        self.assertRaisesRegex(sc.CheckError, "no files were named", sc.check, texts={})
        self.assertRaisesRegex(sc.CheckError, "no files were named", sc.diff, {}, ".")
        self.assertRaisesRegex(sc.CheckError, "unknown rule `kernal`", sc.check, select="kernal")
        self.assertRaisesRegex(
            sc.CheckError, "unknown type", sc.snapshot, texts={"a.txt": "f(Tensr x) -> ()"}
        )
        self.assertRaisesRegex(ValueError, "null byte", sc.check, "csrc\0.txt")
        self.assertRaises(TypeError, sc.check, [3])
        self.assertRaises(TypeError, sc.diff, "csrc")
        self.assertRaises(ValueError, sc.check().render, "xml")

    def test_a_file_name_that_is_not_utf8(self):
        name = os.fsdecode(b"caf\xe9.txt")
        self.write(name, "lab::f(int64_t n) -> Tensor\n")
        (change,) = sc.fix(name).changes
        change.write()
        self.assertEqual([schema.file for schema in sc.check(name).schemas], [name])

    def test_fix(self):
        report = sc.fix("csrc", ignore="kernel")
        (change,) = report.changes
        self.assertEqual((report.diagnostics, change.fixes), ([], 1))
        self.assertEqual(change.patch(), self.command("--diff", "csrc").stdout)
        change.write()
        self.assertEqual((self.folder / "csrc/ops.cpp").read_text(), OPS.replace("0x2", "2"))
        self.assertRaises(sc.CheckError, change.write)

    def test_fix_leaves_out_what_would_do_harm(self):
        schemas = [f'm.def("{name}(Tensor x, int n=None) -> Tensor");' for name in ("f", "free")]
        text = f"TORCH_LIBRARY(other, m) {{ {' '.join(schemas)} }}"
        self.write("a.cpp", text)
        self.write(
            "b.cpp",
            "at::Tensor k(at::Tensor x, int64_t n);\n"
            'TORCH_LIBRARY_IMPL(other, CPU, m) { m.impl("f", k); }\n',
        )
        report = sc.fix("a.cpp", unsafe_fixes=True)
        (change,), (left,) = report.changes, report.diagnostics
        self.assertEqual((left.code, left.fix), ("default-type", None))
        self.assertIn("the fix is left out", report.render())
        change.write()
        expected = text.replace("free(Tensor x, int", "free(Tensor x, int?")
        self.assertEqual((self.folder / "a.cpp").read_text(), expected)

    def test_diff(self):
        git = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
        for arguments in (["init"], ["add", "."], ["commit", "-m", "First"]):
            succeed(*git, *arguments)
        stored = {"operators.txt": sc.snapshot()}
        self.write("lab/crop.py", CROP.replace("= 1", "= 2"))
        for report in (sc.diff(stored, "."), sc.diff(against="HEAD")):
            (crop,) = report.operators
            self.assertEqual((crop.name, crop.breaking, report.passed), ("lab::crop", True, False))
            self.assertEqual(
                (crop.changes[0].code, crop.changes[0].new.line), ("default-changed", 4)
            )

    def test_other_threads_run_meanwhile(self):
        os.mkfifo("late.txt")
        late = threading.Thread(target=self.write, args=("late.txt", "lab::f() -> int\n"))
        late.start()  # it can write only once `check` has opened the pipe
        self.assertEqual([schema.name for schema in sc.check("late.txt").schemas], ["lab::f"])
        late.join()

    def test_the_pytest_example(self):
        shutil.copy(harness.ROOT / "examples/test_operators.py", self.folder)
        self.write("operators.txt", self.command("list", "csrc", "lab").stdout)
        self.assertIn("1 passed", succeed(sys.executable, "-m", "pytest"))
        self.write("lab/crop.py", CROP.replace("size", "extent"))
        failed = attempt(sys.executable, "-m", "pytest")
        self.assertEqual(failed.returncode, 1)
        self.assertIn("error[argument-renamed]", failed.stdout)


harness.main()
