"""Schema lists: where a schema starts and ends, files as people save them, and `list`."""

import codecs
import os

import harness

GOOD = "lab::blur(Tensor x, int radius=1) -> Tensor"
BAD = "lab::crop(Tensor x, int64_t n) -> Tensor"  # at fault from column 21 to 28


class ListReaderTest(harness.FolderTest):
    def listed(self, text):
        return self.command("list", "-", stdin=text).stdout.splitlines()

    def places(self, *arguments, **options):
        return [found[2:] for found in self.findings(*arguments, **options)]

    def test_comments_blank_lines_and_indentation_are_skipped(self):
        text = f"# head\n\n \t\n   {GOOD}  # tail (\n\t# more\nlab::b(str s='#(') -> ()"
        self.assertEqual(self.listed(text), [GOOD, "lab::b(str s='#(') -> ()"])

    def test_indented_lines_continue_an_open_bracket(self):
        text = "lab::blur(\n  Tensor x,  # it's (here\n\n# note\n\tint radius=1\n) -> Tensor\n"
        self.assertEqual(self.listed(text * 2), [GOOD, GOOD])

    def test_an_indented_line_after_a_closed_schema_is_a_new_one(self):
        self.assertEqual(self.listed(f"{GOOD}\n  lab::b() -> ()"), [GOOD, "lab::b() -> ()"])

    def test_a_broken_schema_never_swallows_the_next(self):
        for indent in ("", "  "):
            text = f"{indent}lab::open(Tensor x  # why\n{indent}{GOOD}\n"
            self.assertEqual(self.listed(text), [GOOD])
            self.assertEqual(self.places("-", stdin=text), [(1, 19 + len(indent))])

    def test_a_fault_in_a_wrapped_schema_is_on_its_own_line(self):
        self.assertEqual(self.places("-", stdin="lab::f(\n  int64_t n\n) -> int\n"), [(2, 3)])

    def test_wide_text_with_no_byte_order_mark_is_refused_with_the_cause(self):
        source = 'TORCH_LIBRARY(lab, m) { m.def("f(int64_t n) -> int"); }\n'
        files = {"ops.txt": BAD, "ops.cpp": source, "pyproject.toml": "[tool.schemacheck]\n"}
        files["requirements.txt"] = "torch>=2.4\n"
        self.write("notes.txt", "Nothing reads this.\n".encode("utf-16-le"))
        self.assertEqual(self.command().returncode, 0)
        for name, text in files.items():
            for encoding in ("utf-16-le", "utf-16-be", "utf-32-le"):
                with self.subTest(name=name, encoding=encoding):
                    path = self.write(name, text.encode(encoding))
                    result = self.command("--fix")
                    self.assertEqual(result.returncode, 2)
                    self.assertRegex(result.stderr, f"{name}: .* no byte order mark")
                    self.assertEqual(path.read_bytes(), text.encode(encoding))
                    path.unlink()

    def test_a_snapshot_escapes_what_could_drive_a_terminal_and_keeps_its_meaning(self):
        self.write("ops.txt", 'lab::f(str s="\x1b[2J1\u202e7 ##[error] é") -> int\n')
        snapshot = self.command("list", "ops.txt").stdout
        self.assertEqual(
            snapshot, 'lab::f(str s="\\033[2J1\\342\\200\\2567 ##\\133error] é") -> int\n'
        )
        self.write("again.txt", snapshot)
        self.assertEqual(self.json("diff", "ops.txt", "again.txt")["operators"], [])

    def test_encodings_and_line_ends_keep_positions_and_survive_fixes(self):
        marks = {"utf-8": codecs.BOM_UTF8, "utf-16-le": codecs.BOM_UTF16_LE}
        marks.update({"utf-16-be": codecs.BOM_UTF16_BE, "utf-32-le": codecs.BOM_UTF32_LE})
        forms = [*marks.items(), ("utf-8", b""), ("latin-1", b"")]
        for encoding, mark in forms:
            for end in ("\n", "\r\n", "\r", "\r\r\n"):
                with self.subTest(encoding=encoding, mark=mark, end=end):
                    comment = "# café" if encoding == "latin-1" else "# café 漢 😀"
                    text = end.join([GOOD, comment, BAD, ""])
                    path = self.write("ops.txt", mark + text.encode(encoding))
                    [found] = self.json("ops.txt")["diagnostics"]
                    self.assertEqual((found["line"], found["column"]), (3, 21))
                    stored = path.read_bytes()[found["offset"] : found["end_offset"]]
                    self.assertEqual(stored.decode(encoding), "int64_t")
                    self.assertEqual(self.command("--fix", "ops.txt").returncode, 0)
                    fixed = text.replace("int64_t", "int")
                    self.assertEqual(path.read_bytes(), mark + fixed.encode(encoding))

    def test_columns_count_code_points(self):
        text = "\tlab::f(str s='漢😀é', int64_t n=1) -> int"
        self.assertEqual(self.places("-", stdin=text), [(1, text.index("int64_t") + 1)])

    def test_a_title_line_is_named_as_one(self):
        found = self.json("-", stdin=f"Our operators (2 of them)\n\n{GOOD}\n")
        [title] = found["diagnostics"]
        self.assertIn("title", title["message"])
        self.assertEqual((title["line"], title["column"], title["group"]), (1, 1, "parse"))
        self.assertEqual(found["summary"]["schemas"], 1)

    def test_a_named_binary_file_is_a_failure(self):
        self.write("ops.txt", b"\x7fELF\x02\x01\x01" + bytes(range(256)))
        result = self.command("ops.txt")
        self.assertEqual(result.returncode, 2)
        self.assertIn("ops.txt: it is a binary file", result.stderr)

    def test_a_pipe_is_read_like_a_file(self):
        reading, writing = os.pipe()
        os.write(writing, BAD.encode())
        os.close(writing)
        self.addCleanup(os.close, reading)
        self.assertEqual(self.places(f"/dev/fd/{reading}", pass_fds=[reading]), [(1, 21)])

    def test_a_directory_walk_takes_only_the_txt_files_that_are_lists(self):
        self.write("CMakeLists.txt", "project(lab)\nadd_library(lab a.cpp)\n")
        self.write("requirements.txt", "torch>=2.4\n")
        self.write("notes.txt", f"We have one operator.\n{GOOD}\nIt is fast.\n")
        self.write("stubs.txt", "blur(x: Tensor, n: int) -> Tensor\n")
        self.write("blob.txt", bytes(range(256)))
        self.write("blob.cpp", bytes(range(256)))
        self.write("broken.txt", BAD)
        self.write("wide.txt", f"{GOOD}\nlab::open(Tensor x\n".encode("utf-16"))
        found = self.json(".")
        self.assertEqual([d["file"] for d in found["diagnostics"]], ["broken.txt", "wide.txt"])
        self.assertEqual(found["summary"]["files"], 2)

    def test_duplicates_name_both_places(self):
        self.write("a.txt", f"{GOOD}\nlab::blur.v(int n) -> int\n  lab :: blur (int n) -> int\n")
        self.write("b.txt", GOOD)
        [found] = self.json("a.txt", "b.txt")["diagnostics"]
        self.assertEqual(found["code"], "duplicate-operator")
        self.assertEqual((found["line"], found["column"], found["end_column"]), (3, 3, 14))
        self.assertEqual([(r["line"], r["column"]) for r in found["related"]], [(1, 1)])


