"""One case of a check: a call, what it should do, and what it did."""

import random
import re
import tempfile
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from hangman_lab.checks.attempt import NoMoreInput, Outcome, RemoteFunction, Typist, attempt
from hangman_lab.checks.plain import matches, plain, same_type
from hangman_lab.checks.setting import current
from hangman_lab.checks.showing import show, show_call
from hangman_lab.checks.steps import Step
from hangman_lab.checks.tracer import Tracer

ANYTHING: Any = object()
LINE_WIDTH = 80
RANDOM_RUNS, RANDOM_GAMES = 6, 2  # A game is slow, and its checks repeat it where that matters.

# Whether a case fails if its arguments change. With "only", its result need not be right.
Unchanged = bool | Literal["only"]
TryAgain = Callable[..., "Case | None"]  # See `findings.Replays`.


class NoPointGoingOn(Exception):
    """A case has failed in a way that would only spoil the rest of its check."""


@dataclass(frozen=True)
class Mistake:
    """A kind of mistake. Both texts are fixed: they reach students even for a hidden case."""

    kind: str
    hint: str
    # Earlier tasks that would do this job. The student is told if theirs passes and isn't called.
    helpers: tuple[str, ...] = ()


WRONG_TYPE = Mistake("wrong type", "What does the task say that the function returns?")
CHANGES_ARGUMENT = Mistake(
    "changes its argument",
    "The caller's own data has changed. Are you working on a copy, or on a second name for the "
    "same thing?",
)
BAD_WORDS = Mistake("words break the rules", "What does the docstring ask of your words?")


