"""From a student's files to a result. The class, Gradescope and the build all come this way.

with open_sandbox(support, secrets) as remote:
    try_sandbox(master, remote)
    result = grade_files(contents, master, remote)
"""

import time
from collections.abc import Collection

from autograder.course.errors import MachineFault
from autograder.course.master import Master
from autograder.judge.rounds import judge
from autograder.model.results import Result
from autograder.sandbox.remote import Remote
from autograder.submission.contents import Contents
from autograder.submission.work import Work, add_notes, read_work
from hangman_lab.checks.deadline import Deadline, TooSlow

JUDGE_SECONDS = 30  # Of our own CPU time on one submission. The student's code has its own limit.
# These stop the whole run. Any other error concerns one submission.
MACHINE_FAULTS = (OSError, MemoryError, MachineFault)


def grade_files(
    contents: Contents, master: Master, remote: Remote, tasks: Collection[str] | None = None
) -> Result:
    """Grade `tasks`, or else all that have points. Only one of the MACHINE_FAULTS is raised."""

    def grade() -> Result:
        work = read_work(contents, master, remote.folder.support)
        result = judge(work, master, remote, master.points if tasks is None else tasks)
        add_notes(result, work, master)
        return result

    try:
        return Deadline(JUDGE_SECONDS, time.process_time).run(grade)
    except MACHINE_FAULTS:
        raise
    except TooSlow:
        return Result.stopped(master, "it was too large or too tangled to read")
    except Exception as error:  # The rest of the class must still be graded.
        return Result.stopped(master, f"{type(error).__name__}: {error}"[:300])


def try_sandbox(master: Master, remote: Remote) -> list[str]:
    """Return what students' code isn't kept from doing on this machine.

    Raise `MachineFault` if the solution earns nothing here, or runs out of time or memory. A test
    that it fails in another way more likely has a slip, which the class's results show.
    """
    judged = judge(Work(master.solution), master, remote, master.points).verdicts
    verdicts = {test.id: judged[test.id] for test in master.tests if test.task in master.points}
    failed = [cell for cell, verdict in verdicts.items() if verdict.state == "too slow"]
    if not any(verdict.score for verdict in verdicts.values()):
        failed = [*verdicts]
    if failed:
        raise MachineFault(
            f"The solution fails {failed[0]} on this machine, so nobody was graded. If "
            "`hangman build` fails too, fix that test. If not, try another machine.\n"
            + verdicts[failed[0]].detail
        )
    return remote.launcher.gaps
