"""The routes that compile the product, from a copy of the source. They use Clang."""

import os
import shutil
import tempfile
from pathlib import Path

import harness
from installed import commit_all, needed_libraries
from routes import (
    CMAKE,
    CPACK,
    CTEST,
    HERE,
    JOBS,
    RouteTest,
    build,
)
from toolchain import BUILD, succeed, symbols

PYTHON = os.environ["SCHEMACHECK_PYTHON"]
SCRATCH = tempfile.TemporaryDirectory()
SOURCE = Path(SCRATCH.name) / "schemacheck"


def setUpModule():
    listed = succeed("git", "ls-files", "-zco", "--exclude-standard", cwd=harness.ROOT)
    for name in listed.split("\0"):
        if (harness.ROOT / name).is_file():
            (SOURCE / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(harness.ROOT / name, SOURCE / name)
    commit_all(SOURCE)
    del os.environ["SCHEMACHECK_TORCH_PREFIX"], os.environ["PYTHONPATH"]
    os.environ.update(
        CC="clang",
        CXX="clang++",
        CCACHE_NODIRECT="1",
        CMAKE_BUILD_PARALLEL_LEVEL=str(JOBS),
        CMAKE_GENERATOR="Unix Makefiles",
        CMAKE_TOOLCHAIN_FILE=str(HERE / "quick.cmake"),
        # pip stays offline, and builds with the packages that PYTHON has.
        PIP_NO_INDEX="1",
        PIP_NO_CACHE_DIR="1",
        PIP_NO_BUILD_ISOLATION="0",  # pip reads this as `--no-build-isolation`
        VIRTUALENV_SYSTEM_SITE_PACKAGES="1",
        VIRTUALENV_NO_PERIODIC_UPDATE="1",
        PRE_COMMIT_HOME=f"{SCRATCH.name}/pre-commit",
    )


class FromSource(RouteTest):
    def build_plainly(self, *flags):
        folder = self.folder / "build"
        absent = ("GTest", "rapidcheck", "benchmark", "Python", "Python3")
        flags += tuple(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in absent)
        plain = ["-DCMAKE_BUILD_TYPE=Release", "-DBUILD_TESTING=OFF"]
        succeed(CMAKE, "-S", SOURCE, "-B", folder, *plain, *flags)
        build(folder)
        return folder

    def test_plain_build_then_shared(self):
        folder = self.build_plainly()
        succeed(CMAKE, "--install", folder, "--prefix", self.folder / "static")
        self.check_command(self.folder / "static/bin/schemacheck")
        for name in ("libschemacheck.a", "libschemacheck_c.so"):
            self.assertEqual(len(list(self.folder.glob(f"static/lib*/{name}"))), 1, name)

        prefix = self.install_and_move(self.build_plainly("-DBUILD_SHARED_LIBS=ON"))
        self.check_command(prefix / "bin/schemacheck")
        consumer = self.check_find_package(prefix) / "consumer"
        self.assertIn("libschemacheck", needed_libraries(consumer))
        self.check_pkg_config(prefix)
        self.check_checker(prefix)
        library = next(prefix.rglob("libschemacheck.so"))
        for name in symbols(library, "--dynamic", "--defined-only"):
            # A function of the namespace itself, or of a class in it, but of no inner namespace.
            self.assertRegex(name, r"^_ZNK?11schemacheck\d")
            self.assertNotRegex(name, r"^_ZNK?11schemacheck(7grammar|5model|7support|6detail)")

    def test_tarball(self):
        folder = self.build_plainly("-DSCHEMACHECK_SELF_CONTAINED=ON")
        succeed(CPACK, "-G", "TGZ", cwd=folder)
        succeed("tar", "-xf", *folder.glob("*.tar.gz"), cwd=self.folder)
        (prefix,) = self.folder.glob(f"schemacheck-{BUILD['version']}-*")
        self.check_self_contained(prefix / "bin/schemacheck")
        self.check_find_package(prefix)

    def test_fetch_content(self):
        absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("CLI11", "GTest")]
        folder = self.check_consumer("consumer", f"-DGIT_URL={SOURCE.as_uri()}", *absent)
        built = {path.name for path in folder.rglob("libschemacheck*")}
        self.assertEqual(built, {"libschemacheck.a"})
        self.assertIn("Total Tests: 0", succeed(CTEST, "-N", cwd=folder))
        cache = (folder / "CMakeCache.txt").read_text()
        for untouched in ("BUILD_TESTING:BOOL=ON\n", "CMAKE_BUILD_TYPE:STRING=\n"):
            self.assertIn(untouched, cache)
        self.assertNotIn("\nCPACK_", cache)
        succeed(CMAKE, "--install", folder, "--prefix", self.folder / "prefix")
        self.assertFalse((self.folder / "prefix").exists())

        with_command = ["-DSCHEMACHECK_BUILD_COMMAND=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_CLI11=OFF"]
        succeed(CMAKE, folder, *with_command)
        self.check_build_step(folder)

    def test_pip_from_git(self):
        environment = self.folder / "venv"
        python = environment / "bin/python"
        succeed(PYTHON, "-m", "venv", "--system-site-packages", "--without-pip", environment)
        succeed(python, "-m", "pip", "install", f"git+{SOURCE.as_uri()}")
        self.check_self_contained(environment / "bin/schemacheck")
        self.check_command(python, "-m", "schemacheck")

    def test_pre_commit(self):
        revision = succeed("git", "rev-parse", "HEAD", cwd=SOURCE).strip()
        hook = f"{{repo: '{SOURCE.as_uri()}', rev: '{revision}', hooks: [{{id: schemacheck}}]}}"
        self.check_hook(PYTHON, f"repos: [{hook}]\n")


harness.main()
