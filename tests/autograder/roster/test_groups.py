"""One hand-in stands for every member of a group."""

import pytest

from autograder.commands.demo import ASSIGNMENT
from autograder.course.errors import CourseError
from autograder.model.submissions import Group
from tests.support.lms_samples import CANVAS, CANVAS_GROUPS, Intake, files_of

PAIR = "id,group\nalpha,Pair 1\nbeta,pair  1\ngamma,\ndelta,Solo\nepsilon,solo\n"
OURS = {"alpha": {"a.ipynb": "ours"}, "beta": {"a.ipynb": "ours"}}
TEAMS = (
    "Identifier,Full name,Group,Grade\nParticipant 1,Alpha Sample,{0},\n"
    "Participant 2,Beta Example,{0},\nParticipant 3,Gamma Absent,Blues,\n"
)


@pytest.fixture
def intake(course, tmp_path):
    return Intake(course, tmp_path)


def handed_in(student, content, day=None):
    stamp = {"timestamp.txt": f"2027-03-0{day} 10:00 UTC"} if day else {}
    files = {"a.ipynb": content, **stamp}
    return {f"submitted/{student}/{ASSIGNMENT}/{name}": text for name, text in files.items()}


@pytest.mark.parametrize(
    ("name", "roster", "groups"),
    [
        ("pair1_101_5_a.ipynb", CANVAS, CANVAS_GROUPS),
        ("pair1_101_5_a.ipynb", None, CANVAS_GROUPS),
        ("pair1_101_5_a.ipynb", None, PAIR),
        ("pair1_101_5_a.ipynb", "id,name\nalpha,A S\nbeta,B E\n", CANVAS_GROUPS),
        ("samplealpha_101_5_a.ipynb", CANVAS, "Team;Name\nx;Alpha Sample\nx;Beta Exemple\n"),
        ("samplealpha_101_5_a.ipynb", CANVAS, "team,id\nAverage Joes,901\nAverage Joes,902\n"),
        ("beta/a.ipynb", None, PAIR),
        ("Pair-1/a.ipynb", CANVAS, PAIR),
        ("Pair 1_31_assignsubmission_file/a.ipynb", CANVAS, PAIR),
        ("HW_Pair 1_attempt_2027-03-01-10-00-00_a.ipynb", None, PAIR),
    ],
)
def test_one_hand_in_is_every_members_in_this_run_and_later(name, roster, groups, intake):
    for arguments in (roster, groups), ():
        assert intake({name: "ours"}, *arguments).files == OURS
        assert {work.group.members for work in intake.work.values()} == {("alpha", "beta")}
        assert intake.enrolled <= {"alpha", "beta", "gamma"}
    assert not intake.warnings


def test_a_students_id_that_is_also_a_groups_name_means_the_student(intake):
    intake({"1/a.ipynb": "ours"}, groups="id,group\n001,2\n002,2\n003,1\n004,1\n")
    assert set(intake.work) == {"002", "1"}


def test_groups_are_not_carried_over_from_a_checkpoint(course, intake):
    week = {"of": ASSIGNMENT, "through": "02_change_knowledge"}
    course.configure(f"c.Hangman.checkpoints = {{'week_1': {week}}}")
    download = handed_in("alpha", "ours")
    assert intake(download, CANVAS, PAIR, "week_1").files == OURS
    assert list(intake(download).work) == ["alpha"]
    assert f"week_1 has groups, but {ASSIGNMENT} has none" in intake.warnings


def test_canvas_groups_without_their_list(intake):
    assert list(intake({"pair1_101_5_a.ipynb": "ours"}, CANVAS).work) == ["alpha"]
    assert "--groups" in intake.warnings
    intake({"samplealpha_101_5_a.ipynb": "ours", "exemplebeta_102_5_a.ipynb": "ours"})
    assert intake.files == OURS and intake.work["beta"].group.members == ("alpha", "beta")


def test_a_moodle_team_comes_from_the_worksheet(intake):
    intake({"Team 1.1_3_assignsubmission_file/a.ipynb": ""}, TEAMS.format("Team 1.1"))
    members = ("alpha-sample_1", "beta-example_2")
    assert [work.group for work in intake.work.values()] == [Group("Team 1.1", members)] * 2


