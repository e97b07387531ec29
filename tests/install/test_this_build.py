"""The routes that start from the build under test, and so compile nothing of the product."""

import os

import harness
import pages
from installed import needed_libraries
from routes import CMAKE, CPACK, RouteTest, build
from toolchain import BUILD, attempt, succeed

os.environ["CMAKE_GENERATOR"] = "Ninja"  # the other routes use Make


class ThisBuild(RouteTest):
    def test_moved_prefix(self):
        prefix = self.install_and_move(harness.BUILD_DIR)
        self.check_command(prefix / "bin/schemacheck")
        self.assertTrue((prefix / "share/schemacheck/dump_registry.py").is_file())
        for header in (prefix / "include/schemacheck").iterdir():
            self.assertNotIn("<boost/", header.read_text())
        self.check_build_step(self.check_find_package(prefix))
        self.check_pkg_config(prefix)
        self.check_checker(prefix)

    def test_the_program_of_the_manual(self):
        prefix = self.install_and_move(harness.BUILD_DIR)
        page = (harness.ROOT / "docs/cpp-library.md").read_text()
        files = {block.title: block.text for block in pages.blocks(page) if block.title}
        for name, text in files.items():
            self.write(f"lint/{name}", text)
        source, folder = self.folder / "lint", self.folder / "lint/build"
        succeed(CMAKE, "-S", source, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}")
        build(folder)
        command, _, shown = files["session.txt"].partition("\n")
        result = attempt("sh", "-c", command.removeprefix("$ "), cwd=source)
        self.assertEqual((result.stdout, result.returncode), (shown, 1))

        # Nothing that it does not call is linked in.
        self.assertNotIn("bind_call", succeed("nm", "--demangle", folder / "lint"))

        linking_more = files["CMakeLists.txt"].replace("::schemacheck", "::checker")
        self.write("lint/CMakeLists.txt", linking_more)
        printed = " ".join(attempt(CMAKE, folder).stdout.split())
        self.assertIn("needs find_package(schemacheck COMPONENTS checker)", printed)

    def test_deb(self):
        config = harness.BUILD_DIR / "CPackConfig.cmake"
        succeed(CPACK, "--config", config, "-G", "DEB", "-B", self.folder, cwd=self.folder)
        (package,) = self.folder.glob(f"schemacheck_{BUILD['version']}_*.deb")
        succeed("dpkg-deb", "--extract", package, self.folder / "root")
        prefix = self.folder / "root/usr"
        self.check_command(prefix / "bin/schemacheck")
        self.check_consumer("c_consumer", f"-DCMAKE_PREFIX_PATH={prefix}")

        depends = succeed("dpkg-deb", "--field", package, "Depends")
        for library in needed_libraries(prefix / "bin/schemacheck") - {"libm", "libgcc_s"}:
            if not library.startswith("ld-"):
                self.assertIn(library, depends)
        # Installs nothing, but fails if a dependency cannot be met.
        self.assertIn("Inst schemacheck", succeed("apt-get", "--simulate", "install", package))


harness.main()
