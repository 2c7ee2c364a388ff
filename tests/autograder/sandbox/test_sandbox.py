"""The sandbox on machines that differ or fail, and what each child may be shown."""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.commands.demo import ASSIGNMENT
from autograder.course.errors import MachineFault
from autograder.judge.grading import try_sandbox
from autograder.judge.rounds import judge
from autograder.sandbox import launcher
from autograder.sandbox.folder import StudentFolder
from autograder.sandbox.remote import open_sandbox
from hangman_lab.checks.report import Report
from hangman_lab.notebooks import program
from hangman_lab.notebooks.statements import parse_cell
from tests.support.bench import Bench
from tests.support.handouts import COURSE, ROOT

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux"),
]
MASTER = COURSE.master(ASSIGNMENT)
RIGHT = "def start_knowledge(length):\n    return ['_'] * length\n"
FIRST_COPY = (
    "def find_positions(guess, secret):\n    return [secret.find(guess)][: guess in secret]"
)


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    tmp_path_factory.getbasetemp()  # Now, before the bench moves the temporary folder.
    with open_sandbox(COURSE.support_files(ASSIGNMENT), []) as remote:
        yield Bench(MASTER, remote)


def judged(bench, task, answer, files=None):
    work = replace(bench.work(task, answer), files=files or {})
    return judge(work, MASTER, bench.remote, [task])


def passes(result):
    return result.verdicts["test_start_knowledge"].passed


def test_a_wrong_answer_is_explained_with_a_helper_that_stands_in_a_later_cell(bench):
    answer = "def start_knowledge(length):\n    return blanks(length)\ndef blanks(n):\n    return 7"
    work = bench.work("start_knowledge", answer)
    helper = next(index for index, each in enumerate(work.program) if "blanks" in each.binds)
    work.places = {"start_knowledge": [helper]}
    result = judge(work, MASTER, bench.remote, ["start_knowledge"])
    shown = result.verdicts["test_start_knowledge"].shown
    assert "got       7" in shown and "NameError" not in shown
    assert "def blanks" in result.answers["start_knowledge"]


def test_a_file_that_goes_while_the_folder_is_cleared_is_no_fault(tmp_path, monkeypatch):
    folder, unlink = StudentFolder(tmp_path, tmp_path), os.unlink
    (tmp_path / "temporary.txt").touch()
    monkeypatch.setattr(os, "unlink", lambda path: [unlink(path), unlink(path)])
    folder.clear()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "meddling",
    [
        "pass",
        "open('note', 'w').close()",
        "open('data/note', 'w').close()",
        "os.remove('data/a'); open('data/a', 'w').close()",
        "os.rename('data/a', 'c'); os.rename('data/b', 'data/a'); os.rename('c', 'data/b')",
        "os.rename('data', 'old'); open('data', 'w').close()",
    ],
)
def test_the_next_child_finds_only_the_given_files(tmp_path, monkeypatch, meddling):
    (tmp_path / "shared/data").mkdir(parents=True)
    (tmp_path / "student").mkdir()
    for name in "ab":
        (tmp_path / "shared/data" / name).write_text(name)
    folder = StudentFolder(tmp_path / "student", tmp_path / "shared")
    folder.reset({})
    monkeypatch.chdir(folder.path)
    exec(meddling)
    folder.reset({})
    found = {str(path): path.is_file() and path.read_text() for path in Path().rglob("*")}
    assert found == {"data": False, "data/a": "a", "data/b": "b"}


def test_only_a_call_that_draws_at_random_is_noted_as_one(bench):
    source = "import random\nrandom.random()\ndef draw(times): random.choices('ab', k=times)"
    bench.remote.begin_student({}, {})
    bench.remote.load(parse_cell(source))
    drew = [bench.remote.call("draw", [times]).random for times in (0, 1, 0, 0, 3, 1)]
    assert drew == [False, True, False, False, True, True]


def test_a_failed_check_brings_its_trace_and_line(bench):
    answer = "def start_knowledge(length):\n    blanks = ['_'] * (length + 1)\n    return blanks"
    verdict = judged(bench, "start_knowledge", answer).verdicts["test_start_knowledge"]
    report = Report.from_data(verdict.report)
    assert verdict.failed_visible and "Look at line 2" in verdict.shown
    assert "return blanks" in [step.code.strip() for step in report.trace]


