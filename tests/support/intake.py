"""All that `hangman grade` does before it runs any code, with a dict for the gradebook."""

from copy import deepcopy
from functools import cache

import pytest

from autograder.commands.demo import ASSIGNMENT
from autograder.course.folder import open_course
from autograder.lms.download import read_download
from autograder.lms.systems import read_roster
from autograder.submission.contents import read_contents
from tests.support.classroom import Classroom
from tests.support.handouts import COURSE
from tests.support.lms_samples import save

_whole_master = cache(COURSE.master)


class Intake(Classroom):
    def __init__(self, folder):
        super().__init__(folder / "course")
        source = f"c.CourseDirectory.source_directory = {str(COURSE.folder('source'))!r}"
        save(self.root / "nbgrader_config.py", f"c = get_config()\n{source}")
        self.folder, self.runs = folder, 0
        self.directory, self.groups, self.have_work = {}, {}, set()

    def __call__(self, source, roster=None, groups=None, name=ASSIGNMENT):
        self.runs += 1
        course = open_course(self.root)
        master = _whole_master(name) if name == ASSIGNMENT else course.master(name)
        if isinstance(source, dict):
            source = save(self.folder / "download.zip", source)
        roster = roster and read_roster(save(self.folder / "roster.csv", roster), name)
        groups = groups and save(self.folder / "groups.csv", groups)
        scratch = self.folder / f"scratch-{self.runs}"
        scratch.mkdir()
        known = deepcopy(self.directory), self.groups.get(name, {})
        self.download = read_download(course, master, source, scratch, *known, roster, groups)
        self._store(self.download, name)
        return self

    def _store(self, download, name):
        self.directory, self.groups[name] = download.directory, download.groups
        for person in download.people:
            who = self.directory[person.id]
            who.name = f"{person.first_name} {person.last_name}".strip() or who.name
        for student in set(download.doubles) - self.have_work:
            del self.directory[student]
        self.enrolled = set(self.directory)
        # The latest hand-in, by the student or the group that made it.
        self.work = {each.student or each.group: each for each in download.hand_ins}
        self.have_work |= self.work.keys()
        self.warnings = "\n".join(download.warnings)

    @property
    def files(self):
        return {author: files_of(hand_in) for author, hand_in in self.work.items()}

    def attempts(self, student):
        return [each for each in self.download.hand_ins if each.student == student]


def files_of(hand_in):
    """As the grader will see them."""
    files = read_contents(hand_in.paths, hand_in.names).files
    return {file.path: file.content.decode() for file in files}


@pytest.fixture
def intake(tmp_path):
    return Intake(tmp_path)
