"""The marks and comments that people give, and what they are worth by today's rubric.

A mark belongs to a question and an answer's content. So partners, identical answers and
checkpoints share it with no copying, and regrouping moves none.
"""

import hashlib
import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from autograder.course.master import Master
from autograder.course.questions import Question, RubricItem, points_earned
from autograder.model.attempts import Attempt
from autograder.model.results import Result

FORMGRADER = "Formgrader"  # The marker's name for an edit made there.


@dataclass(frozen=True)
class Mark:
    """One save by a marker. The gradebook stores it, so a new field needs a default."""

    id: str  # Chosen by the sender, so that a save which is sent twice counts once.
    question: str  # Or a task, for a comment on code.
    answer: str  # The answer's digest.
    marker: str
    score: float | None = None  # A typed mark. With None the ticks count, if there is a rubric.
    rubric: tuple[RubricItem, ...] = ()  # As it read then, with the items earned.
    comment: str | None = ""  # None leaves the comment as it was.
    is_second: bool = False  # A second opinion, which changes no mark.
    from_sheet: bool = False
    # The gradebook fills in the rest.
    assignment: str = ""  # Where it was given: perhaps a checkpoint.
    out_of: float | None = None  # The question's points then.
    is_comment_only: bool = False
    only_for: tuple[str, ...] = ()  # Students who get this in place of the answer's own mark.
    only_here: bool = False  # Release 2 let a checkpoint and the whole assignment differ.
    ends_own_for: tuple[str, ...] = ()  # Students who go back to the answer's own mark.
    old_comment: str = ""  # What the marker saw. Other lines of a student's own comment stay.


class Given(NamedTuple):
    """What one student's answer has been given."""

    mark: Mark | None = None
    comment: str | None = None
    is_own: bool = False  # Some of it was for this student, and not for the answer.
    is_old: bool = False  # It was given to an earlier answer, and stands until this is marked.
    recency: int = -1


class History:
    """Every mark on an assignment and its checkpoints, the oldest first."""

    def __init__(self, marks: Iterable[Mark] = ()) -> None:
        self.marks: dict[str, Mark] = {}
        self._on: dict[tuple[str, str], list[tuple[int, Mark]]] = defaultdict(list)
        for mark in marks:
            self.add(mark)

    def add(self, mark: Mark) -> None:
        self._on[mark.question, mark.answer].append((len(self.marks), mark))
        self.marks[mark.id] = mark

    def on(self, question: str, answer: str) -> list[Mark]:
        return [mark for _, mark in self._on.get((question, answer), ())]

    def second_opinions(self, question: str, answer: str) -> list[Mark]:
        """Each marker's latest."""
        return list({m.marker: m for m in self.on(question, answer) if m.is_second}.values())

    def given(self, assignment: str, student: str, question: str, answers: Sequence[str]) -> Given:
        """`answers` are the digests of the student's answer now, and then of their earlier ones."""
        now = self._given(assignment, student, question, answers[0])
        if now.mark or len(answers) == 1:
            return now
        earlier = (self._given(assignment, student, question, answer) for answer in answers[1:])
        old = max(earlier, key=lambda given: (bool(given.mark), given.recency))
        comment = old.comment if now.comment is None else now.comment
        return Given(old.mark, comment, now.is_own, is_old=True)

    def _given(self, assignment: str, student: str, question: str, answer: str) -> Given:
        shared = own = Given()
        for recency, mark in self._on.get((question, answer), ()):
            if mark.is_second or (mark.only_here and mark.assignment != assignment):
                continue
            if student in mark.only_for:
                own = _after(own, mark, recency)
            elif not mark.only_for:
                shared = _after(shared, mark, recency)
                if own.recency >= 0:
                    still_own = None if student in mark.ends_own_for else own.mark
                    own = own._replace(mark=still_own, comment=_with_own_lines(own.comment, mark))
        if not own.mark and own.comment is None:
            return shared
        comment = shared.comment if own.comment is None else own.comment
        return Given(own.mark or shared.mark, comment, True, False, own.recency)


