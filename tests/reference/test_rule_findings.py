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
        options = ["--dialect=script", f"--torch={release}"] if release[0].isdigit() else []
        text = path.read_bytes()
        lines = text.decode().split("\n")
        return [
            (d["code"], lines[d["line"] - 1].split("(")[0], text[d["offset"] : d["end_offset"]])
            for d in self.json(path, *options)["diagnostics"]
            if d["severity"] == "error"
        ]

    def test_the_only_errors_are_the_real_ones(self):
        errors = {path.stem: self.errors(path) for path in (DATA / "registries").glob("*.txt")}
        self.assertEqual({name: found for name, found in errors.items() if found}, {})


if __name__ == "__main__":
    harness.main()
