"""Give a group's work to each of its members."""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby

from autograder.lms.download import Download
from autograder.model.hand_ins import Origin
from autograder.model.submissions import Batch, Group, Submission
from autograder.submission.contents import digest_without_names

Attempts = dict[str, list[Submission]]  # The oldest first, by student or by group.


def batch_of(download: Download) -> Batch:
    own: Attempts = defaultdict(list)
    unsigned: Attempts = defaultdict(list)
    for hand_in in download.hand_ins:
        owners = own[hand_in.student] if hand_in.student else unsigned[hand_in.group]
        owners.append(replace(Submission(**vars(hand_in)), group=None))
    attempts, warnings = dict(own), list(download.warnings)
    groups: dict[str, Group] = {}
    for name in dict.fromkeys(download.groups.values()):
        group = Group(name, tuple(sorted(s for s, its in download.groups.items() if its == name)))
        shared, clashes = share(group, dict(own), unsigned[name])
        attempts |= shared
        warnings += clashes
        groups |= dict.fromkeys(group.members, group)
    latest = [each[-1] for each in attempts.values()]
    earlier = [attempt for each in attempts.values() for attempt in each[:-1]]
    return Batch(latest, download.people, warnings, earlier, groups)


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
    distinct = [
        next(copies) for _, copies in groupby(pool, key=lambda s: digest_without_names(s.paths))
    ]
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
    return latest if latest and latest.system == "Canvas" else attempt.origin
