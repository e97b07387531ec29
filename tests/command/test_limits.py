"""Limits at and one past their values, and inputs of great size."""

import os
import resource

import harness

SCHEMA = "lab::blur(Tensor x) -> Tensor\n"
MIB = 1 << 20


def cap_memory():
    if not os.environ.get("SCHEMACHECK_SANITIZE"):  # sanitizers reserve terabytes
        resource.setrlimit(resource.RLIMIT_AS, (1024 * MIB, 1024 * MIB))


class LimitTest(harness.FolderTest):
    def test_file_size_limit(self):
        self.write("ops.txt", SCHEMA)
        for path in ("ops.txt", "-"):
            for limit, status in [(len(SCHEMA), 0), (len(SCHEMA) - 1, 2)]:
                result = self.command(path, f"--max-file-bytes={limit}", stdin=SCHEMA)
                self.assertEqual(result.returncode, status)
            self.assertIn(f"larger than the limit of {len(SCHEMA) - 1} bytes", result.stderr)

    def test_default_file_size_limit(self):
        path = self.write("ops.txt", SCHEMA + "#" * 1000)
        for size, status in [(256 * MIB, 0), (256 * MIB + 1, 2)]:
            os.truncate(path, size)
            self.assertEqual(self.command("ops.txt", preexec_fn=cap_memory).returncode, status)

    def test_a_huge_file_that_is_no_list_is_passed_over(self):
        os.truncate(self.write("log.txt", "started\n" * 100), 512 * MIB)
        self.assertEqual(self.command(".").returncode, 0)

    def test_parser_limits_follow_the_settings(self):
        for flag, text, limit in [
            ("--max-schema-bytes", SCHEMA, len(SCHEMA.strip())),
            ("--max-depth", "f(int[][][] n) -> int", 3),
            ("--max-repeat", "f(int[9] n=1) -> int", 9),
        ]:
            with self.subTest(flag=flag):
                self.assertEqual(self.command("-", flag, limit, stdin=text).returncode, 0)
                self.assertEqual(self.command("-", flag, limit - 1, stdin=text).returncode, 1)

    def test_settings_file_limits(self):
        for text, message in [
            ("#" * MIB, "no schemas found"),
            ("#" * (MIB + 1), "larger than the limit"),
            ("a" + ".a" * 10_000 + " = 1", "unknown setting `a`"),
            ("a" + ".a" * 10_001 + " = 1", "more than 10000 dots"),
            ("[!K]", "schemacheck.toml:1:2: invalid TOML"),
        ]:
            self.write("schemacheck.toml", text)
            self.assertIn(message, self.command("-", "--format=short").stderr)

    def test_text_output_is_bounded_and_keeps_the_errors(self):
        warnings = "".join(f"lab::log{i}(Tensor x) -> ()\n" for i in range(3))
        text = warnings + "f(int n, int n) -> int\n"
        at_limit = self.command("-", "--format=short", "--max-findings=4", stdin=text).stdout
        self.assertNotIn("not shown", at_limit)
        past = self.command("-", "--format=short", "--max-findings=3", stdin=text).stdout
        self.assertEqual([line[:4] for line in past.splitlines()[:3]], ["-:1:", "-:2:", "-:4:"])
        self.assertIn("1 more finding not shown", past)
        self.assertEqual(len(self.findings("-", "--max-findings=1", stdin=text)), 4)

    def test_a_50_mb_line(self):
        self.write("ops.txt", "lab::f(" + "int n, " * 7_200_000 + ") -> int\n" + SCHEMA)
        result = self.command("ops.txt", preexec_fn=cap_memory)
        self.assertEqual(result.returncode, 1)
        self.assertIn("checked 2 schemas in 1 file: 1 error", result.stdout)
        self.assertLess(len(result.stdout), 2000)

    def test_a_million_errors(self):
        self.write("ops.txt", "f(\n" * 1_000_000)
        result = self.command("ops.txt", "--jobs=2", preexec_fn=cap_memory)
        self.assertIn("999000 more findings not shown", result.stdout)
        self.assertIn("1000000 errors", result.stdout)
        self.assertLess(len(result.stdout), MIB)

    def test_threads_give_the_output_of_one(self):
        kinds = [
            "lab::a{0}(Tensor x) -> Tensor\n",
            "lab::b{0}(  # schemacheck: ignore[no-effect]\n  Tensor x\n\n) -> ()\n",
            "lab::c{0}(Tensor x,\n# " + "padding " * 30 + "\n  int64_t n\n",
            "lab::same(Tensor x) -> ()\n",
        ]
        self.write("big.txt", "".join(kinds[i % 4].format(i) for i in range(8000)))
        for i in range(20):
            self.write(f"small{i}.txt", kinds[i % 4].format(i))
        for command in ("check", "list"):
            one, many = (self.command(command, ".", "--format=json", "-j", n) for n in (1, 7))
            self.assertTrue(one.stdout == many.stdout)
        found = self.json("big.txt", "--jobs=7", "--select=duplicate-operator")
        self.assertEqual(found["summary"]["schemas"], 8000)
        repeats = [d["related"] for d in found["diagnostics"] if d["group"] != "parse"]
        self.assertEqual([places[0]["line"] for places in repeats], [9] * 1999)


if __name__ == "__main__":
    harness.main()
