"""Tests in a git repository of their own, untouched by the user's configuration."""

import os
import subprocess

import harness

ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
}


class RepositoryTest(harness.FolderTest):
    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        command = ["git", *identity, *arguments]
        return subprocess.check_output(command, cwd=self.folder, env=ENVIRONMENT, text=True).strip()

    def release(self, files):
        self.git("init", "--quiet")
        for name, content in files.items():
            self.write(name, content)
        self.git("add", "--all", "--force")
        self.git("commit", "--quiet", "--message=release")
        self.git("tag", "v1")

    def changes(self, *arguments, within=".", **variables):
        options = {"cwd": self.folder / within, "env": {**ENVIRONMENT, **variables}}
        report = harness.run_json("diff", "--against", "v1", *arguments, **options)
        return [(c["code"], c["file"]) for o in report["operators"] for c in o["changes"]]
