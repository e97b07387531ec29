"""`--fix`, `--diff` and `fmt`, and what they promise about the file."""

import os
import resource
import shutil
import signal
import subprocess

import harness

BAD = "lab::crop(Tensor x, int64_t n, bool b=false) -> Tensor\n"
FIXED = "lab::crop(Tensor x, int n, bool b=False) -> Tensor\n"


def numbered(line, count):
    return "".join(line.replace("crop", f"crop{i}") for i in range(count))


class FixTest(harness.FolderTest):
    def test_fixes_in_every_language(self):
        for name, text in [
            ("ops.txt", "# keep\nlab::f(\n  int64_t n  # this\n) -> int"),
            ("a.cpp", 'TORCH_LIBRARY(lab, m) { m.def("f(" /* c */ "int64_t n) -> int"); }\n'),
            ("b.py", "import torch\ntorch.library.define('lab::f', '(int64_t n) -> int')\n"),
            ("c.yaml", "- func: lab::f(int64_t n) -> int\n"),
        ]:
            with self.subTest(name=name):
                path = self.write(name, text)
                self.assertEqual(self.command("--fix", name).returncode, 0)
                self.assertEqual(path.read_text(), text.replace("int64_t", "int"))

    def test_a_file_with_no_schema_of_its_own_is_fixed_whole(self):
        self.write("a.cpp", 'TORCH_LIBRARY(lab, m) { m.def("blur(Tensor x, int n) -> Tensor"); }')
        text = 'import torch\ntorch.library.register_fake("lab::blur", lambda x: x + 1)\n'
        path = self.write("b.py", text)
        self.assertEqual(self.findings(".", "--fix", "--unsafe-fixes"), [])
        self.assertEqual(path.read_text(), text.replace("x:", "x, n:"))

    def test_guesses_need_unsafe_fixes(self):
        path = self.write("ops.txt", "Our operators\n" + FIXED)
        self.assertEqual(self.command("--fix", "ops.txt").returncode, 1)
        self.assertEqual(self.command("--unsafe-fixes", "ops.txt").returncode, 1)
        self.assertEqual(path.read_text(), "Our operators\n" + FIXED)
        self.assertEqual(self.command("--fix", "--unsafe-fixes", "ops.txt").returncode, 0)
        self.assertEqual(path.read_text(), "# Our operators\n" + FIXED)

    def test_what_remains_is_reported_at_its_new_place(self):
        self.write("ops.txt", "lab::f(int64_t n, int n) -> int\n")
        found = self.findings("--fix", "ops.txt")
        self.assertEqual(found, [("duplicate-argument", "ops.txt", 1, 19)])

    def test_a_fix_never_swallows_a_comment(self):
        text = "f(Optional[  # why\n  int] n) -> int\n"
        self.assertEqual(self.command("--fix", "-", stdin=text).stdout, text)

    def test_a_fix_that_would_break_a_schema_is_not_written(self):
        text = "f(int n=0xFFFFFFFFFFFFFF) -> int"
        path = self.write("ops.txt", text)
        result = self.command("--fix", "--unsafe-fixes", f"--max-schema-bytes={len(text)}", path)
        self.assertEqual((result.returncode, path.read_text()), (2, text))
        self.assertIn("a fix would add an error", result.stderr)
        self.assertIn("misread-number", result.stdout)

    def test_stdin_is_fixed_to_stdout(self):
        for text in (BAD, FIXED):
            result = self.command("--fix", "-", stdin=text)
            self.assertEqual((result.returncode, result.stdout), (0, FIXED))

    def test_a_diff_changes_nothing_and_applies(self):
        if not shutil.which("git"):
            self.skipTest("no git")
        filler = "# filler\n" * 8
        wrapped = "lab::w(\n  int n\n) -> int\n"
        for name, command, before, after in [
            (
                "a.txt",
                "check",
                f"{BAD}{filler}f(double x) -> int",
                f"{FIXED}{filler}f(float x) -> int",
            ),
            ("sub/b c.txt", "check", BAD.replace("\n", "\r\n"), FIXED.replace("\n", "\r\n")),
            ('d"\n.txt', "check", "\ufeff" + BAD, "\ufeff" + FIXED),
            (
                "e.txt",
                "fmt",
                wrapped + filler + " " + FIXED,
                f"lab::w(int n) -> int\n{filler}{FIXED}",
            ),
        ]:
            with self.subTest(name=name):
                path = self.write(name, before)
                run = [harness.COMMAND, command, "--diff", path.resolve()]
                patch = subprocess.run(run, cwd=self.folder, capture_output=True, check=False)
                self.assertEqual((patch.returncode, path.read_bytes()), (1, before.encode()))
                apply = ["git", "apply", "--whitespace=nowarn"]
                subprocess.run(apply, input=patch.stdout, cwd=self.folder, check=True)
                self.assertEqual(path.read_bytes(), after.encode())

    def test_permissions_and_links_are_kept(self):
        path = self.write("real/ops.txt", BAD)
        path.chmod(0o751)
        (self.folder / "link.txt").symlink_to("real/ops.txt")
        self.assertEqual(self.command("--fix", "link.txt").returncode, 0)
        self.assertTrue((self.folder / "link.txt").is_symlink())
        self.assertEqual((path.read_text(), path.stat().st_mode & 0o777), (FIXED, 0o751))

    def test_a_read_only_file_is_left_alone_and_its_findings_stand(self):
        path = self.write("ops.txt", BAD)
        path.chmod(0o444)
        result = self.command("--fix", "ops.txt")
        self.assertEqual((result.returncode, path.read_text()), (2, BAD))
        self.assertIn("cannot write ops.txt: it is read-only", result.stderr)
        self.assertIn("2 errors", result.stdout)

    def test_a_write_that_runs_out_of_room_loses_nothing(self):
        path = self.write("ops.txt", numbered(BAD, 100))
        result = self.command(
            "--fix",
            "ops.txt",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        )
        self.assertEqual((result.returncode, path.read_text()), (2, numbered(BAD, 100)))
        self.assertIn("cannot write ops.txt: File too large", result.stderr)
        self.assertEqual(os.listdir(self.folder), ["ops.txt"])

    def test_an_interrupt_during_the_write_loses_nothing(self):
        padding = "# " + "x" * 20_000_000 + "\n"
        path = self.write("ops.txt", BAD + padding)
        run = [harness.COMMAND, "--fix", path]
        with subprocess.Popen(run, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and os.listdir(self.folder) == ["ops.txt"]:
                pass
            process.send_signal(signal.SIGTERM)
        self.assertEqual(os.listdir(self.folder), ["ops.txt"])
        self.assertTrue(path.read_text() == FIXED + padding)


class FormatTest(harness.FolderTest):
    def test_formatting_is_canonical_and_stable(self):
        for before, after in [
            ("# a\n\n  f( int n=1 )->int  \r\n", "# a\n\nf(int n=1) -> int\r\n"),
            ("g(int n)->int   # b\nf(int n)->int", "g(int n) -> int   # b\nf(int n) -> int"),
            ("f(\n  int a,\n  int b\n) -> int\n", "f(int a, int b) -> int\n"),
            (
                "f(  # a\n int  a, # b\n  # c\n *, int b,int c # d\n)->int # e\n",
                "f(  # a\n    int a, *,  # b\n    # c\n    int b,\n    int c  # d\n) -> int # e\n",
            ),
            ("f()->(int a, # a\n  int b)\n", "f()->(int a, # a\n  int b)\n"),
            ("f( int64_t n )->int\ng( )->int\n", "f( int64_t n )->int\ng() -> int\n"),
        ]:
            with self.subTest(before=before):
                path = self.write("ops.txt", before)
                for _ in range(2):
                    status = self.command("fmt", "ops.txt").returncode
                    self.assertEqual(path.read_bytes().decode(), after)
                    self.assertEqual(status, int("int64_t" in before))

    def test_check_changes_nothing(self):
        path = self.write("ops.txt", "f( )->int\n")
        result = self.command("fmt", "--check", "ops.txt")
        self.assertEqual((result.returncode, result.stdout), (1, "would format ops.txt\n"))
        self.assertEqual(path.read_text(), "f( )->int\n")
        self.assertEqual(self.command("fmt", "--check", "-", stdin=FIXED).returncode, 0)

    def test_stdin_is_formatted_to_stdout(self):
        self.assertEqual(self.command("fmt", "-", stdin="f( )->int\n").stdout, "f() -> int\n")

    def test_a_source_file_is_formatted_only_if_named(self):
        source = 'TORCH_LIBRARY(lab, m) { m.def("f( )->int"); m.def("g( )" "->int"); }\n'
        path = self.write("a.cpp", source)
        self.command("fmt", ".")
        self.assertEqual(path.read_text(), source)
        self.command("fmt", "a.cpp")
        self.assertEqual(path.read_text(), source.replace("f( )->int", "f() -> int"))


if __name__ == "__main__":
    harness.main()
