"""A run over part of a project does not take that part for the whole."""

import harness

CPU = """\
void k(at::Tensor& out, at::Tensor& ws) { out.copy_(ws); }
TORCH_LIBRARY(lab, m) { m.def("o(Tensor! out, Tensor! ws) -> ()"); m.impl("o", torch::kCPU, &k); }
"""
CUDA = """\
void kc(at::Tensor& out, at::Tensor& ws) { ws.zero_(); out.copy_(ws); }
TORCH_LIBRARY_IMPL(lab, CUDA, m) { m.impl("o", &kc); }
"""
BROKEN = 'TORCH_LIBRARY(lab, m) { m.def("blur(Tensor x, int64_t r) -> Tensor"); }\n'


class PartTest(harness.FolderTest):
    def codes(self, *arguments, within="."):
        report = harness.run_json(*arguments, cwd=self.folder / within)
        return [found["code"] for found in report["diagnostics"]]

    def test_a_mark_that_another_back_end_needs_stays(self):
        source = self.write("cpu/ops.cpp", CPU)
        kernel = self.write("cuda/k.cu", CUDA)
        for part in ("cpu", "cpu/ops.cpp"):
            self.assertEqual(self.codes("--fix", "--unsafe-fixes", part), [])
        for mark in (".git/HEAD", "setup.py", "schemacheck.toml"):
            with self.subTest(mark):
                path = self.write(mark, "")
                self.assertEqual(self.codes("--fix", "--unsafe-fixes", within="cpu"), [])
                self.assertEqual(harness.run_json(source.parent)["diagnostics"], [])
                path.unlink()
                if path.parent != self.folder:
                    path.parent.rmdir()
        self.assertEqual(source.read_text(), CPU)

        kernel.write_text(CUDA.replace("ws.zero_(); ", ""))
        self.assertEqual(self.codes("cpu"), ["needless-write"])
        self.assertEqual(self.codes("--fix", "--unsafe-fixes", "cpu"), [])
        self.assertEqual(source.read_text(), CPU.replace("Tensor! ws", "Tensor ws"))

    def test_a_name_is_missing_only_if_the_whole_project_lacks_it(self):
        self.write(
            "py/ops.py",
            'import torch\nlib = torch.library.Library("lab", "DEF")\n'
            'lib.define("blur(Tensor x) -> Tensor")\n'
            'lib.impl("crop", lambda x: x + 1, "CPU")\n'
            "def run(x): return torch.ops.lab.crop(torch.ops.lab.resize(x))\n",
        )
        self.write(
            "csrc/a.cpp", 'TORCH_LIBRARY_FRAGMENT(lab, m) { m.def("crop(Tensor x) -> Tensor"); }'
        )
        [found] = self.json("py")["diagnostics"]
        self.assertEqual(found["message"], "there is no operator `lab::resize`")
        self.assertEqual([found], self.json()["diagnostics"])

    def test_a_suppression_that_the_whole_project_needs_is_not_unused(self):
        self.write("csrc/a.cpp", 'TORCH_LIBRARY(lab, m) { m.def("f(Tensor x, int n) -> int"); }')
        call = "torch.ops.lab.f(x)  # schemacheck: ignore[call-mismatch]"
        self.write("py/use.py", f"import torch\ndef run(x): return {call}\n")
        self.assertEqual(self.codes("py"), [])

    def test_exclude_matches_the_same_files_from_anywhere(self):
        for name in ("ops/a.cpp", "pkg/ops/a.cpp", "pkg/made/a.cpp"):
            self.write(name, BROKEN)
        self.write("schemacheck.toml", 'exclude = ["/ops/", "pkg/made"]\nselect = []')
        for arguments, within in [([], "."), (["pkg"], "."), ([], "pkg"), ([".."], "pkg")]:
            with self.subTest(arguments=arguments, within=within):
                [found] = harness.run_json(*arguments, cwd=self.folder / within)["diagnostics"]
                path = (self.folder / within / found["file"]).resolve()
                self.assertEqual(path, (self.folder / "pkg/ops/a.cpp").resolve())

    def test_the_flag_starts_at_the_current_folder(self):
        self.write("pkg/ops/a.cpp", BROKEN)
        self.assertEqual(self.codes("--exclude=/ops/", "pkg"), ["unknown-type"])
        self.assertEqual(self.codes("--exclude=/ops/", within="pkg"), [])


harness.main()
