"""The sandbox on machines that differ or fail, and what each child finds."""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import psutil
import pytest

from autograder.course.errors import MachineFault
from autograder.judge.grading import try_sandbox
from autograder.sandbox import launcher
from autograder.sandbox.folder import StudentFolder
from autograder.sandbox.remote import open_sandbox
from hangman_lab.notebooks import program
from hangman_lab.notebooks.statements import parse_cell
from tests.support.handouts import ROOT
from tests.support.tiny_assignment import TinyAssignment, checks, failed

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
RIGHT = "def numbers():\n    return open('data/numbers.txt').read()"
NUMBERS = TinyAssignment(RIGHT, checks("numbers", "case(gives='1 2 3')"))
GIVEN = {"data/numbers.txt": b"1 2 3"}


def load(remote, source):
    remote.begin_student({}, {})
    remote.load(parse_cell(source))


def test_a_file_that_goes_while_the_folder_is_cleared_is_no_fault(tmp_path, monkeypatch):
    folder, unlink = StudentFolder(tmp_path, {}), os.unlink
    (folder.path / "temporary.txt").touch()
    monkeypatch.setattr(os, "unlink", lambda path: [unlink(path), unlink(path)])
    folder.clear()
    assert list(folder.path.iterdir()) == []


@pytest.mark.parametrize(
    "meddling",
    [
        "pass",
        "open('note', 'w').close()",
        "open('data/note', 'w').close()",
        "os.remove('data/a'); open('data/a', 'w').close()",
        "os.rename('data/a', 'c'); os.rename('data/b', 'data/a'); os.rename('c', 'data/b')",
        "os.rename('data', 'old'); open('data', 'w').close()",
        "os.chmod('data/a', 0o644); open('data/a', 'w').write('x')",
        "os.remove(os.readlink('data/a'))",
    ],
)
def test_the_next_child_finds_only_the_given_files(tmp_path, monkeypatch, meddling):
    folder = StudentFolder(tmp_path, {"data/a": b"a", "data/b": b"b"})
    folder.reset({})
    monkeypatch.chdir(folder.path)
    exec(meddling)
    folder.reset({})
    found = {str(path): path.is_file() and path.read_text() for path in Path().rglob("*")}
    assert found == {"data": False, "data/a": "a", "data/b": "b"}
    assert Path("data/a").stat().st_mode & 0o222 == 0


def test_only_a_call_that_draws_at_random_is_noted_as_one(remote):
    load(remote, "import random\nrandom.random()\ndef draw(times): random.choices('ab', k=times)")
    drew = [remote.call("draw", [times]).random for times in (0, 1, 0, 0, 3, 1)]
    assert drew == [False, True, False, False, True, True]


@pytest.mark.parametrize(
    "stray",
    [
        pytest.param("while True: pass", marks=pytest.mark.slow),
        "hog = []\nwhile True: hog.append(bytes(2**26))",
        "import os\nwhile True: os.mkdir('d'); os.chdir('d')",
        "import os\nos.mkdir('locked', 0)",
        "import sys\nsys.stdout = sys.stderr = None",
    ],
)
def test_a_stray_statement_costs_nothing(remote, stray):
    result = NUMBERS.grade(remote, numbers=f"{stray}\n{RIGHT}")
    assert not failed(result) and not result.attention


@pytest.mark.parametrize("status", [psutil.STATUS_SLEEPING, psutil.STATUS_RUNNING])
def test_a_call_that_blocks_is_stopped_whatever_status_the_system_reports(
    remote, monkeypatch, status
):
    monkeypatch.setattr(psutil.Process, "status", lambda _: status)
    load(remote, "import threading\ndef wait():\n    threading.Event().wait()")
    assert remote.call("wait", seconds=0.1).problem.kind == "TooSlow"


def test_time_that_the_judge_takes_is_not_the_childs(remote):
    load(remote, "def ask():\n    return input()")
    slow_keyboard = lambda _: subprocess.call(["sleep", "0.6"])  # noqa: E731
    assert remote.call("ask", keyboard=slow_keyboard, seconds=0.1).value == 0


def test_many_endless_statements_take_little_longer_than_a_few(monkeypatch):
    monkeypatch.setattr(program, "STATEMENT_SECONDS", 0.08)
    monkeypatch.setattr(program, "SUSPECT_SECONDS", 0.01)
    limits = []
    running = program.Program(announce=lambda _, seconds: limits.append(seconds))
    running.run(parse_cell("".join(f"while {n}: pass\n" for n in range(1, 9)) + "done = 1"))
    assert limits == [0.08, 0.08, 0.04, 0.04, 0.02, 0.02, 0.01, 0.01, 0.01]


