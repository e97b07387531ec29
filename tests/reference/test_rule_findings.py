"""The rules on the reference mistakes and on real registries."""

import harness

DATA = harness.require_reference_data()


class Mistakes(harness.FolderTest):
    def test_each_gives_one_diagnostic_at_its_place_with_its_repair(self):
        rows = (DATA / "cases" / "mistakes.tsv").read_text(encoding="utf-8").splitlines()
        self.assertTrue(rows)
        for row in rows:
            rule, marked, *repaired = row.split("\t")
            with self.subTest(marked):
                path = self.write("ops.txt", marked.replace("«", "").replace("»", "") + "\n")
                found = self.json("ops.txt")["diagnostics"]
                kind = "group" if rule == "parse" else "code"
                self.assertEqual(
                    [(d[kind], d["line"], d["column"], d["end_column"]) for d in found],
                    [(rule, 1, marked.index("«") + 1, marked.index("»"))],
                )
                if any(repaired):
                    result = self.command("ops.txt", "--fix", "--unsafe-fixes", "--deny-warnings")
                    self.assertEqual(path.read_text(encoding="utf-8"), repaired[0] + "\n")
                    self.assertEqual(result.returncode, 0)
                else:
                    self.assertFalse(found[0]["fix"] and found[0]["fix"]["safe"])


class Registries(harness.FolderTest):
    def errors(self, path):
        """Each error as (code, operator, underlined text)."""
        release = path.stem.removeprefix("torch-")
        # The extensions use `Dimname`, and their lists merge files that are never loaded together.
        options = ["--torch=2.8", "--ignore=duplicate-operator"]
        if release[0].isdigit():
            options = [f"--torch={release}", "--dialect=script"]
        text = path.read_bytes()
        lines = text.decode().split("\n")
        return [
            (d["code"], lines[d["line"] - 1].split("(")[0], text[d["offset"] : d["end_offset"]])
            for d in self.json(path, *options)["diagnostics"]
            if d["severity"] == "error"
        ]

    def test_the_only_errors_are_the_real_ones(self):
        repeat = ("duplicate-argument", "static_runtime::clamp_nan_to_num", b"posinf")
        mask = ("misread-number", "fbgemm::transpose_embedding_input", b"0x2FFFFFF")
        expected = {f"torch-{r}": [repeat] for r in ["2.1.2", "2.4.1", "2.8.0", "2.14.1"]}
        expected["FBGEMM"] = [mask]
        errors = {path.stem: self.errors(path) for path in (DATA / "registries").glob("*.txt")}
        self.assertEqual({name: found for name, found in errors.items() if found}, expected)


if __name__ == "__main__":
    harness.main()
