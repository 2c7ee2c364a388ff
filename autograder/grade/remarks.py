"""What the instructor should hear about a class: scores that moved, and odd zeros."""

import math
from collections.abc import Iterator

from autograder.course.folder import Course
from autograder.reports.class_results import ClassResults
from autograder.reports.published import Score

FEWEST_TO_DOUBT_A_TEST = 3


def score_change(old: Score, new: Score) -> str:
    """Empty if no part of the score changed."""
    parts = [
        f"{name} {old.points.get(name, 0):g} → {new.points.get(name, 0):g}"
        for name in new.points | old.points
        if not math.isclose(old.points.get(name, 0), new.points.get(name, 0))
    ]
    if old.penalty != new.penalty:
        parts.append(f"late penalty {old.penalty:g} → {new.penalty:g}")
    return f"{old.total:g} → {new.total:g} ({', '.join(parts)})" if parts else ""


def class_warnings(results: ClassResults, course: Course) -> Iterator[str]:
    yield from results.master.warnings
    yield from _doubtful_settings(results, course)
    yield from _doubtful_zeros(results)


def _doubtful_settings(results: ClassResults, course: Course) -> Iterator[str]:
    name, settings = results.master.name, course.settings
    extensions = settings.extensions.get(name, {})
    for student in [*extensions, *settings.settled.get(name, [])]:
        if student not in results.standings:
            yield f"nbgrader_config.py names {student}, who isn't in the class. Check the id."
    for student, own in extensions.items():
        if name in settings.due and settings.in_utc(own) < settings.in_utc(settings.due[name]):
            yield f"The extension of {student} ends before the due date. Check its date."


def _doubtful_zeros(results: ClassResults) -> Iterator[str]:
    """Zeros that more likely come from a slip than from the students' work."""
    found = {
        standing.record.student: standing.record.result
        for standing in results.handed_in
        if standing.record.result and not standing.attention
    }
    for student, result in found.items():
        if not any(result.answers.values()):
            yield f"{student} handed in no answers at all. Was it the right copy?"
    for test in results.master.tests:
        tried = [r.verdicts[test.id] for r in found.values() if r.answers.get(test.task)]
        if len(tried) >= FEWEST_TO_DOUBT_A_TEST and not any(v.score or v.passed for v in tried):
            yield f"Nobody passes {test.id}. Run `hangman build`, which tries it on the solution."