@dataclass
class Case:
    task: str
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    expected: Any
    typing: Sequence[str] | None
    unfinished: bool = False  # The game is stopped when it asks for more than `typing`.
    outcome: Outcome = field(default_factory=Outcome)
    screens: list[str] = field(default_factory=list)  # Shown before each `input`, and at the end.
    wrong_turn: int | None = None  # The screen that the complaint is about, if it is about one.
    faulty_screens: list[str] | None = None  # The same, as labs copied from release 2 give it.
    should: Callable[[], dict[int, str]] = dict  # Gives what each turn should be, if that is known.
    experiments: Callable[[TryAgain], list[str]] | None = None  # They give findings on a failure.
    complaint: list[str] = field(default_factory=list)  # Empty while the case passes.
    mistake: Mistake | None = None  # Set when `require` knows it; else it is diagnosed.
    named: dict[str, Any] = field(default_factory=dict)  # The arguments, by the task's own names.
    unchanged: Unchanged = False
    loose: bool = False  # As for `matches`.
    suspected: Mistake | None = None  # The mistake that this case is there to catch.
    steps: list[Step] = field(default_factory=list)

    def __getattr__(self, name: str) -> Any:
        """An argument by its name, as in `case.secret`."""
        if name in vars(self).get("named", ()):
            return self.named[name]
        raise AttributeError(f"This case has no argument called {name}.")

    @property
    def got(self) -> Any:
        return self.outcome.value

    @property
    def wrong_result(self) -> bool:
        compared = not self.outcome.problem and self.expected is not ANYTHING
        return compared and not matches(self.got, self.expected, self.loose)

    @property
    def untyped(self) -> list[str]:
        """The inputs that the function never asked for."""
        return list(self.typing or ())[len(self.screens) - 1 :]

    @property
    def last_turn(self) -> int:
        """How many inputs the function took."""
        return len(self.typing or ()) - len(self.untyped)

    @property
    def faulty_turn(self) -> int:
        return self.last_turn if self.wrong_turn is None else self.wrong_turn

    @property
    def asked_too_often(self) -> bool:
        return bool(self.outcome.problem and self.outcome.problem.kind == NoMoreInput.__name__)

    @property
    def changed_arguments(self) -> bool:
        before = plain([list(self.arguments), self.keywords])
        after = [self.outcome.arguments, self.outcome.keywords]
        return not self.outcome.problem and not self.unfinished and before != after

    @property
    def wrong_value_only(self) -> bool:
        """Whether it failed only by returning a wrong value, of a type that the task may return."""
        return (
            self.wrong_result
            and self.got is not None
            and not self.untyped
            and (self.expected is None or same_type(self.got, self.expected))
        )

    @property
    def size(self) -> int:
        return len(self.call) + len(self.typing or ())

    @property
    def call(self) -> str:
        return show_call(self.task, self.arguments, self.keywords)

    def require(self, condition: object, complaint: str, mistake: Mistake | None = None) -> "Case":
        """Fail this case with `complaint` unless `condition` holds. The first complaint stands."""
        if not condition and not self.complaint:
            self.complaint, self.mistake = complaint.splitlines(), mistake
        return self

    def require_type(self, *kinds: type) -> Any:
        """Return the result. If it has none of these types, fail and end the check."""
        complaint = f"It should return a {kinds[0].__name__}, but gave {show(self.got)}"
        mistake = None if self.got is None else WRONG_TYPE
        if self.require(isinstance(self.got, kinds), complaint, mistake).complaint:
            raise NoPointGoingOn
        return self.got

    def require_words(self, words: Any = ANYTHING) -> list[str]:
        """Return the word list that the student invented. If it isn't one, end the check."""
        words = self.require_type(list, tuple, set) if words is ANYTHING else words
        listed = list(words) if isinstance(words, (list, tuple, set)) else []
        tidy = all(isinstance(word, str) and re.fullmatch("[a-z]+", word) for word in listed)
        complaint = f"We need a list of lower-case words, not {show(words)}"
        self.require(listed and tidy, complaint, BAD_WORDS)
        if not self.complaint:
            lengths = set(map(len, listed))
            self.require(len(lengths) == 1, "The words must all have one length.", BAD_WORDS)
            self.require(len(set(listed)) == len(listed), "A word is there twice.", BAD_WORDS)
        if self.complaint:
            raise NoPointGoingOn
        return listed

    def run(self, function: Callable[..., Any], traced: bool = False) -> None:
        """Make the call. One that draws at random is made several times, so luck can't pass it."""
        repeatable = self.expected is not ANYTHING and not any(map(callable, self.arguments))
        runs = RANDOM_RUNS if self.typing is None else RANDOM_GAMES
        for _ in range(runs if repeatable else 1):
            self._call(function, Tracer() if traced else None)
            self._judge()
            if self.complaint or not self.outcome.random:
                break

    def _call(self, function: Callable[..., Any], tracer: Tracer | None) -> None:
        typist, setting = Typist(self.typing or ()), current()
        dice = None if isinstance(function, RemoteFunction) else random.getstate()
        self.outcome = attempt(
            function,
            self.arguments,
            self.keywords,
            typist,
            setting.seconds,
            setting.clock,
            tracer,
        )
        if dice:
            self.outcome.random = random.getstate() != dice
        self.screens = [*typist.screens, self.outcome.printed]
        self.steps = tracer.steps if tracer else []
        if self.unfinished and self.asked_too_often:
            self.outcome.problem = None

    def _judge(self) -> None:
        if self.outcome.problem:
            self.require(False, str(self.outcome.problem))
        if self.untyped:
            self.require(False, f"It ended early, and never asked for {show(self.untyped)}.")
        # Where only the arguments count, the function must still do something, to earn the mark.
        excused = self.unchanged == "only" and (self.wrong_value_only or self.changed_arguments)
        if self.wrong_result and not excused:
            self.require(False, _difference(self.expected, self.got))
        if self.unchanged and self.changed_arguments:
            after = show_call("", self.outcome.arguments, self.outcome.keywords)[1:-1]
            right = self.expected is not ANYTHING and not self.wrong_result
            lead = "The result is right, but the arguments" if right else "The arguments"
            self.require(False, f"{lead} changed to\n{after}", CHANGES_ARGUMENT)


def _difference(expected: Any, got: Any) -> str:
    """The two values, one above the other. Of long dictionaries, the first entry that differs."""
    where = ""
    if isinstance(expected, dict) and isinstance(got, dict) and len(show(expected)) > LINE_WIDTH:
        for key in expected:
            if key in got and not matches(got[key], expected[key]):
                where, expected, got = f"for the key {show(key)},\n", expected[key], got[key]
                break
    return f"{where}expected  {show(expected)}\ngot       {show(got)}"


class FileHolding(str):
    """The path of a temporary file, which a check's message shows by its text."""

    text: str

    def __repr__(self) -> str:
        return f"file_holding({show(self.text)})"


def file_holding(text: str) -> FileHolding:
    """Write `text` to a temporary file for one case, and return its path."""
    with tempfile.NamedTemporaryFile(suffix=".txt", delete=False) as file:
        file.write(text.encode("utf-8"))
    path = FileHolding(file.name)
    path.text = text
    weakref.finalize(path, _remove, file.name)
    return path


def _remove(path: str) -> None:
    with suppress(OSError):  # This can run at any moment, even while the files are guarded.
        Path(path).unlink()
