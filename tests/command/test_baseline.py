"""The baseline hides the faults that it stores and no other, and writing it destroys nothing."""

import json
import shutil

import harness

QUIET = "lab::log(Tensor x) -> ()\n"  # no-effect
SOURCE = """\
at::Tensor blur(const at::Tensor& x, double radius);
TORCH_LIBRARY(lab, m) {
  m.def("blur(Tensor x, int radius) -> Tensor");
  m.def("crop(Tensor x, int64_t n) -> Tensor");
  m.impl("blur", torch::kCPU, &blur);
}
"""
USE = "--baseline=known.json"


class BaselineTest(harness.FolderTest):
    def setUp(self):
        super().setUp()
        self.write("csrc/ops.cpp", SOURCE)
        self.write("ops.txt", QUIET)
        result = self.command("--write-baseline=known.json")
        self.assertEqual(result.returncode, 0)
        self.assertIn("stored 3 findings in the baseline", result.stdout)
        self.stored = self.folder / "known.json"

    def counts(self, *arguments):
        summary = self.json(USE, *arguments)["summary"]
        return summary["baselined"], summary["stale"]

    def test_the_file_is_versioned_sorted_and_has_a_line_for_each_finding(self):
        text = self.stored.read_text()
        self.assertEqual(json.loads(text)["version"], 2)
        self.assertEqual(
            [(e["file"], e["operator"], e["code"]) for e in json.loads(text)["findings"]],
            [
                ("csrc/ops.cpp", "lab::blur", "kernel-mismatch"),
                ("csrc/ops.cpp", "lab::crop", "unknown-type"),
                ("ops.txt", "lab::log", "no-effect"),
            ],
        )
        self.assertEqual(len(text.splitlines()), 5)

    def test_entries_survive_moves_and_reformatting(self):
        lines = SOURCE.splitlines(keepends=True)
        lines[2], lines[3] = lines[3], lines[2]
        moved = "// new\n\n" + "".join(lines).replace("Tensor x, int", 'Tensor x, "\n   "int')
        self.write("csrc/ops.cpp", moved.replace("\n", "\r\n"))
        self.write("ops.txt", "# logging\nlab::log(\n    Tensor  x\n)->( )\n")
        result = self.command(USE, "--deny-warnings")
        self.assertEqual(result.returncode, 0)
        self.assertIn("no new problems", result.stdout)
        self.assertEqual(self.counts(), (3, 0))

    def test_entries_hold_in_another_place_and_from_another_folder(self):
        copy = self.folder / "copy"
        shutil.copytree(self.folder, copy)
        for arguments in (["--baseline=../known.json"], [copy, f"--baseline={copy}/known.json"]):
            report = harness.run_json(*arguments, cwd=copy / "csrc")
            self.assertEqual((report["diagnostics"], report["summary"]["stale"]), ([], 0))

    def test_the_same_mistake_in_another_operator_or_once_more_is_new(self):
        self.write("csrc/ops.cpp", SOURCE.replace('"crop', '"pad'))
        self.assertEqual(self.findings(USE), [("unknown-type", "csrc/ops.cpp", 4, 24)])
        self.write("csrc/ops.cpp", SOURCE.replace("int64_t n", "int64_t n, int64_t m"))
        self.assertEqual(self.findings(USE), [("unknown-type", "csrc/ops.cpp", 4, 36)])

    def test_stale_entries_are_counted_and_pruned(self):
        (self.folder / "ops.txt").unlink()
        self.write("csrc/ops.cpp", SOURCE.replace("int64_t n", "int n, int n"))
        self.assertEqual(self.counts(), (1, 2))
        self.assertIn("has 2 stale findings", self.command(USE).stdout)
        result = self.command(USE, "--prune-baseline")
        self.assertEqual(result.returncode, 1)
        self.assertIn("pruned 2 stale findings", result.stdout)
        self.assertEqual(self.counts(), (1, 0))
        self.assertEqual([found[0] for found in self.findings(USE)], ["duplicate-argument"])

    def test_what_a_run_did_not_check_is_neither_stale_nor_lost(self):
        before = self.stored.read_text()
        for part in (["ops.txt"], ["csrc"], ["--select=compile"]):
            self.assertEqual(self.counts(*part)[1], 0)
            self.command(USE, "--prune-baseline", *part)
            self.command("--write-baseline=known.json", *part)
            self.assertEqual(self.stored.read_text(), before)

    def test_fixes_leave_known_findings_alone(self):
        self.command(USE, "--fix")
        self.assertEqual((self.folder / "csrc/ops.cpp").read_text(), SOURCE)

    def test_the_setting_starts_at_its_file(self):
        self.write("schemacheck.toml", 'baseline = "known.json"')
        self.assertEqual(harness.run_json(cwd=self.folder / "csrc")["diagnostics"], [])
        self.assertEqual(len(self.findings("--baseline", "")), 3)

    def test_it_opens_as_people_save_it(self):
        text = json.dumps(json.loads(self.stored.read_text()), indent=2).replace("\n", "\r\n")
        for encoding in ("utf-8-sig", "utf-16"):
            self.stored.write_bytes(text.encode(encoding))
            self.assertEqual(self.counts(), (3, 0))

    def test_damage_is_a_clear_error(self):
        good = self.stored.read_text()
        for text, cause in [
            ("", "not valid JSON at line 1"),
            (good[:-4], "not valid JSON at line 4"),
            (good.replace("\n,", "\n<<<<<<< ours\n,"), "merge conflict"),
            (good.replace('"version":2', '"version":3'), "it has version 3"),
            ("[]", "no `version`"),
            ('{"version":1}', "no array `findings`"),
            (good.replace('"code":"no-effect"', '"code":1'), "finding 3 needs `code`"),
            (good.replace('"code"', '"count":-1,"code"'), "finding 1 needs `count`"),
        ]:
            with self.subTest(cause=cause):
                self.stored.write_text(text)
                result = self.command(USE)
                self.assertEqual((result.returncode, result.stdout), (2, ""))
                self.assertRegex(result.stderr, f"baseline known.json: .*{cause}")
        self.assertEqual(self.command("--write-baseline=known.json").returncode, 0)
        self.assertEqual(self.stored.read_text(), good)
        self.assertIn("no such file", self.command("--baseline=absent.json").stderr)

    def test_another_file_is_never_overwritten(self):
        result = self.command("--write-baseline", "ops.txt")
        self.assertEqual((result.returncode, (self.folder / "ops.txt").read_text()), (2, QUIET))
        self.assertIn("it is not a baseline", result.stderr)

    def test_nor_is_one_that_resembles_a_baseline(self):
        for text in [
            '{"scanner":"audit","findings":[{"id":1}]}',
            '{"version":1,"findings":[{"id":1}]}',
            '{"version":1,"findings":[],"reviewed":true}',
            '{"version":1,"findings":[\n{"id":1}\n]}\n',
            'print({"findings": []})\n',
            self.stored.read_text().replace('"version":2', '"version":3'),
        ]:
            with self.subTest(text):
                path = self.write("other.json", text)
                self.assertEqual(self.command("--write-baseline=other.json").returncode, 2)
                self.assertEqual(path.read_text(), text)

    def test_a_merge_conflict_or_a_cut_file_is_settled_by_writing(self):
        good = self.stored.read_text()
        head, first, second, *rest = good.splitlines(keepends=True)
        sides = ["<<<<<<< HEAD\n", first, "=======\n", second, ">>>>>>> my topic\n"]
        for text in ("".join([head, *sides, *rest]), good[:-30], ""):
            self.stored.write_text(text)
            self.assertEqual(self.command("--write-baseline=known.json").returncode, 0)
            self.assertEqual(self.stored.read_text(), good)

    def test_a_pipe_is_refused_at_once(self):
        result = self.command("--write-baseline=/dev/stdout")
        self.assertEqual(result.returncode, 2)
        self.assertIn("not a regular file", result.stderr)


