"""Judge one student's tasks, in three rounds that each get a new child.

1. Run every test on the student's own code.
2. Follow through: try each failed task with correct versions of the tasks before it. Only the
   marks, and our own fixed hints, come out of that child.
3. Run the visible part of each failed test inside the child, as the notebook would. That child
   has seen no hidden input and holds no solution, so what it says may go in the feedback.

To save time, a task that calls a wrong one skips round 1 at first. If it then fails in round 2,
it goes through both.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from autograder.course.master import Master
from autograder.course.test_cells import Test
from autograder.judge.cells import run_cell
from autograder.judge.explaining import explain
from autograder.judge.lacking import lacking_imports
from autograder.judge.trial import rehearse
from autograder.judge.versions import Version, correct_versions, own_code, versions_of
from autograder.model.results import Result, Verdict
from autograder.sandbox.connection import Lost
from autograder.sandbox.outcomes import RAN_OUT
from autograder.sandbox.remote import Loan, Remote
from autograder.sandbox.watchdog import STUDENT_SECONDS, StudentTimeUsedUp
from autograder.submission.work import Work
from hangman_lab.checks.attempt import SECONDS, Problem
from hangman_lab.checks.setting import checking
from hangman_lab.notebooks.names import bound_by
from hangman_lab.notebooks.program import SUSPECT_SECONDS

MAX_CODE = 20_000


def judge(work: Work, master: Master, remote: Remote, tasks: Collection[str]) -> Result:
    """Judge `tasks`. The tests of any other task stay "not started"."""
    if not remote.plans:
        rehearse(master, remote)
    judging = _Judging(work, master, remote, tasks)
    missing = {task: f"{task} wasn't in what was handed in." for task in master.tasks}
    remote.begin_student(work.files, missing)
    versions = [
        v for task in master.tasks if task in tasks for v in versions_of(task, work, master)
    ]
    try:
        with checking(outline=master.outline):
            judging.mark(versions, may_skip=True)
            again = judging.forget_bad_skips()
            judging.mark([v for v in versions if v.task in again], may_skip=False)
            remote.stop()
            for version in judging.failing(tasks):
                judging.explain(version)
    except StudentTimeUsedUp:
        judging.result.attention.append(
            f"The code used over {STUDENT_SECONDS} seconds in all, so some tests weren't run."
        )
    finally:
        remote.stop()
    return judging.finish()


class _Judging:
    def __init__(self, work: Work, master: Master, remote: Remote, tasks: Iterable[str]) -> None:
        self.work, self.master, self.remote = work, master, remote
        self.result = Result(
            verdicts={
                t.id: Verdict(state="not started", failed_visible=True) for t in master.tests
            },
            answers=dict(work.written),
            pictures=dict(work.pictures),
            repairs=list(work.repairs),
            attention=list(work.attention),
        )
        self.best: dict[str, Version] = {}  # The version of each task that counts.
        self.skipped: set[str] = set()  # Tasks that went straight to round 2.
        self.faulty = set(tasks)  # Those that haven't passed on the student's own code, so far.
        self.problems: dict[str, list[Problem]] = {}  # What stopped the calls to each task.
        self.suspects: set[str] = set()  # Functions that may be endless.
        self.cleared: set[str] = set()  # Functions of tasks that finished in time.

    def failed(self, task: str) -> list[Test]:
        return [t for t in self.master.tests_of(task) if not self.result.verdicts[t.id].passed]

    def failing(self, tasks: Collection[str]) -> list[Version]:
        """The version that counts of each of these tasks that has a failed test, in order."""
        tried = (task for task in self.master.tasks if task in tasks and task in self.best)
        return [self.best[task] for task in tried if self.failed(task)]

    def mark(self, versions: list[Version], may_skip: bool) -> None:
        """Rounds 1 and 2."""
        self.remote.stop()
        # In the program's order, so that one child runs each statement once.
        for version in sorted(versions, key=lambda version: len(version.program)):
            if may_skip and version.task not in self.best and version.earlier & self.faulty:
                self.skipped.add(version.task)
            self.try_own_code(version)
            if not self.failed(version.task):
                self.faulty.discard(version.task)
        self.remote.stop()
        for version in self.failing({version.task for version in versions}):
            self.follow_through(version)

    def forget_bad_skips(self) -> set[str]:
        """The skipped tasks that still fail, or that call no wrong task after all."""
        again: set[str] = set()
        for task in (task for task in self.master.tasks if task in self.skipped):
            if self.failed(task) or not self.best[task].earlier & (self.faulty - again):
                again.add(task)
                del self.best[task]
        self.skipped -= again
        return again

    def try_own_code(self, version: Version) -> None:
        task, tests = version.task, self.master.tests_of(version.task)
        if task in self.best and not self.failed(task):
            return
        if task in self.skipped or version.earlier & self.suspects:
            verdicts = {test.id: Verdict(state="waiting") for test in tests}
        elif task in self.best and self._fails_as_before(version):
            return
        else:
            verdicts = self._run(tests, version, Loan())
        gain = _worth(verdicts.values()) - _worth(self.result.verdicts[test.id] for test in tests)
        # Of two versions that earn the same, the student expects to read about the later one.
        if task not in self.best or gain > 0 or (gain == 0 and self._is_newer(version)):
            self.best[task] = version
            self.result.verdicts |= verdicts

    def follow_through(self, version: Version) -> None:
        if not version.earlier:
            return
        loan = correct_versions(self._before(version.task), self.master)
        for cell, second in self._run(self.failed(version.task), version, loan).items():
            first = self.result.verdicts[cell]
            blameless = version.earlier & self.faulty or first.state == "waiting"
            if second.score > first.score or (blameless and second.score == first.score):
                detail = "" if second.passed else first.detail
                self.result.verdicts[cell] = replace(second, detail=detail, followed_through=True)

    def explain(self, version: Version) -> None:
        lent = [task for task in self._before(version.task) if task in self.faulty]
        loan = correct_versions(lent, self.master, apart=True)
        verdicts = {test: self.result.verdicts[test.id] for test in self.failed(version.task)}
        explain(verdicts, version, loan, self.master, self.remote)

    def finish(self) -> Result:
        for task, version in self.best.items():
            code = own_code(version, self.master)
            self.result.answers[task] = "\n\n".join(s.source for s in code)[:MAX_CODE]
            if self.failed(task):
                if len(self.result.answers[task]) < MAX_CODE:
                    self.result.listings[task] = [[s.line, s.source] for s in code]
                problems = self.problems.get(task, [])
                reasons = lacking_imports(version, self.work, problems, self.remote.failures)
                self.result.attention += [r for r in reasons if r not in self.result.attention]
        return self.result

    def _before(self, task: str) -> list[str]:
        return self.master.tasks[: self.master.tasks.index(task)]

    def _fails_as_before(self, version: Version) -> bool:
        """Code that looks unchanged has its tests run again only if a failed one now passes."""
        if version.code != self.best[version.task].code:
            return False
        (verdict,) = self._run(self.failed(version.task)[-1:], version, Loan()).values()
        return not verdict.passed

    def _is_newer(self, version: Version) -> bool:
        """Whether the task was written again since its best version, or got a helper it lacked."""
        best = self.best[version.task]
        new = version.program[len(best.program) :]
        rewritten = any(s.kind != "other" and version.task in s.binds for s in new)
        return rewritten or bool(bound_by(version.code) - bound_by(best.code))

    def _run(self, tests: list[Test], version: Version, loan: Loan) -> dict[str, Verdict]:
        own = bound_by(version.code).difference(loan.tasks)
        if loan.tasks:  # Nor do the helpers of the student's versions of those count.
            own = bound_by(own_code(version, self.master)) | {version.task}
        verdicts = {}
        for test in tests:
            try:
                self.remote.load(version.program, loan)
            except Lost as lost:
                return {test.id: Verdict(detail=str(lost.problem)) for test in tests}
            seconds = SUSPECT_SECONDS if own & self.suspects else SECONDS
            verdicts[test.id], problems = run_cell(test, test.source, self.remote, seconds)
            if not loan.tasks:
                self.problems.setdefault(version.task, []).extend(problems)
            for stopped in (problem for problem in problems if problem.kind in RAN_OUT):
                self.suspects |= (own - self.cleared) | (own & {stopped.function})
        self.cleared |= own - self.suspects
        return verdicts


def _worth(verdicts: Iterable[Verdict]) -> float:
    return sum(verdict.score + verdict.passed for verdict in verdicts)
