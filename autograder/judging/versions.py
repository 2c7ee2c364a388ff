"""The programs that a task can be judged on."""

from collections.abc import Collection

from autograder.course.master import Master
from autograder.intake.repair import Work
from hangman_lab.notebooks.names import Statement
from hangman_lab.notebooks.program import Program, select

REFERENCE = "the earlier tasks"


def defined_by(program: Program) -> set[str]:
    return {name for statements in program.values() for s in statements for name in s.binds}


def used_by(program: Program) -> set[str]:
    return {name for statements in program.values() for s in statements for name in s.uses}


def versions_of(task: str, work: Work, master: Master) -> list[Program]:
    """The task as its notebook ends, as it stood at its check and its answer, and at the last."""
    names = [notebook.name for notebook in master.notebooks]
    home = next(n.name for n in master.notebooks if task in n.outline.tasks)
    wanted = {name for test in master.tests_of(task) for name in test.calls}
    at_end = select({name: work.program[name] for name in names[: names.index(home) + 1]}, wanted)
    earlier = [
        {**at_end, home: [s for s in at_end.get(home, []) if s.cell <= place]}
        for place in dict.fromkeys(work.places.get(task, []))
    ]
    whole: list[Program] = [*(cut for cut in earlier if cut != at_end), work.program]
    versions: list[Program] = []
    for program in [at_end, *(select(program, wanted) for program in whole)]:
        if program not in versions and not defined_by(program).isdisjoint([task, "*"]):
            versions.append(program)
    return versions


def with_correct(tasks: Collection[str], program: Program, task: str, master: Master) -> Program:
    """The program with the master's versions of `tasks` in place of the student's."""
    wanted = {name for test in master.tests_of(task) for name in test.calls}
    own = {
        name: [s for s in statements if s.binds.isdisjoint(tasks)]
        for name, statements in program.items()
    }
    own_part = select(own, wanted)
    solutions = [s for notebook in master.notebooks for s in notebook.given + notebook.solutions]
    earlier = [s for s in solutions if s.binds.isdisjoint(set(master.tasks).difference(tasks))]
    needed = (used_by(own_part) | wanted).intersection(tasks)
    return {**select({REFERENCE: earlier}, needed), **own_part}


def own_code(task: str, program: Program, master: Master) -> str:
    """What the student wrote for this task: the function, and its helpers and constants."""
    others = set(master.tasks) - {task}
    written: dict[str, list[Statement]] = {
        name: [s for s in statements if s.cell >= 0 and s.binds.isdisjoint(others)]
        for name, statements in program.items()
    }
    chosen = select(written, [task]).values()
    return "\n\n".join(dict.fromkeys(s.source for found in chosen for s in found))