FAKES = """\
import torch
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
torch.library.define("lab::crop", "(Tensor x, int size) -> Tensor")
@torch.library.register_fake("lab::blur")
def _({}): return torch.empty_like(x)
@torch.library.register_fake("lab::crop")
def _({}): return torch.empty_like(x)
"""
KERNEL = """\
import torch
torch.library.define("lab::a", "(Tensor x, {}) -> Tensor")
@torch.library.impl("lab::a", "CPU")
def a(x, k=1): return x + 1
"""
WRITE = """\
import torch
@torch.library.custom_op("lab::a", mutates_args=())
def a(x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    {}.add_(1)
    return x + y
"""
CALL = """\
import torch
torch.library.define("lab::f", "(Tensor x, int n, int m) -> Tensor")
def run(x): return torch.ops.lab.f(x, {})
"""


class IdentityTest(harness.FolderTest):
    def new_after(self, name, before, after):
        """The findings in `after` that the baseline of `before` does not hide."""
        self.write(name, before)
        self.command("--write-baseline=known.json")
        self.assertEqual(self.json(USE)["summary"]["baselined"], 1)
        self.write(name, after)
        return [(d["severity"], d["code"]) for d in self.json(USE)["diagnostics"]]

    def test_the_fake_of_another_operator(self):
        new = self.new_after("a.py", FAKES.format("x", "x, size"), FAKES.format("x, radius", "x"))
        self.assertEqual(new, [("warning", "fake-mismatch")])

    def test_the_same_name_in_another_namespace(self):
        new = self.new_after("ops.txt", QUIET, QUIET.replace("lab", "other"))
        self.assertEqual(new, [("warning", "no-effect")])

    def test_another_written_argument(self):
        new = self.new_after("a.py", WRITE.format("x"), WRITE.format("y"))
        self.assertEqual(new, [("warning", "unmarked-write")])

    def test_another_missing_argument(self):
        new = self.new_after("a.py", CALL.format("n=1"), CALL.format("m=1"))
        self.assertEqual(new, [("warning", "call-mismatch")])

    def test_the_same_slip_in_another_argument(self):
        before, after = "f(int64_t n, int m) -> int\n", "f(int n, int64_t m) -> int\n"
        self.assertEqual(self.new_after("ops.txt", before, after), [("error", "unknown-type")])

    def test_a_warning_hides_no_error(self):
        mild, grave = KERNEL.format("int k=1, int j=2"), KERNEL.format("int k, int j")
        self.assertEqual(self.new_after("a.py", mild, grave), [("error", "kernel-mismatch")])
        self.assertEqual(self.new_after("a.py", grave, mild), [])


class PartTest(harness.FolderTest):
    def test_a_part_keeps_the_entries_that_need_the_rest_until_they_are_mended(self):
        self.write("csrc/ops.cpp", 'TORCH_LIBRARY(lab, m) { m.def("f(Tensor x, int n) -> int"); }')
        use = self.write("py/use.py", "import torch\ndef run(x): return torch.ops.lab.f(x)\n")
        self.command("--write-baseline=known.json")
        stored = self.folder / "known.json"
        before = stored.read_text()
        self.assertIn("call-mismatch", before)
        for part in ("py", "py/use.py", "--exclude=csrc"):
            self.assertEqual(self.json(USE, "--prune-baseline", part)["summary"]["stale"], 0)
            self.command("--write-baseline=known.json", part)
            self.assertEqual(stored.read_text(), before)
        harness.run("--baseline=../known.json", "--prune-baseline", cwd=use.parent)
        harness.run(f"--write-baseline={stored}", use)
        self.assertEqual(stored.read_text(), before)
        use.write_text(use.read_text().replace("f(x)", "f(x, 1)"))
        self.assertIn("pruned 1 stale", self.command(USE, "--prune-baseline", "py").stdout)


harness.main()
