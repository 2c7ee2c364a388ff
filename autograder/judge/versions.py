"""Where in a student's program a task is judged, and which of their code belongs to it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from autograder.course.master import Master
from autograder.sandbox.remote import Loan
from autograder.submission.work import Work
from hangman_lab.notebooks.names import ANY_NAME, Statement, bound_by, needed_for, used_by


@dataclass(frozen=True)
class Version:
    """A task as it stands partway through the student's program."""

    task: str
    program: Sequence[Statement]  # All that has run by then.
    code: Sequence[Statement]  # Those of its statements that the task's tests mention.
    earlier: frozenset[str]  # The earlier tasks that it may call.


def versions_of(task: str, work: Work, master: Master) -> list[Version]:
    """A student may define a task twice, or spoil a name that it uses further down.

    So a task is tried at each of `work.places`, first to last, and the best try counts. A place is
    left out if the task isn't defined by then, or if nothing can have changed since the last one.
    """
    tested = {name for test in master.tests_of(task) for name in test.calls}
    before = master.tasks[: master.tasks.index(task)]
    versions: list[Version] = []
    for place in sorted({*work.places.get(task, []), len(work.program)}):
        program = work.program[:place]
        code = needed_for(tested, program)
        if bound_by(code).isdisjoint([task, ANY_NAME]):
            continue
        since = program[len(versions[-1].program) :] if versions else program
        if versions and code == versions[-1].code and all(map(_only_binds, since)):
            continue
        # We don't read what a file of their own calls, so it may be any earlier task.
        from_file = any(s.kind != "definition" and s.binds & {task, ANY_NAME} for s in code)
        earlier = before if from_file else (used_by(code) | tested).intersection(before)
        versions.append(Version(task, program, code, frozenset(earlier)))
    return versions


def _only_binds(statement: Statement) -> bool:
    return statement.kind != "other" and not statement.source.startswith("@")


def correct_versions(tasks: Collection[str], master: Master, apart: bool = False) -> Loan:
    """The solutions of `tasks`, with what they need."""
    statements = [s for notebook in master.notebooks for s in notebook.given + notebook.solutions]
    solutions = dict.fromkeys(s.source for s in needed_for(tasks, statements))
    return Loan(tuple(tasks), tuple(solutions), apart)


def own_code(version: Version, master: Master) -> list[Statement]:
    """What the student wrote for this task: the function, and its helpers and constants."""
    others = set(master.tasks) - {version.task}
    written = [s for s in version.code if s.cell >= 0 and s.binds.isdisjoint(others)]
    return list({s.source: s for s in needed_for([version.task], written)}.values())
