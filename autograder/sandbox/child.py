"""The child: holds one student's code, and runs it as the judge asks."""

import os
import random
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from autograder.sandbox.outcomes import (
    RAN_OUT,
    act_out,
    outcome_from_data,
    outcome_to_data,
    problem_to_data,
)
from autograder.sandbox.plain_tests import report_of
from autograder.sandbox.wire import (
    Hangup,
    Line,
    exception_named,
    from_json,
    to_json,
)
from hangman_lab.checks.attempt import Typist, attempt
from hangman_lab.checks.own_code import LENT
from hangman_lab.checks.plain import plain
from hangman_lab.checks.quiet import failure_of
from hangman_lab.checks.report import MAX_STEPS, Report
from hangman_lab.checks.setting import checking
from hangman_lab.checks.tracer import Tracer
from hangman_lab.notebooks.names import Statement
from hangman_lab.notebooks.program import Program
from hangman_lab.outline import outline_from_json

CLOCK = time.process_time  # A busy machine must not change a score.
REQUESTS = ("run", "call", "call_each", "explain")
BATCH_SECONDS, BATCH_CHARACTERS = 0.3, 1_000_000  # After either, the judge asks call by call.


class Child:
    def __init__(self, line: Line) -> None:
        self.line = line
        self.program = Program(CLOCK, lambda *running: line.send("running", *running))
        self.solutions: dict[str, Any] = {"__name__": "__main__"}  # The lent code's globals.
        self.twin = random.Random(0)  # Kept in step with `random`, to tell when a call draws.

    def serve(self) -> list[Any]:
        """Carry out requests until the judge sends something else, and return that."""
        while True:
            kind, *content = self.line.receive()
            if kind not in REQUESTS:
                return [kind, *content]
            self.line.send("done", getattr(self, kind)(*content))

    def run(
        self,
        statements: list[Any],
        missing: dict[str, str],
        too_slow: list[str],
        lent: list[str],
        solutions: list[str],
    ) -> Any:
        """Go on with the program. A `lent` task is in `solutions`, or else in another child."""
        program = self.program
        program.expect(missing)
        program.too_slow.update(too_slow)
        for source in solutions:
            self._define(source)
        program.lend(
            {task: self.solutions.get(task) or self._held_elsewhere(task) for task in lent}
        )
        program.run(
            Statement(source, frozenset(binds), kind=kind, line=line, cell=cell, notebook=notebook)
            for source, binds, kind, line, cell, notebook in statements
        )
        self.twin.setstate(random.getstate())
        failures, program.failures = program.failures, []
        return [[source, problem_to_data(problem)] for source, problem in failures]

    def call(
        self,
        task: str,
        arguments: list[Any],
        keywords: dict[str, Any],
        functions: list[int | str],
        seconds: float,
        traced: bool,
    ) -> Any:
        for place in functions:  # These arguments are functions of the judge's.
            given: Any = keywords if isinstance(place, str) else arguments
            given[place] = self._judge_function(place)
        function, keyboard = self.program.names.get(task), self._judge_function("keyboard")
        tracer = Tracer() if traced else None
        did = attempt(function, arguments, keywords, keyboard, seconds, CLOCK, tracer)  # type: ignore[arg-type]
        did.random = self._drew()
        trace = Report("wrong", "", trace=tracer.steps[:MAX_STEPS]).to_data() if tracer else None
        return [outcome_to_data(did), trace]

    def call_each(self, calls: list[tuple[str, bool]], seconds: float) -> str:
        """Make a plan's calls, and give each one's outcome and screens, as JSON."""
        results: list[str] = []
        started, size, drew = CLOCK(), 0, False
        for call, only_if_random in calls:
            if only_if_random and not drew:
                results.append("null")
                continue
            task, arguments, keywords, typing = from_json(call)
            typist = Typist(typing)
            did = attempt(self.program.names[task], arguments, keywords, typist, seconds, CLOCK)
            did.random = self._drew()
            results.append(to_json([outcome_to_data(did), typist.screens]))
            size, drew = size + len(results[-1]), did.random
            ran_out = did.problem and did.problem.kind in RAN_OUT
            if ran_out or size > BATCH_CHARACTERS or CLOCK() - started > BATCH_SECONDS:
                break
        return f"[{','.join(results)}]"

    def explain(self, source: str, headline: str, outline: str, seconds: float) -> Any:
        """Run a visible test as the notebook would. None means that it passes."""
        with checking(outline=outline_from_json(outline), clock=CLOCK, seconds=seconds):
            failure = failure_of(source, self.program.names)
        return report_of(failure, source, headline).to_data() if failure else None

    def _drew(self) -> bool:
        """Whether `random` has got out of step. This is far quicker than comparing its state."""
        if drew := random.random() != self.twin.random():
            self.twin.setstate(random.getstate())
        return drew

    def _define(self, source: str) -> None:
        with suppress(Exception):
            exec(compile(source, LENT, "exec"), self.solutions)

    def _held_elsewhere(self, task: str) -> Callable[..., Any]:
        ask = self._judge_function("lent")

        def lent_task(*arguments: Any, **keywords: Any) -> Any:
            outcome = outcome_from_data(ask(task, arguments, keywords))
            return act_out(outcome, arguments, keywords)

        return lent_task

    def _judge_function(self, name: int | str) -> Callable[..., Any]:
        def call_back(*arguments: Any, **keywords: Any) -> Any:
            self.line.send("back", name, plain(list(arguments)), plain(keywords))
            kind, *content = self.serve()
            if kind == "raised":
                raise exception_named(*content)
            return content[0]

        return call_back


def work(reading: int, writing: int, gaps: list[str]) -> None:
    """Serve the judge on these descriptors, and end the process when it hangs up."""
    time.sleep = lambda seconds: None  # A dramatic pause in a game costs nothing.
    random.seed(0)  # The same work earns the same marks on every run.
    # As in Jupyter, the student's modules come after the standard library and before the rest.
    packages = [index for index, path in enumerate(sys.path) if path.endswith("-packages")]
    sys.path.insert(min(packages, default=len(sys.path)), os.getcwd())
    try:
        line = Line(os.fdopen(reading, "rb"), os.fdopen(writing, "wb"))
        line.send("ready", gaps)
        Child(line).serve()
    except Hangup:
        os._exit(0)
    finally:
        os._exit(1)
