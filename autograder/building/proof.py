"""Prove an assignment with the grader: the solutions earn everything, the handout nothing."""

from collections.abc import Mapping

from autograder.course.errors import CourseError
from autograder.course.master import Master
from autograder.intake.contents import Contents, File
from autograder.intake.notebooks import find_notebooks
from autograder.intake.repair import Work, repair
from autograder.judging.bench import judging_bench
from autograder.judging.cells import run_cell
from autograder.judging.judge import judge
from hangman_lab.checks.attempt import SECONDS
from hangman_lab.notebooks.program import select


def _work(notebooks: Mapping[str, bytes], master: Master) -> Work:
    files = [File(name, content, 0) for name, content in notebooks.items()]
    return repair(find_notebooks(Contents(files), master), master)


def prove(
    master: Master,
    solutions: Mapping[str, bytes],
    handout: Mapping[str, bytes],
    support: Mapping[str, bytes],
) -> None:
    blank = _work(handout, master)
    missing = dict.fromkeys(master.tasks, "")
    faults = []
    with judging_bench(support, []) as remote:
        verdicts = judge(_work(solutions, master), master, remote, master.tasks).verdicts
        remote.start_afresh()
        remote.load(select(blank.program, master.tasks), missing)
        for test in master.tests:
            if not verdicts[test.id].passed:
                faults.append(f"The solution fails {test.id}:\n{verdicts[test.id].detail}")
            if test.points and run_cell(test, test.source, remote, SECONDS).score:
                faults.append(f"The blank handout passes {test.id}. Make it call {test.task}.")
    if faults:
        raise CourseError("\n".join([f"{master.name} wasn't built.", *faults]))
