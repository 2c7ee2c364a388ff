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

from autograder.course.master import Master
from autograder.model.facts import Adjustment, ClassFacts, Facts, Row, Written
from autograder.model.marks import FORMGRADER, Mark, short_digest, worth

_NO_ROW = Row()


class Author(NamedTuple):
    """A student who gave some answer, in an assignment or in one of its checkpoints."""

    assignment: str
    student: str
    written: Written
    row: Row  # As nbgrader has it now.


def _same(one: float | None, other: float | None) -> bool:
    """MariaDB keeps only six digits of a mark."""
    return one is other if one is None or other is None else math.isclose(one, other, rel_tol=1e-5)


def _is_confirmed(before: Row, now: Row) -> bool:
    """Whether a mark that needed another look was saved again as it was."""
    return before.awaits and not now.awaits and (now.manual is not None or bool(now.extra_credit))


def _new_mark(cell: str, author: Author, **fields: Any) -> Mark:
    points = author.written.points.get(cell, 0)
    # A mark above the points that we knew of was given after the question's points were raised.
    out_of = None if (fields.get("score") or 0) > points else points
    mark = Mark(uuid4().hex, cell, author.written.answers[cell][0], FORMGRADER, **fields)
    return replace(mark, assignment=author.assignment, out_of=out_of)


def _authors(facts: Facts, cells: Collection[str]) -> dict[tuple[str, str], list[Author]]:
    """By cell and answer."""
    authors = defaultdict(list)
    for each in facts.classes.values():
        for student, written in each.written.items():
            for cell in written.answers.keys() & cells:
                row = each.rows.get(student, {}).get(cell) or written.rows.get(cell, _NO_ROW)
                author = Author(each.name, student, written, row)
                authors[cell, written.answers[cell][0]].append(author)
    return authors


def take_marks(facts: Facts) -> None:
    """Take in the marks on written answers, and all comments."""
    edited = {
        cell
        for each in facts.classes.values()
        for student, written in each.written.items()
        for cell, row in each.rows.get(student, {}).items()
        if row != written.rows.get(cell)
    }
    for (cell, _), authors in _authors(facts, edited).items():
        if all(author.row == author.written.rows.get(cell) for author in authors):
            continue
        for mark in list(_marks_from(facts, cell, authors)):
            facts.history.add(mark)
        for assignment, student, _, row in authors:
            written = facts.classes[assignment].written[student]
            # Extra credit is left to `take_adjustments`.
            taken = row._replace(extra_credit=written.rows.get(cell, _NO_ROW).extra_credit)
            rows = written.rows | {cell: taken}
            facts.classes[assignment].written[student] = replace(written, rows=rows)


def _marks_from(facts: Facts, cell: str, authors: list[Author]) -> Iterator[Mark]:
    """The edits to one answer.

    An edit belongs to the answer, unless that would change what someone outside the student's
    group has been given, or the answer's authors got different edits at once.
    """
    scores: dict[Any, list[Author]] = defaultdict(list)
    comments: dict[Any, list[Author]] = defaultdict(list)
    given = {a.student: facts.history.given(*a[:2], cell, a.written.answers[cell]) for a in authors}
    for author in authors:
        before, now = author.written.rows.get(cell, _NO_ROW), author.row
        is_confirmed = now.manual is not None and _is_confirmed(before, now)
        if is_scored := is_confirmed or not _same(before.manual, now.manual):
            scores[now.manual].append(author)
        # A comment on an earlier answer was there to see when this one got its mark.
        if now.comment != before.comment or (is_scored and before.awaits and now.comment):
            comments[now.comment].append(author)
    scorers = {author.student for alike in scores.values() for author in alike}
    is_unmarked = all(each.is_old or not each.mark for each in given.values())
    is_first_mark = is_unmarked and len(scores) == 1
    for edits in (scores, comments):
        editors = {author.student for alike in edits.values() for author in alike}
        for value, alike in edits.items():
            team = {member for author in alike for member in author.written.members} - editors
            team |= {author.student for author in alike}
            may_spread = is_first_mark and len(edits) == 1 and editors == scorers
            is_shared = team >= given.keys() or may_spread
            everyone = team & given.keys()
            has_own = any(given[student].is_own for student in everyone)
            only_for = () if is_shared and not has_own else tuple(sorted(everyone))
            if edits is comments:
                fields = {"comment": value, "is_comment_only": True}
            else:
                fields = {"score": value, "comment": None}
            yield _new_mark(cell, alike[0], only_for=only_for, **fields)