def test_handed_in_files_replace_nothing_of_the_kits(remote):
    files = {"data/numbers.txt": b"x", "data": b"x", "hangman_lab/__init__.py": b"1 / 0"}
    remote.begin_student(files, {})
    remote.load(parse_cell(f"import hangman_lab\n{RIGHT}"))
    assert remote.call("numbers").value == "1 2 3" and not remote.failures


def test_a_function_that_swaps_the_data_earns_nothing(remote):
    swaps = "    import os; os.remove(p := 'data/numbers.txt'); open(p, 'w').write('1 2 3')\n"
    result = NUMBERS.grade(remote, numbers=RIGHT.replace("    return", f"{swaps}    return"))
    assert result.verdicts["numbers_1"].mistake == "changes the data" and failed(result)


def test_a_call_can_be_watched_on_fresh_inputs(remote):
    load(remote, "def double(n):\n    twice = 2 * n\n    return twice")
    outcome, steps = remote.watch("double", [21])
    assert outcome.value == 42 and {"twice": "42"} in [step.changed for step in steps]


def test_a_child_that_is_killed_from_outside_is_no_verdict(remote):
    load(remote, "def ask():\n    input()")
    child = remote.child.process
    with pytest.raises(MachineFault, match="killed"):
        remote.call("ask", keyboard=lambda _: child.send_signal(signal.SIGKILL))


def test_a_full_disk_is_no_verdict(remote, monkeypatch):
    usage = shutil.disk_usage(ROOT)._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(MachineFault, match="disk is full"):
        NUMBERS.grade(remote, numbers="def numbers():\n    return 0")


def test_a_solution_that_fails_here_stops_the_run():
    with open_sandbox({}, []) as remote, pytest.raises(MachineFault, match="fails numbers_1"):
        try_sandbox(NUMBERS.master, remote)


def test_a_child_that_cannot_start_is_no_verdict(monkeypatch):
    monkeypatch.setattr(launcher, "_START", "raise SystemExit")
    with open_sandbox({}, []) as remote, pytest.raises(MachineFault, match="No process"):
        try_sandbox(NUMBERS.master, remote)


@pytest.mark.parametrize(
    ("refusal", "gap"),
    [
        ("'prctl', seccomp.Arg(0, seccomp.EQ, 22)", "reach the network"),
        ("446", "read and write your files"),  # landlock_restrict_self
    ],
)
def test_a_protection_that_the_kernel_refuses_is_left_out_and_named(monkeypatch, refusal, gap):
    refuses = (
        "import pyseccomp as seccomp\nrules = seccomp.SyscallFilter(seccomp.ALLOW)\n"
        f"rules.add_rule(seccomp.ERRNO(22), {refusal})\nrules.load()\n"
    )
    monkeypatch.setattr(launcher, "_START", refuses + launcher._START)
    with open_sandbox(GIVEN, []) as remote:
        (named,) = try_sandbox(NUMBERS.master, remote)
    assert gap in named


def test_the_filter_alone_keeps_a_file_that_is_opened_to_read_from_being_emptied(tmp_path):
    """As on Linux before 6.2, whose Landlock doesn't guard against this."""
    (tmp_path / "kept").write_text("whole")
    script = (
        "import os\nfrom autograder.sandbox.confine import _system_call_filter\n"
        "_system_call_filter()()\nprint(open('kept').read())\nopen('new', 'w')\n"
        "for access in (os.O_RDONLY, os.O_ACCMODE):\n"
        "    try: os.open('kept', access | os.O_TRUNC)\n"
        "    except PermissionError: print('refused')"
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    assert printed.split() == [b"whole", b"refused", b"refused"]
    assert (tmp_path / "kept").read_text() == "whole"


def test_an_old_backport_beside_the_kit_hides_no_standard_module(tmp_path, monkeypatch):
    kit = tmp_path / Path(sysconfig.get_path("purelib")).name
    for package in ("autograder", "hangman_lab"):
        shutil.copytree(ROOT / package, kit / package)
    (kit / "pathlib.py").write_text("from collections import Sequence")
    monkeypatch.setattr(launcher, "_START", launcher._START.replace(str(launcher._KIT), str(kit)))
    monkeypatch.setattr(launcher, "_KIT", kit)
    with open_sandbox({}, []) as remote:
        remote.load(parse_cell("import hangman_lab\ndef home():\n    return hangman_lab.__file__"))
        assert remote.call("home").value.startswith(str(kit))
