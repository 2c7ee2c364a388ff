"""`hangman export feedback`: a zip of the students' pages, named as their LMS wants them."""

from pathlib import Path
from zipfile import BadZipFile, ZipFile

from autograder.course.errors import CourseError
from autograder.course.files import write_whole, zipped
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.export.destination import check_is_file
from autograder.export.feedback_names import address
from autograder.export.feedback_wrappers import wrapped
from autograder.export.marks import listing, read_class
from autograder.reports.feedback_files import page_path
from autograder.reports.summary import printable
from autograder.roster.roster_memory import remembered

SIGNATURE = b"Feedback from Hangman Kit"  # The zip's comment. No other zip is written over.
UNFINISHED = {
    "needs_manual": "Not finally marked, as an answer waits for a marker (needs_manual)",
    "needs_attention": "Not finally marked, as something couldn't be graded (needs_attention)",
    "missing": "No feedback, as nothing was handed in (missing)",
}


def export(course: Course, master: Master, out: Path) -> str:
    _check_may_write(out)
    standings, directory = read_class(course, master)
    handed_in = {student: each for student, each in standings.items() if each.status != "missing"}
    parcel = address(handed_in, directory, remembered(course, master.name), master.name)
    pages = {
        name: wrapped(page_path(course, master, standings[student].record).read_bytes(), name)
        for student, name in parcel.names.items()
    }
    write_whole(out, zipped(pages, comment=SIGNATURE))
    for student, standing in standings.items():
        if standing.status in UNFINISHED:
            parcel.remarks[UNFINISHED[standing.status]].append(student)
    count = len(parcel.names)
    lines = [f"{out}: {count} page{'s' * (count != 1)} of feedback on {master.name}."]
    return printable([*lines, *parcel.advice, *listing(parcel.remarks)])


def _check_may_write(out: Path) -> None:
    check_is_file(out, "feedback.zip")
    if not out.exists() or not out.stat().st_size:
        return
    try:
        with ZipFile(out) as archive:
            is_ours = archive.comment == SIGNATURE
    except BadZipFile:
        is_ours = False
    if not is_ours:
        raise CourseError(f"{out} holds something else, and stays as it is. Name another --out.")
