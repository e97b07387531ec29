"""The parser against recorded verdicts and registries of real PyTorch releases."""

import json
import unittest

import harness
from probes import probe, with_sorted_sets

DATA = harness.require_reference_data()
CASES = [json.loads(line) for line in (DATA / "cases/edge-cases.jsonl").open(encoding="utf-8")]
SCHEMAS = [case["schema"] for case in CASES]
RELEASES = ["1.13", "2.1", "2.4", "2.8", "2.14"]


def is_intended(schema, verdict, detail):
    """Offline, any five-part class name passes; and the limits are ours."""
    if verdict == "accepted":
        return "__torch__" in schema
    return "levels deep" in detail or "repeated at most" in detail


def lines_of(path):
    return path.read_text(encoding="utf-8").splitlines()


class EdgeCases(unittest.TestCase):
    maxDiff = None

    def assert_verdicts(self, dialect, releases, is_accepted):
        results = probe("parse_probe", SCHEMAS, dialect, releases)
        wrong = [
            (case["schema"], detail)
            for case, (verdict, detail) in zip(CASES, results)
            if (verdict == "accepted") != is_accepted(case)
            and not is_intended(case["schema"], verdict, detail)
        ]
        self.assertEqual(wrong, [], releases)

    def test_each_release_gets_its_verdict(self):
        for release in RELEASES:
            self.assert_verdicts("library", release, lambda c, r=release: r in c["accepted_by"])

    def test_a_range_accepts_what_all_its_releases_accept(self):
        self.assert_verdicts("library", "1.13..2.14", lambda c: c["accepted_by"] == RELEASES)

    def test_lenient_verdict(self):
        self.assert_verdicts("script", "2.14", lambda case: case["lenient"])

    def test_printed_form(self):
        results = probe("parse_probe", SCHEMAS, "script", "2.14")
        # PyTorch garbles bytes above 0x7F, raw or escaped, and we do not.
        compared = [
            (case["schema"], with_sorted_sets(case["prints"]), with_sorted_sets(printed))
            for case, (verdict, printed) in zip(CASES, results)
            if case["prints"] and verdict == "accepted" and printed.isascii()
            if "\\2" not in printed and "\\3" not in printed
        ]
        self.assertGreater(len(compared), 300)
        self.assertEqual([row for row in compared if row[1] != row[2]], [])


class Registries(unittest.TestCase):
    def test_pytorch_registries_print_as_pytorch_does(self):
        paths = sorted((DATA / "registries").glob("torch-[0-9]*.txt"))
        self.assertTrue(paths)
        for path in paths:
            schemas = lines_of(path)
            results = probe("parse_probe", schemas, "script", path.stem.removeprefix("torch-"))
            wrong = [
                (schema, printed)
                for schema, (_, printed) in zip(schemas, results)
                if with_sorted_sets(schema) != with_sorted_sets(printed)
            ]
            self.assertEqual(wrong, [], path.name)

    def test_extensions_parse_unless_they_use_dimname(self):
        sources = [row.split("\t")[-1] for row in lines_of(DATA / "registries/SOURCES.tsv")[1:]]
        for name in (source for source in sources if source != "none"):
            schemas = lines_of(DATA / "registries" / name)
            results = probe("parse_probe", schemas, "library", "2.14")
            refused = [s for s, (verdict, _) in zip(schemas, results) if verdict == "refused"]
            self.assertEqual(refused, [s for s in schemas if "Dimname" in s], name)


if __name__ == "__main__":
    harness.main()
