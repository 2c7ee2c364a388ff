"""Give new students their ids, which also name their folders."""

import re
import unicodedata

from autograder.roster import identity as kinds
from autograder.roster.identity import Identity, words

MAX_ID_CHARACTERS = 60
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.I)


def name_newcomers(newcomers: list[Identity], ids: dict[Identity, str]) -> None:
    """A folder keeps its name, as nbgrader needs. Other ids are made safe, and distinct."""
    ids |= {who: folder for who in newcomers if (folder := who.value(kinds.FOLDER))}
    taken = {student.casefold() for student in ids.values()}
    wishes = {who: _wished_id(who) for who in newcomers if who not in ids}
    for who, wish in sorted(wishes.items(), key=lambda item: (_safe(item[1]) != item[1], item[1])):
        student, count = _safe(wish), 1
        while student.casefold() in taken:
            count += 1
            student = f"{_safe(wish)}-{count}"
        taken.add(student.casefold())
        ids[who] = student


def _wished_id(who: Identity) -> str:
    if own := who.value(kinds.ID, kinds.USERNAME, kinds.NUMBER, kinds.EMAIL):
        return own
    name = "-".join(words(who.name))[:40]
    if not who.keys:
        return name
    kind, number = min(who.keys)
    return f"{name or kind.partition(' ')[0]}_{number}"


def _safe(wish: str) -> str:
    """A name for a folder on any system."""
    plain = re.sub(r"[^\w@.+-]+", "-", unicodedata.normalize("NFC", wish))
    plain = plain[:MAX_ID_CHARACTERS].strip("@.+-") or "student"
    return f"_{plain}" if _WINDOWS_DEVICE.match(plain) else plain
