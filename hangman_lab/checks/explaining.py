"""Put a wrong answer into words: the smallest failing call, and one hint."""

from collections.abc import Sequence

from hangman_lab.checks.attempt import NoMoreInput
from hangman_lab.checks.cases import Case, Mistake
from hangman_lab.checks.report import Line
from hangman_lab.checks.showing import show
from hangman_lab.hints import diagnose

PRINTED_LINES = 6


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
    return not loops or any("no items left" not in step.notes for step in loops)


def mistake_in(case: Case, cases: Sequence[Case], hint: str) -> Mistake:
    """What the check's author says comes before any guess of ours about a wrong result."""
    if case.mistake:
        return case.mistake
    if case.suspected and case.wrong_value_only:
        return case.suspected
    guess = diagnose(case, cases) if case.outcome.problem or not hint else None
    return guess or Mistake("", hint)


def describe(case: Case) -> list[str]:
    lines = [case.call]
    if case.typing is not None:
        lines.append(f"typing    {', '.join(map(show, case.typing))}")
    return lines + case.complaint + _printed_lines(case)


def _printed_lines(case: Case) -> list[str]:
    problem = case.outcome.problem
    if problem and problem.kind == NoMoreInput.__name__ and case.typing is None:
        return []
    screens = case.faulty_screens or case.screens
    lines = [line[:100] for screen in screens for line in screen.splitlines() if line.strip()]
    if len(lines) > PRINTED_LINES:
        lines = ["…", *lines[-PRINTED_LINES:]]
    return [f"{'' if index else 'printed':10}{line}" for index, line in enumerate(lines)]
