"""What a quiz takes from a student's function: the code to print, and a moment to ask about."""

import ast
import re
import textwrap
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from hangman_lab.checks.report import MAX_STEPS
from hangman_lab.checks.steps import Step
from hangman_lab.notebooks.names import Statement, needed_for
from hangman_lab.notebooks.statements import parse_cell

# What fits on a page of A4 or Letter beside the questions.
MAX_ROWS, MAX_COLUMNS = 30, 96
MAX_ANSWER = 90  # Characters.
ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth"}


class Unsuitable(Exception):
    """Why a function isn't asked about. The message follows its name, in the key."""


def quote(task: str, answers: Mapping[str, str]) -> str:
    """`answers` holds the student's code for each task."""
    if not answers.get(task):
        raise Unsuitable("wasn't handed in")
    statements = {s.source: s for answer in answers.values() for s in parse_cell(answer)}
    needed = needed_for([task], list(statements.values()))
    if not needed or any(statement.kind == "broken" for statement in needed):
        raise Unsuitable("has a syntax error")
    if any("random" in statement.uses | statement.binds for statement in needed):
        raise Unsuitable("draws at random")
    code = "\n\n".join(map(_without_docstrings, needed))
    if any(_is_a_set(node) for node in ast.walk(ast.parse(code))):
        raise Unsuitable("uses a set, whose order can't be worked out by hand")
    rows = [textwrap.wrap(line, MAX_COLUMNS) or [""] for line in code.split("\n")]
    if sum(map(len, rows)) > MAX_ROWS:
        raise Unsuitable("is too long for a page")
    return code


def _is_a_set(node: ast.AST) -> bool:
    if isinstance(node, ast.Name):
        return node.id in ("set", "frozenset")
    return isinstance(node, (ast.Set, ast.SetComp))


def _without_docstrings(statement: Statement) -> str:
    """Its source without docstrings or empty lines. An empty line inside a string stays."""
    lines = dict(enumerate(statement.source.split("\n"), start=1))
    dropped = {number for number in lines if lines[number].strip() in ("", "# YOUR CODE HERE")}
    for node in ast.walk(tree := ast.parse(statement.source)):
        if isinstance(node, (ast.Constant, ast.JoinedStr)):
            dropped -= _lines_of(node)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) and node.body[1:]:
            docstring, following = node.body[:2]
            dropped |= _lines_of(docstring) - {node.lineno, following.lineno}
    return "\n".join(line.rstrip() for number, line in lines.items() if number not in dropped)


def _lines_of(node: ast.stmt | ast.expr) -> set[int]:
    return set(range(node.lineno, (node.end_lineno or node.lineno) + 1))


@dataclass(frozen=True)
class Moment:
    """Just after `line` has run for the `time`th time, `variable` holds `value`."""

    line: int
    time: int
    runs: int  # How often the line runs in the whole call.
    variable: str
    value: str

    def question(self) -> str:
        ordinal = ORDINALS.get(self.time, f"{self.time}th")
        ran = f"has run for the {ordinal} time" if self.runs > 1 else "has run"
        when = f"just after **line {self.line}** {ran}"
        return f"In that call, what does `{self.variable}` hold {when}?"


def can_be_written(shown: str) -> bool:
    """Whether a person could write this value out: it is short, and has no `<object>` in it."""
    return len(shown) <= MAX_ANSWER and not re.search("[<…]", shown)


def choose_moment(steps: list[Step], known: Collection[str]) -> Moment | None:
    """The best is a collection that is being built in a loop.

    Its value is never one of `known`: the call's arguments and result, which could be copied.
    """
    if any(
        step.kind == "gap" or (step.depth and step.function == steps[0].function) for step in steps
    ):
        return None  # With steps left out or with recursion, "the second time" is unclear.

    def preference(moment: Moment) -> tuple[bool, bool, bool, float]:
        filled = moment.value[:1] in "[{" and len(moment.value) > len("[]")
        return moment.runs > 1, filled, moment.time < moment.runs, -abs(moment.time - 2)

    moments = [m for m in _moments(steps) if can_be_written(m.value) and m.value not in known]
    return max(moments, key=preference, default=None)


def _moments(steps: list[Step]) -> Iterator[Moment]:
    own = [step for step in steps if step.depth == 0 and step.kind != "call"]
    runs = Counter(step.line for step in own if step.kind == "line")
    if len(steps) >= MAX_STEPS:  # We haven't seen the end, so any line may run again.
        runs.update(set(runs))
    so_far: Counter[int] = Counter()
    for step in own:
        so_far[step.line] += step.kind == "line"
        if not re.match(r"\s*(for|while|return)\b", step.code):  # "Just after" is unclear there.
            for variable, value in step.changed.items():
                yield Moment(step.line, so_far[step.line], runs[step.line], variable, value)
