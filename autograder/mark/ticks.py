"""What the feedback and the report say about marking: the items earned, and second opinions."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from autograder.course.master import Master
from autograder.course.rubric import RubricItem
from autograder.gradebook.connection import retry_while_locked
from autograder.mark.saves import SAVES, Save, read_saves
from autograder.mark.written import answer_digest
from autograder.model.record import Record

Ticks = dict[str, dict[str, tuple[RubricItem, ...]]]  # By student, then question.


@dataclass(frozen=True)
class SecondMark:
    """An answer that two people marked."""

    question: str
    answer: str  # Its digest.
    students: list[str]
    marks: dict[str, float]  # By marker. The first is the one that counts.
    items: list[str]  # The rubric's items that only one of them ticked.

    @property
    def differs(self) -> bool:
        return bool(self.items) or len(set(self.marks.values())) > 1


@retry_while_locked
def read_ticks(
    gradebook: Any, master: Master, records: Mapping[str, Record]
) -> tuple[Ticks, list[SecondMark]]:
    """Ticks count only while the gradebook still has the mark that was saved with them."""
    SAVES.create(gradebook.engine, checkfirst=True)
    with gradebook.engine.connect() as db:
        own = read_saves(db, SAVES.c.assignment == master.name)
        related = read_saves(
            db, SAVES.c.source == master.assignment, SAVES.c.assignment != master.name
        )
    # A mark that was carried over from a checkpoint has its ticks there.
    latest = {(s.question, s.answer): s for s in reversed(own + related) if not s.is_second}
    ticks: Ticks = defaultdict(dict)
    marked: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for question in master.questions:
        for student, record in records.items():
            mark = record.marks.get(question.id)
            if not record.result or not mark or mark.manual is None or mark.awaits_marker:
                continue
            key = question.id, answer_digest(question.answer_in(record.result.answers))
            marked[key][student] = mark.manual
            if (save := latest.get(key)) and save.score == mark.manual and save.rubric:
                ticks[student][question.id] = save.rubric
    seconds = {(s.question, s.answer, s.marker): s for s in reversed(own) if s.is_second}
    compared = [
        _compare(latest.get((question, answer)), second, marked[question, answer])
        for (question, answer, _), second in sorted(seconds.items())
        if (question, answer) in marked
    ]
    return dict(ticks), [pair for pair in compared if len(pair.marks) == 2]


def _compare(first: Save | None, second: Save, scores: dict[str, float]) -> SecondMark:
    items = []
    if first and first.score in scores.values():
        marks = {first.marker: first.score}
        others = {item.text: item.earned for item in second.rubric}
        items = [i.text for i in first.rubric if others.get(i.text, i.earned) != i.earned]
    else:
        marks = {"Formgrader": next(iter(scores.values()))}
    marks.setdefault(second.marker, second.score)
    return SecondMark(second.question, second.answer, list(scores), marks, items)
