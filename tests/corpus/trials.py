"""Try an entry in this process: its points, and each failed check as its student would see it."""

import gc
import io
import random
import time
from contextlib import chdir, nullcontext, redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from unittest import mock

from hangman_lab.checks.failure import CheckFailed
from hangman_lab.checks.quiet import compiled
from hangman_lab.checks.setting import checking
from hangman_lab.notebooks.program import Program
from hangman_lab.notebooks.statements import parse_cell
from tests.hangman_lab.checking import raising_rule_errors
from tests.support.bench import solution_of
from tests.support.handouts import COURSE

# Of CPU time for each call, so that a busy machine changes nothing.
SECONDS, SECONDS_IF_ENDLESS = 0.5, 0.05


@dataclass
class Trial:
    points: float = 0
    score: float = 0
    failed: list = field(default_factory=list)  # The ids of the test cells that it fails.
    seen: list = field(default_factory=list)  # Its failed visible checks, up to an endless one.

    @property
    def kinds(self):
        return {failure.mistake.kind for failure in self.seen if failure.mistake} - {""}

    @property
    def hinted(self):
        """Whether the first check that it fails gives a hint."""
        return any(failure.report.hint for failure in self.seen[:1])

    @property
    def line(self):
        return next((failure.report.line for failure in self.seen if failure.report.line), None)


@cache
def master_of(task):
    return next(m for m in map(COURSE.master, COURSE.assignments()) if task in m.tasks)


@cache
def _statements(source):
    return parse_cell(source)


def names_with(task, answer):
    """The names of a student whose other tasks are all right."""
    master, program = master_of(task), Program(time.process_time)
    program.expect(dict.fromkeys(master.tasks, ""))
    for notebook in master.notebooks:
        program.run(notebook.given)
        for name in notebook.outline.tasks:
            program.run(_statements(answer if name == task else solution_of(name, master)))
    return program.names


def try_answer(task, answer, with_line=False):
    """The search for a line is slow, so it runs only if asked for."""
    master, trial, seconds = master_of(task), Trial(), SECONDS
    no_search = mock.patch("hangman_lab.checks.failure.line_to_look_at", return_value=None)
    random.seed(0)
    with chdir(COURSE.root), nullcontext() if with_line else no_search:
        names = names_with(task, answer)
        for test in master.tests_of(task):
            how = {"outline": master.outline, "seconds": seconds, "clock": time.process_time}
            if failure_of(test.source, names, verdict_only=True, explains=False, **how):
                trial.failed.append(test.id)
                if seconds == SECONDS and (
                    failure := failure_of(test.visible_source, names, **how)
                ):
                    trial.seen.append(failure)
                    seconds = SECONDS_IF_ENDLESS if "ran for too long" in str(failure) else seconds
            trial.points += test.points
            trial.score += test.points * (test.id not in trial.failed)
    return trial


def failure_of(source, names, **how):
    gc.disable()  # Among all of pytest's objects, one collection can use up a call's time.
    try:
        with checking(**how), raising_rule_errors(), redirect_stdout(io.StringIO()):
            exec(compiled(source), {**names, "__name__": "checks"})
    except CheckFailed as failure:
        return failure
    finally:
        gc.enable()
    return None
