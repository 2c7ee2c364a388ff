"""Made-up twins of a test's hidden cases, to show a student who fails only those.

A twin has its hidden case's shape, so it tends to catch the same mistake. Its letters and digits
are swapped for others throughout, or its numbers are raised. The solution says what it gives.
A twin that still holds a telling piece of a hidden case is dropped.
"""

import ast
import inspect
import re
import time
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from random import Random
from typing import Any

from autograder.course.cells import Test
from autograder.course.master import Master, run_solutions, solution_source
from hangman_lab.checks.cases import ANYTHING, Case, FileHolding, file_holding
from hangman_lab.checks.setting import checking
from hangman_lab.hints.proof import checks_run_by

VOWELS = "aeiou"  # A vowel stays a vowel.
# The groups are used in turn, since the later ones are likelier to spell something rude by chance.
CONSONANTS = ("bdhlmqrwyz", "jntv", "psx", "cfgk")
TRIES = 6  # Of each kind of change, for each hidden case.
MAX_CALL = 300  # A longer call is no help to try.
LONG_NUMBER = 1000  # Raising one of these by a little would leave most of its digits.
Change = Callable[[Any], Any]


@cache
def twin_source(test: Test, master: Master) -> str | None:
    """A test cell of twins, which the solution passes. None if no hidden case has one."""
    solutions, random = run_solutions(solution_source(master)), Random(test.source)
    with checking(explains=False, clock=time.process_time):
        shown = _cases_in([test.visible_source], solutions)
        every = _cases_in([each.source for each in master.tests_of(test.task)], solutions)
        public = _words(test.visible_source).union(*map(_pieces, shown.values()))
        secret = set().union(*map(_pieces, every.values())) - public
        lines = []
        for block in checks_run_by([test.source], solutions):
            function = solutions[block.task]
            twins = []
            for hidden in (case for case in block.cases if _inputs(case) not in shown):
                for twin in _twins(hidden, function, random):
                    if _inputs(twin) not in every and secret.isdisjoint(_pieces(twin)):
                        twins.append(_written(twin))
                        break
            options = block.task, block.behaviour, block.hint, block.unchanged, block.loose
            lines += [f"with check{options!r} as case:", *twins] if twins else []
    return "\n".join(["from hangman_lab import check, file_holding", *lines]) if lines else None


def _cases_in(sources: list[str], solutions: dict[str, Any]) -> dict[str, Case]:
    """The cases that these cells run, by their inputs."""
    blocks = checks_run_by(sources, solutions)
    return {_inputs(case): case for block in blocks for case in block.cases}


def _pieces(case: Case) -> set[str]:
    """All that would give the case away: its words and strings, and its inputs of many digits."""
    inputs = [*case.arguments, *case.keywords.values(), case.typing]
    pieces = {repr(each) for each in inputs if len(re.findall(r"\d", repr(each))) > 2}
    values: list[Any] = []
    _throughout(values.append, inputs)
    for value in values:
        text = value.text if isinstance(value, FileHolding) else value
        if not isinstance(text, str):
            pieces |= _words(repr(text)) if text not in (True, False, None) else set()
        elif len(trimmed := text.strip("_ \t\r\n")) > 1:
            pieces |= {trimmed.casefold(), *_words(trimmed)}
    return pieces


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]{3,}", text.casefold()))


def _twins(hidden: Case, solution: Callable[..., Any], random: Random) -> Iterator[Case]:
    if len(hidden.call) > MAX_CALL or any(map(callable, hidden.arguments)):
        return
    # A word that the solution itself spells out, such as a mode, has a meaning. So it stays.
    spelled = set(re.findall(r"'(\w\w+)'", repr(inspect.unwrap(solution).__code__.co_consts)))
    steps = range(1, TRIES + 1)
    changes = [partial(_changed, _new_alphabet(hidden, random), spelled, 0) for _ in steps]
    changes += [partial(_changed, {}, spelled, step) for step in steps]
    changes += [partial(_changed, _new_alphabet(hidden, random), spelled, step) for step in steps]
    for change in changes:
        arguments, values, typing = _throughout(
            change, [hidden.arguments, list(hidden.keywords.values()), hidden.typing]
        )
        keywords = dict(zip(hidden.keywords, values, strict=True))
        twin = Case(hidden.task, arguments, keywords, ANYTHING, typing, hidden.unfinished)
        twin.run(solution)
        if not twin.complaint and _is_literal(twin.got):
            if hidden.expected is not ANYTHING:
                twin.expected = _shaped_like(hidden.expected, twin.got)
            yield twin


