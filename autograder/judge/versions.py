"""The versions of a task: a student may define it twice, or spoil a name that it uses lower down.

So a task is tested at a few places in the student's program, and its best version counts.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from autograder.course.cells import Test
from autograder.course.master import Master
from autograder.model.results import Verdict
from autograder.submission.work import Work
from hangman_lab.checks.attempt import Problem
from hangman_lab.notebooks.names import ANY_NAME, Statement, bound_by, needed_for, used_by


@dataclass
class Version:
    """A task as it stands partway through the student's program, and how it did there."""

    task: str
    tests: list[Test]
    program: Sequence[Statement]  # All that has run by then.
    code: Sequence[Statement]  # Those of its statements that the task's tests depend on.
    earlier: frozenset[str]  # The earlier tasks that it may call.
    verdicts: dict[str, Verdict]  # By test.
    is_put_off: bool = False  # It wasn't tested in the first round.
    followed: dict[str, Verdict] = field(default_factory=dict)  # With solutions lent.
    problems: list[Problem] = field(default_factory=list)  # What stopped calls to their own code.

    @property
    def passed(self) -> bool:
        return all(verdict.passed for verdict in self.verdicts.values())

    @property
    def worth(self) -> float:
        """A test with no points still counts for something when it passes."""
        return sum(verdict.score + verdict.passed for verdict in self.verdicts.values())

    def record(self, own: dict[str, Verdict]) -> None:
        """Keep each test's better verdict: on the student's own code, or with solutions lent."""
        self.verdicts = dict(own)
        for test, second in self.followed.items():
            if not own[test].passed and second.score >= own[test].score:
                # Its own detail could quote a solution.
                detail = "" if second.passed else own[test].detail
                self.verdicts[test] = replace(second, detail=detail, followed_through=True)


def versions_of(task: str, work: Work, master: Master) -> list[Version]:
    """One for each of the task's `work.places` where it is defined, and may have changed."""
    tests = master.tests_of(task)
    tested = {name for test in tests for name in test.calls}
    before = master.tasks[: master.tasks.index(task)]
    versions: list[Version] = []
    for place in sorted({*work.places.get(task, []), len(work.program)}):
        program = work.program[:place]
        code = needed_for(tested, program)
        if bound_by(code).isdisjoint([task, ANY_NAME]):
            continue
        since = program[len(versions[-1].program) :] if versions else program
        if versions and code == versions[-1].code and not any(map(_may_have_effects, since)):
            continue
        # We don't read what a file of their own calls, so it may be any earlier task.
        from_file = any(s.kind != "definition" and s.binds & {task, ANY_NAME} for s in code)
        earlier = before if from_file else (used_by(code) | tested).intersection(before)
        waiting = {test.id: Verdict(state="waiting") for test in tests}
        versions.append(Version(task, tests, program, code, frozenset(earlier), waiting))
    return versions


def _may_have_effects(statement: Statement) -> bool:
    """Whether this statement of the student's runs code, as `fill_table()` does."""
    return statement.cell >= 0 and (statement.kind == "other" or statement.source.startswith("@"))


def best_of(versions: Sequence[Version]) -> Version | None:
    best = None
    for version in versions:
        if not best or _is_better(version, best):
            best = version
    return best


def _is_better(version: Version, older: Version) -> bool:
    """Whether it earns more. On a tie, the student expects to read about their last rewrite."""
    if older.passed or version.worth != older.worth:
        return version.worth > older.worth
    since = version.program[len(older.program) :]
    written_again = any(s.kind != "other" and version.task in s.binds for s in since)
    has_new_helper = bool(bound_by(version.code) - bound_by(older.code))
    return written_again or has_new_helper


def own_code(version: Version, master: Master) -> list[Statement]:
    """What the student wrote for this task: the function, and its helpers and constants."""
    others = set(master.tasks) - {version.task}
    written = [s for s in version.code if s.cell >= 0 and s.binds.isdisjoint(others)]
    return list({s.source: s for s in needed_for([version.task], written)}.values())
