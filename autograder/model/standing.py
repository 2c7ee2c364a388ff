"""Put automatic marks, manual marks and lateness together into a student's standing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from autograder.course.master import Master
from autograder.course.settings import Settings
from autograder.course.test_cells import Test
from autograder.mark.written import answer_digest
from autograder.model.attempts import contenders
from autograder.model.lateness import days_late, share_lost
from autograder.model.record import Mark, Record
from autograder.model.results import Result, Verdict

BETWEEN_STATEMENTS = re.compile(r"\n\n(?=\S)")


@dataclass(frozen=True)
class Standing:
    record: Record
    status: str  # "graded", "needs_manual", "needs_attention" or "missing".
    points: dict[str, float | None] = field(default_factory=dict)  # None while unmarked.
    days_late: int = 0
    penalties: dict[str, float] = field(default_factory=dict)  # By notebook.
    unmarked: list[str] = field(default_factory=list)  # Cells that wait for a person.
    attention: list[str] = field(default_factory=list)
    stale: dict[str, str] = field(default_factory=dict)  # Why a cell's mark needs another look.

    @property
    def penalty(self) -> float:
        return round(sum(self.penalties.values()), 2)

    @property
    def score(self) -> float:
        return round(sum(points or 0 for points in self.points.values()) - self.penalty, 2)


def written_answers(result: Result, master: Master) -> dict[str, str]:
    """The digest of each written answer that isn't blank. Identical answers have the same."""
    texts = {question.id: question.answer_in(result.answers) for question in master.questions}
    return {name: answer_digest(text) for name, text in texts.items() if text}


def with_result(record: Record, result: Result, master: Master) -> Record:
    """The record with new automatic marks. A manual mark stays, flagged if its answer changed."""
    # With no answers stored, as when nbgrader graded it, nothing is known to have changed.
    old = record.result if record.result and record.result.answers else result
    written, written_before = written_answers(result, master), written_answers(old, master)
    automatic: dict[str, float | None] = {}
    differs: dict[str, bool] = {}
    for test in master.tests:
        if verdict := result.verdicts.get(test.id):
            automatic[test.id] = float(verdict.score)
            differs[test.id] = _code_changed(test, old, result)
    for question in master.questions:
        automatic[question.id] = None if question.id in written else 0.0
        differs[question.id] = written_before.get(question.id) != written.get(question.id)
    marks, changed = dict(record.marks), []
    for cell, score in automatic.items():
        mark = record.marks.get(cell, Mark())
        # Extra credit is added to the test's own score, so it is in doubt when that score moves.
        doubtful_credit = mark.extra_credit and (differs[cell] or score != mark.automatic)
        doubtful_mark = mark.manual is not None and differs[cell]
        by_hand = mark.manual is not None or mark.extra_credit
        if doubtful_mark or doubtful_credit or (by_hand and record.is_flagged(cell)):
            changed.append(cell)
        awaits = cell in changed or (score is None and mark.manual is None)
        marks[cell] = replace(mark, automatic=score, awaits_marker=awaits)
    return replace(record, result=result, marks=marks, changed_answers=tuple(changed))


def _code_changed(test: Test, old: Result, new: Result) -> bool:
    """Releases differ on which imports and helpers they list with a task. That is no change."""
    before, now = (result.answers.get(test.task, "") for result in (old, new))
    if before == now:
        return False
    fewer, more = sorted((set(BETWEEN_STATEMENTS.split(code)) for code in (before, now)), key=len)
    same_score = old.verdicts.get(test.id, Verdict()).score == new.verdicts[test.id].score
    return not (same_score and fewer <= more)


def standing_of(record: Record, master: Master, settings: Settings) -> Standing:
    if not record.result:
        return Standing(record, "missing")
    marks = {cell: record.marks.get(cell, Mark()) for cell in master.cell_notebooks}
    blank = {cell for cell, mark in marks.items() if mark.automatic is None and mark.manual is None}
    points = {
        name: None if blank.issuperset(cells) else float(sum(marks[cell].score for cell in cells))
        for name, cells in master.points.items()
    }
    days = days_late(record, master.name, settings)
    penalties = dict.fromkeys(master.cell_notebooks.values(), 0.0)
    for cell, notebook in master.cell_notebooks.items():
        penalties[notebook] += share_lost(days, settings) * marks[cell].score
    attention = list(_attention(record, record.result, master, settings))
    stale = dict(_stale_marks(record, master))
    unmarked = [cell for cell in marks if cell in blank or cell in stale]
    status = "needs_attention" if attention else "needs_manual" if unmarked else "graded"
    return Standing(record, status, points, days, penalties, unmarked, attention, stale)


def _attention(record: Record, result: Result, master: Master, settings: Settings) -> Iterator[str]:
    if record.student not in settings.settled.get(master.name, []):
        yield from result.attention
        for attempt in contenders(record.attempts, settings):
            if attempt.fault and result.answers:
                yield f"Grading stopped ({attempt.fault}), so an earlier result stands."
    outdated = result.fingerprint and not result.fingerprint.startswith(master.tests_digest)
    if outdated or any(test.id not in result.verdicts for test in master.tests):
        yield "Today's tests haven't run on this work. Grade it again."


def _stale_marks(record: Record, master: Master) -> Iterator[tuple[str, str]]:
    cells = [(test.id, test.task, test.points) for test in master.tests]
    cells += [(question.id, question.id, question.points) for question in master.questions]
    for cell, name, most in cells:
        mark = record.marks.get(cell, Mark())
        if mark.manual is not None and mark.manual > most:
            yield cell, f"{name} has a mark of {mark.manual:g}, and the most is now {most:g}"
        elif record.is_flagged(cell) and mark.extra_credit:
            yield cell, f"{name} changed after it got {mark.extra_credit:g} of extra credit"
        elif record.is_flagged(cell):
            yield cell, f"{name} changed after it was marked"
