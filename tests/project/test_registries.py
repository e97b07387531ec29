"""`--registry`: operators that are defined elsewhere."""

import os

import harness

DECLARATIONS = "lib/python3.12/site-packages/torchgen/packaged/ATen/native/native_functions.yaml"


class RegistryTest(harness.FolderTest):
    def setUp(self):
        super().setUp()
        self.write("mine/use.py", "import torch\ntorch.ops.aten.relu(x, 1)\n")
        self.write(f"env/{DECLARATIONS}", "- func: relu(Tensor self) -> Tensor\n")
        self.write("env/lib/python3.12/site-packages/torch/__init__.py", "raise SystemExit\n")

    def test_each_kind_gives_the_same_finding(self):
        self.write("list.txt", "aten::relu(Tensor self) -> Tensor\naten::len(t[] a) -> int\n")
        self.write(
            "host/ops.cpp",
            'TORCH_LIBRARY(aten, m) { m.def("relu(Tensor self) -> Tensor"); m.def("g(x)"); }',
        )
        torch = "env/lib/python3.12/site-packages/torch"
        self.assertEqual(self.findings("mine"), [])
        self.write(f"torch/{DECLARATIONS}", "- func: relu(Tensor self) -> Tensor\n")
        environments = ("env", "torch", "installed")
        for registry in ("list.txt", "host", f"env/{DECLARATIONS}", torch, *environments):
            environment = {**os.environ, "VIRTUAL_ENV": str(self.folder / "env")}
            found = self.findings("mine", f"--registry={registry}", env=environment)
            self.assertEqual(found, [("call-mismatch", "mine/use.py", 2, 24)], registry)

    def test_a_registry_is_not_counted_or_listed(self):
        self.assertEqual(self.json("mine", "--registry=env")["summary"]["schemas"], 0)
        self.assertEqual(self.command("list", "mine", "--registry=env").stdout, "")

    def test_a_generated_overload_is_known_to_exist(self):
        self.write(
            f"env/{DECLARATIONS}", "- func: relu(Tensor self) -> Tensor\n  autogen: relu.out\n"
        )
        self.write("mine/use.py", "import torch\ntorch.ops.aten.relu.out(x, out=y)\n")
        self.assertEqual(self.findings("mine", "--registry=env"), [])

    def test_one_that_gives_nothing_is_a_failure_with_its_name(self):
        self.write("empty.txt", "# nothing\n")
        self.write("bare.txt", "f(Tensor x) -> Tensor\n")
        environment = {**os.environ, "VIRTUAL_ENV": str(self.folder / "mine")}
        for registry in ("absent.txt", "empty.txt", "bare.txt", "installed"):
            result = self.command("mine", f"--registry={registry}", env=environment)
            self.assertEqual(result.returncode, 2, registry)
            self.assertRegex(result.stderr, f"cannot use the registry `?{registry}")


if __name__ == "__main__":
    harness.main()
