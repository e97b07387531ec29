"""Runs the command under a memory cap, and on request says how long it took."""

import os
import resource
import sys

import harness

MIB = 1 << 20


def cap_memory():
    if not os.environ.get("SCHEMACHECK_SANITIZE"):  # sanitizers reserve terabytes
        resource.setrlimit(resource.RLIMIT_AS, (1024 * MIB, 1024 * MIB))


class CappedTest(harness.FolderTest):
    def check(self, label, name, text, *flags):
        """The short output for one file. With SCHEMACHECK_SHOW_TIMES set, prints the CPU time."""
        self.write(name, text)
        before = sum(os.times()[2:4])
        result = self.command(name, "--format=short", *flags, preexec_fn=cap_memory)
        if os.environ.get("SCHEMACHECK_SHOW_TIMES"):
            seconds = sum(os.times()[2:4]) - before
            print(f"{seconds:6.2f} s {len(text):>10} bytes  {label}", file=sys.stderr)
        self.assertIn(result.returncode, (0, 1), result.stderr)
        return result.stdout
