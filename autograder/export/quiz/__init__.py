"""`hangman export quiz`: a page for each student on their own code, or else a worksheet."""

import re
import sys
from pathlib import Path

from markupsafe import Markup

from autograder.course import markdown
from autograder.course.errors import CourseError
from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.course.support import lab_error
from autograder.export.quiz.papers import Paper, Papers
from autograder.grade.publish import publish
from autograder.gradebook.results import read_results
from autograder.judge.grading import try_sandbox
from autograder.reports.pages import PAGES
from autograder.reports.summary import printable
from autograder.sandbox.remote import open_sandbox
from hangman_lab import lab


def export(course: Course, master: Master, out: Path) -> str:
    papers = _papers(course, master)
    write_whole(out / "quiz.html", render(master.name, papers, is_key=False))
    write_whole(out / "key.html", render(master.name, papers, is_key=True))
    holds = f"a page for each student, {len(papers)} in all"
    if not papers[0].name:
        holds = "a worksheet, as nobody has been graded yet"
    lines = [
        f"{out / 'quiz.html'} holds {holds}. Print it from a browser.",
        f"The answers are in {out / 'key.html'}.",
    ]
    if no_code := [paper.name for paper in papers if paper.name and not paper.code]:
        lines.append(f"No code could be asked about for: {', '.join(no_code)}. The key says why.")
    return printable(lines)


def render(title: str, papers: list[Paper], is_key: bool) -> str:
    page = PAGES.get_template("quiz.html")
    return page.render(title=title, papers=papers, is_key=is_key, markdown=_markdown)


def _markdown(text: str) -> Markup:
    """A line of code may break only after a comma, so that a key such as `_ o o _` stays whole."""

    def in_pieces(code: re.Match[str]) -> str:
        return re.sub(r"[^,\s][^,\n]*,?", r"<span>\g<0></span>", code[0])

    return Markup(re.sub(r"(?<=<code>)[^<]+", in_pieces, markdown.render(text)))


def _papers(course: Course, master: Master) -> list[Paper]:
    is_graded = read_results(course, master).handed_in
    standings = publish(course, master, only_if_current=True).standings if is_graded else {}
    support = course.support_files(master.assignment)
    with open_sandbox(support, [course.root]) as remote:
        try:
            questions = next(lab.modules(f"{lab.STAFF}.quiz"), None)
            if not questions:
                raise CourseError(
                    f"{master.assignment} has no questions for a quiz. Write them in its "
                    "lab/staff/quiz.py, as the kit's own assignments do."
                )
            papers = Papers(master, course.master(master.assignment), questions, support)
            if not is_graded:
                return [papers.worksheet()]
            if gaps := try_sandbox(master, remote):
                print(f"Warning: here, students' code can {'; '.join(gaps)}.", file=sys.stderr)
            return [papers.quiz(standing, remote) for standing in standings.values()]
        except (CourseError, OSError):
            raise
        except Exception as error:  # In the instructor's quiz.py.
            raise CourseError(lab_error(error)) from None
