"""Mark an answer by hand only once: for a whole group, and for a checkpoint and what follows it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from nbgrader.api import MissingEntry

from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.gradebook.students import ClassRecords
from autograder.model.record import Record
from autograder.model.standing import written_answers

T = TypeVar("T")
# The mark and the comment, by student, question and the answer's digest.
MarkedElsewhere = dict[tuple[str, str, str], tuple[float, str]]


def marked_elsewhere(gradebook: Any, course: Course, master: Master) -> MarkedElsewhere:
    """The written answers that were marked at other checkpoints of the same assignment."""
    names = [name for name in course.checkpoints() if course.source_of(name) == master.assignment]
    found: MarkedElsewhere = {}
    for name in [*names, master.assignment]:
        records = {}
        if name != master.name:
            with suppress(MissingEntry):
                records = ClassRecords(gradebook, replace(master, name=name)).read()
        for student, record in records.items():
            answers = written_answers(record.result, master) if record.result else {}
            for question, answer in answers.items():
                mark = record.marks.get(question)
                if mark and mark.manual is not None and not record.is_flagged(question):
                    comment = record.comments.get(question, "")
                    found[student, question, answer] = mark.manual, comment
    return found


def with_marks_from(elsewhere: MarkedElsewhere, record: Record, master: Master) -> Record:
    """Fill in the mark of each unmarked answer that hasn't changed since it was marked there."""
    if not elsewhere or not record.result:
        return record
    marks, comments = dict(record.marks), dict(record.comments)
    for question, answer in written_answers(record.result, master).items():
        given = elsewhere.get((record.student, question, answer))
        if given and question in marks and marks[question].manual is None:
            marks[question] = replace(marks[question], manual=given[0], awaits_marker=False)
            if given[1]:
                comments.setdefault(question, given[1])
    return replace(record, marks=marks, comments=comments)


def shared_in_groups(records: Mapping[str, Record]) -> tuple[dict[str, Record], list[str]]:
    """Give a whole group what a marker saved for one member, and warn where members differ.

    Extra credit isn't shared, so that one member can be given more than the rest.
    """
    groups: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for record in records.values():
        if record.group and record.attempt:
            groups[record.group, record.attempt.work].append(record)
    shared, warnings = dict(records), []
    for (group, _), members in groups.items():
        clashes = sorted(set(_share(members)))
        shared |= {member.student: member for member in members}
        if clashes:
            warnings.append(
                f"The members of {group} ({', '.join(member.student for member in members)}) were "
                f"marked differently for the same work, on {', '.join(clashes)}. Each keeps theirs."
            )
    return shared, warnings


def _share(members: list[Record]) -> Iterator[str]:
    """Update the list in place, and give the cells on which its members clash."""
    for cell in {cell for member in members for cell in member.marks}:
        looked_at = [m for m in members if cell in m.marks and not m.is_flagged(cell)]
        scores = _newest([(m.marks[cell].manual, m.shared_marks.get(cell)) for m in looked_at])
        if len(scores) == 1:
            members[:] = [_with_mark(member, cell, scores[0]) for member in members]
        elif scores:
            yield cell
    for cell in {cell for member in members for cell in member.comments | member.shared_comments}:
        texts = _newest([(m.comments.get(cell), m.shared_comments.get(cell)) for m in members])
        if len(texts) == 1:
            members[:] = [
                replace(
                    member,
                    comments=_put(member.comments, cell, texts[0]),
                    shared_comments=_put(member.shared_comments, cell, texts[0]),
                )
                for member in members
            ]
        elif texts:
            yield cell


def _newest(pairs: Sequence[tuple[T | None, T | None]]) -> list[T | None]:
    """From each member's value now and when last shared: the edits, or else the values."""
    edits = {now for now, last_shared in pairs if now != last_shared}
    return list(edits or {now for now, _ in pairs if now is not None})


def _with_mark(member: Record, cell: str, score: float | None) -> Record:
    if not (mark := member.marks.get(cell)):
        return member
    own_flag = bool(mark.extra_credit) and member.is_flagged(cell)
    awaits = own_flag or (score is None and mark.automatic is None)
    marks = member.marks | {cell: replace(mark, manual=score, awaits_marker=awaits)}
    return replace(member, marks=marks, shared_marks=_put(member.shared_marks, cell, score))


def _put(values: dict[str, T], cell: str, value: T | None) -> dict[str, T]:
    return {name: each for name, each in (values | {cell: value}).items() if each is not None}
