"""Canvas, whose downloads have names like `exampleada_LATE_101_500_work.zip`.

The numbers are the user's id and the file's. There is no time, but file ids only grow.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PurePosixPath

from autograder.course.master import Master
from autograder.lms.base import FeedbackZip, GradeColumn, Lms, Reading, Upload, by_author, matching
from autograder.model.attempts import HandIn, Origin
from autograder.model.standing import Standing
from autograder.roster import identity as kinds
from autograder.roster.identity import Directory, Identity, could_be_one_name, squeezed, words
from autograder.roster.roster import Columns, Roster
from autograder.roster.table import CsvRow, Table
from autograder.submission.contents import read_contents

_NAME = re.compile(
    r"(?:(?P<hidden>(?:LATE_)?anon)_(?P<code>[A-Za-z0-9]+)|(?P<name>.*?)_(?P<user>\d+))"
    r"_(?:(?P<number>\d+)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
)
_AFTER_USER = re.compile(r"(?P<number>[1-9]\d*)_(?P<file>.+)|(?P<entry>(?:text|link)\.html)")
# To a name that it has seen, Canvas adds -1, -2 and so on, and after a few of those a UUID.
_COUNT = re.compile(r"-\d{1,3}(?=\.\w+$)")
_UUID = re.compile(r"-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(?=\.|$)")
HIGHEST_LIKELY_GROUP = 99
# Canvas shows feedback under the name of the file that it answers. These kinds can hold it.
FEEDBACK_SUFFIXES = (".zip", ".ipynb", ".py", ".txt", ".html")
REPLACED = "Some files were handed in more than once. We used the latest of each."
SHARED = "Canvas shows a partner's page only in a group assignment. Otherwise pass it on yourself"


class Canvas(Lms):
    name = "Canvas"
    roster_sign = r"\(\d+\)$"
    marks_title = r"(?P<title>.*) \(\d+\)"

    def read_names(self, paths: list[Path], assignment: str) -> list[Upload]:
        uploads = []
        for path, found in matching(_NAME, paths).items():
            file, name, user = found["file"] or found["entry"], found["name"] or "", found["user"]
            if "." in file or not path.is_dir():
                key = (kinds.LMS, user) if user else (kinds.ANONYMOUS, found["code"])
                late = "LATE" in (found["hidden"] or name).split("_")
                name, number = name.removesuffix("_LATE"), int(found["number"] or 0)
                uploads.append(Upload(path, key, name, file, late=late, number=number))
        return uploads

    def read_hand_ins(self, uploads: list[Upload], reading: Reading) -> None:
        master = reading.master
        for author, own in by_author(_with_group_names(uploads, reading)).items():
            reading.by_author[author] = [
                HandIn(
                    "",
                    tuple(each.path for each in used),
                    names={each.path: _own_name(each, master) for each in used},
                    flagged_late=any(each.late for each in used),
                    notes=(REPLACED,) if _mixes_old_and_new(used, own) else (),
                    upload=max(each.number for each in used),
                    origin=self._origin(used),
                )
                for used in _attempts(own, master)
            ]
        _find_partners(reading)
        _note_lateness(reading)

    def _origin(self, used: list[Upload]) -> Origin:
        """Feedback must name a file that Canvas still holds, so one of the newest is chosen."""
        upload = max(used, key=lambda u: (u.file.lower().endswith(FEEDBACK_SUFFIXES), u.number))
        kind, user = upload.key
        user = f"anon_{user}" if kind == kinds.ANONYMOUS else user
        return Origin(self.name, user, upload.number, upload.file)

    def roster_columns(self, table: Table, usual: Columns) -> Columns | None:
        titles = [squeezed(cell) for cell in table.header.cells]
        has_points = bool(_points_row(table))
        if "id" in titles and (has_points or {"sisloginid", "sisuserid"} & {*titles}):
            columns = usual | {kinds.LMS: usual[kinds.ID]}  # Its "ID" is Canvas's own.
            return {role: place for role, place in columns.items() if role != kinds.ID}
        if "canvasuserid" in titles and "userid" in titles:  # The list of a group set.
            place = titles.index("userid")
            return {r: p for r, p in usual.items() if p != place} | {kinds.NUMBER: place}
        if has_points:
            return usual
        return super().roster_columns(table, usual) if "id" in titles else None

    def grade_columns(self, roster: Roster, assignment: str) -> list[GradeColumn]:
        columns = super().grade_columns(roster, assignment)
        if points := _points_row(roster.table):
            columns = [replace(column, out_of=points[column.place]) for column in columns]
        return [column for column in columns if not column.out_of.startswith("(")]  # Read only.

    def feedback(
        self, students: list[Standing], directory: Directory, roster: Roster | None, master: Master
    ) -> FeedbackZip | None:
        """Canvas gives a comment to a whole group, so one upload gets one page: its author's."""
        if not any(each.origin and each.origin.system == self.name for each in students):
            return None
        packed = FeedbackZip("In Canvas, open the assignment, and choose Re-Upload Submissions.")
        sharers = defaultdict(list)
        for each in students:
            origin = each.own_origin or each.origin
            if origin and origin.attachment and origin.file.lower().endswith(FEEDBACK_SUFFIXES):
                sharers[origin.attachment, each.group or each.student].append((each, origin))
            else:
                packed.leave_out(each, "we know of no zip, notebook or text file in Canvas")
        for pairs in sharers.values():
            pairs.sort(key=lambda pair: directory[pair[0].student].value(kinds.LMS) != pair[1].user)
            author, origin = pairs[0]
            # Canvas takes the first two bare numbers as the ids, and looks for "anon" at the start.
            start = f"for-{'-'.join(words(author.student))}_" if origin.user.isdigit() else ""
            suffix = PurePosixPath(f"_{origin.file}").suffix.lower()
            file = f"{start}{origin.user}_{origin.attachment}_feedback{suffix}"
            packed.add_shared(file, [each for each, _ in pairs], SHARED)
        return packed


