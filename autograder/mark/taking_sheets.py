"""`hangman mark --from`: put all the sheets' marks in the gradebook, or none of them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.gradebook.connection import retry_while_locked
from autograder.mark.answers import Answer
from autograder.mark.book import MarkBook, open_book
from autograder.mark.saves import SAVES, Save
from autograder.mark.saving import record, who_marked, writing
from autograder.mark.sheet_reading import FilledRow, read_sheet
from autograder.reports.summary import printable

MAX_PROBLEMS_SHOWN = 50


def take_sheets(course: Course, master: Master, paths: Sequence[Path]) -> list[str]:
    """Returns the lines to print."""
    files = [
        file for path in paths for file in (sorted(path.glob("*.csv")) if path.is_dir() else [path])
    ]
    if absent := [path for path in files if not path.is_file()] or ([] if files else paths):
        raise CourseError(f"There is no sheet at {absent[0]}. Check the name after --from.")
    with open_book(course, master) as book:
        problems: list[str] = []
        rows = [row for file in files for row in read_sheet(file, book.questions, problems)]
        return _take(book, _without_repeats(rows, problems), problems)


def _without_repeats(rows: list[FilledRow], problems: list[str]) -> list[FilledRow]:
    """A row may come twice, as in a copy of a sheet, if it says the same both times."""
    firsts: dict[tuple[str, ...], FilledRow] = {}
    for row in sorted(rows, key=lambda row: not row.has_mark):
        save = row.save
        key = save.question, save.answer, save.marker if save.is_second else ""
        first = firsts.setdefault(key, row)
        if row.has_mark and _marks(first.save) != _marks(save):
            problems.append(
                f"{row.place}: it clashes with {first.place}, which marks the same answer "
                "differently. Clear one of them."
            )
    return list(firsts.values())


def _marks(save: Save) -> object:
    return save.score, save.rubric, save.comment


@retry_while_locked
def _take(book: MarkBook, rows: list[FilledRow], unreadable: list[str]) -> list[str]:
    problems, corrections, taken = list(unreadable), [], []
    with writing(book) as db:
        answers = {question: book.answers(db, question) for question in book.questions}
        for row in rows:
            try:
                answer = answers[row.save.question].get(row.save.answer)
                if not answer:
                    raise ValueError(
                        "that answer has changed since the sheet was made. Clear this row's "
                        "marks, and mark the new answer on the page or in a new sheet."
                    )
                if save := _news_in(db, book, answer, row):
                    record(db, book, answer, save)
                    taken.append(save)
                    if not save.is_second and not answer.awaits:
                        corrections.append(f"  {row.place}: {answer.score:g} → {save.score:g}")
            except ValueError as problem:
                problems.append(f"{row.place}: {problem}")
        if problems:  # Leaving the transaction this way takes everything back.
            raise CourseError(printable(_refusal(problems)))
    seconds = sum(save.is_second for save in taken)
    known = sum(row.has_mark for row in rows) - len(taken)
    return [
        f"Marks taken: {len(taken) - seconds}. Second opinions: {seconds}. "
        f"Already in the gradebook: {known}.",
        *(["These correct what the same marker's sheet said before:"] if corrections else []),
        *corrections,
    ]


def _news_in(db: Connection, book: MarkBook, answer: Answer, row: FilledRow) -> Save | None:
    """What to save for this row, if anything. A clash raises `ValueError`."""
    save = row.save
    if not row.has_mark:
        if save.comment.split() == answer.comment.split():  # It was exported so.
            return None
        raise ValueError("it has a comment but no mark. Tick an item or give a mark, such as 0.")
    if save.is_second:
        same = SAVES.c.answer == save.answer, SAVES.c.question == save.question
        earlier = book.saves(db, *same, SAVES.c.is_second, SAVES.c.marker == save.marker, most=1)
        return None if earlier and _marks(earlier[0]) == _marks(save) else save
    if answer.score is None:
        return save
    last = book.last_save(db, answer)
    # A marker may correct their own sheet, as long as nobody has touched that mark since.
    if last and last.from_sheet and (last.marker, last.comment) == (save.marker, answer.comment):
        return save if answer.awaits or _marks(last) != _marks(save) else None
    rubric = last.rubric if last else ()
    if (
        save.score == answer.score
        and save.comment.split() in ([], answer.comment.split())
        and (save.rubric == rubric or not (save.rubric and rubric))
    ):
        agreed = replace(save, comment=answer.comment, rubric=save.rubric or rubric)
        return agreed if answer.awaits else None
    differs = "other items or another comment" if save.score == answer.score else f"{save.score:g}"
    raise ValueError(
        f"it clashes with the gradebook. {who_marked(answer, last)}, and this row gives "
        f"{differs}. Clear the row to keep that, or change it with `hangman mark`."
    )


def _refusal(problems: list[str]) -> list[str]:
    lines = ["No marks were taken. Mend these rows, and run this again:"]
    lines += [f"  {problem}" for problem in problems[:MAX_PROBLEMS_SHOWN]]
    more = len(problems) - MAX_PROBLEMS_SHOWN
    return [*lines, f"  and {more} more."] if more > 0 else lines
