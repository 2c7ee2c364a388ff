"""What the instructor is told about a class: warnings, and the summary of `hangman grade`."""

import os
from collections.abc import Iterator, Sequence

from autograder.course.folder import Course
from autograder.gradebook.results import ClassResults
from autograder.model.standing import Standing, Status
from autograder.roster.identity import some_of

FEWEST_TO_DOUBT_A_TEST = 3


def summary(results: ClassResults, course: Course) -> str:
    name, handed_in = results.master.name, len(results.handed_in)
    lines = [f"{name}: {handed_in} handed in, and {results.ran} had to be run."]
    changes = [f"{results.standings[s].label}: {text}" for s, text in results.changes.items()]
    lines += listing({"Scores that changed": changes})
    lines += _listed(f"To mark with `hangman mark {name}`", results.to_mark)
    stale = [standing for standing in results.to_mark if standing.stale]
    changed = [s for s in stale if any(s.cells[cell].has_changed for cell in s.stale)]
    lines += _listed("Changed an answer after it was marked", changed)
    doubts = [f"{s.label}: {'; '.join(dict.fromkeys(s.stale.values()))}." for s in stale]
    lines += listing({"Marks to look at again": doubts})
    lines += _listed("Late", results.late)
    if results.late and not results.settings.late_percent_per_day:
        lines += ["No penalty was taken. To take one, set c.Hangman.late_percent_per_day."]
    lines += _listed("Missing", results.with_status(Status.MISSING))
    reasons = [_reasons(each, results) for each in results.with_status(Status.NEEDS_ATTENTION)]
    lines += listing({f"Need attention ({len(reasons)})": reasons})
    if results.warnings:
        lines += ["", *(f"Warning: {warning}" for warning in results.warnings)]
    if results.notes:
        lines += ["", *results.notes]
    grades, feedback = course.grades_folder(name), course.folder("feedback")
    lines += [
        "",
        f"Grades:   {os.path.relpath(grades / 'grades.csv')}",
        f"Report:   {os.path.relpath(grades / 'report.html')}",
        f"Feedback: {os.path.relpath(feedback / 'STUDENT' / name)}",
    ]
    return printable(lines)


def printable(lines: list[str]) -> str:
    """A name is someone else's text, and mustn't drive the terminal."""
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


def listing(named: dict[str, list[str]]) -> list[str]:
    """Lines that list students under what is to be said of them."""
    lines = []
    for heading, students in named.items():
        if students:
            lines += ["", f"{heading}:", *(f"  {student}" for student in students)]
    return lines


def labels(standings: Sequence[Standing]) -> str:
    return some_of([standing.label for standing in standings])


def _listed(heading: str, standings: list[Standing]) -> list[str]:
    return ["", f"{heading} ({len(standings)}): {labels(standings)}"] if standings else []


def _reasons(standing: Standing, results: ClassResults) -> str:
    """Why a student needs attention, and what to do if only an earlier attempt is settled."""
    text = f"{standing.label}: {' '.join(standing.attention)}"
    was_settled = results.own.student(standing.student).settled
    if was_settled and standing.attempts and not standing.is_settled:
        code = standing.attempts[-1].code
        text += f' An earlier attempt was settled. For this one, add "{code}" to c.Hangman.settled.'
    return text


def class_warnings(results: ClassResults) -> Iterator[str]:
    yield from results.master.warnings
    yield from _doubtful_dates(results)
    yield from _doubtful_zeros(results)
    yield from _unequal_partners(results)


def _doubtful_dates(results: ClassResults) -> Iterator[str]:
    for student, date in results.own.extensions.items():
        if results.own.due and date < results.own.due:
            yield f"The extension of {student} ends before the due date. Check its date."
    flagged = [s for s in results.handed_in if s.attempt and s.attempt.flagged_late]
    if forgiven := [s for s in flagged if s.attempt and not (s.attempt.timestamp or s.days_late)]:
        yield (
            f"The LMS says that {labels(forgiven)} handed in late, but not when. They have an "
            "extension, so they count as on time. Check in the LMS that they kept to it."
        )


def _doubtful_zeros(results: ClassResults) -> Iterator[str]:
    """Zeros that more likely come from a slip than from the students' work."""
    found = {s.label: s.result for s in results.handed_in if s.result and not s.attention}
    for student, result in found.items():
        if not any(result.answers.values()):
            yield f"{student} handed in no answers at all. Was it the right copy?"
    for test in results.master.tests:
        tried = [r.verdicts[test.id] for r in found.values() if r.answers.get(test.task)]
        if len(tried) >= FEWEST_TO_DOUBT_A_TEST and not any(v.score or v.passed for v in tried):
            yield f"Nobody passes {test.id}. Run `hangman build`, which tries it on the solution."


def _unequal_partners(results: ClassResults) -> Iterator[str]:
    teams = {(s.group, s.members): None for s in results.handed_in if len(s.members) > 1}
    for group, members in teams:
        partners = [results.standings[member] for member in members]
        if len({each.attempt and each.attempt.work for each in partners}) > 1:
            continue
        marks = {c: {p.cells[c].manual for p in partners if p.cells} for c in partners[0].cells}
        if cells := [cell for cell in marks if len(marks[cell]) > 1]:
            yield (
                f"The members of {group} ({labels(partners)}) were marked differently for the "
                f"same work, on {', '.join(cells)}. Each keeps theirs."
            )
