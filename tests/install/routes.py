"""What the tests of the install routes share: a user's projects, and the jobs that must work."""

import os
import shlex
import shutil
from pathlib import Path

from installed import MISTAKES, InstalledTest
from toolchain import BUILD, attempt, succeed

HERE = Path(__file__).parent
CMAKE = BUILD["cmake"]
CPACK, CTEST = (Path(CMAKE).with_name(name) for name in ("cpack", "ctest"))
JOBS = len(os.sched_getaffinity(0))
CONSUMER_OUTPUT = "lab::hash(Tensor x, int seed=0x2A) -> Tensor\nmisread-number\n"


def required_prefix(variable):
    assert os.environ.get(variable), f"set {variable}; docs/installing.md says to what"
    return Path(os.environ[variable])


def build(folder, *targets, **options):
    chosen = ["--target", *targets] if targets else []
    return succeed(CMAKE, "--build", folder, "--parallel", JOBS, *chosen, **options)


class RouteTest(InstalledTest):
    def configure_consumer(self, name, *flags):
        """Gives the build folder, which is inside a copy of the project."""
        source = shutil.copytree(HERE / name, self.folder / name)
        succeed(CMAKE, "-S", source, "-B", source / "build", *flags)
        return source / "build"

    def check_consumer(self, name, *flags):
        folder = self.configure_consumer(name, *flags)
        build(folder)
        self.assertEqual(succeed(folder / "consumer"), CONSUMER_OUTPUT)
        return folder

    def check_find_package(self, prefix):
        flags = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON"]
        self.check_consumer("c_consumer", *flags, "-DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON")
        return self.check_consumer("consumer", *flags)

    def check_checker(self, prefix):
        folder = self.configure_consumer("checker_consumer", f"-DCMAKE_PREFIX_PATH={prefix}")
        build(folder)
        printed = succeed(folder / "consumer", cwd=self.write_project())
        self.assertEqual(printed, "".join(f"{file}:{line}:{at}\n" for file, line, at in MISTAKES))

    def check_pkg_config(self, prefix):
        folder = next(prefix.rglob("schemacheck.pc")).parent
        environment = {**os.environ, "PKG_CONFIG_PATH": folder, "LD_LIBRARY_PATH": folder.parent}
        for package, *compile_command in (
            ("schemacheck", BUILD["cxx"], "-std=c++20", HERE / "consumer/main.cpp"),
            ("schemacheck_c", BUILD["cc"], HERE / "c_consumer/main.c"),
        ):
            flags = succeed("pkg-config", "--cflags", "--libs", package, env=environment)
            succeed(*compile_command, *shlex.split(flags), "-o", self.folder / package)
            self.assertEqual(succeed(self.folder / package, env=environment), CONSUMER_OUTPUT)

    def install_and_move(self, build_folder):
        succeed(CMAKE, "--install", build_folder, "--prefix", self.folder / "first")
        return (self.folder / "first").rename(self.folder / "moved prefix")

    def check_build_step(self, build_folder):
        """A bad schema in any file of the consumer's target `operators` stops its build."""
        source = build_folder.parent
        block = '#ifdef TORCH\nTORCH_LIBRARY(lab, m) { m.def("%s"); }\n#endif\n'
        forms = {"my ops.cpp": block, "ops.hpp": block.replace("lab", "shop"), "ops.txt": "%s\n"}
        for name, form in forms.items():
            (source / name).write_text(form % "f(Tensor x) -> Tensor")
        succeed(CMAKE, build_folder, "-DCHECK=ON")
        self.assertIn("Checking the operator schemas", build(build_folder, "operators"))
        self.assertNotIn("Checking the operator schemas", build(build_folder, "operators"))
        for name, schema, finding in (
            ("my ops.cpp", "f(Tensr x) -> Tensor", "2:34: error[unknown-type]"),
            ("ops.hpp", "f(Tensr x) -> Tensor", "2:35: error[unknown-type]"),
            ("ops.txt", "f(int n=1.5) -> Tensor", "1:9: warning[default-type]"),
        ):
            (source / name).write_text(forms[name] % schema)
            for _ in range(2):
                result = attempt(CMAKE, "--build", build_folder, "--target", "operators")
                self.assertNotEqual(result.returncode, 0)
                self.assertIn(f"{source / name}:{finding}", result.stdout)
            (source / name).write_text(forms[name] % "f(Tensor x) -> Tensor")
            build(build_folder, "operators")
