"""Settings and snapshots of version 0.1.0 open whole, and its flags, codes and JSON still work."""

import json
from pathlib import Path

import harness
from released_project import FILES, RUNS, SETTINGS

STORED = Path(__file__).with_name("stored")
WORDING = {"message", "notes", "related"}  # for people, so free to improve


class StoredFiles(harness.FolderTest):
    def setUp(self):
        super().setUp()
        for name, text in FILES.items():
            self.write(name, text)

    def assert_keeps(self, old, new, path):
        """Every old key is there with its value. An object may have gained others."""
        self.assertIs(type(new), type(old), path)
        if isinstance(old, dict):
            self.assertLessEqual(old.keys(), new.keys(), path)
            for key in old:
                kept = type(old[key])() if key in WORDING else old[key]
                found = type(new[key])() if key in WORDING else new[key]
                self.assert_keeps(kept, found, f"{path}.{key}")
        elif isinstance(old, list):
            self.assertEqual(len(old), len(new), f"{path}: {new}")
            for index, pair in enumerate(zip(old, new)):
                self.assert_keeps(*pair, f"{path}[{index}]")
        else:
            self.assertEqual(old, new, path)

    def check_runs(self):
        for name, status, arguments in RUNS:
            with self.subTest(name):
                result, stored = self.command(*arguments), (STORED / name).read_text()
                self.assertEqual(result.returncode, status, result.stderr)
                if name.endswith(".json"):
                    self.assert_keeps(json.loads(stored), json.loads(result.stdout), name)
                else:
                    self.assertEqual(stored, result.stdout)

    def test_with_schemacheck_toml(self):
        self.check_runs()

    def test_with_pyproject_toml(self):
        (self.folder / "schemacheck.toml").unlink()
        tables = SETTINGS.replace("[[", "[[tool.schemacheck.")
        self.write("pyproject.toml", f"[tool.schemacheck]\n{tables}")
        self.check_runs()

    def test_the_snapshot_opens_whole(self):
        snapshot = STORED / "snapshot.txt"
        lines = [line for line in snapshot.read_text().splitlines() if not line.startswith("#")]
        listed = self.json("list", "--isolated", snapshot)
        self.assertEqual([schema["text"] for schema in listed["schemas"]], lines)
        self.assertEqual(self.findings("--isolated", "--select=registration", snapshot), [])
        self.assertEqual(self.command("fmt", "--isolated", "--check", snapshot).returncode, 0)

    def test_the_snapshot_equals_its_project(self):
        self.write("stored.txt", (STORED / "snapshot.txt").read_bytes())
        for name in ("mistakes.txt", "old.txt", "new.txt"):
            (self.folder / name).unlink()
        outcome = self.json("diff", "stored.txt", ".")
        self.assertEqual(outcome["operators"], [])
        self.assertEqual(outcome["summary"]["old_schemas"], 10)

    def test_rule_codes_and_groups(self):
        stored = {tuple(line.split()) for line in (STORED / "rules.txt").read_text().splitlines()}
        rules = self.json("rules")["rules"]
        self.assertLessEqual(stored, {(rule["code"], rule["group"]) for rule in rules})
        keys = {"severity", "on_by_default", "summary", "harm", "bad", "good"}
        self.assertLessEqual(keys, rules[0].keys())

    def test_fixing_flags(self):
        preview = self.command("--diff", "--config", "schemacheck.toml", "-j1", "mistakes.txt")
        self.assertIn("+lab::a(int n) -> Tensor\n", preview.stdout)
        self.assertEqual(
            self.command("--fix", "--isolated", "--select=parse", "mistakes.txt").returncode, 0
        )
        fixed = FILES["mistakes.txt"].replace("int64_t", "int").replace("true", "True")
        self.assertEqual((self.folder / "mistakes.txt").read_text(), fixed)


harness.main()
