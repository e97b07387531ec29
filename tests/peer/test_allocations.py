"""On PyTorch's whole registry, `parse` allocates once, and a reused `Parser` not at all."""

import unittest

import harness
from probes import allocation_counts

torch = harness.require_torch()


class Allocations(unittest.TestCase):
    def test_the_whole_registry(self):
        schemas = [str(schema) for schema in torch._C._jit_get_all_schemas()]
        self.assertEqual(allocation_counts(schemas), {"1 0"})


if __name__ == "__main__":
    harness.main()
