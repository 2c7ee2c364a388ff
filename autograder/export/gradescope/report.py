"""One submission's result in the form of Gradescope's results.json."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from autograder.course.master import Master
from autograder.model.results import Result, Verdict
from autograder.reports.wording import explanation, follow_through_note

ATTENTION = "We couldn't grade all of your work"
FREE = "Your instructor gave this test's points to everyone."


def report(
    master: Master, result: Result, visibility: str, free: Collection[str] = ()
) -> dict[str, Any]:
    """`visibility` is that of the marks. What a student can still fix always shows."""
    given = {test.id: Verdict(test.points, passed=True) for test in master.tests if test.id in free}
    result, notes = replace(result, verdicts=result.verdicts | given), []
    if result.attention:
        advice = "This score may be too low. Fix this and hand in again, or tell your instructor."
        notes.append(_listed(f"{ATTENTION}. {advice}", result.attention))
    if result.repairs:
        notes.append(_listed("What we fixed before grading, at no cost:", result.repairs))
    score = sum(result.verdicts[test.id].score for test in master.tests)
    if score < sum(test.points for test in master.tests) and (note := follow_through_note(result)):
        notes.append(note)
    alarm = {"name": ATTENTION, "status": "failed", "output": "\n".join(result.attention)}
    marks = [{**entry, "visibility": visibility} for entry in _marks(master, result, free)]
    return {
        "score": score,
        "output": "\n\n".join(notes),
        "output_format": "text",  # The default would read a student's file names as HTML.
        "stdout_visibility": "hidden",
        "extra_data": {"needs_attention": result.attention},
        "tests": [*([alarm] if result.attention else []), *marks, *_written(master, result)],
    }


def _listed(heading: str, lines: list[str]) -> str:
    return "\n- ".join([heading, *lines])


def _marks(master: Master, result: Result, free: Collection[str]) -> Iterator[dict[str, Any]]:
    for number, task in enumerate((task for task in master.tasks if task in master.points), 1):
        for part, test in enumerate(master.tests_of(task), 1):
            verdict = result.verdicts[test.id]
            yield {
                "number": f"{number}.{part}",
                "name": f"{task}: {test.behaviour}",
                "score": verdict.score,
                "max_score": test.points,
                "status": "passed" if verdict.passed else "failed",
                "output": FREE if test.id in free else explanation(verdict, reveal=False),
                "tags": [task],
            }


def _written(master: Master, result: Result) -> Iterator[dict[str, Any]]:
    """These have no score: a person marks them, and can read them here."""
    for question in master.questions:
        yield {
            "name": f"Written answer: {question.id} (marked by hand, {question.points:g} points)",
            "output": result.answers.get(question.id) or "We found no answer.",
        }
