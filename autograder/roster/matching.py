"""Tell who is who, from the surest evidence down. Nothing is guessed."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import product

from autograder.course.errors import CourseError
from autograder.roster import identity as kinds
from autograder.roster.identity import Directory, Identity, could_be_one_name, spellings, squeezed

# The kinds of id that a school gives, and an LMS doesn't.
SCHOOLS = {kinds.ID, kinds.USERNAME, kinds.NUMBER, kinds.EMAIL, kinds.FOLDER, kinds.STUDENT}
Clues = Callable[[Identity], set[Hashable]]
Check = Callable[[Identity, Identity], bool]


@dataclass
class Matches:
    sure: dict[Identity, Identity] = field(default_factory=dict)
    doubtful: dict[Identity, list[Identity]] = field(default_factory=dict)  # Who it might be.


def loosely(value: str) -> str:
    """A spreadsheet drops leading zeros, and people vary the case."""
    return unicodedata.normalize("NFKC", value).casefold().lstrip("0")


def _differ(one: Identity, other: Identity, ignored: Sequence[str] = ()) -> bool:
    """Whether they have two ids of one kind, which makes them two people."""
    ones, others = (
        {(kind, v if kind == kinds.FOLDER else loosely(v)) for kind, v in who.keys}
        for who in (one, other)
    )
    compared = {kind for kind, _ in ones} & {kind for kind, _ in others}
    return bool(compared - {kind for kind, _ in ones & others} - {kinds.STUDENT, *ignored})


def _same_ids(one: Identity, other: Identity) -> bool:
    return not _differ(one, other, ignored=[kinds.EMAIL])


def _names_agree(one: Identity, other: Identity) -> bool:
    return could_be_one_name(one.name, other.name)


def _same_mailbox(one: Identity, other: Identity) -> bool:
    """A folder that is called "ada1" needn't have Ada's name."""
    return not _differ(one, other) and (bool(one.value(kinds.FOLDER)) or _names_agree(one, other))


def _school_ids(who: Identity) -> set[Hashable]:
    return {loosely(value) for kind, value in who.keys if kind in SCHOOLS}


def _lms_numbers(who: Identity) -> set[Hashable]:
    return {loosely(value) for kind, value in who.keys if kind == kinds.LMS}


def _any_ids(who: Identity) -> set[Hashable]:
    return _school_ids(who) | _lms_numbers(who)


def _mailboxes(who: Identity) -> set[Hashable]:
    return {loosely(value.partition("@")[0]) for kind, value in who.keys if kind in SCHOOLS}


def _keys(*starts: str) -> Clues:
    return lambda who: {key for key in who.keys if key[0].startswith(starts)}


# Each step's clues, of which two people must share one, and what else must hold of them.
STEPS: list[tuple[Clues, Check]] = [
    (_keys(kinds.STUDENT, kinds.LMS, kinds.ANONYMOUS), lambda one, other: True),
    (_lms_numbers, _same_ids),
    (_keys(kinds.PARTICIPANT), _names_agree),  # A team's number looks like a participant's.
    (_keys(kinds.ID, kinds.USERNAME, kinds.NUMBER, kinds.FOLDER), lambda one, other: True),
    (lambda who: {value for kind, value in who.keys if kind in SCHOOLS}, _same_ids),
    (_school_ids, _same_ids),
    (_mailboxes, _same_mailbox),
    # A list's ids may be the LMS's numbers, or only look like them, so the whole name comes first.
    (lambda who: {*product(_any_ids(who), spellings(who.name))}, _same_ids),
    (lambda who: {*spellings(who.name)}, lambda one, other: not _differ(one, other)),
    (_any_ids, lambda one, other: _same_ids(one, other) and _names_agree(one, other)),
]


def match(
    strangers: Sequence[Identity], known: Sequence[Identity], learn: Sequence[str] = ()
) -> Matches:
    """Pair people off, where each is the only one who fits the other.

    A known person gains the keys of the stranger who is matched with them: all of them, or
    only the kinds in `learn`.
    """
    matches = Matches()
    for clues, check in STEPS:
        holders = defaultdict(list)
        for person in known:
            for clue in clues(person):
                holders[clue].append(person)
        fitting: dict[Identity, list[Identity]] = {}
        claims: dict[Identity, int] = defaultdict(int)
        for stranger in strangers:  # Those who are placed still count as rivals.
            who = matches.sure.get(stranger, stranger)
            found = dict.fromkeys(person for clue in clues(who) for person in holders[clue])
            possible = matches.doubtful.get(stranger, found)  # Weaker clues only narrow a doubt.
            fitting[stranger] = [p for p in found if p in possible and check(who, p)]
            for person in fitting[stranger]:
                claims[person] += 1
        taken = set(matches.sure.values())
        for stranger, people in fitting.items():
            if stranger in matches.sure or taken.issuperset(people):
                continue
            if len(people) == 1 and claims[people[0]] == 1:
                matches.sure[stranger] = people[0]
                matches.doubtful.pop(stranger, None)
                gained = {key for key in stranger.keys if not learn or key[0] in learn}
                people[0].keys |= {key for key in gained if key[0] != kinds.STUDENT}
            else:
                matches.doubtful.setdefault(stranger, people)
    return matches


def ways_to_name(who: Identity) -> set[str]:
    """Their ids, email addresses and whole name, in the forms that `is_one_of` looks for."""
    numbers = [value for kind, value in who.keys if kind.startswith(kinds.PARTICIPANT)]
    ids = [*(value for _, value in who.keys), *(f"participant {number}" for number in numbers)]
    return {*map(loosely, ids), *(f"name {spelling}" for spelling in spellings(who.name))} - {""}


def is_one_of(text: str, ways: set[str]) -> bool:
    as_id = loosely(text.strip().removeprefix("#"))  # Brightspace puts # before an id.
    return as_id in ways or f"name {squeezed(text)}" in ways


def find_student(text: str, directory: Directory) -> str | None:
    """The gradebook's id of the student whom an instructor named, as in "007" or "Ada Example".

    An id that is spelled exactly counts first, so "007" and "7" can be two students.
    """
    if text in directory:
        return text
    found = [student for student, who in directory.items() if text in dict(who.keys).values()]
    found = found or [s for s, who in directory.items() if is_one_of(text, ways_to_name(who))]
    if len(found) > 1:
        candidates = [f"{student} ({directory[student].name or 'no name'})" for student in found]
        raise CourseError(
            f"{text!r} fits {len(found)} students: {', '.join(candidates)}. Use one of those ids."
        )
    return found[0] if found else None
