"""The kit's own course, and its handouts as today's code makes them."""

from functools import cache
from pathlib import Path

from autograder.build.handout import Handout
from autograder.course.files import write_whole
from autograder.course.folder import open_course

ROOT = Path(__file__).parents[2]
COURSE = open_course(ROOT)


@cache
def handout_of(assignment):
    """This skips the build's proof, so it is quick."""
    return Handout(COURSE, assignment)


def handout_files(assignment, solved=False):
    return handout_of(assignment).solved if solved else handout_of(assignment).blank


def write_handout(assignment, folder, solved=False):
    for name, content in handout_files(assignment, solved).items():
        write_whole(folder / name, content)
    return folder
