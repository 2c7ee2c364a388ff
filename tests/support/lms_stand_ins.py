"""Canvas and Moodle in miniature: what each gives an instructor, and what each takes back.

The rules are those of each system's source, named at each method. They share no code with the kit.
"""

import csv
import io
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePosixPath

from tests.support.lms_samples import zipped

STUDENTS = {101: "Alpha Sample", 102: "Béta Exémple", 103: "Gamma O'Other", 104: "Delta Absent"}


@dataclass
class Assignment:
    number: int
    title: str
    points: float
    due: object
    groups: dict  # Members, by the group's name.
    work: dict = field(default_factory=dict)  # The time and the files, by user.
    grades: dict = field(default_factory=dict)
    feedback: dict = field(default_factory=lambda: defaultdict(dict))  # Files, by user.

    def group_of(self, user):
        named = ((name, users) for name, users in self.groups.items() if user in users)
        return next(named, (None, [user]))


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def entries_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def sortable(user):
    return ", ".join(reversed(STUDENTS[user].split()))


class Lms:
    def __init__(self):
        self.assignments = []

    def add(self, title, points, due, groups):
        self.assignments.append(Assignment(71 + len(self.assignments), title, points, due, groups))
        return self.assignments[-1]

    def submit(self, assignment, user, time, files):
        assignment.work |= dict.fromkeys(assignment.group_of(user)[1], (time, files))

    def groups_csv(self, assignment):
        """None where the instructor needs no such file."""


class Canvas(Lms):
    """From canvas-lms."""

    def __init__(self):
        super().__init__()
        self.attachment_ids, self.names_used = count(5001), defaultdict(set)

    def submit(self, assignment, user, time, files):
        """Attachment.make_unique_filename. A new submission replaces the old attachments."""
        attachments = {}
        for name, content in files.items():
            names = (name.replace(".", f"-{n}.") if n else name for n in count())
            name = next(each for each in names if each not in self.names_used[user])
            self.names_used[user].add(name)
            attachments[next(self.attachment_ids)] = name, content
        super().submit(assignment, user, time, attachments)

    def download(self, assignment):
        """lib/content_zipper.rb. One member stands for a group, under the group's name."""
        files = {}
        for user, (time, attachments) in assignment.work.items():
            group, members = assignment.group_of(user)
            if user == min(members, key=sortable):
                name = re.sub(r"_(\d+)_", r"\1", group or sortable(user)).lower()
                start = re.sub(r"\W", "", f"{name}{'_LATE' * (time > assignment.due)}_{user}")
                files |= {f"{start}_{id}_{file}": data for id, (file, data) in attachments.items()}
        return zipped(files)

    def roster(self, assignment):
        """lib/gradebook_exporter.rb."""
        titles = [f"{each.title} ({each.number})" for each in self.assignments]
        points = [f"{each.points:.2f}" for each in self.assignments]
        rows = [
            ["Student", "ID", "SIS Login ID", "Section", *titles, "Current Score"],
            ["    Points Possible", "", "", "", *points, "(read only)"],
        ]
        for user in STUDENTS:
            grades = [each.grades.get(user, "") for each in self.assignments]
            rows.append([sortable(user), user, f"u{user}", "A", *grades, ""])
        return as_csv(rows)

    def groups_csv(self, assignment):
        rows = [["name", "canvas_user_id", "user_id", "login_id", "sections", "group_name"]]
        for user in STUDENTS:
            rows.append([sortable(user), user, "", f"u{user}", "A", assignment.group_of(user)[0]])
        return as_csv(rows)

    def take_grades(self, assignment, text):
        """lib/gradebook_importer.rb: students by their ID, and columns by the id in the header."""
        header, points, *rows = csv.reader(io.StringIO(text))
        assert header[:2] == ["Student", "ID"] and "Points Possible" in points[0]
        for each in self.assignments:
            [place] = [at for at, title in enumerate(header) if title.endswith(f"({each.number})")]
            each.grades = {int(row[1]): float(row[place]) for row in rows if row[place]}

    def take_feedback(self, assignment, path):
        """infer_comment_context_from_filename and generate_comments_from_files.

        Returns the names that were ignored.
        """
        ignored = []
        for entry, content in entries_of(path).items():
            name = PurePosixPath(entry).name
            for group in assignment.groups:
                name = name.removeprefix(f"{group.lower()}_")
            parts = name.split("_")
            user, attachment, *_ = [int(part) for part in parts if part.isdigit()] + [None, None]
            _, attachments = assignment.work.get(user, (None, {}))
            if attachment not in attachments or parts[-1].startswith("link"):
                ignored.append(entry)
                continue
            shown_as, _ = attachments[attachment]
            for member in assignment.group_of(user)[1]:
                assert shown_as not in assignment.feedback[member], "a comment came twice"
                assignment.feedback[member][shown_as] = content
        return ignored


