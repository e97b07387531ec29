"""`schemacheck show`, and the summary that says what a clean run is worth."""

import re

import harness

KERNELS = """\
void fill(at::Tensor out, const at::Tensor& x, int64_t n) {
  out.copy_(x);
}
at::Tensor send(const at::Tensor& a, const at::Tensor& b) {
  acme::push(a.data_ptr(), b.data_ptr());
  return a.clone();
}
at::Tensor send_meta(const at::Tensor& a, const at::Tensor& b) { return at::empty_like(a); }
TORCH_LIBRARY(lab, m) {
  m.def("fill(Tensor! out, Tensor x, int n) -> ()");
  m.def("send.pair(Tensor a, Tensor b) -> Tensor");
}
TORCH_LIBRARY_IMPL(lab, CPU, m) {
  m.impl("fill", fill);
  m.impl("send.pair", send);
}
TORCH_LIBRARY_IMPL(lab, Meta, m) { m.impl("send.pair", send_meta); }
"""
CALLS = """\
import torch
torch.ops.lab.send.pair(a, b)
torch.ops.lab.send(a, b)
torch.ops.lab.fill.default(a, b, 1)
torch.ops.other.fill(a, b, 1)
"""
DEFINITION = 'TORCH_LIBRARY(lab, m) { m.def("f(Tensor x) -> Tensor"); }\n'


