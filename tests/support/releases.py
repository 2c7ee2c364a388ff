"""An earlier release's own code, out of git's history, to write the files that its users have."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.handouts import ROOT


class Release:
    def __init__(self, commit, folder):
        self.folder = folder
        archive = folder / "release.tar"
        command = ["git", "archive", "--output", archive, commit]
        if not shutil.which("git") or subprocess.run(command, cwd=ROOT).returncode:
            pytest.skip(f"use a git clone whose history has the commit {commit}")
        shutil.unpack_archive(archive, folder)
        self.environment = os.environ | {"PYTHONPATH": str(folder)}

    def python(self, *arguments, cwd):
        """Run Python with this release in place of today's kit, and return what it printed."""
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=cwd, env=self.environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def hangman(self, *arguments, cwd):
        return self.python("-m", "hangman_cli", *arguments, cwd=cwd)