def _new_alphabet(hidden: Case, random: Random) -> dict[int, str]:
    uses = Counter(_inputs(hidden).lower())
    old = VOWELS + "".join(sorted("".join(CONSONANTS), key=lambda letter: -uses[letter]))
    new = "".join("".join(random.sample(group, len(group))) for group in (VOWELS, *CONSONANTS))
    # Digits, and the letters of other alphabets, change places with their neighbours in Unicode.
    others = [char for char in uses if char.isalnum() and char not in old]
    for group in dict.fromkeys(map(_neighbours, others)):
        old, new = old + group, new + "".join(random.sample(group, len(group)))
    pairs = [*zip(old, new, strict=True)]
    pairs += [(a.upper(), b.upper()) for a, b in pairs if a.upper() not in old]
    return {ord(a): b for a, b in pairs if len(a) == len(b) == 1}


def _neighbours(char: str) -> str:
    """The characters of its kind in its row of 16, such as "0123456789" for "7"."""
    row = map(chr, range(ord(char) & ~15, (ord(char) | 15) + 1))
    return "".join(c for c in row if unicodedata.category(c) == unicodedata.category(char))


def _changed(alphabet: dict[int, str], kept: set[str], step: int, value: Any) -> Any:
    """A string in the new alphabet, unless it is `kept`; or a number, raised by `step`."""
    if isinstance(value, FileHolding):
        return file_holding(value.text.translate(alphabet))
    if isinstance(value, str):
        return value if value in kept else value.translate(alphabet)
    if type(value) is int and abs(value) >= LONG_NUMBER:
        return int(str(value).translate(alphabet))
    return value + step if type(value) in (int, float) else value


def _throughout(change: Change, value: Any) -> Any:
    """A copy of `value`, with `change` made to all that its collections hold."""
    if isinstance(value, dict):
        return dict(_throughout(change, list(value.items())))
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(_throughout(change, item) for item in value)
    return change(value)


def _shaped_like(expected: Any, got: Any) -> Any:
    """`got`, with a set wherever the hidden case has one, as the order is free there."""
    if isinstance(expected, (set, frozenset)) and isinstance(got, (list, tuple)):
        with suppress(TypeError):
            return set(got)
    if isinstance(expected, dict) and isinstance(got, dict) and expected:
        return {key: _shaped_like(next(iter(expected.values())), got[key]) for key in got}
    if isinstance(expected, (list, tuple)) and isinstance(got, (list, tuple)) and expected:
        models = [*expected, *[expected[-1]] * len(got)]
        return type(expected)(map(_shaped_like, models, got))
    return got


def _is_literal(value: Any) -> bool:
    with suppress(ValueError, SyntaxError):
        return bool(ast.literal_eval(repr(value)) == value)
    return False


def _inputs(case: Case) -> str:
    """As they are written in `case(...)`."""
    written = [*map(repr, case.arguments), *(f"{k}={v!r}" for k, v in case.keywords.items())]
    if case.typing is not None:
        typed = [*map(repr, case.typing), *(["..."] if case.unfinished else [])]
        written.append(f"typing=[{', '.join(typed)}]")
    return ", ".join(written)


def _written(twin: Case) -> str:
    gives = [] if twin.expected is ANYTHING else [f"gives={twin.expected!r}"]
    return f"    case({', '.join(filter(None, [_inputs(twin), *gives]))})"
