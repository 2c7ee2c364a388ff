"""The exception that a failed check raises, and how a notebook shows it."""

from hangman_lab.checks.cases import Mistake
from hangman_lab.checks.drawing import as_html, as_text
from hangman_lab.checks.report import Report
from hangman_lab.outline import under_nbgrader

# JupyterLab would break the headline in the middle of a word.
WHOLE_WORDS = "<style>.jp-OutputArea:has(.hangman-report) pre {word-break:normal}</style>"


class CheckFailed(AssertionError):
    """A failed check. Notebooks show its report, with no traceback."""

    def __init__(self, report: Report, behaviour: str = "", mistake: Mistake | None = None) -> None:
        super().__init__(as_text(report))
        self.report, self.state = report, report.state
        self.behaviour, self.mistake = behaviour, mistake
        self._shown = False

    def _render_traceback_(self) -> list[str]:
        """An error's box holds only text, so all but the headline is an output of its own."""
        from IPython.core.getipython import get_ipython
        from IPython.display import display

        if not (shell := get_ipython()) or under_nbgrader():
            return str(self).splitlines()
        headline, _, text = as_text(self.report, with_trace=True).partition("\n")
        html = WHOLE_WORDS + as_html(self.report, with_headline=False)

        def once(_result: object) -> None:
            shell.events.unregister("post_run_cell", once)
            display({"text/html": html, "text/plain": text}, raw=True)

        if not self._shown:  # IPython may ask more than once.
            self._shown = True
            shell.events.register("post_run_cell", once)
        return [headline]
