"""Read a roster, which is an LMS's file of grades or a plain list."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.errors import CourseError
from autograder.roster import identity as kinds
from autograder.roster.identity import Directory, Identity, Key, match, participant_in, squeezed
from autograder.roster.table import CsvRow, Table

# The roles that a column can have are these, each kind of key, and any that an LMS adds.
NAME, FIRST, LAST, TEAM = "name", "first", "last", "team"
KEYS = (kinds.LMS, kinds.PARTICIPANT, kinds.ID, kinds.USERNAME, kinds.NUMBER, kinds.EMAIL)
# Each role's titles, squeezed, and the likeliest first.
TITLES = {
    kinds.ID: "id identifier userid",
    kinds.USERNAME: "username sisloginid loginid login netid user anmeldename",
    kinds.NUMBER: "sisuserid orgdefinedid studentid idnumber studentnumber studentno sid "
    "matrikelnummer idnummer numerodidentification numerodeid",
    kinds.EMAIL: "email emailaddress mail emailadresse adressedecourriel direcciondecorreo",
    kinds.LMS: "lmsuserid canvasid canvasuserid",
    NAME: "fullname name studentname student",
    FIRST: "firstname givenname forename first vorname prenom nombre",
    LAST: "lastname surname familyname last nachname nom apellidos",
    TEAM: "groupname group teamname team pair groups gruppe groupe grupo gruppo groep",
}
NOT_STUDENTS = {"pointspossible", "studenttest", "teststudent"}  # Rows that Canvas adds.
NO_VALUE = {"", "-", "n/a", "#n/a", "null", "none"}
Columns = dict[str, int]  # By role.


@dataclass(eq=False)
class RosterEntry(Identity):
    """One student of a roster."""

    first_name: str = ""
    last_name: str = ""
    rows: list[CsvRow] = field(default_factory=list)  # Someone in two sections may have two.

    @property
    def label(self) -> str:
        return self.name or self.value(*KEYS) or "the student"

    def __str__(self) -> str:
        return f"{self.label} (line {self.rows[0].line})"


@dataclass(frozen=True)
class Roster:
    path: Path
    table: Table
    system: str  # Empty for a list that no LMS wrote.
    columns: Columns
    entries: list[RosterEntry]
    warnings: list[str]
    saved_at: float | None = None  # The file's time. None for the copy that a course keeps.

    def cell(self, entry: RosterEntry, role: str) -> str:
        """What the student's row holds in that role's column, if there is one. "-" is nothing."""
        cell = entry.rows[0][self.columns.get(role)]
        return "" if cell == "-" else cell

    def students_in(self, directory: Directory) -> tuple[dict[Identity, str], set[Identity]]:
        """The gradebook's id for each entry that has one; and the entries that fit several."""
        sure, doubts = match(self.entries, directory.values())
        return {entry: who.student for entry, who in sure.items()}, set(doubts)


def find_columns(cells: list[str], titles: Mapping[str, str] = TITLES) -> Columns:
    """The columns that have one of these titles, if `cells` is the header."""
    header = [squeezed(cell[:100]) for cell in cells]
    return {
        role: header.index(title)
        for role, choices in titles.items()
        for title in reversed(choices.split())
        if title in header
    }


def make_roster(path: Path, table: Table, system: str, columns: Columns, assignment: str) -> Roster:
    if not columns.keys() - {TEAM}:
        raise CourseError(
            f"{path.name} has no header that says who the students are. Use your LMS's export of "
            "grades, or start the file with a line of titles, such as: id,name"
        )
    entries: dict[Key, RosterEntry] = {}
    warnings = []
    for row in table.rows:
        entry = _entry(row, table, columns, assignment)
        unnamed = not (entry.keys or entry.name) or not squeezed("".join(row.cells))
        if unnamed or squeezed(entry.name) in NOT_STUDENTS or row.cells == table.header.cells:
            continue
        if _is_remark(entry, columns):
            warnings.append(f"Line {row.line} of {path.name} isn't a student, so it was skipped.")
            continue
        key = min(entry.keys, key=_rank, default=("name", entry.name))
        if not (first := entries.get(key)):
            entries[key] = entry
        elif entry.keys and squeezed(first.name) == squeezed(entry.name):
            first.rows.append(row)
        else:
            raise CourseError(
                f"In {path.name}, {first} and {entry} are both {key[1]!r}. "
                "Give each student an id of their own, in a column called id."
            )
    if not entries:
        raise CourseError(f"{path.name} lists no students. Export it again, with everyone in it.")
    holders = Counter(key for entry in entries.values() for key in entry.keys)
    for own, entry in entries.items():  # A shared address, say, tells nobody apart.
        entry.keys = {key for key in entry.keys if holders[key] == 1 or key == own}
    return Roster(path, table, system, columns, list(entries.values()), warnings)


def _rank(key: Key) -> int:
    return KEYS.index(key[0].partition(" ")[0])


def _entry(row: CsvRow, table: Table, columns: Columns, assignment: str) -> RosterEntry:
    place = f"Line {row.line} of {table.name}"
    cells = {role: row[columns.get(role)] for role in (*KEYS, NAME, FIRST, LAST)}
    if any(row.cells[len(table.header.cells) :]):
        raise CourseError(
            f"{place} has more cells than the header. "
            f"Put quotes around any cell that holds {table.delimiter!r}."
        )
    if any(re.search("[\r\n]", cell) for cell in row.cells) and row.text.count('"') % 2:
        raise CourseError(f"{place} opens a quote and never closes it. Close it.")
    keys = set()
    for kind in KEYS:
        # Brightspace puts # before an id. A spreadsheet may add ="", ' or .0 to keep it as it is.
        value = re.sub(r"""^(#|'|=")|"$|(?<=\d)\.0$""", "", cells[kind])
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", value, re.I):
            raise CourseError(
                f"{place} has the id {value}, which a spreadsheet has rounded. "
                "Download the file again, and use it without saving it from a spreadsheet."
            )
        if kind == kinds.PARTICIPANT and (number := re.search(r"\d+$", value)):
            keys.add((participant_in(assignment), number[0]))
        elif kind != kinds.PARTICIPANT and cells[kind].casefold() not in NO_VALUE and value:
            keys.add((kind, value))
    name, first, last = (" ".join(cells[role].split()) for role in (NAME, FIRST, LAST))
    if first and name and LAST not in columns:  # "Name" beside "First name" is the family's.
        last = name
    if name and not (first and last):
        first, last = first_and_last(name)
    if columns.keys() - {TEAM} == {NAME} and name and " " not in name:  # A bare list of user names.
        keys.add((kinds.ID, name))
    return RosterEntry(f"{first} {last}".strip(), keys, first, last, [row])


def first_and_last(name: str) -> tuple[str, str]:
    last, comma, first = name.rpartition(",")
    if not comma or squeezed(first) in ("jr", "sr", "ii", "iii", "iv"):
        first, _, last = name.partition(" ") if " " in name else ("", "", name)
    return first.strip(), last.strip()


def _is_remark(entry: RosterEntry, columns: Columns) -> bool:
    """A total or a note under the list fills only one of the columns that say who is who."""
    said = [value for _, value in entry.keys] + [entry.name] * bool(entry.name)
    cells = (cell for place, cell in enumerate(entry.rows[0].cells) if place != columns.get(TEAM))
    if re.match(r"(grand |sub)?total\b|average\b", next(filter(None, cells)), re.I):
        return True
    if len(said) > 1 or len(columns.keys() - {TEAM}) == 1:
        return False
    return " " in said[0] if entry.keys else bool(re.search(r"[\d:#]", said[0]))
