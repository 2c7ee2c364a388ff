"""Put automatic marks, manual marks and lateness together into a student's standing."""

import math
from dataclasses import dataclass, field, replace
from datetime import timedelta

from autograder.course.master import Master
from autograder.course.settings import Settings
from autograder.records.record import Mark, Record
from autograder.records.results import Result


@dataclass(frozen=True)
class Standing:
    record: Record
    status: str  # "graded", "needs_manual", "needs_attention" or "missing".
    points: dict[str, float | None] = field(default_factory=dict)  # None while unmarked.
    days_late: int = 0
    penalties: dict[str, float] = field(default_factory=dict)  # By notebook.
    unmarked: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)

    @property
    def penalty(self) -> float:
        return round(sum(self.penalties.values()), 2)

    @property
    def score(self) -> float:
        return round(sum(points or 0 for points in self.points.values()) - self.penalty, 2)


def with_result(record: Record, result: Result, master: Master) -> Record:
    """The record with new automatic marks. A manual mark stays, flagged if its answer changed."""
    before = record.result.answers if record.result and record.result.verdicts else result.answers
    automatic: dict[str, tuple[str, float | None]] = {
        test.id: (test.task, result.verdicts[test.id].score) for test in master.tests
    }
    automatic |= {q.id: (q.id, None if result.answers.get(q.id) else 0) for q in master.questions}
    marks, changed = {}, []
    for cell, (answer, score) in automatic.items():
        mark = record.marks.get(cell, Mark())
        still_flagged = cell in record.changed_answers and mark.awaits_marker
        differs = before.get(answer) != result.answers.get(answer)
        if mark.manual is not None and (still_flagged or differs):
            changed.append(cell)
        awaits = cell in changed or (score is None and mark.manual is None)
        marks[cell] = replace(mark, automatic=score, awaits_marker=awaits)
    return replace(record, result=result, marks=marks, changed_answers=tuple(changed))


def standing_of(record: Record, master: Master, settings: Settings) -> Standing:
    if not record.result:
        return Standing(record, "missing")
    marks = {cell: record.marks.get(cell, Mark()) for cell in master.cell_notebooks}
    blank = {cell for cell, mark in marks.items() if mark.automatic is None and mark.manual is None}
    flagged = {
        cell for cell in record.changed_answers if cell in marks and marks[cell].awaits_marker
    }
    points = {
        name: None if blank.issuperset(cells) else sum(marks[cell].score for cell in cells)
        for name, cells in master.points.items()
    }
    days = _days_late(record, master.name, settings)
    share = min(1, days * settings.late_percent_per_day / 100)
    penalties = dict.fromkeys(master.cell_notebooks.values(), 0.0)
    for cell, notebook in master.cell_notebooks.items():
        penalties[notebook] += share * marks[cell].score
    attention = (
        [] if record.student in settings.settled.get(master.name, []) else record.result.attention
    )
    fingerprint = record.result.fingerprint
    outdated = fingerprint and not fingerprint.startswith(master.tests_digest)
    if outdated or any(test.id not in record.result.verdicts for test in master.tests):
        attention = [*attention, "Today's tests haven't run on this work. Grade it again."]
    unmarked = [cell for cell in marks if cell in blank | flagged]
    status = "needs_attention" if attention else "needs_manual" if unmarked else "graded"
    return Standing(record, status, points, days, penalties, unmarked, attention)


def _days_late(record: Record, assignment: str, settings: Settings) -> int:
    """Part of a day counts as a day. An LMS's bare flag proves one day, and no more."""
    own = settings.extensions.get(assignment, {}).get(record.student)
    if not record.timestamp:
        return int(record.flagged_late and not own and not record.extension)
    due = settings.in_utc(settings.due[assignment]) if assignment in settings.due else record.due
    if own:
        due = settings.in_utc(own)
    elif due:
        due += record.extension or timedelta()
    else:
        return int(record.flagged_late)
    return max(0, math.ceil((record.timestamp - due) / timedelta(days=1)))


def changes(before: Record, after: Standing, master: Master) -> str:
    """How this run changed a student's score, or nothing if it didn't."""
    if not before.marks:
        return ""
    old = {
        name: sum(before.marks[cell].score for cell in cells if cell in before.marks)
        for name, cells in master.points.items()
    }
    parts = [
        f"{name} {old[name]:g} → {points or 0:g}"
        for name, points in after.points.items()
        if not math.isclose(old[name], points or 0)
    ]
    earlier = before.result.verdicts if before.result else {}
    removed = sum(earlier[cell].score for cell in earlier.keys() - after.record.marks.keys())
    if removed and after.record.result is not before.result:
        parts.append(f"{removed:g} from removed tests")
    if round(before.penalty, 2) != after.penalty:
        parts.append(f"late penalty {round(before.penalty, 2):g} → {after.penalty:g}")
    total = round(sum(old.values()) + removed - before.penalty, 2)
    return f"{total:g} → {after.score:g} ({', '.join(parts)})" if parts else ""
