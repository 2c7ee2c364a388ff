"""A marker's sheet: its columns, the ids of its rows, and how a filled row is read.

A row that could mean two things is an error.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.questions import Question, RubricItem, points_earned
from autograder.mark.messages import MAX_COMMENT, MAX_NAME
from autograder.model.marks import Mark, short_digest
from autograder.roster.table import MAX_BYTES, read_table

ID, MARKER, QUESTION, ANSWER = "id", "marker", "question", "answer"
MARK, OUT_OF, COMMENT, RUBRIC = "mark", "out of", "comment", "rubric"
ITEM = re.compile(r"item (\d+)")
NEEDED = (ID, MARKER, MARK, COMMENT)
TICKS = {"x", "×", "y", "yes", "true", "✓", "✔"}
CROSSES = {"n", "no"}
BLANKS = {"", "-", "false"}  # A column of checkboxes starts out as FALSE.
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[?!]|Err:\d+")


@dataclass(frozen=True)
class RowId:
    question: str
    answer: str  # Its digest.
    is_second: bool

    def text(self, question: Question) -> str:
        """The last part changes with the rubric, and shows whether the id has been mistyped."""
        rubric = [question.points, [[item.text, item.points] for item in question.items]]
        role = "2" if self.is_second else "1"
        check = short_digest([self.question, self.answer, role, rubric])[:4]
        return f"{self.question}/{self.answer}/{role}{check}"

    @classmethod
    def read(cls, text: str) -> "RowId | None":
        found = re.fullmatch(r"(.+)/([0-9a-f]+)/([12])[0-9a-f]{4}", text)
        return cls(found[1], found[2], found[3] == "2") if found else None


def as_typed(cell: str) -> str:
    """Undo `as_text`, which keeps a spreadsheet from finding a formula."""
    cell = re.sub(r"^'(?=\s*[=+\-@\t\r])", "", cell.replace("\r\n", "\n"))
    return re.sub(r"(?<=\n) (?=\"*[=+\-@])", "", cell)


@dataclass(frozen=True)
class FilledRow:
    place: str  # Such as "ann.csv, row 4".
    mark: Mark  # It gets its id when it is saved.
    score: float | None  # Typed, or added up. With None, the row has only a comment.


def read_sheet(
    path: Path, questions: Mapping[str, Question], problems: list[str]
) -> Iterator[FilledRow]:
    """The rows that aren't blank. Each one that can't be read adds to `problems`."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    table = read_table(content, path.name, lambda cells: len({*map(_title, cells)} & {*NEEDED}))
    titles = [_title(cell) for cell in table.header.cells]
    ours = [title for title in titles if title in NEEDED or ITEM.fullmatch(title)]
    for title in (*NEEDED, *ours):
        if titles.count(title) != 1:
            raise CourseError(
                f'{path.name} needs one column called "{title}", and has {titles.count(title)}. '
                "Keep the titles that `hangman export sheets` wrote."
            )
    # Sorting can move rows above the titles. They are numbered as the spreadsheet numbers them.
    for number, row in enumerate([*table.above, table.header, *table.rows], 1):
        cells = {title: as_typed(row[titles.index(title)]) for title in ours}
        place = f"{path.name}, row {number}"
        try:
            if _is_blank(cells):
                continue
            if any(row.cells[len(titles) :]):
                raise ValueError("it has more cells than there are titles. Give each one a title.")
            yield _read_row(place, cells, questions)
        except ValueError as problem:
            problems.append(f"{place}: {problem}")


def _title(cell: str) -> str:
    return " ".join(cell.lower().split())


def _is_blank(cells: dict[str, str]) -> bool:
    filled_in = [cell for title, cell in cells.items() if title not in (ID, MARKER)]
    return _title(cells[ID]) == ID or all(cell.lower() in BLANKS for cell in filled_in)


def _read_row(place: str, cells: dict[str, str], questions: Mapping[str, Question]) -> FilledRow:
    id = RowId.read(cells[ID])
    if not id or id.question not in questions:
        raise ValueError(f"its id, {cells[ID][:60]!r}, is unknown. Put back the exported one.")
    question = questions[id.question]
    if id.text(question) != cells[ID]:
        raise ValueError(
            f"its id, {cells[ID]!r}, is unknown. Either it was edited, or the rubric or points of "
            f"{question.heading} have changed. Put back the id, or export new sheets."
        )
    marker, comment = cells[MARKER], cells[COMMENT]
    if not 0 < len(marker) <= MAX_NAME:
        raise ValueError(f"it needs its marker's name, in at most {MAX_NAME} characters.")
    if len(comment) > MAX_COMMENT:
        raise ValueError(f"its comment is over {MAX_COMMENT:,} characters. Shorten it.")
    if SPREADSHEET_ERROR.fullmatch(comment):
        raise ValueError(f"its comment has become {comment}. Type it again, after an apostrophe.")
    rubric = _read_ticks(cells, question)
    score = _read_score(cells[MARK], rubric, question)
    given = marker, None if rubric else score, rubric, comment, id.is_second
    mark = Mark("", id.question, id.answer, *given, from_sheet=True)
    return FilledRow(place, mark, score)


def _read_ticks(cells: dict[str, str], question: Question) -> tuple[RubricItem, ...]:
    """The ticked rubric, or nothing if all the items' cells are blank."""
    earned = {}
    for title, cell in cells.items():
        if not (item := ITEM.fullmatch(title)) or cell.lower() in BLANKS:
            continue
        place, number = int(item[1]) - 1, _number(cell)
        if cell.lower() in CROSSES or number == 0:
            earned[place] = False
        elif not 0 <= place < len(question.items):
            raise ValueError(f"{question.heading} has no {title}. Clear that cell.")
        elif cell.lower() in TICKS or number == round(question.items[place].points, 2):
            earned[place] = True
        else:
            raise ValueError(f"{title} holds {cell[:20]!r}. Put an x there, or leave it empty.")
    return question.ticked([place for place in earned if earned[place]]) if earned else ()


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
