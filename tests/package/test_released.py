"""The Python examples in the manual of version 0.2.0 still give what they showed."""

import doctest
import unittest

import harness

harness.require_package()


class Manual(unittest.TestCase):
    def test_version_0_2(self):
        path = harness.ROOT / "tests/promises/0.2.0/manual.pycon"
        wording = doctest.IGNORE_EXCEPTION_DETAIL  # which is for people, so free to improve
        result = doctest.testfile(str(path), module_relative=False, optionflags=wording)
        self.assertEqual(result.failed, 0)
        self.assertGreater(result.attempted, 0)


harness.main()
