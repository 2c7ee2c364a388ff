"""A student's feedback page, where nbgrader's release_feedback looks for it."""

import secrets
from pathlib import Path

from autograder.course.files import write_whole
from autograder.course.master import Master
from autograder.grading.standing import Standing
from autograder.intake.contents import Contents
from autograder.intake.submissions import TIMESTAMP_FILE
from autograder.output.pages import PAGES
from autograder.output.wording import explanation

SECRET_FILE = "submission_secret.txt"


def feedback_page(
    standing: Standing, master: Master, reveal: bool, still_open: bool = False
) -> str:
    return PAGES.get_template("feedback.html").render(
        master=master,
        standing=standing,
        record=standing.record,
        result=standing.record.result,
        explain=lambda verdict: explanation(verdict, reveal),
    )


def write_feedback(
    folder: Path, standing: Standing, master: Master, contents: Contents, reveal: bool
) -> None:
    page = feedback_page(standing, master, reveal)
    handed_in = {file.path: file.content for file in contents.files if "/" not in file.path}
    # fetch_feedback asks for a page by each notebook's name as the student had it.
    names = {f"{path[:-6]}.html" for path in handed_in if path.endswith(".ipynb")}
    names = {name for name in names if SECRET_FILE in handed_in and len(name.encode()) < 200}
    names = names or {"feedback.html"}
    for name in sorted(names)[: 2 * len(master.notebooks)]:
        write_whole(folder / name, page)
    for old in folder.glob("*.html"):
        if old.name not in names:
            old.unlink()
    # release_feedback stops at the first student who lacks either of these.
    stamp = standing.record.timestamp
    write_whole(folder / TIMESTAMP_FILE, f"{stamp} UTC" if stamp else "")
    secret = handed_in.get(SECRET_FILE, b"")[:1000].decode("ascii", "ignore")
    write_whole(folder / SECRET_FILE, secret or secrets.token_hex())
