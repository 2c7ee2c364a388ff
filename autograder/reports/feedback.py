"""A student's feedback: one page that needs no other file, and opens with what lost marks."""

import secrets
from dataclasses import dataclass, replace
from pathlib import Path

from markupsafe import Markup

from autograder.course.files import as_bytes
from autograder.course.folder import Course
from autograder.course.markdown import render_cached, render_line
from autograder.course.master import Master
from autograder.course.questions import Question, points_earned
from autograder.model.attempts import SECRET_FILE, TIMESTAMP_FILE
from autograder.model.results import Result, Verdict
from autograder.model.standing import Standing
from autograder.reports.pages import PAGES
from autograder.reports.wording import explanation, follow_through_note
from hangman_lab.checks.drawing import trace_as_html
from hangman_lab.checks.report import Report

MAX_NAME_BYTES = 180
NOT_RUN = Verdict(state="not started", shown="This test hasn't been run on your work yet.")


@dataclass(frozen=True)
class Part:
    """A task or a written question."""

    name: str
    heading: Markup
    question: Question | None
    most: float
    earned: float | None  # Without extra credit. None until it is marked.
    extra_credit: float

    @property
    def lost(self) -> float:
        return 0 if self.earned is None else max(0, round(self.most - self.earned, 2))


def page_path(course: Course, master: Master, standing: Standing) -> Path:
    folder = course.folder("feedback") / standing.student / master.name
    return folder / _page_names(folder, master, standing)[0]


def feedback_files(
    folder: Path, standing: Standing, master: Master, still_open: bool
) -> dict[str, bytes]:
    """A student's folder of feedback, as nbgrader's release_feedback expects it."""
    page = as_bytes(feedback_page(standing, master, still_open))
    # release_feedback stops at the first student who lacks a time or a secret.
    latest, old_secret = standing.hand_ins[-1], folder / SECRET_FILE
    secret = latest.secret.encode() or (old_secret.read_bytes() if old_secret.is_file() else b"")
    return dict.fromkeys(_page_names(folder, master, standing), page) | {
        TIMESTAMP_FILE: f"{latest.timestamp} UTC".encode() if latest.timestamp else b"",
        SECRET_FILE: secret or secrets.token_hex().encode(),
    }


def _page_names(folder: Path, master: Master, standing: Standing) -> list[str]:
    """fetch_feedback asks for a page by each notebook's name as the student had it."""
    if standing.hand_ins and (latest := standing.hand_ins[-1]).is_kept:
        stems = [name for name in latest.notebooks if len(name.encode()) < MAX_NAME_BYTES]
    else:  # Release 1 didn't store the names.
        stems = [page.stem for page in folder.glob("*.html")]
    most = 2 * (len(master.notebooks) + len(master.later))
    return sorted(f"{stem}.html" for stem in stems)[:most] or ["feedback.html"]


def feedback_page(standing: Standing, master: Master, still_open: bool = False) -> str:
    """While work can still be handed in, the rubric's items that weren't earned are held back."""
    result, reveal = standing.result or Result(), standing.reveal
    verdicts = {test.id: result.verdicts.get(test.id, NOT_RUN) for test in master.tests}
    result = replace(result, verdicts=verdicts)
    parts = _parts(standing, master)
    code_lost_marks = any(part.lost for part in parts if not part.question)
    return PAGES.get_template("feedback.html").render(
        master=master,
        standing=standing,
        result=result,
        parts=parts,
        follow_through_note=follow_through_note(result) if code_lost_marks else "",
        reveal=reveal,
        still_open=still_open and not reveal,
        explain=lambda verdict: explanation(verdict, reveal),
        trace=_trace,
        listing=lambda task: _listing(task, result, master),
        points_earned=points_earned,
        markdown=render_cached,
    )


def _parts(standing: Standing, master: Master) -> list[Part]:
    questions, parts = {question.id: question for question in master.questions}, []
    for name, cells in master.points.items():
        question, points = questions.get(name), standing.points[name]
        heading = master.headings[name]
        if not question and name not in heading:
            heading = f"{heading}: `{name}`" if heading else f"`{name}`"
        extra = sum(standing.cells[cell].extra_credit or 0 for cell in cells)
        earned = None if points is None else points - extra
        parts.append(Part(name, render_line(heading), question, sum(cells.values()), earned, extra))
    return parts


def _trace(verdict: Verdict) -> Markup:
    """The folded "Watch this call". `trace_as_html` escapes all that the student's code said."""
    return Markup(trace_as_html(Report.from_data(verdict.report).trace) if verdict.report else "")


def _listing(task: str, result: Result, master: Master) -> list[list[tuple[int, str, bool]]]:
    """Each statement's lines: the number in its cell, the text, and whether a check names it."""
    reports = [result.verdicts[test.id].report for test in master.tests_of(task)]
    lines = [Report.from_data(report).line for report in reports if report]
    named = {(line.number, line.code.strip()) for line in lines if line}
    return [
        [
            (number, text, (number, text.strip()) in named)
            for number, text in enumerate(source.split("\n"), first_number)
        ]
        for first_number, source in result.listings.get(task, [])
    ]
