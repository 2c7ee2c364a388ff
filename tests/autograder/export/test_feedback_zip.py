"""The zip of feedback: how it is named, and whom it leaves out."""

import io
import zipfile

import nbformat
import pytest

from autograder.course.errors import CourseError
from autograder.course.folder import open_course
from autograder.export import feedback
from tests.support import lms_samples as samples
from tests.support.classroom import Classroom
from tests.support.lms_samples import mark_by_hand, notebooks, save, zipped
from tests.support.lms_stand_ins import entries_of
from tests.support.small_course import NAME, write_small_course


def export(classroom, out=None):
    course, out = open_course(classroom.root), out or classroom.root.parent / "feedback.zip"
    said = feedback.export(course, course.master(NAME), out)
    return entries_of(out), said


def grade(classroom, download, **lists):
    folder = classroom.root.parent
    options = [x for n, text in lists.items() for x in (f"--{n}", save(folder / f"{n}.csv", text))]
    return classroom.grade(save(folder / "download.zip", download), *options)


@pytest.fixture(scope="module")
def canvas(new_small_course):
    """Alpha handed in a zip for Béta too. The others, who aren't on the roster, loose files."""
    classroom = new_small_course()
    work = notebooks(classroom)
    download = {
        "samplealpha_101_500_work.zip": zipped(work),
        "loose_104_510_1_double.ipynb": work["1_double.ipynb"],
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
    assert "quadruple" in shown and "<style" not in shown
    assert b"quadruple" in script and all(line[:1] == b"#" for line in script.splitlines())


def test_it_says_who_gets_nothing_and_what_isnt_final(canvas):
    _, said = export(canvas)
    assert "feedback folder:\n  printer (printer_106)\n  typist (typist_107)" in said
    assert "feedback folder:\n  Béta Exémple (beta) gets the page of Alpha Sample (alpha)\n" in said
    assert "(missing):\n  Gamma Absent" in said and "(needs_attention):\n  anonymous_Ab3xZ" in said


def test_it_has_the_latest_marks(canvas):
    def page():
        files, said = export(canvas)
        packed = io.BytesIO(files["for-alpha_101_500_feedback.zip"])
        return zipfile.ZipFile(packed).read("feedback.html").decode(), said

    before, said = page()
    assert "16 / 16" not in before and "(needs_manual):\n  Alpha Sample (alpha)\n  Béta" in said
    mark_by_hand(canvas, "beta")
    after, said = page()
    assert "16 / 16" in after and "needs_manual" not in said


def test_it_writes_over_nothing_but_its_own_zip(canvas):
    for name in "download.zip", "roster.csv":
        path = canvas.root.parent / name
        before = path.read_bytes()
        with pytest.raises(CourseError, match="holds something else"):
            export(canvas, path)
        assert path.read_bytes() == before


def test_moodle_without_its_worksheet(small_course):
    course = small_course
    grade(course, {f"{name}_assignsubmission_file/a": "" for name in ("A B_7", "Default group")})
    files, said = export(course)
    assert list(files) == ["A B_7_assignsubmission_file/feedback.html"]
    assert "aren't in a team" in said and "folder:\n  Default group" in said


def test_other_systems_get_a_page_named_for_each_student(small_course):
    course = small_course
    roster = "Username,Name\nalpha,Alpha ../Sample_\nbeta,\n"
    download = {f"HW_{user}_attempt_2027-03-01-10-00-00_a": "" for user in ("alpha", "beta")}
    grade(course, download, roster=roster)
    assert export(course)[0] == {
        f"{start} - {NAME}.html": course.feedback_page(student).read_bytes()
        for student, start in {"alpha": "Alpha .. Sample - alpha", "beta": "beta"}.items()
    }


def graded_by(release, tmp_path, download, *options):
    course = Classroom(tmp_path / "course", NAME)
    write_small_course(course.root)
    release.hangman("build", cwd=course.root)
    work = zipped(notebooks(course))
    download = {f"{start}work.zip": work for start in download}
    release.hangman("grade", NAME, save(tmp_path / "old.zip", download), *options, cwd=course.root)
    return course, download


def test_canvas_work_that_release_1_graded_needs_grading_once_more(release_1, tmp_path):
    course, download = graded_by(release_1, tmp_path, ["samplealpha_101_500_"])
    mark_by_hand(course, "samplealpha_101")
    assert "run `hangman grade` on the download again" in export(course)[1]

    grade(course, download)
    files, said = export(course)
    assert list(files) == ["for-samplealpha-101_101_500_feedback.zip"]
    assert "again" not in said and "Not finally" not in said


def test_a_moodle_team_that_release_2_graded_never_gets_a_students_number(release_2, tmp_path):
    worksheet = (
        "Identifier,Full name,Group,Grade\nParticipant 1,A B,Reds,\nParticipant 2,C D,Reds,\n"
    )
    options = "--roster", save(tmp_path / "worksheet.csv", worksheet)
    course, download = graded_by(release_2, tmp_path, ["Reds_9_assignsubmission_file/"], *options)
    course.grade()
    files, said = export(course)
    assert not files and "Grade Moodle's download again" in said

    grade(course, download)
    assert list(export(course)[0]) == ["Reds_9_assignsubmission_file/feedback.html"]
