"""`--fix` and `fmt` change only schemas, and only in files that plainly hold them."""

import os
import subprocess

import harness

BAD = "lab::crop(Tensor x, int64_t n) -> Tensor\n"
FIXED = BAD.replace("int64_t", "int")
REWRITERS = (["--fix"], ["--fix", "--unsafe-fixes"], ["fmt"])
OTHER_FILES = {
    "CMakeLists.txt": "project(lab)\nif(A AND NOT B)\n  message(STATUS on)\nendif()\n",
    "requirements.txt": "torch>=2.4\n--extra-index-url https://example.invalid/whl\n",
    "ops.pyi": "import torch\ndef crop(x: Tensor, n: int) -> Tensor: ...\n",
    "ops.cpp.in": 'TORCH_LIBRARY(@NAME@, m) {\nm.def("f(int64_t n) -> int");\n}\n',
    "README.md": "# Lab\n\nIt has:\n\n    lab::crop( Tensor x, int64_t n )->Tensor\n",
    "Makefile": "all: lab\n\t$(CC) -o lab lab.c // fast\nclean:\n\trm lab\n",
    "NOTES": "crop(x, n) cuts a picture\nsee https://example.invalid/crop\nf(a b) is old\n",
}


class OtherFilesTest(harness.FolderTest):
    def test_each_gets_one_line_and_stays_as_it_is(self):
        for name, text in OTHER_FILES.items():
            self.write(name, text)
        for command in REWRITERS:
            with self.subTest(command=command):
                self.write("ops.txt", BAD)
                result = self.command(*command, "--format=short", *sorted(os.listdir(self.folder)))
                self.assertEqual(result.returncode, 2)
                refused = [line for line in result.stderr.splitlines() if "not a schema" in line]
                self.assertEqual(len(refused), len(OTHER_FILES))
                for name, text in OTHER_FILES.items():
                    self.assertEqual((self.folder / name).read_text(), text)
                    self.assertNotIn(name, result.stdout)
                expected = BAD if command == ["fmt"] else FIXED
                self.assertEqual((self.folder / "ops.txt").read_text(), expected)

    def test_the_line_says_why(self):
        self.write("notes.txt", "# ours\nfirst, install it\nthen run it\n")
        self.assertIn(
            "cannot check notes.txt: it is not a schema list (line 2 is `first, install it`)",
            self.command("notes.txt").stderr,
        )

    def test_code_on_standard_input_comes_back_unchanged(self):
        for text in [
            'TORCH_LIBRARY(lab, m) {\n  m.def("f(int64_t n) -> int");\n}\n',
            'TORCH_LIBRARY(lab, m) { m.def("f(int64_t n) -> int"); }',
            'm.def("f(int64_t n) -> int");\n',
            "- func: f(int64_t n) -> int\n- func: g(int64_t n) -> int\n",
            "check(x->size(0) n);\n",
            "if(A AND NOT B)\n",
        ]:
            for command in REWRITERS:
                with self.subTest(text=text, command=command):
                    result = self.command(*command, "-", stdin=text)
                    self.assertEqual(result.stdout, text)
                    self.assertNotEqual(result.returncode, 0)

    def test_a_word_list_is_refused_even_below_some_schemas(self):
        self.write("words.txt", FIXED * 70 + "aardvark\n" * 200_000)
        result = self.command("words.txt")
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertIn("words.txt: it is not a schema list (line", result.stderr)


