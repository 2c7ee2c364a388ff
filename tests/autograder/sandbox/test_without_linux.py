"""`hangman grade` with its Linux-only parts switched off, which is as near as we get to a Mac."""

import os
import sys
from unittest.mock import patch

import pytest

from autograder.commands.demo import answers
from autograder.course.files import write_whole
from autograder.sandbox import launcher
from autograder.sandbox.remote import open_sandbox
from tests.support.classroom import add_cell, begin_with
from tests.support.gradebook_work import start_grading
from tests.support.small_course import NAME
from tests.support.tiny_assignment import TinyAssignment, checks, failed

# Each of the grader's modules sees macOS, in every process, and no process is ever seen to sleep.
AS_ON_A_MAC = """
import sys, types, psutil
from autograder.grade import workers
from autograder.sandbox import confine, launcher

class Darwin(types.ModuleType):
    platform = "darwin"
    def __getattr__(self, name):
        return getattr(sys, name)

workers.sys = confine.sys = Darwin("sys")
psutil.Process.status = lambda process: psutil.STATUS_RUNNING
launcher._START = launcher._START.replace(
    "\\nmain(", "\\nsys.platform = 'darwin'\\nmain("
)
"""
WRITES_THE_DATA = "import os\nos.chmod('two.txt', 0o644)\nopen('two.txt', 'w').write('3')"
READS_THE_DATA = answers("double", "return number * int(open('two.txt').read())")


@pytest.mark.slow
def test_a_class_gets_its_marks_and_nobody_stalls_or_spoils_it(small_course, tmp_path):
    write_whole(small_course.root / "source" / NAME / "two.txt", "2")
    write_whole(tmp_path / "sitecustomize.py", AS_ON_A_MAC)
    waits = "import threading\nthreading.Event().wait()"
    students = {
        "a-reads": ([READS_THE_DATA], "10"),
        "b-writes": ([add_cell(WRITES_THE_DATA, "setup_1")], "10"),
        "c-reads": ([answers("quadruple", "return 4 * number"), READS_THE_DATA], "10"),
        "waits-in-a-cell": ([add_cell(waits, "setup_1")], "10"),
        "waits-in-a-task": ([begin_with("quadruple", waits)], "4"),
        "slips": ([answers("double", "return number + 1")], "6"),
        "crashes": ([answers("double", "import os\nos._exit(1)")], "6"),
    }
    for student, (changes, _) in students.items():
        small_course.hand_in(student, *changes)
    with patch.dict(os.environ, PYTHONPATH=os.pathsep.join([str(tmp_path), *sys.path])):
        said = start_grading(small_course, "--jobs", "1").communicate()[1]
    assert "read and write your files" in said and "any amount of memory" in said
    scores = {student: row["score"] for student, row in small_course.grades().items()}
    assert scores == {student: score for student, (_, score) in students.items()}


def test_the_rounds_work_where_there_is_no_fork(monkeypatch):
    monkeypatch.setattr(launcher, "CAN_FORK", False)
    assignment = TinyAssignment(
        "def one():\n    return 1",
        checks("one", "case(gives=1)"),
        "def two():\n    return 2 * one()",
        checks("two", "case(gives=2)"),
    )
    with open_sandbox({}, []) as remote:
        result = assignment.grade(remote, one="def one():\n    return 0")
    assert failed(result) == ["one_1"] and result.verdicts["one_1"].failed_visible
