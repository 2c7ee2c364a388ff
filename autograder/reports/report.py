"""report.html: the class at a glance, and a card for each student, in one file.

JupyterLab shows a page in a sandbox that can open no other file, so names lead to cards within it.
"""

import os
import statistics
from collections import Counter, defaultdict
from pathlib import Path

from autograder.course.folder import Course
from autograder.gradebook.kept_work import kept_path
from autograder.gradebook.results import ClassResults
from autograder.model.standing import Standing
from autograder.reports.feedback import page_path
from autograder.reports.look_alikes import look_alikes
from autograder.reports.pages import MARKING_LINK, PAGES
from autograder.reports.wording import explanation

BANDS = 10
COMMONEST = 10

Hints = dict[str, str]  # The students who have some fault, and the hint that each one got.
Findings = dict[tuple[str, str], Hints]  # By task and fault.


def report_page(results: ClassResults, course: Course) -> str:
    master, handed_in = results.master, results.handed_in
    scores = [standing.score for standing in handed_in]
    bands = Counter(
        max(0, min(BANDS - 1, int(BANDS * s / (master.max_score or 1)))) for s in scores
    )
    mistakes, failures = _what_went_wrong(results)

    def feedback_link(standing: Standing) -> str:
        page = page_path(course, master, standing)
        return Path(os.path.relpath(page, course.grades_folder(master.name))).as_posix()

    return PAGES.get_template("report.html").render(
        results=results,
        master=master,
        questions={question.id: question for question in master.questions},
        marking_link=MARKING_LINK,
        numbers={student: number for number, student in enumerate(results.standings, 1)},
        median=statistics.median(scores) if scores else None,
        bands=[bands[band] for band in range(BANDS)],
        tasks=[_task_row(name, results) for name in master.points],
        mistakes=_commonest_first(mistakes),
        failures=_commonest_first(failures)[:COMMONEST],
        commonest=statistics.mode,
        look_alikes=look_alikes(handed_in, master),
        explanation=explanation,
        feedback_link=feedback_link,
        graded=results.own.graded,
        kept_at=lambda attempt: kept_path(Path(), attempt.work).as_posix(),
    )


def _what_went_wrong(results: ClassResults) -> tuple[Findings, Findings]:
    """The kinds of mistake, and the behaviours that failed."""
    mistakes: Findings = defaultdict(dict)
    failures: Findings = defaultdict(dict)
    for standing in results.handed_in:
        for test in results.master.tests:
            verdict = standing.result.verdicts.get(test.id) if standing.result else None
            if verdict and not verdict.passed and verdict.state != "not started":
                failures[test.task, test.behaviour][standing.student] = verdict.hint
                if verdict.mistake:
                    mistakes[test.task, verdict.mistake][standing.student] = verdict.hint
    return mistakes, failures


def _commonest_first(found: Findings) -> list[tuple[tuple[str, str], Hints]]:
    return sorted(found.items(), key=lambda item: -len(item[1]))


def _task_row(name: str, results: ClassResults) -> dict[str, object]:
    cells = results.master.points[name]
    most = sum(cells.values())
    marked = [points for s in results.handed_in if (points := s.points[name]) is not None]
    return {
        "name": name,
        "most": most,
        "marked": len(marked),
        "full": sum(points >= most for points in marked),
        "mean": statistics.fmean(marked) if marked else None,
        "not_started": [s.student for s in results.handed_in if _not_started(s, name, cells)],
    }


def _not_started(standing: Standing, name: str, cells: dict[str, float]) -> bool:
    result = standing.result
    if not result or not result.verdicts or standing.points[name] != 0:
        return False
    if result.attention:  # The work may be in a notebook that we couldn't read.
        return False
    verdicts = [result.verdicts[cell] for cell in cells if cell in result.verdicts]
    if verdicts:
        return all(verdict.state == "not started" for verdict in verdicts)
    return not result.answers.get(name)
