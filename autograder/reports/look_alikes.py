"""Work that is identical between students who didn't work together.

Short right answers match by chance, so this is a list to look through, and proves nothing.
"""

import ast
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from autograder.course.master import Master
from autograder.model.marks import answer_digest
from autograder.model.results import Result
from autograder.model.standing import Standing

WHOLE, ALL_CODE = "The whole submission", "The code of every task"


@dataclass(frozen=True)
class LookAlike:
    what: str
    sample: str  # What they all wrote. Empty for whole submissions.
    students: list[str] = field(default_factory=list)


def look_alikes(standings: Sequence[Standing], master: Master) -> list[LookAlike]:
    """Whole submissions come first, and aren't listed again part by part."""
    # A task that is given nothing, not even typed text, can only return what was invented.
    inventions = [
        task
        for task in master.tasks
        if not master.outline.parameters.get(task)
        and not any("typing=" in test.source for test in master.tests_of(task))
    ]
    alike: dict[tuple[str, Hashable], LookAlike] = {}
    for standing in standings:
        for what, key, sample in _parts(standing.result or Result(), master, inventions):
            alike.setdefault((what, key), LookAlike(what, sample)).students.append(standing.student)
    teams = {standing.student: standing.members for standing in standings}
    found = [each for each in alike.values() if len({teams[s] for s in each.students}) > 1]
    wholly = [each.students for each in found if each.what == WHOLE]
    found = [each for each in found if each.what == WHOLE or each.students not in wholly]
    return sorted(found, key=lambda each: (each.what != WHOLE, each.what, len(each.students)))


def _parts(
    result: Result, master: Master, inventions: list[str]
) -> Iterator[tuple[str, Hashable, str]]:
    """The parts of a submission that are compared: a name, a key and a sample for each."""
    written = []
    for question in master.questions:
        if question.about_tasks is None and (text := question.answer_in(result.answers)):
            written.append((question.id, answer_digest(text)))
            yield f"The answer to {question.heading}", written[-1], text
    for task in inventions:
        if values := _values_in(result.answers.get(task, "")):
            yield f"The input invented for {task}", tuple(sorted(values)), ", ".join(values)
    if any(verdict.passed for verdict in result.verdicts.values()):  # Not just the handout.
        code = tuple(answer_digest(result.answers.get(task, "")) for task in master.tasks)
        yield ALL_CODE, code, ""
        yield WHOLE, (code, *written), ""


def _values_in(code: str) -> list[str]:
    """The strings and numbers in the code, whatever its layout, names and docstrings."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        values = [n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
        return [repr(value) for value in values if isinstance(value, (str, int, float))]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