class ShowTest(harness.FolderTest):
    def setUp(self):
        super().setUp()
        self.write("ops.cpp", KERNELS)
        self.write("use.py", CALLS)

    def names(self, *arguments):
        return [op["name"] for op in self.json("show", *arguments)["operators"]]

    def test_the_document(self):
        fill, send = self.json("show")["operators"]
        self.assertEqual(
            [send[key] for key in ("name", "overload", "text", "file", "line")],
            ["lab::send", "pair", "lab::send.pair(Tensor a, Tensor b) -> Tensor", "ops.cpp", 11],
        )
        self.assertEqual(
            [(one["role"], one["key"], one["function"], one["line"]) for one in send["bindings"]],
            [("kernel", "CPU", "send", 4), ("kernel", "Meta", "send_meta", 8)],
        )
        self.assertEqual(
            [[at["line"] for at in op["callers"]] for op in (fill, send)], [[4], [2, 3]]
        )
        out, x, n = fill["arguments"]
        self.assertEqual([one["verdict"] for one in (out, x, n)], ["written", "read", None])
        self.assertEqual((out["reason"]["line"], x["reason"], n["reason"]), (2, None, None))
        a = send["arguments"][0]
        self.assertEqual((a["verdict"], a["reason"]["line"]), ("unknown", 5))
        self.assertEqual([one["verdict"] for one in send["results"]], ["same"])
        self.assertIsNone(send["results"][0]["reason"])

    def test_results_and_the_suggested_fake(self):
        send = self.json("show", "send")["operators"][0]
        like_a = {"dtype": "a.dtype", "device": "a.device", "shape": "a.shape", "strides": "like a"}
        self.assertEqual([send["results"][0][side] for side in ("kernel", "fake")], [like_a] * 2)
        self.assertIsNone(send["suggested_fake"])
        without_fake = KERNELS[: KERNELS.index("TORCH_LIBRARY_IMPL(lab, Meta")]
        self.write("ops.cpp", without_fake)
        fake = '@torch.library.register_fake("lab::send.pair")\ndef _(a, b):\n'
        fake += "    return torch.empty_like(a)\n"
        self.assertEqual(self.json("show", "send")["operators"][0]["suggested_fake"], fake)
        self.assertTrue(self.command("show", "send").stdout.endswith("\n\n" + fake))

        # No fake can agree with both kernels, or with one that is not in the project.
        for kernel in ("first", "absent"):
            other = "at::Tensor first(at::Tensor a, at::Tensor b) { return a.new_zeros({1}); }\n"
            other += f'TORCH_LIBRARY_IMPL(lab, CUDA, m) {{ m.impl("send.pair", {kernel}); }}\n'
            self.write("ops.cpp", without_fake + other)
            self.assertIsNone(self.json("show", "send")["operators"][0]["suggested_fake"])

    def test_the_model_that_a_card_asks_for_helps_once_it_is_filled_in(self):
        card = self.command("show", "send").stdout
        self.assertIn("  unknown   a, b\n", card)
        entry = card[card.index("[[models]]") :]
        self.write("schemacheck.toml", entry)
        self.assertEqual(self.command("show").returncode, 2)
        self.write("schemacheck.toml", re.sub("<.*>", "a, b!", entry))
        arguments = self.json("show", "send")["operators"][0]["arguments"]
        self.assertEqual([one["verdict"] for one in arguments], ["read", "written"])

    def test_patterns(self):
        for pattern in ["send", "lab::send", "send.pair", "lab::s*", "torch.ops.lab.send", "*d"]:
            self.assertEqual(self.names(pattern), ["lab::send"], pattern)
        self.assertEqual(self.names("fill.default"), ["lab::fill"])
        for patterns in (["lab"], ["lab::*"], ["send", "*", "fill"]):
            self.assertEqual(self.names(*patterns), ["lab::fill", "lab::send"])

    def test_a_pattern_that_matches_nothing_fails(self):
        for pattern, hint in [
            ("sned", "did you mean `send`?"),
            ("ops.cpp", "`--path`"),
            ("*t", ""),
        ]:
            result = self.command("show", pattern)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(f"no operator matches `{pattern}`", result.stderr)
            self.assertIn(hint, result.stderr)

    def test_paths_and_lists(self):
        self.write("more/ops.txt", "lab::pad(Tensor x) -> Tensor\n")
        self.assertEqual(self.names("--path", "more", "pad"), ["lab::pad"])
        self.assertEqual(len(self.names("--path", "more", "--path=ops.cpp")), 3)

    def test_why_no_kernel_was_followed(self):
        bind = 'TORCH_LIBRARY_IMPL(lab, {}, m) {{ m.impl("f", {}); }}\n'.format
        seen = "at::Tensor seen(at::Tensor x) { return x.clone(); }\n" + bind("CPU", "seen")
        for code, words, line in [
            ("", "no kernel", 1),
            (bind("CPU", "gone"), "`gone` was not found", 2),
            ("at::Tensor g(at::Tensor);\n" + bind("CPU", "g"), "its body was not found", 3),
            (seen + bind("CUDA", "gone"), "`gone` was not found", 4),
        ]:
            with self.subTest(code=code):
                self.write("ops.cpp", DEFINITION + code)
                (x,) = self.json("show")["operators"][0]["arguments"]
                self.assertEqual((x["verdict"], x["reason"]["line"]), ("unknown", line))
                self.assertIn(words, x["reason"]["message"])
                self.assertEqual(self.json()["summary"]["followed"], 0)

    def test_a_fallthrough_hides_no_verdict(self):
        self.write(
            "autograd.cpp",
            "TORCH_LIBRARY_IMPL(lab, Autograd, m) {\n"
            '  m.impl("fill", torch::CppFunction::makeFallthrough());\n}\n',
        )
        self.write(
            "autocast.py",
            'import torch\nlib = torch.library.Library("lab", "IMPL")\n'
            'lib.impl("fill", torch.library.fallthrough_kernel, "AutocastCPU")\n',
        )
        (fill,) = self.json("show", "fill")["operators"]
        self.assertEqual(len(fill["bindings"]), 3)
        self.assertEqual([one["verdict"] for one in fill["arguments"]], ["written", "read", None])

    def test_each_possible_name_gets_its_bindings(self):
        self.write(
            "either.py",
            "import os, torch\n"
            'name = "lab::up" if os.environ.get("UP") else "lab::down"\n'
            "@torch.library.custom_op(name, mutates_args=())\n"
            "def move(x: torch.Tensor) -> torch.Tensor: return x + 1\n"
            "@move.register_fake\n"
            "def _(x): return torch.empty_like(x)\n",
        )
        found = self.json("show", "up", "down")["operators"]
        self.assertEqual(
            {op["name"]: [one["role"] for one in op["bindings"]] for op in found},
            {"lab::down": ["kernel", "fake"], "lab::up": ["kernel", "fake"]},
        )

    def test_a_card_numbers_every_result(self):
        self.write(
            "pair.cpp",
            "std::tuple<at::Tensor, at::Tensor> two(const at::Tensor& x) {\n"
            "  return {acme::make(), x.clone()};\n}\n"
            'TORCH_LIBRARY_FRAGMENT(lab, m) { m.def("two(Tensor x) -> (Tensor, Tensor)"); }\n'
            'TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("two", two); }\n',
        )
        self.assertRegex(
            self.command("show", "two").stdout,
            r"result 1  no fake to compare\n +nothing is known about it\n  result 2",
        )

    def test_a_broken_schema_is_not_passed_over(self):
        self.write("more.txt", "lab::pad(Tensor x, int64_t n) -> Tensor\n")
        result = self.command("show")
        self.assertEqual(result.returncode, 1)
        self.assertIn("lab::fill", result.stdout)
        self.assertIn("unknown-type", result.stderr)

    def test_a_card_cannot_drive_the_terminal(self):
        self.write("\x1b[2J.cpp", DEFINITION)
        card = self.command("show", "f").stdout
        self.assertIn("[2J.cpp:1", card)
        self.assertNotIn("\x1b", card)


