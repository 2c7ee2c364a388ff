"""Look for one edit that makes the checks pass, or else two. Give up unless one line stands out."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from hangman_lab.checks.search.copies import Function
from hangman_lab.checks.search.edits import Edit, Rank
from hangman_lab.checks.search.expression_edits import expression_edits
from hangman_lab.checks.search.statement_edits import statement_edits
from hangman_lab.checks.search.trials import RIGHT, WORK, Lines, Trials

MAX_WORK = 400_000
FIRST_EDITS = 4  # How many of the best are tried with a second one.
FEW_ANSWERS = 4  # A task with no more different strings to return may have misspelt one.
TRUSTED = (Rank.SLIP, Rank.LIKELY)  # In a pair, a long shot too often passes by luck.

Place = tuple[str, int, bool]  # A function, a line, and whether the edit goes below that line.


@dataclass(frozen=True)
class Try:
    function: Function
    edit: Edit

    @property
    def place(self) -> Place:
        return self.function.tree.name, self.edit.line, self.edit.below


class Search:
    def __init__(self, trials: Trials, functions: list[Function]) -> None:
        self.trials, self.functions = trials, functions
        self.sizes = {f.tree: len(list(ast.walk(f.tree))) for f in functions}
        expected = [case.expected for case in trials.cases]
        self.texts = list(dict.fromkeys(e for e in expected if type(e) is str))
        self.texts = self.texts if len(self.texts) <= FEW_ANSWERS else []
        self.promising: dict[tuple[int, ...], Try] = {}  # By the points that they earn.
        self.crashes = set(trials.lines_crashed)  # In the code as the student wrote it.

    def run(self) -> list[Try]:
        """The one or two edits that make the checks pass, if it is clear where they belong."""
        if fixes := self._fixes():
            return fixes if len(fixes) == 1 else []
        best = sorted(self.promising.items(), key=lambda item: (-sum(item[0]), item[1].edit.rank))
        for _, first in best[:FIRST_EDITS]:
            with self._made(first):
                if fixes := self._fixes(after=first):
                    return [first, *fixes] if len(fixes) == 1 else []
        return []

    def _fixes(self, after: Try | None = None) -> list[Try]:
        """The best-ranked edits that make the checks pass, one for each line."""
        if self.trials.work > MAX_WORK:
            return []
        self.trials.lines_crashed.clear()
        start = self._points()
        failing = [
            probe for probe, got in zip(self.trials.probes, start, strict=True) if got != RIGHT
        ]
        # Every edit is tried on a sample first. A second edit has to fix them all, so one will do.
        sample = failing[:1] + ([] if after else failing[1 :: max(1, len(failing) // 2)][:2])
        self.trials.lines_run.clear()
        before = sum(map(self.trials.points, sample)) if sample else self.trials.passes_checks()
        crashes = (self.crashes | self.trials.lines_crashed) - {after.place[:2] if after else None}
        tries = [one for one in self._tries() if not after or one.place != after.place]
        fixes: dict[Place, Try] = {}
        for rank in TRUSTED if after else Rank:
            for one in (one for one in tries if one.edit.rank == rank and one.place not in fixes):
                if self.trials.work > MAX_WORK:
                    return []
                with self._made(one) as compiles:
                    if not compiles or (sample and sum(map(self.trials.points, sample)) <= before):
                        continue
                    points = self._points()
                    if all(got == RIGHT for got in points) and self._is_fix(one, crashes):
                        fixes[one.place] = one
                    elif not after and rank in TRUSTED and sum(points) > sum(start):
                        self.promising.setdefault(points, one)
            if fixes:
                break
        return list(fixes.values())

    def _is_fix(self, one: Try, crashes: Lines) -> bool:
        """An edit that only stops a crashing line from ever running hides that line's fault."""
        self.trials.lines_run.clear()
        return self.trials.passes_checks() and crashes <= {*self.trials.lines_run, one.place[:2]}

    @contextmanager
    def _made(self, one: Try) -> Iterator[bool]:
        """Edit the copy for a while. This gives whether Python accepts the edit."""
        unedited = one.function.copy.__code__
        try:
            with one.edit.made():
                yield self.trials.compile(one.function, self.sizes[one.function.tree])
        finally:
            one.function.copy.__code__ = unedited

    def _points(self) -> tuple[int, ...]:
        self.trials.copy.reset()
        return tuple(map(self.trials.points, self.trials.probes))

    def _tries(self) -> Iterator[Try]:
        """Every edit that could change a call that ran the lines just seen."""
        for function in self.functions:
            tree, outside = function.tree, set(function.copy.__globals__)
            for edit in [*statement_edits(tree), *expression_edits(tree, outside, self.texts)]:
                self.trials.work += WORK["edit"]
                if (tree.name, edit.line) in self.trials.lines_run or not edit.needs_line_run:
                    yield Try(function, edit)
