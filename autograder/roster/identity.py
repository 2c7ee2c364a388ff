"""Who someone is, as a roster, a download or the gradebook knows them; and which are one person.

Each of those gives a name and some keys, such as ("email", "ada@example.org").
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product

from autograder.course.errors import CourseError

# The kinds of key. They are stored in the gradebook, so their spelling is fixed.
ID, USERNAME, NUMBER, EMAIL = "id", "username", "number", "email"  # The school's own.
FOLDER = "folder"  # The name of a folder that was handed in.
LMS = "lms"  # The user's number in the file names of Canvas and Brightspace.
ANONYMOUS = "anonymous"  # Canvas's stand-in for that number.
PARTICIPANT = "participant"  # Moodle's number, which differs in each assignment.
STUDENT = "student"  # The id in the gradebook. It isn't stored as a key.
SCHOOLS = (ID, USERNAME, NUMBER, EMAIL, FOLDER, STUDENT)  # Those that don't come from an LMS.

MOST_NAMES = 20  # In one message.

Key = tuple[str, str]  # A kind and a value.


@dataclass(eq=False)
class Identity:
    name: str = ""
    keys: set[Key] = field(default_factory=set)

    def value(self, *kinds: str) -> str:
        """The value of the first of these kinds that is known."""
        found = (value for wanted in kinds for kind, value in sorted(self.keys) if kind == wanted)
        return next(found, "")

    @property
    def student(self) -> str:
        """Their id in the gradebook."""
        return self.value(STUDENT)


Directory = dict[str, Identity]  # The gradebook's students, by their ids there.


def participant_in(assignment: str) -> str:
    """The kind of key that Moodle's numbers have in this assignment."""
    return f"{PARTICIPANT} in {assignment}"


