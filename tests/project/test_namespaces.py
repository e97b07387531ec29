"""Namespaces that come from the build: the settings, build files, and the project's callers."""

import harness


def block(*schemas, namespace="TORCH_EXTENSION_NAME"):
    definitions = "".join(f'  m.def("{schema}(Tensor x) -> Tensor");\n' for schema in schemas)
    return (
        "#define CONCAT_(a, b) a##b\n#define CONCAT(a, b) CONCAT_(a, b)\n"
        "#define LIBRARY(NAME, MODULE) TORCH_LIBRARY(NAME, MODULE)\n"
        f"LIBRARY({namespace}, m) {{\n{definitions}}}\n"
    )


def setup(*extensions):
    return (
        "import glob\nfrom setuptools import Extension, setup\n"
        "from torch.utils import cpp_extension as ext\n"
        f"setup(ext_modules=[{', '.join(extensions)}])\n"
    )


def calls(namespace, *names):
    return "import torch\n" + "".join(f"torch.ops.{namespace}.{name}(x)\n" for name in names)


class NamespaceTest(harness.FolderTest):
    def names(self, files, *arguments):
        for name, content in files.items():
            self.write(name, content)
        return [schema["name"] for schema in self.json("list", *arguments or ["."])["schemas"]]


class StatedTest(NamespaceTest):
    def test_a_header_takes_the_namespace_of_the_block_that_its_includer_opens(self):
        files = {"ops.h": 'OPEN(lab, m) {\n  m.def("f(Tensor x) -> Tensor");\n}\n'}
        self.assertEqual(self.names(files), ["f"])
        for name, macro in [("a.cpp", "TORCH_LIBRARY"), ("b.cpp", "STABLE_TORCH_LIBRARY")]:
            files[name] = f'#define OPEN {macro}\n#include "ops.h"\n'
        self.assertEqual(self.names(files), ["lab::f"])

    def test_a_block_of_an_unknown_macro_may_include_its_definitions(self):
        files = {
            "a.cpp": 'OPEN(m) {\n#include "ops.inc"\n}\n',
            "ops.inc": 'm.def("f(Tensor x) -> Tensor");\n',
        }
        self.assertEqual(self.names(files), ["f"])

    def test_each_extension_of_a_setup_script_names_its_sources(self):
        files = {
            "setup.py": setup(
                'ext.CppExtension("pkg._one", ["csrc/a.cpp"])',
                'ext.CUDAExtension(name=f"{package}._two", sources=glob.glob("csrc/gpu/*.cu"))',
            ),
            "csrc/a.cpp": block("f") + block("g", namespace="CONCAT(TORCH_EXTENSION_NAME, _cache)"),
            "csrc/gpu/b.cu": block("h"),
            "csrc/unlisted.cpp": block("i"),
        }
        self.assertEqual(self.names(files), ["_one::f", "_one_cache::g", "_two::h", "i"])

    def test_a_lone_extension_has_every_file(self):
        lone = 'ext.CppExtension("pkg._C", sources())'
        self.assertEqual(self.names({"setup.py": setup(lone), "a.cpp": block("f")}), ["_C::f"])
        self.assertEqual(self.names({}, "a.cpp"), ["_C::f"])
        self.assertEqual(self.names({"setup.py": setup(lone, 'Extension("b", [])')}), ["f"])

    def test_a_script_that_defines_the_macro_as_one_word(self):
        for script, expected in [
            ("target_compile_definitions(ops PRIVATE OPS=lab MORE_OPS=other)", "lab::f"),
            ("add_definitions(-DOPS=lab)", "lab::f"),
            ("add_definitions(-DOPS=lab_${DEVICE})", "f"),
            ("add_definitions(-DOPS=lab)\nadd_definitions(-DOPS=other)", "f"),
        ]:
            files = {"CMakeLists.txt": script, "src/a.cpp": block("f", namespace="OPS")}
            self.assertEqual(self.names(files), [expected], script)
        files["src/setup.py"] = 'macros = [("OPS", "near")]'
        self.assertEqual(self.names(files), ["near::f"])

    def test_a_function_that_only_has_the_name_states_nothing(self):
        script = 'def CppExtension(name, sources): ...\nCppExtension("pkg._C", ["a.cpp"])\n'
        self.assertEqual(self.names({"setup.py": script, "a.cpp": block("f")}), ["f"])

    def test_a_build_toml_names_its_generated_module_too(self):
        files = {
            "relu/build.toml": '[general]\nname = "my-relu"\n',
            "relu/binding.cpp": block("f"),
            "relu/pkg/__init__.py": "from ._ops import ops\nops.f(x, 1)\n",
            "other/build.toml": "[general]\n",
            "other/binding.cpp": block("f"),
        }
        self.assertEqual(self.names(files), ["f", "my_relu::f"])
        self.assertEqual(self.findings("."), [("call-mismatch", "relu/pkg/__init__.py", 2, 10)])

    def test_a_build_toml_that_is_needed_must_parse(self):
        self.write("build.toml", "\n[general\n")
        self.assertEqual(self.command().returncode, 0)
        self.write("binding.cpp", block("f"))
        for command in ("check", "list"):
            result = self.command(command)
            self.assertEqual(result.returncode, 2)
            self.assertIn("cannot read build.toml: invalid TOML at line 2", result.stderr)
        self.assertEqual(self.command("--namespaces=.=lab").returncode, 0)

    def test_the_setting_wins(self):
        files = {
            "schemacheck.toml": '[namespaces]\n"csrc/" = "_C"\n"csrc/moe/" = "_moe"\n',
            "setup.py": setup('ext.CppExtension("pkg._other", [])'),
            "csrc/a.cpp": block("f"),
            "csrc/moe/b.cpp": block("g"),
        }
        self.assertEqual(self.names(files), ["_C::f", "_moe::g"])


