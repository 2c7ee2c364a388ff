"""Moodle, whose downloads have names like `Ada Example_101_assignsubmission_file/`.

The number is the student's in that one assignment, or the team's. Only the assignment's grading
worksheet knows when work came in, when it was due, and who is in each team.
"""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.course.times import time_or_none
from autograder.lms.base import (
    BY_HAND,
    FeedbackZip,
    GradeColumn,
    Lms,
    Reading,
    Recipient,
    Upload,
    for_a_file_name,
    matching,
    plain_columns,
)
from autograder.model.attempts import HandIn
from autograder.roster import identity as kinds
from autograder.roster.identity import (
    could_be_one_name,
    group_called,
    participant,
    some_of,
    squeezed,
)
from autograder.roster.roster import (
    NAME,
    TEAM,
    TIMES,
    Columns,
    Roster,
    RosterEntry,
    find_columns,
    recall,
    remember,
)
from autograder.roster.table import Table
from autograder.submission.contents import read_contents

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
SHARED = f"Moodle gives a whole team one page, so these get a partner's. {BY_HAND}"
NO_TEAM = f"Left out, as Moodle takes no feedback for those who aren't in a team. {BY_HAND}"
NO_NUMBER = (
    "Left out, as Moodle's number for them or their team isn't known. "
    "Grade Moodle's download again, with a fresh grading worksheet as --roster"
)


class Moodle(Lms):
    name = "Moodle"
    roster_sign = r"^Last downloaded from this course$|\(Real\)$|^Course total"
    marks_title = r"(?:Assignment: |(?=.*: ))(?P<title>.*?)( \(Real\)|(?<!\)))"

    def read_names(self, paths: list[Path], assignment: str) -> list[Upload]:
        uploads = []
        for path, found in matching(_NAME, paths).items():
            key = participant(assignment, found["number"] or DEFAULT_TEAM)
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
            if participant(reading.master.name, DEFAULT_TEAM) in author.keys
        ]
        if reading.roster and _is_worksheet(reading.roster):
            _Worksheet(reading.roster, reading).complete(self.teams(reading.roster))
        elif reading.master.name in reading.course.settings.due:
            reading.notes.append(
                "Moodle's download has no times, so nothing counts as late. To count days late, "
                "grade this download again with the grading worksheet as --roster."
            )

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

    def due_dates(self, roster: Roster, reading: Reading) -> dict[RosterEntry, datetime]:
        """An extension, or else the due date, which the worksheet has if anyone's differs."""
        dates, unread = {}, []
        for entry in roster.entries:
            extension = _EXTENSION.search(roster.cell(entry, STATUS))
            written = extension["time"] if extension else roster.cell(entry, DUE).strip("-")
            if time := time_or_none(written):
                dates[entry] = time
            elif written:
                unread.append(written)
        reading.warn_of_times(unread)
        return dates

    def grade_columns(self, roster: Roster, assignment: str) -> list[GradeColumn]:
        if GRADE not in roster.columns:
            columns = super().grade_columns(roster, assignment)
            return [column for column in columns if not column.header.startswith("Feedback: ")]
        place = roster.columns[GRADE]
        out_of = next(filter(None, (roster.cell(each, OUT_OF) for each in roster.entries)), "")
        # A worksheet is one assignment's, whatever its column is called.
        grade = GradeColumn(place, roster.table.header[place], assignment, out_of, True)
        return [grade, *plain_columns(roster)]

    def why_not_taken(self, roster: Roster, entry: RosterEntry, above_maximum: bool) -> str:
        if roster.cell(entry, CHANGEABLE).casefold() in _NO:
            return "Moodle says that their grade can't be changed. Unlock it, and download again"
        if above_maximum and _is_worksheet(roster):
            return "Moodle skips a mark above the maximum. Enter the maximum by hand"
        return ""

    def caution(self, roster: Roster, entry: RosterEntry) -> str:
        return "Moodle holds only a draft" if _DRAFT.search(roster.cell(entry, STATUS)) else ""

    def feedback(
        self, recipients: list[Recipient], roster: Roster | None, assignment: str
    ) -> FeedbackZip | None:
        """Moodle reads the number in a folder's name as it wrote it: a student's or a team's."""
        kind, _ = participant(assignment, "")
        ours = [each for each in recipients if each.origin and each.origin.system == self.name]
        if not ours and not any(each.who.value(kind) for each in recipients):
            return None
        has_teams = any(each.by_group for each in ours) or bool(roster and self.teams(roster))
        sharers = defaultdict(list)
        for each in recipients:
            origin = each.origin if each.by_group else each.own_origin
            number = origin.user if origin and origin.system == self.name else ""
            # With teams, a student's own number would send the page to the team with that number.
            sharers[number or ("" if has_teams else each.who.value(kind))].append(each)
        packed = FeedbackZip(
            "In Moodle, open the submissions, and choose Upload multiple feedback files in a zip."
        )
        for number, members in sharers.items():
            if number in ("", DEFAULT_TEAM):
                packed.remarks[NO_TEAM if number else NO_NUMBER] += [m.label for m in members]
                continue
            members.sort(key=lambda member: not member.by_group)
            called = members[0].group if members[0].by_group else members[0].who.name
            folder = f"{for_a_file_name(called) or 'Participant'}_{number}_assignsubmission_file"
            packed.add_shared(f"{folder}/feedback.html", members, SHARED)
        return packed


