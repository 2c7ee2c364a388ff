"""What goes on each student's page, and on the worksheet."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random
from types import ModuleType
from typing import Any, TypeVar

from autograder.course.master import Master, run_solutions, solution_source
from autograder.export.quiz.student_code import Unsuitable, can_be_written, choose_moment, quote
from autograder.model.standing import Standing
from autograder.sandbox.connection import Lost
from autograder.sandbox.remote import Remote
from hangman_lab.checks.deadline import TooSlow
from hangman_lab.checks.plain import COLLECTIONS, matches, plain
from hangman_lab.checks.showing import show, show_call
from hangman_lab.notebooks.statements import parse_cell

T = TypeVar("T")
DRAWS = 50  # To find an input that no other student has.
WORKSHEET_CALLS = 4


@dataclass(frozen=True)
class Exercise:
    """Both texts are Markdown."""

    text: str
    answer: str
    rows: int = 2  # Of room to write in.


@dataclass
class Paper:
    name: str = ""
    code: str = ""
    exercises: list[Exercise] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # For the key alone.


class Papers:
    """Sets one class's papers. `lab` is the assignment's `lab/staff/quiz.py`."""

    def __init__(
        self, master: Master, whole: Master, lab: ModuleType, files: Mapping[str, bytes]
    ) -> None:
        """`whole` differs from `master` for a checkpoint."""
        self.master, self.lab = master, lab
        self.solutions = run_solutions(solution_source(whole))
        tested = set(re.findall("[a-z]+", " ".join(test.source for test in whole.tests).lower()))
        self.words = [word for word in lab.read_words(files) if word not in tested]
        self.tasks = [task for task in lab.CALLS if task in master.tasks]
        self.taken: set[str] = set()

    def worksheet(self) -> Paper:
        exercises = [self._by_hand("worksheet"), self._by_hand("worksheet", harder=True)]
        for task in sorted(self.tasks, key=self.master.tasks.index)[:WORKSHEET_CALLS]:
            arguments = self._fresh(f"worksheet {task}", self.lab.CALLS[task])
            result = self.solutions[task](*plain(list(arguments)))
            text = f"What should `{show_call(task, arguments, {})}` return?"
            exercises.append(Exercise(text, f"`{show(result)}`"))
        return Paper(exercises=exercises)

    def quiz(self, standing: Standing, remote: Remote) -> Paper:
        """Ask about the first function that has a variable in it, or else the first that runs."""
        student, answers = standing.student, standing.result.answers if standing.result else {}
        best, notes = None, []
        for task in self.tasks:
            try:
                asked = self._about(task, student, answers, remote)
            except Unsuitable as reason:
                notes.append(f"{task} {reason}.")
                continue
            asked.notes = notes + asked.notes
            if len(asked.exercises) > 1:
                best = asked
                break
            best = best or asked
            notes.append(f"{task} has no variable to ask about.")
        paper = best or Paper(notes=["No code of theirs could be asked about.", *notes])
        paper.name = standing.label
        paper.exercises.append(self._by_hand(student))
        return paper

    def _about(self, task: str, student: str, answers: Mapping[str, str], remote: Remote) -> Paper:
        code = quote(task, {name: answers.get(name, "") for name in self.master.tasks})
        arguments = self._fresh(f"{student} {task}", self.lab.CALLS[task])
        try:
            remote.begin_student({}, {})
            remote.load(parse_cell(code))
            outcome, steps = remote.watch(task, arguments)
        except Lost:
            raise Unsuitable("crashes Python") from None
        if problem := outcome.problem:
            never_ends = problem.kind == TooSlow.__name__
            raise Unsuitable("never ends" if never_ends else f"stops with {problem.kind}")
        if not can_be_written(result := show(outcome.value)):
            raise Unsuitable("returns something that can't be written out")
        call = show_call(task, arguments, {})
        paper = Paper(code=code, exercises=[Exercise(f"What does `{call}` return?", _code(result))])
        if moment := choose_moment(steps, [result, *map(show, arguments)]):
            paper.exercises.append(Exercise(moment.question(), _code(moment.value)))
        right = self.solutions[task](*plain(list(arguments)))
        if not matches(_unordered(outcome.value), _unordered(right), loose=True):
            paper.notes.append(
                f"Their code is wrong here: it should return {show(right)}. "
                "Give the mark for what their code does."
            )
        return paper

    def _by_hand(self, student: str, harder: bool = False) -> Exercise:
        text, answer = self._fresh(f"{student} {harder}", self.lab.by_hand, self.solutions, harder)
        return Exercise(text, answer, rows=6)

    def _fresh(self, seed: str, draw: Callable[..., T], *more: Any) -> T:
        """The same seed always gives the same draw, unless another paper has it already."""
        random = Random(f"{self.master.name} {seed}")
        for _ in range(DRAWS):
            if repr(drawn := draw(random, self.words, *more)) not in self.taken:
                break
        self.taken.add(repr(drawn))
        return drawn


def _code(text: str) -> str:
    """As a Markdown code block, in which no character is special."""
    return "".join(f"    {line}\n" for line in text.splitlines())


def _unordered(value: Any) -> Any:
    """A family may be a list or a set, in any order."""
    if not isinstance(value, dict):
        return value
    return {k: sorted(v, key=repr) if isinstance(v, COLLECTIONS) else v for k, v in value.items()}
