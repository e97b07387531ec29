"""A comment hides one fault, and not the later ones."""

import harness

IGNORE = "schemacheck: ignore[unmarked-write%s]"
PYTHON = """\
import torch

{above}
@torch.library.custom_op("lab::f", mutates_args=())
def f(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    a.zero_()  {store}
    b.zero_()
    {more}
    return a + b
"""
CPP = """\
#include "kernel.h"
{above}
TORCH_LIBRARY(lab, m) {{ m.def("f(Tensor a, Tensor b) -> Tensor"); m.impl("f", torch::kCPU, k); }}
"""
HEADER = """\
at::Tensor k(at::Tensor a, at::Tensor b) {{
  {store}
  a.data_ptr<float>()[0] = 1;
  b.zero_();
  {more}
  return a + b;
}}
"""


class SuppressionTest(harness.FolderTest):
    def check(self, expected, above=None, store=None, more=""):
        """`expected` has each argument that is still reported, or the code of another finding."""
        for marker, files in [("#", {"f.py": PYTHON}), ("//", {"f.cpp": CPP, "kernel.h": HEADER})]:
            comments = {
                place: "" if choice is None else f"{marker} {IGNORE % choice}"
                for place, choice in (("above", above), ("store", store))
            }
            folder = self.folder / next(iter(files))[2:]
            for name, text in files.items():
                self.write(folder / name, text.format(more=more, **comments))
            with self.subTest(files=list(files), above=above, store=store):
                self.assertEqual(self.left(folder), expected)

    def left(self, path):
        return sorted(
            found["message"].split("`")[3] if found["code"] == "unmarked-write" else found["code"]
            for found in self.json(path)["diagnostics"]
        )

    def test_a_comment_that_names_the_argument(self):
        self.check(["a", "b"])
        self.check(["b"], above="(a)")
        self.check([], above="( a, b )")
        self.check([], above="(a), unmarked-write(b)")
        self.check([], above="")
        self.check(["b", "unused-suppression"], above="(a, c)")
        for broken in ("()", "(a", "(a,)"):
            self.check(["a", "b", "invalid-suppression"], above=broken)

    def test_an_argument_may_have_the_name_of_its_operator(self):
        text = CPP.format(above="// " + IGNORE % "(f)").replace("(lab,", "(TORCH_EXTENSION_NAME,")
        self.write("f.cpp", text.replace("Tensor a", "Tensor f"))
        self.write("kernel.h", HEADER.format(store="", more=""))
        self.assertEqual(self.left("."), ["b"])

    def test_a_comment_at_the_store(self):
        self.check(["b"], store="")
        self.assertEqual(self.left("cpp/f.cpp"), ["b"])
        self.check(["b"], store="(a)")
        self.check(["a", "b", "unused-suppression"], store="(b)")

    def test_another_store_to_the_argument_is_still_reported(self):
        self.check(["a", "b"], store="", more="a.add_(1);")
        self.assertEqual(self.left("cpp/f.cpp"), ["a", "b"])
        self.assertIn("kernel.h:5:", self.command("cpp").stdout)
        self.check(["b"], above="(a)", more="a.add_(1);")
        for name, marker in [("py/f.py", "#"), ("cpp/kernel.h", "//")]:
            self.check(["a", "b"], store="", more="a.add_(1);")
            text = (self.folder / name).read_text()
            self.write(name, text.replace("add_(1);", f"add_(1);  {marker} {IGNORE % ''}"))
            self.assertEqual(self.left((self.folder / name).parent), ["b"])


if __name__ == "__main__":
    harness.main()
