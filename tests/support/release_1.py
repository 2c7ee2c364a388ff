"""Release 1's own code, out of git's history, to write the files that its users have."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.handouts import ROOT

COMMIT = "41a2028"


class Release1:
    def __init__(self, folder):
        self.folder = folder
        archive = folder / "release.tar"
        command = ["git", "archive", "--output", archive, COMMIT]
        if not shutil.which("git") or subprocess.run(command, cwd=ROOT).returncode:
            pytest.skip(f"use a git clone whose history has the commit {COMMIT}")
        shutil.unpack_archive(archive, folder)
        self.environment = os.environ | {"PYTHONPATH": str(folder)}

    def python(self, *arguments, cwd):
        """Run Python with release 1 in place of today's kit, and return what it printed."""
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=cwd, env=self.environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def hangman(self, *arguments, cwd):
        return self.python("-m", "hangman_cli", *arguments, cwd=cwd)