class Moodle(Lms):
    """From Moodle's mod/assign."""

    def participants(self, assignment):
        """Each assignment has its own numbers. The teams' are 1, 2 and so on, and overlap them."""
        first = 1 + len(STUDENTS) * self.assignments.index(assignment)
        return dict(enumerate(reversed(STUDENTS), first))

    def download(self, assignment):
        """classes/downloader.php."""
        numbers = {user: number for number, user in self.participants(assignment).items()}
        files = {}
        for user, (_, own) in assignment.work.items():
            group, _ = assignment.group_of(user)
            number = list(assignment.groups).index(group) + 1 if group else numbers[user]
            name = re.sub("['\"]", "", group or STUDENTS[user]).replace("_", " ")
            start = "Default group" if assignment.groups and not group else f"{name}_{number}"
            files |= {f"{start}_assignsubmission_file/{f}": c for f, c in own.items()}
        return zipped(files)

    def roster(self, assignment):
        """gradingtable.php."""
        header = "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade"
        header += ",Grade can be changed,Last modified (submission),Last modified (grade)"
        rows = [header.split(",")]
        for number, user in self.participants(assignment).items():
            time, _ = assignment.work.get(user, (None, None))
            status = "Submitted for grading" if time else "No submission"
            who = [f"Participant {number}", STUDENTS[user], f"u{user}@example.org", status]
            grade = [assignment.grades.get(user, ""), f"{assignment.points:.2f}", "Yes"]
            written = f"{time:%A, %d %B %Y, %I:%M %p}" if time else "-"
            team = assignment.group_of(user)[0] or "Default group"
            rows.append([*who, team, *grade, written, "-"])
        if not assignment.groups:
            rows = [row[:4] + row[5:] for row in rows]
        return as_csv(rows)

    def take_grades(self, assignment, text):
        """feedback/offline/importgradeslib.php and locallib.php."""
        for row in csv.DictReader(io.StringIO(text)):
            assert "Last modified (grade)" in row
            user = self.participants(assignment).get(int(row["Identifier"][len("Participant ") :]))
            if user and row["Grade"] and 0 <= float(row["Grade"]) <= assignment.points:
                assignment.grades[user] = float(row["Grade"])

    def take_feedback(self, assignment, path):
        """feedback/file/importziplib.php. Returns the names that were ignored.

        By get_participant_mapping, a number is a team's if teams hand in, and else a student's.
        """
        ignored = []
        users_of = {number: [user] for number, user in self.participants(assignment).items()}
        if assignment.groups:
            users_of = dict(enumerate(assignment.groups.values(), 1))
        for entry, content in entries_of(path).items():
            folder, _, name = entry.partition("/")
            _, number, *plugin = [*folder.split("_", 4), ""]
            users = number.isdigit() and users_of.get(int(number))
            if users and plugin[:2] == ["assignsubmission", "file"] and name[0] not in ".~":
                for user in users:
                    assignment.feedback[user][name] = content
            else:
                ignored.append(entry)
        return ignored
