"""The commands and settings of docs/term.md, run as they are written there."""

import os
import re
import shlex
import shutil
import signal
import subprocess
from datetime import datetime
from zipfile import ZipFile

import pytest

from autograder.commands.demo import ASSIGNMENT, answers, writes
from tests.support.classroom import SCRIPTS, Classroom
from tests.support.handouts import ROOT
from tests.support.lms_samples import HAND_IN, mark_by_hand, notebooks, save, zipped
from tests.support.lms_stand_ins import Canvas

pytestmark = pytest.mark.slow
PAGE = (ROOT / "docs" / "term.md").read_text(encoding="utf-8")
ALPHA, BETA, GAMMA = 101, 102, 103
PERSON = {"NAME": "An Instructor", "EMAIL": "instructor@example.org"}
ENVIRONMENT = {f"GIT_{who}_{key}": PERSON[key] for who in ("AUTHOR", "COMMITTER") for key in PERSON}
ENVIRONMENT |= {"GIT_CONFIG_GLOBAL": os.devnull}
FAILS_A_HIDDEN_CASE = answers("start_knowledge", 'return ["_"] * min(length, 12)')


class Reader:
    """An instructor who types what the page says, one section at a time."""

    def __init__(self, folder):
        self.course = Classroom(folder)
        sections = re.split(r"^#+ (.+)\n", PAGE, flags=re.M)[1:]
        self.sections = dict(zip(sections[::2], sections[1::2], strict=True))
        self.unread = {title for title, text in self.sections.items() if "```" in text}

    def follow(self, words):
        """Do all that the section with these words in its title shows. Returns what was printed."""
        [title] = [title for title in self.sections if words in title]
        self.unread.discard(title)
        printed = []
        for language, block in re.findall(r"```(\w+)\n(.*?)```", self.sections[title], re.S):
            if language == "python":
                self.course.configure(block)
            else:
                printed += [self.type(line) for line in block.splitlines()]
        return "\n".join(printed)

    def type(self, line):
        if "ATTEMPT" in line:
            line = line.replace("ATTEMPT", min(self.course.root.glob("grades/*/attempts/*")).stem)
        program, *arguments = shlex.split(line)
        if program == "cd":
            self.course = Classroom((self.course.root / arguments[0]).resolve())
            return ""
        if program == "hangman":
            return self.mark(arguments) if "mark" in arguments else self.course.hangman(*arguments)
        options = {"cwd": self.course.root, "env": os.environ | ENVIRONMENT, "text": True}
        return subprocess.check_output([program, *arguments], **options)

    def mark(self, arguments):
        """The page has its own tests, so here the marks are given as in Formgrader."""
        command = [SCRIPTS / "hangman", *arguments, "--port", "0"]  # The usual port may be in use.
        options = {"cwd": self.course.root, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **options) as server:
            assert any("http://" in line for line in server.stdout)
            grades = self.course.grades()
            mark_by_hand(self.course, *(s for s in grades if grades[s]["status"] != "missing"))
            server.send_signal(signal.SIGINT)
            said = server.stdout.read()
        assert server.returncode == 0, said
        return said

    def download(self, due, work):
        """A new Canvas course, in which each of these users hands in at a time, with changes."""
        lms = Canvas()
        assignment = lms.add("Clever Hangman", 100, due, {})
        for user, (time, *changes) in work.items():
            own = writes("why_largest", f"The reason of {user}.")
            files = notebooks(self.course, own, *changes)
            lms.submit(assignment, user, time, {HAND_IN: zipped(files)})
        save(self.course.root / "download.zip", lms.download(assignment))
        save(self.course.root / "lms.csv", lms.roster(assignment))
        return lms, assignment

    def upload(self, lms, assignment):
        lms.take_grades(assignment, (self.course.root / "filled.csv").read_text(encoding="utf-8"))
        assignment.feedback.clear()
        assert lms.take_feedback(assignment, self.course.root / "feedback.zip") == []
        return assignment.grades


def test_a_term_and_the_start_of_the_next(tmp_path):
    reader = Reader(tmp_path)
    reader.follow("Make your course")
    reader.course.drop_the_second_assignment()
    reader.follow("Hand it out")
    course = reader.course
    assert f"{ASSIGNMENT}/01_basic_game.ipynb" in ZipFile(course.root / "handout.zip").namelist()

    on_time, late = datetime(2027, 3, 1), datetime(2027, 3, 4)
    work = {ALPHA: (on_time, FAILS_A_HIDDEN_CASE), BETA: (late,)}
    canvas = reader.download(datetime(2027, 3, 1, 23, 59), work)
    said = reader.follow("Grade and mark")
    assert re.search(r"Late +Béta Exémple .* by 1 day", said) and "Delta Absent" in said
    reader.follow("Return the marks")
    grades = reader.upload(*canvas)
    assert grades.keys() == {ALPHA, BETA} and grades[ALPHA] < grades[BETA] == 100
    assert re.search(r"Next +nothing", course.hangman("status", ASSIGNMENT))

    assert "start_knowledge(30)" not in course.feedback("u101")
    reader.follow("regrade")
    assert "start_knowledge(30)" in course.feedback("u101")
    reader.follow("unfair")
    assert "since changed for Alpha Sample" in course.hangman("status")
    reader.follow("Return the marks")
    assert reader.upload(*canvas) == {ALPHA: 100, BETA: 100}

    reader.follow("office hours")
    visit = tmp_path / "visit"
    assert "The reason of" in (visit / "03_word_families.ipynb").read_text(encoding="utf-8")
    assert (visit / "hangman_lab").is_dir()
    assert course.grades()["u102"]["days_late"] == "1"
    reader.follow("accessibility")
    assert course.grades()["u102"]["days_late"] == "0"

    reader.follow("next term")
    assert not [path for path in reader.course.root.rglob("*") if "u101" in path.name]
    shutil.copytree(course.root / ".proved", reader.course.root / ".proved")  # To save time.
    reader.follow("Hand it out")
    canvas = reader.download(datetime(2028, 2, 28, 23, 59), {GAMMA: (datetime(2028, 2, 1),)})
    assert "Warning" not in reader.follow("Grade and mark")
    reader.follow("Return the marks")
    assert reader.upload(*canvas) == {GAMMA: 100}  # Alpha is in this class too, with no mark.
    assert not reader.unread
