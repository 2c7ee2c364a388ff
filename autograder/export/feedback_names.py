"""Name each student's feedback so that their LMS gives it to them, and to nobody else."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from autograder.lms.lms_names import DEFAULT_TEAM
from autograder.model.origin import CANVAS, FEEDBACK_SUFFIXES, Origin
from autograder.model.standing import Standing
from autograder.reports.pages import number
from autograder.roster import identity as kinds
from autograder.roster.identity import Identity, participant, words
from autograder.roster.matching import match
from autograder.roster.roster import Roster
from autograder.roster.roster_columns import WORKSHEET

Standings = dict[str, Standing]
Directory = dict[str, Identity]
MAX_NAME_CHARACTERS = 40
BY_HAND = "Their pages are in the course's feedback folder"
NO_ATTACHMENT_ID = (
    "Canvas won't take these, as an earlier Hangman Kit graded them and kept no file ids. "
    "If they came from Canvas, run `hangman grade` on the download again, which keeps every "
    "manual mark, and then export again"
)
SHARED = (
    "These share a partner's page. Canvas shows it to them only in a group assignment; "
    f"otherwise pass it on yourself. {BY_HAND}"
)


@dataclass
class Parcel:
    advice: list[str]  # What to do with the zip.
    names: dict[str, str] = field(default_factory=dict)  # In the zip, by student.
    # Students, under what is to be said of them.
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def address(
    standings: Standings, directory: Directory, roster: Roster | None, assignment: str
) -> Parcel:
    origins = [standing.record.origin for standing in standings.values()]
    worksheet = roster if roster and roster.system == WORKSHEET else None
    numbers = _participant_numbers(directory, worksheet, assignment)
    if any(origin and origin.system == CANVAS for origin in origins):
        return _for_canvas(standings, directory)
    if not numbers.keys().isdisjoint(standings):
        return _for_moodle(standings, numbers, worksheet)
    parcel = Parcel(["Each is named for its student. Upload or send them one by one."])
    for student, standing in standings.items():
        parts = [_plain(standing.record.name), student, assignment]
        parcel.names[student] = f"{' - '.join(filter(None, parts))}.html"
        if _lost_its_ids(standing, directory[student]):
            parcel.remarks[NO_ATTACHMENT_ID].append(student)
    return parcel


def _for_canvas(standings: Standings, directory: Directory) -> Parcel:
    """Canvas gives a comment to a whole group, so one upload gets one page: its author's."""
    parcel = Parcel(["In Canvas, open the assignment, and choose Re-Upload Submissions."])
    sharers: dict[tuple[int, str], list[tuple[str, Origin]]] = defaultdict(list)
    for student, standing in standings.items():
        origin = standing.record.origin
        if _lost_its_ids(standing, directory[student]):
            parcel.remarks[NO_ATTACHMENT_ID].append(student)
        elif origin and origin.attachment and origin.file.lower().endswith(FEEDBACK_SUFFIXES):
            owner = standing.record.group or student
            sharers[origin.attachment, owner].append((student, origin))
        else:
            reason = f"Left out, with no zip, notebook or text file in Canvas to answer. {BY_HAND}"
            parcel.remarks[reason].append(student)
    for members in sharers.values():
        members.sort(key=lambda member: directory[member[0]].value(kinds.LMS) != member[1].user)
        (author, origin), *partners = members
        # Canvas takes the first two bare numbers as the ids, and looks for "anon" at the start.
        start = "" if origin.user.startswith("anon_") else f"for-{'-'.join(words(author))}_"
        suffix = PurePosixPath(f"_{origin.file}").suffix.lower()
        parcel.names[author] = f"{start}{origin.user}_{origin.attachment}_feedback{suffix}"
        for partner, _ in partners:
            own, shown = (number(standings[student].score) for student in (partner, author))
            differs = f", which says {shown} and not their own {own}" if own != shown else ""
            parcel.remarks[SHARED].append(f"{partner} ({author}'s{differs})")
    return parcel


def _lost_its_ids(standing: Standing, who: Identity) -> bool:
    attempt = standing.record.attempt
    downloaded = who.value(kinds.LMS, kinds.ANONYMOUS) and not who.value(kinds.FOLDER)
    return bool(downloaded and not standing.record.origin and not (attempt and attempt.work))


def _participant_numbers(
    directory: Directory, worksheet: Roster | None, assignment: str
) -> dict[str, str]:
    """The worksheet's numbers are sure. A download's are a team's if the work is a team's."""
    kind, _ = participant(assignment, "")
    if not worksheet:
        numbers = {student: who.value(kind) for student, who in directory.items()}
    else:
        ids = {who: student for student, who in directory.items()}
        rows = match(worksheet.entries, list(ids)).sure
        numbers = {ids[who]: entry.value(kind) for entry, who in rows.items()}
    return {student: found for student, found in numbers.items() if found not in ("", DEFAULT_TEAM)}


def _for_moodle(standings: Standings, numbers: dict[str, str], worksheet: Roster | None) -> Parcel:
    parcel = Parcel(
        ["In Moodle, open the submissions, and choose Upload multiple feedback files in a zip."]
    )
    if not worksheet:
        parcel.advice.append(
            "If teams handed in, don't upload this: Moodle would take a team's number for a "
            "student's. Grade again with its grading worksheet as --roster, and export again."
        )
    for student, standing in standings.items():
        if student in numbers:
            folder = f"{_plain(standing.record.name) or 'Participant'}_{numbers[student]}"
            parcel.names[student] = f"{folder}_assignsubmission_file/feedback.html"
        else:
            reason = (
                "Left out, as Moodle's number for them isn't known. "
                "Grade again with a fresh grading worksheet as --roster"
            )
            parcel.remarks[reason].append(student)
    return parcel


def _plain(name: str) -> str:
    """Fit for a file's name, and without the "_" at which Canvas and Moodle split names."""
    return re.sub(r"(?:[^\w@.'+-]|_)+", " ", name)[:MAX_NAME_CHARACTERS].strip(" .")