class _Worksheet:
    """Gives a download's hand-ins their times and teams.

    We keep which work each time was given with, so that an old worksheet can't date new work.
    """

    def __init__(self, roster: Roster, reading: Reading) -> None:
        self.roster, self.reading = roster, reading
        self.kind, _ = participant(reading.master.name, "")
        last = recall(reading.course, reading.master.name, TIMES)
        # By a student's number, then by the work's digest: the time as it was written.
        self.times: dict[str, dict[str, str]] = last.get("times", {})
        self.is_new = roster.saved_at not in (None, last.get("saved_at"))
        self.stale: list[str] = []
        self.unread: list[str] = []
        self.drafts: list[str] = []

    def complete(self, teams: dict[str, list[RosterEntry]]) -> None:
        reading, roster = self.reading, self.roster
        entries = {entry.value(self.kind): entry for entry in roster.entries}
        for author, (hand_in,) in reading.by_author.items():
            entry = entries.get(author.value(self.kind))
            if team := group_called(author.name, teams):
                reading.by_author[author] = [self._dated(replace(hand_in, group=team), teams[team])]
            elif entry and could_be_one_name(entry.name, author.name):
                reading.by_author[author] = [self._dated(hand_in, [entry])]
        reading.warn_of_times(self.unread)
        if self.stale:
            reading.warnings.append(
                f"The worksheet {roster.path.name} looks stale, as if older than the work of "
                f"{some_of(self.stale)}, so late work may count as on time. Download the grading "
                "worksheet again, and grade this download with it as --roster."
            )
        if self.drafts:
            reading.warnings.append(f"Graded, but only a draft in Moodle: {some_of(self.drafts)}.")
        if self.is_new and self.times:
            record = {"saved_at": roster.saved_at, "times": self.times}
            remember(reading.course, reading.master.name, TIMES, record)

    def _dated(self, hand_in: HandIn, members: list[RosterEntry]) -> HandIn:
        """A team's members all have the same time."""
        written = ""
        if HANDED_IN in self.roster.columns:
            digest = read_contents(hand_in.paths).digest_without_names
            written = max((self._time_of(digest, entry) for entry in members), key=bool)
        time = time_or_none(written)
        if written and not time:
            self.unread.append(written)
        statuses = {entry: self.roster.cell(entry, STATUS) for entry in members}
        self.drafts += [str(entry) for entry in members if _DRAFT.search(statuses[entry])]
        return replace(
            hand_in,
            timestamp=time and self.reading.course.settings.in_utc(time),
            flagged_late=any(re.search(r"\blate\b", status) for status in statuses.values()),
        )

    def _time_of(self, digest: str, entry: RosterEntry) -> str:
        written = self.roster.cell(entry, HANDED_IN).strip("-")
        times = self.times.setdefault(entry.value(self.kind), {})
        of_other_work = any(time == written for work, time in times.items() if work != digest)
        if digest in times and (of_other_work or not self.is_new):
            return times[digest]
        if of_other_work or not written or not self.is_new:
            self.stale.append(str(entry))
        if not (written and self.is_new):
            return ""
        times[digest] = written
        return written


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
    return found | usual | find_columns(table, _TITLES)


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
