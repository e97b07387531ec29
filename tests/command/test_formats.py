"""The output formats, with hostile text among the input."""

# ruff: noqa: E501  (snapshots cannot be wrapped)

import os
import pty
import subprocess
import textwrap
from pathlib import Path

import harness

REPEAT = "lab::mix(Tensor x, Tensor x) -> Tensor\n"
BROKEN = "lab::crop(Tensor x, int64_t n) -> Tensor\n"
HOSTILE_TEXT = "\x1b[2J\x07\x9b\u202e\u2028##[error]%0A"


class HumanTest(harness.FolderTest):
    def assert_snapshot(self, text, expected):
        self.write("ops.txt", text)
        self.assertEqual(self.command("ops.txt").stdout, textwrap.dedent(expected)[1:])

    def test_a_fix_is_shown_under_tabs_and_wide_characters(self):
        self.assert_snapshot(
            "\tlab::f(str s='漢字',\tint64_t n=1) -> int\n",
            r"""
            error[unknown-type]: unknown type `int64_t`
             --> ops.txt:1:21
              |
            1 |     lab::f(str s='漢字',    int64_t n=1) -> int
              |                             ^^^^^^^
              = help: write `int`
            fix: `--fix` writes
              |
            1 |     lab::f(str s='漢字',    int n=1) -> int
              |                             ~~~

            checked 1 schema in 1 file: 1 error
            1 can be fixed with `--fix`
            """,
        )

    def test_related_places_share_one_gutter(self):
        self.assert_snapshot(
            "lab::f(int n) -> int\n" + "\n" * 9 + "lab::f() -> int\n",
            r"""
            error[duplicate-operator]: operator `lab::f` is defined twice
              --> ops.txt:11:1
               |
            11 | lab::f() -> int
               | ^^^^^^
               = help: remove one of them, or give it an overload name of its own
            note: first defined here
              --> ops.txt:1:1
               |
             1 | lab::f(int n) -> int
               | ------

            checked 2 schemas in 1 file: 1 error
            """,
        )

    def test_a_span_over_many_lines(self):
        text = "f(Optional[\n" + "  List[\n" * 3 + "  int\n" + "  ]\n" * 3 + "  ] n) -> int\n"
        expected = ["1 | f(Optional[", "  |   ^^^^^^^^^"]
        for line in (2, 3, 4):
            expected += [f"{line} |   List[", "  |   ^^^^^"]
        expected += ["...", "9 |   ] n) -> int", "  |   ^"]
        self.assertEqual(self.command("-", stdin=text).stdout.splitlines()[3:14], expected)

    def test_a_text_that_ends_early(self):
        self.assert_snapshot(
            "lab::f(int n)\r\n",
            r"""
            error[syntax-error]: expected `->` and the returns, found the end of the schema
             --> ops.txt:1:14
              |
            1 | lab::f(int n)
              |              ^
              = help: add the return type, or `-> ()` if there is none

            checked 1 schema in 1 file: 1 error
            """,
        )

    def test_a_guess_and_escapes(self):
        self.assert_snapshot(
            "\x1b\u202e\nlab::f() -> int\n",
            r"""
            error[syntax-error]: `\x1B\u{202E}` is not a schema; it looks like a title or a header line
             --> ops.txt:1:1
              |
            1 | \x1B\u{202E}
              | ^^^^^^^^^^^^
              = help: start the line with `#` to make it a comment
            possible fix: `--fix --unsafe-fixes` writes
              |
            1 | # \x1B\u{202E}
              | ~~

            checked 1 schema in 1 file: 1 error
            1 can be fixed with `--fix --unsafe-fixes`
            """,
        )

    def test_a_warning(self):
        self.assert_snapshot(
            "lab::f() -> int  # schemacheck: ignore[no-efect]\n",
            r"""
            warning[invalid-suppression]: unknown rule `no-efect` in a suppression comment
             --> ops.txt:1:40
              |
            1 | lab::f() -> int  # schemacheck: ignore[no-efect]
              |                                        ^^^^^^^^
              = help: did you mean `no-effect`?

            checked 1 schema in 1 file: 1 warning
            """,
        )

    def test_a_long_line_is_cut_around_the_fault(self):
        before, after = ("".join(f"int {c}{i}, " for i in range(200)) for c in "ab")
        shown = self.command("-", stdin=f"f({before}int64_t n, {after}int z) -> int").stdout
        source, underline = shown.splitlines()[3:5]
        self.assertRegex(source, r"^1 \| \.\.\..{140}\.\.\.$")
        self.assertEqual(source[underline.index("^") : len(underline)], "int64_t")

    def test_colour(self):
        if not os.path.exists("/dev/pts/ptmx"):
            self.skipTest("no pseudo-terminals; mount /dev/pts")

        def on_terminal(*flags, **environment):
            ours, theirs = pty.openpty()
            run = [harness.COMMAND, "-", *flags]
            environment["TERM"] = "xterm"
            environment = {**os.environ, "NO_COLOR": "", **environment}
            subprocess.run(run, input=REPEAT.encode(), stdout=theirs, env=environment, check=False)
            shown = os.read(ours, 1000)
            os.close(ours)
            os.close(theirs)
            return b"\x1b[" in shown

        self.assertTrue(on_terminal())
        self.assertFalse(on_terminal(NO_COLOR="1"))
        self.assertFalse(on_terminal("--color=never"))
        self.assertTrue(on_terminal("--color=always", NO_COLOR="1"))
        self.assertNotIn("\x1b", self.command("-", stdin=REPEAT).stdout)


