"""`hangman mark --from`: put all the sheets' marks in the gradebook, or none of them."""

import textwrap
import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.gradebook.marking import Answer, MarkBook, open_marks
from autograder.gradebook.results import read_results
from autograder.mark.sheet_format import FilledRow, read_sheet
from autograder.model.marks import Mark, answer_digest
from autograder.reports.summary import printable

MAX_PROBLEMS_SHOWN = 50


def take_sheets(course: Course, master: Master, paths: Sequence[Path]) -> list[str]:
    """Returns the lines to print."""
    files = [file for path in paths for file in _sheets_at(path)]
    with open_marks(course, master) as book:
        problems: list[str] = []
        rows = [row for file in files for row in read_sheet(file, book.questions, problems)]
        rows = _on_todays_answers(_without_repeats(rows, problems), course, master)
        return _take(book, rows, problems)


def _sheets_at(path: Path) -> list[Path]:
    files = [path] if path.is_file() else sorted(path.glob("[!.]*.[cC][sS][vV]"))
    if not files:
        raise CourseError(f"There is no sheet at {path}. Check the name after --from.")
    return files


def _without_repeats(rows: list[FilledRow], problems: list[str]) -> list[FilledRow]:
    """A row may come twice, as in a copy of a sheet, if it says the same both times."""
    firsts: dict[tuple[str, ...], FilledRow] = {}
    for row in sorted(rows, key=lambda row: row.score is None):
        mark = row.mark
        key = mark.question, mark.answer, mark.marker if mark.is_second else ""
        first = firsts.setdefault(key, row)
        if row.score is not None and _content(first.mark) != _content(mark):
            problems.append(
                f"{row.place}: it clashes with {first.place}, which marks the same answer "
                "differently. Clear one of them."
            )
    return list(firsts.values())


def _content(mark: Mark) -> object:
    return mark.score, mark.rubric, mark.comment


def _on_todays_answers(rows: list[FilledRow], course: Course, master: Master) -> list[FilledRow]:
    """In release 2's sheets, a manually graded task's answer was only its own notebook's code."""
    tasks = {notebook.name: notebook.outline.tasks for notebook in master.notebooks}
    from_old: dict[tuple[str, str], set[str]] = defaultdict(set)
    current = {}
    for question in (each for each in master.questions if each.about_tasks):
        for standing in read_results(course, master).handed_in:
            answers = standing.result.answers if standing.result else {}
            code = "\n".join(answers.get(task, "") for task in tasks[question.notebook])
            digest = standing.cells[question.id].answer
            from_old[question.id, answer_digest(textwrap.indent(code, "    "))].add(digest)
            current[question.id, digest] = {digest}
    digests = from_old | current
    return [
        row._replace(mark=replace(row.mark, answer=digest))
        for row in rows
        for digest in digests.get((row.mark.question, row.mark.answer)) or [row.mark.answer]
    ]


def _take(book: MarkBook, rows: list[FilledRow], problems: list[str]) -> list[str]:
    corrections, taken = [], []
    with book.transaction():
        answers = {question: book.answers(question) for question in book.questions}
        for row in rows:
            try:
                answer = answers[row.mark.question].get(row.mark.answer)
                if not answer:
                    raise ValueError(
                        "that answer has changed since the sheet was made. Clear this row's "
                        "marks, and mark the new answer on the page or in a new sheet."
                    )
                if mark := _mark_to_save(row, answer):
                    book.save(replace(mark, id=uuid.uuid4().hex))
                    taken.append(mark)
                    if not mark.is_second and not answer.awaits:
                        corrections.append(f"  {row.place}: {answer.score:g} → {row.score:g}")
            except ValueError as problem:
                problems.append(f"{row.place}: {problem}")
        if problems:  # Leaving the transaction this way takes everything back.
            lines = ["No marks were taken. Fix these rows, and run this again:"]
            lines += [f"  {problem}" for problem in problems[:MAX_PROBLEMS_SHOWN]]
            if len(problems) > MAX_PROBLEMS_SHOWN:
                lines.append(f"  and {len(problems) - MAX_PROBLEMS_SHOWN} more.")
            raise CourseError(printable(lines))
    seconds = sum(mark.is_second for mark in taken)
    known = sum(row.score is not None for row in rows) - len(taken)
    return [
        f"Marks taken: {len(taken) - seconds}. Second opinions: {seconds}. "
        f"Already in the gradebook: {known}.",
        *(["These correct what the same marker's sheet said before:"] if corrections else []),
        *corrections,
    ]


def _mark_to_save(row: FilledRow, answer: Answer) -> Mark | None:
    """None if the gradebook has it already. A clash raises `ValueError`."""
    mark, last = row.mark, answer.mark
    words = (mark.comment or "").split()
    if row.score is None:
        if words == answer.comment.split():  # It was exported so.
            return None
        raise ValueError("it has a comment but no mark. Tick an item or give a mark, such as 0.")
    if mark.is_second:
        earlier = [_content(second) for second, _ in answer.seconds if second.marker == mark.marker]
        return None if _content(mark) in earlier else mark
    if not last or answer.awaits:
        return mark
    # A marker may correct their own sheet, as long as nobody has touched that mark since.
    if last.from_sheet and (last.marker, last.comment) == (mark.marker, answer.comment):
        same = (row.score, mark.rubric, mark.comment) == (answer.score, answer.ticks, last.comment)
        return None if same else mark
    if (
        row.score == answer.score
        and words in ([], answer.comment.split())
        and (mark.rubric == answer.ticks or not (mark.rubric and answer.ticks))
    ):
        return None
    differs = "other items or another comment" if row.score == answer.score else f"{row.score:g}"
    raise ValueError(
        f"it clashes with the gradebook. {answer.who_marked}, and this row gives {differs}. "
        "Clear the row to keep that, or change it with `hangman mark`."
    )
