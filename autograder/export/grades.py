"""`hangman export grades`: the instructor's own CSV, with one column filled in."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.grade.publish import publish
from autograder.lms.base import GradeColumn
from autograder.lms.systems import last_roster, read_roster, system_of
from autograder.model.standing import Status
from autograder.reports.pages import number
from autograder.reports.summary import listing, printable
from autograder.roster.enrolment import HOW_TO_LINK, NEW_TERM
from autograder.roster.identity import squeezed, words
from autograder.roster.roster import Roster, RosterEntry

PLAIN_TITLES = ("grade", "score", "mark", "points")
EXCUSED = {"ex", "excused", "exempt"}
EARLIER_TERM = "Left blank, as the mark is from another class, perhaps last year's"
BLANK = {
    Status.NEEDS_MANUAL: "Left blank, with an answer to mark (needs_manual)",
    Status.NEEDS_ATTENTION: "Left blank, as something couldn't be graded (needs_attention)",
    Status.MISSING: "Left blank, with nothing handed in (missing)",
}
UNKNOWN = "Left blank, as the gradebook has no such student"
AMBIGUOUS = "Left blank, as more than one student has the name or id, which is ambiguous"


def export(
    course: Course, master: Master, out: Path, roster: Path | None, column: str | None
) -> str:
    template = _template(course, master, roster, out)
    others = {*course.assignments(), *course.checkpoints()} - {master.name}
    chosen = find_column(template, master, others, column)
    most, decimal_mark = _points_of(chosen), _decimal_mark(template, chosen)
    scale = most / master.max_score if most and master.max_score else 1
    results = publish(course, master, only_if_current=True)
    standings = dict(results.standings)  # Each is taken out when its row is found.
    ids, ambiguous = template.students_in(results.directory)
    earlier = results.from_earlier_term(set(ids.values()), len(template.entries))
    values: dict[int, str] = {}
    named: dict[str, list[str]] = defaultdict(list)  # Students, under what is to be said of them.
    filled = 0
    for entry in template.entries:
        standing = standings.pop(ids[entry]) if entry in ids else None
        before = entry.rows[0][chosen.place]
        who = standing.student if standing else f"line {entry.rows[0].line}"
        who = f"{entry.name} ({who})" if entry.name else who
        if standing and standing.student in earlier:
            named[EARLIER_TERM].append(f"{who}: {number(standing.score)}")
            continue
        if not standing or standing.status != Status.GRADED:
            unmatched = AMBIGUOUS if entry in ambiguous else UNKNOWN
            kept = f", which keeps its {before!r}" if before.strip("-") else ""
            named[BLANK[standing.status] if standing else unmatched].append(who + kept)
            continue
        score = number(standing.score * scale)
        above = bool(most and float(score) > most)
        if reason := _why_not_taken(template, entry, before, above):
            named[f"Graded, but left alone, as {reason}"].append(f"{who}: {score}")
            continue
        values |= {row.line: score.replace(".", decimal_mark) for row in entry.rows}
        filled += 1
        if before[:1].isdigit() and _as_number(before) != float(score):
            named["Had another mark in the file"].append(f"{who}: {before} → {score}")
        if above:
            named["Filled in, though above the column's points"].append(f"{who}: {score}")
        if caution := system_of(template).caution(template, entry):
            named[f"Filled in, though {caution}"].append(who)
    if rowless := [each.label for each in standings.values() if each.status != Status.MISSING]:
        named[f"Handed in, but matched no row of {template.path.name}"] = rowless
    write_whole(out, template.table.with_cells(chosen.place, values))
    lines = [
        f"{out}: {filled} of {len(template.entries)} marks filled in, under {chosen.header!r}.",
        _scaling(master.max_score, most),
        *template.warnings,
        *listing(named),
        *(["", NEW_TERM] if earlier else []),
    ]
    return printable([*lines, "", HOW_TO_LINK] if rowless else lines)


def _why_not_taken(template: Roster, entry: RosterEntry, before: str, above_maximum: bool) -> str:
    """Why the LMS would skip a mark in this row, or shouldn't be sent one."""
    if before.casefold() in EXCUSED:
        return "the LMS excuses them"
    if before.casefold() == "n/a":
        return "the file says N/A: it is unassigned to them, or anonymous and unposted"
    return system_of(template).why_not_taken(template, entry, above_maximum)


