"""A student's folder of feedback, as nbgrader's release_feedback expects it."""

import secrets
from dataclasses import replace
from pathlib import Path

from autograder.course.files import as_bytes
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.model.hand_ins import SECRET_FILE, TIMESTAMP_FILE
from autograder.model.record import Mark, Record
from autograder.model.results import Verdict
from autograder.model.standing import Standing
from autograder.reports.feedback import feedback_page

MAX_NAME_BYTES = 180
NOT_RUN = Verdict(state="not started", shown="This test hasn't been run on your work yet.")


def page_path(course: Course, master: Master, record: Record) -> Path:
    folder = course.folder("feedback") / record.student / master.name
    return folder / _page_names(folder, master, record)[0]


def feedback_files(
    folder: Path, standing: Standing, master: Master, still_open: bool
) -> dict[str, bytes]:
    record = standing.record
    assert record.result
    verdicts = {test.id: record.result.verdicts.get(test.id, NOT_RUN) for test in master.tests}
    marks = {cell: record.marks.get(cell, Mark()) for cell in master.cell_notebooks}
    whole = replace(record, result=replace(record.result, verdicts=verdicts), marks=marks)
    page = feedback_page(replace(standing, record=whole), master, record.reveal, still_open)
    # release_feedback stops at the first student who lacks a time or a secret.
    secret, old_secret = record.attempts[-1].secret.encode(), folder / SECRET_FILE
    secret = secret or (old_secret.read_bytes() if old_secret.is_file() else b"")
    return dict.fromkeys(_page_names(folder, master, record), as_bytes(page)) | {
        TIMESTAMP_FILE: f"{record.timestamp} UTC".encode() if record.timestamp else b"",
        SECRET_FILE: secret or secrets.token_hex().encode(),
    }


def _page_names(folder: Path, master: Master, record: Record) -> list[str]:
    """fetch_feedback asks for a page by each notebook's name as the student had it."""
    if record.attempts and record.attempts[-1].work:
        stems = [n for n in record.attempts[-1].notebooks if len(n.encode()) < MAX_NAME_BYTES]
    else:  # Release 1 didn't store the names.
        stems = [page.stem for page in folder.glob("*.html")]
    most = 2 * (len(master.notebooks) + len(master.later))
    return sorted(f"{stem}.html" for stem in stems)[:most] or ["feedback.html"]
