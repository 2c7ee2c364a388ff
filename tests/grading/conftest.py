import shutil
from unittest.mock import patch

import pytest

from autograder.building.build import build
from autograder.building.notebook_proof import Findings
from autograder.course.folder import open_course
from autograder.course.new import write_course
from tests.grading.classroom import Classroom


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    """A function that returns a fresh, built course, as a `Classroom`."""
    home = tmp_path_factory.mktemp("built")
    write_course(home / "course")
    # The build's own tests cover the proof. Here it is only recorded as done.
    with patch("autograder.building.proof._run_everything", return_value=Findings()):
        build(open_course(home / "course"), check_only=False)

    def copy():
        root = tmp_path_factory.mktemp("class") / "course"
        return Classroom(shutil.copytree(home / "course", root))

    return copy


@pytest.fixture
def course(new_course):
    return new_course()