def _template(course: Course, master: Master, path: Path | None, out: Path) -> Roster:
    roster = read_roster(path, master.name) if path else last_roster(course, master.name)
    if not roster or not (path or roster.system):
        raise CourseError(
            "Export the grades from your LMS (in Moodle, the grading worksheet), and pass that "
            f"file: hangman export grades {master.name} --roster LMS.csv --out {out}"
        )
    if out.exists() and roster.path.exists() and out.samefile(roster.path):
        raise CourseError(f"{out} is the input, and is never overwritten. Name another --out.")
    return roster


def _scaling(ours: float, theirs: float | None) -> str:
    if not theirs:
        return f"Marks are out of {ours:g}. The file gives that column no points: check your LMS's."
    if theirs == ours:
        return f"Marks are out of {ours:g}, as the column is."
    return f"Marks are scaled from {ours:g} points to the column's {theirs:g}."


def find_column(
    roster: Roster, master: Master, others: Collection[str], asked: str | None
) -> GradeColumn:
    """`others` are the course's other assignments and checkpoints, whose columns aren't chosen."""
    columns = system_of(roster).grade_columns(roster, master.name)
    of_marks = [column for column in columns if column.holds_marks]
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
    if not asked:
        plain = [column for column in columns if squeezed(column.title) in PLAIN_TITLES]
        if len(only := of_marks or plain) == 1 and not _has_marks(roster, only[0]):
            choices.append([c for c in only if not any(_holds(c.title, name) for name in others)])
    found = next(filter(None, choices), [])
    if len(found) == 1:
        return found[0]
    listed = [f"  {column.header}" for column in (found or of_marks or columns)[:40]]
    fault = f"{len(found)} columns" if found else "no column"
    fix = (
        "Name the one to fill in with --column:"
        if listed
        else "Make the assignment's column in your LMS, and export the file again."
    )
    heading = f"{roster.path.name} has {fault} for {wanted}. {fix}"
    raise CourseError("\n".join([heading, *listed]))


def _holds(title: str, name: str) -> bool:
    """Whether the name is in the title, however it is spaced. "Week 10" doesn't hold week_1."""
    letters = " ?".join(squeezed(name))
    return bool(letters and re.search(rf"{letters}(?!(?<=\d)\d)", " ".join(words(title))))


def _has_marks(roster: Roster, column: GradeColumn) -> bool:
    return any(re.match(r"\d", entry.rows[0][column.place]) for entry in roster.entries)


def _points_of(column: GradeColumn) -> float | None:
    """What the column is out of, if the file says."""
    points = _as_number(column.out_of)
    if column.out_of and points is None:
        raise CourseError(
            f"The column {column.header!r} is out of {column.out_of[:40]!r}, which is ambiguous or "
            "isn't a number. Set the assignment to be graded in points, and export the file again. "
            "Write the points with no separator for thousands, and with at most two decimals."
        )
    return points


def _as_number(cell: str) -> float | None:
    """Both "1,000.50" and "1.000,5" are numbers. But "1,000" could be one or a thousand."""
    parts = re.fullmatch(r"(\d+|\d{1,3}(?:[., ]\d{3})+)(?:[.,](\d+))?", cell)
    if not parts or re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
        return None
    return float(f"{re.sub('[., ]', '', parts[1])}.{parts[2] or 0}")


def _decimal_mark(roster: Roster, column: GradeColumn) -> str:
    """The one that the file uses itself."""
    cells = [column.out_of, *(cell for row in roster.table.rows for cell in row.cells)]
    found = (re.fullmatch(r"\d+([.,])(\d\d?|\d{4,})", cell) for cell in cells)
    return next((each[1] for each in found if each), ".")
