"""report.html: the class at a glance, in one file."""

import os
import statistics
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from autograder.course.folder import Course
from autograder.output.class_results import ClassResults
from autograder.output.feedback_files import page_path
from autograder.output.pages import PAGES

BANDS = 10
COMMONEST = 10


def report_page(results: ClassResults, course: Course) -> str:
    master = results.master
    handed_in = [s for s in results.standings.values() if s.status != "missing"]
    scores = [standing.score for standing in handed_in]
    bands = Counter(min(BANDS - 1, int(BANDS * s / (master.max_score or 1))) for s in scores)
    failures: Counter[tuple[str, str]] = Counter()
    mistakes: Counter[tuple[str, str, str]] = Counter()
    for standing in handed_in:
        verdicts = standing.record.result.verdicts if standing.record.result else {}
        begun = [
            (t, v) for t in master.tests if (v := verdicts.get(t.id)) and v.state != "not started"
        ]
        failed = [(test, verdict) for test, verdict in begun if not verdict.passed]
        failures.update((test.task, test.behaviour) for test, _ in failed)
        mistakes.update(sorted({(t.task, v.mistake, v.hint) for t, v in failed if v.mistake}))
    tasks = []
    for name, cells in master.points.items():
        most = sum(cells.values())
        marked = [points for s in handed_in if (points := s.points[name]) is not None]
        full = sum(points >= most for points in marked)
        mean = statistics.fmean(marked) if marked else None
        tasks.append(
            {"name": name, "most": most, "marked": len(marked), "full": full, "mean": mean}
        )

    def link(student: str) -> str:
        record = results.standings[student].record
        page = os.path.relpath(page_path(course, master, record), results.folder)
        return quote(Path(page).as_posix()) if record.result else ""

    return PAGES.get_template("report.html").render(
        results=results,
        master=master,
        handed_in=len(handed_in),
        median=statistics.median(scores) if scores else None,
        bands=[bands[band] for band in range(BANDS)],
        tasks=tasks,
        failures=failures.most_common(COMMONEST),
        mistakes=mistakes.most_common(),
        links={student: link(student) for student in results.standings},
    )