class ListCommandTest(harness.FolderTest):
    def test_errors_go_to_stderr(self):
        result = self.command("list", "--format=short", "-", stdin=f"{BAD}\n{GOOD}")
        self.assertEqual((result.returncode, result.stdout), (1, GOOD + "\n"))
        self.assertTrue(result.stderr.startswith("-:1:21: error["), result.stderr)

    def test_json_has_the_structure(self):
        text = " lab::f.out( int[2] k=1,*,Tensor(a!)[] out, Tensor(b->*) x) -> (Tensor y)"
        [schema] = self.json("list", "-", stdin=text)["schemas"]
        keys = ("line", "column", "name", "overload", "is_vararg", "is_varret")
        self.assertEqual([schema[key] for key in keys], [1, 2, "lab::f", "out", False, False])
        keys = ("name", "type", "list_size", "kwarg_only", "is_write", "alias", "default")
        self.assertEqual(
            [[item[key] for key in keys] for item in schema["arguments"] + schema["returns"]],
            [
                ["k", "int[]", 2, False, False, None, "1"],
                ["out", "Tensor[]", None, True, True, "a!", None],
                ["x", "Tensor", None, True, False, "b -> *", None],
                ["y", "Tensor", None, False, False, None, None],
            ],
        )

    def test_a_snapshot_of_twin_files_checks_clean(self):
        source = 'TORCH_LIBRARY(lab, m) {{ m.def("a(int n) -> int"); m.def("b({} n) -> int"); }}'
        self.write("cpu.cpp", source.format("int"))
        self.write("gpu.cpp", source.format("float"))
        snapshot = self.command("list", ".").stdout
        self.assertEqual(
            [line for line in snapshot.splitlines() if not line.startswith("#")],
            ["lab::a(int n) -> int", "lab::b(int n) -> int", "lab::b(float n) -> int"],
        )
        self.assertEqual(self.findings("-", stdin=snapshot), [])


if __name__ == "__main__":
    harness.main()
