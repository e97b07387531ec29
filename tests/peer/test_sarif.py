"""SARIF output against the standard's JSON schema, which SCHEMACHECK_SARIF_SCHEMA names."""

import json
import os
from pathlib import Path

import harness

if not os.environ.get("SCHEMACHECK_SARIF_SCHEMA"):
    harness.skip_file("no SARIF schema; run `./task peer`")
import jsonschema  # noqa: E402

SCHEMA = json.loads(Path(os.environ["SCHEMACHECK_SARIF_SCHEMA"]).read_text(encoding="utf-8"))


class Sarif(harness.FolderTest):
    def test_every_kind_of_document_is_valid(self):
        self.write("my ops.txt", "f(int64_t n) -> int\n" + "g(int x, int x) -> int\n" * 2 + "h(\n")
        self.write("a.cpp", "TORCH_LIBRARY(lab, m) { m.def(computed()); }")
        self.write("old", "f(int n) -> int\ng() -> int\n")
        self.write("new", "f(int n, int m) -> int\n")
        for arguments in [(".", "absent.txt", "--show-skipped"), ("-",), ("diff", "old", "new")]:
            with self.subTest(arguments):
                document = json.loads(self.command(*arguments, "--format=sarif").stdout)
                self.assertEqual(bool(document["runs"][0]["results"]), arguments != ("-",))
                jsonschema.validate(document, SCHEMA)

    def test_the_schema_refuses_a_wrong_document(self):
        with self.assertRaises(jsonschema.ValidationError):
            jsonschema.validate({"version": "2.1.0", "runs": [{}]}, SCHEMA)


if __name__ == "__main__":
    harness.main()
