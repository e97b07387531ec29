"""Past a limit, or behind a function without a formula, a result is unknown and says why."""

import harness

FORM = """import acme, torch
torch.library.define("lab::f", "(Tensor x{schema}) -> Tensor")
@torch.library.impl("lab::f", "cuda")
def kernel(x{names}):
    {kernel}
@torch.library.register_fake("lab::f")
def fake(x{names}):
    {fake}
"""
PACK = """[[models]]
functions = "acme.pack"
parameters = "x"
type = "Tensor"
metadata = "{}"
"""


class ResultLimits(harness.FolderTest):
    def result(self, kernel, fake="return x.new_empty(x.shape[0])", numbers=0):
        names = [f"n{at}" for at in range(numbers)]
        self.write(
            "ops.py",
            FORM.format(
                schema="".join(f", int {name}" for name in names),
                names="".join(f", {name}" for name in names),
                kernel=kernel,
                fake=fake,
            ),
        )
        result = self.json("show")["operators"][0]["results"][0]
        return result["verdict"], result["reason"] and result["reason"]["message"]

    def test_arguments(self):
        kernel = "return x.new_zeros(x.shape[0], 1)"
        self.assertEqual(self.result(kernel, numbers=63)[0], "different")
        self.assertEqual(
            self.result(kernel, numbers=64), ("unknown", "it has more than 64 arguments")
        )

    def test_an_expression_that_doubles(self):
        def doubled(times):
            return f"n = x.shape[0]; {'n = (n + n) // 2; ' * times}return x.new_zeros(n)"

        self.assertEqual(self.result(doubled(8)), ("same", None))
        verdict, reason = self.result(doubled(100))
        self.assertEqual(verdict, "unknown")
        self.assertIn("the sizes of the kernel's result", reason)

    def test_a_size_that_is_deleted(self):
        fake = "return x.new_empty(x.shape[1:])"
        for target, verdict in [("s[0]", "same"), ("s[-1]", "different"), ("s[:1]", "unknown")]:
            with self.subTest(target):
                kernel = f"s = list(x.shape); del {target}; return x.new_zeros(s)"
                self.assertEqual(self.result(kernel, fake)[0], verdict)

    def test_a_block_that_changes_the_defaults(self):
        for manager, verdict in [
            ("torch.device(x.device)", "unknown"),
            ("torch.autocast('cuda')", "unknown"),
            ("torch.autocast('cuda', enabled=False)", "different"),
        ]:
            with self.subTest(manager):
                kernel = f"with {manager}: return torch.zeros(x.shape[0], dtype=x.dtype)"
                self.assertEqual(self.result(kernel)[0], verdict)

    def test_branches(self):
        def branched(count):
            lines = [f"if n0 == {at + 300}: return x.new_zeros(x.shape[0])" for at in range(count)]
            return "\n    ".join([*lines, "return x.new_ones(x.shape[0])"])

        self.assertEqual(self.result(branched(10), numbers=1), ("same", None))
        self.assertEqual(
            self.result(branched(60), numbers=1), ("unknown", "there are too many paths to try")
        )

    def test_a_formula_of_the_project(self):
        verdict, reason = self.result("return acme.pack(x)")
        self.assertEqual(verdict, "unknown")
        self.assertIn("`acme.pack`", reason)
        self.write("schemacheck.toml", PACK.format("allocate(options(x), item(sizes(x), 0))"))
        self.assertEqual(self.result("return acme.pack(x)"), ("same", None))
        self.write(
            "schemacheck.toml", PACK.format("allocate(options(x, 'uint8'), item(sizes(x), 0))")
        )
        self.assertIn("the kernel returns uint8", self.result("return acme.pack(x)")[1])

    def test_a_bad_formula_names_its_line(self):
        for formula, cause in [
            ("alocate(x)", "`alocate` is no function of a formula"),
            ("like(y)", "`y` is not in `parameters`"),
            ("like(x", "the call of `like` is not closed"),
            ("like(x))", "`)` follows the formula"),
            ("like(" * 17 + "x" + ")" * 17, "a formula may nest 16 calls deep"),
        ]:
            with self.subTest(formula):
                self.write("schemacheck.toml", PACK.format(formula))
                done = self.command()
                self.assertEqual(done.returncode, 2)
                self.assertRegex(done.stderr, r"schemacheck.toml:5:")
                self.assertIn(cause, done.stderr)


harness.main()
