"""Whose work is whose, and the ids that students keep."""

import pytest

from autograder.commands.demo import ASSIGNMENT
from autograder.course.errors import CourseError
from autograder.roster.identity import find_student
from tests.support.lms_samples import BRIGHTSPACE, CANVAS, save

TWINS = "id,name\nt1,Twin Sample\nt2,Twin Sample\nu1,Unique Sample\n"


def brightspace(*authors):
    return {f"{n}-77 - {name} - Mar 1, 2027 926 PM/a.ipynb": str(n) for n, name in authors}


def test_ids_outlast_the_roster_and_a_change_of_name(intake):
    assert list(intake({"samplealpha_101_5_a.ipynb": ""}, CANVAS).work) == ["alpha"]
    assert list(intake({"marriedalpha_101_6_a.ipynb": "", "x_103_7_a.ipynb": ""}).work) == [
        "alpha",
        "gamma",
    ]
    assert intake.enrolled == {"alpha", "beta", "gamma"}


def test_a_later_roster_keeps_the_ids_that_a_download_gave(intake):
    download = brightspace((7, "Beta Exemple"))
    assert list(intake(download).work) == list(intake(download, BRIGHTSPACE).work)
    assert intake.enrolled == {"alpha", "beta-exemple_7", "gamma"} and not intake.warnings


def test_submitted_folders_keep_their_names(intake):
    for folder in ("901", "Beta", "stranger"):
        save(intake.root / "submitted" / folder / ASSIGNMENT / "a.ipynb", "")
    intake(None, CANVAS)
    assert intake.enrolled == {"901", "Beta", "gamma", "stranger"}
    assert intake.download.warnings[0] == "stranger handed in, but isn't on the roster."


def test_namesakes_are_never_guessed_and_can_be_told_apart(intake):
    download = brightspace((7, "Twin Sample"), (9, "Unique Sample"))
    for _ in range(2):
        intake(download, TWINS)
        assert intake.enrolled == {"twin-sample_7", "u1"}
        assert "Twin Sample (line 2) or Twin Sample (line 3)" in intake.warnings
    intake(download, "id,name,lms_user_id\nt1,Twin Sample,\nt2,Twin Sample,7\nu1,Unique Sample,\n")
    assert intake.enrolled == {"t1", "twin-sample_7", "u1"} and not intake.warnings
    assert not intake(download, TWINS).warnings


def test_two_authors_of_one_name_dont_share_a_row(intake):
    intake(brightspace((7, "Unique Sample"), (8, "Unique Sample")), TWINS)
    assert set(intake.work) == {"unique-sample_7", "unique-sample_8"}
    assert "ambiguous" in intake.warnings


def test_linking_a_nickname_removes_the_missing_double(intake):
    download = brightspace((7, "Al Sample"))
    assert intake(download, "id,name\na1,Alpha Sample\n").enrolled == {"a1", "al-sample_7"}
    assert intake(download, "id,name,lms_user_id\na1,Alpha Sample,7\n").enrolled == {"al-sample_7"}


def test_numbers_that_only_look_alike_match_nobody(intake):
    roster = "id,name\n1,Alpha Sample\n2,Beta Example\n"
    assert list(intake({"Beta Example_1_assignsubmission_file/a": ""}, roster).work) == ["2"]
    assert list(intake({"otherperson_1_5_a.ipynb": ""}, roster).work) == ["otherperson_1"]


def test_a_plain_list_of_canvas_ids_tells_namesakes_apart(intake):
    roster = "id,name\n7,Twin Sample\n8,Twin Sample\n"
    assert list(intake({"sampletwin_8_5_a.ipynb": ""}, roster).work) == ["8"]


def test_ids_that_differ_only_in_zeros_stay_apart(intake):
    intake({"7/a.ipynb": "", "42/a.ipynb": ""}, "id,name\n007,A One\n7,B Two\n0042,C Three\n")
    assert {p.id: p.last_name for p in intake.download.people} == {
        "007": "One",
        "7": "Two",
        "42": "Three",
    }


def test_ids_are_safe_and_distinct_folder_names(intake):
    roster = "id,name\n../up,A A\na/b,B B\na-b,C C\nA-B,D D\nCON,E E\n=1+1,F F\n"
    intake({"other/a.ipynb": ""}, roster)
    assert intake.enrolled == {"other", "up", "A-B", "a-b-2", "a-b-3", "_CON", "1+1"}
    assert intake({"other/a.ipynb": ""}, roster).enrolled == {p.id for p in intake.download.people}


def test_students_that_nbgrader_added_are_found(small_course, tmp_path):
    with small_course.gradebook() as gradebook:
        gradebook.add_student("s1", lms_user_id="101")
        gradebook.add_student("s2", first_name="Béta", last_name="Exémple")
    download = {"x_101_5_a.ipynb": "", "exemplebeta_102_6_a.ipynb": ""}
    small_course.grade(save(tmp_path / "download.zip", download))
    assert list(small_course.grades()) == ["s1", "s2"]


def test_another_classs_roster_is_refused_and_not_kept(intake):
    download = {f"s{n}/a.ipynb": "" for n in range(5)}
    with pytest.raises(CourseError, match="Nobody who handed in is on roster"):
        intake(download, CANVAS)
    assert not list(intake.root.rglob(".roster*"))


def class_of(numbers):
    return "id,name\n" + "".join(f"s{n},Student Number{n}\n" for n in numbers)


def test_a_roster_that_shares_almost_nobody_with_the_gradebook_is_warned_of(intake):
    assert not intake({"s1/a.ipynb": ""}, class_of(range(10))).warnings
    assert not intake(None, class_of(range(3, 14))).warnings  # Some left, and some joined.
    [warning] = intake(None, class_of([3, *range(20, 29)])).download.warnings
    assert "shares 1 of its 10" in warning and "also for s3. To start a new term" in warning


@pytest.mark.parametrize(
    ("text", "student"),
    [
        *[(text, "beta") for text in ("beta", " BETA ", "102", "00902", "902", "#00902")],
        *[(text, "beta") for text in ("Béta Exémple", "exemple, beta", "b@example.org")],
        ("Participant 7", "beta"),
        *[(text, None) for text in ("Béta", "bet", "", "0", "10")],
    ],
)
def test_a_student_is_found_by_any_id_or_whole_name(intake, text, student):
    intake(None, CANVAS)
    intake(None, "Identifier,Full name,Email address\nParticipant 7,Béta Exémple,b@example.org\n")
    assert find_student(text, intake.directory) == student


def test_a_name_or_id_that_fits_two_students_is_refused_with_both(intake):
    directory = intake(None, TWINS + "007,A One\n7,B Two\n").directory
    assert [find_student(text, directory) for text in ("007", "7", "T2")] == ["007", "7", "t2"]
    with pytest.raises(CourseError, match=r"t1 \(Twin Sample\), t2 \(Twin Sample\)"):
        find_student("Sample, Twin", directory)
    with pytest.raises(CourseError, match=r"007 \(A One\).*7 \(B Two\)|7 \(B Two\).*007"):
        find_student("07", directory)


def test_a_whole_name_outweighs_a_number_and_a_family_name(intake):
    roster = (
        "id,name\n1,Other Sample\n2,Third Sample\n3,Robert Example\n" + TWINS.partition("\n")[2]
    )
    intake(brightspace((1, "Unique Sample"), (2, "Twin Sample"), (3, "Bob Example")), roster)
    assert {student: files["a.ipynb"] for student, files in intake.files.items()} == {
        "u1": "1",
        "twin-sample_2": "2",
        "3": "3",
    }
