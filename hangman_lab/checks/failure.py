"""The exception that a failed check raises, and how a notebook shows it."""

import textwrap

from hangman_lab.checks.cases import Mistake
from hangman_lab.checks.drawing import as_text, trace_as_html, trace_as_text
from hangman_lab.checks.report import Report
from hangman_lab.checks.steps import Step

HINT_WIDTH = 80


class CheckFailed(AssertionError):
    """A failed check. Notebooks show its message and its trace, with no traceback."""

    def __init__(self, report: Report, behaviour: str = "", mistake: Mistake | None = None) -> None:
        super().__init__(as_text(report))
        self.report, self.state = report, report.state
        self.behaviour, self.mistake = behaviour, mistake
        self._trace_shown = False

    def _render_traceback_(self) -> list[str]:
        if self.report.trace and not self._trace_shown:  # IPython may ask more than once.
            self._trace_shown = True
            _display_after_the_error(self.report.trace)
        return [part for line in str(self).splitlines() for part in _wrapped(line)]


def _wrapped(line: str) -> list[str]:
    """The error's box would break a long hint in the middle of a word."""
    is_hint = line.startswith("  Hint: ")
    return textwrap.wrap(line, HINT_WIDTH, subsequent_indent=" " * 8) if is_hint else [line]


def _display_after_the_error(trace: list[Step]) -> None:
    """An error's box holds only text, so the trace is an output of its own below it."""
    from IPython.core.getipython import get_ipython
    from IPython.display import display

    if not (shell := get_ipython()):
        return

    def once(_result: object) -> None:
        shell.events.unregister("post_run_cell", once)
        display({"text/html": trace_as_html(trace), "text/plain": trace_as_text(trace)}, raw=True)

    shell.events.register("post_run_cell", once)
