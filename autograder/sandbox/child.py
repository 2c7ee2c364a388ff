"""The child: holds one student's code, and runs it as the judge asks."""

import inspect
import os
import random
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from autograder.sandbox.wire import (
    Channel,
    Hangup,
    act_out,
    exception_named,
    outcome_from_data,
    outcome_to_data,
    problem_to_data,
)
from hangman_lab.checks.attempt import Typist, attempt, problem_from
from hangman_lab.checks.failure import CheckFailed
from hangman_lab.checks.own_code import LENT
from hangman_lab.checks.plain import plain
from hangman_lab.checks.quiet import compiled, failure_of
from hangman_lab.checks.report import MAX_STEPS, Report
from hangman_lab.checks.setting import checking
from hangman_lab.checks.tracer import Tracer
from hangman_lab.notebooks.names import Statement
from hangman_lab.notebooks.program import Program
from hangman_lab.outline import outline_from_json

CLOCK = time.process_time  # A busy machine must not change a score.
REQUESTS = ("run", "call", "explain")
CELL_FILE = compiled("").co_filename
DAY_SECONDS = 86_400
_FRESH_SEEDS = random.Random(0)  # Takes the place of the system's own randomness.


class Child:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.program = Program(CLOCK, lambda *running: channel.send("running", *running))
        self.solutions: dict[str, Any] = {"__name__": "__main__"}  # The lent code's globals.
        self.in_step = random.Random(0)  # A copy of `random`, to tell when a call draws from it.

    def serve(self) -> list[Any]:
        """Carry out requests until the judge sends something else, and return that."""
        while True:
            kind, *content = self.channel.receive()
            if kind not in REQUESTS:
                return [kind, *content]
            self.channel.send("done", getattr(self, kind)(*content))

    def run(
        self,
        statements: list[Any],
        tasks: list[str],
        too_slow: list[str],
        lent: list[str],
        solutions: list[str],
    ) -> Any:
        """Go on with the program. A `lent` task is in `solutions`, or else in another child."""
        program = self.program
        program.expect({task: f"{task} wasn't in what was handed in." for task in tasks})
        program.too_slow.update(too_slow)
        for source in solutions:
            with suppress(Exception):
                exec(compile(source, LENT, "exec"), self.solutions)
        program.lend({task: self._lent(task) for task in lent})
        program.run(
            Statement(source, frozenset(binds), kind=kind, line=line, cell=cell, notebook=notebook)
            for source, binds, kind, line, cell, notebook in statements
        )
        self.in_step.setstate(random.getstate())
        failures, program.failures = program.failures, []
        return [[source, problem_to_data(problem)] for source, problem in failures]

    def call(
        self,
        task: str,
        arguments: list[Any],
        keywords: dict[str, Any],
        functions: list[int | str],
        typing: list[str] | None,
        seconds: float,
        traced: bool,
        seed: str | None,
    ) -> Any:
        """`input` takes its answers from `typing` or, if that is None, asks the judge each time."""
        for place in functions:  # These arguments are functions of the judge's.
            given: Any = keywords if isinstance(place, str) else arguments
            given[place] = self._judge_function(place)
        function: Any = self.program.names.get(task)
        typist, tracer = Typist(typing or []), Tracer() if traced else None
        keyboard = self._judge_function("keyboard") if typing is None else typist
        self._seed(seed)
        did = attempt(function, arguments, keywords, keyboard, seconds, CLOCK, tracer)
        did.random = self._has_drawn()
        trace = Report("wrong", "", trace=tracer.steps[:MAX_STEPS]).to_data() if tracer else None
        return [outcome_to_data(did, [arguments, keywords]), typist.screens, trace]

    def explain(
        self, source: str, headline: str | None, outline: str, seconds: float, seed: str | None
    ) -> Any:
        """Run a visible test as the notebook would. If it fails, give a report with `headline`."""
        self._seed(seed)
        how = {"clock": CLOCK, "seconds": seconds, "explains": bool(headline)}
        with checking(outline=outline_from_json(outline), **how):
            failure = failure_of(source, self.program.names)
        return report_of(failure, source, headline).to_data() if failure and headline else None

    def _seed(self, seed: str | None) -> None:
        if seed is not None:
            _FRESH_SEEDS.seed(f"after {seed}")
            random.seed(seed)
            self.in_step.seed(seed)

    def _has_drawn(self) -> bool:
        """Whether `random` has got out of step. This is far quicker than comparing its state."""
        if has_drawn := random.random() != self.in_step.random():
            self.in_step.setstate(random.getstate())
        return has_drawn

    def _lent(self, task: str) -> Callable[..., Any]:
        if task in self.solutions:
            return _fitting_any_call(self.solutions[task])
        ask = self._judge_function("lent")

        def held_elsewhere(*arguments: Any, **keywords: Any) -> Any:
            outcome = outcome_from_data(ask(task, arguments, keywords), [arguments, keywords])
            return act_out(outcome, arguments, keywords)

        return held_elsewhere

    def _judge_function(self, name: int | str) -> Callable[..., Any]:
        def call_back(*arguments: Any, **keywords: Any) -> Any:
            self.channel.send("back", name, plain(list(arguments)), plain(keywords))
            kind, *content = self.serve()
            if kind == "raised":
                raise exception_named(*content)
            return content[0]

        return call_back


