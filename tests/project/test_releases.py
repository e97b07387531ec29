"""The releases that a project supports, and the errors that must not fail its run."""

import harness

USES_2_4 = 'import torch\ntorch.library.register_fake("lab::blur", torch.empty_like)\n'
BAD_HINT = """\
import pytest
import torch

def tile(x: torch.Tensor, reps: dict) -> torch.Tensor:
    return x.tile(reps)

def register():
    torch.library.custom_op("lab::tile", tile, mutates_args=())

"""


class Releases(harness.FolderTest):
    def verdicts(self, *options):
        return [(d["code"], d["severity"]) for d in self.json(".", *options)["diagnostics"]]

    def test_each_way_to_require_pytorch(self):
        self.write("ops.py", USES_2_4)
        ways = [
            ("pyproject.toml", '[project]\ndependencies = ["torch >= 2.1.0, <3"]', "2.1"),
            ("pyproject.toml", '[build-system]\nrequires = ["torch==2.3.1+cpu"]', "2.3"),
            ("pyproject.toml", '[tool.poetry.dependencies]\ntorch = "^2.2"', "2.2"),
            ("pyproject.toml", '[project]\ndependencies = ["torchvision>=0.1", "torch"]', None),
            ("pyproject.toml", "[project", None),
            ("setup.py", "setup(install_requires=['torch<3,>=2', 'numpy>=1.2'])", "2.0"),
            ("setup.py", 'print("torch>=2.1 is needed")  # "torch>=2.2"', None),
            ("setup.cfg", "[options]\ninstall_requires =\n    torch>=1.10\n", "1.13"),
            ("requirements.txt", "torch[opt]>=2.1 ; os_name=='nt'\r\ntorch~=2.3  # why\r\n", "2.3"),
            ("requirements.txt", "pytorch-lightning>=2.1\ntorch-scatter>=2.1\n", None),
            ("requirements.txt", "Torch>=2.1", "2.1"),
            ("requirements.txt", "torch===2.1.0", "2.1"),
            ("requirements.txt", "torch >= v2.1", "2.1"),
            ("requirements.txt", "torch==2.1.2 \\\n    --hash=sha256:abc", "2.1"),
            ("requirements.txt", "torch>=2.1 --index-url https://example.org/cpu", "2.1"),
            ("requirements.txt", "torch<2.3,!=2.1.0", None),
            ("setup.cfg", "[options]\ninstall_requires = torch>=2.1\n", "2.1"),
            ("setup.cfg", "[options]\ninstall_requires =\n    ; torch>=2.1\n", None),
            ("pyproject.toml", '[project]\ndependencies = ["torch (>=2.1,<3)"]', "2.1"),
            ("pyproject.toml", '[tool.poetry.dependencies]\ntorch = "2.1.2"', "2.1"),
            ("pyproject.toml", '[tool.poetry.dependencies]\ntorch = [{version = "~2.1"}]', "2.1"),
        ]
        for name, text, oldest in ways:
            with self.subTest(text):
                self.write(name, text)
                found = self.json(".")
                self.assertEqual(
                    found["summary"].get("torch_requirements"),
                    oldest and [{"file": name, "oldest": oldest}],
                )
                severities = [d["severity"] for d in found["diagnostics"]]
                self.assertEqual(severities, ["warning"] if oldest else [])
                (self.folder / name).unlink()

    def test_the_option_overrides_the_requirement(self):
        self.write("ops.py", USES_2_4)
        self.write("requirements.txt", "torch>=2.1\n")
        self.assertIn("assumed PyTorch 2.1 or later", self.command(".").stdout)
        self.assertEqual(self.verdicts("--torch=2.4..2.14"), [])
        self.assertEqual(self.verdicts("--torch=2.3..2.14"), [("unavailable-api", "error")])

    def test_each_sub_project_has_its_own(self):
        for name, oldest in [("old", "2.1"), ("new", "2.4")]:
            self.write(f"{name}/ops.py", USES_2_4)
            self.write(f"{name}/setup.py", f'setup(install_requires=["torch>={oldest}"])')
        self.assertEqual([d["file"] for d in self.json(".")["diagnostics"]], ["old/ops.py"])

    def test_what_the_newest_release_refuses_stays_an_error(self):
        self.write("requirements.txt", "torch>=2.4\n")
        self.write("ops.py", BAD_HINT + "register()\n")
        self.assertEqual(self.verdicts(), [("invalid-hint", "error")])

    def test_an_exception_that_is_caught_is_no_error(self):
        handled = "try:\n    register()\nexcept {}:\n    {}\n"
        expected = "def test_hint():\n    " + handled.replace("\n", "\n    ")
        cases = [
            ("ops.py", handled.format("ValueError", "pass"), "warning"),
            ("ops.py", handled.format("ImportError", "pass"), "error"),
            ("ops.py", handled.format("Exception", "raise"), "error"),
            ("test_ops.py", expected.format("ValueError", "return"), "note"),
            ("test_ops.py", "@pytest.mark.xfail\ndef test_hint():\n    register()\n", "note"),
            ("test_ops.py", "def test_hint():\n    pytest.raises(ValueError, register)\n", None),
            ("test_ops.py", "def test_hint():\n    register()\n", "error"),
        ]
        for name, call, severity in cases:
            with self.subTest(call):
                self.write(name, BAD_HINT + call)
                self.assertEqual(self.verdicts(), [("invalid-hint", severity)] if severity else [])
                (self.folder / name).unlink()


if __name__ == "__main__":
    harness.main()
