"""Moodle, whose downloads have names like `Ada Example_101_assignsubmission_file/`.

The number is the student's in that one assignment, or the team's. Only the assignment's grading
worksheet knows when work came in, when it was due, and who is in each team.
"""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from autograder.course.master import Master
from autograder.lms.base import (
    FeedbackZip,
    GradeColumn,
    Lms,
    Reading,
    Upload,
    for_a_file_name,
    matching,
    recall,
    remember,
)
from autograder.model.attempts import HandIn, group_author
from autograder.model.standing import Standing
from autograder.roster import identity as kinds
from autograder.roster.groups import group_called
from autograder.roster.identity import Directory, could_be_one_name, some_of, squeezed
from autograder.roster.roster import NAME, TEAM, Columns, Roster, RosterEntry, find_columns
from autograder.roster.table import Table
from autograder.submission.contents import read_contents

TIMES = ".hand-in-times-1.json"  # Kept beside the roster. The number is the format's.
DEFAULT_TEAM = "0"  # The number of those who are in no team. Moodle's names leave it out.
_NAME = re.compile(r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_PARTICIPANT = re.compile(r"(partic|partec|teilnehmer|deelnemer)\D*\d*", re.I)
# The roles of the worksheet's own columns, and their titles.
GRADE, OUT_OF, CHANGEABLE = "grade", "out of", "changeable"
STATUS, HANDED_IN, DUE = "status", "handed in", "due"
_TITLES = {
    GRADE: "grade",
    OUT_OF: "maximumgrade",
    CHANGEABLE: "gradecanbechanged",
    STATUS: "status statut estado estatus stato",
    HANDED_IN: "lastmodifiedsubmission",
    DUE: "duedate",
}
_DRAFT = re.compile(r"\b(draft|entwurf|brouillon|borrador|kladwerk)\b", re.I)
_NO = {"no", "nein", "non", "nee", "não"}
# In any language, a status has a date only in "Extension granted until: DATE".
_EXTENSION = re.compile(r": (?P<time>(?:(?! - ).)*\b20\d\d\b(?:(?! - ).)*)")
SHARED = "Moodle gives a whole team one page, so these get a partner's"
NO_NUMBER = (
    "Moodle's number for them or their team isn't known. "
    "Grade Moodle's download again, with a fresh grading worksheet as --roster"
)


class Moodle(Lms):
    name = "Moodle"
    roster_sign = r"^Last downloaded from this course$|\(Real\)$|^Course total"
    marks_title = r"(?:Assignment: |(?=.*: ))(?P<title>.*?)( \(Real\)|(?<!\)))"

    def read_names(self, paths: list[Path], assignment: str) -> list[Upload]:
        uploads = []
        for path, found in matching(_NAME, paths).items():
            key = kinds.participant_in(assignment), found["number"] or DEFAULT_TEAM
            name = found["name"].strip()
            hidden = " " not in name and _PARTICIPANT.fullmatch(name)  # By blind marking.
            uploads.append(Upload(path, key, "" if hidden else name, found["file"]))
        return uploads

    def read_hand_ins(self, uploads: list[Upload], reading: Reading) -> None:
        super().read_hand_ins(uploads, reading)
        reading.warnings += [
            f"{author.name} is Moodle's one hand-in for everyone who isn't in exactly one team. "
            "Each student whom the grading worksheet lists under that name gets its marks: check "
            "that they should."
            for author in reading.by_author
            if author.value(kinds.participant_in(reading.master.name)) == DEFAULT_TEAM
        ]
        if reading.roster and _is_worksheet(reading.roster):
            self._add_times_and_teams(reading.roster, reading)
        elif reading.master.name in reading.course.settings.due:
            reading.notes.append(
                "Moodle's download has no times, so nothing counts as late. To count days late, "
                "grade this download again with the grading worksheet as --roster."
            )

    def _add_times_and_teams(self, worksheet: Roster, reading: Reading) -> None:
        kind = kinds.participant_in(reading.master.name)
        entries = {entry.value(kind): entry for entry in worksheet.entries}
        teams, times, drafts = self.teams(worksheet), _Times(worksheet, reading), []
        for author, (hand_in,) in reading.by_author.items():
            team, entry = group_called(author.name, teams), entries.get(author.value(kind))
            if team:
                members = teams[team]
            elif entry and could_be_one_name(entry.name, author.name):
                members = [entry]
            else:
                continue
            drafts += [str(each) for each in members if self.caution(worksheet, each)]
            late = any(re.search(r"\blate\b", worksheet.cell(each, STATUS)) for each in members)
            time = reading.in_utc(times.time_of(hand_in, members))
            hand_in = replace(hand_in, group=team, timestamp=time, flagged_late=late)
            reading.by_author[author] = [hand_in]
        times.save()
        if times.stale:
            reading.warnings.append(
                f"The worksheet {worksheet.path.name} looks stale, as if older than the work of "
                f"{some_of(times.stale)}, so late work may count as on time. Download the grading "
                "worksheet again, and grade this download with it as --roster."
            )
        if drafts:
            reading.warnings.append(f"Graded, but only a draft in Moodle: {some_of(drafts)}.")

    def header_score(self, cells: list[str]) -> int:
        return 2 * bool(_last_modified(cells))

    def roster_columns(self, table: Table, usual: Columns) -> Columns | None:
        return _worksheet_columns(table, usual) or super().roster_columns(table, usual)

    def teams(self, roster: Roster) -> dict[str, list[RosterEntry]]:
        teams = defaultdict(list)
        for entry in roster.entries if _is_worksheet(roster) else []:
            if team := roster.cell(entry, TEAM):
                teams[team].append(entry)
        return dict(teams)

    def due_date(self, roster: Roster, entry: RosterEntry) -> str:
        """An extension, or else the due date, which the worksheet has if anyone's differs."""
        extension = _EXTENSION.search(roster.cell(entry, STATUS))
        return extension["time"] if extension else roster.cell(entry, DUE)

    def grade_columns(self, roster: Roster, assignment: str) -> list[GradeColumn]:
        columns = super().grade_columns(roster, assignment)
        if GRADE in roster.columns:  # A worksheet is one assignment's, whatever this is called.
            place, points = roster.columns[GRADE], (roster.cell(e, OUT_OF) for e in roster.entries)
            header, out_of = roster.table.header[place], next(filter(None, points), "")
            columns.insert(0, GradeColumn(place, header, True, assignment, out_of))
        return [column for column in columns if not column.header.startswith("Feedback: ")]

    def why_not_taken(self, roster: Roster, entry: RosterEntry, above_maximum: bool) -> str:
        if roster.cell(entry, CHANGEABLE).casefold() in _NO:
            return "Moodle says that their grade can't be changed. Unlock it, and download again"
        if above_maximum and _is_worksheet(roster):
            return "Moodle skips a mark above the maximum. Enter the maximum by hand"
        return ""

    def caution(self, roster: Roster, entry: RosterEntry) -> str:
        return "Moodle holds only a draft" if _DRAFT.search(roster.cell(entry, STATUS)) else ""

    def feedback(
        self, students: list[Standing], directory: Directory, roster: Roster | None, master: Master
    ) -> FeedbackZip | None:
        """Moodle reads the number in a folder's name as it wrote it: a student's or a team's."""
        kind = kinds.participant_in(master.name)
        listed = {each.student: directory[each.student].value(kind) for each in students}
        ours = [each for each in students if each.origin and each.origin.system == self.name]
        if not ours and not any(listed.values()):
            return None
        has_teams = any(map(_came_as_a_team, ours)) or bool(roster and self.teams(roster))
        packed = FeedbackZip(
            "In Moodle, open the submissions, and choose Upload multiple feedback files in a zip."
        )
        sharers = defaultdict(list)
        for each in students:
            origin = each.origin if _came_as_a_team(each) else each.own_origin
            number = origin.user if origin and origin.system == self.name else ""
            if not has_teams:  # Otherwise their own number would be taken for a team's.
                number = number or listed[each.student]
            if number == DEFAULT_TEAM:
                packed.leave_out(each, "Moodle takes no feedback for those who aren't in a team")
            elif number:
                sharers[number].append(each)
            else:
                packed.leave_out(each, NO_NUMBER)
        for number, members in sharers.items():
            members.sort(key=_came_as_a_team, reverse=True)
            called = members[0].group if _came_as_a_team(members[0]) else members[0].name
            folder = f"{for_a_file_name(called) or 'Participant'}_{number}_assignsubmission_file"
            packed.add_shared(f"{folder}/feedback.html", members, SHARED)
        return packed


def _came_as_a_team(standing: Standing) -> bool:
    """Whether their latest hand-in from an LMS came under their group's name."""
    authors = [each.author for each in standing.hand_ins if each.origin]
    return authors[-1:] == [group_author(standing.group)]


class _Times:
    """Keeps which work each time was given with, so that an old worksheet can't date new work."""

    def __init__(self, worksheet: Roster, reading: Reading) -> None:
        self.worksheet, self.course, self.name = worksheet, reading.course, reading.master.name
        last = recall(self.course, self.name, TIMES)
        # By a student's number, then by the work's digest: the time as it was written.
        self.times: dict[str, dict[str, str]] = last.get("times", {})
        self.is_new = worksheet.saved_at not in (None, last.get("saved_at"))
        self.stale: list[str] = []  # The students whose work is newer than the worksheet.

    def time_of(self, hand_in: HandIn, members: list[RosterEntry]) -> str:
        """A team's members all have the same time."""
        if HANDED_IN not in self.worksheet.columns:
            return ""
        digest = read_contents(hand_in.paths, hand_in.names).digest_without_names
        return max((self._members_time(digest, entry) for entry in members), key=bool)

    def _members_time(self, digest: str, entry: RosterEntry) -> str:
        written = self.worksheet.cell(entry, HANDED_IN) if self.is_new else ""
        times = self.times.setdefault(entry.value(kinds.participant_in(self.name)), {})
        of_other_work = any(time == written for work, time in times.items() if work != digest)
        if digest in times and (of_other_work or not self.is_new):
            return times[digest]
        if of_other_work or not written:
            self.stale.append(str(entry))
        if written:
            times[digest] = written
        return written

    def save(self) -> None:
        if self.is_new and self.times:
            record = {"saved_at": self.worksheet.saved_at, "times": self.times}
            remember(self.course, self.name, TIMES, record)


def _is_worksheet(roster: Roster) -> bool:
    """The other kind of roster is the export of Moodle's gradebook."""
    return kinds.PARTICIPANT in roster.columns


def _worksheet_columns(table: Table, usual: Columns) -> Columns | None:
    """Titles may be in any language, so columns are found by their places too."""
    titles = [squeezed(cell) for cell in table.header.cells]
    filled = next((column for column, title in enumerate(titles) if title), 0)
    first = titles.index("identifier") if "identifier" in titles else filled
    identifiers = [row[first] for row in table.rows]
    found = {kinds.PARTICIPANT: first}
    if places := _last_modified(table.header.cells):
        if not any(re.fullmatch(r"\D+\d+", cell) for cell in identifiers):
            return None
        handed_in, grade = places
        found |= {HANDED_IN: handed_in, GRADE: grade, OUT_OF: grade + 1}
        if handed_in - 1 > found[OUT_OF]:
            found[CHANGEABLE] = handed_in - 1
        if not titles[first + 1].startswith(("stat", "esta")):  # Blind marking shows no names.
            found[NAME] = first + 1
        for column in range(first + 2, grade):
            if any("@" in row[column] for row in table.rows):
                found.setdefault(kinds.EMAIL, column)
    elif "identifier" not in titles or not any(map(_PARTICIPANT.fullmatch, identifiers)):
        return None
    usual = {role: place for role, place in usual.items() if role != kinds.ID}
    return found | usual | find_columns(table.header.cells, _TITLES)


def _last_modified(cells: list[str]) -> tuple[int, int] | None:
    """In any language: the columns "Last modified (submission)" and "Grade".

    The grade's title comes again in the brackets of "Last modified (grade)".
    """
    titles = [squeezed(cell[:100]) for cell in cells[:50]]
    begun: dict[str, int] = {}
    for column, cell in enumerate(cells[:50]):
        start, bracket, end = cell.partition("(")
        if bracket and start in begun and squeezed(end) in titles[1 : begun[start]]:
            return begun[start], titles.index(squeezed(end))
        if bracket:
            begun.setdefault(start, column)
    return None
