"""Prove an assignment with the grader: the solutions earn everything, the handout nothing."""

from collections.abc import Mapping

from autograder.course.master import Master
from autograder.judge.cells import run_cell
from autograder.judge.rounds import judge
from autograder.sandbox.remote import open_sandbox
from autograder.submission.contents import Contents, File
from autograder.submission.work import Work, read_work
from hangman_lab.checks.attempt import SECONDS
from hangman_lab.checks.setting import checking


def _work(notebooks: Mapping[str, bytes], master: Master) -> Work:
    files = [
        File(name, content, 0) for name, content in notebooks.items() if name.endswith(".ipynb")
    ]
    return read_work(Contents(files), master)


def grader_faults(
    master: Master,
    solutions: Mapping[str, bytes],
    handout: Mapping[str, bytes],
    support: Mapping[str, bytes],
) -> dict[str, str]:
    """What is wrong with each faulty test cell, by its ID."""
    blank = _work(handout, master)
    missing = dict.fromkeys(master.tasks, "")
    faults = {}
    with open_sandbox(support, []) as remote, checking(outline=master.outline):
        verdicts = judge(_work(solutions, master), master, remote, master.tasks).verdicts
        remote.begin_student({}, missing)
        for test in master.tests:
            if not verdicts[test.id].passed:
                faults[test.id] = f"the solution fails it.\n{verdicts[test.id].detail}"
            remote.load(blank.program)
            if test.points and run_cell(test, test.source, remote, SECONDS)[0].score:
                faults[test.id] = f"the blank handout passes it. Make it call {test.task}."
    return faults
