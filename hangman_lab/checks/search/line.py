"""`line_to_look_at`: search once for each version of a task, and word what was found."""

import random
import warnings
from contextlib import suppress
from functools import partial
from typing import Any

from hangman_lab.checks.own_code import is_own_function, names_in, source_of
from hangman_lab.checks.quiet import compiled, quietly
from hangman_lab.checks.report import Line
from hangman_lab.checks.search.copies import Copy
from hangman_lab.checks.search.fixes import Search, Try
from hangman_lab.checks.search.trials import Trials
from hangman_lab.checks.setting import current
from hangman_lab.outline import Outline

MAX_NODES = 1500
LAST_RESORT_SECONDS = 2.0  # For what the count of work can't see.
MIN_CASES = 3  # With fewer, too many edits pass by luck.


_last: dict[str, tuple[object, Line | None]] = {}  # A task's other checks need no new search.


def line_to_look_at(task: str, names: dict[str, Any]) -> Line | None:
    if not (outline := current().outline) or not (checks := outline.checks.get(task)):
        return None
    # The line is an extra. Nothing here may spoil the check's message.
    with suppress(Exception), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        mentioned = set().union(*(names_in(compiled(source)) for source in checks))
        others = [t for t in outline.tasks if t in mentioned and is_own_function(names.get(t))]
        copy = Copy(names, [task, *others])
        sources = [(f.__code__, source_of(f.__code__)) for f in copy.functions]
        state = (checks, sources, copy.frozen_data)
        if _last.get(task, [None])[0] != state:
            search = partial(_search, task, names, copy, outline)
            _last[task] = (state, quietly(search, names, LAST_RESORT_SECONDS))
        return _last[task][1]
    return None


def _search(task: str, names: dict[str, Any], copy: Copy, outline: Outline) -> Line | None:
    random.seed(0)
    trials = Trials(task, names, copy, outline.checks[task])
    if (
        not trials.fails
        or len({(case.call, str(case.typing)) for case in trials.cases}) < MIN_CASES
    ):
        return None
    not_theirs = {*outline.tasks, *outline.given} - {task}
    editable = [f for f in copy.functions.values() if f.tree.name not in not_theirs]
    search = Search(trials, editable)
    if sum(search.sizes.values()) > MAX_NODES:
        return None
    tries = search.run()
    return _line(task, tries) if tries else None


def _line(task: str, tries: list[Try]) -> Line:
    first, *rest = sorted(tries, key=lambda one: (one.place[0] != task, one.place))

    change = f"a small change {'just below it' if first.edit.below else 'there'}"
    for second in rest:
        where = f"{'just below' if second.edit.below else 'on'} line {second.edit.line}"
        named = f" of {second.place[0]}" if second.function is not first.function else ""
        change += f", and one {where}{named},"
    code = source_of(first.function.original.__code__).split("\n")[first.edit.line - 1].strip()
    advice = f"{change} {'make' if rest else 'makes'} these checks pass."
    helper = "" if first.place[0] == task else f"of {first.place[0]}"
    return Line(first.edit.line, code[:200], helper, advice)
