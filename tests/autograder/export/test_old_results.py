"""Nothing is exported from results that are out of date, or unnoticed from last year's."""

import pytest

from tests.support.classroom import rewrite
from tests.support.lms_samples import column_of, notebooks, save, zipped
from tests.support.lms_stand_ins import entries_of
from tests.support.small_course import NAME

NOTHING_TO_MARK = rewrite("why", ""), rewrite("opinion", "")


def grade_year(course, folder, students, absent=()):
    roster = "id,name,grade\n" + "".join(f"s{n},Student Number{n},\n" for n in students)
    work = zipped(notebooks(course, *NOTHING_TO_MARK))
    download = {f"s{n}.zip": work for n in students if n not in absent}
    listed = save(folder / "roster.csv", roster)
    return course.grade(save(folder / "class.zip", download), "--roster", listed), listed


def test_each_export_waits_for_a_regrade_after_the_tests_change(small_course, tmp_path):
    _, roster = grade_year(small_course, tmp_path, [1, 2])
    small_course.edit_masters(rewrite("test_double", "OLD\n    case(2, gives=4)"))
    for kind, *flags in ["grades", "--roster", roster], ["feedback"], ["code"]:
        out = tmp_path / kind
        said = small_course.hangman("export", kind, NAME, *flags, "--out", out, succeeds=False)
        assert f"hangman grade {NAME}" in said and not out.exists()
    small_course.grade()
    out = tmp_path / "filled.csv"
    small_course.hangman("export", "grades", NAME, "--roster", roster, "--out", out)
    assert column_of(out.read_text(), "grade") == ["10", "10"]


@pytest.mark.parametrize("is_graded", [True, False])
def test_a_repeating_students_old_mark_is_named_and_not_exported(is_graded, small_course, tmp_path):
    grade_year(small_course, tmp_path, [1, 2, 3, 4])
    roster = save(tmp_path / "new.csv", "id,grade\ns1,\ns5,\ns6,\ns7,\n")
    out = tmp_path / "out"
    if is_graded:
        said, roster = grade_year(small_course, tmp_path, [1, 5, 6, 7], absent=[1])
        assert "shares 1 of its 4 students" in said
        said = small_course.hangman("export", "feedback", NAME, "--out", out)
        assert "last year's:\n  Student Number1 (s1)" in said
        assert not any("s1" in name for name in entries_of(out))
    said = small_course.hangman("export", "grades", NAME, "--roster", roster, "--out", out)
    assert column_of(out.read_text(), "grade") == ["", *["10" if is_graded else ""] * 3]
    assert "s1: 10" in said.replace(")", "") and "To start a new term" in said