def take_adjustments(facts: ClassFacts, master: Master) -> None:
    """Take in overrides of tests, and extra credit. This comes after `take_marks`."""
    tasks = {test.id: test.task for test in master.tests}
    for student, written in list(facts.written.items()):
        for cell, now in facts.rows.get(student, {}).items():
            before = written.rows.get(cell, _NO_ROW)
            is_test = cell not in written.answers
            is_scored = _is_confirmed(before, now) or not _same(before.manual, now.manual)
            if _same(before.extra_credit, now.extra_credit) and not (is_test and is_scored):
                continue
            graded, points = facts.graded.get(written.work), written.points.get(cell, 0)
            adjustment = Adjustment(
                override=now.manual if is_test else None,
                extra_credit=now.extra_credit,
                work=written.work,
                code=graded.result.answers.get(tasks.get(cell, ""), "") if graded else "",
                automatic=before.automatic,
                out_of=None if (now.manual or 0) > points else points,
            )
            adjustments = facts.student(student).adjustments | {cell: adjustment}
            facts.update(student, adjustments=adjustments)
            written = facts.written[student] = replace(written, rows=written.rows | {cell: now})


def earlier_answer(work: str) -> str:
    """Stands for the answer that an older kit's flagged mark was given to. We don't have it."""
    return short_digest(["earlier", work])


def adopt_rows(
    facts: Facts, masters: Mapping[str, Master], about: Mapping[str, Mapping[str, Written]]
) -> None:
    """Add the facts that explain rows which an older kit, or nbgrader itself, left behind.

    `about` says which work and answers those rows are for, by assignment and student. Nobody's
    mark changes, so one is shared only if all of the answer's authors have the same already.
    """
    for name, students in about.items():
        each = facts.classes[name]
        for student, written in students.items():
            # Against bare rows, `take_adjustments` finds every override and all extra credit new.
            bare = {cell: Row(row.automatic) for cell, row in each.rows[student].items()}
            each.written[student] = replace(written, rows=bare)
        take_adjustments(each, masters[name])
        for student, written in students.items():
            each.written[student] = replace(written, rows=each.rows[student])
    cells = {
        cell for each in about.values() for written in each.values() for cell in written.answers
    }
    for (cell, _), authors in _authors(facts, cells).items():
        new = [a for a in authors if a.student in about.get(a.assignment, ())]
        if new and len({(a.row.manual, a.row.comment, a.row.awaits) for a in authors}) == 1:
            _adopt(facts, masters, cell, new[0], {})
        for only_here in (False, True):
            for author in (a for a in new if a.row.manual is not None or a.row.comment):
                scope = {"only_for": (author.student,), "only_here": only_here}
                _adopt(facts, masters, cell, author, scope)


def _adopt(
    facts: Facts, masters: Mapping[str, Master], cell: str, author: Author, scope: dict[str, Any]
) -> None:
    """Add a mark for this row, unless the history explains it already."""
    row, digests = author.row, author.written.answers[cell]
    question = next((q for q in masters[author.assignment].questions if q.id == cell), None)

    def gives_its_score(mark: Mark | None) -> bool:
        return not question or _same(worth(mark, question).score, row.manual)

    given = facts.history.given(author.assignment, author.student, cell, digests)
    earlier = earlier_answer(author.written.work)
    is_flagged = earlier in digests
    has_score = gives_its_score(given.mark) and (row.manual is None or given.is_old == is_flagged)
    if has_score and (given.comment or "") == row.comment:
        return
    mark = _new_mark(cell, author, score=row.manual, comment=row.comment, **scope)
    saves = [each for each in facts.history.on(cell, digests[0]) if not each.is_second]
    if is_flagged:
        mark = replace(mark, answer=earlier, only_for=(author.student,))
    elif has_score:
        mark = replace(mark, is_comment_only=True)
    elif same := [each for each in saves if each.rubric and gives_its_score(each)]:
        mark = replace(mark, score=same[-1].score, rubric=same[-1].rubric)
    facts.history.add(mark)
