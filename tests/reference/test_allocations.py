"""On the recorded registries, `parse` allocates once, and a reused `Parser` not at all."""

import unittest

import harness
from probes import allocation_counts

DATA = harness.require_reference_data()


class Allocations(unittest.TestCase):
    def test_every_registry(self):
        texts = (path.read_text(encoding="utf-8") for path in DATA.glob("registries/*.txt"))
        self.assertEqual(allocation_counts("\n".join(texts).splitlines()), {"1 0"})


if __name__ == "__main__":
    harness.main()
