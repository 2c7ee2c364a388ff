"""Judge one student's tasks in three rounds. Each round gets a new child.

1. Test: run every test on the student's own code.
2. Follow through: if a failed task uses a wrong one, run its tests again with the solution of
   that one. This child holds solutions, so only marks and our own fixed hints come out of it.
3. Explain: run the visible part of each failed test inside the child, as the notebook would. This
   child holds no solution and has seen no hidden case, so what it says may go in the feedback.
"""

from collections.abc import Collection, Sequence

from autograder.course.master import Master
from autograder.judge.attention import reasons_for_attention
from autograder.judge.cells import explain_cells, run_cell
from autograder.judge.versions import Version, best_of, own_code, versions_of
from autograder.model.results import Result, Verdict
from autograder.sandbox.connection import Lost
from autograder.sandbox.remote import Loan, Remote
from autograder.sandbox.watchdog import STUDENT_SECONDS, StudentTimeUsedUp
from autograder.submission.work import Work
from hangman_lab.checks.attempt import SECONDS
from hangman_lab.checks.setting import checking
from hangman_lab.notebooks.names import ANY_NAME, Statement, bound_by, needed_for
from hangman_lab.notebooks.program import SUSPECT_SECONDS

MAX_CODE = 20_000
# How many tests may run out of time at the full limit, in a task that can finish a call.
MOST_STOPS = 3


def judge(work: Work, master: Master, remote: Remote, tasks: Collection[str]) -> Result:
    """Judge `tasks`. The tests of any other task stay "not started"."""
    rounds, attention = Rounds(work, master, remote, tasks), list(work.attention)
    remote.begin_student(work.files, master.tasks)
    try:
        with checking(outline=master.outline):
            for step in (rounds.test, rounds.follow_through, rounds.catch_up, rounds.explain):
                remote.stop()
                step()
    except StudentTimeUsedUp:
        attention.append(
            f"The code used over {STUDENT_SECONDS} seconds in all, so some tests weren't run."
        )
    finally:
        remote.stop()

    result = Result(
        verdicts={t.id: Verdict(state="not started", failed_visible=True) for t in master.tests},
        answers=dict(work.written),
        pictures=dict(work.pictures),
        repairs=list(work.repairs),
    )
    for version in rounds.best():
        result.verdicts |= version.verdicts
        code = own_code(version, master)
        result.answers[version.task] = "\n\n".join(s.source for s in code)[:MAX_CODE]
        if not version.passed and len(result.answers[version.task]) < MAX_CODE:
            result.listings[version.task] = [[s.line, s.source] for s in code]
    failed = {task: best_of(tried) for task, tried in rounds.tried.items()}
    failed = {task: best for task, best in failed.items() if not (best and best.passed)}
    result.attention = [*attention, *reasons_for_attention(failed, work, remote.failures)]
    return result


class Rounds:
    def __init__(self, work: Work, master: Master, remote: Remote, tasks: Collection[str]) -> None:
        self.work, self.master, self.remote = work, master, remote
        # The versions of each task that were tested, in the order of the student's program.
        self.tried: dict[str, list[Version]] = {task: [] for task in master.tasks if task in tasks}
        self.ran_out: set[tuple[object, ...]] = set()  # Each test and code that ran out of time.
        self.endless: set[str] = set()  # The tasks of those tests.

    def test(self) -> None:
        versions = [v for task in self.tried for v in versions_of(task, self.work, self.master)]
        # In the program's order, so that one child runs each statement once, as Run All does.
        for version in sorted(versions, key=lambda version: len(version.program)):
            tried = self.tried[version.task]
            if tried and tried[-1].passed and tried[-1].code == version.code:
                continue
            tried.append(version)
            version.is_put_off = self.uses_wrong_task(version)
            if not version.is_put_off:
                version.verdicts = self._run_tests(version, Loan())

    def follow_through(self) -> None:
        for version in [v for tried in self.tried.values() for v in tried if not v.passed]:
            loan = self._loan_for(version)
            if version.earlier.intersection(loan.tasks):
                version.followed = self._run_tests(version, loan)
                version.record(version.verdicts)

    def catch_up(self) -> None:
        """If a task still fails after some were put off, run round 1 again as far as that task.

        It may pass on the student's own code, or with what an earlier task's test leaves behind.
        """
        versions = [version for tried in self.tried.values() for version in tried]
        versions.sort(key=lambda version: len(version.program))
        while versions and versions[-1].passed:
            versions.pop()
        if any(version.is_put_off for version in versions):
            for version in versions:
                if not version.passed:
                    version.record(self._run_tests(version, Loan()))
                elif self.endless.isdisjoint(version.earlier):
                    self._run_tests(version, Loan())

    def explain(self) -> None:
        for version in self.best():
            if not version.passed:
                loan = self._loan_for(version, apart=True)
                explain_cells(version, loan, self.master, self.remote)

    def best(self) -> list[Version]:
        """The version that counts of each task that was found."""
        return list(filter(None, map(best_of, self.tried.values())))

    def uses_wrong_task(self, version: Version) -> bool:
        """Then round 1 would probably fail, so it is put off: see `catch_up`."""
        return any(not v.passed for task in version.earlier for v in self.tried.get(task, [])[-1:])

    def _loan_for(self, version: Version, apart: bool = False) -> Loan:
        """The solutions of the wrong tasks before this one, with the code that those need."""
        before = self.master.tasks[: self.master.tasks.index(version.task)]
        wrong = [task for task in before if self._is_wrong(task, version.program)]
        solutions = dict.fromkeys(s.source for s in needed_for(wrong, self.master.solution))
        return Loan(tuple(wrong), tuple(solutions), apart)

    def _is_wrong(self, task: str, program: Sequence[Statement]) -> bool:
        """Whether the task is missing from `program`, or fails as it stands there or lower down."""
        if task not in self.tried:
            return task not in self.master.points  # An ungraded task may be unfinished.
        if bound_by(program).isdisjoint([task, ANY_NAME]):
            return True
        tried = self.tried[task]
        replaced = max(0, sum(len(version.program) <= len(program) for version in tried) - 1)
        return not all(version.passed for version in tried[replaced:])

    def _run_tests(self, version: Version, loan: Loan) -> dict[str, Verdict]:
        """Run all of the task's tests in order, since one may leave something for the next."""
        verdicts, stops, has_finished = {}, 0, False
        for test in version.tests:
            try:
                self.remote.load(version.program, loan)
            except Lost as lost:
                return {test.id: Verdict(detail=str(lost.problem)) for test in version.tests}
            # We wait less for code that this test has stopped before, or that keeps being stopped.
            run = (test.id, tuple(version.code), loan.tasks)
            seems_endless = run in self.ran_out or stops >= (MOST_STOPS if has_finished else 1)
            seconds = SUSPECT_SECONDS if seems_endless else SECONDS
            verdicts[test.id], calls = run_cell(test, test.source, self.remote, seconds)
            has_finished |= calls.any_finished
            if calls.ran_out:
                stops += 1
                self.ran_out.add(run)
                self.endless.add(version.task)
            if not loan.tasks:
                version.problems += calls.problems
        return verdicts
