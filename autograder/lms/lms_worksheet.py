"""What only Moodle's grading worksheet knows: when work came in, and who is in each team."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from autograder.course.settings import Settings
from autograder.course.times import time_or_none, unread_times
from autograder.model.origin import MOODLE
from autograder.model.submissions import Group, Submission, Work, digest_of
from autograder.roster.identity import (
    PARTICIPANT,
    Identity,
    could_be_one_name,
    group_called,
    some_of,
)
from autograder.roster.roster import Entry, Roster
from autograder.roster.roster_columns import CHANGEABLE, HANDED_IN, STATUS, TEAM

_DRAFT = re.compile(r"\b(draft|entwurf|brouillon|borrador|kladwerk)\b", re.I)
_NO = {"no", "nein", "non", "nee", "não"}


@dataclass
class HandInTimes:
    """Which work each of the worksheet's times was given with, so that a stale one shows."""

    known: dict[str, dict[str, str]]  # By participant, then by the work's digest: its time.
    worksheet_is_new: bool  # It was downloaded since the last run.
    stale: list[str] = field(default_factory=list)  # Students whose time may be of other work.

    def of(self, entry: Entry, written: str, digest: str) -> str:
        """The time of this work. An old worksheet has none for work that came after it."""
        times = self.known.setdefault(entry.value_starting(PARTICIPANT), {})
        of_other_work = any(time == written for work, time in times.items() if work != digest)
        if digest in times and (of_other_work or not self.worksheet_is_new):
            return times[digest]
        if of_other_work or not written or not self.worksheet_is_new:
            self.stale.append(str(entry))
        if not (written and self.worksheet_is_new):
            return ""
        times[digest] = written
        return written


def is_draft(entry: Entry, worksheet: Roster) -> bool:
    return bool(_DRAFT.search(worksheet.cell(entry, STATUS)))


def is_locked(entry: Entry, worksheet: Roster) -> bool:
    return worksheet.cell(entry, CHANGEABLE).casefold() in _NO


def with_worksheet(
    work: Work, worksheet: Roster, times: HandInTimes, settings: Settings
) -> tuple[Work, list[str]]:
    """The work with its times, and with a team's given to each of its members; and warnings."""
    entries = {k: e for e in worksheet.entries for k in e.keys if k[0].startswith(PARTICIPANT)}
    teams = defaultdict(list)
    for entry in worksheet.entries:
        teams[worksheet.cell(entry, TEAM)].append(entry)
    undated, drafts = [], []

    def dated(submission: Submission, entry: Entry, team: str) -> Submission:
        written = worksheet.cell(entry, HANDED_IN).strip("-")
        if HANDED_IN in worksheet.columns:
            written = times.of(entry, written, digest_of(submission))
        time = time_or_none(written)
        if written and not time:
            undated.append(written)
        if is_draft(entry, worksheet):
            drafts.append(str(entry))
        return replace(
            submission,
            timestamp=settings.in_utc(time) if time else None,
            flagged_late=bool(re.search(r"\blate\b", worksheet.cell(entry, STATUS))),
            group=Group(team) if team else None,
        )

    result: Work = {}
    for author, attempts in work.items():
        team, members = "", []
        if attempts[-1].origin and attempts[-1].origin.system == MOODLE:
            own = [entries[key] for key in author.keys & entries.keys()]
            own = [entry for entry in own if could_be_one_name(entry.name, author.name)]
            members = teams[team] if (team := group_called(author.name, teams)) else own
        if not members:
            result[author] = attempts
        for entry in members:
            result[Identity(entry.name, entry.keys & entries.keys())] = [
                dated(attempts[-1], entry, team)
            ]
    warnings = unread_times(undated)
    if times.stale:
        warnings.append(
            f"The worksheet {worksheet.path.name} looks stale, as if older than the work of "
            f"{some_of(times.stale)}, so late work may count as on time. "
            "Download the grading worksheet again, and pass it with --roster."
        )
    if drafts:
        warnings.append(f"Graded, but only a draft in Moodle: {some_of(drafts)}.")
    return result, warnings