def words(text: str) -> list[str]:
    """The words of a name or a title, without case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


@lru_cache(maxsize=10_000)
def squeezed(text: str) -> str:
    """For example, "Béta O'Neil" gives "betaoneil"."""
    return "".join(words(text))


@lru_cache(maxsize=10_000)
def _spellings(name: str) -> frozenset[str]:
    """The name starting at each of its words, so that "Ada Example" matches "Example, Ada"."""
    parts = words(name)[:20]
    return frozenset("".join(parts[start:] + parts[:start]) for start in range(len(parts)))


def could_be_one_name(one: str, other: str) -> bool:
    """Whether two names share a word, or one of them is no name at all."""
    ones, others = ([w for w in words(name) if not w.isdigit()] for name in (one, other))
    pairs = [(ones, "".join(others)), (others, "".join(ones))]
    shared = any(word in whole for parts, whole in pairs for word in parts if len(word) > 1)
    return shared or not ones or not others or sorted(ones) == sorted(others)


def some_of(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMES} more" if len(names) > MOST_NAMES else ""
    return ", ".join(names[:MOST_NAMES]) + more


def _loosely(value: str) -> str:
    """A spreadsheet drops leading zeros, and people vary the case."""
    return unicodedata.normalize("NFKC", value).casefold().lstrip("0")


def _keys(who: Identity, *kinds: str) -> set[Key]:
    """Those whose kind starts with one of these, as "participant in hw" does with PARTICIPANT."""
    return {key for key in who.keys if key[0].startswith(kinds)}


def _loose_ids(who: Identity, *kinds: str) -> set[str]:
    return {_loosely(value) for _, value in _keys(who, *kinds)}


def _ids_agree(one: Identity, other: Identity, ignored: str = EMAIL) -> bool:
    """Two ids of one kind make them two people. But one person may have two email addresses."""
    ones, others = (
        {(kind, value if kind == FOLDER else _loosely(value)) for kind, value in who.keys}
        for who in (one, other)
    )
    compared = {kind for kind, _ in ones} & {kind for kind, _ in others}
    return compared <= {kind for kind, _ in ones & others} | {STUDENT, ignored}


def _all_ids_agree(one: Identity, other: Identity) -> bool:
    return _ids_agree(one, other, ignored="")


def _names_agree(one: Identity, other: Identity) -> bool:
    return could_be_one_name(one.name, other.name)


def _names_agree_unless_a_folder(one: Identity, other: Identity) -> bool:
    """A folder that is called "ada1" needn't have Ada's name."""
    return bool(one.value(FOLDER)) or _names_agree(one, other)


Clues = Callable[[Identity], Iterable[Hashable]]
Check = Callable[[Identity, Identity], bool]
# From the surest down: the clues, of which two people must share one, and what else must hold.
STEPS: list[tuple[Clues, list[Check]]] = [
    (lambda who: _keys(who, STUDENT, LMS, ANONYMOUS), []),
    (lambda who: _loose_ids(who, LMS), [_ids_agree]),
    (lambda who: _keys(who, PARTICIPANT), [_names_agree]),  # A team's number looks the same.
    (lambda who: _keys(who, ID, USERNAME, NUMBER, FOLDER), []),
    # One id under two kinds, such as a user name and a folder's name; then 007 for 7; then ada
    # for ada@example.org.
    (lambda who: {value for _, value in _keys(who, *SCHOOLS)}, [_ids_agree]),
    (lambda who: _loose_ids(who, *SCHOOLS), [_ids_agree]),
    (
        lambda who: {value.partition("@")[0] for value in _loose_ids(who, *SCHOOLS)},
        [_all_ids_agree, _names_agree_unless_a_folder],
    ),
    # A list's ids may be the LMS's numbers, or only look like them, so the whole name comes first.
    (lambda who: product(_loose_ids(who, LMS, *SCHOOLS), _spellings(who.name)), [_ids_agree]),
    (lambda who: _spellings(who.name), [_all_ids_agree]),
    (lambda who: _loose_ids(who, LMS, *SCHOOLS), [_ids_agree, _names_agree]),
]
Sure = dict[Identity, Identity]  # The known person whom each stranger is.
Doubts = dict[Identity, list[Identity]]  # Those whom each might be.


def match(
    strangers: Sequence[Identity], known: Collection[Identity], learn: str = ""
) -> tuple[Sure, Doubts]:
    """Pair people off, where each is the only one who fits the other. Nothing is guessed.

    A known person gains the keys of their stranger: all of them, or only the kind `learn`.
    """
    sure: Sure = {}
    doubts: Doubts = {}
    for clues, checks in STEPS:
        holders = defaultdict(list)
        for person in known:
            for clue in clues(person):
                holders[clue].append(person)
        fitting = {}
        for stranger in strangers:  # Those who are placed still count as rivals.
            who = sure.get(stranger, stranger)
            found = dict.fromkeys(person for clue in clues(who) for person in holders[clue])
            possible = [p for p in doubts.get(stranger, found) if p in found]  # Doubts only narrow.
            fitting[stranger] = [p for p in possible if all(check(who, p) for check in checks)]
        claims = Counter(person for people in fitting.values() for person in people)
        taken = set(sure.values())
        for stranger, people in fitting.items():
            if stranger in sure or taken.issuperset(people):
                continue
            if len(people) == 1 and claims[people[0]] == 1:
                sure[stranger] = people[0]
                doubts.pop(stranger, None)
                people[0].keys |= _keys(stranger, learn) - _keys(stranger, STUDENT)
            else:
                doubts.setdefault(stranger, people)
    return sure, doubts


class Names:
    """Finds people by any id, email address or whole name, as someone may write it."""

    def __init__(self, people: Iterable[Identity]) -> None:
        self._holders: dict[str, set[Identity]] = defaultdict(set)
        for who in people:
            ids = [_loosely(value) for _, value in who.keys]
            ids += [f"participant {number}" for _, number in _keys(who, PARTICIPANT)]
            for way in [*filter(None, ids), *(f"name {each}" for each in _spellings(who.name))]:
                self._holders[way].add(who)

    def find(self, text: str) -> set[Identity]:
        as_id = _loosely(text.strip().removeprefix("#"))  # Brightspace puts # before an id.
        return self._holders[as_id] | self._holders[f"name {squeezed(text)}"]


def find_student(text: str, directory: Directory) -> str | None:
    """The gradebook's id of the student whom an instructor named, as in "007" or "Ada Example".

    An id that is spelled exactly counts first, so "007" and "7" can be two students.
    """
    if text in directory:
        return text
    found = {who for who in directory.values() for _, value in who.keys if value == text}
    found = found or Names(directory.values()).find(text)
    if len(found) > 1:
        candidates = sorted(f"{who.student} ({who.name or 'no name'})" for who in found)
        raise CourseError(
            f"{text!r} fits {len(found)} students: {', '.join(candidates)}. Use one of those ids."
        )
    return found.pop().student if found else None
