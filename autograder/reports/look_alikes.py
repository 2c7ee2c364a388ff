"""Work that is identical between students who didn't work together.

Short right answers match by chance, so this is a list to look through, and proves nothing.
"""

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from autograder.course.master import Master
from autograder.model.marks import answer_digest
from autograder.model.results import Result
from autograder.model.standing import Standing

WHOLE, ALL_CODE = "The whole submission", "The code of every task"


@dataclass(frozen=True)
class LookAlike:
    what: str
    sample: str  # What they all wrote. Empty for whole submissions.
    students: list[str]


def look_alikes(standings: Sequence[Standing], master: Master) -> list[LookAlike]:
    """Whole submissions come first, and aren't listed again part by part."""
    parts = _Parts(master)
    sharing: dict[tuple[str, Hashable], list[Standing]] = defaultdict(list)
    samples = {}
    for standing in standings:
        for what, key, sample in parts.of(standing.result) if standing.result else ():
            sharing[what, key].append(standing)
            samples[what, key] = sample
    found = [
        LookAlike(what, samples[what, key], [standing.student for standing in alike])
        for (what, key), alike in sharing.items()
        if len({(r.group, "" if r.group else r.student) for r in alike}) > 1
    ]
    wholly = {tuple(each.students) for each in found if each.what == WHOLE}
    found = [each for each in found if each.what == WHOLE or tuple(each.students) not in wholly]
    return sorted(found, key=lambda each: (each.what != WHOLE, each.what, len(each.students)))


class _Parts:
    """The parts of a submission that are compared: a name, a key and a sample for each."""

    def __init__(self, master: Master) -> None:
        self.tasks = master.tasks
        self.questions = [q for q in master.questions if q.about_tasks is None]
        # A task that is given nothing, not even typed text, can only return what was invented.
        self.inventions = [
            task
            for task in master.tasks
            if not master.outline.parameters.get(task)
            and not any("typing=" in test.source for test in master.tests_of(task))
        ]

    def of(self, result: Result) -> Iterator[tuple[str, Hashable, str]]:
        written = [(question, question.answer_in(result.answers)) for question in self.questions]
        for question, text in written:
            if text:
                yield f"The answer to {question.heading}", answer_digest(text), text
        for task in self.inventions:
            if values := _values_in(result.answers.get(task, "")):
                yield f"The input invented for {task}", tuple(sorted(values)), ", ".join(values)
        if any(verdict.passed for verdict in result.verdicts.values()):  # Not just the handout.
            code = tuple(answer_digest(result.answers.get(task, "")) for task in self.tasks)
            yield ALL_CODE, code, ""
            yield WHOLE, (code, *(answer_digest(text) for _, text in written)), ""


def _values_in(code: str) -> list[str]:
    """The strings and numbers in the code, whatever its layout, names and docstrings."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        values = [n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
        return [repr(value) for value in values if isinstance(value, (str, int, float))]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
