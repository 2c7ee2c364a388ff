"""A failed check: its smallest failing call, that call's turns, one hint, and how it is raised."""

import re
from collections.abc import Sequence
from typing import Any

from hangman_lab.checks.cases import Case, Mistake
from hangman_lab.checks.drawing import as_html, as_text
from hangman_lab.checks.findings import findings_on
from hangman_lab.checks.own_code import is_own_function
from hangman_lab.checks.quiet import passes
from hangman_lab.checks.report import Line, Report, TurnRow
from hangman_lab.checks.search import line_to_look_at
from hangman_lab.checks.showing import sendable, show
from hangman_lab.checks.steps import folded
from hangman_lab.hints import diagnose
from hangman_lab.outline import under_nbgrader

PRINTED_LINES = 6
PRINTED_WIDTH = 100
TURNS_SHOWN = 7
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[a-zA-Z]")
DRAWING = re.compile(r"[\W_Oo0]*[|/\\+=][\W_Oo0]*")  # Such as a line of the gallows.
# JupyterLab would break the headline in the middle of a word.
WHOLE_WORDS = "<style>.jp-OutputArea:has(.hangman-report) pre {word-break:normal}</style>"


class CheckFailed(AssertionError):
    """A failed check. Notebooks show its report, with no traceback."""

    def __init__(self, report: Report, mistake: Mistake | None = None) -> None:
        super().__init__(as_text(report))
        self.report, self.state, self.mistake = report, report.state, mistake
        self._shown = False

    def _render_traceback_(self) -> list[str]:
        """An error's box holds only text, so all but the headline is an output of its own."""
        from IPython.core.getipython import get_ipython
        from IPython.display import display

        if not (shell := get_ipython()) or under_nbgrader():
            return str(self).splitlines()
        headline, _, text = as_text(self.report, with_trace=True).partition("\n")
        html = WHOLE_WORDS + as_html(self.report)

        def once(_result: object) -> None:
            shell.events.unregister("post_run_cell", once)
            display({"text/html": html, "text/plain": text}, raw=True)

        if not self._shown:  # IPython may ask more than once.
            self._shown = True
            shell.events.register("post_run_cell", once)
        return [headline]


def wrong(lines: list[str], mistake: Mistake, **parts: Any) -> CheckFailed:
    """`lines` begin with the headline, and `parts` are the rest of the report."""
    return CheckFailed(
        Report("wrong", sendable("\n  ".join(lines)), mistake.hint, **parts), mistake
    )


def explained(
    headline: str, cases: Sequence[Case], hint: str, names: dict[str, Any], in_depth: bool
) -> CheckFailed:
    """Explain the smallest failing case that reaches the fault. `in_depth` runs the code again."""
    line = line_to_look_at(cases[0].task, names) if in_depth else None
    failed = [case for case in cases if case.complaint]
    # A case that is there for one particular mistake comes last.
    case = min(failed, key=lambda case: (bool(case.suspected), not _reaches(case, line), case.size))
    # The experiments come first, as they may find an earlier wrong turn, or its cause.
    findings = findings_on(case, names) if in_depth else []
    helpers = {step.function for step in case.steps} - {step.function for step in case.steps[:1]}
    passing = [name for name in helpers if is_own_function(names.get(name)) and passes(name, names)]
    return wrong(
        [headline, case.call, *case.complaint, *_printed(case)],
        _mistake_in(case, cases, hint),
        line=line,
        trace=folded(case.steps, passing),
        turns=_turns(case),
        findings=findings,
    )


def _reaches(case: Case, line: Line | None) -> bool:
    """Whether the call ran `line`. If no line was found, whether it got inside its loops."""
    if line:
        return any(
            (step.line, step.code.strip()) == (line.number, line.code) for step in case.steps
        )
    loops = [step for step in case.steps if step.code.lstrip().startswith("for ")]
    return not loops or not all(step.skips_block for step in loops)


def _mistake_in(case: Case, cases: Sequence[Case], hint: str) -> Mistake:
    """What the check's author says comes before any guess of ours about a wrong result."""
    if case.mistake:
        return case.mistake
    if case.suspected and case.wrong_value_only:
        return case.suspected
    guess = diagnose(case, cases) if case.outcome.problem or not hint else None
    return guess or Mistake("", hint)


def _printed(case: Case) -> list[str]:
    """What the call printed. One that takes input has its table of turns instead."""
    lines = [] if case.typing is not None or case.asked_too_often else _lines(case.screens[-1])
    return [f"{'' if index else 'printed':10}{line}" for index, line in enumerate(lines)]


def _turns(case: Case) -> list[TurnRow]:
    """A row for each input that the call took. Of a long game, those near the first wrong turn."""
    if case.typing is None:
        return []
    marked, typed, should = _wrong_turn(case), ["", *map(show, case.typing)], case.should()
    rows = [
        TurnRow(
            typed[turn],
            "\n".join(_lines(screen, 2 * PRINTED_LINES if turn == marked else PRINTED_LINES)),
            should.get(turn, ""),
            turn == marked,
        )
        for turn, screen in enumerate(case.screens[: case.last_turn + 1])
    ]
    end = min(len(rows), max(TURNS_SHOWN, (len(rows) if marked is None else marked) + 2))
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
