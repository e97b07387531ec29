"""Every rule's examples, run through the command."""

import re
import shutil
import subprocess
import sys

import harness

FILE_LINE = re.compile(r"(?://|#) (\w+\.\w+)")
OPTION_LINE = re.compile(r"# (--\S.*)")


class Examples(harness.FolderTest):
    def write_example(self, example):
        """Writes the example's files into an empty folder, and returns its options."""
        shutil.rmtree(self.folder)
        self.folder.mkdir()
        files, name, options = {}, "ops.txt", []
        for line in example.split("\n"):
            if started := FILE_LINE.fullmatch(line):
                name = started[1]
            elif given := OPTION_LINE.fullmatch(line):
                options += given[1].split()
            else:
                files[name] = files.get(name, "") + line + "\n"
        for name, text in files.items():
            self.write(name, text)
        return options

    def codes(self, rule, kind):
        options = self.write_example(rule[kind])
        options.append(f"--extend-select={rule['code']}")
        if rule["group"] == "native":
            options.append("--dialect=native")
        names = sorted(path.name for path in self.folder.iterdir() if path.suffix != ".toml")
        if [name.split(".")[0] for name in names] == ["new", "old"]:
            report = self.json("diff", *reversed(names), *options)
        else:
            report = self.json("check", *names, *options)
        changes = [change for op in report.get("operators", []) for change in op["changes"]]
        return {diagnostic["code"] for diagnostic in report["diagnostics"] + changes}

    def test_bad_fires_the_rule_and_good_fires_nothing(self):
        rules = harness.run_json("rules")["rules"]
        self.assertTrue(rules)
        for rule in rules:
            with self.subTest(rule["code"]):
                self.assertEqual(self.codes(rule, "bad"), {rule["code"]})
                self.assertEqual(self.codes(rule, "good"), set())

    def test_the_reference_page_is_current(self):
        script = harness.ROOT / "docs" / "rules_page.py"
        page = self.folder / "rules.md"
        subprocess.run([sys.executable, script, harness.COMMAND, page], check=True)
        self.assertTrue(
            page.read_bytes() == (harness.ROOT / "docs" / "rules.md").read_bytes(),
            f"docs/rules.md is stale; run: python3 docs/rules_page.py {harness.COMMAND}",
        )


if __name__ == "__main__":
    harness.main()
