"""Tell from a roster's header what each column holds, and which system wrote it."""

import re

from autograder.roster import identity as kinds
from autograder.roster.identity import MOODLE_PARTICIPANT, squeezed
from autograder.roster.table import Row, Table

NAME, FIRST, LAST = "name", "first", "last"
GRADE, MOST, HANDED_IN, STATUS, TEAM = "grade", "most", "handed in", "status", "team"
CHANGEABLE = "changeable"  # Whether Moodle lets the grade be changed.
KEYS = (kinds.LMS, kinds.PARTICIPANT, kinds.ID, kinds.USERNAME, kinds.NUMBER, kinds.EMAIL)
WORKSHEET = "Moodle's worksheet"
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
_ROLES = {title: role for role, titles in TITLES.items() for title in titles.split()}
_WORKSHEET_TITLES = {
    GRADE: "grade",
    MOST: "maximumgrade",
    HANDED_IN: "lastmodifiedsubmission",
    STATUS: "status statut estado estatus stato",
    CHANGEABLE: "gradecanbechanged",
}
_SIGNS = {
    "Blackboard": r"\[Total Pts:|\|\d+$|^Last Access$|^Availability$",
    "Brightspace": r"^OrgDefinedId$|^End-of-Line Indicator$|Points Grade",
    "Moodle": r"^Last downloaded from this course$|\(Real\)$|^Course total",
}


def header_score(cells: list[str]) -> int:
    roles = {_ROLES.get(squeezed(cell[:100])) for cell in cells[:200]} - {None}
    return len(roles) + 2 * bool(_last_modified(cells))


def points_row(table: Table) -> Row | None:
    """Canvas's row under the header."""
    rows = (row for row in table.rows if "pointspossible" in map(squeezed, row.cells[:5]))
    return next(rows, None)


def read_header(table: Table) -> tuple[str, dict[str, int]]:
    """The system that wrote the file, or "" for a plain list; and each role's column."""
    titles = [squeezed(cell) for cell in table.header.cells]
    columns = _find(TITLES, titles)
    if _is_worksheet(table):
        return WORKSHEET, _worksheet_columns(table, titles, columns)
    if "id" in titles and (points_row(table) or {"sisloginid", "sisuserid"} & {*titles}):
        columns[kinds.LMS] = columns.pop(kinds.ID)
        return "Canvas", columns
    if "canvasuserid" in titles and "userid" in titles:  # Canvas's list of groups: the SIS's id.
        columns[kinds.NUMBER] = titles.index("userid")
        columns = {
            role: c for role, c in columns.items() if role != kinds.ID or titles[c] != "userid"
        }
    for system, sign in _SIGNS.items():
        if any(re.search(sign, cell, re.I) for cell in table.header.cells):
            return system, columns
    numbered = any(re.search(r"\(\d+\)$", cell) for cell in table.header.cells)
    return "Canvas" if numbered and "id" in titles else "", columns


def _find(wanted: dict[str, str], titles: list[str]) -> dict[str, int]:
    return {
        role: titles.index(title)
        for role, choices in wanted.items()
        for title in reversed(choices.split())
        if title in titles
    }


def _last_modified(cells: list[str]) -> tuple[int, int] | None:
    """In any language: the columns "Last modified (submission)" and "Grade".

    The grade's title comes again in the brackets of "Last modified (grade)".
    """
    titles = [squeezed(cell[:100]) for cell in cells[:50]]
    begun: dict[str, int] = {}
    for column, cell in enumerate(cells[:50]):
        start, bracket, end = cell.partition("(")
        if bracket and start in begun and squeezed(end) in titles[1 : begun[start]]:
            return begun[start], titles.index(squeezed(end))
        if bracket:
            begun.setdefault(start, column)
    return None


def _is_worksheet(table: Table) -> bool:
    first = _first_column(table)
    cells = [row[first] for row in table.rows if row[first]]
    if _last_modified(table.header.cells):
        return any(re.fullmatch(r"\D+\d+", cell) for cell in cells)
    named = squeezed(table.header[first]) == "identifier"
    return named and any(MOODLE_PARTICIPANT.fullmatch(cell) for cell in cells)


def _first_column(table: Table) -> int:
    titles = [squeezed(cell) for cell in table.header.cells]
    filled = next((column for column, title in enumerate(titles) if title), 0)
    return titles.index("identifier") if "identifier" in titles else filled


def _worksheet_columns(table: Table, titles: list[str], columns: dict[str, int]) -> dict[str, int]:
    first = _first_column(table)
    columns.pop(kinds.ID, None)
    found = {kinds.PARTICIPANT: first}
    if places := _last_modified(table.header.cells):
        found |= {HANDED_IN: places[0], GRADE: places[1], MOST: places[1] + 1}
        if places[0] - 1 > found[MOST]:
            found[CHANGEABLE] = places[0] - 1
        if not titles[first + 1].startswith(("stat", "esta")):  # Blind marking shows no names.
            found[NAME] = first + 1
        for column in range(first + 2, places[1]):
            if any("@" in row[column] for row in table.rows):
                found.setdefault(kinds.EMAIL, column)
    return found | columns | _find(_WORKSHEET_TITLES, titles)