class MachineFormatTest(harness.FolderTest):
    def test_json_diagnostic(self):
        found = self.json("-", stdin="\ufeff# é\n" + BROKEN)
        [diagnostic] = found["diagnostics"]
        keys = ("group", "severity", "line", "column", "end_line", "end_column")
        self.assertEqual([diagnostic[key] for key in keys], ["parse", "error", 2, 21, 2, 28])
        self.assertEqual((diagnostic["offset"], diagnostic["end_offset"]), (28, 35))
        edit = {"offset": 28, "end_offset": 35, "text": "int"}
        self.assertEqual(diagnostic["fix"], {"safe": True, "edits": [edit]})
        summary = {"files": 1, "schemas": 1, "skipped": 0, "errors": 1, "warnings": 0}
        self.assertEqual((found["version"], found["summary"]), (1, summary))

    def test_github_annotation(self):
        self.write("a,b:c%.txt", REPEAT)
        [line] = self.command("a,b:c%.txt", "--format=github").stdout.splitlines()
        self.assertEqual(
            line.split("::")[1],
            "error file=a%2Cb%3Ac%25.txt,line=1,col=27,endColumn=28,endLine=1,"
            "title=schemacheck (duplicate-argument)",
        )

    def test_hostile_text_stays_text(self):
        name = os.fsdecode(f"::error::{HOSTILE_TEXT}\n::error::x".encode() + b"\xff.txt")
        line = f"lab::f(int n='{HOSTILE_TEXT}\0".encode() + b"\xff' ?) -> int\n"
        self.write(name, line)
        for form in ("human", "short", "github", "json", "sarif"):
            with self.subTest(form=form):
                result = self.command(f"--format={form}", name, name + "-absent")
                shown = result.stdout + result.stderr
                self.assertEqual({c for c in shown if not c.isprintable()}, {"\n"})
                self.assertNotIn("##[", shown)
                commands = [row for row in shown.split("\n") if row.lstrip().startswith("::")]
                expected = len(self.findings(name)) if form == "github" else 0
                self.assertEqual(len(commands), expected)
        self.assertEqual(self.findings(name)[0][1], name.replace("\udcff", "\ufffd"))


class StreamTest(harness.FolderTest):
    def run_into(self, stdout):
        path = self.write("ops.txt", REPEAT * 2000)
        run = [harness.COMMAND, path]
        return subprocess.run(run, stdout=stdout, stderr=subprocess.PIPE, check=False)

    def test_a_closed_pipe_is_quiet(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        result = self.run_into(writing)
        self.assertEqual((result.returncode, result.stderr), (1, b""))

    def test_a_failed_write_is_a_failure(self):
        with Path("/dev/full").open("wb") as full:
            result = self.run_into(full)
        self.assertEqual(result.returncode, 2)
        self.assertIn(b"cannot write to stdout: No space left on device", result.stderr)


if __name__ == "__main__":
    harness.main()
