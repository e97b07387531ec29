"""The `registration` rules, on C++ and across languages."""

import harness

BLUR = '  m.def("blur(Tensor x) -> Tensor");\n'
WIDER = '  m.def("blur(Tensor x, int n) -> Tensor");\n'


def block(body, head="TORCH_LIBRARY_FRAGMENT(demo, m)"):
    return f"{head} {{\n{body}}}\n"


def kernels(name, namespace="demo"):
    return block(f'  m.impl("{name}", run);\n', f"TORCH_LIBRARY_IMPL({namespace}, CPU, m)")


class Registration(harness.FolderTest):
    def check(self, **files):
        for old in self.folder.glob("*.cpp"):
            old.unlink()
        for name, text in files.items():
            self.write(f"{name}.cpp", text)
        return self.findings(".", "--select=registration")

    def test_duplicates_are_those_that_surely_build_together(self):
        cases = {
            "@@": 3,
            "@#if A\n@#endif\n": 4,
            "#ifdef A\n@#endif\n#ifdef A\n@#endif\n": 6,
            '@  m.def("blur", &run);\n': 3,
            "#if A\n@#elif B\n@#else\n@#endif\n": None,
            "#ifdef A\n@#endif\n#ifndef A\n@#endif\n": None,
            "#if V == 1\n@#endif\n#if V == 2\n@#endif\n": None,
            "if (a)\n@else\n@": None,
            "if (a) {\n@} else {\n@}\n": None,
            "{% if a %}\n@{% else %}\n@{% endif %}\n": None,
            '@  m.def("blur.two(Tensor x) -> Tensor");\n': None,
        }
        for body, line in cases.items():
            with self.subTest(body):
                expected = [("duplicate-operator", "a.cpp", line, 10)] if line else []
                self.assertEqual(self.check(a=block(body.replace("@", BLUR))), expected)

    def test_functions_may_each_define_one_operator(self):
        text = "".join(block(BLUR, f"void {name}(torch::Library& m)") for name in ("one", "two"))
        self.assertEqual(self.check(a=text), [])

    def test_a_conflict_names_both_places(self):
        self.assertEqual(self.check(a=block(BLUR), b=block(BLUR.replace("(T", "( T"))), [])
        found = self.check(a=block(BLUR), b=block(WIDER))
        self.assertEqual(found, [("conflicting-definition", "b.cpp", 2, 25)])
        self.assertIn("a.cpp:2:14", self.command(".").stdout)

    def test_tests_and_examples_clash_with_nothing(self):
        for name in ("examples/a.cpp", "src/b_test.cpp", "tests/c.cpp"):
            self.write(name, block(WIDER, "TORCH_LIBRARY(demo, m)"))
        self.assertEqual(self.check(ops=block(BLUR, "TORCH_LIBRARY(demo, m)")), [])

    def test_a_library_is_created_once(self):
        classic = block("", "TORCH_LIBRARY(demo, m)")
        self.assertEqual(self.check(a=classic, b=classic), [("duplicate-library", "b.cpp", 1, 15)])
        self.assertEqual(self.check(a=classic * 2), [("duplicate-library", "a.cpp", 3, 15)])
        self.assertEqual(self.check(a=classic, b="STABLE_" + classic), [])
        self.assertEqual(self.check(a=f"#if A\n{classic}#else\n{classic}#endif\n"), [])
        self.write("ops.py", 'import torch\nlib = torch.library.Library("demo", "DEF")\n')
        self.assertEqual(self.check(a=classic), [("duplicate-library", "ops.py", 2, 29)])

    def test_a_misspelt_impl_gets_a_hint_and_no_edit(self):
        found = self.check(a=block(BLUR), b=kernels("bulr"))
        self.assertEqual(found, [("impl-without-def", "b.cpp", 2, 11)])
        self.assertEqual(self.check(a=block(BLUR + "m.def(computed);"), b=kernels("bulr")), found)
        self.assertIn("did you mean `blur`?", self.command(".").stdout)
        self.command(".", "--fix", "--unsafe-fixes")
        self.assertEqual((self.folder / "b.cpp").read_text(), kernels("bulr"))

    def test_an_impl_is_quiet_if_anything_could_define_it(self):
        for other in ('m.def("crop", &f);', 'm.def("cr" MORE);', "m.def(s);"):
            with self.subTest(other):
                self.assertEqual(self.check(a=block(BLUR + other), b=kernels("crop")), [])
        broken = self.check(a=block(BLUR + 'm.def("crop(");'), b=kernels("crop"))
        self.assertEqual([file for _, file, *_ in broken], ["a.cpp"])
        self.assertEqual(self.check(a=block(BLUR), b=kernels("crop", "foreign")), [])
        self.assertEqual(len(self.check(a=block(BLUR + 'm.def("x" Y);'), b=kernels("crop"))), 1)
        self.write("ops.py", 'import torch\ntorch.library.define("demo::crop", "() -> ()")\n')
        self.assertEqual(self.check(a=block(BLUR), b=kernels("crop")), [])

    def test_a_macro_out_of_sight_defines_only_what_its_words_could_name(self):
        for words, count in [("uvm, query", 1), ("uvm, crop", 0), ("ro", 0), ("NAME", 0), ("", 0)]:
            with self.subTest(words):
                definitions = block(BLUR + f"m.def(ENUM_OP({words}));")
                self.assertEqual(len(self.check(a=definitions, b=kernels("crop"))), count)

    def test_a_namespace_from_the_build_stays_in_its_sub_project(self):
        head = "TORCH_LIBRARY_EXPAND(TORCH_EXTENSION_NAME, m)"
        for name, body in (("one", BLUR), ("two", WIDER + '  m.def("crop() -> ()");\n')):
            self.write(f"{name}/pyproject.toml", "")
            self.write(f"{name}/src/ops.cpp", block(body, head))
            self.write(f"{name}/gpu/k.cu", kernels("crop", "TORCH_EXTENSION_NAME"))
        self.assertEqual(self.check(), [("impl-without-def", "one/gpu/k.cu", 2, 11)])

    def test_a_kernel_counts_only_in_a_file_that_cmake_may_build(self):
        self.write("ops.cpp", block(BLUR))
        self.write("old/k.cu", kernels("crop"))
        lists = {
            "add_library(a ops.cpp new/k.cu)": "note",
            "add_library(a ops.cpp ${ROOT}/old/k.cu)": "warning",
            'file(GLOB all "../*.cu")\nadd_library(a ops.cpp ${all})': "warning",
            "add_library(a ops.cpp ${name}.cu)": "warning",
            "aux_source_directory(old all)\nadd_library(a ops.cpp ${all})": "warning",
            "include(sources.cmake)": "warning",
        }
        for text, severity in lists.items():
            self.write("CMakeLists.txt", text)
            (found,) = self.json(".", "--select=impl-without-def")["diagnostics"]
            self.assertEqual(found["severity"], severity, text)

    def test_a_file_left_behind_may_have_its_namespace_from_the_build(self):
        head = "TORCH_LIBRARY_EXPAND(TORCH_EXTENSION_NAME, m)"
        self.write("pyproject.toml", "")
        self.write("CMakeLists.txt", "add_library(a ops.cpp)")
        self.write("ops.cpp", block(BLUR, head))
        self.write("use.py", "import torch\ntorch.ops._C.blur\n")
        self.write("old/ops.cpp", block('  m.def("pad() -> ()");\n', head))
        self.write("old/k.cu", kernels("crop", "TORCH_EXTENSION_NAME"))
        (found,) = self.json(".", "--select=impl-without-def")["diagnostics"]
        self.assertEqual(found["severity"], "note")

    def test_the_block_and_the_tags_reach_validation(self):
        body = '  m.def("other::f() -> ()");\n  m.def("g(Tensor x) -> Tensor", {at::Tag::out});\n'
        found = [(code, line) for code, _, line, _ in self.check(a=block(body))]
        self.assertEqual(found, [("namespace-mismatch", 2), ("tag-mismatch", 3)])

    def test_a_namespace_that_lacks_most_names_is_filled_elsewhere(self):
        self.write("ops.cpp", block(BLUR, "TORCH_LIBRARY(demo, m)"))
        for count, severity in [(8, "warning"), (9, "note")]:
            calls = "".join(f"torch.ops.demo.other_{at}(x)\n" for at in range(count))
            self.write("use.py", "import torch\n" + calls)
            found = self.json(".", "--select=unknown-operator")["diagnostics"]
            self.assertEqual([one["severity"] for one in found], [severity] * count)

    def test_each_of_many_copies_is_compared_with_its_own_schema(self):
        text = (
            "import torch\n"
            'torch.library.define("demo::blur", "(Tensor x, int radius) -> Tensor")\n'
            'torch.library.register_fake("demo::blur", lambda x: x.clone())\n'
        )
        for release in range(40):
            self.write(f"docs/v{release}/ops.py", text)
        self.assertEqual(len(self.findings(".", "--select=fake-mismatch")), 40)


harness.main()
