"""Judge one student's tasks, in three rounds that each get a new child.

1. Run every test on the student's own code.
2. Run the visible part of each failed test again. That child has seen no hidden input, so what
   it prints or raises may go in the feedback.
3. Follow through: try each failed task with correct versions of the tasks before it. Only the
   marks, and our own fixed hints, come out of that child.
"""

from collections.abc import Collection
from dataclasses import replace

from autograder.course.master import Master, Test
from autograder.intake.repair import Work
from autograder.judging.cells import run_cell
from autograder.judging.versions import defined_by, own_code, used_by, versions_of, with_correct
from autograder.records.results import Result, Verdict
from autograder.sandbox.remote import STUDENT_SECONDS, Lost, Remote, StudentTimeUsedUp
from hangman_lab.checks.attempt import SECONDS
from hangman_lab.notebooks.program import Program

# Code that has run out of time once gets this long from then on, so that it can't hold us up.
SUSPECT_SECONDS = 0.2
MAX_CODE = 20_000


def judge(work: Work, master: Master, remote: Remote, tasks: Collection[str]) -> Result:
    """Judge `tasks`. The tests of any other task stay "not started"."""
    judging = _Judging(work, master, remote)
    remote.begin_student(work.modules)
    try:
        for step in (judging.try_own_code, judging.explain, judging.follow_through):
            remote.start_afresh()
            for task in master.tasks:
                if task in tasks and judging.failed(task):
                    step(task)
    except StudentTimeUsedUp:
        judging.result.attention.append(
            f"The code used over {STUDENT_SECONDS} seconds in all, so some tests weren't run."
        )
    finally:
        remote.stop()
    return judging.result


class _Judging:
    def __init__(self, work: Work, master: Master, remote: Remote) -> None:
        self.work, self.master, self.remote = work, master, remote
        self.missing = {task: f"{task} wasn't in what was handed in." for task in master.tasks}
        self.result = Result(
            verdicts={test.id: Verdict(state="not started") for test in master.tests},
            answers=dict(work.written),
            repairs=list(work.repairs),
            attention=list(work.attention),
        )
        self.programs: dict[str, Program] = {}  # The version of each task that counts.
        self.suspects: set[str] = set()  # Functions that may be endless.
        self.cleared: set[str] = set()  # Functions of tasks that finished in time.
        self.faulty: set[str] = set()  # Tasks that failed a test in the first round.

    def failed(self, task: str) -> list[Test]:
        return [t for t in self.master.tests_of(task) if not self.result.verdicts[t.id].passed]

    def try_own_code(self, task: str) -> None:
        tests, best = self.master.tests_of(task), -1.0
        for program in versions_of(task, self.work, self.master):
            if self._earlier_in(task, program) & self.suspects:  # Go straight to follow-through.
                verdicts = {test.id: Verdict(state="waiting") for test in tests}
            else:
                verdicts = self._run(tests, program)
            if (score := sum(v.score + v.passed for v in verdicts.values())) > best:
                best, self.programs[task] = score, program
                self.result.verdicts |= verdicts
            if not self.failed(task):
                break
        if task in self.programs:
            self.result.answers[task] = own_code(task, self.programs[task], self.master)[:MAX_CODE]
        if self.failed(task):
            self.faulty.add(task)

    def explain(self, task: str) -> None:
        program = self.programs.get(task)
        if not program or self._earlier_in(task, program) & self.faulty:
            return
        for cell, visible in self._run(self.failed(task), program, visible=True).items():
            verdict = self.result.verdicts[cell]
            if (visible.state == "too slow") == (verdict.state == "too slow"):
                verdict.shown = visible.detail

    def follow_through(self, task: str) -> None:
        program = self.programs.get(task)
        if not program or not (earlier := self._earlier_in(task, program)):
            return
        before = self.master.tasks[: self.master.tasks.index(task)]
        mended = with_correct(before, program, task, self.master)
        for cell, second in self._run(self.failed(task), mended).items():
            first = self.result.verdicts[cell]
            blameless = earlier & self.faulty or first.state == "waiting"
            if second.score > first.score or (blameless and second.score == first.score):
                detail = "" if second.passed else first.detail
                self.result.verdicts[cell] = replace(second, detail=detail, followed_through=True)

    def _earlier_in(self, task: str, program: Program) -> set[str]:
        called = used_by(program).union(*(test.calls for test in self.master.tests_of(task)))
        return called.intersection(self.master.tasks[: self.master.tasks.index(task)])

    def _run(
        self, tests: list[Test], program: Program, visible: bool = False
    ) -> dict[str, Verdict]:
        self.remote.begin_cell(SECONDS)
        try:
            failures = self.remote.load(program, self.missing)
        except Lost as lost:
            return {test.id: Verdict(detail=str(lost.problem)) for test in tests}
        own = defined_by({name: program[name] for name in program if name in self.work.program})
        verdicts = {}
        for test in tests:
            seconds = SUSPECT_SECONDS if own & self.suspects else SECONDS
            source = test.visible_source if visible else test.source
            verdicts[test.id] = run_cell(test, source, self.remote, seconds)
            if stopped := self.remote.timed_out:
                self.suspects |= (own - self.cleared) | (own & {stopped.function})
        self.cleared |= own - self.suspects
        if visible:  # A failed import may be no fault of the student's.
            imports = {s.source for found in program.values() for s in found if s.kind == "import"}
            for source, problem in failures:
                reason = f"`{source}` failed here ({problem.kind}). Is a file missing?"
                if source in imports and reason not in self.result.attention:
                    self.result.attention.append(reason)
        return verdicts
