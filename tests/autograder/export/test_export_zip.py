"""The handout's zip, and where exports may write."""

from zipfile import ZipFile

import pytest

from autograder.commands.demo import ASSIGNMENT
from autograder.course.errors import CourseError
from autograder.course.files import files_under
from autograder.course.folder import open_course
from autograder.export.destination import check_destination
from tests.support.classroom import rewrite
from tests.support.lms_samples import save


def test_the_zip_is_the_handout_as_a_build_would_make_it_now(small_course, tmp_path):
    course, name = small_course, small_course.assignment
    course.edit_masters(rewrite("double", "# A new remark.\nOLD"))
    out = save(tmp_path / "handout.zip", {f"{name}/hangman_lab/__init__.py": "older"})
    course.hangman("export", "zip", name, "--out", out)
    course.hangman("build")
    release = course.root / "assignments"
    with ZipFile(out) as archive:
        packed = {path: archive.read(path) for path in archive.namelist()}
    built = files_under(release / name)
    assert packed == {path.relative_to(release).as_posix(): path.read_bytes() for path in built}
    assert b"A new remark." in b"".join(packed.values())


def test_a_download_is_not_overwritten(course, tmp_path):
    out = save(tmp_path / "download.zip", {"alpha/a.ipynb": "work"})
    said = course.hangman("export", "zip", ASSIGNMENT, "--out", out, succeeds=False)
    assert "something else" in said


def test_no_export_writes_over_the_course(course):
    for out in (".", "gradebook.db", "source/a.zip", "submitted/a", "data/words.txt"):
        with pytest.raises(CourseError, match="would write over"):
            check_destination(open_course(course.root), course.root / out, "a.zip")


def test_a_file_is_not_taken_for_a_folder_nor_a_folder_for_a_file(small_course):
    (small_course.root / "notes").mkdir()
    (small_course.root / "notes.txt").touch()
    for kind, out, fix in (("zip", "notes", "Name a file"), ("code", "notes.txt", "Name a folder")):
        assert fix in small_course.hangman("export", kind, "sums", "--out", out, succeeds=False)
