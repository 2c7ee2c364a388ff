"""The zip of feedback: how it is named, and whom it leaves out."""

import io
import zipfile

import nbformat
import pytest

from autograder.commands.demo import ASSIGNMENT
from autograder.course.errors import CourseError
from autograder.course.folder import open_course
from autograder.export import feedback
from tests.support import lms_samples as samples
from tests.support.classroom import Classroom
from tests.support.lms_samples import HAND_IN, mark_by_hand, notebooks, save, zipped
from tests.support.lms_stand_ins import entries_of


def export(classroom, out=None):
    course, out = open_course(classroom.root), out or classroom.root.parent / "feedback.zip"
    said = feedback.export(course, course.master(ASSIGNMENT), out)
    return entries_of(out), said


def grade(classroom, download, **lists):
    folder = classroom.root.parent
    options = [x for n, text in lists.items() for x in (f"--{n}", save(folder / f"{n}.csv", text))]
    return classroom.grade(save(folder / "download.zip", download), *options)


@pytest.fixture(scope="module")
def canvas(new_course):
    """Alpha handed in a zip for Béta too. The others, who aren't on the roster, loose files."""
    classroom = new_course()
    work = notebooks(classroom)
    download = {
        f"samplealpha_101_500_{HAND_IN}": zipped(work),
        "loose_104_510_01_basic_game.ipynb": work["01_basic_game.ipynb"],
        "loose_104_511_photo.png": "",
        "anon_Ab3xZ_520_hangman.PY": "",
        "printer_106_530_work.pdf": "",
        "typist_107_text.html": "",
    }
    grade(classroom, download, roster=samples.CANVAS, groups=samples.CANVAS_GROUPS)
    return classroom


def test_canvas_gets_files_that_open_under_the_students_own_names(canvas):
    files, _ = export(canvas)
    assert sorted(files) == [
        "anon_Ab3xZ_520_feedback.py",
        "for-alpha_101_500_feedback.zip",
        "for-loose-104_104_510_feedback.ipynb",
    ]
    script, packed, notebook = (content for _, content in sorted(files.items()))
    assert zipfile.ZipFile(io.BytesIO(packed)).read("feedback.html") == (
        canvas.feedback_page("alpha").read_bytes()
    )
    notebook = nbformat.reads(notebook.decode(), 4)
    nbformat.validate(notebook)
    shown = notebook.cells[0].outputs[0].data["text/html"]
    assert "find_positions" in shown and "<style" not in shown
    assert b"find_positions" in script and all(line[:1] == b"#" for line in script.splitlines())


def test_it_says_who_gets_nothing_and_what_isnt_final(canvas):
    _, said = export(canvas)
    assert "feedback folder:\n  printer_106\n  typist_107" in said
    assert "feedback folder:\n  beta (alpha's)" in said
    assert "(missing):\n  gamma" in said and "(needs_attention):\n  anonymous_Ab3xZ" in said


def test_it_has_the_latest_marks(canvas):
    def page():
        files, said = export(canvas)
        packed = io.BytesIO(files["for-alpha_101_500_feedback.zip"])
        return zipfile.ZipFile(packed).read("feedback.html").decode(), said

    before, said = page()
    assert "100 / 100" not in before and "(needs_manual):\n  alpha\n  beta" in said
    mark_by_hand(canvas, "beta")
    after, said = page()
    assert "100 / 100" in after and "needs_manual" not in said


def test_it_writes_over_nothing_but_its_own_zip(canvas):
    for name in "download.zip", "roster.csv":
        path = canvas.root.parent / name
        before = path.read_bytes()
        with pytest.raises(CourseError, match="holds something else"):
            export(canvas, path)
        assert path.read_bytes() == before


def test_a_full_disk_leaves_the_old_zip_and_no_partial_file(canvas, tmp_path):
    out = tmp_path / "feedback.zip"
    export(canvas, out)
    before = out.read_bytes()
    arguments = "export", "feedback", ASSIGNMENT, "--out", out
    assert "feedback.zip" in with_tiny_files(canvas, *arguments)
    assert list(tmp_path.iterdir()) == [out] and out.read_bytes() == before


def with_tiny_files(classroom, *arguments):
    """Run a command that must fail, as it can write no file of over 1,000 bytes."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, before[1]))
    try:
        return classroom.hangman(*arguments, succeeds=False)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_moodle_without_its_worksheet(course):
    grade(course, {f"{name}_assignsubmission_file/a": "" for name in ("A B_7", "Default group")})
    files, said = export(course)
    assert list(files) == ["A B_7_assignsubmission_file/feedback.html"]
    assert "aren't in a team" in said and "folder:\n  default-group_0" in said


def test_other_systems_get_a_page_named_for_each_student(course):
    roster = "Username,Name\nalpha,Alpha ../Sample_\nbeta,\n"
    download = {f"HW_{user}_attempt_2027-03-01-10-00-00_a": "" for user in ("alpha", "beta")}
    grade(course, download, roster=roster)
    assert export(course)[0] == {
        f"{start} - {ASSIGNMENT}.html": course.feedback_page(student).read_bytes()
        for student, start in {"alpha": "Alpha .. Sample - alpha", "beta": "beta"}.items()
    }


@pytest.mark.slow
def test_canvas_work_that_release_1_graded_needs_grading_once_more(release_1, tmp_path):
    release_1.hangman("init", "course", cwd=tmp_path)
    course = Classroom(tmp_path / "course")
    release_1.hangman("build", cwd=course.root)
    download = {f"samplealpha_101_500_{HAND_IN}": zipped(notebooks(course))}
    release_1.hangman("grade", ASSIGNMENT, save(tmp_path / "old.zip", download), cwd=course.root)
    mark_by_hand(course, "samplealpha_101")
    assert "run `hangman grade` on the download again" in export(course)[1]

    grade(course, download)
    files, said = export(course)
    assert list(files) == ["for-samplealpha-101_101_500_feedback.zip"]
    assert "again" not in said and "Not finally" not in said
