"""The compiled library has no mutable global, no dynamic initialiser and no locale function."""

import re
import unittest

import harness
from toolchain import succeed

OBJECTS = sorted((harness.BUILD_DIR / "src/CMakeFiles/schemacheck_core.dir").rglob("*.o"))
# `.data.rel.ro` is constant once it is loaded.
WRITABLE = re.compile(r"(?m)^.{16} .{7} \.t?(?:bss|data)(?!\.rel\.ro)\S*\t0*[1-9a-f]\w* (.*)")
# Names of sections, tables of the unwinder, and the identity of a facet that fmt never uses here.
NOT_STATE = re.compile(r"^\.|DW\.ref\.|fmt::.*format_facet<.*>::id$")
LOCALE_FUNCTIONS = (
    r"(setlocale|localeconv|strto[dflu]+|ato[fil]|\w*scanf|to(low|upp)er|__ctype_\w+)"
)


class CompiledLibrary(unittest.TestCase):
    def setUp(self):
        self.assertTrue(OBJECTS)

    def test_no_mutable_global(self):
        found = WRITABLE.findall(succeed("objdump", "--syms", "--demangle", *OBJECTS))
        self.assertEqual([name for name in found if not NOT_STATE.search(name)], [])

    def test_the_search_finds_the_global_of_a_program(self):
        program = harness.BUILD_DIR / "tests/allocation_probe"
        found = WRITABLE.findall(succeed("objdump", "--syms", "--demangle", program))
        self.assertTrue([name for name in found if "allocation_count" in name])

    def test_no_dynamic_initialiser(self):
        self.assertNotRegex(succeed("objdump", "--syms", *OBJECTS), r"_GLOBAL__sub_I|_ZGVZ")

    def test_no_function_that_reads_the_locale(self):
        imports = succeed("nm", "--undefined-only", *OBJECTS)
        self.assertIn("memcpy", imports)
        self.assertEqual(re.findall(rf"(?m) U (?:__isoc\d+_)?{LOCALE_FUNCTIONS}$", imports), [])


if __name__ == "__main__":
    harness.main()
