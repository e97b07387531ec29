"""A wheel works with no compiler in sight. It is $SCHEMACHECK_WHEEL, or else is built here."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import harness
import pages
from harness import ROOT, succeed
from installed import InstalledTest, needed_libraries

if not os.environ.get("SCHEMACHECK_PYTHON"):
    harness.skip_file("nothing to build a wheel with; run `./task peer`")
SCRATCH = tempfile.TemporaryDirectory()


def build_wheel():
    """With the flags and the depth of the build under test, so that ccache has every object."""
    from toolchain import BUILD

    flags = os.environ.get("SCHEMACHECK_CMAKE_FLAGS", "")
    environment = {**os.environ, "CC": BUILD["cc"], "CXX": BUILD["cxx"], "CMAKE_ARGS": flags}
    options = ["--no-build-isolation", "--no-index", f"-Cbuild-dir={harness.BUILD_DIR}-wheel"]
    succeed(sys.executable, "-m", "pip", "wheel", *options, ROOT, cwd=SCRATCH.name, env=environment)
    return next(Path(SCRATCH.name).glob("schemacheck-*.whl"))


WHEEL = Path(os.environ.get("SCHEMACHECK_WHEEL") or build_wheel())


class Wheel(InstalledTest):
    def bare_environment(self):
        """Its PATH has only what git's hooks need, and pip stays offline."""
        (self.folder / "bin").mkdir()
        for name in ("bash", "dirname", "git"):
            (self.folder / "bin" / name).symlink_to(shutil.which(name))
        return {
            "HOME": str(self.folder),
            "PATH": str(self.folder / "bin"),
            "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this as `--no-build-isolation`
            "PIP_NO_INDEX": "1",
            "VIRTUALENV_NO_PERIODIC_UPDATE": "1",
            "VIRTUALENV_SYSTEM_SITE_PACKAGES": "1",
        }

    def test_pip(self):
        bare, prefix = self.bare_environment(), self.folder / "venv"
        python = prefix / "bin/python"
        succeed(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", prefix)
        succeed(python, "-m", "pip", "install", WHEEL, env=bare)
        self.check_self_contained(prefix / "bin/schemacheck")
        self.check_command(python, "-m", "schemacheck", env=bare)

        (module,) = prefix.glob("lib/*/site-packages/schemacheck/_core.*.so")
        if sys.version_info >= (3, 12):
            self.assertEqual((module.name, "-cp312-abi3-" in WHEEL.name), ("_core.abi3.so", True))
        self.assertFalse(
            {"libstdc++", "libfmt", "libyaml-0", "libutf8proc"} & needed_libraries(module)
        )
        self.assertTrue(
            module.with_name("py.typed").exists() and module.with_name("_core.pyi").exists()
        )
        bare.update(
            PYTHONDONTWRITEBYTECODE="1",
            PYTHONPATH=f"{ROOT}/tests/support",
            SCHEMACHECK_BUILD_DIR=f"{prefix}/bin",
            SCHEMACHECK_PYTHON=str(python),
        )
        for name in ("test_schemas.py", "test_projects.py"):
            succeed(python, ROOT / "tests/package" / name, cwd=self.folder, env=bare)

        succeed(python, "-m", "pip", "uninstall", "--yes", "schemacheck", env=bare)
        self.assertFalse((prefix / "bin/schemacheck").exists())

    def test_the_hook_of_the_manual(self):
        page = (ROOT / "docs/installing.md").read_text()
        (config,) = (block.text for block in pages.blocks(page) if "repo: local" in block.text)
        config = config.replace("python3.13", sys.executable).replace("WHEEL", str(WHEEL))
        self.check_hook(sys.executable, config, env=self.bare_environment())


harness.main()
