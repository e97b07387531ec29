"""`parse` allocates once, and a reused `Parser` not at all."""

import unittest

import harness
from probes import allocation_counts


class Allocations(unittest.TestCase):
    def test_the_example(self):
        lines = (harness.ROOT / "examples/ops.txt").read_text().splitlines()
        self.assertEqual(allocation_counts(lines), {"1 0"})

    def test_containers_strings_and_variables(self):
        schema = "f(Dict(str, t[]) d, (int, str)? p, Future(int) f, str s='\\n') -> (t, ...)"
        self.assertEqual(allocation_counts([schema]), {"1 0"})


if __name__ == "__main__":
    harness.main()
