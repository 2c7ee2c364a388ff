"""Who is in which group, and work that comes under a group's name."""

import pytest

from autograder.commands.demo import ASSIGNMENT
from autograder.course.errors import CourseError
from tests.support.lms_samples import CANVAS, CANVAS_GROUPS

PAIR = "id,group\nalpha,Pair 1\nbeta,pair  1\ngamma,\ndelta,Solo\nepsilon,solo\n"
TEAMS = (
    "Identifier,Full name,Group,Grade\nParticipant 1,Alpha Sample,{0},\n"
    "Participant 2,Beta Example,{0},\nParticipant 3,Gamma Absent,Blues,\n"
)


def graded_for(intake):
    """For each hand-in, the students who get its marks."""
    groups = intake.download.groups
    return [
        sorted(s for s in groups if groups[s] == (each.group or groups.get(each.student)))
        or [each.student]
        for each in intake.download.hand_ins
    ]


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
        assert graded_for(intake({name: "ours"}, *arguments)) == [["alpha", "beta"]]
        assert intake.enrolled <= {"alpha", "beta", "gamma"}
    assert not intake.warnings


def test_a_students_id_that_is_also_a_groups_name_means_the_student(intake):
    intake({"1/a.ipynb": "ours"}, groups="id,group\n001,2\n002,2\n003,1\n004,1\n")
    assert graded_for(intake) == [["002", "1"]]


def test_groups_are_not_carried_over_from_a_checkpoint(intake):
    week = {"of": ASSIGNMENT, "through": "02_change_knowledge"}
    intake.configure(f"c.Hangman.checkpoints = {{'week_1': {week}}}")
    download = {"alpha/a.ipynb": ""}
    assert graded_for(intake(download, CANVAS, PAIR, "week_1")) == [["alpha", "beta"]]
    assert graded_for(intake(download)) == [["alpha"]]
    assert f"week_1 has groups, but {ASSIGNMENT} has none" in intake.warnings


def test_canvas_groups_without_their_list(intake):
    assert list(intake({"pair1_101_5_a.ipynb": "ours"}, CANVAS).work) == ["alpha"]
    assert "--groups" in intake.warnings
    intake({"samplealpha_101_5_a.ipynb": "ours", "exemplebeta_102_5_a.ipynb": "ours"})
    assert graded_for(intake) == [["alpha", "beta"]] * 2
    assert intake(None).download.groups.keys() == {"alpha", "beta"}
    assert not intake({"samplealpha_101_6_a.ipynb": "", "b_102_7_a.ipynb": ""}).download.groups


def test_a_moodle_team_hands_in_once_and_its_members_come_from_the_latest_worksheet(intake):
    intake({"Team 1.1_3_assignsubmission_file/a.ipynb": ""}, TEAMS.format("Team 1.1"))
    [hand_in] = intake.download.hand_ins
    assert (hand_in.student, hand_in.group, hand_in.origin.user) == ("", "Team 1.1", "3")
    assert graded_for(intake) == [["alpha-sample_1", "beta-example_2"]]
    intake(None, TEAMS.format("Team 1.1").replace("Example,Team 1.1", "Example,Blues"))
    assert sorted(intake.download.groups.values()) == ["Blues", "Blues", "Team 1.1"]


def test_a_list_that_calls_a_moodle_team_something_else_loses_no_work(intake):
    pair = "name,group\nAlpha Sample,Pair 1\nBeta Example,Pair 1\n"
    intake({"Reds_3_assignsubmission_file/a.ipynb": ""}, TEAMS.format("Reds"), pair)
    assert graded_for(intake) == [["alpha-sample_1", "beta-example_2"]] and not intake.warnings


def test_a_worksheets_groups_dont_join_work_that_was_handed_in_alone(intake):
    download = {
        "Alpha Sample_1_assignsubmission_file/a.ipynb": "mine",
        "Beta Example_2_assignsubmission_file/a.ipynb": "my own",
    }
    intake(download, TEAMS.format("Tuesday's lab"))
    assert graded_for(intake) == [["alpha-sample_1"], ["beta-example_2"]]


def test_moodles_default_group_is_graded_with_a_warning(intake):
    download = {"Default group_assignsubmission_file/a.ipynb": "ours"}
    intake(download, TEAMS.format("Default group"))
    assert graded_for(intake) == [["alpha-sample_1", "beta-example_2"]]
    assert "Default group is Moodle's one hand-in" in intake.warnings


def test_a_member_who_isnt_in_the_class_gets_nothing(intake):
    intake({"alpha/a.ipynb": ""}, CANVAS, PAIR.replace("beta", "btea"))
    assert graded_for(intake) == [["alpha"]] and "btea" not in intake.enrolled
    assert "btea (line 3) of the groups' list" in intake.warnings


def test_with_no_roster_a_member_joins_the_class_with_a_warning(intake):
    assert intake({"alpha/a.ipynb": ""}, groups=PAIR).enrolled == {"alpha", "beta"}
    assert intake.download.warnings == ["Added to the class from the groups' list alone: beta."]


@pytest.mark.parametrize("folder", ["alpha", "Pair 1"])
def test_a_corrected_list_takes_the_work_back(folder, intake):
    download = {f"{folder}/a.ipynb": "ours"}
    assert graded_for(intake(download, CANVAS, PAIR)) == [["alpha", "beta"]]
    intake(download, groups="id,group\nalpha,Pair 1\ngamma,Pair 1\n")
    assert graded_for(intake) == [["alpha", "gamma"]]
    assert not intake(None, groups="id,group\nalpha,\n").download.groups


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
