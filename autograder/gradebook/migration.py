"""Read what releases 1 and 2 stored as facts, changing no mark or comment.

They kept a row of JSON for each submission, with a copy of the group's attempts in it, and the
marks were nbgrader's rows. The facts are saved in the same transaction that retires those rows.
So a migration that is stopped or fails leaves the gradebook as it was.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import JSON, Connection, column, inspect, select, table

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.course.questions import Question
from autograder.gradebook.store import GRADED, KINDS, MARKS, NEWER_KIT
from autograder.gradebook.tables import SUBMISSIONS
from autograder.model.attempts import Attempt, group_author
from autograder.model.edits import adopt_rows, earlier_answer
from autograder.model.facts import ClassFacts, Facts, Written
from autograder.model.marks import Mark, digests_in, short_digest, worth
from autograder.model.results import Result

MIGRATED = '{"format": 3}'  # In place of an old result. It makes an older kit ask for an upgrade.
RESULTS = table("hangman_result", column("submission_id"), column("content"))
SAVES = table(
    "hangman_marking_1",
    *map(column, ("number", "id", "assignment", "question", "answer", "marker", "score")),
    *map(column, ("comment", "is_second", "from_sheet")),
    *(column(name, JSON) for name in ("rubric", "replaced")),
)
_ATTEMPT = TypeAdapter(Attempt)
About = dict[tuple[str, str], Written]  # What the rows are for, by assignment and student.


@dataclass
class OldRecord:
    attempts: list[tuple[Attempt, Result]]  # The oldest first.
    counted: int
    group: tuple[str, tuple[str, ...]]  # Its name and members, as the last attempt had them.
    changed: list[str]  # The cells whose answer changed after it was marked.
    reveal: bool


def migrate(db: Connection, course: Course, facts: Facts, will_save: bool) -> None:
    """Add the old records to `facts`. If those will be saved, the records are retired."""
    if not inspect(db).has_table(RESULTS.name):
        return
    records: dict[tuple[str, str], OldRecord] = {}
    questions: dict[str, Question] = {}
    about: About = {}
    for name, each in facts.classes.items():
        if own := dict(_old_records(db, each, will_save)):
            _add_attempts(each, own)
            master = course.master(name)
            questions |= {question.id: question for question in master.questions}
            for student, record in own.items():
                records[name, student] = record
                about[name, student] = _written(each, master, student, record)
    if about and inspect(db).has_table(SAVES.name):
        saves = select(SAVES).where(SAVES.c.assignment.in_({name for name, _ in about}))
        for row in db.execute(saves.order_by(SAVES.c.number)).all():
            facts.history.add(_old_mark(row, questions.get(row.question), about))
    adopt_rows(facts, questions, about)
    for (name, student), record in records.items():  # An override that needed a look still does.
        each = facts.classes[name]
        for cell, adjustment in each.student(student).adjustments.items():
            if cell in record.changed and each.rows[student][cell].awaits:
                each.adjust(student, cell, replace(adjustment, work=""))


def _old_records(
    db: Connection, facts: ClassFacts, retire: bool
) -> Iterator[tuple[str, OldRecord]]:
    old = select(SUBMISSIONS, RESULTS.c.content).where(
        SUBMISSIONS.c.assignment_id == facts.id,
        SUBMISSIONS.c.student_id.not_in(facts.written),
        SUBMISSIONS.c.id == RESULTS.c.submission_id,
        RESULTS.c.content != MIGRATED,
    )
    for row in db.execute(old).all():
        try:
            record = read_record(row.content, row.student_id, row.timestamp)
        except (ValueError, TypeError, LookupError, AttributeError):
            continue  # It is damaged. Its marks are adopted when the work is graded again.
        if retire:
            its_row = RESULTS.update().where(RESULTS.c.submission_id == row.id)
            db.execute(its_row.values(content=MIGRATED))
        yield row.student_id, record


def read_record(content: str, student: str, timestamp: datetime | None) -> OldRecord:
    """Format 1 or 2. `timestamp` is nbgrader's, as format 1 has no attempts."""
    stored = json.loads(content)
    if stored["format"] > 2:
        raise CourseError(NEWER_KIT)
    time = timestamp and timestamp.isoformat()
    listed = stored.get("attempts") or [{"timestamp": time, "flagged_late": stored["flagged_late"]}]
    attempts = [_attempt(each, student, stored["result"]) for each in listed]
    group, counted = listed[-1].get("group") or {}, stored.get("counted", 0)
    team = group.get("name", ""), tuple(group.get("members", ()))
    changed, reveal = stored["changed_answers"], stored.get("reveal", False)
    return OldRecord(attempts, counted, team, changed, reveal)


