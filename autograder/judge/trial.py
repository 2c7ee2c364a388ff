"""Try the solution in the real sandbox, before any student is marked there."""

from dataclasses import replace

from autograder.course.master import Master
from autograder.judge.cells import plan_of
from autograder.model.results import Verdict
from autograder.sandbox.connection import Lost
from autograder.sandbox.fault import MachineFault
from autograder.sandbox.remote import Remote
from hangman_lab.checks.setting import checking


def try_sandbox(master: Master, remote: Remote) -> list[str]:
    """Return what students' code isn't kept from doing on this machine.

    Raise `MachineFault` if the solution earns nothing here, or runs out of time or memory. A test
    that it fails in another way more likely has a slip, which the class's results show.
    """
    verdicts = rehearse(master, remote)
    failed = [cell for cell, verdict in verdicts.items() if verdict.state == "too slow"]
    if not any(verdict.score for verdict in verdicts.values()):
        failed = [*verdicts]
    if failed:
        raise MachineFault(
            f"The solution fails {failed[0]} on this machine, so nobody was graded. If "
            "`hangman build` fails too, mend that test. If not, try another machine.\n"
            + verdicts[failed[0]].detail
        )
    return remote.launcher.gaps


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
