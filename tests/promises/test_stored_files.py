"""What versions 0.1.0 and 0.2.0 stored opens whole, and their flags, codes and JSON still work."""

import json
from pathlib import Path

import harness
import released_0_2
from released_project import FILES, RUNS, SETTINGS

STORED = Path(__file__).with_name("stored")
WORDING = {"message", "notes", "related", "reason"}  # for people, so free to improve


class ReleasedProject(harness.FolderTest):
    def setUp(self):
        super().setUp()
        for name, text in self.files.items():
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
        for name, status, arguments in self.runs:
            with self.subTest(name):
                result, stored = self.command(*arguments), (self.stored / name).read_text()
                self.assertEqual(result.returncode, status, result.stderr)
                if name.endswith(".json"):
                    self.assert_keeps(json.loads(stored), json.loads(result.stdout), name)
                else:
                    self.assertEqual(stored, result.stdout)

    def check_rules(self):
        lines = (self.stored / "rules.txt").read_text().splitlines()
        rules = self.json("rules")["rules"]
        known = {(rule["code"], rule["group"]) for rule in rules}
        self.assertLessEqual({tuple(line.split()) for line in lines}, known)
        keys = {"severity", "on_by_default", "summary", "harm", "bad", "good"}
        self.assertLessEqual(keys, rules[0].keys())


class Version01(ReleasedProject):
    files, runs, stored = FILES, RUNS, STORED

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
        self.check_rules()

    def test_fixing_flags(self):
        preview = self.command("--diff", "--config", "schemacheck.toml", "-j1", "mistakes.txt")
        self.assertIn("+lab::a(int n) -> Tensor\n", preview.stdout)
        self.assertEqual(
            self.command("--fix", "--isolated", "--select=parse", "mistakes.txt").returncode, 0
        )
        fixed = FILES["mistakes.txt"].replace("int64_t", "int").replace("true", "True")
        self.assertEqual((self.folder / "mistakes.txt").read_text(), fixed)


class Version02(ReleasedProject):
    files, runs, stored = released_0_2.FILES, released_0_2.RUNS, STORED.with_name("0.2.0")

    def setUp(self):
        super().setUp()
        self.baseline = self.write("baseline.json", (self.stored / "baseline.json").read_bytes())

    def assert_keeps(self, old, new, path):
        if isinstance(old, dict) and old.get("code") in ("impl-without-def", "unknown-operator"):
            # A guess at another operator is no longer an edit.
            old = {key: value for key, value in old.items() if key not in ("fix", "fixable")}
        super().assert_keeps(old, new, path)

    def assert_all_hidden(self):
        report = self.json()
        counts = report["summary"]["baselined"], report["summary"]["stale"]
        self.assertEqual((report["diagnostics"], counts), ([], (13, 0)))

    def old_entries(self):
        document = json.loads(self.baseline.read_text())
        self.assertEqual(document["version"], 2)
        return {entry["file"] for entry in document["findings"] if "severity" not in entry}

    def test_settings_json_and_rules(self):
        self.check_runs()
        self.check_rules()

    def test_the_snapshot_equals_its_project(self):
        self.assertEqual(self.json("diff", self.stored / "snapshot.txt", ".")["operators"], [])

    def test_the_baseline_hides_what_it_hid(self):
        self.assert_all_hidden()
        self.assertEqual(self.baseline.read_bytes(), (self.stored / "baseline.json").read_bytes())

    def test_a_prune_stores_what_a_write_would(self):
        self.command("--prune-baseline")
        self.assertEqual(self.old_entries(), set())
        self.assert_all_hidden()
        self.command("--write-baseline=fresh.json")
        self.assertEqual(self.baseline.read_text(), (self.folder / "fresh.json").read_text())

    def test_a_write_over_a_part_keeps_the_other_entries(self):
        self.command("--write-baseline=baseline.json", "ops.txt")
        self.assertEqual(self.old_entries(), {"csrc/ops.cpp", "lab/ops.py"})
        self.assert_all_hidden()


harness.main()
