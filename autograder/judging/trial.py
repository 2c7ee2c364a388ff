"""Try the solution in the real sandbox, before any student is marked there."""

from dataclasses import replace

from autograder.course.master import Master
from autograder.intake.repair import Work
from autograder.judging.judge import judge
from autograder.sandbox.fault import MachineFault
from autograder.sandbox.remote import Remote


def try_sandbox(master: Master, remote: Remote) -> list[str]:
    """Return what students' code isn't kept from doing on this machine.

    Raise `MachineFault` if the solution can't earn marks here. A single test that it fails is more
    likely a slip in that test, which the class's results show.
    """
    program = [
        replace(statement, notebook=notebook.name)
        for notebook in master.notebooks
        for statement in notebook.given + notebook.solutions
    ]
    remote.begin_student({}, {})
    remote.load([])
    verdicts = judge(Work(program), master, remote, master.points).verdicts
    tried = [verdicts[test.id] for test in master.tests if test.task in master.points]
    if tried and not any(verdict.score for verdict in tried):
        raise MachineFault(
            f"The solution of {master.name} earns nothing on this machine, so nobody was graded. "
            f"Run `hangman build` to see whether the tests are at fault.\n{tried[0].detail}"
        )
    return remote.launcher.gaps
