"""Turn what markers have changed in Formgrader into facts.

nbgrader's rows are written from the facts. So a row that differs from what we last wrote there
is a marker's edit.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple
from uuid import uuid4

from autograder.course.questions import Question
from autograder.model.facts import Adjustment, ClassFacts, Facts, Row, Written
from autograder.model.marks import FORMGRADER, History, Mark, short_digest, worth


class Cell(NamedTuple):
    """One cell of one student's, in an assignment or in one of its checkpoints."""

    facts: ClassFacts
    student: str
    name: str
    written: Written
    before: Row
    now: Row

    @property
    def digests(self) -> tuple[str, ...]:
        return self.written.answers[self.name]

    @property
    def is_scored(self) -> bool:
        """Whether it got a new mark, or one that needed another look was saved again as it was."""
        has_mark = self.now.manual is not None or bool(self.now.extra_credit)
        is_confirmed = self.before.awaits and not self.now.awaits and has_mark
        return is_confirmed or not _same(self.before.manual, self.now.manual)

    @property
    def out_of(self) -> float | None:
        """A mark above the points that we knew of was given after the points were raised."""
        points = self.written.points.get(self.name, 0)
        return None if (self.now.manual or 0) > points else points

    def mark(self, **fields: Any) -> Mark:
        mark = Mark(uuid4().hex, self.name, self.digests[0], FORMGRADER, **fields)
        return replace(mark, assignment=self.facts.name, out_of=self.out_of)


def _same(one: float | None, other: float | None) -> bool:
    """MariaDB keeps only six digits of a mark."""
    return one is other if one is None or other is None else math.isclose(one, other, rel_tol=1e-5)


def _by_answer(facts: Facts, names: Collection[str]) -> list[list[Cell]]:
    """The questions and tasks with these names, in a list for each different answer."""
    alike = defaultdict(list)
    for each in facts.classes.values():
        for student, written in each.written.items():
            for name in written.answers.keys() & names:
                before = written.rows.get(name, Row())
                now = each.rows.get(student, {}).get(name, before)
                cell = Cell(each, student, name, written, before, now)
                alike[name, cell.digests[0]].append(cell)
    return list(alike.values())


def take_edits(facts: Facts) -> None:
    edited = [
        Cell(each, student, name, written, written.rows.get(name, Row()), now)
        for each in facts.classes.values()
        for student, written in each.written.items()
        for name, now in each.rows.get(student, {}).items()
        if now != written.rows.get(name)
    ]
    for cells in _by_answer(facts, {cell.name for cell in edited}):
        if any(cell.now != cell.before for cell in cells):
            for mark in list(_marks_from(facts.history, cells)):
                facts.history.add(mark)
    for cell in edited:
        _take_adjustment(cell)
        cell.facts.note_row(cell.student, cell.name, cell.now)


def _marks_from(history: History, cells: list[Cell]) -> Iterator[Mark]:
    """The edits to one answer's mark and comment.

    An edit belongs to the answer, unless that would change what someone outside the student's
    group has been given, or the answer's authors got different edits at once.
    """
    scores: dict[Any, list[Cell]] = defaultdict(list)
    comments: dict[Any, list[Cell]] = defaultdict(list)
    for cell in cells:
        before, now = cell.before, cell.now
        is_scored = cell.is_scored and (before.manual, now.manual) != (None, None)
        if is_scored:
            scores[now.manual].append(cell)
        # A comment on an earlier answer was there to see when this one got its mark.
        if now.comment != before.comment or (is_scored and before.awaits and now.comment):
            comments[now.comment].append(cell)
    given = {c.student: history.given(c.facts.name, c.student, c.name, c.digests) for c in cells}
    scorers = {cell.student for alike in scores.values() for cell in alike}
    is_unmarked = all(each.is_old or not each.mark for each in given.values())
    for edits in (scores, comments):
        editors = {cell.student for alike in edits.values() for cell in alike}
        is_first_mark = is_unmarked and len(scores) == len(edits) == 1 and editors == scorers
        for value, alike in edits.items():
            partners = {each for cell in alike for each in cell.facts.teams(given)[cell.student]}
            team = {cell.student for cell in alike} | (partners - editors)
            is_shared = team == given.keys() or is_first_mark
            has_own = any(given[student].is_own for student in team)
            only_for = () if is_shared and not has_own else tuple(sorted(team))
            if edits is comments:
                yield alike[0].mark(only_for=only_for, comment=value, is_comment_only=True)
            else:
                yield alike[0].mark(only_for=only_for, score=value, comment=None)


def _take_adjustment(cell: Cell) -> None:
    """Take in an override of a test, and extra credit."""
    is_test, before, now = cell.name not in cell.written.answers, cell.before, cell.now
    if (is_test and cell.is_scored) or not _same(before.extra_credit, now.extra_credit):
        override = now.manual if is_test else None
        new = Adjustment(
            override, now.extra_credit, cell.written.work, before.automatic, cell.out_of
        )
        cell.facts.adjust(cell.student, cell.name, new)


def earlier_answer(work: str) -> str:
    """Stands for the answer that an older kit's flagged mark was given to. We don't have it."""
    return short_digest(["earlier", work])


def adopt_rows(
    facts: Facts, questions: Mapping[str, Question], about: Mapping[tuple[str, str], Written]
) -> None:
    """Add the facts that explain rows which an older kit, or nbgrader itself, left behind.

    `about` says which work and answers those rows are for, by assignment and student. Nobody's
    mark changes, so one is shared only if all of the answer's authors have the same already.
    """
    for (assignment, student), written in about.items():
        each = facts.classes[assignment]
        each.written[student] = replace(written, rows=each.rows[student])
        for name, row in each.rows[student].items():
            _take_adjustment(Cell(each, student, name, written, Row(row.automatic), row))
    for cells in _by_answer(facts, {name for each in about.values() for name in each.answers}):
        new = [cell for cell in cells if (cell.facts.name, cell.student) in about]
        question = questions.get(cells[0].name)
        if new and len({(c.now.manual, c.now.comment, c.now.awaits) for c in cells}) == 1:
            _adopt(facts.history, question, new[0])
        marked = [cell for cell in new if cell.now.manual is not None or cell.now.comment]
        for only_here in (False, True):
            for cell in marked:
                _adopt(facts.history, question, cell, only_for=(cell.student,), only_here=only_here)


def _adopt(history: History, question: Question | None, cell: Cell, **scope: Any) -> None:
    """Add a mark for this cell's row, unless the history explains it already."""
    row, earlier = cell.now, earlier_answer(cell.written.work)

    def gives_its_score(mark: Mark | None) -> bool:
        return not question or _same(worth(mark, question).score, row.manual)

    given = history.given(cell.facts.name, cell.student, cell.name, cell.digests)
    is_flagged = earlier in cell.digests
    has_score = gives_its_score(given.mark) and (row.manual is None or given.is_old == is_flagged)
    if has_score and (given.comment or "") == row.comment:
        return
    mark = cell.mark(score=row.manual, comment=row.comment, **scope)
    saves = [each for each in history.on(cell.name, cell.digests[0]) if not each.is_second]
    if is_flagged:
        mark = replace(mark, answer=earlier, only_for=(cell.student,))
    elif has_score:
        mark = replace(mark, is_comment_only=True)
    elif same := [each for each in saves if each.rubric and gives_its_score(each)]:
        mark = replace(mark, score=same[-1].score, rubric=same[-1].rubric)
    history.add(mark)
