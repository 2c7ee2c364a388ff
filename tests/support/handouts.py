"""The kit's own course, and its handouts as today's code makes them."""

from functools import cache
from pathlib import Path

from autograder.build.handout import handout_notebooks, solution_notebooks, support_files
from autograder.course.files import write_whole
from autograder.course.folder import open_course

ROOT = Path(__file__).parents[2]
COURSE = open_course(ROOT)


@cache
def handout_files(assignment, solved=False):
    """By path. This skips the build's proof, so it is quick."""
    master = COURSE.master(assignment)
    notebooks = solution_notebooks(master) if solved else handout_notebooks(master)
    return support_files(COURSE, master) | notebooks


def write_handout(assignment, folder, solved=False):
    for name, content in handout_files(assignment, solved).items():
        write_whole(folder / name, content)
    return folder
