"""What PyTorch does with a binding that is repeated, absent or early, and which API it has."""

import importlib.util
import re

import harness

torch = harness.require_torch()

X = torch.ones(2)


class Harms(harness.FolderTest):
    def define(self, signature):
        """Defines `op` in a namespace of the test's own."""
        self.library = torch.library.Library(self._testMethodName, "DEF")
        self.library.define("op" + signature)
        return getattr(torch.ops, self._testMethodName).op

    def assert_cannot_compile(self, operator):
        call = torch.compile(lambda x: operator(x), backend="eager", fullgraph=True)
        self.assertRaisesRegex(RuntimeError, "fake tensor", call, X.clone())

    def test_a_second_kernel_replaces_the_first(self):
        operator = self.define("(Tensor x) -> Tensor")
        self.library.impl("op", lambda x: x + 1, "CPU")
        self.library.impl("op", lambda x: x + 2, "CPU")
        self.assertEqual(operator(X).tolist(), [3, 3])

    def test_a_fake_is_no_kernel(self):
        operator = self.define("(Tensor x) -> Tensor")
        torch.library.register_fake(operator.default, torch.empty_like, lib=self.library)
        self.assertRaises(NotImplementedError, operator, X)

    def test_a_fake_needs_a_definition_or_a_kernel_before_it(self):
        library = torch.library.Library("early", "DEF")
        self.assertRaises(RuntimeError, torch.library.register_fake, "early::op", torch.clone)
        library.impl("op", torch.clone, "CPU")
        torch.library.register_fake("early::op", torch.clone, lib=library)
        self.assertRaises(AttributeError, torch.library.register_autograd, "early::op", abs)
        self.assertRaises(AttributeError, getattr, torch.ops.early, "op")
        library.define("op(Tensor x) -> Tensor")
        self.assertEqual(torch.ops.early.op(X).tolist(), [1, 1])

    def test_a_binding_must_be_in_its_librarys_namespace(self):
        self.define("(Tensor x) -> Tensor")
        with self.assertRaisesRegex(RuntimeError, "does not match namespace"):
            self.library.impl("aten::abs", torch.clone, "XLA")

    def test_tracing_needs_a_fake(self):
        operator = self.define("(Tensor x) -> Tensor")
        self.library.impl("op", torch.clone, "CPU")
        self.assert_cannot_compile(operator)

    def test_none_loses_the_automatic_fake(self):
        operator = self.define("(Tensor(a!) x) -> None")
        self.library.define("empty(Tensor(a!) x) -> ()")
        for name in ["op", "empty"]:
            self.library.impl(name, lambda x: None, "CPU")
        self.assert_cannot_compile(operator)
        empty = getattr(torch.ops, self._testMethodName).empty
        torch.compile(lambda x: empty(x), backend="eager", fullgraph=True)(X.clone())

    def test_the_table_has_the_api_of_the_installed_release(self):
        spec = importlib.util.spec_from_file_location("api", harness.ROOT / "cmake/torch_api.py")
        script = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(script)
        release = tuple(map(int, torch.__version__.split(".")[:2]))
        table = (harness.ROOT / "src/torch/api_table.inc").read_text()
        listed = set()
        for *ends, names in re.findall(r"{{{(\d+), (\d+)}, {(\d+), (\d+)}},([^}]*)}", table):
            if tuple(map(int, ends[:2])) <= release <= tuple(map(int, ends[2:])):
                listed.update(names.replace('"', " ").split())
        self.assertEqual(listed, set(script.installed_names()))

    def test_a_keyword_or_a_tag_that_the_release_lacks_raises(self):
        self.assertRaises(TypeError, torch.library.register_fake, "aten::abs", func=abs)
        self.assertRaises(AttributeError, getattr, torch.Tag, "needs_exact_stride")


if __name__ == "__main__":
    harness.main()
