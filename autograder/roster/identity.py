"""What a roster, a download or the gradebook knows about who someone is."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

# The kinds of key. They are stored in the gradebook, so their spelling is fixed.
ID, USERNAME, NUMBER, EMAIL = "id", "username", "number", "email"  # The school's own.
FOLDER = "folder"  # The name of a folder that was handed in.
LMS = "lms"  # The user's number in the file names of Canvas and Brightspace.
ANONYMOUS = "anonymous"  # Canvas's stand-in for that number.
PARTICIPANT = "participant"  # Moodle's number, which differs in each assignment.
STUDENT = "student"  # The id in the gradebook. It isn't stored as a key.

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


Directory = dict[str, Identity]  # The gradebook's students, by their ids there.


def participant(assignment: str, number: str) -> Key:
    return f"{PARTICIPANT} in {assignment}", number


def words(text: str) -> list[str]:
    """The words of a name or a title, without case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


@lru_cache(maxsize=10_000)
def squeezed(text: str) -> str:
    """For example, "Béta O'Neil" gives "betaoneil"."""
    return "".join(words(text))


@lru_cache(maxsize=10_000)
def spellings(name: str) -> frozenset[str]:
    """The name starting at each of its words, so that "Ada Example" matches "Example, Ada"."""
    parts = words(name)[:20]
    return frozenset("".join(parts[start:] + parts[:start]) for start in range(len(parts)))


def could_be_one_name(one: str, other: str) -> bool:
    """Whether two names share a word, or one of them is no name at all."""
    ones, others = ([w for w in words(name) if not w.isdigit()] for name in (one, other))
    pairs = [(ones, "".join(others)), (others, "".join(ones))]
    shared = any(word in whole for parts, whole in pairs for word in parts if len(word) > 1)
    return shared or not ones or not others or sorted(ones) == sorted(others)


def group_called(name: str, groups: Collection[str]) -> str:
    """The one group that a download may mean by this name, from which it drops punctuation."""
    if name in groups:
        return name
    plain = squeezed(name)
    fitting = [group for group in groups if plain and squeezed(group) == plain]
    return fitting[0] if len(fitting) == 1 else ""


def some_of(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMES} more" if len(names) > MOST_NAMES else ""
    return ", ".join(names[:MOST_NAMES]) + more


def first_and_last(name: str) -> tuple[str, str]:
    last, comma, first = name.rpartition(",")
    if not comma or squeezed(first) in ("jr", "sr", "ii", "iii", "iv"):
        first, _, last = name.partition(" ") if " " in name else ("", "", name)
    return first.strip(), last.strip()
