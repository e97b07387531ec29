"""A project that registers opaque types may name classes in its schemas."""

import harness


class OpaqueTypeTest(harness.FolderTest):
    def test_a_dotted_name_is_a_type_only_where_classes_are_registered(self):
        self.write(
            "ops.py",
            "import torch\n"
            'torch.library.define("lab::f", "(kit.Mesh mesh) -> kit.Group")\n'
            'torch.library.define("lab::g", "(torch.Tensor x) -> int")\n',
        )
        familiar = ("unknown-type", "ops.py", 3, 34)
        unknown = [("unknown-type", "ops.py", 2, 34), ("unknown-type", "ops.py", 2, 52)]
        self.assertEqual(self.findings("."), [*unknown, familiar])
        self.write("kit.py", "class Mesh: ...\nregister_opaque_type(Mesh, typ='reference')\n")
        self.assertEqual(self.findings("."), [familiar])


if __name__ == "__main__":
    harness.main()
