"""Read what releases 1 and 2 stored as facts, changing no mark or comment.

They kept a row of JSON for each submission, with a copy of the group's attempts in it, and the
marks were nbgrader's rows. All this happens in memory, and is saved only with the next
transaction. So a migration that is stopped or fails leaves the gradebook as it was.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Connection, bindparam, column, inspect, select, table

from autograder.course.errors import CourseError
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.course.questions import RubricItem
from autograder.gradebook.rows import Rows
from autograder.model.attempts import Attempt, Origin, group_author
from autograder.model.edits import adopt_rows, earlier_answer
from autograder.model.facts import ClassFacts, Facts, Graded, Written
from autograder.model.marks import Mark, short_digest, worth
from autograder.model.results import Result
from autograder.model.standing import Scorer

NEWER_KIT = "A newer Hangman Kit has graded this assignment. Upgrade to go on."
MIGRATED = '{"format": 3}'  # In place of an old result. It makes an older kit ask for an upgrade.
RESULTS = table("hangman_result", column("submission_id"), column("content"))
SAVES = table(
    "hangman_marking_1",
    *map(column, ("number", "id", "assignment", "question", "answer", "marker", "score")),
    *map(column, ("comment", "is_second", "from_sheet")),
    *(column(name, JSON) for name in ("rubric", "replaced")),
)


@dataclass
class OldRecord:
    attempts: list[tuple[Attempt, Graded]]  # The oldest first.
    counted: int
    group: tuple[str, tuple[str, ...]]  # Its name and members, as the last attempt had them.
    changed: list[str]  # The cells whose answer changed after it was marked.
    reveal: bool


class Migration:
    """Making one adds the old records to `facts`. Call `finish` when those are saved."""

    def __init__(
        self, db: Connection, course: Course, master: Master, facts: Facts, rows: Mapping[str, Rows]
    ) -> None:
        self.submissions: list[str] = []
        records = {name: dict(self._read(db, facts.classes[name], rows[name])) for name in rows}
        records = {name: own for name, own in records.items() if own}
        if not records:
            return
        masters = {n: master if n == master.name else course.master(n) for n in records}
        about: dict[str, dict[str, Written]] = {}
        for name, own in records.items():
            _add_attempts(facts.classes[name], own)
            scorer = Scorer(facts, masters[name], course.settings)
            about[name] = {student: _written(scorer, student, own[student]) for student in own}
        for mark in _old_marks(db, masters, about):
            facts.history.add(mark)
        adopt_rows(facts, masters, about)
        for name, own in records.items():
            for student, record in own.items():
                _flag_adjustments(facts.classes[name], student, record)

    def _read(
        self, db: Connection, facts: ClassFacts, rows: Rows
    ) -> Iterator[tuple[str, OldRecord]]:
        ids = {row.id: s for s, row in rows.submissions.items() if s not in facts.written}
        if not ids or not inspect(db).has_table(RESULTS.name):
            return
        old = select(RESULTS).where(RESULTS.c.submission_id.in_(ids), RESULTS.c.content != MIGRATED)
        for submission, content in db.execute(old):
            student = ids[submission]
            try:
                record = read_record(content, student, rows.submissions[student].timestamp)
            except (ValueError, TypeError, LookupError, AttributeError):
                continue  # It is damaged. Its marks are adopted when the work is graded again.
            self.submissions.append(submission)
            yield student, record

    def finish(self, db: Connection) -> None:
        if self.submissions:
            each = RESULTS.update().where(RESULTS.c.submission_id == bindparam("row"))
            db.execute(each, [{"row": row, "content": MIGRATED} for row in self.submissions])


def read_record(content: str, student: str, timestamp: datetime | None) -> OldRecord:
    """Format 1 or 2. `timestamp` is nbgrader's, as format 1 has no attempts."""
    stored = json.loads(content)
    if stored["format"] > 2:
        raise CourseError(NEWER_KIT)
    only = {
        "timestamp": timestamp and timestamp.isoformat(),
        "flagged_late": stored["flagged_late"],
    }
    listed = stored.get("attempts") or [only]
    attempts = [_attempt(each, student, stored["result"]) for each in listed]
    group, counted = listed[-1].get("group") or {}, stored.get("counted", 0)
    team = group.get("name", ""), tuple(group.get("members", ()))
    return OldRecord(
        attempts, counted, team, stored["changed_answers"], stored.get("reveal", False)
    )


