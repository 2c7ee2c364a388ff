"""Put a wrong answer into words: the smallest failing call, its turns, and one hint."""

import re
from collections.abc import Sequence

from hangman_lab.checks.cases import Case, Mistake
from hangman_lab.checks.report import Line, TurnRow
from hangman_lab.checks.showing import sendable, show
from hangman_lab.hints import diagnose

PRINTED_LINES = 6
PRINTED_WIDTH = 100
TURNS_SHOWN = 7
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[a-zA-Z]")
DRAWING = re.compile(r"[\W_Oo0]*[|/\\+=][\W_Oo0]*")  # Such as a line of the gallows.


def case_to_show(cases: Sequence[Case], line: Line | None = None) -> Case:
    """The smallest failing case that reaches the fault. One for a particular mistake comes last."""
    failed = [case for case in cases if case.complaint]
    return min(failed, key=lambda case: (bool(case.suspected), not _reaches(case, line), case.size))


def _reaches(case: Case, line: Line | None) -> bool:
    """Whether the call ran `line`. If no line was found, whether it got inside its loops."""
    if line:
        return any(
            (step.line, step.code.strip()) == (line.number, line.code) for step in case.steps
        )
    loops = [step for step in case.steps if step.code.lstrip().startswith("for ")]
    return not loops or not all(step.skips_block for step in loops)


def mistake_in(case: Case, cases: Sequence[Case], hint: str) -> Mistake:
    """What the check's author says comes before any guess of ours about a wrong result."""
    if case.mistake:
        return case.mistake
    if case.suspected and case.wrong_value_only:
        return case.suspected
    guess = diagnose(case, cases) if case.outcome.problem or not hint else None
    return guess or Mistake("", hint)


def describe(case: Case) -> list[str]:
    """The call and what was wrong. A call that takes input shows its output in `turns_of`."""
    printed = [] if case.typing is not None or case.asked_too_often else _lines(case.screens[-1])
    shown = [f"{'' if index else 'printed':10}{line}" for index, line in enumerate(printed)]
    return [case.call, *case.complaint, *shown]


def turns_of(case: Case) -> list[TurnRow]:
    """A row for each input that the call took. Of a long game, those near the first wrong turn."""
    if case.typing is None:
        return []
    wrong, typed, should = _wrong_turn(case), ["", *map(show, case.typing)], case.should()
    rows = [
        TurnRow(
            typed[turn],
            "\n".join(_lines(screen, 2 * PRINTED_LINES if turn == wrong else PRINTED_LINES)),
            should.get(turn, ""),
            turn == wrong,
        )
        for turn, screen in enumerate(case.screens[: case.last_turn + 1])
    ]
    end = min(len(rows), max(TURNS_SHOWN, (len(rows) if wrong is None else wrong) + 2))
    start, gap = max(0, end - TURNS_SHOWN), [TurnRow("…", "")]
    return gap * (start > 0) + rows[start:end] + gap * (end < len(rows))


def _wrong_turn(case: Case) -> int | None:
    if case.faulty_screens:
        return [screen is case.faulty_screens[0] for screen in case.screens].index(True)
    known = case.wrong_turn is not None or case.outcome.problem or case.untyped or case.wrong_result
    return case.faulty_turn if known else None


def _lines(screen: str, most: int = PRINTED_LINES) -> list[str]:
    """The lines that aren't empty. Of too many, drawings are cut first, and then the middle."""
    lines = [line.rstrip() for line in COLOUR_CODE.sub("", screen).splitlines() if line.strip()]
    if len(lines) > most:
        lines = ["…", *(line for line in lines if not DRAWING.fullmatch(line))]
    if len(lines) > most:
        lines = [*lines[1 : 1 + most // 2], "…", *lines[1 - most // 2 :]]
    return [sendable(line[:PRINTED_WIDTH]) + "…" * (len(line) > PRINTED_WIDTH) for line in lines]
