"""Try an entry twice: under the real judge for its marks, and as its student would see it."""

import io
import random
import time
from contextlib import redirect_stdout
from dataclasses import dataclass

from hangman_lab.checks.failure import CheckFailed
from hangman_lab.checks.setting import checking
from hangman_lab.hints import raising_rule_errors
from hangman_lab.notebooks.program import Program
from tests.corpus.entries import Entry

SECONDS = 1.0  # Of CPU time for each call, so that a busy machine changes nothing.


@dataclass
class Trial:
    entry: Entry
    points: float
    score: float
    failed: list  # The judge's verdicts on its own task's failed cells.
    harmed: list  # The cells of other tasks that lost marks.
    seen: list  # Its failed visible checks, as the notebook shows them.

    @property
    def kinds(self):
        """The kinds of hint that it got, in the notebook or from the judge."""
        in_notebook = {failure.mistake.kind for failure in self.seen if failure.mistake}
        return in_notebook.union(verdict.mistake for verdict in self.failed) - {""}

    @property
    def misleading(self):
        return self.kinds - self.entry.kinds

    @property
    def hinted(self):
        """Whether the first check that it fails gives a hint."""
        return any(failure.report.hint for failure in self.seen[:1])

    @property
    def line(self):
        return next((failure.report.line for failure in self.seen if failure.report.line), None)


def try_entry(entry, bench, always_explain=False):
    """The search for a line is slow, so unless asked for, it runs only where there is no hint."""
    answer = entry.answer(bench.master)
    verdicts = bench.judge(entry.task, answer)
    own = {test: verdict for test, verdict in verdicts.items() if test.task == entry.task}
    trial = Trial(
        entry,
        points=sum(test.points for test in own),
        score=sum(verdict.score for verdict in own.values()),
        failed=[verdict for verdict in own.values() if not verdict.passed],
        harmed=[t.id for t in verdicts if t not in own and verdicts[t].score < t.points],
        seen=[],
    )
    if trial.failed:
        trial.seen = failures_seen(entry.task, answer, bench, always_explain)
        if not trial.hinted and not always_explain:
            trial.seen = failures_seen(entry.task, answer, bench, explains=True)
    return trial


def failures_seen(task, answer, bench, explains):
    master, failures = bench.master, []
    random.seed(0)
    program = Program(time.process_time)
    program.expect(dict.fromkeys(master.tasks, ""))
    program.run(bench.work(task, answer).program)
    how = {"seconds": SECONDS, "clock": time.process_time, "explains": explains}
    with checking(outline=master.outline, **how), raising_rule_errors():
        for test in master.tests_of(task):
            try:
                with redirect_stdout(io.StringIO()):
                    exec(test.visible_source, {**program.names, "__name__": "checks"})
            except CheckFailed as failure:
                failures.append(failure)
                if "ran for too long" in failure.report.message:
                    break  # Each further check would wait for it again.
    return failures
