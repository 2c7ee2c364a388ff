"""`hangman export feedback`: a zip of the students' pages, named as their LMS wants them."""

import re
from pathlib import Path, PurePosixPath

from bs4 import BeautifulSoup
from nbformat import v4

from autograder.course.errors import CourseError
from autograder.course.files import write_whole, zipped
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.grade.publish import publish
from autograder.lms.base import FeedbackZip, for_a_file_name
from autograder.lms.systems import SYSTEMS, last_roster
from autograder.model.standing import Standing, Status
from autograder.reports.feedback import page_path
from autograder.reports.summary import listing, printable
from autograder.roster.identity import ANONYMOUS, FOLDER, LMS, Directory
from autograder.roster.roster import Roster

SIGNATURE = b"Feedback from Hangman Kit"  # The zip's comment. No other zip is written over.
UNFINISHED = {
    Status.NEEDS_MANUAL: "Not finally marked, as an answer waits for a marker (needs_manual)",
    Status.NEEDS_ATTENTION: "Not finally marked, as something couldn't be graded (needs_attention)",
    Status.MISSING: "No feedback, as nothing was handed in (missing)",
}
EARLIER_TERM = "Left out, as their work came in with another class, perhaps last year's"
NO_IDS = (
    "Your LMS won't take these, as an earlier Hangman Kit graded them and kept no file ids. "
    "To fix that, run `hangman grade` on the download again, which keeps every manual mark"
)


def export(course: Course, master: Master, out: Path) -> str:
    if not _may_replace(out):
        raise CourseError(f"{out} holds something else, and stays as it is. Name another --out.")
    results = publish(course, master, only_if_current=True)
    standings, directory = results.standings, results.directory
    roster = last_roster(course, master.name)
    listed = set(roster.students_in(directory)[0].values()) if roster else set()
    earlier = results.from_earlier_term(listed, len(roster.entries)) if roster else []
    recipients = [each for each in results.handed_in if each.student not in earlier]
    packed = _addressed(recipients, directory, roster, master)
    pages = {
        name: _wrapped(page_path(course, master, standings[student]).read_bytes(), name)
        for student, name in packed.names.items()
    }
    write_whole(out, zipped(pages, comment=SIGNATURE))
    for each in recipients:
        who = directory[each.student]
        by_release_1 = not (each.origin or (each.attempt and each.attempt.is_kept))
        if by_release_1 and who.value(LMS, ANONYMOUS) and not who.value(FOLDER):
            packed.remarks[NO_IDS].append(each.label)
    for student, standing in standings.items():
        if remark := EARLIER_TERM if student in earlier else UNFINISHED.get(standing.status):
            packed.remarks[remark].append(standing.label)
    heading = f"{out}: {len(pages)} page{'s' * (len(pages) != 1)} of feedback on {master.name}."
    return printable([heading, packed.advice, *listing(packed.remarks)])


def _addressed(
    students: list[Standing], directory: Directory, roster: Roster | None, master: Master
) -> FeedbackZip:
    for system in SYSTEMS:
        if packed := system.feedback(students, directory, roster, master):
            return packed
    packed = FeedbackZip("Each is named for its student. Upload or send them one by one.")
    for each in students:
        parts = [for_a_file_name(each.name), each.student, master.name]
        packed.names[each.student] = f"{' - '.join(filter(None, parts))}.html"
    return packed


def _may_replace(out: Path) -> bool:
    if not out.exists() or not out.stat().st_size:
        return True
    with out.open("rb") as file:
        file.seek(max(0, out.stat().st_size - len(SIGNATURE)))  # A zip ends with its comment.
        return file.read() == SIGNATURE


def _wrapped(page: bytes, name: str) -> bytes:
    """The page as the kind of file that its name says, since Canvas chooses that name."""
    match PurePosixPath(name).suffix:
        case ".zip":
            return zipped({"feedback.html": page})
        case ".ipynb":
            return _in_a_notebook(page).encode()
        case ".py":
            return "".join(f"# {line}\n" for line in _as_text(page).splitlines()).encode()
        case ".txt":
            return _as_text(page).encode()
    return page


def _in_a_notebook(page: bytes) -> str:
    """As a cell's output, without the page's styles, which would restyle Jupyter itself."""
    shown = {"text/html": str(_soup(page).main), "text/plain": _as_text(page)}
    cell = v4.new_code_cell(
        "# This is your feedback, not your work. Don't save it over your own notebook.",
        outputs=[v4.new_output("display_data", shown)],
    )
    return str(v4.writes(v4.new_notebook(cells=[cell])))


def _as_text(page: bytes) -> str:
    soup = _soup(page)
    for cell in soup.select("th, td, summary"):
        cell.append("  ")
    return re.sub(r"\n\s*\n", "\n\n", (soup.main or soup).get_text()).strip() + "\n"


def _soup(page: bytes) -> BeautifulSoup:
    return BeautifulSoup(page.decode(), "html.parser")