def report_of(error: BaseException, source: str, headline: str) -> Report:
    """For a `check` or a plain `assert`. `source` is the failed cell, compiled as CELL_FILE."""
    if isinstance(error, CheckFailed):
        return error.report
    steps = traceback.walk_tb(error.__traceback__)
    numbers = [number for frame, number in steps if frame.f_code.co_filename == CELL_FILE]
    lines = [source.split("\n")[numbers[0] - 1].strip()] if numbers else []
    return Report("wrong", "\n  ".join([headline, *lines, *str(problem_from(error)).splitlines()]))


def _fitting_any_call(solution: Callable[..., Any]) -> Callable[..., Any]:
    """The student's other tasks may call theirs with an extra or a renamed parameter."""
    signature = inspect.signature(solution)
    names = set(signature.parameters)

    def lent(*arguments: Any, **keywords: Any) -> Any:
        try:
            if keywords or len(arguments) > len(names):
                signature.bind(*arguments, **keywords)
        except TypeError:
            others = [keywords.pop(name) for name in [*keywords] if name not in names]
            arguments = (*arguments, *others)[: len(names) - len(keywords)]
        return solution(*arguments, **keywords)

    return lent


def _make_random_repeatable() -> None:
    """The same work earns the same marks on every run, even after `random.seed(time.time())`."""
    real_seed = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        is_fresh = a is None or _is_the_time(a)
        real_seed(self, _FRESH_SEEDS.getrandbits(64) if is_fresh else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    vars(random).update(seed=vars(random)["_inst"].seed, _urandom=_FRESH_SEEDS.randbytes)
    vars(os).update(urandom=_FRESH_SEEDS.randbytes)
    random.seed()


def _is_the_time(seed: object) -> bool:
    """Whether this is within a day of now, in seconds, milliseconds or a smaller unit."""
    earliest, latest = time.time() - DAY_SECONDS, time.time() + DAY_SECONDS
    units = (1, 1e3, 1e6, 1e9) if isinstance(seed, (int, float)) else ()
    return any(earliest * unit < seed < latest * unit for unit in units)  # type: ignore[operator]


def work(reading: int, writing: int, gaps: list[str]) -> None:
    """Serve the judge on these descriptors, and end the process when it hangs up."""
    time.sleep = lambda seconds: None  # A dramatic pause in a game costs nothing.
    _make_random_repeatable()
    # As in Jupyter, the student's modules come after the standard library and before the rest.
    packages = [index for index, path in enumerate(sys.path) if path.endswith("-packages")]
    sys.path.insert(min(packages, default=len(sys.path)), os.getcwd())
    try:
        channel = Channel(os.fdopen(reading, "rb"), os.fdopen(writing, "wb"))
        channel.send("ready", gaps)
        Child(channel).serve()
    except Hangup:
        os._exit(0)
    finally:
        os._exit(1)