class CallersTest(NamespaceTest):
    def test_each_file_gets_the_namespace_that_its_callers_use(self):
        files = {
            "a.cpp": block("f", "g") + block("h", namespace="CONCAT(TORCH_EXTENSION_NAME, _cache)"),
            "moe/b.cpp": block("i", "add"),
            "use.py": calls("_C", "f", "g") + calls("_moe", "i") + calls("aten", "add"),
        }
        self.assertEqual(
            self.names(files), ["_C::f", "_C::g", "_C_cache::h", "_moe::i", "_moe::add"]
        )

    def test_callers_that_disagree_or_barely_match_name_nothing(self):
        files = {"a.cpp": block("f", "g"), "use.py": calls("one", "f") + calls("two", "g")}
        self.assertEqual(self.names(files), ["f", "g"])
        files = {"a.cpp": block(*"fghij"), "use.py": calls("one", "f")}
        self.assertEqual(self.names(files), list("fghij"))

    def test_a_call_that_a_definition_explains_names_nothing(self):
        files = {
            "a.cpp": block("f"),
            "b.cpp": block("f", namespace="lab"),
            "c.py": calls("lab", "f"),
        }
        self.assertEqual(self.names(files), ["f", "lab::f"])


class DiffTest(NamespaceTest):
    def changes(self, old, new):
        report = self.json("diff", old, new)
        return sorted((o["name"], o["status"], o["breaking"]) for o in report["operators"])

    def test_a_move_to_another_namespace_breaks(self):
        for side in ("old", "new"):
            self.write(f"{side}/setup.py", setup(f'ext.CppExtension("pkg._{side}", ["a.cpp"])'))
            self.write(f"{side}/a.cpp", block("f"))
        self.assertEqual(
            self.changes("old", "new"), [("_new::f", "added", False), ("_old::f", "removed", True)]
        )

    def test_a_snapshot_without_namespaces_still_matches(self):
        for name in ("one", "two", "twin"):
            self.write(f"tree/{name}/build.toml", f'[general]\nname = "{name}"\n')
            self.write(f"tree/{name}/a.cpp", block("fwd"))
        self.write("tree/two/a.cpp", block("fwd").replace("Tensor x", "Tensor y"))
        self.write("old.txt", "fwd(Tensor x) -> Tensor\nfwd(Tensor y) -> Tensor\n")
        self.assertEqual(self.changes("old.txt", "tree"), [])
        self.write("tree/two/a.cpp", block("fwd").replace("Tensor x", "Tensor y, int n"))
        self.assertEqual(self.changes("old.txt", "tree"), [("two::fwd", "changed", True)])

    def test_a_snapshot_may_tell_the_namespace_of_some_twins_and_lack_inferred_ones(self):
        self.write("tree/setup.py", setup('ext.CppExtension("pkg._C", [])'))
        self.write("tree/cpu.cpp", block("f", namespace="_C"))
        self.write("tree/gpu.cpp", block("f").replace("Tensor x", "Tensor y"))
        self.write(
            "tree/ops.py",
            'import torch\n@torch.library.custom_op("_C::f", mutates_args=())\n'
            "def f(z: torch.Tensor) -> torch.Tensor: ...\n",
        )
        self.write("old.txt", "_C::f(Tensor x) -> Tensor\nf(Tensor y) -> Tensor\n")
        self.assertEqual(self.changes("old.txt", "tree"), [])

    def test_a_snapshot_may_lack_what_a_function_puts_before_a_name(self):
        self.write("tree/names.py", 'def prefixed(name):\n    return f"lab::fast_{name}"\n')
        self.write(
            "tree/ops.py",
            "import torch\nfrom names import prefixed\n"
            'torch.library.define(prefixed("fun"), "(Tensor x) -> Tensor")\n'
            'torch.library.define("lab::fast_g", "(Tensor x) -> Tensor")\n',
        )
        self.write("old.txt", "fun(Tensor x) -> Tensor\ng(Tensor x) -> Tensor\n")
        self.assertEqual(
            self.changes("old.txt", "tree"),
            [("g", "removed", True), ("lab::fast_g", "added", False)],
        )


if __name__ == "__main__":
    harness.main()
