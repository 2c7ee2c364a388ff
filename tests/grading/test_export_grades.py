"""Filling in an LMS's file of grades."""

import pytest

from autograder.commands.demo import ASSIGNMENT
from autograder.course.errors import CourseError
from autograder.course.folder import open_course
from autograder.exports import grades
from tests.grading.lms_samples import CANVAS, column_of, mark_by_hand, notebooks, save, zipped

GERMAN_WORKSHEET = """\
ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),\
Zuletzt geändert (Bewertung)
Teilnehmer/in5,Alpha Sample,a@example.org,Abgegeben,{},"12,50",-,-
"""


@pytest.fixture(scope="module")
def export(new_course, tmp_path_factory):
    """Alpha has full marks. Béta's zip is damaged, Gamma is absent, and Delta isn't listed."""
    classroom, folder = new_course(), tmp_path_factory.mktemp("grades")
    work = zipped(notebooks(classroom))
    download = {"a_101_5_w.zip": work, "b_102_6_w.zip": work[:99], "delta_104_7_w.zip": work}
    classroom.grade(
        save(folder / "class.zip", download), "--roster", save(folder / "in.csv", CANVAS)
    )
    mark_by_hand(classroom, "alpha")
    course = open_course(classroom.root)

    def run(template=None, column=None, out="out.csv"):
        roster = save(folder / "lms.csv", template) if template else None
        said = grades.export(course, course.master(ASSIGNMENT), folder / out, roster, column)
        return (folder / out).read_bytes().decode(), said

    return run


def test_only_the_graded_are_filled_in_and_the_rest_are_named(export):
    filled, said = export()
    assert column_of(filled, "Clever") == ["Manual Posting", "50.00", "50", "", "", ""]
    assert "(needs_attention):\n  Béta Exémple (beta)" in said
    assert "(missing):\n  Gamma Absent (gamma)" in said
    assert "matched no row of in.csv:\n  delta_104" in said


@pytest.mark.parametrize(
    ("template", "mark"),
    [
        (GERMAN_WORKSHEET, '"12,5"'),
        ("Student;ID;Clever Hangman\r\nPoints Possible;;12,50\r\nA;0101;{}", "12,5"),
        ('Student,ID,HW 3 (7)\nPoints Possible,,"1,000.00"\n"A ""x"", b" ,101,{}\n', "1000"),
        ("\ufeffMy class\n\nUsername,HW: Clever Hangman [Total Pts: 7] |5\nALPHA,{}\n\n", "7"),
        (
            "First name,Last name,Assignment: Clever Hangman (Real),Course total (Real)\n"
            "Alpha,Sample,{},-\n",
            "100",
        ),
        ("id,name,grade\nalpha,,{}\n", "100"),
    ],
)
def test_nothing_but_the_mark_changes(export, template, mark):
    assert export(template.format(""))[0] == template.format(mark)


def test_a_short_row_is_made_long_enough(export):
    assert export("id,note,grade\nalpha\n")[0] == "id,note,grade\nalpha,,100\n"


def test_what_the_lms_holds_already(export):
    template = "id,clever_hangman\nalpha,{}\nbeta,12\n"
    filled, said = export(template.format("EX"))
    assert filled == template.format("EX") and "excuses" in said and "keeps its '12'" in said
    filled, said = export(template.format("3"))
    assert filled == template.format("100") and "3 → 100" in said


def test_namesakes_get_no_mark(export):
    template = "name,email,grade\nAlpha Sample,x@example.org,\nAlpha Sample,y@example.org,\n"
    filled, said = export(template)
    assert filled == template and "ambiguous" in said


def test_an_unclear_column_must_be_named(export):
    template = CANVAS.replace("Clever Hangman", "HW 3")
    with pytest.raises(CourseError, match=r"--column:\n  Quiz 1 \(70\)\n  HW 3 \(71\)$"):
        export(template)
    assert column_of(export(template, "hw 3")[0], "HW 3")[2] == "50"
    for template, column in [
        (CANVAS.replace("Quiz 1", "Clever Hangman"), None),
        (CANVAS, "SIS Login ID"),
        ("Student,ID,Quiz 1 (70)\nPoints Possible,,10\nA,101,9\n", None),
    ]:
        with pytest.raises(CourseError, match="--column"):
            export(template, column)


def test_the_input_is_never_overwritten(export):
    for template, out in [(CANVAS, "lms.csv"), (None, "in.csv")]:
        with pytest.raises(CourseError, match="never overwritten"):
            export(template, out=out)


def test_it_says_what_must_come_first(course, tmp_path):
    opened = open_course(course.root)
    arguments = opened, opened.master(ASSIGNMENT), tmp_path / "out.csv"
    with pytest.raises(CourseError, match="--roster LMS"):
        grades.export(*arguments, None, None)
    with pytest.raises(CourseError, match="Nothing is graded yet"):
        grades.export(*arguments, save(tmp_path / "lms.csv", CANVAS), None)
