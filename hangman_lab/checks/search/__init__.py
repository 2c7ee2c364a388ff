"""Find the line to look at, by trying small edits on a copy of the student's own code.

It needs no solution: an edit is good if the task's visible checks pass with it. We look for one
such edit, or else two, and give up unless one line stands out. Only the line is ever told.
"""

import random
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NamedTuple

from hangman_lab.checks.file_guard import swapped
from hangman_lab.checks.own_code import is_own_function, names_in
from hangman_lab.checks.quiet import compiled, quietly
from hangman_lab.checks.report import Line
from hangman_lab.checks.search.copies import Copy, Function
from hangman_lab.checks.search.edits import LIKELY, SLIP, Edit, Rank, statement_edits
from hangman_lab.checks.search.expression_edits import expression_edits
from hangman_lab.checks.search.trials import RIGHT, WORK, Lines, Trials
from hangman_lab.checks.setting import current

MAX_NODES = 1500
MAX_WORK = 400_000
LAST_RESORT_SECONDS = 2.0  # For what the count of work can't see.
MIN_CASES = 3  # With fewer, too many edits pass by luck.
FIRST_EDITS = 4  # How many of the best are tried with a second one.
FEW_ANSWERS = 4  # A task with no more different strings to return may have misspelt one.
TRUSTED = (SLIP, LIKELY)  # In a pair, a long shot too often passes by luck.

_last: dict[str, tuple[object, Line | None]] = {}  # A task's other checks need no new search.
Place = tuple[str, int, bool]  # A function, a line, and whether the edit goes below that line.


class Try(NamedTuple):
    function: Function
    edit: Edit

    @property
    def place(self) -> Place:
        return self.function.tree.name, self.edit.line, self.edit.below


def line_to_look_at(task: str, names: dict[str, Any]) -> Line | None:
    outline = current().outline
    # The line is an extra. Nothing here may spoil the check's message.
    with suppress(Exception), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        checks = outline.checks[task]
        mentioned = set().union(*(names_in(compiled(source)) for source in checks))
        others = [t for t in outline.tasks if t in mentioned and is_own_function(names.get(t))]
        copy = Copy(names, [task, *others])
        sources = [(original.__code__, each.source) for original, each in copy.functions.items()]
        state = (checks, sources, copy.frozen_data)
        if task not in _last or _last[task][0] != state:
            line = quietly(lambda: _search(task, names, copy), names, LAST_RESORT_SECONDS)
            _last[task] = state, line
        return _last[task][1]
    return None


def _search(task: str, names: dict[str, Any], copy: Copy) -> Line | None:
    random.seed(0)
    outline = current().outline
    not_theirs = {*outline.tasks, *outline.given} - {task}
    editable = [each for each in copy.functions.values() if each.tree.name not in not_theirs]
    trials = Trials(task, names, copy, outline.checks[task])
    calls = {(case.call, str(case.typing)) for case in trials.cases}
    if not trials.fails or len(calls) < MIN_CASES or sum(f.size for f in editable) > MAX_NODES:
        return None
    tries = Search(trials, editable).run()
    return _in_words(task, tries) if tries else None


def _in_words(task: str, tries: list[Try]) -> Line:
    first, *rest = sorted(tries, key=lambda one: (one.place[0] != task, one.place))
    change = f"a small change {'just below it' if first.edit.below else 'there'}"
    for second in rest:
        where = f"{'just below' if second.edit.below else 'on'} line {second.edit.line}"
        named = f" of {second.place[0]}" if second.function is not first.function else ""
        change += f", and one {where}{named},"
    code = first.function.source.split("\n")[first.edit.line - 1].strip()
    advice = f"{change} {'make' if rest else 'makes'} these checks pass."
    helper = "" if first.place[0] == task else f"of {first.place[0]}"
    return Line(first.edit.line, code[:200], helper, advice)


class Search:
    def __init__(self, trials: Trials, functions: list[Function]) -> None:
        self.trials, self.functions = trials, functions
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
        function, copy = one.function, self.trials.copy
        self.trials.work += WORK["node"] * function.size + len(copy.frozen_data) // 20
        with ExitStack() as undo:
            undo.callback(setattr, function.copy, "__code__", function.copy.__code__)
            for node, field, value in one.edit.changes:
                undo.enter_context(swapped(node, field, value))
            copy.reset()
            yield function.compile()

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
