"""A run that takes over a second shows its progress, but only on a terminal."""

import contextlib
import os
import pty
import subprocess
import time

import harness

ERASE = "\r\x1b[K"
SCHEMA = b"f(Tensr x) -> Tensor\n"


def run_slowly(output):
    """Holds the command up for over a second, by keeping its input open."""
    process = subprocess.Popen(
        [harness.COMMAND, "-", "--format=short", "--color=never"],
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=output,
        env={**os.environ, "TERM": "xterm"},
    )
    # This is more than a pipe holds, so the command has started once it is written.
    process.stdin.write(SCHEMA + b"# a comment\n" * 10_000)
    process.stdin.flush()
    time.sleep(1.1)
    process.stdin.close()
    process.wait()


class ProgressTest(harness.FolderTest):
    def shown_on(self, ours, theirs):
        run_slowly(theirs)
        os.close(theirs)
        shown = b""
        # A terminal may give its text in pieces, and ends with an error.
        with contextlib.suppress(OSError):
            while piece := os.read(ours, 4096):
                shown += piece
        os.close(ours)
        return shown.decode()

    def test_a_terminal_gets_a_line_that_is_erased_before_the_findings(self):
        if not os.path.exists("/dev/pts/ptmx"):
            self.skipTest("no pseudo-terminals; mount /dev/pts")
        first, *drawn, rest = self.shown_on(*pty.openpty()).split(ERASE)
        self.assertEqual((first, drawn[0]), ("", "checking: 1 of 1 files"))
        self.assertRegex(rest, r"^-:1:3: error\[unknown-type\]")

    def test_a_pipe_gets_none(self):
        self.assertRegex(self.shown_on(*os.pipe()), r"^-:1:3: error\[unknown-type\]")


if __name__ == "__main__":
    harness.main()
