"""A build in the environment of environment.yml gives the results of the build under test."""

import os

import harness
from routes import RouteTest, build, required_prefix
from toolchain import attempt, succeed

PREFIX = required_prefix("SCHEMACHECK_CONDA_PREFIX")
ENVIRONMENT = {**os.environ, "PATH": f"{PREFIX}/bin:{os.environ['PATH']}"}
ENVIRONMENT.update(CC=f"{PREFIX}/bin/cc", CXX=f"{PREFIX}/bin/c++", SCHEMACHECK_TORCH_PREFIX="")


class Conda(RouteTest):
    def write_schemas(self):
        """The lines of the grammar's tables, and each of those schemas cut short at every byte."""
        tables = sorted(harness.ROOT.glob("tests/grammar/*.tsv"))
        cells = {
            cell
            for table in tables
            for row in table.read_text().splitlines()
            for cell in row.split("\t")
        }
        schemas = {cell.replace("«", "").replace("»", "") for cell in cells if "(" in cell}
        lines = {schema[:end] for schema in schemas for end in range(1, len(schema) + 1)}
        self.assertGreater(len(lines), 1000)
        self.write("project/cases.txt", "\n".join(sorted(lines)))

    def test_same_results(self):
        folder, cmake = self.folder / "build", PREFIX / "bin/cmake"
        flags = ["-DCMAKE_BUILD_TYPE=None", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache", "-GNinja"]
        environment = {**ENVIRONMENT, "CCACHE_BASEDIR": str(self.folder)}
        succeed(cmake, "-S", harness.ROOT, "-B", folder, *flags, env=environment)
        for package in ("Boost", "fmt", "CLI11"):
            self.assertIn(f"{package}_DIR:PATH={PREFIX}/", (folder / "CMakeCache.txt").read_text())
        build(folder, "schemacheck_command", "grammar_tests", env=environment)
        succeed(folder / "tests/grammar_tests")

        succeed(cmake, "--install", folder, "--component=command", "--prefix", self.folder)
        command = self.folder / "bin/schemacheck"
        self.check_command(command, env={})
        self.write_schemas()
        for arguments in (
            ["check", "--format=json", "--select=all", ".", "cases.txt"],
            ["check", "--format=json", "--dialect=native", "--torch=1.13..2.14", "cases.txt"],
            ["list", "--format=json", "--dialect=script", "cases.txt"],
            ["check", "."],
        ):
            theirs = attempt(command, *arguments, cwd=self.folder / "project")
            ours = attempt(harness.COMMAND, *arguments, cwd=self.folder / "project")
            self.assertEqual((theirs.returncode, ours.returncode), (1, 1), ours.stdout[-500:])
            for their_line, our_line in zip(theirs.stdout.split("\n"), ours.stdout.split("\n")):
                self.assertEqual(their_line, our_line)
            self.assertEqual(len(theirs.stdout), len(ours.stdout))


harness.main()
