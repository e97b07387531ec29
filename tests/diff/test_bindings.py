"""`diff` reports what an operator can no longer do, although its schema is the same."""

import harness

DEFINITION = 'import torch\ntorch.library.define("lab::blur", "(Tensor x) -> Tensor")\n'
BINDINGS = {
    "CPU kernel": 'torch.library.impl("lab::blur", "cpu", blur)\n',
    "CUDA kernel": 'torch.library.impl("lab::blur", "cuda", blur)\n',
    "fake": 'torch.library.register_fake("lab::blur", fake)\n',
    "backward": 'torch.library.register_autograd("lab::blur", backward)\n',
}


def without(*lost):
    return DEFINITION + "".join(line for what, line in BINDINGS.items() if what not in lost)


class LostBindings(harness.FolderTest):
    def changes(self, new):
        self.write("old/ops.py", without())
        self.write("new/ops.py", new)
        operators = self.json("diff", "old", "new")["operators"]
        return [change for operator in operators for change in operator["changes"]]

    def test_each_loss_breaks_callers(self):
        for line, what in enumerate(BINDINGS, start=3):
            [change] = self.changes(without(what))
            self.assertEqual(change["code"], "binding-removed")
            self.assertEqual(change["message"], f"`lab::blur` has lost its {what}")
            self.assertEqual((change["breaking"], change["old"]["line"]), (True, line))

    def test_a_binding_may_move_to_cpp(self):
        self.write("new/meta.cpp", 'TORCH_LIBRARY_IMPL(lab, Meta, m) { m.impl("blur", meta); }')
        self.assertEqual(self.changes(without("fake")), [])

    def test_a_binding_in_a_test_replaces_none(self):
        self.write("new/tests/test_ops.py", "import torch\n" + BINDINGS["fake"])
        self.assertEqual(len(self.changes(without("fake"))), 1)

    def test_a_composite_kernel_serves_for_all(self):
        composite = 'torch.library.impl("lab::blur", "CompositeImplicitAutograd", blur)\n'
        self.assertEqual(self.changes(DEFINITION + composite), [])

    def test_a_name_that_is_not_known_may_be_this_one(self):
        computed = "torch.library.register_fake(name_of(blur), fake)\n"
        self.assertEqual(self.changes(without("fake") + computed), [])

    def test_a_list_has_no_bindings_to_lose(self):
        self.write("ops.py", without())
        self.write("ops.txt", "lab::blur(Tensor x) -> Tensor\n")
        self.assertEqual(self.json("diff", "ops.py", "ops.txt")["operators"], [])


if __name__ == "__main__":
    harness.main()
