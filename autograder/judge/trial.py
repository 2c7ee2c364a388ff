"""Try the solution in the real sandbox, before any student is marked there."""

from dataclasses import replace

from autograder.course.master import Master
from autograder.judge.cells import plan_of
from autograder.model.results import Verdict
from autograder.sandbox.connection import Lost
from autograder.sandbox.remote import Remote
from hangman_lab.checks.setting import checking


def rehearse(master: Master, remote: Remote) -> dict[str, Verdict]:
    """Run the tests on the solution, and leave a plan of each one's calls in `remote.plans`."""
    program = [
        replace(statement, notebook=notebook.name)
        for notebook in master.notebooks
        for statement in notebook.given + notebook.solutions
    ]
    remote.begin_student({}, dict.fromkeys(master.tasks, ""))
    verdicts, plans = {}, {}
    with checking(outline=master.outline):
        for test in (test for test in master.tests if test.task in master.points):
            try:
                remote.load(program)
                verdicts[test.id], plans[test.source] = plan_of(test, remote)
            except Lost as lost:
                verdicts[test.id] = Verdict(detail=str(lost.problem))
    remote.stop()
    remote.plans |= plans
    return verdicts
