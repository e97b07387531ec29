"""What SARIF output holds. tests/peer/test_sarif.py holds it to the standard's schema."""

import json

import harness

REPEAT = "lab::mix(Tensor x, Tensor x) -> Tensor\n"
BROKEN = "lab::crop(Tensor x, int64_t n) -> Tensor\n"


class SarifTest(harness.FolderTest):
    def sarif(self):
        self.write("my ops.txt", BROKEN + REPEAT + REPEAT + "f(\n")
        self.write("a.cpp", "TORCH_LIBRARY(lab, m) { m.def(computed()); }")
        result = self.command(".", "absent.txt", "--show-skipped", "--format=sarif")
        return json.loads(result.stdout)

    def test_sarif_content(self):
        [run] = self.sarif()["runs"]
        self.assertFalse(run["invocations"][0]["executionSuccessful"])
        result = run["results"][1]
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        self.assertEqual((rule["id"], result["level"]), (result["ruleId"], "error"))
        location = result["locations"][0]["physicalLocation"]
        self.assertEqual(location["artifactLocation"]["uri"], "my%20ops.txt")
        [change] = result["fixes"][0]["artifactChanges"]
        replacement = {"deletedRegion": location["region"], "insertedContent": {"text": "int"}}
        self.assertEqual(change["replacements"], [replacement])
        self.assertEqual(location["region"]["startColumn"], 21)


if __name__ == "__main__":
    harness.main()