def test_a_worksheets_groups_dont_join_work_that_was_handed_in_alone(intake):
    download = {
        "Alpha Sample_1_assignsubmission_file/a.ipynb": "mine",
        "Beta Example_2_assignsubmission_file/a.ipynb": "my own",
    }
    intake(download, TEAMS.format("Tuesday's lab"))
    assert [files["a.ipynb"] for files in intake.files.values()] == ["mine", "my own"]


def test_moodles_default_group_is_graded_with_a_warning(intake):
    download = {"Default group_assignsubmission_file/a.ipynb": "ours"}
    intake(download, TEAMS.format("Default group"))
    assert list(intake.work) == ["alpha-sample_1", "beta-example_2"]
    assert "Default group is Moodle's one hand-in" in intake.warnings


def test_when_both_hand_in_the_later_work_is_the_latest_for_both(intake):
    intake(handed_in("alpha", "later", 3) | handed_in("beta", "earlier", 2), groups=PAIR)
    for student in "alpha", "beta":
        attempts = [(a.group.author, files_of(a)["a.ipynb"]) for a in intake.attempts(student)]
        assert attempts == [("beta", "earlier"), ("alpha", "later")]
    assert "beta and alpha handed in different work" in intake.warnings


def test_a_partners_late_copy_of_the_same_work_makes_nobody_late(intake):
    intake(handed_in("alpha", "same", 3) | handed_in("beta", "same", 1), groups=PAIR)
    assert [work.timestamp.day for work in intake.work.values()] == [1, 1]
    assert not intake.warnings and not intake.batch.earlier


def test_different_work_in_no_known_order_needs_attention(intake):
    intake(handed_in("alpha", "one") | handed_in("beta", "other", 1), groups=PAIR)
    assert intake.files["alpha"] == intake.files["beta"]
    assert all("nothing says which is later" in w.attention[0] for w in intake.work.values())


def test_in_canvas_each_member_who_uploaded_keeps_their_own_attachment(intake):
    download = {"samplealpha_101_9_a.ipynb": "ours", "exemplebeta_102_5_a.ipynb": "old"}
    assert intake(download, CANVAS, CANVAS_GROUPS).files == OURS
    assert {s: work.origin.attachment for s, work in intake.work.items()} == {"alpha": 9, "beta": 5}


def test_a_member_who_isnt_in_the_class_gets_nothing(intake):
    intake({"alpha/a.ipynb": ""}, CANVAS, PAIR.replace("beta", "btea"))
    assert list(intake.work) == ["alpha"] and "btea" not in intake.enrolled
    assert "btea (line 3) of the groups' list" in intake.warnings


def test_with_no_roster_a_member_joins_the_class_with_a_warning(intake):
    assert intake({"alpha/a.ipynb": ""}, groups=PAIR).enrolled == {"alpha", "beta"}
    assert intake.batch.warnings == ["Added to the class from the groups' list alone: beta."]


@pytest.mark.parametrize("folder", ["alpha", "Pair 1"])
def test_a_corrected_list_takes_the_work_back(folder, intake):
    download = {f"{folder}/a.ipynb": "ours"}
    group = intake(download, CANVAS, PAIR).work["beta"].group
    assert intake.batch.still_counts("beta", group)
    intake(download, groups="id,group\nalpha,Pair 1\ngamma,Pair 1\n")
    assert list(intake.work) == ["alpha", "gamma"]
    assert intake.batch.still_counts("alpha", group)
    assert not intake.batch.still_counts("beta", group)


@pytest.mark.parametrize(
    ("groups", "reason"),
    [
        (PAIR + "alpha,Pair 2\n", r"alpha is in .* 'Pair 1' \(line 2\) and 'Pair 2' \(line 7\)"),
        (PAIR.replace("gamma,", "gamma,#REF!"), r"gamma \(line 4\) is a spreadsheet's error"),
        ("id,name\nalpha,Alpha Sample\n", "no column of groups"),
        ("group\nPair 1\n", "who the students are"),
        ("id,group\n" + "".join(f"s{n},Tuesday\n" for n in range(13)), "at most 12"),
    ],
)
def test_a_list_that_cant_be_trusted_is_refused_and_not_kept(groups, reason, intake):
    with pytest.raises(CourseError, match=reason):
        intake({"alpha/a.ipynb": ""}, groups=groups)
    assert intake({"alpha/a.ipynb": ""}).enrolled == {"alpha"}