def _with_group_names(uploads: list[Upload], reading: Reading) -> list[Upload]:
    """Read again the names in which a group's number was taken for the user's id.

    In team_1_102_520_work.zip, either user 1 handed in 520_work.zip, or user 102 handed in
    work.zip for team_1. The known users settle that, or else the download's other names.
    Failing both, a small number is the group's, and there is a warning.
    """
    users = _names_by_id(reading.listed) or _names_by_id(reading.enrolled)
    as_groups = {upload: _as_a_groups(upload) for upload in uploads}
    certain = {(upload.author, upload.key) for upload in uploads if not as_groups[upload]}
    names = defaultdict(set)
    for upload in uploads:
        names[upload.key].add(upload.author)
    read, unsure = [], []
    for upload, as_group in as_groups.items():
        user = upload.key[1]
        is_known = user in users and could_be_one_name(users[user], upload.author)
        if not as_group or is_known or (upload.author, upload.key) in certain:
            read.append(upload)
        elif as_group.key[1] in users or len(names[upload.key]) > 1:  # One user has one name.
            read.append(as_group)
        elif int(user) <= HIGHEST_LIKELY_GROUP and user not in users:
            read.append(as_group)
            unsure.append(as_group)
        else:
            read.append(upload)
    reading.warnings += [
        f"{each.path.name} was read as the work of user {each.key[1]}, for a group called "
        f"{each.author}. To be sure of such names, pass Canvas's export with --roster or --groups."
        for each in unsure[:1]
    ]
    return read


def _names_by_id(students: Iterable[Identity]) -> dict[str, str]:
    return {user: who.name for who in students if (user := who.value(kinds.LMS))}


def _as_a_groups(upload: Upload) -> Upload | None:
    """The upload with its first number as the end of its author's name, if it can be read so."""
    rest = _AFTER_USER.fullmatch(upload.file)
    if not rest or not upload.number or upload.late or upload.key[0] != kinds.LMS:
        return None
    return replace(
        upload,
        author=f"{upload.author}_{upload.key[1]}",
        key=(kinds.LMS, str(upload.number)),
        number=int(rest["number"] or 0),
        file=rest["file"] or rest["entry"],
    )


def _own_name(upload: Upload, master: Master) -> str:
    """The file's name without what Canvas added. But part-1.ipynb and part-2.ipynb are two."""
    if not upload.number:
        return upload.file
    file = _UUID.sub("", upload.file)
    plain = Path(_COUNT.sub("", file))
    ours = plain.stem.startswith(f"{master.assignment}-hand-in") or any(
        plain.stem == notebook.name for notebook in master.notebooks
    )
    return plain.name if ours or plain.suffix.lower() == ".py" else file


def _attempts(own: list[Upload], master: Master) -> list[list[Upload]]:
    """A file name that comes again starts a new attempt, which keeps the other files."""
    attempts = []
    latest: dict[str, Upload] = {}
    fresh: set[str] = set()  # The names that came in this attempt.
    for upload in own:
        name = _own_name(upload, master)
        if name in fresh:
            attempts.append(list(latest.values()))
            fresh.clear()
        fresh.add(name)
        latest[name] = upload
    return [*attempts, list(latest.values())]


def _mixes_old_and_new(used: list[Upload], own: list[Upload]) -> bool:
    numbers = [upload.number for upload in used]
    return any(min(numbers) < each.number < max(numbers) for each in own if each not in used)


def _find_partners(reading: Reading) -> None:
    """Where a group is graded one by one, each member has a copy of the same upload."""
    sharers: dict[int, dict[Identity, tuple[Path, ...]]] = defaultdict(dict)
    for author, (*_, latest) in reading.by_author.items():
        sharers[latest.upload][author] = latest.paths
    for number, paths in sharers.items():
        digests = (read_contents(own).digest_without_names for own in paths.values())
        if number and len(paths) > 1 and len(set(digests)) == 1:
            names = sorted(author.name or author.value(kinds.ANONYMOUS) for author in paths)
            reading.partners[" and ".join(names)] = list(paths)


def _note_lateness(reading: Reading) -> None:
    settings = reading.course.settings
    late = any(each.flagged_late for own in reading.by_author.values() for each in own)
    if late or reading.master.name in settings.due:
        reading.notes.append(
            "Canvas's download has no times. It only marks work as LATE, by Canvas's own due "
            "date. That counts as 1 day late, whether it was a minute or a month."
        )
    if late and settings.late_percent_per_day:
        reading.notes.append(
            f"LATE work loses {settings.late_percent_per_day:g}% here. If Canvas has a late policy "
            "too, it takes its penalty again: then set c.Hangman.late_percent_per_day = 0."
        )


def _points_row(table: Table) -> CsvRow | None:
    """The row under the header, with each column's points."""
    rows = (row for row in table.rows if "possible" in row.text.casefold())
    return next((row for row in rows if "pointspossible" in map(squeezed, row.cells)), None)