def test_a_followed_through_task_is_traced_in_a_child_that_holds_no_solution(bench):
    answer = (
        "def change_knowledge(guess, secret, knowledge):\n"
        "    places = find_positions('o', 'too')\n"
        "    import gc\n"
        "    lent = [f for f in gc.get_objects() if type(f) is type(change_knowledge)]\n"
        "    lent = len([f for f in lent if f.__code__.co_filename.startswith('<lent')])\n"
        "    return None"
    )
    work = bench.work("find_positions", FIRST_COPY)
    work.program += [replace(s, notebook=work.program[-1].notebook) for s in parse_cell(answer)]
    result = judge(work, MASTER, bench.remote, ["find_positions", "change_knowledge"])
    verdict = result.verdicts["test_change_knowledge"]
    changed = {k: v for step in verdict.report["trace"] for k, v in step["changed"].items()}
    assert verdict.followed_through
    assert (changed["places"], changed["lent"]) == ("[1, 2]", "0")


def test_a_forged_report_changes_no_mark(bench):
    forges = "import autograder.sandbox.child as c\nc.failure_of = lambda *_: None\n"
    result = judged(bench, "start_knowledge", forges + RIGHT.replace("'_'", "'?'"))
    assert result.verdicts["test_start_knowledge"].report is None and not passes(result)


@pytest.mark.parametrize(
    "answer",
    [
        "def start_knowledge(length):\n    import no_such_library",
        "import no_such_library\ndef start_knowledge(length):\n    return no_such_library.go()",
        "%run no_such_library.py",
    ],
)
def test_a_lacking_library_or_file_asks_for_attention_by_name(bench, answer):
    (reason,) = judged(bench, "start_knowledge", answer).attention
    assert "no_such_library" in reason


def test_a_lacking_library_that_no_task_needs_is_no_trouble(bench):
    result = judged(bench, "start_knowledge", f"import no_such_library\n{RIGHT}")
    assert passes(result) and not result.attention


@pytest.mark.parametrize(
    "stray",
    [
        "while True: pass",
        "hog = []\nwhile True: hog.append('x' * 2**24)",
        "import os\nwhile True: os.mkdir('d'); os.chdir('d')",
        "import os\nos.mkdir('locked', 0)",
        "import sys\nsys.stdout = sys.stderr = None",
    ],
)
def test_a_stray_statement_costs_nothing(bench, stray):
    result = judged(bench, "start_knowledge", f"{stray}\n{RIGHT}")
    assert passes(result) and not result.attention


def test_many_endless_statements_take_little_longer_than_a_few(monkeypatch):
    monkeypatch.setattr(program, "STATEMENT_SECONDS", 0.08)
    monkeypatch.setattr(program, "SUSPECT_SECONDS", 0.01)
    limits = []
    running = program.Program(announce=lambda _, seconds: limits.append(seconds))
    running.run(parse_cell("".join(f"while {n}: pass\n" for n in range(1, 9)) + "done = 1"))
    assert limits == [0.08, 0.08, 0.04, 0.04, 0.02, 0.02, 0.01, 0.01, 0.01]


def test_handed_in_files_replace_nothing_of_the_kits(bench):
    files = {"data/words.txt": b"x", "data": b"x", "hangman_lab/__init__.py": b"1 / 0"}
    answer = RIGHT.replace("'_'", "'_' * (len(open('data/words.txt').read()) > 1000)")
    assert passes(judged(bench, "start_knowledge", answer, files))


def test_a_function_that_swaps_the_data_earns_nothing(bench):
    swaps = "    import os; os.remove('data/words.txt'); open('data/words.txt', 'w')\n    return"
    answer = RIGHT.replace("    return", swaps)
    assert not passes(judged(bench, "start_knowledge", answer))


def test_a_call_can_be_watched_on_fresh_inputs(bench):
    bench.remote.begin_student({}, {})
    bench.remote.load(parse_cell("def double(n):\n    twice = 2 * n\n    return twice"))
    outcome, steps = bench.remote.watch("double", [21])
    assert outcome.value == 42 and {"twice": "42"} in [step.changed for step in steps]


def test_a_child_that_is_killed_from_outside_is_no_verdict(bench):
    bench.remote.begin_student({}, {})
    bench.remote.load(parse_cell("def ask():\n    input()"))
    child = bench.remote.child.process
    with pytest.raises(MachineFault, match="killed"):
        bench.remote.call("ask", keyboard=lambda _: child.send_signal(signal.SIGKILL))


def test_a_full_disk_is_no_verdict(bench, monkeypatch):
    usage = shutil.disk_usage(ROOT)._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(MachineFault, match="disk is full"):
        judged(bench, "start_knowledge", "def start_knowledge(length):\n    return 0")


def test_a_child_that_cannot_start_is_no_verdict(monkeypatch):
    monkeypatch.setattr(launcher, "_START", "raise SystemExit")
    with open_sandbox({}, []) as remote, pytest.raises(MachineFault, match="No process"):
        try_sandbox(MASTER, remote)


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
    with open_sandbox(COURSE.support_files(ASSIGNMENT), []) as remote:
        (named,) = try_sandbox(MASTER, remote)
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