def _attempt(stored: dict[str, Any], student: str, counted: Any) -> tuple[Attempt, Graded]:
    result = Result.from_json(stored.get("result") or counted)
    group = stored.get("group")
    work = stored.get("work") or short_digest([student, stored["timestamp"], result.answers])
    attempt = Attempt(
        author=(group["author"] or group_author(group["name"])) if group else student,
        work=work,
        content=work,
        is_kept=bool(stored.get("work")),
        timestamp=datetime.fromisoformat(stored["timestamp"]) if stored["timestamp"] else None,
        origin=_origin(stored["origin"]) if stored.get("origin") else None,
        **{n: stored[n] for n in ("flagged_late", "upload", "secret", "saved_at") if n in stored},
        **{n: tuple(stored.get(n, ())) for n in ("notes", "attention", "notebooks")},  # type: ignore[arg-type]
    )
    result.repairs = [each for each in result.repairs if each not in attempt.notes]
    result.attention = [each for each in result.attention if each not in attempt.attention]
    return attempt, Graded(replace(result, fault=stored.get("fault", "")))


def _add_attempts(facts: ClassFacts, records: Mapping[str, OldRecord]) -> None:
    """Keep each attempt once, under its author. Its place in the list stands for its run."""
    found: dict[str, dict[object, Attempt]] = defaultdict(dict)
    for student, record in records.items():
        for run, (attempt, graded) in enumerate(record.attempts):
            key = attempt.work, attempt.timestamp, attempt.upload
            known = found[attempt.author].get(key)
            run = max(run, known.first_run if known else 0)
            kept = known if known and student != attempt.author else attempt
            found[attempt.author][key] = replace(kept, first_run=run, last_run=run)
            facts.graded.setdefault(attempt.work, graded)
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


def _written(scorer: Scorer, student: str, record: OldRecord) -> Written:
    """What the student's rows are about. The attempts learn their answers' digests meanwhile."""
    facts, (counted, graded) = scorer.facts, record.attempts[record.counted]
    flagged = [
        question.id
        for question in scorer.master.questions
        if question.id in record.changed and (row := facts.rows[student].get(question.id))
        if row.awaits and row.manual is not None
    ]
    facts.attempts[counted.author] = tuple(
        replace(each, answers=each.answers | dict.fromkeys(flagged, (earlier_answer(each.work),)))
        if each.work == counted.work
        else each
        for each in facts.attempts[counted.author]
    )
    digests = scorer.answers(counted, graded.result, [])
    digests |= {cell: (*digests[cell], earlier_answer(counted.work)) for cell in flagged}
    return Written(counted.work, scorer.teams.get(student, (student,)), {}, digests, scorer.most)


def _old_marks(
    db: Connection, masters: Mapping[str, Master], about: Mapping[str, Mapping[str, Written]]
) -> Iterator[Mark]:
    if not inspect(db).has_table(SAVES.name):
        return
    query = select(SAVES).where(SAVES.c.assignment.in_(masters)).order_by(SAVES.c.number)
    for row in db.execute(query).all():
        rubric = tuple(RubricItem(**item) for item in row.rubric)
        fields = row.id, row.question, row.answer, row.marker, row.score, rubric, row.comment
        mark = Mark(*fields, bool(row.is_second), bool(row.from_sheet), row.assignment)
        for question in masters[row.assignment].questions:
            if question.id != row.question:
                continue
            mark = replace(mark, out_of=question.points)
            if rubric and worth(added_up := replace(mark, score=None), question).score == row.score:
                mark = added_up
            elif rubric and [i.points for i in rubric] != [i.points for i in question.items]:
                # The points have changed since. The old total stays, and needs another look.
                mark = replace(mark, out_of=sum(item.points for item in rubric))
            authors = [about[row.assignment][s] for s in row.replaced if s in about[row.assignment]]
            if question.about_tasks is not None and authors:  # Release 2 showed less of the code.
                digests = authors[0].answers[question.id]
                mark = replace(mark, answer=digests[-1])
        yield mark


def _flag_adjustments(facts: ClassFacts, student: str, record: OldRecord) -> None:
    """An override that needed another look still does."""
    adjustments = {
        cell: replace(each, code=None)
        if cell in record.changed and facts.rows[student][cell].awaits
        else each
        for cell, each in facts.student(student).adjustments.items()
    }
    facts.update(student, adjustments=adjustments)


def _origin(stored: dict[str, Any]) -> Origin:
    return Origin(stored["system"], stored["user"], stored["attachment"], stored["file"])
