"""What a marker is shown with an answer."""

from collections.abc import Iterator

from sqlalchemy import Connection

from autograder.course.markdown import render
from autograder.course.rubric import points_earned
from autograder.mark.answers import Answer
from autograder.mark.book import MarkBook
from autograder.mark.messages import LastSave, Marks, ShownAnswer
from autograder.mark.saves import Save
from autograder.mark.saving import version_of, who_marked

SECOND_OPINION = (
    "A second opinion. Someone else has marked this, and their mark counts. "
    "The report compares yours with it."
)


def shown(db: Connection, book: MarkBook, answer: Answer, is_second: bool) -> ShownAnswer:
    last = book.last_save(db, answer)
    return ShownAnswer(
        id=answer.digest,
        version=version_of(answer, last),
        is_second=is_second,
        html=render(answer.text or "*There is no answer.*"),
        text=answer.text,
        pictures=book.pictures(db, answer),
        notes=[SECOND_OPINION] if is_second else list(_notes(answer, last)),
        marks=Marks() if is_second else marks_of(book, answer, last),
    )


def marks_of(book: MarkBook, answer: Answer, last: Save | None) -> Marks:
    """What the answer has been given so far."""
    if last:
        return _as_marks(book, last).model_copy(update={"comment": answer.comment})
    # Formgrader has no limits, so these aren't checked until they are saved.
    return Marks.model_construct(ticks=[], score=answer.score, comment=answer.comment)


def as_last_save(book: MarkBook, save: Save) -> LastSave | None:
    if save.question not in book.questions:
        return None
    where = {"question": save.question, "answer": save.answer}
    return LastSave(id=save.id, is_second=save.is_second, marks=_as_marks(book, save), **where)


def _as_marks(book: MarkBook, save: Save) -> Marks:
    """Ticks are matched by their text, as the rubric may have been edited since."""
    question = book.questions[save.question]
    earned = {item.text for item in save.rubric if item.earned}
    ticks = [place for place, item in enumerate(question.items) if item.text in earned]
    adds_up = (
        question.items and points_earned(question.ticked(ticks), question.points) == save.score
    )
    return Marks(ticks=ticks, score=None if adds_up else save.score, comment=save.comment)


def _notes(answer: Answer, last: Save | None) -> Iterator[str]:
    entries = [author.entry for author in answer.authors]
    if len(entries) > 1:
        yield f"{len(entries)} students gave this same answer. It is marked once."
    for old in dict.fromkeys(entry for entry in entries if entry.has_changed):
        comment = f", with the comment “{old.comment}”" if old.comment else ""
        yield f"This changed after it was marked. The old answer got {old.score:g}{comment}."
    if (score := answer.score) is not None:
        waiting = " Saving gives that to those who came later, too." if answer.awaits else ""
        yield f"{who_marked(answer, last)}.{waiting}"
        if apart := sum(not entry.awaits and entry.score != score for entry in entries):
            yield f"Formgrader has a different mark for {apart} of them, which will stay."
