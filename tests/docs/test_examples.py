"""Runs the examples of README.md and docs/, and follows their relative links.

A block with a title is written to a file of that name. A `console` block is run among the page's
earlier files, and must print exactly what it shows. A `cpp` or `c` block without a title is the
body of a function; its `#include` lines are moved above that.
"""

import os
import re

import harness
import pages
import toolchain

PAGES = [*harness.ROOT.glob("README.md"), *sorted(harness.ROOT.glob("docs/**/*.md"))]
CPP_HEADERS = ["schemacheck/schemacheck.hpp", "schemacheck/checker.hpp", "cassert"]
C_HEADERS = ["schemacheck/schemacheck.h", "assert.h", "stdio.h", "string.h"]
INCLUDE = re.compile(r"(?m)^#include .*$")


def program_of(language, headers):
    """One program that runs every example in turn. Errors in it name the page and line."""
    includes, functions = [f"#include <{header}>" for header in headers], []
    for page in PAGES:
        for block in pages.blocks(page.read_text()):
            if block.language == language and not block.title:
                includes += INCLUDE.findall(block.text)
                body = f'#line {block.line} "{page}"\n{INCLUDE.sub("", block.text)}'
                functions.append(f"static int example{len(functions)}(void) {{\n{body}return 0;}}")
    assert functions, f"no page has a `{language}` example"
    calls = " || ".join(f"example{number}()" for number in range(len(functions)))
    return "\n".join([*includes, *functions, f"int main(void) {{ return {calls}; }}\n"])


class Examples(harness.FolderTest):
    def check_console(self, page, block):
        environment = {**os.environ, "PATH": f"{harness.BUILD_DIR}:{os.environ['PATH']}"}
        for command, shown in pages.commands(block.text):
            with self.subTest(f"{page.name}:{block.line}: {command}"):
                folder = self.folder / page.name
                result = toolchain.attempt("sh", "-c", command, cwd=folder, env=environment)
                self.assertEqual(shown, result.stdout)

    def test_commands_print_what_is_shown(self):
        consoles = 0
        for page in PAGES:
            (self.folder / page.name).mkdir()
            for block in pages.blocks(page.read_text()):
                if block.title:
                    self.write(f"{page.name}/{block.title}", block.text)
                elif block.language == "console":
                    self.check_console(page, block)
                    consoles += 1
        self.assertGreater(consoles, 0)

    def build_and_run(self, compiler, source, libraries):
        program = self.folder / "examples"
        toolchain.succeed(*compiler, source, "-o", program, *libraries)
        toolchain.succeed(program, cwd=self.folder)

    def test_cpp(self):
        source = self.write("examples.cpp", program_of("cpp", CPP_HEADERS))
        self.build_and_run(toolchain.cxx_compiler(), source, toolchain.CHECKER_LIBRARIES)

    def test_c(self):
        source = self.write("examples.c", program_of("c", C_HEADERS))
        self.build_and_run(toolchain.c_compiler(), source, toolchain.link(toolchain.C_LIBRARY))

    def test_links(self):
        for page in PAGES:
            for link in pages.relative_links(page.read_text()):
                with self.subTest(f"{page.name}: {link}"):
                    path, _, anchor = link.partition("#")
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists(), "no such file")
                    if anchor and target.suffix == ".md":
                        self.assertTrue(anchor in pages.anchors(target.read_text()), "no heading")


harness.main()
