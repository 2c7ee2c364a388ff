"""Setting the kit up on other machines than this one: an older Python, Macs and Windows."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.handouts import ROOT
from tests.support.old_python import python_3_10

pytestmark = pytest.mark.install


@pytest.fixture
def make(tmp_path):
    """Runs the Makefile's install, for a project with nothing to download."""
    if not shutil.which("make"):
        pytest.skip("install make")
    shutil.copy(ROOT / "Makefile", tmp_path)
    for name in ("requirements.txt", "pyproject.toml"):
        (tmp_path / name).touch()
    (tmp_path / "pip.py").write_text("import sys; print('pip ran on', sys.version)")

    def run(python):
        command = ["make", ".venv/.installed", f"PYTHON={python}"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


def test_make_says_which_python_it_needs(make, tmp_path):
    done = make(python_3_10())
    assert done.returncode and "needs Python 3.11 or later" in done.stderr
    assert not (tmp_path / ".venv").exists()


def test_make_replaces_the_environment_that_an_older_python_left(make, tmp_path):
    subprocess.run([python_3_10(), "-m", "venv", "--without-pip", tmp_path / ".venv"], check=True)
    done = make(sys.executable)
    assert done.returncode == 0 and f"pip ran on {sys.version}" in done.stdout, done.stderr


@pytest.mark.parametrize(
    "machine", ["x86_64-apple-darwin", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
)
def test_every_pin_has_a_wheel(machine):
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "requirements.txt"]
    command += ["--only-binary", ":all:", "--python-platform", machine, "--python-version", "3.11"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "cryptography==" in done.stdout, done.stderr
