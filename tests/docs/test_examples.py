"""Runs the examples of the Markdown pages, and follows their relative links.

A block with a title is written to a file of that name. A `console` block is run among the page's
earlier files, and must print exactly what it shows. A `cpp` or `c` block without a title is the
body of a function; its `#include` lines are moved above that. It must print exactly what an
`output` block after it shows.
"""

import os
import re

import harness
import pages
import toolchain

PAGES = [*sorted(harness.ROOT.glob("*.md")), *sorted(harness.ROOT.glob("docs/**/*.md"))]
CPP_HEADERS = ["schemacheck/schemacheck.hpp", "schemacheck/checker.hpp", "cassert"]
C_HEADERS = ["schemacheck/schemacheck.h", "assert.h", "stdio.h", "string.h"]
INCLUDE = re.compile(r"(?m)^#include .*$")


def examples_in(language):
    """Each example's page and block, and the output shown after it, or None."""
    for page in PAGES:
        blocks = list(pages.blocks(page.read_text()))
        for block, after in zip(blocks, [*blocks[1:], None]):
            if block.language == language and not block.title:
                yield page, block, after.text if after and after.language == "output" else None


def program_of(examples, headers):
    """One program, which runs the example of a given number. Errors name the page and line."""
    includes, functions = [f"#include <{header}>" for header in headers], []
    for page, block, _ in examples:
        includes += INCLUDE.findall(block.text)
        body = f'#line {block.line} "{page}"\n{INCLUDE.sub("", block.text)}'
        functions.append(f"static int example{len(functions)}(void) {{\n{body}return 0;}}")
    names = ", ".join(f"example{number}" for number in range(len(functions)))
    table = f"static int (*const examples[])(void) = {{{names}}};"
    main = "int main(int count, char** words) { return examples[atoi(words[count - 1])](); }\n"
    return "\n".join(["#include <stdlib.h>", *includes, *functions, table, main])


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

    def build_and_run(self, language, headers, compiler, libraries):
        examples = list(examples_in(language))
        self.assertTrue(any(shown for _, _, shown in examples))
        source = self.write(f"examples.{language}", program_of(examples, headers))
        program = self.folder / "examples"
        toolchain.succeed(*compiler, source, "-o", program, *libraries)
        for number, (page, block, shown) in enumerate(examples):
            with self.subTest(f"{page.name}:{block.line}"):
                printed = toolchain.succeed(program, str(number), cwd=self.folder)
                if shown is not None:
                    self.assertEqual(shown, printed)

    def test_cpp(self):
        self.build_and_run(
            "cpp", CPP_HEADERS, toolchain.cxx_compiler(), toolchain.CHECKER_LIBRARIES
        )

    def test_c(self):
        libraries = toolchain.link(toolchain.C_LIBRARY)
        self.build_and_run("c", C_HEADERS, toolchain.c_compiler(), libraries)

    def test_the_examples_of_settings_are_accepted(self):
        page = (harness.ROOT / "docs/command.md").read_text()
        examples = re.findall(r"(?m)^\| `([a-z-]+ = .*?)` \|", page)
        self.assertGreater(len(examples), 20)
        self.write("ops.txt", "lab::blur(Tensor x) -> Tensor\n")
        self.write("host/ops.txt", "host::crop(Tensor x) -> Tensor\n")
        self.write("known.json", '{"version":2,"findings":[]}')
        for example in examples:
            with self.subTest(example):
                self.write("schemacheck.toml", example)
                toolchain.succeed(harness.COMMAND, "ops.txt", cwd=self.folder)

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
