"""Python 3.10, the oldest that hangman_lab and the Gradescope export run on."""

import os
from pathlib import Path

import pytest


def python_3_10():
    if not os.environ.get("HANGMAN_PYTHON310"):
        pytest.skip("set HANGMAN_PYTHON310 to a Python 3.10 that every user may run")
    return Path(os.environ["HANGMAN_PYTHON310"])
