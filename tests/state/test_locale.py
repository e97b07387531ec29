"""Under a real decimal-comma locale, the library and the command say what they say under "C"."""

import os
import shutil

import harness
from probes import probe
from toolchain import attempt

SCHEMAS = [
    "f(Tensor x, Scalar beta=1, Scalar alpha=1) -> Tensor",
    "f(float eps=0.5, float big=1234567.25, float small=1e-5, complex z=2.5j) -> ()",
    "f(int n=0x12D687, float[] weights=[1,5]) -> ()",
    "f(float eps=0,5) -> ()",
    b"f(int gr\xf6\xdfe, TENSOR x) -> ()",  # letters in Latin-1
]


class GermanLocale(harness.FolderTest):
    def setUp(self):
        super().setUp()
        if not shutil.which("localedef"):
            self.skipTest("no localedef; install the package `locales`")
        made = attempt("localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.folder / "de_DE")
        if made.returncode != 0:
            self.skipTest("no definition of de_DE; install the package `locales`")
        os.environ["LOCPATH"] = str(self.folder)
        os.environ["ASAN_OPTIONS"] = "detect_leaks=0"  # glibc leaks its copy of LOCPATH

    def test_library(self):
        points, said = zip(*probe("locale_probe", SCHEMAS, "de_DE"))
        self.assertEqual(set(points), {",,"})
        self.assertEqual(probe("locale_probe", SCHEMAS, "C"), [("..", text) for text in said])
        self.assertIn(f"{SCHEMAS[0]}\n{SCHEMAS[0]}\n", said[0])
        printed = "eps=0.5, float big=1234567.25, float small=1.0000000000000001e-05"
        self.assertIn(printed, said[1])
        self.assertIn("weights=[1., 5.]", said[2])

    def test_command(self):
        self.write("ops.txt", "\n".join(SCHEMAS[:4]))
        german, plain = (
            self.command("list", "--format=json", "ops.txt", env={**os.environ, "LC_ALL": name})
            for name in ("de_DE", "C")
        )
        self.assertIn("1234567.25", german.stdout)
        self.assertEqual(german.stdout, plain.stdout)


if __name__ == "__main__":
    harness.main()
