"""`hangman export grades`: the instructor's own CSV, with one column filled in."""

from collections import defaultdict
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.export.destination import check_is_file
from autograder.export.grade_column import decimal_mark, find_column, points_of
from autograder.export.marks import listing, read_class
from autograder.lms.lms_worksheet import is_draft, is_locked
from autograder.reports.pages import number
from autograder.reports.summary import printable
from autograder.roster.enrolment import HOW_TO_LINK
from autograder.roster.matching import match
from autograder.roster.roster import Entry, Roster, read_roster
from autograder.roster.roster_columns import WORKSHEET
from autograder.roster.roster_memory import remembered

EXCUSED = {"ex", "excused", "exempt"}
BLANK = {
    "needs_manual": "Left blank, with an answer to mark (needs_manual)",
    "needs_attention": "Left blank, as something couldn't be graded (needs_attention)",
    "missing": "Left blank, with nothing handed in (missing)",
    "unknown": "Left blank, as the gradebook has no such student",
    "ambiguous": "Left blank, as more than one student has the name or id, which is ambiguous",
}


def export(
    course: Course, master: Master, out: Path, roster: Path | None, column: str | None
) -> str:
    template = _template(course, master, roster, out)
    others = {*course.assignments(), *course.checkpoints()} - {master.name}
    chosen = find_column(template, master, others, column)
    most, mark = points_of(chosen), decimal_mark(template, chosen)
    scale = most / master.max_score if most and master.max_score else 1
    standings, directory = read_class(course, master)
    ids = {who: student for student, who in directory.items()}
    matches = match(template.entries, list(ids))
    values: dict[int, str] = {}
    named: dict[str, list[str]] = defaultdict(list)  # Students, under what is to be said of them.
    filled = 0
    for entry in template.entries:
        standing = standings.pop(ids[matches.sure[entry]]) if entry in matches.sure else None
        before = entry.rows[0][chosen.place]
        who = standing.record.student if standing else f"line {entry.rows[0].line}"
        who = f"{entry.name} ({who})" if entry.name else who
        if not standing or standing.status != "graded":
            status = "ambiguous" if entry in matches.doubtful else "unknown"
            kept = f", which keeps its {before!r}" if before.strip("-") else ""
            named[BLANK[standing.status if standing else status]].append(who + kept)
            continue
        score = number(standing.score * scale)
        above = bool(most and float(score) > most)
        if reason := _why_not_taken(template, entry, before, above):
            named[f"Graded, but left alone, as {reason}"].append(f"{who}: {score}")
            continue
        values |= {row.line: score.replace(".", mark) for row in entry.rows}
        filled += 1
        if before[:1].isdigit() and _differs(before, score):
            named["Had another mark in the file"].append(f"{who}: {before} → {score}")
        if above:
            named["Filled in, though above the column's points"].append(f"{who}: {score}")
        if is_draft(entry, template):
            named["Filled in, though Moodle holds only a draft"].append(who)
    if rowless := [s for s, standing in standings.items() if standing.status != "missing"]:
        named[f"Handed in, but matched no row of {template.path.name}"] = rowless
    write_whole(out, template.table.with_cells(chosen.place, values))
    lines = [
        f"{out}: {filled} of {len(template.entries)} marks filled in, under {chosen.header!r}.",
        _scaling(master.max_score, most),
        *template.warnings,
        *listing(named),
    ]
    return printable([*lines, "", HOW_TO_LINK] if rowless else lines)


def _why_not_taken(template: Roster, entry: Entry, before: str, above_maximum: bool) -> str:
    """Why the LMS would skip a mark in this row, or shouldn't be sent one."""
    if before.casefold() in EXCUSED:
        return "the LMS excuses them"
    if before.casefold() == "n/a":
        return "the file says N/A: it is unassigned to them, or anonymous and unposted"
    if is_locked(entry, template):
        return "Moodle says that their grade can't be changed. Unlock it, and download again"
    if above_maximum and template.system == WORKSHEET:
        return "Moodle skips a mark above the maximum. Enter the maximum by hand"
    return ""


def _template(course: Course, master: Master, path: Path | None, out: Path) -> Roster:
    check_is_file(out, "filled.csv")
    roster = read_roster(path, master.name) if path else remembered(course, master.name)
    if not roster or not (path or roster.system):
        raise CourseError(
            "Export the grades from your LMS (in Moodle, the grading worksheet), and pass that "
            f"file: hangman export grades {master.name} --roster LMS.csv --out {out}"
        )
    if out.exists() and roster.path.exists() and out.samefile(roster.path):
        raise CourseError(f"{out} is the input, and is never overwritten. Name another --out.")
    return roster


def _differs(before: str, score: str) -> bool:
    try:
        return float(before.replace(",", ".")) != float(score)
    except ValueError:
        return True


def _scaling(ours: float, theirs: float | None) -> str:
    if not theirs:
        return f"Marks are out of {ours:g}. The file gives that column no points: check your LMS's."
    if theirs == ours:
        return f"Marks are out of {ours:g}, as the column is."
    return f"Marks are scaled from {ours:g} points to the column's {theirs:g}."
