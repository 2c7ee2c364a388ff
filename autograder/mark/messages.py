"""What the marking page and its server send to each other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from autograder.course.errors import CourseError
from autograder.course.markdown import render
from autograder.course.questions import Question, RubricItem
from autograder.gradebook.marking import Answer
from autograder.model.marks import Mark

MAX_COMMENT, MAX_NAME, MAX_QUERY = 5000, 60, 200  # Characters.
SECOND_OPINION = (
    "A second opinion. Someone else has marked this, and their mark counts. "
    "The report compares yours with it."
)

Id = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{1,32}$")]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME)]
Points = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Seat(BaseModel):
    """Who asks, from which browser tab, and about what."""

    tab: Id
    marker: Name
    question: str
    answer: Id | None = None
    is_second: bool = False
    skipped: list[Id] = []
    take_over: bool = False  # Show this answer even if someone else has it open.


class Form(BaseModel):
    """What the marker fills in."""

    ticks: list[int] = []  # The places of the rubric's items.
    score: Points | None = None  # With None, the ticks decide.
    comment: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_COMMENT)] = ""

    @classmethod
    def showing(cls, items: Sequence[RubricItem], typed: float | None, comment: str) -> "Form":
        ticks = [place for place, item in enumerate(items) if item.earned]
        score = 0 if items and not ticks and typed is None else typed
        # Formgrader has no limits, so these values aren't checked until they are saved.
        return cls.model_construct(ticks=ticks, score=score, comment=comment)

    @classmethod
    def of(cls, answer: Answer) -> "Form":
        """What the answer has been given so far."""
        by_ticks = answer.mark and answer.mark.score is None and answer.ticks
        return cls.showing(answer.ticks, None if by_ticks else answer.score, answer.comment)


class SeenItem(BaseModel):
    text: str
    points: Points


class Saving(Seat):
    id: Id
    version: Id
    marks: Form
    rubric: list[SeenItem] | None = None  # As the page showed it. It may have been edited since.

    def as_mark(self, question: Question) -> Mark:
        form, seen = self.marks, question.items
        if self.rubric is not None:
            seen = tuple(RubricItem(item.text, item.points) for item in self.rubric)
        if not set(form.ticks) <= set(range(len(seen))):
            raise CourseError("Not saved: the rubric has changed. Reload this page.")
        if (form.score or 0) > question.points:
            raise CourseError(f"Not saved: the mark must be from 0 to {question.points:g}.")
        rubric = tuple(replace(item, earned=n in form.ticks) for n, item in enumerate(seen))
        if form.score and not form.ticks:  # A typed mark says nothing about the items.
            rubric = ()
        where = question.id, self.answer or ""
        return Mark(self.id, *where, self.marker, form.score, rubric, form.comment, self.is_second)


class Undoing(Seat):
    id: Id


class Finding(Seat):
    query: Annotated[str, StringConstraints(max_length=MAX_QUERY)]


class Progress(BaseModel):
    marked: int
    total: int
    others: list[str]  # Who else is marking this question now.


class ShownAnswer(BaseModel):
    """It names no student."""

    id: str
    version: str
    is_second: bool
    needs_mark: bool  # If not, there is nothing to save until the marker changes something.
    html: str
    text: str
    pictures: list[str]
    notes: list[str]
    marks: Form

    @classmethod
    def of(cls, answer: Answer, pictures: list[str], is_second: bool) -> "ShownAnswer":
        return cls(
            id=answer.digest,
            version=answer.version,
            is_second=is_second,
            needs_mark=is_second or answer.awaits,
            html=render(answer.text or "*There is no answer.*"),
            text=answer.text,
            pictures=pictures,
            notes=[SECOND_OPINION] if is_second else list(_notes(answer)),
            marks=Form() if is_second else Form.of(answer),
        )


class LastSave(BaseModel):
    id: str
    question: str
    answer: str
    is_second: bool
    marks: Form
    rubric: tuple[RubricItem, ...]  # The one that its ticks were for.

    @classmethod
    def of(cls, mark: Mark) -> "LastSave":
        form = Form.showing(mark.rubric, mark.score, mark.comment or "")
        return cls(**vars(mark), marks=form)


class View(BaseModel):
    answer: ShownAnswer | None  # None when this question has no more for this marker.
    progress: Progress
    comments: list[str]  # To use again.
    last_save: LastSave | None  # What this marker would undo.
    edition: str  # It changes with the questions and rubrics, and the page then reloads.


def comments_in(history: Sequence[Mark]) -> list[str]:
    """Each line of these marks' comments, the commonest first."""
    lines = (line.strip() for mark in history for line in (mark.comment or "").splitlines())
    return [line for line, _ in Counter(filter(None, lines)).most_common()]


def _notes(answer: Answer) -> Iterator[str]:
    if len(answer.students) > 1:
        yield f"{len(answer.students)} students gave this same answer. It is marked once."
    yield from answer.doubts
    if answer.mark:
        yield f"{answer.who_marked}."
    for second, score in answer.seconds:
        ticks = [str(n) for n, item in enumerate(second.rubric, 1) if item.earned]
        items = f" (ticked {', '.join(ticks)})" if ticks else ""
        comment = f" “{second.comment}”" if second.comment else ""
        yield f"Second opinion: {second.marker} gave it {score:g}{items}.{comment}"
    if answer.apart:
        yield f"Formgrader has a different mark for {len(answer.apart)} of them, which will stay."
