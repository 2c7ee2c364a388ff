"""Find the assignment's column in an LMS's file of grades, and what it is out of."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from autograder.course.errors import CourseError
from autograder.course.master import Master
from autograder.roster.identity import squeezed, words
from autograder.roster.roster import Roster
from autograder.roster.roster_columns import GRADE, MOST, WORKSHEET, points_row

# How each system titles a column of marks.
SHAPES = {
    "Canvas": r"(?P<title>.*) \(\d+\)",
    "Blackboard": r"(?P<title>.*?) *(\[[^:\[]+: *(?P<most>\d[\d.,]*)[^\[]*\] *(\|\d+)?|\|\d+)",
    "Brightspace": r"(?P<title>.*) Points Grade( *<.*?(Max ?Points: *(?P<most>[\d.,]+).*)?>)?",
    "Moodle": r"(?:Assignment: |(?=.*: ))(?P<title>.*?)( \(Real\)|(?<!\)))",
}
# Blackboard's "[Total Pts: up to 40 Score]", in any language; and Moodle's columns of comments.
_CALCULATED = re.compile(r"\[[^:\[\]]+: *[^\W\d][^\[\]]*\d[^\[\]]*\] *(\|\d+)?$|^Feedback: ")
PLAIN_TITLES = ("grade", "score", "mark", "points")


@dataclass(frozen=True)
class Column:
    place: int
    header: str
    title: str  # The header without the LMS's additions.
    most: str = ""  # The points that it is out of, as written.
    of_marks: bool = False  # Whether the LMS titled it as a column of marks.


def find_column(
    roster: Roster, master: Master, others: Collection[str], asked: str | None
) -> Column:
    """`others` are the course's other assignments and checkpoints, whose columns aren't chosen."""
    columns = _columns(roster)
    of_marks = [column for column in columns if column.of_marks]
    wanted = asked or master.name
    # "Clever Hangman, week 1" is the checkpoint's column, and not the whole assignment's.
    rivals = [name for name in others if name != master.assignment and not asked]
    rivals = [name for name in rivals if not _holds(wanted, name)]
    free = [c for c in of_marks if not any(_holds(c.title, name) for name in rivals)]
    choices = [
        [column for column in columns if column.header == asked],
        [c for c in columns if squeezed(wanted) == squeezed(c.title)],
        [column for column in free if _holds(column.header if asked else column.title, wanted)],
    ]
    if roster.system == WORKSHEET and not asked:
        choices = [[column for column in columns if column.place == roster.columns.get(GRADE)]]
    elif not asked:
        plain = [column for column in columns if squeezed(column.title) in PLAIN_TITLES]
        if len(only := of_marks or plain) == 1 and not _has_marks(roster, only[0]):
            choices.append([c for c in only if not any(_holds(c.title, name) for name in others)])
    found = next(filter(None, choices), [])
    if len(found) == 1:
        return found[0]
    listed = [f"  {column.header}" for column in (found or of_marks or columns)[:40]]
    fault = f"{len(found)} columns" if found else "no column"
    mend = (
        "Name the one to fill in with --column:"
        if listed
        else "Make the assignment's column in your LMS, and export the file again."
    )
    heading = f"{roster.path.name} has {fault} for {wanted}. {mend}"
    raise CourseError("\n".join([heading, *listed]))


def _holds(title: str, name: str) -> bool:
    """Whether the name is in the title, however it is spaced. "Week 10" doesn't hold week_1."""
    letters = " ?".join(squeezed(name))
    return bool(letters and re.search(rf"{letters}(?!(?<=\d)\d)", " ".join(words(title))))


def _columns(roster: Roster) -> list[Column]:
    """Those that may be filled in."""
    spoken_for = {place for role, place in roster.columns.items() if role != GRADE}
    points, columns = points_row(roster.table), []
    for place, header in enumerate(roster.table.header.cells):
        shaped = re.fullmatch(SHAPES.get(roster.system, "(?!)"), header[:500], re.I | re.S)
        parts = shaped.groupdict() if shaped else {}
        most = parts.get("most") or (points[place] if points else "")
        if place == roster.columns.get(GRADE):
            stated = (entry.rows[0][roster.columns.get(MOST)] for entry in roster.entries)
            most = next(filter(None, stated), "")
        calculated = most.startswith("(") or _CALCULATED.search(header[:500])
        if header and place not in spoken_for and not calculated:
            columns.append(Column(place, header, parts.get("title", header), most, bool(shaped)))
    return columns


def _has_marks(roster: Roster, column: Column) -> bool:
    return any(re.match(r"\d", entry.rows[0][column.place]) for entry in roster.entries)


def points_of(column: Column) -> float | None:
    """What the column is out of, if the file says."""
    if not column.most:
        return None
    number = re.fullmatch(r"(\d+|\d{1,3}(?:[., ]\d{3})+)(?:[.,](\d+))?", column.most)
    if not number:
        raise CourseError(
            f"The column {column.header!r} is out of {column.most[:40]!r}, which isn't a number. "
            "Set the assignment to be graded in points, and export the file again."
        )
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", column.most):
        raise CourseError(
            f"The column {column.header!r} is out of {column.most}, which is ambiguous. "
            "Write that number without a separator for thousands, and with at most two decimals."
        )
    return float(f"{re.sub('[., ]', '', number[1])}.{number[2] or 0}")


def decimal_mark(roster: Roster, column: Column) -> str:
    """The one that the file uses itself."""
    cells = [column.most, *(cell for row in roster.table.rows for cell in row.cells)]
    found = (re.fullmatch(r"\d+([.,])(\d\d?|\d{4,})", cell) for cell in cells)
    return next((number[1] for number in found if number), ".")
