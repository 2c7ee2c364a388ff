"""Fill in what the feedback may show of a failed test: what its visible part says.

Where that passes, made-up twins of the hidden cases are tried in its place.
"""

import json
from collections.abc import Mapping

from autograder.course.master import Master
from autograder.course.test_cells import Test
from autograder.judge.cells import headline
from autograder.judge.twins import twin_source
from autograder.judge.versions import Version
from autograder.model.results import Verdict
from autograder.sandbox.connection import Lost
from autograder.sandbox.remote import Loan, Remote
from hangman_lab.checks.attempt import SECONDS
from hangman_lab.checks.drawing import as_text
from hangman_lab.checks.report import MAX_MESSAGE, Report
from hangman_lab.notebooks.program import SUSPECT_SECONDS


def explain(
    verdicts: Mapping[Test, Verdict], version: Version, loan: Loan, master: Master, remote: Remote
) -> None:
    """`verdicts` are those of one task's failed tests. No mark changes."""
    outline = json.dumps(master.outline, default=vars)
    death = None  # Once the task has killed a child, it isn't given another.
    for test, verdict in verdicts.items():
        seconds = SUSPECT_SECONDS if verdict.state == "too slow" else SECONDS
        report, twins = None, None
        try:
            if not death:
                remote.load(version.program, loan)
                report = remote.explain(test.visible_source, headline(test), outline, seconds)
                if not report and (twins := twin_source(test, master)):
                    report = remote.explain(twins, headline(test), outline, seconds)
        except Lost as lost:
            death = lost.problem
        if death:
            report = Report("wrong", f"{headline(test)}\n  {death}", verdict.hint)
        verdict.failed_visible = report is not None and not twins
        if report:
            verdict.report, verdict.shown = report.to_data(), as_text(report)[:MAX_MESSAGE]