class ListTest(harness.FolderTest):
    def fixed(self, text, name="ops.txt"):
        path = self.write(name, text)
        self.command("--fix", "--unsafe-fixes", name)
        return path.read_text()

    def test_prose_in_a_list_keeps_every_byte(self):
        for prose in [
            "see https://example.invalid/ops\n",
            "crop(Tensor x) is described at https://example.invalid\n",
            "use(it with care)\n",
        ]:
            with self.subTest(prose=prose):
                self.assertEqual(self.fixed(BAD + prose), FIXED + prose)

    def test_a_list_of_nothing_but_broken_schemas_is_repaired(self):
        broken = [
            ("a(int64_t n) -> int", "a(int n) -> int"),
            ("b(Tensor x int n) -> Tensor", "b(Tensor x, int n) -> Tensor"),
            ("c(Tensor x) => Tensor", "c(Tensor x) -> Tensor"),
            ('"d(int n) -> int",', "d(int n) -> int"),
            (
                "e(int n) -> int // https://example.invalid",
                "e(int n) -> int # https://example.invalid",
            ),
            ("f(Tensr x) -> Tensr", "f(Tensor x) -> Tensor"),
            ('m.def("g(int n) -> int");', "g(int n) -> int"),
        ]
        before, after = ("".join(f"{pair[side]}\n" for pair in broken) for side in (0, 1))
        for name in ("ops.txt", "ops.schemas", "ops"):
            self.assertEqual(self.fixed(before, name), after)


class SourceTest(harness.FolderTest):
    def test_a_fix_that_would_break_another_build_does_not_block_the_rest(self):
        text = (
            "TORCH_LIBRARY(lab, m) {\n"
            '  m.def("f(Tensor x, "\n#ifdef WIDE\n  "int n"\n#endif\n  ") -> Tensor");\n'
            '  m.def("g(int64_t n,) -> int");\n}\n'
        )
        path = self.write("ops.cpp", text)
        result = self.command("--fix", "ops.cpp")
        self.assertEqual((result.returncode, result.stderr), (1, ""))
        self.assertEqual(path.read_text(), text.replace("int64_t n,", "int n"))
        self.assertNotIn("can be fixed", result.stdout)

    def test_a_fix_that_does_harm_does_not_block_the_rest(self):
        harmful = "f(int n=0xFFFFFFFFFFFFFF) -> int\n"
        others = [f"g{i}(int n=0x1) -> int\n" for i in range(8)]
        path = self.write("ops.txt", "".join([*others[:3], harmful, *others[3:]]))
        limit = f"--max-schema-bytes={len(harmful) - 1}"
        result = self.command("--fix", "--unsafe-fixes", limit, "ops.txt")
        self.assertIn("a fix would add an error", result.stderr)
        self.assertEqual([x for x in path.read_text().splitlines(True) if "0x" in x], [harmful])

    def test_a_header_that_was_not_named_is_not_written(self):
        header = self.write("ops.h", '#define SCHEMA "f(int64_t n) -> int"\n')
        self.write("ops.cpp", '#include "ops.h"\nTORCH_LIBRARY(lab, m) { m.def(SCHEMA); }\n')
        self.assertEqual(self.command("--fix", "ops.cpp").returncode, 1)
        self.assertIn("int64_t", header.read_text())


class FileTest(harness.FolderTest):
    def test_the_patch_of_a_linked_file_applies(self):
        path = self.write("real/ops.txt", BAD)
        (self.folder / "link.txt").symlink_to("real/ops.txt")
        (self.folder / "linked").symlink_to("real")
        for name in ("link.txt", "linked/ops.txt"):
            path.write_text(BAD)
            patch = self.command("--diff", name).stdout
            subprocess.run(["git", "apply"], input=patch, text=True, cwd=self.folder, check=True)
            self.assertEqual(path.read_text(), FIXED)

    def test_extended_attributes_survive(self):
        path = self.write("ops.txt", BAD)
        os.setxattr(path, "user.origin", b"lab\0one")
        self.assertEqual(self.command("--fix", "ops.txt").returncode, 0)
        self.assertEqual((path.read_text(), os.getxattr(path, "user.origin")), (FIXED, b"lab\0one"))

    def test_code_units_that_are_no_character_survive(self):
        stray = "# ".encode("utf-16") + b"\x00\xd8" + "\n".encode("utf-16-le")
        path = self.write("ops.txt", stray + BAD.encode("utf-16-le"))
        self.assertEqual(self.findings("ops.txt"), [("unknown-type", "ops.txt", 2, 21)])
        self.command("--fix", "ops.txt")
        self.assertEqual(path.read_bytes(), stray + FIXED.encode("utf-16-le"))


if __name__ == "__main__":
    harness.main()
