"""A marker's sheet: the ids of its rows, and how a filled row is read.

A row that could mean two things is an error.
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from autograder.course.errors import CourseError
from autograder.course.questions import Question, RubricItem, points_earned
from autograder.mark.messages import MAX_COMMENT, MAX_NAME
from autograder.model.marks import Mark, short_digest
from autograder.roster.table import MAX_BYTES, read_table

NEEDED = ("id", "marker", "mark", "comment")  # Columns. We also read "item 1", "item 2" and so on.
TICKS = {"x", "×", "y", "yes", "true", "✓", "✔"}
CROSSES = {"n", "no"}
BLANKS = {"", "-", "false"}  # A column of checkboxes starts out as FALSE.
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[?!]|Err:\d+")


class FilledRow(NamedTuple):
    place: str  # Such as "ann.csv, row 4".
    mark: Mark  # It gets its id when it is saved.
    score: float | None  # Typed, or added up. With None, the row has only a comment.


def row_id(question: Question, digest: str, is_second: bool) -> str:
    """Its last four characters change with the rubric, and show whether it has been mistyped."""
    rubric = [question.points, [[item.text, item.points] for item in question.items]]
    role = "2" if is_second else "1"
    return f"{question.id}/{digest}/{role}{short_digest([question.id, digest, role, rubric])[:4]}"


def read_sheet(
    path: Path, questions: Mapping[str, Question], problems: list[str]
) -> Iterator[FilledRow]:
    """The rows that aren't blank. Each one that can't be read adds to `problems`."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    table = read_table(content, path.name, lambda cells: len({*map(_title, cells)} & {*NEEDED}))
    titles = [_title(cell) for cell in table.header.cells]
    ours = [title for title in titles if title in NEEDED or re.fullmatch(r"item \d+", title)]
    for title in (*NEEDED, *ours):
        if titles.count(title) != 1:
            raise CourseError(
                f'{path.name} needs one column called "{title}", and has {titles.count(title)}. '
                "Keep the titles that `hangman export sheets` wrote."
            )
    # Sorting can move rows above the titles. They are numbered as the spreadsheet numbers them.
    for number, row in enumerate([*table.above, table.header, *table.rows], 1):
        cells = {title: _as_typed(row[titles.index(title)]) for title in ours}
        filled_in = {cells[title].lower() for title in ours if title not in ("id", "marker")}
        if filled_in <= BLANKS or [_title(cell) for cell in cells.values()] == ours:
            continue
        place = f"{path.name}, row {number}"
        try:
            if any(row.cells[len(titles) :]):
                raise ValueError("it has more cells than there are titles. Give each one a title.")
            yield _read_row(place, cells, questions)
        except ValueError as problem:
            problems.append(f"{place}: {problem}")


def _title(cell: str) -> str:
    return " ".join(cell.lower().split())


def _as_typed(cell: str) -> str:
    """Undo `as_text`, which keeps a spreadsheet from finding a formula."""
    cell = re.sub(r"^'(?=\s*[=+\-@\t\r])", "", cell.replace("\r\n", "\n"))
    return re.sub(r"(?<=\n) (?=\"*[=+\-@])", "", cell)


def _read_row(place: str, cells: dict[str, str], questions: Mapping[str, Question]) -> FilledRow:
    id, marker, typed, comment = (cells[title] for title in NEEDED)
    if _title(id) == "id":
        raise ValueError("it has titles in other columns. Keep each sheet in a file of its own.")
    parts = re.fullmatch(r"(.+)/([0-9a-f]+)/([12])[0-9a-f]{4}", id)
    if not parts or parts[1] not in questions:
        raise ValueError(f"its id, {id[:60]!r}, is unknown. Put back the exported one.")
    question, digest, is_second = questions[parts[1]], parts[2], parts[3] == "2"
    if id != row_id(question, digest, is_second):
        raise ValueError(
            f"its id, {id!r}, is unknown. Either it was edited, or the rubric or points of "
            f"{question.heading} have changed. Put back the id, or export new sheets."
        )
    if not 0 < len(marker) <= MAX_NAME:
        raise ValueError(f"it needs its marker's name, in at most {MAX_NAME} characters.")
    if len(comment) > MAX_COMMENT:
        raise ValueError(f"its comment is over {MAX_COMMENT:,} characters. Shorten it.")
    if SPREADSHEET_ERROR.fullmatch(comment):
        raise ValueError(f"its comment has become {comment}. Type it again, after an apostrophe.")
    rubric = _read_ticks(cells, question)
    score = _read_score(typed, rubric, question)
    given = marker, None if rubric else score, rubric, comment, is_second
    return FilledRow(place, Mark("", question.id, digest, *given, from_sheet=True), score)


def _read_ticks(cells: dict[str, str], question: Question) -> tuple[RubricItem, ...]:
    """The ticked rubric, or nothing if all the items' cells are blank."""
    points = {f"item {n}": round(item.points, 2) for n, item in enumerate(question.items, 1)}
    earned = {}
    for title, cell in cells.items():
        if title in NEEDED or cell.lower() in BLANKS:
            continue
        if cell.lower() in CROSSES or _number(cell) == 0:
            earned[title] = False
        elif title not in points:
            raise ValueError(f"{question.heading} has no {title}. Clear that cell.")
        elif cell.lower() in TICKS or _number(cell) == points[title]:
            earned[title] = True
        else:
            raise ValueError(f"{title} holds {cell[:20]!r}. Put an x there, or leave it empty.")
    if not earned:
        return ()
    if lacking := [title for title in points if title not in cells]:  # It may hold a tick.
        raise ValueError(f'its sheet has no column called "{lacking[0]}". Put that title back.')
    return question.ticked([place for place, title in enumerate(points) if earned.get(title)])


def _read_score(cell: str, rubric: tuple[RubricItem, ...], question: Question) -> float | None:
    ticked = points_earned(rubric, question.points) if rubric else None
    if cell.lower() in BLANKS:
        return ticked
    typed = _number(cell)
    if typed is None or typed > question.points:
        raise ValueError(f"its mark is {cell[:20]!r}. Give one from 0 to {question.points:g}.")
    if ticked is not None and typed != ticked:
        raise ValueError(
            f"its mark is {typed:g}, but its items add up to {ticked:g}. Clear one or the other."
        )
    return typed


def _number(cell: str) -> float | None:
    """With a decimal point or a decimal comma."""
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d*[.,]?\d+", cell) else None