class ReachTest(harness.FolderTest):
    def counts(self, *arguments):
        summary = self.json(*arguments)["summary"]
        return [
            summary.get(key)
            for key in ("operators", "kernels_compared", "fakes_compared", "followed")
        ]

    def test_only_what_was_done_is_counted(self):
        self.write("ops.cpp", KERNELS)
        self.assertEqual(self.counts(), [2, 2, 1, 1])
        self.assertEqual(self.counts("--select=correctness"), [2, 0, 0, 0])

    def test_a_kernel_behind_an_unknown_decorator_is_not_compared(self):
        self.write("ops.cpp", DEFINITION)
        self.write(
            "k.py",
            "import torch, acme\n@torch.library.impl('lab::f', 'cpu')\n"
            "@acme.wrap\ndef f(x): return x + 1\n",
        )
        self.assertEqual(self.counts(), [1, 0, 0, 0])

    def test_bindings_that_cannot_be_read_are_skipped(self):
        self.write("ops.cpp", DEFINITION)
        for name, code, skipped in [
            ("a.py", "exec(f'@torch.library.register_fake(\"lab::{n}\")\\ndef _(x): ...')", 1),
            ("a.py", "torch.library.register_fake(acme.name())(lambda x: x)", 1),
            ("a.py", "exec('y = 1')\ntorch.library.register_fake('lab::f')(lambda x: x + 1)", 0),
            ("a.py", "def exec(text): ...\nexec('register_fake(x)')", 0),
            ("a.cpp", "TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl(name_of(1), f); }", 1),
        ]:
            with self.subTest(code=code):
                self.write("a.py", "import torch, acme\n")
                self.write(name, ("import torch, acme\n" if name == "a.py" else "") + code + "\n")
                self.assertEqual(self.json()["summary"]["skipped"], skipped)

    def test_a_skipped_binding_hides_no_finding_and_no_break(self):
        self.write("old.txt", "lab::f(Tensor x) -> Tensor\nlab::gone(Tensor x) -> Tensor\n")
        self.write("new/ops.cpp", DEFINITION)
        self.write("new/a.py", "import torch\nexec('register_fake(x)')\ntorch.ops.lab.gone(x)\n")
        self.assertEqual([found[0] for found in self.findings("new")], ["unknown-operator"])
        (gone,) = self.json("diff", "old.txt", "new")["operators"]
        self.assertEqual((gone["status"], gone["breaking"]), ("removed", True))

    def test_prototypes_are_no_aten_operators(self):
        entry = "- func: f(Tensor x) -> Tensor\n"
        for file, more, name, operators in [
            ("api.yaml", "  about: a prototype\n", "f", None),
            ("api.yaml", "  dispatch: {CPU: f}\n", "aten::f", 1),
            ("native_functions.yaml", "", "aten::f", 1),
        ]:
            self.write(file, entry + more)
            self.assertEqual(self.json("list", file)["schemas"][0]["name"], name)
            self.assertEqual(self.counts(file)[0], operators)

    def test_autograd_functions_are_something(self):
        self.write(
            "f.py",
            "import torch\nclass F(torch.autograd.Function):\n"
            "    @staticmethod\n    def forward(ctx, x): return x + 1\n"
            "    @staticmethod\n    def backward(ctx, grad): return grad\n",
        )
        self.assertEqual(
            self.command().stdout, "checked 1 autograd function in 1 file: no problems\n"
        )
        self.assertEqual(self.command("--format=short").stderr, "")


class HelpTest(harness.FolderTest):
    def test_the_limits_come_last(self):
        for command in ([], ["check"], ["diff"], ["show"]):
            before, limits = self.command(*command, "--help").stdout.split("\nLimits:\n")
            self.assertIn("\nRules:\n", before)
            self.assertNotIn("--max-", before)
            self.assertEqual(set(re.findall(r"^  --(\w+)", limits, re.M)), {"max"})


harness.main()
