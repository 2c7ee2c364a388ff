"""The child: holds one student's code, and calls it when the judge asks."""

import os
import random
import sys
import time
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path
from typing import Any

from autograder.sandbox.wire import Hangup, Line, exception_named
from hangman_lab.checks.attempt import attempt
from hangman_lab.checks.plain import plain
from hangman_lab.lab import using_labs_of
from hangman_lab.notebooks import program
from hangman_lab.notebooks.names import Statement

CLOCK = time.process_time  # A busy machine must not change a score.


class Child:
    def __init__(self, line: Line) -> None:
        self.line = line
        self.names: dict[str, Any] = {}

    def serve(self) -> list[Any]:
        """Carry out requests until the judge sends something else, and return that."""
        while True:
            kind, *content = self.line.receive()
            if kind not in ("load", "call"):
                return [kind, *content]
            self.line.send("done", (self.load if kind == "load" else self.call)(*content))

    def load(self, notebooks: dict[str, list[Any]], missing: dict[str, str]) -> Any:
        random.seed(0)  # The same work earns the same marks on every run.
        statements = {name: [Statement(*s) for s in notebooks[name]] for name in notebooks}
        self.names, failures = program.run(
            statements, missing, self._judge_function("may_run"), CLOCK
        )
        return [[source, list(astuple(problem))] for source, problem in failures]

    def call(
        self,
        task: str,
        arguments: list[Any],
        keywords: dict[str, Any],
        functions: list[int | str],
        seconds: float,
    ) -> Any:
        for place in functions:  # These arguments are functions of the judge's.
            given: Any = keywords if isinstance(place, str) else arguments
            given[place] = self._judge_function(place)
        keyboard = self._judge_function("keyboard")
        did = attempt(self.names[task], arguments, keywords, keyboard, seconds, CLOCK)
        problem = list(astuple(did.problem)) if did.problem else None
        return [did.value, did.arguments, did.keywords, did.printed, problem]

    def _judge_function(self, name: int | str) -> Callable[..., Any]:
        def call_back(*arguments: Any, **keywords: Any) -> Any:
            self.line.send("back", name, plain(list(arguments)), plain(keywords))
            kind, *content = self.serve()
            if kind == "raised":
                raise exception_named(*content)
            return content[0]

        return call_back


def work(reading: int, writing: int) -> None:
    """Serve the judge on these descriptors, and end the process when it hangs up."""
    time.sleep = lambda seconds: None  # A dramatic pause in a game costs nothing.
    sys.path.append(os.getcwd())  # For the student's own .py files.
    try:
        with using_labs_of(Path.cwd()):
            Child(Line(os.fdopen(reading, "rb"), os.fdopen(writing, "wb"))).serve()
    except Hangup:
        os._exit(0)
    finally:
        os._exit(1)
