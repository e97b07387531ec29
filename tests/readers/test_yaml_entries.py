"""YAML entries that are easy to lose."""

import harness


class EntryTest(harness.FolderTest):
    def check(self, text):
        self.write("ops.yaml", text)
        return [(code, line, column) for code, _, line, column in self.findings(".")]

    def test_a_comment_after_a_block_header(self):
        text = "- func: >-  # TODO: shorten\n    f(int64_t n) -> Tensor\n"
        self.assertEqual(self.check(text), [("unknown-type", 2, 7)])

    def test_a_schema_from_an_anchor(self):
        text = 'shared: &s "f(int64_t n) -> Tensor"\nops:\n- func: *s\n'
        self.assertEqual(self.check(text), [("unknown-type", 1, 15)])

    def test_a_key_without_its_space_is_repaired(self):
        self.assertEqual(self.check("- func:f(Tensor x) -> Tensor\n"), [("invalid-yaml", 1, 3)])
        self.assertEqual(self.command(".", "--fix").returncode, 0)
        self.assertEqual((self.folder / "ops.yaml").read_text(), "- func: f(Tensor x) -> Tensor\n")

    def test_a_repeated_key_counts_only_beside_schemas(self):
        entry = "- func: f(Tensor x) -> Tensor\n  variants: a\n"
        self.assertEqual(self.check(entry + "  variants: b\n"), [("invalid-yaml", 3, 3)])
        self.assertEqual(self.check("func: a -> b\nfunc: c\n"), [])


if __name__ == "__main__":
    harness.main()
