"""The command line: each command's help, and the flags that each export takes."""

import re
import shlex
from zipfile import is_zipfile

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from hangman_cli import app

COMMANDS = get_command(app).commands
KINDS = COMMANDS["export"].commands
EVERY_COMMAND = [[name] for name in COMMANDS if name != "export"]
EVERY_COMMAND += [["export", kind] for kind in KINDS]


def help_of(*words):
    done = CliRunner().invoke(app, [*words, "--help"])
    assert done.exit_code == 0, done.output
    return done.output


@pytest.mark.parametrize("words", EVERY_COMMAND, ids=" ".join)
def test_each_command_has_examples_that_it_accepts(words):
    text = help_of(*words)
    examples = re.findall(rf"^    hangman {' '.join(words)}\b([^&#\n]*)", text, re.M)
    assert examples and "<bool>" not in text
    for example in examples:
        flags = [word for word in shlex.split(example) if word.startswith("--")]
        assert all(re.search(rf"^  (\S+,? (/ )?)?{flag}\b", text, re.M) for flag in flags), example


@pytest.mark.parametrize("kind", KINDS)
def test_an_export_shows_only_its_own_flags(kind):
    own = {"grades": {"--roster", "--template", "--column"}, "sheets": {"--markers"}}
    options = help_of("export", kind).partition("Options:")[2]
    assert set(re.findall(r"--\w+", options)) == {"--out", "--help", *own.get(kind, ())}


@pytest.mark.parametrize(
    "line", ["zip sums --out code", "--out code zip sums", "--out=code zip sums"]
)
def test_an_exports_flags_may_come_before_its_kind(small_course, line):
    small_course.hangman("export", *line.split())
    assert is_zipfile(small_course.root / "code")