def _after(given: Given, mark: Mark, recency: int) -> Given:
    comment = given.comment if mark.comment is None else mark.comment
    return Given(given.mark if mark.is_comment_only else mark, comment, recency=recency)


def _with_own_lines(own: str | None, mark: Mark) -> str | None:
    """A student's own comment, after a comment on the answer. None if nothing of theirs is left."""
    if own is None or mark.comment is None:
        return own
    lines = mark.comment.splitlines()
    kept = [line for line in own.splitlines() if line not in lines + mark.old_comment.splitlines()]
    return "\n".join(kept + lines) if kept else None


class Worth(NamedTuple):
    score: float | None = None
    ticks: tuple[RubricItem, ...] = ()  # Today's rubric, with the items earned.
    doubt: str = ""  # Why it needs another look, as in "was marked out of 4, and ...".


def worth(mark: Mark | None, question: Question) -> Worth:
    """What the mark comes to by today's rubric and points."""
    if not mark or (mark.score is None and not mark.rubric):
        return Worth()
    ticks, is_reworded = _todays_ticks(mark.rubric, question.items) if mark.rubric else ((), False)
    if mark.score is None and ticks:
        doubt = "was marked before its rubric was reworded or got a new item" * is_reworded
        return Worth(points_earned(ticks, question.points), ticks, doubt)
    score = points_earned(mark.rubric, mark.out_of or 0) if mark.score is None else mark.score
    return Worth(score, ticks, doubt_about_points(score, mark.out_of, question.points))


def doubt_about_points(score: float, out_of: float | None, points: float) -> str:
    """Nobody can add up a typed mark again, so it needs a look when its points change."""
    if score > points:
        return f"has a mark of {score:g}, and the most is now {points:g}"
    if score and out_of not in (None, points):
        return f"was given {score:g} out of {out_of:g}, and is now worth {points:g}"
    return ""


@lru_cache(1024)  # A class has only a few different sets of ticks.
def _todays_ticks(
    then: tuple[RubricItem, ...], now: tuple[RubricItem, ...]
) -> tuple[tuple[RubricItem, ...], bool]:
    """Today's items with their ticks, and whether any has words that the marker never saw.

    Items are matched by their words. If as many are left on each side, they were reworded, and
    keep their ticks in order.
    """
    left = list(then)
    earned: list[bool | None] = []
    for item in now:
        same = next((old for old in left if old.text == item.text), None)
        same = same or next((old for old in left if _words(old.text) == _words(item.text)), None)
        earned.append(same.earned if same else None)
        if same:
            left.remove(same)
    reworded = iter(left if len(left) == earned.count(None) else ())
    ticks = tuple(
        replace(item, earned=next(reworded, item).earned if tick is None else tick)
        for item, tick in zip(now, earned, strict=True)
    )
    return ticks, None in earned


def _words(text: str) -> list[str]:
    """Without case, emphasis and full stops."""
    return re.sub(r"[*`.,;:]", "", text).casefold().split()


def digests_in(
    master: Master, attempt: Attempt, result: Result, earlier: Sequence[Attempt]
) -> dict[str, tuple[str, ...]]:
    """For each task and question: the digest of this attempt's answer, then the earlier ones.

    Strangers often leave the same question blank, or write the same short code. So a mark on
    those belongs to the author's work alone.
    """
    private = short_digest([master.name, attempt.author])
    digests: dict[str, tuple[str, ...]] = dict.fromkeys(master.tasks, (private,))
    for question in master.questions:
        text = question.answer_in(result.answers)
        now = answer_digest(text) if text else private
        old = [digest for each in earlier for digest in each.answers.get(question.id, ())]
        digests[question.id] = tuple(dict.fromkeys([now, *old]))
    return digests


def answer_digest(text: str) -> str:
    """Blank lines, and spaces at the end of a line, make no difference."""
    lines = unicodedata.normalize("NFC", text).splitlines()
    return short_digest([line.rstrip() for line in lines if line.strip()])


def short_digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]
