"""`hangman export sheets`: share the unmarked answers among markers who work in a spreadsheet."""

import csv
import io
import math
import re
from itertools import groupby
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.course.questions import Question
from autograder.gradebook.marking import Answer, open_marks
from autograder.mark.claims import SECOND_OPINIONS
from autograder.mark.messages import MAX_NAME
from autograder.mark.sheet_format import row_id
from autograder.reports.pages import PAGES, as_text, number

GUIDE = "guide.html"
MAX_CELL = 30_000  # Excel's limit is 32,767 characters.
ANSWERS_FOR_A_SECOND_OPINION = 5  # A small share gets fewer than SECOND_OPINIONS.

Share = list[tuple[Answer, bool]]  # A sheet's answers, and whether each is for a second opinion.


def export(course: Course, master: Master, out: Path, markers: str | None) -> str:
    names = _read_names(markers)
    with open_marks(course, master) as book:
        answers = [a for id in book.questions for a in book.answers(id).values() if a.awaits]
    if not answers:
        raise CourseError(f"Every written answer of {master.name} is marked. No sheet was written.")
    shares = {name: _share(answers, place, len(names)) for place, name in enumerate(names)}
    shares = {name: share for name, share in shares.items() if share}
    sheets = {out / f"{name}.csv": _csv(name, shares[name], book.questions) for name in shares}
    for path, content in sheets.items():
        if path.exists() and path.read_bytes() != content:
            raise CourseError(f"{path} exists, and may hold marks. Give another --out.")
    too_rich = [answer for answer in answers if answer.pictures or len(answer.text) > MAX_CELL]
    files = course.support_files(master.assignment)
    guide = PAGES.get_template(GUIDE).render(master=master, files=files, too_rich=too_rich)
    write_whole(out / GUIDE, guide)
    for path, content in sheets.items():
        write_whole(path, content)
    counts = ", ".join(f"{name}.csv ({len(share)} rows)" for name, share in shares.items())
    return (
        f"{len(answers)} answers are shared out in {out}: {counts}.\n"
        f"Send each marker their sheet and {GUIDE}, which holds the model answers.\n"
        f"When the sheets come back, run: hangman mark {master.name} --from {out}"
    )


def _read_names(markers: str | None) -> list[str]:
    names = [name.strip() for name in (markers or "").split(",") if name.strip()]
    if not names:
        raise CourseError("Say who marks, as in --markers ann,bo")
    for name in names:
        if not re.fullmatch(rf"\w[\w .'-]{{0,{MAX_NAME - 1}}}", name):
            raise CourseError(
                f"The marker {name!r} can't name a file. Use up to {MAX_NAME} letters and digits."
            )
        if [other.casefold() for other in names].count(name.casefold()) > 1:
            raise CourseError(f"--markers has {name!r} twice. Give each marker their own name.")
    return names


def _share(answers: list[Answer], place: int, markers: int) -> Share:
    """The marker at this place gets an equal share, and a few of the next marker's answers."""
    numbers = range(len(answers))
    neighbours = numbers[(place + 1) % markers :: markers] if markers > 1 else ()
    seconds = []
    for _, group in groupby(neighbours, key=lambda n: answers[n].question):
        theirs = list(group)
        count = min(SECOND_OPINIONS, math.ceil(len(theirs) / ANSWERS_FOR_A_SECOND_OPINION))
        seconds += theirs[:count]
    return [(answers[n], n in seconds) for n in sorted([*numbers[place::markers], *seconds])]


def _csv(marker: str, share: Share, questions: dict[str, Question]) -> bytes:
    most_items = max(len(questions[answer.question].items) for answer, _ in share)
    items = [f"item {n + 1}" for n in range(most_items)]
    titles = ["id", "marker", "question", "answer", *items, "mark", "out of", "comment", "rubric"]
    text = io.StringIO()
    table = csv.DictWriter(text, titles)
    table.writeheader()
    for answer, is_second in share:
        question = questions[answer.question]
        rest = f"… (The whole answer is in {GUIDE}.)" if len(answer.text) > MAX_CELL else ""
        listed = [f"{n}. {i.text} ({number(i.points)})" for n, i in enumerate(question.items, 1)]
        cells = {
            "id": row_id(question, answer.digest, is_second),
            "marker": marker,
            "question": question.heading,
            "answer": answer.text[:MAX_CELL].replace("\0", "") + rest,
            "out of": number(question.points),
            "comment": "" if is_second else answer.comment,
            "rubric": "\n".join(listed) or question.rubric,
        }
        table.writerow({title: as_text(cell) for title, cell in cells.items()})
    return text.getvalue().encode("utf-8-sig", "replace")  # Excel needs the byte order mark.
