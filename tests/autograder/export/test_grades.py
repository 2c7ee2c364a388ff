"""Filling in an LMS's file of grades."""

import re
from pathlib import Path

import pytest

from autograder.course.errors import CourseError
from autograder.course.folder import open_course
from autograder.course.master import Master
from autograder.export import grades
from autograder.export.grades import find_column
from autograder.lms.systems import parse_roster
from tests.support.lms_samples import (
    CANVAS,
    MOODLE,
    column_of,
    mark_by_hand,
    notebooks,
    save,
    zipped,
)
from tests.support.small_course import NAME

GERMAN_WORKSHEET = """\
ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),\
Zuletzt geändert (Bewertung)
Teilnehmer/in5,Alpha Sample,a@example.org,Abgegeben,{},"12,50",-,-
"""


@pytest.fixture(scope="module")
def export(new_small_course, tmp_path_factory):
    """Alpha has full marks. Béta's zip is damaged, Gamma is absent, and Delta isn't listed."""
    classroom, folder = new_small_course(), tmp_path_factory.mktemp("grades")
    work = zipped(notebooks(classroom))
    download = {"a_101_5_w.zip": work, "b_102_6_w.zip": work[:99], "delta_104_7_w.zip": work}
    classroom.grade(
        save(folder / "class.zip", download), "--roster", save(folder / "in.csv", CANVAS)
    )
    mark_by_hand(classroom, "alpha")
    course = open_course(classroom.root)

    def run(template=None, column=None, out="out.csv"):
        roster = save(folder / "lms.csv", template) if template else None
        said = grades.export(course, course.master(NAME), folder / out, roster, column)
        return (folder / out).read_bytes().decode(), said

    return run


def test_only_the_graded_are_filled_in_and_the_rest_are_named(export):
    filled, said = export()
    assert column_of(filled, "Sums") == ["Manual Posting", "50.00", "50", "", "", ""]
    assert "(needs_attention):\n  Béta Exémple (beta)" in said
    assert "(missing):\n  Gamma Absent (gamma)" in said
    assert "matched no row of in.csv:\n  delta (delta_104)" in said


@pytest.mark.parametrize(
    ("template", "mark"),
    [
        (GERMAN_WORKSHEET, '"12,5"'),
        ("Student;ID;Sums\r\nPoints Possible;;12,50\r\nA;0101;{}", "12,5"),
        ('Student,ID,HW 3 (7)\nPoints Possible,,"1,000.00"\n"A ""x"", b" ,101,{}\n', "1000"),
        ("\ufeffMy class\n\nUsername,HW: Sums [Total Pts: 7] |5\nALPHA,{}\n\n", "7"),
        (
            "First name,Last name,Assignment: Sums (Real),Course total (Real)\nAlpha,Sample,{},-\n",
            "16",
        ),
        ("Section,ID,Sums (7),a,b,Student\n,,20,,,Points Possible\nA,101,{},,,Alpha\n", "20"),
        ("id,name,grade\nalpha,,{}\n", "16"),
    ],
)
def test_nothing_but_the_mark_changes(export, template, mark):
    assert export(template.format(""))[0] == template.format(mark)


@pytest.mark.parametrize("points", ["1,000", "about 50"])
def test_points_that_are_ambiguous_or_no_number_are_refused(export, points):
    with pytest.raises(CourseError, match=f"out of '{points}', which is ambiguous or isn't a"):
        export(f'Student,ID,Sums (7)\nPoints Possible,,"{points}"\nA,101,\n')


def test_a_short_row_is_made_long_enough(export):
    assert export("id,note,grade\nalpha\n")[0] == "id,note,grade\nalpha,,16\n"


def test_what_the_lms_holds_already(export):
    template = "id,sums\nalpha,{}\nbeta,12\n"
    filled, said = export(template.format("EX"))
    assert filled == template.format("EX") and "excuses" in said and "keeps its '12'" in said
    filled, said = export(template.format("3"))
    assert filled == template.format("16") and "3 → 16" in said


def test_namesakes_get_no_mark(export):
    template = "name,email,grade\nAlpha Sample,x@example.org,\nAlpha Sample,y@example.org,\n"
    filled, said = export(template)
    assert filled == template and "ambiguous" in said


