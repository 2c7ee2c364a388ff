"""Give a group's work to each of its members."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby

from autograder.model.origin import CANVAS, Origin
from autograder.model.submissions import Group, Submission, Work, digest_of
from autograder.roster import identity as kinds
from autograder.roster.identity import Identity, group_called, squeezed
from autograder.roster.matching import loosely

Attempts = dict[str, list[Submission]]  # The oldest first, by student or by group.


def take_named_for_groups(
    work: Work, groups: Collection[str], students: Sequence[Identity]
) -> Attempts:
    """Take out the work that bears a group's name, and none of the students' names or ids."""
    keys = {key for student in students for key in student.keys}
    names = {loosely(squeezed(text)) for s in students for text in (s.name, *dict(s.keys).values())}
    taken: Attempts = defaultdict(list)
    for author in list(work):
        called = author.value(kinds.FOLDER, kinds.USERNAME) or author.name
        is_a_student = loosely(squeezed(called)) in names or not keys.isdisjoint(author.keys)
        if not is_a_student and (name := group_called(called, groups)):
            taken[name] += work.pop(author)
    return taken


def lms_groups(attempts: Attempts) -> list[Group]:
    """The groups that the download or Moodle's worksheet showed."""
    members = defaultdict(list)
    for student, (*_, latest) in sorted(attempts.items()):
        if latest.group:
            members[latest.group.name].append(student)
    return [Group(name, tuple(students)) for name, students in members.items()]


def share(
    group: Group, attempts: Attempts, unsigned: list[Submission]
) -> tuple[Attempts, list[str]]:
    """Each member's attempts, which are all that the group handed in; and warnings.

    `unsigned` is the work that came under the group's own name.
    """
    own = {member: attempts[member] for member in group.members if member in attempts}
    pool = [*unsigned, *(attempt for each in own.values() for attempt in each)]
    warnings: list[str] = []
    if len(own) + bool(unsigned) > 1:
        pool, warnings = _in_order(pool, group.name)
    shared = {
        member: [
            replace(
                attempt,
                student=member,
                origin=_origin_for(attempt, own.get(member)),
                # Work that the LMS gave to the whole team has no one author.
                group=replace(group, author="" if attempt.group else attempt.student),
            )
            for attempt in pool
        ]
        for member in group.members
    }
    return shared if pool else {}, warnings


def _in_order(pool: list[Submission], name: str) -> tuple[list[Submission], list[str]]:
    """The attempts of several members. The same work handed in twice counts from the first time."""
    dated, numbered = all(each.timestamp for each in pool), all(each.upload for each in pool)
    if dated or numbered:
        pool = sorted(pool, key=lambda each: (each.timestamp if dated else 0, each.upload))
    distinct = [next(copies) for _, copies in groupby(pool, key=digest_of)]
    authors = list(dict.fromkeys(each.student or name for each in distinct))
    if len(authors) == 1:
        return distinct, []
    latest = distinct[-1]
    clash = f"In the group {name}, {' and '.join(authors)} handed in different work"
    if dated or numbered:
        return distinct, [f"{clash}. Each is an attempt of the whole group's."]
    reason = (
        f"{clash}, and nothing says which is later. That of {latest.student or name} was graded. "
        "Take out the work that shouldn't count, and grade again."
    )
    return [replace(latest, attention=(*latest.attention, reason))], []


def _origin_for(attempt: Submission, own: list[Submission] | None) -> Origin | None:
    """In Canvas, feedback is attached to a student's own latest upload, if they have one."""
    latest = own[-1].origin if own else None
    return latest if latest and latest.system == CANVAS else attempt.origin
