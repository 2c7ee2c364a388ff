"""Where an assignment stands, from its build to the return of its marks, and what to run next."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from autograder.course.files import write_whole
from autograder.course.fingerprint import is_built
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.gradebook.results import ClassResults, read_results
from autograder.model.marks import short_digest
from autograder.model.standing import Standing, Status
from autograder.reports.summary import printable
from autograder.roster.identity import some_of

RETURNED = {"grades": "filled.csv", "feedback": "feedback.zip"}  # Exports, with a file for each.
Listing = Callable[[Sequence[str]], str]


def status_of(course: Course, master: Master, every_name: bool) -> str:
    results, built = read_results(course, master), is_built(course, master)
    rows = [("Built", "yes" if built else "not from today's masters and kit")]
    rows += _class_rows(course, results, ", ".join if every_name else some_of)
    rows += [("Next", _next_step(course, results) if built else "hangman build")]
    return printable([master.name, *(f"  {title:<16} {text}" for title, text in rows)])


def _class_rows(course: Course, results: ClassResults, names: Listing) -> Iterator[tuple[str, str]]:
    if not results.handed_in:
        yield "Graded", "nobody yet"
        return
    when = "on today's masters" if results.is_current else "but not on today's masters"
    yield "Graded", f"{len(results.handed_in)} of {len(results.standings)} students, {when}"
    if missing := results.with_status(Status.MISSING):
        yield "Missing", names([standing.label for standing in missing])
    if results.late:
        days = {s.label: f"{s.days_late} day{'s' * (s.days_late > 1)}" for s in results.late}
        yield "Late", names([f"{who} by {days[who]}" for who in days])
    by_reason = defaultdict(list)
    for standing in results.with_status(Status.NEEDS_ATTENTION):
        by_reason[" ".join(standing.attention)].append(standing.label)
    for reason, students in by_reason.items():
        yield "Needs attention", f"{names(students)}: {reason}"
    headings = {question.id: question.heading for question in results.master.questions}
    # A test that hasn't run yet waits for the grader, and not for a person.
    waiting = Counter(c for s in results.to_mark for c in s.unmarked if c in headings | s.stale)
    for cell, count in waiting.items():
        yield "To mark", f"{headings.get(cell, cell)}, for {count} student{'s' * (count > 1)}"
    for kind in RETURNED:
        changed = _changed_since_export(course, results, kind)
        since = f", and since changed for {names([s.label for s in changed])}" if changed else ""
        yield kind.capitalize(), "not exported" if changed is None else f"exported{since}"
    for warning in results.warnings:
        yield "Warning", warning


def _next_step(course: Course, results: ClassResults) -> str:
    name = results.master.name
    is_collected = any(course.folder("submitted").glob(f"*/{results.master.assignment}"))
    if not results.handed_in and not is_collected:
        return f"hangman grade {name} download.zip --roster lms.csv, when the work is in"
    if not results.handed_in or not results.is_current:
        return f"hangman grade {name}"
    if results.to_mark:
        return f"hangman mark {name}"
    if results.with_status(Status.NEEDS_ATTENTION):
        return f"hangman grade {name}, with the fixed work, or with c.Hangman.settled set"
    for kind, file in RETURNED.items():
        if _changed_since_export(course, results, kind) != []:
            return f"hangman export {kind} {name} --out {file}"
    return "nothing"


def note_export(course: Course, master: Master, kind: str) -> None:
    """Remember what each student was given, to tell later whether that is still their mark."""
    given = {s.student: _given(s, kind) for s in read_results(course, master).handed_in}
    write_whole(_export_record(course, master, kind), json.dumps(given))


def _changed_since_export(
    course: Course, results: ClassResults, kind: str
) -> list[Standing] | None:
    """None if there has been no such export."""
    try:
        given = dict(json.loads(_export_record(course, results.master, kind).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return None
    return [s for s in results.handed_in if given.get(s.student) != _given(s, kind)]


def _export_record(course: Course, master: Master, kind: str) -> Path:
    return course.grades_folder(master.name) / f".exported-{kind}-1.json"


def _given(standing: Standing, kind: str) -> str:
    parts: list[object] = [standing.status, standing.score]
    if kind == "feedback":
        parts += [[name, cell.score, cell.comment] for name, cell in sorted(standing.cells.items())]
    return short_digest(parts)