def test_an_unclear_column_must_be_named(export):
    template = CANVAS.replace("Sums", "HW 3")
    with pytest.raises(CourseError, match=r"--column:\n  Quiz 1 \(70\)\n  HW 3 \(71\)$"):
        export(template)
    assert column_of(export(template, "hw 3")[0], "HW 3")[2] == "50"
    for template, column in [
        (CANVAS.replace("Quiz 1", "Sums"), None),
        (CANVAS, "SIS Login ID"),
        ("Student,ID,Quiz 1 (70)\nPoints Possible,,10\nA,101,9\n", None),
    ]:
        with pytest.raises(CourseError, match="--column"):
            export(template, column)


def test_the_input_is_never_overwritten(export):
    for template, out in [(CANVAS, "lms.csv"), (None, "in.csv")]:
        with pytest.raises(CourseError, match="never overwritten"):
            export(template, out=out)


def test_it_says_what_must_come_first(small_course, tmp_path):
    course = small_course
    opened = open_course(course.root)
    arguments = opened, opened.master(NAME), tmp_path / "out.csv"
    with pytest.raises(CourseError, match="--roster LMS"):
        grades.export(*arguments, None, None)
    with pytest.raises(CourseError, match="Nothing is graded yet"):
        grades.export(*arguments, save(tmp_path / "lms.csv", CANVAS), None)


@pytest.mark.parametrize(
    "points", ["Points\u00a0Possible,,50", "\u00a0\u00a0Points Possible\u200b,,50\u00a0"]
)
def test_odd_spaces_dont_hide_the_columns_points(export, points):
    template = f"Student,ID,Sums\u00a0(7)\n{points}\nA,101,"
    assert export(template)[0] == f"{template}50"


def test_canvas_n_a_is_no_excuse(export):
    template = CANVAS.replace("9.00,,", "9.00,N/A,")
    filled, said = export(template)
    assert filled == template and "unassigned" in said and "excuse" not in said


@pytest.mark.parametrize("most", ["Total Pts: up to 40", "Gesamtpunktzahl: bis zu 40"])
def test_a_calculated_column_is_never_chosen(export, most):
    header = f"Username,Sums [{most} Score] |69"
    for column in None, "Sums":
        with pytest.raises(CourseError, match="no column"):
            export(f"{header}\nalpha,\n", column)
    filled, _ = export(f"{header},HW 3 [Total Pts: 20 Score] |70\nalpha,,\n")
    assert filled.endswith("alpha,,20\n")


def test_what_moodle_would_skip_is_named_and_not_counted(small_course, tmp_path):
    course = small_course
    work = zipped(notebooks(course))
    authors = ["Alpha Sample_101", "Béta Exémple_102", "Gamma Absent_103"]
    download = {f"{author}_assignsubmission_file/w.zip": work for author in authors}
    worksheet = MOODLE.replace('late",,50.00,Yes', 'late",,50.00,No')
    worksheet = worksheet.replace("No submission", "Draft (not submitted)")
    roster, out = save(tmp_path / "lms.csv", worksheet), tmp_path / "filled.csv"
    course.grade(save(tmp_path / "class.zip", download), "--roster", roster)
    mark_by_hand(course, *course.grades())
    with course.gradebook() as book:
        place = "why", "1_double", NAME, "alpha@example.org"
        book.find_grade(*place).extra_credit = 2
        book.db.commit()
    said = course.hangman("export", "grades", NAME, "--out", out)
    assert column_of(out.read_text(encoding="utf-8"), "Grade") == ["", "", "50"]
    assert "1 of 3 marks" in said
    assert re.search(r"above the maximum.*\n  Alpha .*: 56.25\n", said)
    assert re.search(r"can't be changed.*\n  Béta", said) and "only a draft:\n  Gamma" in said


@pytest.mark.parametrize(
    ("name", "titles", "chosen"),
    [
        ("week_1", ["Sums", "Week 10", "Sums, week 1"], 2),
        ("week_12", ["Week 1", "Week 2"], None),
        ("week_1", ["Sums"], None),
        ("week_1", ["HW 3"], 0),
        (NAME, ["Sums: week 1", "Sums: final"], 1),
        (NAME, ["Sums: week 1"], None),
    ],
)
def test_a_checkpoint_has_a_column_of_its_own(name, titles, chosen):
    header = ",".join(f'"{title} (2{place})"' for place, title in enumerate(titles))
    roster = parse_roster(f"Student,ID,{header}\nA,101\n".encode(), Path("lms.csv"), name)
    arguments = roster, Master(name, NAME), {NAME, "week_1", "week_12"} - {name}, None
    if chosen is None:
        with pytest.raises(CourseError, match="no column"):
            find_column(*arguments)
    else:
        assert find_column(*arguments).title == titles[chosen]
