"""What the marking page and its server send to each other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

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

Json = dict[str, Any]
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


class SeenItem(BaseModel):
    text: str
    points: Points


class Saving(Seat):
    id: Id
    version: Id
    marks: Form
    rubric: list[SeenItem] | None = None  # As the page showed it. It may have been edited since.

    def as_mark(self, question: Question) -> Mark:
        form = self.marks
        seen: Sequence[Any] = question.items if self.rubric is None else self.rubric
        rubric = tuple(RubricItem(i.text, i.points, n in form.ticks) for n, i in enumerate(seen))
        if not set(form.ticks) <= set(range(len(rubric))):
            raise CourseError("Not saved: the rubric has changed. Reload this page.")
        if (form.score or 0) > question.points:
            raise CourseError(f"Not saved: the mark must be from 0 to {question.points:g}.")
        if form.score and not form.ticks:  # A typed mark says nothing about the items.
            rubric = ()
        where = question.id, self.answer or ""
        return Mark(self.id, *where, self.marker, form.score, rubric, form.comment, self.is_second)


class Undoing(Seat):
    id: Id


class Finding(Seat):
    query: Annotated[str, StringConstraints(max_length=MAX_QUERY)]


def shown_answer(answer: Answer, is_second: bool) -> Json:
    """It names no student, and for a second opinion it hides the first mark."""
    is_added_up = answer.mark and answer.mark.score is None and answer.ticks
    given = _filled_form(answer.ticks, None if is_added_up else answer.score, answer.comment)
    return {
        "id": answer.digest,
        "version": answer.version,
        "is_second": is_second,
        "needs_mark": is_second or answer.awaits,  # If not, only a change needs saving.
        "html": render(answer.text or "*There is no answer.*"),
        "text": answer.text,
        "pictures": answer.pictures,
        "notes": [SECOND_OPINION] if is_second else list(_notes(answer)),
        "marks": Form() if is_second else given,
    }


def shown_save(mark: Mark) -> Json:
    """What the page needs to undo a mark, and to turn it back into a draft."""
    return {
        "id": mark.id,
        "question": mark.question,
        "answer": mark.answer,
        "is_second": mark.is_second,
        "marks": _filled_form(mark.rubric, mark.score, mark.comment or ""),
        "rubric": mark.rubric,
    }


def comments_in(history: Sequence[Mark]) -> list[str]:
    """Each line of these marks' comments, the commonest first."""
    lines = (line.strip() for mark in history for line in (mark.comment or "").splitlines())
    return [line for line, _ in Counter(filter(None, lines)).most_common()]


def _filled_form(items: Sequence[RubricItem], typed: float | None, comment: str) -> Json:
    """It isn't a `Form`, as a mark or comment from Formgrader may be outside our limits."""
    ticks = [place for place, item in enumerate(items) if item.earned]
    score = 0 if items and not ticks and typed is None else typed
    return {"ticks": ticks, "score": score, "comment": comment}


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