def _attempt(stored: dict[str, Any], student: str, counted: Any) -> tuple[Attempt, Result]:
    result: Result = KINDS[GRADED].validate_python(stored.get("result") or counted)
    group, is_kept = stored.get("group"), bool(stored.get("work"))
    author = (group["author"] or group_author(group["name"])) if group else student
    work = stored.get("work") or short_digest([student, stored["timestamp"], result.answers])
    new_fields = {"author": author, "work": work, "content": work, "is_kept": is_kept}
    attempt = _ATTEMPT.validate_python(stored | new_fields)
    result.repairs = [each for each in result.repairs if each not in attempt.notes]
    result.attention = [each for each in result.attention if each not in attempt.attention]
    result.fault = stored.get("fault", "")
    return attempt, result


def _add_attempts(facts: ClassFacts, records: Mapping[str, OldRecord]) -> None:
    """Keep each attempt once, under its author. Its place in the list stands for its run."""
    found: dict[str, dict[object, Attempt]] = defaultdict(dict)
    for student, record in records.items():
        for run, (attempt, result) in enumerate(record.attempts):
            key = attempt.work, attempt.timestamp, attempt.upload
            known = found[attempt.author].get(key)
            run = max(run, known.first_run if known else 0)
            kept = known if known and student != attempt.author else attempt
            found[attempt.author][key] = replace(kept, first_run=run, last_run=run)
            facts.graded.setdefault(attempt.work, result)
    for student, record in records.items():
        latest, (group, members) = record.attempts[-1][0], record.group
        authors = found[latest.author][latest.work, latest.timestamp, latest.upload]
        if student not in found and latest.origin != authors.origin:  # They handed in a copy too.
            found[student][None] = replace(authors, author=student, origin=latest.origin)
        # Someone who has left a group may still have its name on their own work.
        has_left = all(attempt.author == student for attempt, _ in record.attempts) and any(
            records[member].group != record.group for member in members if member in records
        )
        facts.update(student, group="" if has_left else group, reveal=record.reveal, first_run=0)
    for author, attempts in found.items():
        facts.attempts[author] = tuple(sorted(attempts.values(), key=lambda each: each.first_run))


def _written(facts: ClassFacts, master: Master, student: str, record: OldRecord) -> Written:
    """What the student's rows are about. A flagged mark was for an earlier answer."""
    counted, result = record.attempts[record.counted]
    earlier: dict[str, tuple[str, ...]] = {}
    for question in master.questions:
        row = facts.rows[student].get(question.id)
        if question.id in record.changed and row and row.awaits and row.manual is not None:
            earlier[question.id] = (earlier_answer(counted.work),)
    facts.attempts[counted.author] = tuple(
        replace(each, answers=each.answers | earlier) if each.work == counted.work else each
        for each in facts.attempts[counted.author]
    )
    digests = digests_in(master, counted, result, [replace(counted, answers=earlier)])
    points = {name: cell.points for name, cell in master.graded_cells.items()}
    return Written(counted.work, {}, digests, points)


def _old_mark(row: Any, question: Question | None, about: About) -> Mark:
    mark: Mark = KINDS[MARKS].validate_python(row._asdict())
    if not question:
        return mark
    mark = replace(mark, out_of=question.points)
    points = [item.points for item in mark.rubric]
    if points and worth(added_up := replace(mark, score=None), question).score == mark.score:
        mark = added_up
    elif points and points != [item.points for item in question.items]:
        # The points have changed since. The old total stays, and needs another look.
        mark = replace(mark, out_of=sum(points))
    authors = [about[row.assignment, s] for s in row.replaced if (row.assignment, s) in about]
    if question.about_tasks is not None and authors:  # Release 2 showed less of the code.
        mark = replace(mark, answer=authors[0].answers.get(question.id, [mark.answer])[-1])
    return mark
